import type { Effort } from '../model/effort';
import { Blocked, refusal } from '../model/errors';
import { inDependencyOrder, requireRoomFor, type DraftTicket } from '../model/plan';
import { titleKey } from '../model/words';
import { findBlocker } from './find-ticket';

/** New tickets in the order to write them. While a plan is being resumed, its own tickets are expected to exist. */
export function checkDrafts(effort: Effort, drafts: readonly DraftTicket[]): DraftTicket[] {
  if (effort.chartPlan === undefined) requireRoomFor(effort.tickets.length + drafts.length);
  const taken = new Set(effort.chartPlan === undefined ? effort.tickets.map(({ title }) => titleKey(title)) : []);
  for (const [at, { title }] of drafts.entries()) {
    if (taken.has(titleKey(title)))
      throw refusal(`tickets.${at}.title`, `There is already a ticket called “${title}”.`);
  }
  return inDependencyOrder(drafts, (name) => {
    if (findBlocker(effort, name).isReadinessGate)
      throw new Blocked('Readiness is decided last, so no ticket can wait for it.');
    return true;
  });
}
