/** Notices a ticket that git has taken back to before its outcome. Reopening leaves history in the ticket, and git does not. */
import { isDeepStrictEqual } from 'node:util';
import type { TrackerWriter } from '../app/tracker';
import { protect } from '../format/write/protect';
import type { TicketChange } from '../model/changes';
import type { Route } from '../model/route';
import { describeStatus, rationaleOf, type Ticket } from '../model/ticket';
import { keyText } from './binding';
import { readAgain, type LocatedTicket } from './source';
import type { SeenOutcome, Stores } from './stores';

export type SeenOutcomes = Record<string, SeenOutcome>;

const isBlank = ({ answer, reason, proposal }: Ticket) => answer + reason + proposal === '';
const isOpen = ({ status }: Ticket) => status === 'OPEN' || status === 'CLAIMED';

function outcomeOf(ticket: Ticket): SeenOutcome | undefined {
  const { handle, title, status, nonBlocking, successor, answer, constraints, reason, proposal } = ticket;
  if (status === 'UNKNOWN' || isBlank(ticket) || (isOpen(ticket) && proposal === '')) return undefined;
  return {
    ...{ handle, title, status: status === 'CLAIMED' ? 'OPEN' : status, nonBlocking, ...(successor && { successor }) },
    ...{ answer, rationale: rationaleOf(ticket), constraints, builtOn: [...ticket.builtOn], reason, proposal },
    ...(ticket.followUps && { followUps: ticket.followUps }),
    historyLength: ticket.historyLength,
  };
}

/** What the ticket has lost, if it has been rewound. */
export function lostOutcome({ rules, ticket, key }: LocatedTicket, seen: SeenOutcomes): SeenOutcome | undefined {
  const was = rules.canBeRewound ? seen[keyText(key)] : undefined;
  const isSameTicket = was && (was.handle === ticket.handle || was.title === ticket.title);
  return isSameTicket && isOpen(ticket) && isBlank(ticket) && ticket.historyLength <= was.historyLength
    ? was
    : undefined;
}

export function describeRewind(was: SeenOutcome): string {
  const had = was.status === 'OPEN' ? 'had a proposal, which is gone' : `was ${describeStatus(was)}, and is open again`;
  return `It ${had} with no sign of a reopening, as after a git stash, reset, rebase or checkout. Undo that in git, restore what it had, or run it again.`;
}

/** `seen` must have been read before the tickets were, or an outcome that is newer than they are would be replaced. */
export async function rememberOutcomes(
  { outcomes }: Stores,
  tickets: readonly LocatedTicket[],
  seen: SeenOutcomes,
): Promise<void> {
  const changes = tickets.flatMap(({ rules, ticket, key }) => {
    const [was, now] = [seen[keyText(key)], rules.canBeRewound ? outcomeOf(ticket) : undefined];
    const isReopened = was && ticket.historyLength > was.historyLength;
    return (now ? isDeepStrictEqual(was, now) : !isReopened) ? [] : { key: keyText(key), now };
  });
  if (changes.length === 0) return;
  await outcomes.update((stored) => {
    for (const { key, now } of changes) {
      if (!isDeepStrictEqual(stored.tickets[key], seen[key])) continue;
      if (now) stored.tickets[key] = now;
      else Reflect.deleteProperty(stored.tickets, key);
    }
  });
}

/** Call it under the tracker's lock, after a write and before letting go of any other copy of what was written. */
export async function rememberWrite(stores: Stores, written: LocatedTicket, writer: TrackerWriter): Promise<void> {
  if (!written.rules.canBeRewound) return;
  const seen = (await stores.outcomes.read()).tickets;
  await rememberOutcomes(stores, [(await readAgain(written, writer)) ?? []].flat(), seen);
}

export function changesToRestore(route: Route, was: SeenOutcome): TicketChange[] {
  const { status, nonBlocking, answer, reason, proposal, builtOn, followUps } = was;
  if (status === 'OPEN') return [{ kind: 'propose', proposal }];
  const changes: TicketChange[] = [];
  if (answer) {
    changes.push({ kind: 'answer', answer, rationale: protect(was.rationale), constraints: protect(was.constraints) });
    if (builtOn.length > 0) changes.push({ kind: 'built-on', basis: builtOn });
  }
  if (followUps) changes.push({ kind: 'follow-ups', followUps });
  if (reason && status !== 'RESOLVED') changes.push({ kind: 'reason', status, reason });
  return [...changes, { kind: 'status', status, nonBlocking, successor: route.ticket(was.successor ?? '') }];
}
