import * as vscode from 'vscode';
import { isClaimStale } from '../../model/eligibility';
import { TYPE_ICONS } from '../../model/icons';
import { firstOnFrontier } from '../../model/next-step';
import { TICKET_TYPES, TYPE_PURPOSES, type Ticket } from '../../model/ticket';
import { describeAge } from '../../model/words';
import { claimTicket, releaseClaim, takeOverClaim } from '../../workflow/claim';
import { findTicket } from '../../workflow/find-ticket';
import { editTicket } from '../../workflow/revise';
import type { App } from '../app';
import { beforeEndingClaim } from '../dispatch/user-actions';
import { inert } from '../inert';
import type { ReadMap } from '../maps';
import { confirm } from '../notices';
import { showTicket } from '../panels/ticket-panel';
import { chooseMap, chooseTicket, orCancel, type Target } from '../target';

/** Claims the named ticket, or the first on the frontier, and opens it. One that the user is already on comes first. */
export async function advance(app: App, target: Target): Promise<void> {
  const map = await chooseMap(app.maps, target);
  await map.refresh();
  const { effort, route, gate } = map.assessment;
  const isMine = (ticket: Ticket) => ticket.status === 'CLAIMED' && app.claims.tokenFor(ticket) !== undefined;
  let ticket =
    target.handle === undefined
      ? (effort.tickets.find(isMine) ?? firstOnFrontier(route, gate))
      : findTicket(effort, target.handle);
  if (ticket?.type === 'OTHER') await askForType(map, ticket);
  if (!ticket || !isMine(ticket) || isClaimStale(ticket, Date.now())) {
    const owner = await map.userName();
    const isOnlyMine = ticket?.issue?.assignees.length === 1 && app.claims.unaccountedIn(map)(ticket);
    if (ticket?.status === 'CLAIMED' && !isMine(ticket) && !isOnlyMine)
      await confirmEnding(ticket, 'Take over', 'Take Over');
    if (ticket) await beforeEndingClaim(app, map.location, ticket);
    const held = await (ticket?.status === 'CLAIMED'
      ? takeOverClaim(map.tracker, owner, ticket)
      : claimTicket(map.tracker, owner, ticket?.handle));
    await app.claims.remember(held.token);
    ticket = held.ticket;
  }
  await map.refresh();
  showTicket(app, map.location, ticket.handle);
}

async function askForType(map: ReadMap, ticket: Ticket): Promise<void> {
  const items = TICKET_TYPES.map((type) => ({
    label: `$(${TYPE_ICONS[type]}) ${type.toLowerCase()}`,
    description: TYPE_PURPOSES[type],
    type,
  }));
  const { type } = await orCancel(
    vscode.window.showQuickPick(items, { placeHolder: inert(`What kind of ticket is “${ticket.title}”?`) }),
  );
  await editTicket(map.tracker, ticket, { type });
}

function confirmEnding({ title, claim }: Ticket, verb: string, button: string): Promise<void> {
  const when = claim?.time ? ` ${describeAge(claim.time, Date.now())}` : '';
  return confirm(
    `${verb} the claim on “${title}”?`,
    `It was claimed by ${claim?.owner ?? 'someone'}${when}, who may still be working on it.`,
    button,
  );
}

export async function release(app: App, target: Target): Promise<void> {
  const map = await chooseMap(app.maps, target);
  const fits = ({ claim }: Ticket) => claim !== undefined;
  const ticket = await chooseTicket(map, target, {
    prompt: 'Release which claim?',
    none: 'No ticket of this map is claimed.',
    fits,
  });
  if (ticket.claim && !app.claims.tokenFor(ticket)) await confirmEnding(ticket, 'Release', 'Release');
  await beforeEndingClaim(app, map.location, ticket);
  await releaseClaim(map.tracker, ticket);
  await map.refresh();
}
