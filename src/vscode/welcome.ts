import * as vscode from 'vscode';
import type { App } from './app';
import { setContext } from './workspace';

/** The workspace's key for the session of a Chart with Agent that has not reached its map. */
export const CHART_TALK = 'chartTalk';

/** Sets the context keys that decide what the empty view offers first. */
export function prepareWelcome({ context, maps, log }: App, view: vscode.TreeView<unknown>): vscode.Disposable {
  const look = async () => {
    setContext({ isCharting: context.workspaceState.get(CHART_TALK) !== undefined });
    // Most windows have no map, and never show this view.
    if (view.visible && maps.all.length === 0)
      setContext({ hasAgent: (await import('./dispatch/found-agents')).hasAgent() });
  };
  const lookSoon = () => {
    look().catch((error: unknown) => {
      log.warn(String(error));
    });
  };
  lookSoon();
  return vscode.Disposable.from(
    maps.onDidChange(lookSoon),
    view.onDidChangeVisibility(lookSoon),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration('wayfinder.agent')) lookSoon();
    }),
  );
}
