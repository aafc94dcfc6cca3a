/** The agent's side of Write Spec and Cut into Tickets. */
import { draftFrom, gapsOf, routeForDrafting } from '../../app/spec-drafts';
import { readProposedDraft } from '../../format/packets/draft-proposals';
import { Blocked, InputError } from '../../model/errors';
import { Route } from '../../model/route';
import { STAGES, type Stage } from '../../model/stages';
import { conversationOf } from '../../runners/builtin/conversation-store';
import { DraftStore } from '../../runners/builtin/draft-store';
import { promptForDraft } from '../../runners/builtin/drafting';
import { readMapCopy } from '../../runners/builtin/map-copy';
import { findTalk } from './claimed';
import type { Call, Reply, Services } from './command';

interface Source {
  map?: string;
  dispatch?: string;
}

/** A session's draft is judged by the map that its agent was given, which also needs no sign-in. */
async function subjectOf(stage: Stage, { map, dispatch }: Source, services: Services) {
  if (dispatch === undefined) {
    if (map === undefined) throw new InputError('Give the map, or --dispatch.');
    const tracker = await services.openMap(map);
    return { location: tracker.location, route: routeForDrafting(new Route(await tracker.read())) };
  }
  if (map !== undefined) throw new InputError('With --dispatch, the session names the map.');
  const found = await findTalk(dispatch, services);
  const talk = found?.record.talk;
  if (!found || talk?.kind !== 'draft' || talk.stage !== stage)
    throw new Blocked(`${dispatch} is not the id of a conversation of ${STAGES[stage].title}.`);
  if ((await conversationOf(found.session).read()).isEnded)
    throw new Blocked('The person has ended this conversation, so it takes no draft. End your turn.');
  const copy = await readMapCopy(found.session);
  if (!copy) throw new Blocked('This conversation has lost its copy of the map. Tell the person to start again.');
  return { location: talk.map, route: new Route(copy) };
}

export async function proposeDraft(stage: Stage, source: Source, given: unknown, { services }: Call): Promise<Reply> {
  const proposed = readProposedDraft(stage, given);
  const { location, route } = await subjectOf(stage, source, services);
  const draft = draftFrom(route, proposed);
  const gaps = gapsOf(route, draft);
  await new DraftStore(await services.stateFolder(), location, stage).put(draft);
  const message = [
    'The draft waits for the person, under Needs you in the editor and in wayfinder review. Nothing is written until they agree.',
    gaps.length === 0
      ? 'End your turn.'
      : 'It has the gaps that follow. Mend them and hand in the whole draft again, or tell the person why they should stay.',
  ].join(' ');
  return { json: { message, gaps }, text: () => [message, ...gaps.map((gap) => `- ${gap}`)].join('\n') };
}

export async function promptFor(stage: Stage, map: string, services: Services): Promise<string> {
  const tracker = await services.openMap(map);
  return promptForDraft({ stage, tracker, route: new Route(await tracker.read()) });
}
