import type { Assessment } from '../model/assessment';
import { allTickets } from '../model/effort';
import type { Action } from '../model/exit-gate';
import { isClosedByOwner, isFinishing } from '../model/finishing';
import type { Ticket } from '../model/ticket';
import { idKey } from '../model/ticket-id';

function forShell(word: string): string {
  if (/^\w[\w./:@+-]*$|^[./][\w./:@+-]*$/.test(word)) return word;
  return process.platform === 'win32' ? `"${word.replaceAll('"', '""')}"` : `'${word.replaceAll("'", "'\\''")}'`;
}

/** The command that takes the next step, where one does. Words in capitals are for the user to fill in. */
export function nextCommand(assessment: Assessment, map: string): string | undefined {
  const { next, route, effort } = assessment;
  const ticket = next.handle === undefined ? undefined : route.ticket(next.handle);
  const isUnique =
    ticket && !allTickets(effort).some((other) => other !== ticket && idKey(other.id) === idKey(ticket.id));
  const name = (isUnique && /^#?(\w[\w.-]*)$/.exec(ticket.id)?.[1]) || ticket?.handle;
  if (next.action === 'none' && isClosedByOwner(effort)) return `wayfinder brief ${forShell(map)}`;
  const [command, ...rest] = isFinishing(assessment)
    ? ['review']
    : wordsFor(next.action, assessment, ticket, forShell(name ?? ''));
  if (command === undefined) return undefined;
  const writes = command !== 'show';
  const unconverted = [effort, ticket].some((file) => file?.problems.some(({ code }) => code === 'not-utf8'));
  if (writes && unconverted) return `wayfinder fix ${forShell(map)} not-utf8`;
  const isUnwritable = effort.isReadOnly === true || effort.problems.some(({ code }) => code === 'unreadable-file');
  if (writes && isUnwritable) return undefined;
  return ['wayfinder', command, forShell(map), ...rest].join(' ');
}

function wordsFor(action: Action, { effort, route }: Assessment, ticket: Ticket | undefined, name: string): string[] {
  switch (action) {
    case 'advance':
      if (ticket?.type !== 'OTHER') return ['claim', name, '--owner NAME'];
      return ['edit-ticket', name, ticket.isReadinessGate ? '--type DECISION' : '--type TYPE'];
    case 'review':
      return ['review', name];
    case 'mend':
      return [ticket && route.canStillHold(ticket) ? 'still-holds' : 'show', name];
    case 'unblock':
      return [ticket?.status === 'BLOCKED' || ticket?.status === 'DEFERRED' ? 'reopen' : 'show', name];
    case 'continue':
      return ['show', name];
    case 'reconcile':
    case 'resume-chart':
    case 'request-readiness':
      return ['reconcile'];
    case 'add-ticket':
      return ['add-ticket', '--title TEXT'];
    case 'graduate-fog': {
      const fog = effort.fog[0]?.plain ?? '';
      return ['graduate-fog', '--file PATH', ...(fog.startsWith('-') ? ['--'] : []), forShell(fog)];
    }
    case 'set-boundaries':
    case 'set-acceptor':
    case 'hand-off':
      return ['review'];
    case 'none':
      return [];
  }
}
