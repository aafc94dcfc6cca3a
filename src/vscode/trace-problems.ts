import * as vscode from 'vscode';
import type { TraceFinding } from '../app/trace/trace';
import { documentOf } from './issue-documents';
import { isRead, type Maps, type OpenMap } from './maps';
import { diagnosticsByDocument, toDiagnostic } from './problems';

/** A map that is handed off is otherwise quiet, but that is just when its trace matters. */
async function gapsOf(maps: Maps, map: OpenMap): Promise<TraceFinding[]> {
  if (!map.assessment?.effort.spec && !map.assessment?.effort.builds.length) return [];
  const { traceFindings } = await import('../app/trace/trace');
  const isShown = maps.get(map.location) === map && !maps.isHidden(map);
  return isShown && isRead(map) && map.assessment.effort.status !== 'SUPERSEDED'
    ? traceFindings(map.assessment.route)
    : [];
}

/** Puts the trace's findings in the Problems panel, each with its fixes. */
export function showTraceProblems(maps: Maps): vscode.Disposable {
  const collection = vscode.languages.createDiagnosticCollection('wayfinder-trace');
  const shown = new Map<string, vscode.Uri[]>();
  const show = async (map: OpenMap) => {
    const entries = diagnosticsByDocument(map, await gapsOf(maps, map), 'trace');
    const cleared = (shown.get(map.location) ?? []).map((uri): [vscode.Uri, undefined] => [uri, undefined]);
    if (cleared.length + entries.length > 0) collection.set([...cleared, ...entries]);
    shown.set(
      map.location,
      entries.map(([uri]) => uri),
    );
  };
  return vscode.Disposable.from(
    collection,
    maps.onDidChange(show),
    vscode.languages.registerCodeActionsProvider(
      { pattern: '**/*.{md,MD,markdown}' },
      {
        provideCodeActions: async ({ uri }, range) =>
          (await Promise.all(maps.all.map((map) => quickFixes(maps, map, uri, range)))).flat(),
      },
      { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
    ),
  );
}

async function quickFixes(
  maps: Maps,
  map: OpenMap,
  uri: vscode.Uri,
  range: vscode.Range,
): Promise<vscode.CodeAction[]> {
  if (!vscode.workspace.isTrusted || map.assessment?.effort.isReadOnly) return [];
  const here = (await gapsOf(maps, map))
    .filter(({ line }) => line > range.start.line && line <= range.end.line + 1)
    .filter(({ handle }) => documentOf(map, handle).toString() === uri.toString());
  if (here.length === 0) return [];
  const { actionsFor } = await import('./commands/trace');
  return here.flatMap((finding) =>
    actionsFor(finding).map(({ title, ...traceAction }) => {
      const action = new vscode.CodeAction(title, vscode.CodeActionKind.QuickFix);
      action.command = { title, command: 'wayfinder.applyFix', arguments: [{ map: map.location, traceAction }] };
      action.diagnostics = [toDiagnostic(finding)];
      return action;
    }),
  );
}
