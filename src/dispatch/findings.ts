import type { Effort } from '../model/effort';
import type { Finding } from '../model/problem';
import { unconfirmedClosing } from './admission';
import { keyOf, keyText, type Binding } from './binding';

/** The findings that need the ledger as well as the map. */
export function dispatchFindings(
  location: string,
  effort: Effort,
  bindings: readonly Binding[],
  approved: string[],
): Finding[] {
  if (bindings.length === 0) return [];
  const bound = new Map(bindings.map((binding) => [keyText(binding), binding]));
  return effort.tickets
    .filter((ticket) => unconfirmedClosing(ticket, bound.get(keyText(keyOf(location, ticket))), { approved }))
    .map(({ handle, lines }) => ({
      code: 'closed-unconfirmed',
      severity: 'warning',
      message: 'It needs a person, but was closed under a worker with no person’s acceptance on record.',
      handle,
      line: lines.status ?? 1,
    }));
}
