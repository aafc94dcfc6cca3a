import * as vscode from 'vscode';
import { traceMessages, type FromTrace, type Place, type TraceView } from '../../../webview/trace/messages';
import { isOffered } from '../../app/operation';
import { exempt } from '../../app/operations/trace';
import { TRACE_CAVEAT, traceOf, type TracedDecision, type TraceFinding } from '../../app/trace/trace';
import { gistOf } from '../../format/read/gist';
import { InputError } from '../../model/errors';
import { hasMap } from '../../model/spec';
import { isFinished } from '../../model/ticket';
import { addTo } from '../../model/words';
import type { App, OnMap } from '../app';
import { actionsFor, runTraceAction } from '../commands/trace';
import { documentOf } from '../issue-documents';
import type { ReadMap } from '../maps';
import { chooseMap } from '../target';
import { onePagePerMap } from './map-pages';

const keyOf = ({ code, handle, line, decision, constraint }: TraceFinding) =>
  JSON.stringify([code, handle, line, decision, constraint]);

function viewOf(_: App, map: ReadMap): TraceView {
  const { effort, route } = map.assessment;
  const { decisions, findings, notes } = traceOf(route);
  const canChange = vscode.workspace.isTrusted && isOffered(exempt, route);
  const about = new Map<string | undefined, TraceFinding[]>();
  for (const finding of findings) addTo(about, finding.decision, finding);
  const placeOf = ({ handle, line }: TraceFinding): Place => {
    const label = route.ticket(handle)?.title ?? `${handle === effort.handle ? 'Map' : 'Spec'}, line ${line}`;
    return { label, handle, line };
  };
  const rowOf = ({ decision, specLines, builds, needsNoSpec, needsNoTicket }: TracedDecision) => {
    const { handle, title, answer, ticket, entry } = decision;
    const own = about.get(handle) ?? [];
    const stale = own.filter(({ why }) => why);
    const spec = effort.spec?.handle ?? '';
    return {
      handle,
      place: { label: title, handle: ticket?.handle ?? effort.handle, line: entry?.line },
      gist: ticket ? gistOf(answer) : 'Only the map holds it.',
      isInDoubt: ticket !== undefined && route.isInDoubt(ticket),
      inSpec: specLines.map((line) => {
        const isStale = stale.some((found) => found.handle === spec && found.line === line);
        return { label: `Line ${line}`, handle: spec, line, isStale };
      }),
      absentConstraints: own.filter(({ constraint }) => constraint).length,
      inTickets: builds
        .flatMap((build) => route.ticket(build.handle) ?? [])
        .map((build) => {
          const isStale = stale.some((found) => found.handle === build.handle);
          return { label: build.title, handle: build.handle, isStale, isDone: isFinished(build) };
        }),
      needsNoSpec,
      needsNoTicket,
    };
  };
  return {
    map: map.location,
    title: effort.title,
    caveat: TRACE_CAVEAT,
    notes,
    hasMap: hasMap(effort),
    hasSpec: effort.spec !== undefined,
    hasTickets: effort.builds.length > 0,
    canChange,
    gaps: findings.map((finding) => ({
      key: keyOf(finding),
      isNote: finding.severity === 'info',
      place: placeOf(finding),
      message: finding.message,
      // The table has the marks.
      actions: canChange ? actionsFor(finding).flatMap((action) => ('fix' in action ? action.title : [])) : [],
    })),
    decisions: decisions.map(rowOf),
  };
}

async function receive(app: App, location: string, message: FromTrace): Promise<void> {
  const map = await chooseMap(app.maps, { map: location });
  const { effort, route } = map.assessment;
  if (message.type === 'run') await vscode.commands.executeCommand(`wayfinder.${message.command}`, { map: location });
  else if (message.type === 'exempt') await runTraceAction(map, { exempt: message });
  else if (message.type === 'act') {
    const finding = traceOf(route).findings.find((found) => keyOf(found) === message.gap);
    const action = finding && actionsFor(finding)[message.action];
    if (!action) throw new InputError('That problem is no longer there.');
    await runTraceAction(map, action);
  } else if (message.type === 'open') {
    const { handle, line } = message;
    if (!route.ticket(handle) && handle !== effort.handle && handle !== effort.spec?.handle) return;
    if (line === undefined) await vscode.commands.executeCommand('wayfinder.openTicket', { map: location, handle });
    else
      await vscode.window.showTextDocument(documentOf(map, handle), {
        selection: new vscode.Range(line - 1, 0, line - 1, 0),
      });
  }
}

export const showTracePage = onePagePerMap<FromTrace, TraceView>({
  name: 'trace',
  label: 'Trace',
  messages: traceMessages,
  viewOf,
  viewOfError: (error) => ({ error }),
  receive,
});

export function showTrace({ app, map }: OnMap): void {
  showTracePage(app, map.location);
}
