import type { ComponentChildren } from 'preact';
import { Link, Notice } from '../shared/basics';
import { AskForChange } from '../shared/conversation/ask-for-change';
import { Conversation } from '../shared/conversation/conversation';
import type { Talking } from '../shared/conversation/use-conversation';
import { send } from './send';

function EndLink({ children }: { children: string }) {
  return (
    <Link
      onClick={() => {
        send({ type: 'end-talk' });
      }}
    >
      {children}
    </Link>
  );
}

export function Interview(props: { sentence: string; talking: Talking; banner: ComponentChildren }) {
  return (
    <main>
      <h1>Chart with Agent</h1>
      <p class="lead">{props.sentence}</p>
      {props.banner}
      <Conversation {...props.talking} />
      <p class="muted">
        The agent asks a few questions, and then shows you its plan. Nothing is written until you confirm that.{' '}
        <EndLink>Fill in the form instead</EndLink>
      </p>
    </main>
  );
}

export function BesidePlan({ isOffered, talking }: { isOffered: boolean; talking: Talking }) {
  return (
    <>
      {isOffered && (
        <Notice level="info">
          The agent has a plan, and the form holds words of yours.{' '}
          <Link
            onClick={() => {
              send({ type: 'use-plan' });
            }}
          >
            Use the agent’s plan
          </Link>
        </Notice>
      )}
      <AskForChange talking={talking}>
        <p>
          <EndLink>End the conversation</EndLink>
        </p>
      </AskForChange>
    </>
  );
}
