import { DISPATCH_OWNER } from '../../dispatch/binding';
import { findAssignment, workerRequest } from '../../dispatch/assignment';
import { allTickets } from '../../model/effort';
import { whyUnreadable } from '../../model/eligibility';
import { Blocked, InputError } from '../../model/errors';
import { Route } from '../../model/route';
import type { Ticket } from '../../model/ticket';
import type { Standing } from '../../app/operations/conclude';
import { findTicket } from '../../app/find-ticket';
import type { Tracker } from '../../app/tracker';
import type { FoundSession } from '../../runners/builtin/talks';
import type { Services } from './command';
import { openRealMap } from './worker-copy';

export interface ClaimInput {
  map?: string;
  ticket?: string;
  token?: string;
  dispatch?: string;
}

/** The ticket that the caller holds, and the standing with which it may conclude it. */
export interface Claimed {
  tracker: Tracker;
  route: Route;
  ticket: Ticket;
  standing: Standing;
}

/** The session with this id, if a person started it and not the dispatcher. */
export async function findTalk(dispatchId: string, services: Services): Promise<FoundSession | undefined> {
  const { sessionOfDispatch } = await import('../../runners/builtin/talks');
  const found = await sessionOfDispatch(await services.stateFolder(), dispatchId);
  return found?.record.talk && found;
}

export function requireOnlyDispatch({ map, token }: ClaimInput): void {
  if (map !== undefined || token !== undefined)
    throw new InputError('With --dispatch, the ledger names the map, the ticket and the claim.');
}

export async function findClaimed(
  { map, ticket: name, token, dispatch }: ClaimInput,
  services: Services,
): Promise<Claimed> {
  if (dispatch !== undefined) {
    requireOnlyDispatch({ map, token });
    const { talk } = (await findTalk(dispatch, services))?.record ?? {};
    if (talk?.kind === 'chart') throw new Blocked('This conversation charts a map, and has no ticket.');
    if (talk?.kind === 'draft') throw new Blocked('This conversation makes a draft, and has no ticket.');
    if (talk) {
      const held = await findClaimed({ map: talk.map, token: talk.token }, services);
      const actor = { kind: 'agent', name: `the agent of ${held.standing.actor.name}` } as const;
      return { ...held, standing: { ...held.standing, actor } };
    }
    const assignment = await findAssignment(await services.dispatcher(), dispatch);
    return { ...assignment, standing: workerRequest(assignment) };
  }
  if (map === undefined || token === undefined)
    throw new InputError('Give the map and the claim’s --token, or --dispatch.');
  const tracker = await openRealMap(map, services);
  const route = new Route(await tracker.read());
  const ticket =
    name === undefined
      ? allTickets(route.effort).find(({ claim }) => claim?.token === token)
      : findTicket(route.effort, name);
  if (!ticket) {
    // Without write access the caller's own claim is not read as one.
    if (route.effort.isReadOnly)
      throw new Blocked(
        `${tracker.login ?? 'This sign-in'} has no write access to “${route.effort.title}”, so no claim of theirs counts. Keep your result, and tell the user.`,
      );
    const why =
      allTickets(route.effort).map(whyUnreadable).find(Boolean) ??
      'The claim may have ended or been taken over, or its ticket reassigned or deleted.';
    throw new InputError(`No ticket of that map is claimed with that token. ${why}`);
  }
  if (ticket.claim?.owner === DISPATCH_OWNER)
    throw new Blocked('That claim is the dispatcher’s. Its worker reports with --dispatch.');
  const actor = { kind: 'agent', name: ticket.claim?.owner ?? 'an agent' } as const;
  return { tracker, route, ticket, standing: { ticket: ticket.handle, actor, by: { token } } };
}
