import * as vscode from 'vscode';
import type { Finding } from '../../model/problem';
import { parseIssueUrl } from '../../trackers/github/address';
import { applyFix } from '../../workflow/fixes';
import { reconcile } from '../../workflow/reconcile';
import type { App } from '../app';
import { sayDone } from '../notices';
import { withPlanProgress } from '../progress';
import { chooseMap, type Target } from '../target';

export async function refresh(app: App): Promise<void> {
  void vscode.window.withProgress({ location: { viewId: 'wayfinder.maps' } }, () => app.githubMaps.refresh());
  await app.refresh();
}

/** Opens the ticket's or map's own text: its file, or its page. */
export async function openSource({ maps }: App, target: Target): Promise<void> {
  if (target.url !== undefined && parseIssueUrl(target.url)) {
    await vscode.env.openExternal(vscode.Uri.parse(target.url, true));
    return;
  }
  const map = maps.get(target.map ?? '') ?? (await chooseMap(maps, target));
  const handle = target.handle ?? map.assessment?.effort.handle ?? (parseIssueUrl(map.location) && map.location);
  const uri = handle === undefined ? vscode.Uri.file(map.location) : map.uriOf(handle);
  const line = (target.line ?? 1) - 1;
  await vscode.commands.executeCommand('vscode.open', uri, { selection: new vscode.Range(line, 0, line, 0) });
}

export async function reconcileMap({ maps }: App, target: Target): Promise<void> {
  const map = await chooseMap(maps, target);
  const { title, backend, chartPlan } = map.assessment.effort;
  const isQuick = backend === 'local' && chartPlan === undefined;
  try {
    if (isQuick) await reconcile(map.tracker);
    else await withPlanProgress(`Reconciling “${title}”`, (progress) => reconcile(map.tracker, progress));
  } finally {
    await map.refresh();
  }
  sayDone('The map agrees with its tickets');
}

export async function quickFix({ maps }: App, target: Target & { finding?: Finding }): Promise<void> {
  const map = await chooseMap(maps, target);
  if (target.finding) await applyFix(map.tracker, target.finding);
  await map.refresh();
}

export async function hideMap({ maps }: App, target: Target): Promise<void> {
  await maps.setHidden(maps.get(target.map ?? '') ?? (await chooseMap(maps, target)), true);
}

export async function unhideMap({ maps }: App, target: Target): Promise<void> {
  await maps.setHidden(maps.get(target.map ?? '') ?? (await chooseMap(maps, target)), false);
}
