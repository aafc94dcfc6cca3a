import { hasLeftoverClaim } from '../model/next-step';
import { finishPlan, pendingPlan, type Progress } from './plans';
import { settle } from './settle';
import type { Tracker } from './tracker';

/** Finishes whatever was interrupted, and brings the map into line with its tickets. It never writes an answer anew. */
export function reconcile(tracker: Tracker, progress?: Progress): Promise<void> {
  return tracker.change(async (writer) => {
    const plan = pendingPlan(await writer.read());
    if (plan) await finishPlan(writer, plan, progress);
    const { tickets } = await writer.read();
    const interrupted = tickets.filter(hasLeftoverClaim);
    for (const ticket of interrupted.filter(({ status }) => status === 'RESOLVED'))
      await writer.changeTicket(ticket, { kind: 'confirm' });
    await settle(
      writer,
      tickets.map(({ handle }) => handle),
      false,
    );
    for (const ticket of (await writer.read()).tickets.filter(hasLeftoverClaim))
      await writer.changeTicket(ticket, { kind: 'release' });
  });
}
