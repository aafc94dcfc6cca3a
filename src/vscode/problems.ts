import * as vscode from 'vscode';
import type { Finding, Severity } from '../model/problem';
import { addTo } from '../model/words';
import type { Dispatch } from './dispatch/dispatch';
import { documentOf } from './issue-documents';
import { isRead, type Maps, type OpenMap } from './maps';
import { targetOfFile } from './target';

/** Thousands would hold up the editor at every save. */
const MOST_SHOWN = 300;
const SEVERITY: Record<Severity, vscode.DiagnosticSeverity> = {
  error: vscode.DiagnosticSeverity.Error,
  warning: vscode.DiagnosticSeverity.Warning,
  info: vscode.DiagnosticSeverity.Information,
};

const CHOOSE_BLOCKERS = { title: 'Choose the blockers…', command: 'wayfinder.editTicket' };

/** Fixes that need the user to choose or confirm something. */
const FOLLOW_UPS: Partial<Record<Finding['code'], { title: string; command: string }>> = {
  'stale-claim': { title: 'Release the claim…', command: 'wayfinder.releaseClaim' },
  'unreadable-blockers': CHOOSE_BLOCKERS,
  'dangling-blocker': CHOOSE_BLOCKERS,
  'blocker-cycle': CHOOSE_BLOCKERS,
  'unknown-type': { title: 'Choose a type…', command: 'wayfinder.editTicket' },
  'closed-unconfirmed': { title: 'Accept the answer…', command: 'wayfinder.approveDispatch' },
  'rests-on-superseded': { title: 'Reopen it…', command: 'wayfinder.reopen' },
};

/** Puts each finding in the Problems panel on its line, with a quick fix where one is safe. */
export function showProblems(maps: Maps, dispatch: Dispatch): vscode.Disposable {
  const collection = vscode.languages.createDiagnosticCollection('wayfinder');
  const shown = new Map<string, vscode.Uri[]>();
  const show = (map: OpenMap) => {
    const isReported = maps.get(map.location) === map && !maps.isQuiet(map);
    const entries = diagnosticsByDocument(map, isReported ? dispatch.findingsFor(map) : []);
    const cleared = (shown.get(map.location) ?? []).map((uri): [vscode.Uri, undefined] => [uri, undefined]);
    collection.set([...cleared, ...entries]);
    const documents = entries.map(([uri]) => uri);
    shown.set(map.location, documents);
  };
  return vscode.Disposable.from(
    collection,
    maps.onDidChange(show),
    dispatch.onDidChange(() => {
      maps.all.forEach(show);
    }),
    vscode.languages.registerCodeActionsProvider(
      { pattern: '**/*.{md,MD,markdown}' },
      { provideCodeActions: (document, range) => quickFixes(maps, dispatch, document, range) },
      { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
    ),
  );
}

async function quickFixes(maps: Maps, dispatch: Dispatch, document: vscode.TextDocument, range: vscode.Range) {
  const target = targetOfFile(maps, document.uri);
  const map = maps.get(target?.map ?? '');
  if (!target || !map || !isRead(map) || maps.isQuiet(map) || !vscode.workspace.isTrusted) return [];
  const { effort, route } = map.assessment;
  const here = dispatch
    .findingsFor(map)
    .filter(
      ({ handle, line = 1 }) =>
        handle === (target.handle ?? effort.handle) && line > range.start.line && line <= range.end.line + 1,
    );
  const { fixFor } = await import('../app/operations/fix');
  return here.flatMap((finding) => {
    const fix = fixFor(route, finding);
    const followUp = FOLLOW_UPS[finding.code];
    const commands = [fix && { title: fix.title, command: 'wayfinder.applyFix' }, followUp].filter(
      (command) => command !== undefined,
    );
    return commands.map((command) => {
      const action = new vscode.CodeAction(command.title, vscode.CodeActionKind.QuickFix);
      action.command = { ...command, arguments: [{ ...target, finding }] };
      action.diagnostics = [toDiagnostic(finding)];
      return action;
    });
  });
}

type Shown = Pick<Finding, 'message' | 'severity' | 'line'> & { code?: string };

/** `command` is the one that lists them all. */
export function diagnosticsByDocument(
  map: OpenMap,
  findings: (Shown & { handle: string })[],
  command = 'assess',
): [vscode.Uri, vscode.Diagnostic[]][] {
  const byHandle = new Map<string, vscode.Diagnostic[]>();
  for (const finding of findings.slice(0, MOST_SHOWN)) addTo(byHandle, finding.handle, toDiagnostic(finding));
  if (findings.length > MOST_SHOWN && isRead(map)) {
    const message = `Only the ${MOST_SHOWN} gravest of ${findings.length} findings are listed. \`wayfinder ${command} --json\` gives all.`;
    addTo(byHandle, map.assessment.effort.handle, toDiagnostic({ severity: 'info', message }));
  }
  return [...byHandle].map(([handle, diagnostics]) => [documentOf(map, handle), diagnostics]);
}

export function toDiagnostic(finding: Shown): vscode.Diagnostic {
  const { line = 1, message, severity, code } = finding;
  const wholeLine = new vscode.Range(line - 1, 0, line - 1, 10_000);
  return Object.assign(new vscode.Diagnostic(wholeLine, message, SEVERITY[severity]), { source: 'Wayfinder', code });
}
