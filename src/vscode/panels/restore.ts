import * as vscode from 'vscode';
import type { App } from '../app';

type Saved = { map?: unknown; handle?: unknown } | undefined;

/** Brings back the ticket editors and map pictures that were open before a reload. */
export function restorePanels(app: App, mapsFound: Promise<void>): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.window.registerWebviewPanelSerializer('wayfinder.ticket', {
      async deserializeWebviewPanel(panel, state: Saved) {
        const [{ showTicket }] = await Promise.all([import('./ticket-panel'), mapsFound, app.githubMaps.restored]);
        if (typeof state?.map === 'string' && typeof state.handle === 'string')
          showTicket(app, state.map, state.handle, panel);
        else panel.dispose();
      },
    }),
    vscode.window.registerWebviewPanelSerializer('wayfinder.map', {
      async deserializeWebviewPanel(panel, state: Saved) {
        const [{ drawMapIn }] = await Promise.all([import('./map-panel'), mapsFound, app.githubMaps.restored]);
        if (typeof state?.map === 'string') drawMapIn(app, state.map, panel);
        else panel.dispose();
      },
    }),
  );
}
