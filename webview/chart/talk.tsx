import type { ComponentChildren } from 'preact';
import { openQuestionIn } from '../../src/model/conversation';
import { Icon, Link, Notice } from '../shared/basics';
import { Conversation } from '../shared/conversation/conversation';
import type { Talking } from '../shared/conversation/use-conversation';
import { Unfolding } from '../shared/unfolding';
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

/** Once there is a plan, the conversation is folded unless it needs the person. */
export function BesidePlan({ isOffered, talking }: { isOffered: boolean; talking: Talking }) {
  const { exchanges = [], permission, trouble } = talking.state ?? {};
  const needsPerson = Boolean(openQuestionIn(exchanges) ?? permission ?? trouble) || talking.words !== '';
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
      <Unfolding class="fold" when={needsPerson}>
        <summary>
          <Icon name="chevron-right" />
          <span class="fold-title">Ask the agent for a change</span>
        </summary>
        <Conversation {...talking} />
        <p>
          <EndLink>End the conversation</EndLink>
        </p>
      </Unfolding>
    </>
  );
}
