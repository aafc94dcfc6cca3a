import * as vscode from 'vscode';
import { stageNamed } from '../../model/stages';
import type { App } from '../app';
import { whenRestored } from '../trackers';

type Saved = { map?: unknown; handle?: unknown; id?: unknown; title?: unknown } | undefined;

/** Brings back the pages that were open before a reload. */
export function restorePanels(app: App, mapsFound: Promise<void>): vscode.Disposable {
  const restore = (page: string, show: (panel: vscode.WebviewPanel, state: Saved) => Promise<void>) =>
    vscode.window.registerWebviewPanelSerializer(`wayfinder.${page}`, {
      async deserializeWebviewPanel(panel, state: Saved) {
        await Promise.all([mapsFound, whenRestored(app.trackers)]);
        await show(panel, state);
      },
    });
  return vscode.Disposable.from(
    restore('chart', async (panel) => (await import('./chart-panel')).restoreChart(app, panel)),
    restore('ticket', async (panel, state) => {
      if (typeof state?.map !== 'string' || typeof state.handle !== 'string') panel.dispose();
      else {
        const { identitySchema } = await import('../../../webview/ticket/messages');
        // Version 0.1 saved only the handle.
        const identity = 'title' in state ? identitySchema.safeParse(state).data : undefined;
        (await import('./ticket-panel')).showTicket(app, state.map, state.handle, { panel, identity });
      }
    }),
    restore('finish', async (panel, state) => {
      if (typeof state?.map !== 'string') panel.dispose();
      else await (await import('./finish-panel')).showFinishPage(app, state.map, panel);
    }),
    restore('spec', async (panel, state) => {
      const stage = typeof state?.handle === 'string' ? stageNamed(state.handle) : undefined;
      if (typeof state?.map !== 'string' || !stage) panel.dispose();
      else (await import('./spec-panel')).showDraftPage(app, state.map, stage, panel);
    }),
    restore('brief', async (panel, state) => {
      if (typeof state?.map !== 'string') panel.dispose();
      else (await import('./brief-panel')).showBriefPage(app, state.map, panel);
    }),
    restore('trace', async (panel, state) => {
      if (typeof state?.map !== 'string') panel.dispose();
      else (await import('./trace-panel')).showTracePage(app, state.map, panel);
    }),
    restore('map', async (panel, state) => {
      if (typeof state?.map !== 'string') panel.dispose();
      else (await import('./map-panel')).showPicture(app, state.map, panel);
    }),
  );
}
