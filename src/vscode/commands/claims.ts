import { isClaimStale } from '../../model/eligibility';
import { TYPE_ICONS } from '../../model/icons';
import { firstOnFrontier } from '../../model/next-step';
import { isFinished, TICKET_TYPES, TYPE_PURPOSES, type Ticket } from '../../model/ticket';
import { describeAge } from '../../model/words';
import { claim, release } from '../../app/operations/claim';
import { findTicket } from '../../app/find-ticket';
import { editTicket } from '../../app/operations/edit-ticket';
import type { OnMap } from '../app';
import { perform } from '../perform';
import { offeredOn } from '../tree/traits';
import { beforeEndingClaim } from '../dispatch/user-actions';
import { inert } from '../inert';
import type { ReadMap } from '../maps';
import { confirm } from '../notices';
import { showTicket } from '../panels/ticket-panel';
import { chooseTicket, pick } from '../target';

/** Claims and opens the named ticket. With no name, it takes one that the user has claimed, or the first on the frontier. */
export async function advance({ app, map, target }: OnMap): Promise<void> {
  await map.refresh();
  const { effort, route, gate } = map.assessment;
  const isMine = (ticket: Ticket) => ticket.status === 'CLAIMED' && app.claims.tokenFor(ticket) !== undefined;
  const mayBeTaken = effort.tickets.every(isFinished) ? effort.builds : effort.tickets;
  let ticket =
    target.handle === undefined
      ? (mayBeTaken.find(isMine) ?? firstOnFrontier(route, gate))
      : findTicket(effort, target.handle);
  if (ticket?.type === 'OTHER') await askForType(map, ticket);
  // An outage can leave our claim without its assignee, which is what teammates see.
  const isUnfinished = effort.hasAccounts && ticket?.assignees.length === 0;
  if (!ticket || !isMine(ticket) || isUnfinished || isClaimStale(ticket, Date.now())) {
    const owner = await map.userName();
    const isOnlyMine = ticket?.assignees.length === 1 && app.claims.unaccountedIn(map)(ticket);
    if (ticket?.status === 'CLAIMED' && !isMine(ticket) && !isOnlyMine)
      await confirmEnding(ticket, 'Take over', 'Take Over');
    if (ticket) await beforeEndingClaim(app, map.location, ticket);
    const keepToken = (token: string) => app.claims.remember(token);
    ticket = (await perform(map, claim, { ticket: ticket?.handle, owner, replaces: ticket?.claim, keepToken })).ticket;
  }
  // Drawn again, now that the claim is known to be the user's.
  app.maps.put(map);
  showTicket(app, map.location, ticket.handle);
}

async function askForType(map: ReadMap, ticket: Ticket): Promise<void> {
  const items = TICKET_TYPES.map((type) => ({
    label: `$(${TYPE_ICONS[type]}) ${type.toLowerCase()}`,
    description: TYPE_PURPOSES[type],
    type,
  }));
  const { type } = await pick(items, { placeHolder: inert(`What kind of ticket is “${ticket.title}”?`) });
  await perform(map, editTicket, { ticket: ticket.handle, seen: ticket, type });
}

function confirmEnding({ title, claim }: Ticket, verb: string, button: string): Promise<void> {
  const when = claim?.time ? ` ${describeAge(claim.time, Date.now())}` : '';
  return confirm(
    `${verb} the claim on “${title}”?`,
    `It was claimed by ${claim?.owner ?? 'someone'}${when}, who may still be working on it.`,
    button,
  );
}

export async function releaseClaim({ app, map, target }: OnMap): Promise<void> {
  const ticket = await chooseTicket(map, target, {
    prompt: 'Release which claim?',
    none: 'No ticket of this map is claimed.',
    fits: offeredOn(map.assessment.route, release),
  });
  if (ticket.claim && !app.claims.tokenFor(ticket)) await confirmEnding(ticket, 'Release', 'Release');
  await beforeEndingClaim(app, map.location, ticket);
  await perform(map, release, { ticket: ticket.handle, claim: ticket.claim ?? {} });
}
