/** What a change checks before its first write. */
import type { Effort } from '../model/effort';
import { whyMapIsClosed } from '../model/eligibility';
import { Blocked, refusal } from '../model/errors';
import { inDependencyOrder, titleKey, type DraftTicket, type Plan } from '../model/plan';
import { findBlocker } from './find-ticket';
import { pendingPlan } from './plans';
import type { TrackerWriter } from './tracker';

export async function readOpenMap(writer: TrackerWriter, resuming?: Plan['purpose']['kind']): Promise<Effort> {
  const effort = await writer.read();
  const closed = whyMapIsClosed(
    resuming && pendingPlan(effort)?.purpose.kind === resuming ? { ...effort, chartPlan: undefined } : effort,
  );
  if (closed) throw new Blocked(closed);
  return effort;
}

/** In the order to write them. While a plan is being resumed, its own tickets are expected to exist. */
export function checkDrafts(effort: Effort, drafts: readonly DraftTicket[]): DraftTicket[] {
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
