/** What a person can do about a gap in the trace, from its page or as a quick fix. */
import * as vscode from 'vscode';
import { exempt, fixTrace } from '../../app/operations/trace';
import { fixTitle, needsTicket, previewOf, traceFixFor, type FixRequest, type TraceFix } from '../../app/trace/fixes';
import { liveBuilds, traceOf, type TraceFinding } from '../../app/trace/trace';
import { EditableText } from '../../markdown/editable-text';
import { InputError } from '../../model/errors';
import { inert } from '../inert';
import type { ReadMap } from '../maps';
import { confirm } from '../notices';
import { perform } from '../perform';
import { orCancel, pick, ticketItem } from '../target';
import { requireTrust } from '../write-guard';

export type TraceAction = { fix: FixRequest } | { exempt: Parameters<typeof exempt.run>[1] };

/** A longer preview does not fit a dialog, and is shown as a diff. */
const MOST_IN_DIALOG = { lines: 24, characters: 1500 };
const PREVIEW_SCHEME = 'wayfinder-fix';

/** The fixes come first. */
export function actionsFor(finding: TraceFinding): (TraceAction & { title: string })[] {
  const { code, decision } = finding;
  const fixing = (fix: FixRequest) => ({ title: `${fixTitle(fix)}…`, fix });
  const first = fixing({ finding });
  if (code === 'cites-stale-decision') return [first, fixing({ finding, stillAgrees: true })];
  if (decision === undefined || code === 'constraint-not-in-spec') return [first];
  const from = needsTicket(finding) ? 'tickets' : 'spec';
  return [first, { title: `It needs no ${from === 'spec' ? 'spec' : 'ticket'}`, exempt: { decision, from } }];
}

export async function runTraceAction(map: ReadMap, action: TraceAction): Promise<void> {
  requireTrust();
  if ('exempt' in action) {
    await perform(map, exempt, action.exempt);
    return;
  }
  const request = { ...action.fix, ...(needsTicket(action.fix.finding) && (await chooseCarrier(map, action.fix))) };
  const fix = traceFixFor(map.assessment.route, request);
  if (!fix) throw new InputError('That problem is no longer there.');
  const shown = previewOf(fix);
  const isShort = shown.length <= MOST_IN_DIALOG.characters && shown.split('\n').length <= MOST_IN_DIALOG.lines;
  await (isShort ? confirm(`${fix.title}?`, shown, 'Apply') : confirmDiff(fix));
  await perform(map, fixTrace, { ...request, shown });
}

async function chooseCarrier(map: ReadMap, { finding }: FixRequest): Promise<Pick<FixRequest, 'into' | 'decisions'>> {
  const { route } = map.assessment;
  const tickets = liveBuilds(route).map((ticket) => ticketItem(map, ticket));
  const { ticket } = await pick(tickets, { placeHolder: 'Which build ticket is to carry it?', ignoreFocusOut: true });
  if (finding.decision !== undefined) return { into: ticket.handle };
  const items = traceOf(route)
    .decisions.filter(({ needsNoTicket }) => !needsNoTicket)
    .map(({ decision }) => ({ label: inert(decision.title), handle: decision.handle }));
  const placeHolder = inert(`Which decisions bind “${ticket.title}”?`);
  const chosen = await orCancel(
    vscode.window.showQuickPick(items, { placeHolder, canPickMany: true, ignoreFocusOut: true }),
  );
  if (chosen.length === 0) throw new InputError('No decision was chosen, so nothing was changed.');
  return { into: ticket.handle, decisions: chosen.map(({ handle }) => handle) };
}

async function confirmDiff(fix: TraceFix): Promise<void> {
  const after = new EditableText(fix.document.text);
  const texts: Partial<Record<string, string>> = { '/now.md': after.text };
  fix.edit(after);
  texts['/fixed.md'] = after.text;
  const query = String(Date.now());
  const provider = vscode.workspace.registerTextDocumentContentProvider(PREVIEW_SCHEME, {
    provideTextDocumentContent: ({ path }) => texts[path],
  });
  try {
    const sides = Object.keys(texts).map((path) => vscode.Uri.from({ scheme: PREVIEW_SCHEME, path, query }));
    await vscode.commands.executeCommand('vscode.diff', ...sides, fix.title);
    await orCancel(vscode.window.showWarningMessage(inert(`Make this change to ${fix.document.handle}?`), 'Apply'));
  } finally {
    const { tabGroups } = vscode.window;
    const isOurs = ({ input }: vscode.Tab) =>
      input instanceof vscode.TabInputTextDiff && input.modified.query === query;
    await tabGroups.close(tabGroups.all.flatMap(({ tabs }) => tabs.filter(isOurs)));
    provider.dispose();
  }
}
