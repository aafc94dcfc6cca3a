import type { ComponentChildren } from 'preact';
import { openQuestionIn } from '../../../src/model/conversation';
import { Icon } from '../basics';
import { Unfolding } from '../unfolding';
import { Conversation } from './conversation';
import type { Talking } from './use-conversation';

/** Beside a plan or a draft, the conversation is folded unless it needs the person. */
export function AskForChange(props: { talking: Talking; remark?: string; children?: ComponentChildren }) {
  const { talking, remark, children } = props;
  const { exchanges = [], permission, trouble } = talking.state ?? {};
  const needsPerson = Boolean(openQuestionIn(exchanges) ?? permission ?? trouble) || talking.words !== '';
  return (
    <Unfolding class="fold" when={needsPerson}>
      <summary>
        <Icon name="chevron-right" />
        <span class="fold-title">Ask the agent for a change</span>
        {remark && <span class="muted">{remark}</span>}
      </summary>
      <Conversation {...talking} />
      {children}
    </Unfolding>
  );
}
