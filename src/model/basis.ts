/** What an answer was built on. Each entry is `<blocker>=<state>`, where the state is its answer's digest or its status. */
import { textDigest } from './digest';
import { isFinished, type Ticket } from './ticket';

/** Why an answer may no longer hold. */
export interface Doubt {
  /** Where the answer is `questioned`, the ticket whose own answer did so, which need not block it. */
  blocker: Ticket;
  why: 'superseded' | 'reopened' | 'changed' | 'questioned';
}

/** The state in an entry that names a ticket whose answer has called this one in doubt. */
export const QUESTIONED = 'questioned';

export function stateOf({ status, answer }: Pick<Ticket, 'status' | 'answer'>): string {
  return status === 'RESOLVED' ? textDigest(answer) : status.toLowerCase();
}

export function recordedStates({ builtOn }: Ticket, key: string): string[] {
  return builtOn.flatMap((entry) => (entry.startsWith(`${key}=`) ? entry.slice(key.length + 1) : []));
}

/** An answer with no record of this blocker is taken to rest on the blocker's present answer. */
export function doubtAbout(ticket: Ticket, blocker: Ticket, recorded: string[]): Doubt | undefined {
  if (recorded.length > 0 && recorded.includes(stateOf(blocker))) return undefined;
  if (blocker.status === 'SUPERSEDED') {
    const survives = blocker.successor === ticket.handle || ticket.stillHolds.includes(blocker.handle);
    return survives ? undefined : { blocker, why: 'superseded' };
  }
  const isUnread = blocker.status === 'UNKNOWN' || blocker.problems.some(({ code }) => code === 'not-utf8');
  if (recorded.length === 0 || isUnread) return undefined;
  return { blocker, why: isFinished(blocker) ? 'changed' : 'reopened' };
}

export function describeDoubt({ blocker, why }: Doubt): string {
  if (why === 'questioned') return `The answer to “${blocker.title}” calls its answer in doubt.`;
  const what = { superseded: 'is superseded', reopened: 'is open again', changed: 'has changed since' }[why];
  return `Its answer rests on “${blocker.title}”, which ${what}.`;
}
