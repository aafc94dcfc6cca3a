import { whyMapIsClosed, whyNotClaimable } from '../model/eligibility';
import { Blocked, InputError } from '../model/errors';
import { awaitsOnlyReadiness, checkExitGate } from '../model/exit-gate';
import { chooseNextStep, firstOnFrontier } from '../model/next-step';
import { Route } from '../model/route';
import type { Claim, Ticket } from '../model/ticket';
import { oneLine } from '../model/words';
import { newToken } from './claim-token';
import { findTicket } from './find-ticket';
import { timestamp } from './timestamp';
import type { Tracker, TrackerWriter } from './tracker';

export interface HeldClaim {
  /** As it was re-read once the claim was in place. */
  ticket: Ticket;
  token: string;
}

function newClaim(owner: string, ticket: Ticket): Required<Claim> {
  const name = oneLine(owner);
  if (name === '' || name.length > 200) throw new InputError('A claim needs an owner’s name of 1 to 200 characters.');
  return { owner: name, time: timestamp(), token: newToken(ticket) };
}

/** Claims the named ticket, or else the first on the frontier. Of simultaneous claimants, one wins. */
export function claimTicket(tracker: Tracker, owner: string, name?: string): Promise<HeldClaim> {
  return tracker.change(async (writer) => {
    const lost = new Set<string>();
    for (;;) {
      const ticket = chooseTicket(new Route(await writer.read()), name, lost);
      const held = await placeClaim(writer, ticket, newClaim(owner, ticket));
      if (held) return held;
      if (name !== undefined) throw new Blocked(`Someone else claimed “${ticket.title}” first.`);
      lost.add(ticket.handle);
    }
  });
}

function chooseTicket(route: Route, name: string | undefined, lost: ReadonlySet<string>): Ticket {
  const named = name === undefined ? undefined : findTicket(route.effort, name);
  const closed = whyMapIsClosed(route.effort);
  if (closed) throw new Blocked(closed);
  const gate = checkExitGate(route);
  const ticket = named ?? firstOnFrontier(route, gate, lost);
  if (!ticket) throw new Blocked(`Nothing is on the frontier. ${chooseNextStep(route, gate).message}`);
  const refusal = whyNotClaimable(route, ticket);
  if (refusal) throw new Blocked(refusal);
  if (ticket.isReadinessGate && !awaitsOnlyReadiness(gate)) {
    throw new Blocked(`Readiness is decided last. ${gate.find((condition) => !condition.met)?.reason ?? ''}`);
  }
  return ticket;
}

async function placeClaim(
  writer: TrackerWriter,
  ticket: Ticket,
  claim: Required<Claim>,
): Promise<HeldClaim | undefined> {
  if (!(await writer.claim(ticket, claim))) return undefined;
  const claimed = findTicket(await writer.read(), ticket.handle);
  return claimed.claim?.token === claim.token ? { ticket: claimed, token: claim.token } : undefined;
}

/** The claim that the user was shown, so that one made since is not ended by mistake. */
async function readSameClaim(writer: TrackerWriter, seen: Pick<Ticket, 'handle' | 'claim'>): Promise<Ticket> {
  const ticket = findTicket(await writer.read(), seen.handle);
  if (ticket.claim && (ticket.claim.token ?? ticket.claim.owner) !== (seen.claim?.token ?? seen.claim?.owner)) {
    throw new Blocked(`“${ticket.title}” has since been claimed by ${ticket.claim.owner}.`);
  }
  return ticket;
}

export function releaseClaim(tracker: Tracker, seen: Pick<Ticket, 'handle' | 'claim'>): Promise<void> {
  return tracker.change(async (writer) => {
    const ticket = await readSameClaim(writer, seen);
    if (ticket.claim) await writer.changeTicket(ticket, { kind: 'release' });
  });
}

/** Replaces a claim, someone else's or one's own stale one, with a new one. */
export function takeOverClaim(
  tracker: Tracker,
  owner: string,
  seen: Pick<Ticket, 'handle' | 'claim'>,
): Promise<HeldClaim> {
  return tracker.change(async (writer) => {
    const ticket = await readSameClaim(writer, seen);
    const claim = newClaim(owner, ticket);
    // Where the claim has ended meanwhile, this is an ordinary claim, and meets the same checks.
    const route = new Route(await writer.read());
    if (ticket.status === 'OPEN') chooseTicket(route, ticket.handle, new Set());
    const closed = whyMapIsClosed(route.effort);
    if (closed) throw new Blocked(closed);
    if (ticket.status === 'CLAIMED') await writer.changeTicket(ticket, { kind: 'release' });
    else if (ticket.status !== 'OPEN') throw new Blocked(`“${ticket.title}” is no longer being worked.`);
    const held = await placeClaim(writer, findTicket(await writer.read(), ticket.handle), claim);
    if (!held) throw new Blocked(`Someone else claimed “${ticket.title}” first.`);
    return held;
  });
}
