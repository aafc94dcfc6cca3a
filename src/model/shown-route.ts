/** What a person has been shown of a route, so that they approve nothing else. */
import { oneLine, withoutFormatting } from './words';

/** What a map must state before its route is approved. Each is a list of entries, even where it has only one. */
export const STATEMENTS = {
  destination: { label: 'Destination', question: 'Where does this effort end?' },
  scope: { label: 'Scope', question: 'What does it cover?' },
  acceptance: { label: 'Acceptance', question: 'How will you know that it is reached?' },
  outOfScope: { label: 'Out of scope', question: 'What is left out on purpose? Say “none” if nothing is.' },
  acceptor: { label: 'Acceptor', question: 'Who approves the route?' },
};
export type Statement = keyof typeof STATEMENTS;
export type Statements = Partial<Record<Statement, string[]>>;
export const STATEMENT_NAMES = Object.keys(STATEMENTS) as Statement[];

/** By a statement's name, a ticket's handle, or another key. A part with nothing in it is left out. */
export type ShownRoute = Record<string, { label: string; state: string }>;

export function stateOfEntries(entries: readonly string[]): string {
  return entries.map((entry) => withoutFormatting(oneLine(entry))).join('\n');
}

export function changedParts(before: ShownRoute, now: ShownRoute): string[] {
  return Object.keys({ ...before, ...now }).filter((key) => before[key]?.state !== now[key]?.state);
}

/** A sentence for each change. What the person has typed themselves is no change once the map holds it. */
export function changesSince(seen: ShownRoute, now: ShownRoute, typed: Statements): string[] {
  const isAsTyped = (key: string) =>
    STATEMENT_NAMES.some((name) => name === key && !seen[key] && now[key]?.state === stateOfEntries(typed[name] ?? []));
  return changedParts(seen, now)
    .filter((key) => !isAsTyped(key))
    .map((key) => {
      const [before, after] = [seen[key], now[key]];
      return after ? `${after.label} ${before ? 'has changed' : 'is new'}.` : `${before?.label ?? key} is gone.`;
    });
}
