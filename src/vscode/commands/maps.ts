import * as vscode from 'vscode';
import type { Finding } from '../../model/problem';
import { fix } from '../../app/operations/fix';
import { previewReconcile, reconcile } from '../../app/operations/reconcile';
import type { App, OnMap } from '../app';
import type { Maps, OpenMap } from '../maps';
import { offer, sayDone } from '../notices';
import { perform } from '../perform';
import { withPlanProgress } from '../progress';
import { chooseMap, pick, type Target } from '../target';
import { pollNow } from '../trackers';
import { redrawTrees } from '../tree/row-provider';
import { UnclearReference } from '../../model/errors';
import { inert } from '../inert';
import type { TraceAction } from './trace';

async function chooseEvenIfUnreadable(maps: Maps, target: Target): Promise<OpenMap> {
  return maps.get(target.map ?? '') ?? chooseMap(maps, target);
}

export async function refresh(app: App): Promise<void> {
  void vscode.window.withProgress({ location: { viewId: 'wayfinder.maps' } }, () => pollNow(app.trackers));
  await app.refresh().finally(redrawTrees);
}

/** Opens the ticket's or map's own text: its file, or its page. */
export async function openSource({ maps }: App, target: Target): Promise<void> {
  if (target.url !== undefined && /^https?:\/\//.test(target.url)) {
    await vscode.env.openExternal(vscode.Uri.parse(target.url, true));
    return;
  }
  const map = await chooseEvenIfUnreadable(maps, target);
  const handle = target.handle ?? map.assessment?.effort.handle ?? (map.server && map.location);
  const uri = handle === undefined ? vscode.Uri.file(map.location) : map.uriOf(handle);
  const line = (target.line ?? 1) - 1;
  await vscode.commands.executeCommand('vscode.open', uri, { selection: new vscode.Range(line, 0, line, 0) });
}

export async function reconcileMap({ map }: OnMap): Promise<void> {
  const { title, chartPlan } = map.assessment.effort;
  const isQuick = map.server === undefined && chartPlan === undefined;
  const { message, changes = [] } = await (isQuick
    ? perform(map, reconcile, {})
    : withPlanProgress(`Reconciling “${title}”`, (progress) => perform(map, reconcile, { progress })));
  if (changes.length === 0) sayDone('The map agrees with its tickets');
  else offer('info', message, { 'Show Changes': () => showChanges(message, changes) });
}

export async function previewReconcileMap({ map }: OnMap): Promise<void> {
  await map.refresh();
  const { message, changes = [] } = previewReconcile(map.assessment.effort);
  if (changes.length === 0) offer('info', message);
  else await showChanges(message, changes);
}

async function showChanges(lead: string, changes: string[]): Promise<void> {
  const content = [lead, '', ...changes, ''].join('\n');
  await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ content, language: 'plaintext' }));
}

export async function quickFix({
  map,
  target,
}: OnMap & { target: { finding?: Finding; traceAction?: TraceAction } }): Promise<void> {
  const { finding, traceAction } = target;
  if (traceAction) await (await import('./trace')).runTraceAction(map, traceAction);
  const meant: Record<string, string> = {};
  while (finding) {
    try {
      await perform(map, fix, { finding, meant });
      return;
    } catch (error) {
      if (!(error instanceof UnclearReference)) throw error;
      const choices = error.candidates.map(({ handle, title }) => ({
        label: inert(title),
        description: inert(handle),
        handle,
      }));
      const placeHolder = inert(`Which ticket does ${error.id} mean in ${error.file}?`);
      meant[error.file] = (await pick(choices, { title: 'Renumber', placeHolder })).handle;
    }
  }
}

export async function hideMap({ maps }: App, target: Target): Promise<void> {
  await maps.setHidden(await chooseEvenIfUnreadable(maps, target), true);
}

export async function unhideMap({ maps }: App, target: Target): Promise<void> {
  await maps.setHidden(await chooseEvenIfUnreadable(maps, target), false);
}
