import type { Effort } from './effort';
import { loadCrypto } from './lazy';
import { describeStatus, isFinished, type Ticket } from './ticket';
import { oneLine, withoutFormatting } from './words';

export function digestOf(value: unknown): string {
  return loadCrypto().createHash('sha256').update(JSON.stringify(value)).digest('hex');
}

/** Short enough to keep in a comment, and the same after a Markdown formatter. */
export function textDigest(markdown: string): string {
  return digestOf(withoutFormatting(markdown)).slice(0, 8);
}

function routeParts({ destination, outOfScope, fog, tickets }: Effort, normalise: (text: string) => string) {
  return [
    normalise(destination),
    [outOfScope, fog].map((entries) => entries.map((entry) => normalise(entry.text))),
    tickets
      .filter((ticket) => !ticket.isReadinessGate)
      .map((ticket) => JSON.stringify([ticket.id, describeStatus(ticket), normalise(ticket.answer)]))
      .sort(),
  ];
}

/** Identifies the route that the product acceptor approves. Formatting text or reordering tickets leaves it alone. */
export function routeDigest(effort: Effort): string {
  const decided = effort.index.filter(({ isMapDecision }) => isMapDecision).map(({ text }) => withoutFormatting(text));
  return `sha256:${digestOf([...routeParts(effort, withoutFormatting), decided.sort()])}`;
}

/** The usual changes that a formatter makes, each undone. */
const UNFORMATTINGS: [RegExp, string][] = [
  [/(?<![\w\\])_([^_\n]+)_(?!\w)/g, '*$1*'],
  [/\*\*(\w+)\*\*/g, '__$1__'],
  [/^( *)- /gm, '$1* '],
  [/\\([*_])/g, '$1'],
];

export function isSameRoute(effort: Effort, recorded: string): boolean {
  const matches = (read: Effort) => recorded === routeDigest(read) || isVersion1Digest(read, recorded);
  return (
    matches(effort) || oncePlanned(effort).some((more) => matches({ ...effort, tickets: [...effort.tickets, ...more] }))
  );
}

const MOST_EARLIER_BUILDS = 25;

/**
 * Version 1 took build tickets for planning tickets, and so does a map until it has a spec. Those in an approved route
 * were finished or blocked, and come before any that were added since.
 */
function oncePlanned({ builds, onceTickets = [] }: Effort): Ticket[][] {
  // One that was reopened since keeps the answer that it had, or had none.
  const whenApproved = (ticket: Ticket): Ticket => {
    if (isFinished(ticket) || ticket.status === 'BLOCKED') return ticket;
    return { ...ticket, status: 'RESOLVED', answer: ticket.earlierAnswers[0] ?? ticket.answer };
  };
  const asApproved = builds.map(whenApproved);
  const firsts = asApproved.slice(0, MOST_EARLIER_BUILDS).map((_, at) => asApproved.slice(0, at + 1));
  return [onceTickets.map(whenApproved), builds, asApproved, ...firsts].filter(({ length }) => length > 0);
}

/** Version 1 left out the decisions that only the map holds, and took each answer's marks as they were then. */
function isVersion1Digest(effort: Effort, recorded: string): boolean {
  let versions = [effort.tickets.map((ticket) => ({ ...ticket, answer: ticket.answerInVersion1 ?? ticket.answer }))];
  for (const [formatted, former] of UNFORMATTINGS) {
    if (!versions[0]?.some(({ answer }) => answer.search(formatted) >= 0)) continue;
    const undone = (ticket: Ticket) => ({ ...ticket, answer: ticket.answer.replace(formatted, former) });
    versions = versions.flatMap((tickets) => [tickets, tickets.map(undone)]);
  }
  return versions.some((tickets) => recorded === `sha256:${digestOf(routeParts({ ...effort, tickets }, oneLine))}`);
}
