/** What waits for the person among the drafts, and in the conversations that make them. */
import type { Wait } from '../../dispatch/inbox';
import { NEEDS } from '../../dispatch/needs';
import { openQuestionIn } from '../../model/conversation';
import { STAGES, type Stage } from '../../model/stages';
import { conversationOf } from './conversation-store';
import { DraftStore } from './draft-store';
import type { FoundSession } from './talks';
import { whyTalkWaits } from './ticket-sessions';

export interface DraftingSession extends FoundSession {
  map: string;
  stage: Stage;
}

/** Those that have not ended. One whose conversation cannot be read has not. */
export async function draftingSessions(sessions: readonly FoundSession[]): Promise<DraftingSession[]> {
  const live = [];
  for (const found of sessions) {
    const { talk } = found.record;
    if (talk?.kind !== 'draft') continue;
    const conversation = await conversationOf(found.session)
      .read()
      .catch(() => undefined);
    if (!conversation?.isEnded) live.push({ ...found, map: talk.map, stage: talk.stage });
  }
  return live;
}

/** One for each map and stage. `known` are the maps whose damaged draft would be reported. */
export async function waitsInDrafts(
  stateFolder: string,
  sessions: readonly DraftingSession[],
  known: readonly string[],
): Promise<Wait[]> {
  const waits = new Map<string, Wait>();
  const keyOf = ({ map, stage }: { map: string; stage: Stage }) => `${stage} ${map}`;
  const put = ({ map, stage }: { map: string; stage: Stage }, why: string, more = {}) =>
    waits.set(keyOf({ map, stage }), { map, handle: STAGES[stage].name, title: STAGES[stage].title, why, ...more });
  for (const store of await DraftStore.all(stateFolder, known)) {
    const stored = await store.read().catch(() => undefined);
    put(store, !stored ? 'draft cannot be read' : stored.before ? 'draft not fully written' : 'draft to review');
  }
  for (const drafting of sessions) {
    const conversation = await conversationOf(drafting.session)
      .read()
      .catch(() => undefined);
    const question = conversation && openQuestionIn(conversation.exchanges)?.question;
    const seen = await drafting.session.observe();
    const why = conversation ? whyTalkWaits(seen) : 'conversation cannot be read';
    if (question) put(drafting, NEEDS.question, { question });
    else if (why && !(seen.state === 'idle' && waits.has(keyOf(drafting)))) put(drafting, why);
  }
  return [...waits.values()];
}
