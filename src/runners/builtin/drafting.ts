/** The conversations that draft a spec or its tickets, and what becomes of their drafts. */
import { findSkill } from '../../agents/skills';
import { execute, objectionTo, type Operation } from '../../app/operation';
import { cutIntoTickets, writeSpec } from '../../app/operations/write-spec';
import type { Progress } from '../../app/plans';
import { requireDraftable, routeForDrafting } from '../../app/spec-drafts';
import type { Tracker } from '../../app/tracker';
import type { AgentSettings } from '../../dispatch/config';
import { changesPrompt, draftingPrompt } from '../../dispatch/drafting-prompts';
import { holdsSlot } from '../../dispatch/runner';
import type { Actor } from '../../model/closing-gate';
import { Blocked } from '../../model/errors';
import { Route } from '../../model/route';
import type { Draft } from '../../model/spec-draft';
import { STAGES, type Stage } from '../../model/stages';
import { draftingSessions } from './draft-waits';
import { keyOfDraft, type DraftStore } from './draft-store';
import { writeMapCopy } from './map-copy';
import { reply } from './replies';
import type { StoredSession } from './session-store';
import { endTalk, readSessions, startTalk } from './talks';

interface Subject {
  stage: Stage;
  tracker: Tracker;
  route: Route;
}

function draftingFor({ stage, tracker, route }: Subject, agent?: string) {
  requireDraftable(route, stage);
  const skill = findSkill(STAGES[stage].skill, agent, tracker.roots.at(-1) ?? '.');
  return { stage, tracker, route: routeForDrafting(route), skill };
}

/** For an agent that the user runs themselves. */
export function promptForDraft(subject: Subject, launcher?: string): string {
  return draftingPrompt({ ...draftingFor(subject), launcher });
}

export async function startDrafting(
  stateFolder: string,
  cli: string,
  wanted: Subject & { checkout: string; settings: AgentSettings; launcher: string },
): Promise<StoredSession> {
  const { stage, tracker, checkout, settings, launcher } = wanted;
  const drafting = draftingFor(wanted, settings.agent);
  return startTalk(stateFolder, cli, {
    talk: { kind: 'draft', map: tracker.location, stage },
    checkout,
    settings,
    type: 'DECISION',
    effort: drafting.route.effort,
    prompt: (dispatchId) => draftingPrompt({ ...drafting, launcher, dispatchId }),
  });
}

async function sessionsOf({ stateFolder, map, stage }: DraftStore): Promise<StoredSession[]> {
  const live = await draftingSessions(await readSessions(stateFolder));
  return live.filter((one) => one.map === map && one.stage === stage).map(({ session }) => session);
}

export async function sessionOfDraft(store: DraftStore): Promise<StoredSession | undefined> {
  return (await sessionsOf(store)).at(-1);
}

/** From now on its drafts are stamped with the present answers, so a turn that has not seen them must not be running. */
export async function tellOfChanges(
  session: StoredSession,
  cli: () => Promise<string>,
  { route, draft, by }: { route: Route; draft: Draft; by: string },
): Promise<void> {
  if (holdsSlot(await session.observe())) throw new Blocked('The agent is in a turn. Try again once that has ended.');
  requireDraftable(route, draft.stage);
  const given = routeForDrafting(route);
  await reply(session, cli, crypto.randomUUID(), { words: changesPrompt(given, draft), by });
  await writeMapCopy(session, given.effort);
}

export async function discardDraft(store: DraftStore): Promise<void> {
  for (const session of await sessionsOf(store)) await endTalk(session);
  await store.remove();
}

interface Consent {
  /** Of the draft that the person saw. */
  key: string;
  knowsUnsettled: boolean;
  progress?: Progress;
}

/** The draft is kept until all of it is written, so after any failure this can be run again. */
export async function writeDraft(store: DraftStore, tracker: Tracker, actor: Actor, consent: Consent) {
  const { key, knowsUnsettled, progress } = consent;
  const { draft, before } = await store.read();
  if (!draft) throw new Blocked('That draft has been written or discarded meanwhile.');
  if (keyOfDraft(draft) !== key) throw new Blocked('The agent has handed in another draft. Look at that first.');
  const route = new Route(await tracker.read());
  const perform = async <Input>(operation: Operation<Input>, input: Input) => {
    const { spec, builds } = route.effort;
    const present = [...(spec ? [spec] : []), ...builds].map(({ handle }) => handle);
    // A write that its rule refuses has not begun.
    if (!objectionTo(operation, route, actor, input)) await store.update((stored) => (stored.before ??= present));
    return execute(tracker, actor, operation, input);
  };
  const completion = await (draft.stage === 'spec'
    ? perform(writeSpec, { draft, before, knowsUnsettled })
    : perform(cutIntoTickets, { draft, before, progress }));
  for (const session of await sessionsOf(store)) await endTalk(session);
  await store.update((stored) => {
    stored.before = undefined;
    // One that was handed in during the write still waits for the person.
    if (stored.draft && keyOfDraft(stored.draft) === key) stored.draft = undefined;
  });
  return completion;
}
