import type { Effort } from './effort';
import { loadCrypto } from './lazy';
import { describeStatus } from './ticket';
import { oneLine } from './words';

export function digestOf(value: unknown): string {
  return loadCrypto().createHash('sha256').update(JSON.stringify(value)).digest('hex');
}

/** Identifies the route that the product acceptor approves. Rewrapping text or reordering tickets leaves it alone. */
export function routeDigest(effort: Effort): string {
  const tickets = effort.tickets
    .filter((ticket) => !ticket.isReadinessGate)
    .map((ticket) => JSON.stringify([ticket.id, describeStatus(ticket), oneLine(ticket.answer)]))
    .sort();
  const lists = [effort.outOfScope, effort.fog].map((entries) => entries.map((entry) => oneLine(entry.text)));
  return `sha256:${digestOf([oneLine(effort.destination), lists, tickets])}`;
}
