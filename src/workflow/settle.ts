import { setHandoffLine, setMapStatus } from '../format/map-edits';
import { formatLink } from '../markdown/inline';
import { assess, type Assessment } from '../model/assessment';
import type { Effort, MapStatus } from '../model/effort';
import { awaitsOnlyReadiness, checkExitGate, readinessTicket, whyApprovalIsVoid } from '../model/exit-gate';
import { isHandedOff, standingHandoff } from '../model/next-step';
import { Route } from '../model/route';
import { findTicket } from './find-ticket';
import { editMap, updateLists } from './map-index';
import type { TrackerWriter } from './tracker';

const READINESS = {
  title: 'Is the route ready to hand off?',
  question:
    'The other four exit conditions hold. Does the product acceptor find this route ready, with every deferred or unfinished ticket left as it is?',
  type: 'DECISION',
  mode: 'HITL',
  blockers: [],
  isReadinessGate: true,
} satisfies Parameters<TrackerWriter['createTicket']>[0];

/**
 * Ends every change: runs the exit gate, and brings the map's lines about `handles`, and its status, into line with
 * the tickets. It works from the present state alone, so running it again finishes whatever was interrupted.
 */
export async function settle(
  writer: TrackerWriter,
  handles: readonly string[],
  ticketsChanged = true,
): Promise<Assessment> {
  const reopened = await keepReadinessTrue(writer, await writer.read());
  const assessment = assess(await writer.read(), Date.now());
  const { effort, route } = assessment;
  // This write clears RECONCILE_REQUIRED, so it must also bring in whatever that stood for.
  const behind = effort.status === 'RECONCILE_REQUIRED' ? effort.tickets.map(({ handle }) => handle) : [];
  const tickets = [...new Set([...handles, ...reopened, ...behind])].map(
    (handle) => route.ticket(handle) ?? findTicket(effort, handle),
  );
  await editMap(
    writer,
    (text) => {
      updateLists(text, effort, tickets);
      setMapStatus(text, trueStatus(assessment));
      if (!effort.handoff) return;
      const state = standingHandoff(effort, assessment.gate) ?? 'Out of date, since the route has changed';
      setHandoffLine(text, `${formatLink('Latest packet', effort.handoff.handle)}: ${state}`);
    },
    ticketsChanged,
  );
  return assessment;
}

/** Creates the one readiness ticket when it is due, and reopens it when its approval is void. */
async function keepReadinessTrue(writer: TrackerWriter, effort: Effort): Promise<string[]> {
  const ticket = readinessTicket(effort);
  if (effort.status === 'SUPERSEDED' || effort.chartPlan !== undefined) return [];
  // A route that cannot be read whole, as in a merge conflict, may not have changed at all.
  if ([effort, ...effort.tickets].some(({ problems }) => problems.some(({ code }) => code === 'unreadable-file')))
    return [];
  if (ticket?.status === 'RESOLVED' && whyApprovalIsVoid(effort, ticket)) {
    await writer.changeTicket(ticket, { kind: 'archive' }, { kind: 'status', status: 'OPEN' }, { kind: 'release' });
    return [ticket.handle];
  }
  const hasRoute = effort.tickets.length > 0 || effort.index.length > 0;
  if (!ticket && hasRoute && !isHandedOff(effort) && awaitsOnlyReadiness(checkExitGate(new Route(effort)))) {
    await writer.createTicket(READINESS);
  }
  return [];
}

function trueStatus({ effort, route, gate }: Assessment): MapStatus {
  if (effort.status === 'SUPERSEDED' || (effort.status === 'CHARTING' && effort.chartPlan !== undefined))
    return effort.status;
  const handedOff = standingHandoff(effort, gate);
  if (handedOff) return handedOff;
  const workLeft = !gate[1].met || !gate[2].met || !gate[3].met;
  if (effort.status && !effort.handoff && isHandedOff(effort) && !workLeft) return effort.status;
  const canMove =
    route.frontier.length > 0 || effort.fog.length > 0 || effort.tickets.some(({ status }) => status === 'CLAIMED');
  return workLeft && !canMove ? 'BLOCKED' : 'ACTIVE';
}
