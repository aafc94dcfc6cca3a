import * as vscode from 'vscode';
import type { App } from './vscode/app';
import { linkBlockers } from './vscode/blocker-links';
import { registerCommands } from './vscode/commands';
import { Dispatch } from './vscode/dispatch/dispatch';
import { showSessionsView } from './vscode/dispatch/sessions-view';
import { showDispatchToggle } from './vscode/dispatch/status-bar';
import { GitHubMaps } from './vscode/github/github-maps';
import { GitHubService } from './vscode/github/service';
import { provideIssueDocuments } from './vscode/issue-documents';
import { LocalMaps } from './vscode/local-maps';
import { Maps } from './vscode/maps';
import { provideMcpServer } from './vscode/mcp-provider';
import { MyClaims } from './vscode/my-claims';
import { restorePanels } from './vscode/panels/restore';
import { Problems } from './vscode/problems';
import { showMapView } from './vscode/tree/map-view';
import { setContext } from './vscode/workspace';

export function activate(context: vscode.ExtensionContext) {
  const log = vscode.window.createOutputChannel('Wayfinder', { log: true });
  const maps = new Maps(context.workspaceState);
  const localMaps = new LocalMaps(maps, log);
  const github = new GitHubService(context);
  const githubMaps = new GitHubMaps(context, github, maps, log);
  const dispatch = new Dispatch({ context, log, maps, github, githubMaps });
  const app: App = {
    context,
    log,
    maps,
    github,
    githubMaps,
    dispatch,
    claims: new MyClaims(context.globalState, dispatch),
    refresh: () => localMaps.refresh(),
  };
  const mapView = showMapView(app);
  const problems = new Problems(maps, dispatch);
  const mapsFound = app.refresh();
  void mapsFound.then(() => {
    setContext({ searched: true });
    dispatch.start();
  });
  context.subscriptions.push(
    log,
    maps,
    localMaps,
    github,
    githubMaps,
    provideIssueDocuments(maps),
    dispatch,
    mapView,
    showSessionsView(app),
    showDispatchToggle(app),
    provideMcpServer(app),
    problems,
    linkBlockers(maps),
    registerCommands(app, mapsFound),
    restorePanels(app, mapsFound),
  );
  // Not a public API: it lets the tests inside the extension host see what the user would.
  return { app, rows: mapView.rows, mapsFound };
}
