/** The writes that close a gap in the trace. */
import { findTicket } from '../../app/find-ticket';
import { exempt, findDecision, fixTrace } from '../../app/operations/trace';
import { fixTitle, needsTicket, previewOf, traceFixFor, type FixRequest } from '../../app/trace/fixes';
import { liveBuilds, traceOf } from '../../app/trace/trace';
import { Blocked, InputError } from '../../model/errors';
import { Route } from '../../model/route';
import { withoutStrangers } from '../../model/trusted-route';
import { plural } from '../../model/words';
import type { Call, Reply } from './command';
import { completionReply, executeAsCaller, perform } from './perform';

export interface TraceFixInput {
  map: string;
  code: string;
  ticket?: string;
  into?: string;
  'still-right'?: boolean;
  'dry-run'?: boolean;
}

export function exemptDecision(
  { map, decision, from, undo }: { map: string; decision: string; from: string; undo?: boolean },
  call: Call,
): Promise<Reply> {
  if (from !== 'spec' && from !== 'tickets') throw new InputError(`--from takes spec or tickets, not “${from}”.`);
  return perform(call, map, exempt, { decision, from, undo });
}

export async function fixGaps(input: TraceFixInput, call: Call): Promise<Reply> {
  const tracker = await call.services.openMap(input.map);
  const read = async () => new Route(await tracker.read());
  const first = await read();
  const requests = requestsFor(first, input);
  if (requests.length === 0) throw new Blocked(`The trace has no such ${input.code} finding.`);
  const shown = call.isAtTerminal ? first : withoutStrangers(first);
  if (input['dry-run']) {
    const fixes = requests.flatMap((request) => traceFixFor(shown, request) ?? []);
    return reply(`Nothing was written. ${plural(requests.length, 'finding')} would be fixed.`, fixes.map(previewOf));
  }
  const changes: string[] = [];
  // A fix moves lines and may settle other findings, so they are looked for anew each time.
  for (let next = requests[0]; next && changes.length < requests.length; next = requestsFor(await read(), input)[0]) {
    const { message } = await executeAsCaller(call, tracker, fixTrace, next).catch((error: unknown) => {
      if (changes.length === 0 || !(error instanceof Blocked)) throw error;
      throw new Blocked(
        `${plural(changes.length, 'finding was', 'findings were')} fixed, and the rest are left. ${error.message}`,
      );
    });
    // The preview may hold a title that a stranger wrote.
    changes.push(shown === first ? message : `${next.finding.handle}: ${fixTitle(next)}.`);
  }
  return reply(`${plural(changes.length, 'finding is', 'findings are')} fixed.`, changes);
}

function reply(message: string, changes: string[]): Reply {
  return {
    ...completionReply({ outcome: 'MAP_READY', message, changes }),
    text: () => [...changes, message].join('\n\n'),
  };
}

function requestsFor(route: Route, input: TraceFixInput): FixRequest[] {
  const findings = traceOf(route).findings.filter(({ code }) => code === input.code);
  const [first] = findings;
  if (!first) return [];
  const only = input.ticket === undefined ? undefined : handleNamed(route, input.ticket);
  const into = needsTicket(first) ? ticketToCarry(route, input.into) : undefined;
  if (first.decision === undefined)
    return [{ finding: first, into, decisions: only === undefined ? undefined : [findDecision(route, only).handle] }];
  return findings
    .filter(({ handle, decision }) => [undefined, handle, decision].includes(only))
    .map((finding) => ({ finding, into, stillAgrees: input['still-right'] }));
}

/** A decision comes first, since a build ticket may have the same number. */
function handleNamed(route: Route, name: string): string {
  const { effort } = route;
  if (name === effort.spec?.handle || route.ticket(name)) return name;
  try {
    return findDecision(route, name).handle;
  } catch {
    return findTicket(effort, name).handle;
  }
}

function ticketToCarry(route: Route, name: string | undefined): string {
  const builds = liveBuilds(route);
  if (name !== undefined) return findTicket({ ...route.effort, tickets: [], builds }, name).handle;
  const [only, other] = builds;
  if (only && !other) return only.handle;
  throw new InputError('Say which build ticket is to carry it, with --into.');
}
