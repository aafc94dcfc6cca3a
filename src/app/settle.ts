import { setHandoffLine, setMapStatus } from '../format/write/map-edits';
import type { EditableText } from '../markdown/editable-text';
import { formatLink } from '../markdown/inline';
import { assess, type Assessment } from '../model/assessment';
import { MAX_TICKETS, type Effort, type MapStatus } from '../model/effort';
import { whyRouteIsUnknown } from '../model/eligibility';
import { awaitsOnlyReadiness, checkExitGate, isWorkLeft, readinessTicket, whyApprovalIsVoid } from '../model/exit-gate';
import { isHandedOff, standingHandoff } from '../model/next-step';
import { Route } from '../model/route';
import { hasMap } from '../model/spec';
import type { Ticket } from '../model/ticket';
import { hasFollowUps } from '../model/waiting-follow-ups';
import { strandedByRenames } from './renames';
import { findTicket } from './find-ticket';
import { editMapText, followTickets, updateLists, type Following } from './map-index';
import type { TrackerWriter } from './tracker';

export const READINESS = {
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
  formerTitles?: Following['formerTitles'],
): Promise<Assessment> {
  const present = await writer.read();
  const isBuild = (handle: string) => present.builds.some((ticket) => ticket.handle === handle);
  // A map says nothing of its build tickets, and a spec keeps no books.
  const onlyBuilds = handles.length > 0 && handles.every(isBuild) && present.status !== 'RECONCILE_REQUIRED';
  if (onlyBuilds || !hasMap(present)) return assess(present, Date.now());
  for (const { ticket, change } of strandedByRenames(present)) await writer.changeTicket(ticket, change);
  const reopened = await keepReadinessTrue(writer, present);
  const assessment = assess(await writer.read(), Date.now());
  const { effort, route } = assessment;
  // This write clears RECONCILE_REQUIRED, so it must also bring in whatever that stood for.
  const behind = effort.status === 'RECONCILE_REQUIRED' ? effort.tickets.map(({ handle }) => handle) : [];
  const tickets = [...new Set([...handles.filter((handle) => !isBuild(handle)), ...reopened, ...behind])].map(
    (handle) => route.ticket(handle) ?? findTicket(effort, handle),
  );
  await editMapText(
    writer,
    (text) => {
      settleMapText(text, assessment, tickets, { formerTitles, restamps: ticketsChanged });
    },
    ticketsChanged,
  );
  return assessment;
}

export function settleMapText(
  text: EditableText,
  assessment: Assessment,
  tickets: readonly Ticket[],
  following: Following,
): void {
  const { effort, gate } = assessment;
  if (!hasMap(effort)) return;
  followTickets(text, effort, following);
  updateLists(text, effort, tickets);
  setMapStatus(text, trueStatus(assessment));
  if (!effort.handoff) return;
  const state = standingHandoff(effort, gate) ?? 'Out of date, since the route has changed';
  setHandoffLine(text, `${formatLink('Latest packet', effort.handoff.handle)}: ${state}`);
}

/** The one readiness ticket is created when it is due, and reopened when its approval is void. */
export function readinessUpkeep(effort: Effort): 'create' | { reopen: Ticket } | undefined {
  const ticket = readinessTicket(effort);
  if (effort.status === 'SUPERSEDED' || effort.chartPlan !== undefined || !hasMap(effort)) return undefined;
  if (whyRouteIsUnknown(effort, 'unreadable-file', 'not-utf8')) return undefined;
  if (ticket) return ticket.status === 'RESOLVED' && whyApprovalIsVoid(effort, ticket) ? { reopen: ticket } : undefined;
  const hasRoute = effort.tickets.length > 0 || effort.index.length > 0;
  const isDue =
    hasRoute && !effort.isClosed && !isHandedOff(effort) && awaitsOnlyReadiness(checkExitGate(new Route(effort)));
  return isDue && effort.tickets.length < MAX_TICKETS ? 'create' : undefined;
}

/** Returns the handle of a ticket that it reopened. */
async function keepReadinessTrue(writer: TrackerWriter, effort: Effort): Promise<string[]> {
  const upkeep = readinessUpkeep(effort);
  if (upkeep === 'create') await writer.createTicket(READINESS);
  if (typeof upkeep !== 'object') return [];
  await writer.changeTicket(
    upkeep.reopen,
    { kind: 'archive' },
    { kind: 'status', status: 'OPEN' },
    { kind: 'release' },
  );
  return [upkeep.reopen.handle];
}

function trueStatus({ effort, route, gate }: Assessment): MapStatus {
  if (effort.status === 'SUPERSEDED' || (effort.status === 'CHARTING' && effort.chartPlan !== undefined))
    return effort.status;
  const handedOff = standingHandoff(effort, gate);
  if (handedOff) return handedOff;
  const workLeft = isWorkLeft(gate);
  if (effort.status && !effort.handoff && isHandedOff(effort) && !workLeft) return effort.status;
  const canMove =
    route.frontier.length > 0 ||
    effort.fog.length > 0 ||
    effort.tickets.some((ticket) => ticket.status === 'CLAIMED' || hasFollowUps(ticket));
  return workLeft && !canMove ? 'BLOCKED' : 'ACTIVE';
}
