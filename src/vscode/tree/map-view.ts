import * as vscode from 'vscode';
import type { Ticket } from '../../model/ticket';
import { plural } from '../../model/words';
import type { App } from '../app';
import { isRead } from '../maps';
import { setContext } from '../workspace';
import { rootRows } from './root-rows';
import { RowProvider } from './row-provider';

/** The Maps view, its badge, and the context keys that decide which commands apply. */
export function showMapView(app: App): { rows: RowProvider } & vscode.Disposable {
  const { maps } = app;
  const rows = new RowProvider(() => rootRows(app));
  const view = vscode.window.createTreeView('wayfinder.maps', { treeDataProvider: rows, showCollapseAll: true });
  const draw = () => {
    const live = maps.all.filter(isRead).filter((map) => !maps.isQuiet(map));
    const groups = live.map((map) => app.claims.groupsIn(map, map.assessment.route));
    const value = groups.reduce((sum, { frontier, needsYou }) => sum + frontier.length + needsYou.length, 0);
    view.badge = value > 0 ? { value, tooltip: `${plural(value, 'ticket')} can be worked now` } : undefined;
    const writable = maps.all.flatMap(({ assessment }) =>
      assessment && !assessment.effort.isReadOnly ? assessment : [],
    );
    const hasTicket = (fits: (ticket: Ticket) => boolean) => writable.some(({ effort }) => effort.tickets.some(fits));
    setContext({
      hasMap: maps.all.length > 0,
      hasWritableMap: writable.length > 0,
      hasClaim: hasTicket(({ status }) => status === 'CLAIMED'),
      hasLooseBlockers: hasTicket(({ issue }) => issue?.looseBlockers === true),
      hasFog: writable.some(({ effort }) => effort.fog.length > 0),
      lacksBoundaries: writable.some(({ gate }) => !gate[0].met),
    });
    rows.refresh();
  };
  const subscription = vscode.Disposable.from(maps.onDidChange(draw), app.dispatch.onDidChange(draw));
  let polling: vscode.Disposable | undefined;
  const pollWhileVisible = () => {
    polling?.dispose();
    polling = view.visible ? app.githubMaps.keepPolling() : undefined;
  };
  pollWhileVisible();
  const polls = app.githubMaps.onDidPoll(() => {
    rows.refresh();
  });
  const visibility = view.onDidChangeVisibility(pollWhileVisible);
  const reveal = vscode.commands.registerCommand('wayfinder.revealMap', async (location: string) => {
    const row = rows.find(location);
    if (row) await view.reveal(row, { expand: true, focus: true });
  });
  return Object.assign(vscode.Disposable.from(subscription, polls, visibility, reveal, view, rows), { rows });
}
