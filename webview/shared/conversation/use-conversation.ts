import { useRef, useState } from 'preact/hooks';
import { openQuestionIn, type AgentEvent } from '../../../src/model/conversation';
import { host } from '../host';
import type { ConversationAction, ConversationState, ToConversation } from './messages';

interface Shown {
  state?: ConversationState;
  events: AgentEvent[];
  hasEarlier: boolean;
  words: string;
  /** The reply that has been sent and not yet stored. */
  pending?: { id: string; words: string };
  refusal?: string;
}

export interface Talking extends Shown {
  act: (action: ConversationAction) => void;
  type: (words: string) => void;
  /** Sends what is typed, with the option if one was picked. */
  reply: (option?: string) => void;
}

export function isAboutConversation(message: { type: string }): message is ToConversation {
  return message.type.startsWith('conversation');
}

/** The page passes `receive` each message for which `isAboutConversation` holds. */
export function useConversation(): Talking & { receive: (message: ToConversation) => void } {
  const [shown, setShown] = useState<Shown>({ events: [], hasEarlier: false, words: '' });
  // Messages and key strokes can come faster than renders.
  const latest = useRef(shown);
  const update = (changes: Partial<Shown>) => {
    setShown((latest.current = { ...latest.current, ...changes }));
  };
  const act = (action: ConversationAction) => {
    if (action.kind !== 'typed') update({ refusal: undefined });
    host.postMessage({ type: 'conversation', session: latest.current.state?.session ?? '', action });
  };
  const type = (words: string) => {
    update({ words });
    act({ kind: 'typed', words });
  };
  // Of the question that was drawn, which is the one that the person read.
  const questionId = openQuestionIn(shown.state?.exchanges ?? [])?.id;
  const reply = (option?: string) => {
    const { pending, words } = latest.current;
    if (pending || (option === undefined && words.trim() === '')) return;
    const id = questionId ?? crypto.randomUUID();
    update({ pending: { id, words } });
    act({ kind: 'reply', id, option, words });
  };
  const receive = (message: ToConversation) => {
    const { events, pending, words } = latest.current;
    if (message.type === 'conversation') {
      const fresh = message.typed === undefined ? {} : { words: message.typed, pending: undefined, refusal: undefined };
      update({ state: message.state, ...fresh });
    } else if (message.type === 'conversation-events') {
      const { place, hasEarlier } = message;
      const joined = [place === 'after' ? events : [], message.events, place === 'before' ? events : []];
      update({ events: joined.flat(), hasEarlier });
    } else {
      // What was typed while it was being sent stays.
      if (pending && pending.id === message.stored) type(words.replace(pending.words, '').trimStart());
      update({ pending: undefined, refusal: message.refusal });
    }
  };
  return { ...shown, act, type, reply, receive };
}
