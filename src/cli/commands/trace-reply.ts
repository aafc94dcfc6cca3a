import { liveBuilds, TRACE_CAVEAT, traceDocuments, type Trace, type TracedDecision } from '../../app/trace/trace';
import { Route } from '../../model/route';
import { withoutStrangers } from '../../model/trusted-route';
import { plural } from '../../model/words';
import type { Call, Reply } from './command';

export async function trace(input: { map: string; check?: boolean }, { services, isAtTerminal }: Call): Promise<Reply> {
  const whole = new Route(await (await services.openMap(input.map)).read());
  const route = isAtTerminal ? whole : withoutStrangers(whole);
  // A stranger's citations count all the same, since the reply repeats none of their words.
  const found = traceDocuments(route, whole.effort.spec, liveBuilds(whole));
  const json = {
    schema: 'wayfinder-trace-v1',
    spec: route.effort.spec?.handle ?? null,
    decisions: found.decisions.map(
      ({ decision: { handle, title }, specLines, builds, needsNoSpec, needsNoTicket }) => ({
        handle,
        title,
        inSpec: specLines.length > 0,
        specLines,
        buildTickets: builds.map((build) => build.handle),
        needsNoSpec,
        needsNoTicket,
      }),
    ),
    findings: found.findings,
    notes: found.notes,
    caveat: TRACE_CAVEAT,
  };
  return { json, text: () => traceAsText(route, found), failed: input.check === true && found.findings.length > 0 };
}

function traceAsText({ effort }: Route, { decisions, findings, notes }: Trace): string {
  const describe = ({ decision, specLines, builds, needsNoSpec, needsNoTicket }: TracedDecision) => {
    const lines = specLines.map((line) => `${effort.spec?.handle ?? ''}:${line}`).join(', ');
    const tickets = builds.map(({ handle }) => handle).join(', ');
    return [
      `${decision.title} (${decision.handle})`,
      ...(effort.spec ? [`  Spec:    ${lines || (needsNoSpec ? 'needs none' : 'not cited')}`] : []),
      ...(effort.builds.length > 0 ? [`  Tickets: ${tickets || (needsNoTicket ? 'needs none' : 'none')}`] : []),
    ].join('\n');
  };
  const gaps = findings.map(({ code, handle, line, message }) => `  ${handle}:${line} ${code}: ${message}`);
  const advice = 'See what a fix would add with: wayfinder fix MAP CODE --dry-run';
  const verdict = notes.length > 0 ? '' : 'There is no gap.';
  return [
    `Trace: ${effort.title}`,
    decisions.map(describe).join('\n'),
    gaps.length > 0 ? [`${plural(gaps.length, 'gap')}:`, ...gaps, advice].join('\n') : verdict,
    notes.join(' '),
    TRACE_CAVEAT,
  ]
    .filter(Boolean)
    .join('\n\n');
}
