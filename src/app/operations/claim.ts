import { whyNotClaimable } from '../../model/eligibility';
import { Blocked, InputError } from '../../model/errors';
import { awaitsOnlyReadiness, checkExitGate } from '../../model/exit-gate';
import { chooseNextStep, firstOnFrontier } from '../../model/next-step';
import { Route } from '../../model/route';
import type { Claim, Ticket } from '../../model/ticket';
import { oneLine } from '../../model/words';
import { newToken } from '../claim-token';
import type { Completion } from '../completion';
import { findTicket, ticketNamed } from '../find-ticket';
import { HeldElsewhere } from '../held-elsewhere';
import { refusedIf, type Operation } from '../operation';
import { timestamp } from '../timestamp';
import type { TrackerWriter } from '../tracker';

const MOST_REASONS = 3;

export interface HeldClaim extends Completion {
  /** As it was read again once the claim was in place. */
  ticket: Ticket;
  token: string;
}

/** The claim that the caller means to end. A claim that was made by hand has no token, only an owner. */
export type SeenClaim = Partial<Pick<Claim, 'owner' | 'token'>>;

interface Claimant {
  owner: string;
  /** Is given each token before it is written, so that a claim which an outage leaves behind is known as one's own. */
  keepToken?: (token: string) => Promise<void>;
}

/** Claims the named ticket, or else the first on the frontier. Of simultaneous claimants, one wins. */
export const claim: Operation<Claimant & { ticket?: string; replaces?: SeenClaim }, HeldClaim> = {
  check(route, _, { ticket: name, replaces }) {
    if (name === undefined) return refusedIf(!firstOnFrontier(route, checkExitGate(route)) && nothingIsFree(route));
    const ticket = ticketNamed(route, name);
    if (replaces && ticket.status === 'CLAIMED') return refusedIf(whyAnotherClaim(ticket, replaces));
    return refusedIf(whyNotClaimable(route, ticket) ?? (ticket.isReadinessGate && whyReadinessWaits(route)));
  },

  async run({ writer, route }, { ticket: name, owner, keepToken }) {
    const claimant = { owner: oneLine(owner), keepToken };
    if (claimant.owner === '' || claimant.owner.length > 200)
      throw new InputError('A claim needs an owner’s name of 1 to 200 characters.');
    if (name === undefined) return claimFirstFree(writer, route, claimant);
    const ticket = ticketNamed(route, name);
    if (ticket.status === 'CLAIMED') {
      // The present claim must not be ended for a new one that is then refused.
      await writer.requireWriteAccess(ticket);
      await writer.changeTicket(ticket, { kind: 'release' });
    }
    const held = await placeClaim(writer, ticket, claimant);
    if (!held) throw new Blocked(`Someone else claimed “${ticket.title}” first.`);
    return held;
  },
};

export const release: Operation<{ ticket: string; claim: SeenClaim }> = {
  worksOnClosedMap: () => true,
  check(route, _, { ticket: name, claim: seen }) {
    if (name === undefined) return undefined;
    const ticket = ticketNamed(route, name);
    if (!ticket.claim) return { refused: `“${ticket.title}” is not claimed.` };
    const needsPerson = `Give the claim’s token. Only a person can release a claim that has none, in the editor or in a terminal.`;
    return (
      refusedIf(seen && whyAnotherClaim(ticket, seen)) ?? (seen?.token === undefined ? { needsPerson } : undefined)
    );
  },

  async run({ writer, route }, { ticket: name }) {
    const ticket = ticketNamed(route, name);
    await writer.changeTicket(ticket, { kind: 'release' });
    return { outcome: 'MAP_READY', message: `“${ticket.title}” is released.` };
  },
};

/** A claim that was made since the caller looked must not be ended by mistake. */
function whyAnotherClaim({ title, claim: present }: Ticket, seen: SeenClaim): string | undefined {
  if (!present) return undefined;
  if (present.token === seen.token && (seen.token !== undefined || (seen.owner ?? present.owner) === present.owner))
    return undefined;
  if (seen.owner !== undefined || present.token === undefined)
    return `“${title}” has since been claimed by ${present.owner}.`;
  return seen.token === undefined
    ? `The claim of ${present.owner} on “${title}” has a token. Give it; it is written in the claim.`
    : `“${title}” is not claimed with that token.`;
}

function whyReadinessWaits(route: Route): string | false {
  const gate = checkExitGate(route);
  const unmet = Object.values(gate).find(({ met }) => !met);
  return !awaitsOnlyReadiness(gate) && `Readiness is decided last. ${unmet?.reason ?? ''}`;
}

function nothingIsFree(route: Route): string {
  return `Nothing is on the frontier. ${chooseNextStep(route, checkExitGate(route)).message}`;
}

function allHeld(reasons: string[]): string {
  const more = reasons.length - MOST_REASONS;
  const rest = more > 0 ? [`Other worktrees hold ${more} more.`] : [];
  return ['Nothing on the frontier is free.', ...reasons.slice(0, MOST_REASONS), ...rest].join(' ');
}

async function claimFirstFree(writer: TrackerWriter, first: Route, claimant: Claimant): Promise<HeldClaim> {
  const lost = new Set<string>();
  const elsewhere: string[] = [];
  for (let route = first; ;) {
    const ticket = firstOnFrontier(route, checkExitGate(route), lost);
    if (!ticket) throw new Blocked(elsewhere.length > 0 ? allHeld(elsewhere) : nothingIsFree(route));
    lost.add(ticket.handle);
    try {
      const held = await placeClaim(writer, ticket, claimant);
      if (held) return held;
      route = new Route(await writer.read());
    } catch (error) {
      if (!(error instanceof HeldElsewhere)) throw error;
      elsewhere.push(error.message);
    }
  }
}

/** What to add to an error that may have left a claim in place. */
export function mayStillHold({ title }: Ticket, token: string): string {
  return `If “${title}” shows as claimed, that claim is yours: renew or release it with the token ${token}.`;
}

async function placeClaim(
  writer: TrackerWriter,
  wanted: Ticket,
  { owner, keepToken }: Claimant,
): Promise<HeldClaim | undefined> {
  const token = newToken(wanted);
  await keepToken?.(token);
  if (!(await writer.claim(wanted, { owner, time: timestamp(), token }))) return undefined;
  const effort = await writer.read().catch((error: unknown) => {
    if (error instanceof Error) error.message += ` ${mayStillHold(wanted, token)}`;
    throw error;
  });
  const ticket = findTicket(effort, wanted.handle);
  const message = `Claimed “${ticket.title}” (${ticket.handle}).`;
  return ticket.claim?.token === token ? { outcome: 'MAP_READY', message, ticket, token } : undefined;
}
