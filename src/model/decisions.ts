import { digestOf, textDigest } from './digest';
import type { IndexEntry } from './effort';
import type { Route } from './route';
import { formerAnswerOf, isFinished, type Ticket } from './ticket';
import { sameWordsKey } from './words';

export interface Decision {
  /** Its ticket's handle. One that only the map holds has that of the record it links to, or a fragment of the map's. */
  handle: string;
  title: string;
  question: string;
  answer: string;
  /** As Markdown. */
  constraints: string;
  ticket?: Ticket;
  /** The map's line, where no ticket holds it. */
  entry?: IndexEntry;
}

export const MAP_DECISION_FRAGMENT = '#decision-';

/** Evidence and prerequisites are facts and chores. A ticket with no type may well be a choice. */
export function holdsDecision({ type, isReadinessGate }: Ticket): boolean {
  return !isReadinessGate && (type === 'DECISION' || type === 'PROTOTYPE' || type === 'OTHER');
}

export function decisionOf(ticket: Ticket): Decision {
  const { handle, title, question, answer, constraints } = ticket;
  return { handle, title, question, answer, constraints: constraints || constraintsWrittenByHand(ticket), ticket };
}

/** Those of the answer that this ticket's next one replaces, which is its own or a superseded ticket's. */
export function lapsingConstraintsOf(ticket: Ticket, tickets: readonly Ticket[]): string {
  if (isFinished(ticket)) return '';
  const replaced = tickets.filter(({ status, successor }) => status === 'SUPERSEDED' && successor === ticket.handle);
  return (
    formerAnswerOf(ticket)?.constraints ?? replaced.flatMap((old) => decisionOf(old).constraints || []).join('\n\n')
  );
}

/** A heading, up to the next one. Or a lead-in, with its paragraph and the list below it. */
const UNDER_HEADING = /^#{2,6} (?:hard |key )?constraints:?[ \t]*\n((?:(?!#{1,6} ).*\n?)*)/gim;
const AFTER_LEAD_IN =
  /^(?:\*\*|__)?(?:hard |key )?constraints?(?::(?:\*\*|__)?|(?:\*\*|__)(?::|$))(.*(?:\n(?![#*_]|[\w ]{1,30}:).+|\n+(?:[-*+] |\d+[.)] | ).*)*)/gim;

function constraintsWrittenByHand({ answer, details, otherText = '' }: Ticket): string {
  const texts = [answer, details, otherText].filter((text) => text.includes('onstraint'));
  const found = texts.flatMap((text) => [...text.matchAll(UNDER_HEADING), ...text.matchAll(AFTER_LEAD_IN)]);
  return found.flatMap(([, body = '']) => body.trim() || []).join('\n\n');
}

/** Those of the resolved tickets, in doubt or not, and then those that only the map holds. */
export function currentDecisions({ effort }: Route): Decision[] {
  const decisions = effort.tickets.filter((one) => one.status === 'RESOLVED' && holdsDecision(one)).map(decisionOf);
  const taken = new Set(effort.tickets.map(({ handle }) => handle));
  for (const entry of effort.index) {
    if (!entry.isMapDecision) continue;
    const { record, title, text, plain } = entry;
    const isOwn = record !== undefined && !taken.has(record);
    const handle = isOwn ? record : effort.handle + MAP_DECISION_FRAGMENT + digestOf(sameWordsKey(plain)).slice(0, 6);
    if (!taken.has(handle)) decisions.push({ handle, title, question: '', answer: text, constraints: '', entry });
    taken.add(handle);
  }
  return decisions;
}

/** Identifies what was decided. The answer's part comes first, since an earlier answer is kept without its constraints. */
export function decisionDigest({ answer, constraints }: Pick<Decision, 'answer' | 'constraints'>): string {
  return answerDigest(answer) + (constraints === '' ? '0000' : textDigest(constraints).slice(0, 4));
}

export function answerDigest(answer: string): string {
  return textDigest(answer).slice(0, 6);
}
