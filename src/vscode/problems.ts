import * as vscode from 'vscode';
import type { Finding, Severity } from '../model/problem';
import { addTo } from '../model/words';
import type { Dispatch } from './dispatch/dispatch';
import { documentOf } from './issue-documents';
import { isRead, type Maps, type OpenMap } from './maps';
import { targetOfFile } from './target';

const SOURCE = 'Wayfinder';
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
export class Problems implements vscode.CodeActionProvider, vscode.Disposable {
  private readonly collection = vscode.languages.createDiagnosticCollection('wayfinder');
  private readonly shown = new Map<string, vscode.Uri[]>();
  private readonly subscriptions: vscode.Disposable[];

  constructor(
    private readonly maps: Maps,
    private readonly dispatch: Dispatch,
  ) {
    const kinds = { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] };
    this.subscriptions = [
      this.collection,
      maps.onDidChange((map) => {
        this.show(map);
      }),
      dispatch.onDidChange(() => {
        for (const map of maps.all) this.show(map);
      }),
      vscode.languages.registerCodeActionsProvider({ pattern: '**/*.{md,MD,markdown}' }, this, kinds),
    ];
  }

  async provideCodeActions(document: vscode.TextDocument, range: vscode.Range): Promise<vscode.CodeAction[]> {
    const target = targetOfFile(this.maps, document.uri);
    const map = this.maps.get(target?.map ?? '');
    if (!target || !map || !isRead(map) || this.maps.isQuiet(map) || !vscode.workspace.isTrusted) return [];
    const { effort } = map.assessment;
    const here = this.dispatch
      .findingsFor(map)
      .filter(
        ({ handle, line = 1 }) =>
          handle === (target.handle ?? effort.handle) && line > range.start.line && line <= range.end.line + 1,
      );
    const { fixFor } = await import('../workflow/fixes');
    return here.flatMap((finding) => {
      const fix = fixFor(effort, finding);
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

  dispose(): void {
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  private show(map: OpenMap): void {
    const byHandle = new Map<string, vscode.Diagnostic[]>();
    const speaks = this.maps.get(map.location) === map && !this.maps.isQuiet(map);
    const findings = speaks ? this.dispatch.findingsFor(map) : [];
    for (const finding of findings.slice(0, MOST_SHOWN)) addTo(byHandle, finding.handle, toDiagnostic(finding));
    if (findings.length > MOST_SHOWN && isRead(map)) {
      const message = `Only the ${MOST_SHOWN} gravest of ${findings.length} findings are listed. \`wayfinder assess --json\` gives all.`;
      addTo(byHandle, map.assessment.effort.handle, toDiagnostic({ severity: 'info', message }));
    }
    const entries = [...byHandle].map(([handle, diagnostics]): [vscode.Uri, vscode.Diagnostic[]] => [
      documentOf(map, handle),
      diagnostics,
    ]);
    const cleared = (this.shown.get(map.location) ?? []).map((uri): [vscode.Uri, undefined] => [uri, undefined]);
    this.collection.set([...cleared, ...entries]);
    this.shown.set(
      map.location,
      entries.map(([uri]) => uri),
    );
  }
}

function toDiagnostic({
  line = 1,
  message,
  severity,
  code,
}: Pick<Finding, 'message' | 'severity'> & Partial<Finding>): vscode.Diagnostic {
  const diagnostic = new vscode.Diagnostic(
    new vscode.Range(line - 1, 0, line - 1, 10_000),
    message,
    SEVERITY[severity],
  );
  return Object.assign(diagnostic, { source: SOURCE, code });
}
