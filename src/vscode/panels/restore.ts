import * as vscode from 'vscode';
import type { App } from '../app';

/** Brings back the ticket editors that were open before a reload. */
export function restoreTicketEditors(app: App, mapsFound: Promise<void>): vscode.Disposable {
  return vscode.window.registerWebviewPanelSerializer('wayfinder.ticket', {
    async deserializeWebviewPanel(panel, state: { map?: unknown; handle?: unknown } | undefined) {
      const [{ showTicket }] = await Promise.all([import('./ticket-panel'), mapsFound, app.githubMaps.restored]);
      if (typeof state?.map === 'string' && typeof state.handle === 'string')
        showTicket(app, state.map, state.handle, panel);
      else panel.dispose();
    },
  });
}
