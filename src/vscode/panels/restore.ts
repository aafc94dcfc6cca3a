import * as vscode from 'vscode';
import type { App } from '../app';

type Saved = { map?: unknown; handle?: unknown } | undefined;

/** Brings back the Chart form, the ticket editors and the map pictures that were open before a reload. */
export function restorePanels(app: App, mapsFound: Promise<void>): vscode.Disposable {
  const restore = (page: string, show: (panel: vscode.WebviewPanel, state: Saved) => Promise<void>) =>
    vscode.window.registerWebviewPanelSerializer(`wayfinder.${page}`, {
      async deserializeWebviewPanel(panel, state: Saved) {
        await Promise.all([mapsFound, app.githubMaps.restored]);
        await show(panel, state);
      },
    });
  return vscode.Disposable.from(
    restore('chart', async (panel) => (await import('./chart-panel')).restoreChart(app, panel)),
    restore('ticket', async (panel, state) => {
      if (typeof state?.map !== 'string' || typeof state.handle !== 'string') panel.dispose();
      else (await import('./ticket-panel')).showTicket(app, state.map, state.handle, panel);
    }),
    restore('map', async (panel, state) => {
      if (typeof state?.map !== 'string') panel.dispose();
      else (await import('./map-panel')).showPicture(app, state.map, panel);
    }),
  );
}
