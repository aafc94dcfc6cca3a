/** Shows a person at a terminal the spec or the build tickets that an agent has drafted. */
import { randomUUID } from 'node:crypto';
import { execute } from '../../app/operation';
import { previewDraft, whatIsUnsettled } from '../../app/operations/write-spec';
import { reviewOf, type DraftReview } from '../../app/spec-drafts';
import type { PlannedWrite, Tracker } from '../../app/tracker';
import { Blocked, messageOf } from '../../model/errors';
import { Route } from '../../model/route';
import type { Draft } from '../../model/spec-draft';
import { STAGE_KEYS, stageNamed, STAGES } from '../../model/stages';
import { awaitsReview } from '../../model/waiting-follow-ups';
import { DraftStore, keyOfDraft } from '../../runners/builtin/draft-store';
import { discardDraft, sessionOfDraft, tellOfChanges, writeDraft } from '../../runners/builtin/drafting';
import { reply } from '../../runners/builtin/replies';
import { askChoice, atTerminal } from './at-terminal';
import type { Reply, Services } from './command';
import { completionReply } from './perform';

const said = (message: string) => completionReply({ outcome: 'MAP_READY', message });

function describeDraft({ parts, unsettled, changes, gaps }: DraftReview, writes: PlannedWrite[], faults: string[]) {
  const list = (lead: string, items: string[]) => (items.length === 0 ? [] : [lead, ...items].join('\n  '));
  const present = parts.filter(({ isPresent }) => isPresent).map(({ title }) => title);
  const places = writes.map(({ where }) => where);
  return [
    ...parts.map(({ title, text }) => `# ${title}\n\n${text}`),
    list('It will be written to:', places),
    list('These are there already, and keep their text:', present),
    list('The map is not settled:', unsettled),
    list('Changed since this draft was made:', changes),
    list('Gaps in this draft:', gaps),
    list('Before you write it:', [...faults, ...writes.flatMap(({ warning }) => warning ?? [])]),
  ]
    .flat()
    .join('\n\n');
}

async function review(store: DraftStore, draft: Draft, tracker: Tracker, route: Route, services: Services) {
  const person = { kind: 'person', name: await services.personAt(tracker) } as const;
  const [seen, session] = [reviewOf(route, draft), await sessionOfDraft(store)];
  // One that can no longer be written must still be there to read and to discard.
  const shown = await execute(tracker, person, previewDraft, { draft }).then(
    ({ writes }) => describeDraft(seen, writes, []),
    (error: unknown) => describeDraft(seen, [], [messageOf(error)]),
  );
  const canTell = session !== undefined && seen.changes.length > 0;
  const choices = ['write', session && 'change', canTell && 'tell (the agent what has changed)', 'discard'];
  const [choice, words] = await atTerminal(async (ask) => {
    const offered = choices.filter((one) => typeof one === 'string');
    const question = `${shown}\n\nType ${offered.join(', ')}, or nothing to leave it: `;
    const names = offered.map((one) => one.replace(/ .*/, ''));
    const chosen = await askChoice(ask, question, names);
    return [chosen, session && chosen === 'change' ? await ask('What should change? ') : ''];
  });
  if (choice === 'write') {
    const consent = { key: keyOfDraft(draft), knowsUnsettled: seen.unsettled.length > 0 };
    return completionReply(await writeDraft(store, tracker, person, consent));
  }
  if (choice === 'discard') await discardDraft(store);
  else if (canTell && choice === 'tell')
    await tellOfChanges(session, services.installedCli, { route, draft, by: person.name });
  else if (session && words) await reply(session, services.installedCli, randomUUID(), { words, by: person.name });
  else return undefined;
  return said(
    choice === 'discard' ? 'The draft is discarded.' : 'The agent is told. Its next draft replaces this one.',
  );
}

async function offerToDiscard(store: DraftStore, fault: unknown): Promise<Reply> {
  const choice = await atTerminal((ask) => ask(`${messageOf(fault)}\nType discard, or nothing to keep it: `));
  if (choice !== 'discard') throw fault;
  await discardDraft(store);
  return said('The draft is discarded.');
}

/** Nothing, if no draft is due. `name` is a stage's or a ticket's. With none, proposals come first, as they may change it. */
export async function reviewDraft(
  tracker: Tracker,
  name: string | undefined,
  services: Services,
): Promise<Reply | undefined> {
  const named = stageNamed(name);
  if (name !== undefined && !named) return undefined;
  for (const stage of named ? [named] : STAGE_KEYS) {
    const store = new DraftStore(await services.stateFolder(), tracker.location, stage);
    let draft: Draft | undefined;
    try {
      ({ draft } = await store.read());
    } catch (error) {
      // Unless it is named, a damaged draft must not keep the person from the rest of the map.
      if (named) return offerToDiscard(store, error);
    }
    if (!draft) continue;
    const route = new Route(await tracker.read());
    if (!named && route.effort.tickets.some(awaitsReview)) return undefined;
    const done = await review(store, draft, tracker, route, services);
    // A map that is not settled has more to review.
    if (done ?? (!named && whatIsUnsettled(route).length > 0)) return done;
    throw new Blocked('The draft is left as it was.');
  }
  if (named) throw new Blocked(`No draft of ${STAGES[named].title} waits for this map.`);
  return undefined;
}
