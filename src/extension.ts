import * as vscode from 'vscode';
import { preferGit } from './system/find-git';
import type { App } from './vscode/app';
import { linkBlockers } from './vscode/blocker-links';
import { registerCommands } from './vscode/commands';
import { Dispatch } from './vscode/dispatch/dispatch';
import { showSessionsView } from './vscode/dispatch/sessions-view';
import { showDispatchToggle } from './vscode/dispatch/status-bar';
import { editorGitPaths } from './vscode/editor-git';
import { githubTracker } from './vscode/github';
import { provideIssueDocuments } from './vscode/issue-documents';
import { localTracker } from './vscode/local';
import { Maps } from './vscode/maps';
import { provideMcpServer } from './vscode/mcp-provider';
import { MyClaims } from './vscode/my-claims';
import { restorePanels } from './vscode/panels/restore';
import { showProblems } from './vscode/problems';
import { showTraceProblems } from './vscode/trace-problems';
import { showMapView } from './vscode/tree/map-view';
import { prepareWelcome } from './vscode/welcome';
import { setContext } from './vscode/workspace';

export function activate(context: vscode.ExtensionContext) {
  preferGit(editorGitPaths);
  const log = vscode.window.createOutputChannel('Wayfinder', { log: true });
  const maps = new Maps(context.workspaceState);
  context.subscriptions.push(log, maps);
  const local = localTracker(context, maps, log);
  const trackers = [local, githubTracker(context, maps, log)];
  const dispatch = new Dispatch({ context, log, maps, trackers });
  const app: App = {
    context,
    log,
    maps,
    trackers,
    dispatch,
    claims: new MyClaims(context.globalState, dispatch),
    refresh: () => local.refresh(),
  };
  const mapView = showMapView(app);
  const mapsFound = app.refresh();
  void mapsFound.then(() => {
    setContext({ searched: true });
    context.subscriptions.push(prepareWelcome(app, mapView.rows.view));
    dispatch.start();
  });
  context.subscriptions.push(
    provideIssueDocuments(maps),
    dispatch,
    mapView,
    showSessionsView(app),
    showDispatchToggle(app),
    provideMcpServer(app),
    showProblems(maps, dispatch),
    showTraceProblems(maps),
    linkBlockers(maps),
    registerCommands(app, mapsFound),
    restorePanels(app, mapsFound),
  );
  // Not a public API: it lets the tests inside the extension host see what the user would.
  return { app, rows: mapView.rows, mapsFound };
}
