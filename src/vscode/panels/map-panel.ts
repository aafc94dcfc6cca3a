import * as vscode from 'vscode';
import { toMermaid } from '../../model/mermaid';
import { mapMessages, type FromMap, type ToMap } from '../../pages/map';
import type { App } from '../app';
import { isRead } from '../maps';
import { chooseMap, type Target } from '../target';
import { MapRows } from '../tree/map-rows';
import { pictureOf } from './map-picture';
import { createPanel, loadPage } from './panel';

const panels = new Map<string, vscode.WebviewPanel>();

export async function copyMermaid(app: App, target: Target): Promise<void> {
  await vscode.env.clipboard.writeText(toMermaid((await chooseMap(app.maps, target)).assessment.route));
  vscode.window.setStatusBarMessage('$(check) Mermaid diagram copied', 4000);
}

export async function showMap(app: App, target: Target): Promise<void> {
  const { location } = await chooseMap(app.maps, target);
  const open = panels.get(location);
  if (open) open.reveal();
  else drawMapIn(app, location, createPanel('map', 'Map'));
}

/** The picture follows the map and its sessions for as long as it is open. */
export function drawMapIn(app: App, location: string, panel: vscode.WebviewPanel): void {
  panels.set(location, panel);
  const draw = () => {
    const map = app.maps.get(location);
    const view: ToMap = map && isRead(map) ? pictureOf(app, map) : { error: map?.error ?? 'It is no longer there.' };
    if ('title' in view) panel.title = `Map: ${view.title}`;
    void panel.webview.postMessage(view);
  };
  const run = (command: string | undefined, target: Target) =>
    command && vscode.commands.executeCommand(command, { map: location, ...target });
  const receive = async (message: FromMap) => {
    if (message.type === 'ready') draw();
    else if (message.type === 'open') await run('wayfinder.openTicket', { handle: message.handle });
    else if (message.type === 'open-fog') await run('wayfinder.openSource', { line: message.line });
    else if (message.type === 'copy-mermaid') await copyMermaid(app, { map: location });
    else {
      const map = await chooseMap(app.maps, { map: location });
      const rows = new MapRows(app, map, map.assessment);
      const unmet =
        message.type === 'meet' && map.assessment.gate.find(({ condition }) => condition === message.condition);
      const { command, handle } = unmet ? rows.condition(unmet) : rows.next();
      await run(command, { handle });
    }
  };
  const changes = app.maps.onDidChange((map) => {
    if (map.location === location) draw();
  });
  loadPage(app, panel, { name: 'map', messages: mapMessages, receive }, changes, app.dispatch.onDidChange(draw), {
    dispose: () => panels.delete(location),
  });
  if (app.maps.get(location)?.loadAnswers) {
    const polling = app.githubMaps.keepPolling();
    panel.onDidDispose(() => void polling.dispose());
  }
}
