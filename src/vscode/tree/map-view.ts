import * as vscode from 'vscode';
import { plural } from '../../model/words';
import type { App } from '../app';
import { isRead } from '../maps';
import { paletteContext } from '../palette';
import { keepPolling } from '../trackers';
import { setContext } from '../workspace';
import { isFolded, rootRows } from './root-rows';
import { RowProvider } from './row-provider';

/** The Maps view, its badge, and the context keys that decide which commands apply. */
export function showMapView(app: App): { rows: RowProvider } & vscode.Disposable {
  const { maps } = app;
  const rows = new RowProvider('wayfinder.maps', () => rootRows(app), true);
  const { view } = rows;
  const draw = () => {
    const live = maps.all.filter(isRead).filter((map) => !isFolded(app, map));
    let [free, waiting] = [0, 0];
    for (const map of live) {
      const { route } = map.assessment;
      const { frontier, needsYou } = app.claims.groupsIn(map, route);
      free += frontier.length + route.buildFrontier.length;
      waiting += needsYou.length + app.dispatch.needsIn(map).filter(({ handle }) => !route.ticket(handle)).length;
    }
    const value = free + waiting;
    view.badge = value > 0 ? { value, tooltip: `${plural(value, 'ticket')} can be worked now` } : undefined;
    setContext({
      hasMap: maps.all.length > 0,
      needsYou: waiting > 0,
      ...paletteContext(maps.all.filter(isRead).map(({ assessment }) => assessment)),
    });
    rows.refresh();
  };
  const subscription = vscode.Disposable.from(maps.onDidChange(draw), app.dispatch.onDidChange(draw));
  let polling: vscode.Disposable | undefined;
  const pollWhileVisible = () => {
    polling?.dispose();
    polling = view.visible ? keepPolling(app.trackers) : undefined;
  };
  pollWhileVisible();
  const polls = app.trackers.flatMap((tracker) => tracker.polling?.onDidPoll(rows.refresh.bind(rows)) ?? []);
  const visibility = view.onDidChangeVisibility(pollWhileVisible);
  const reveal = vscode.commands.registerCommand('wayfinder.revealMap', (location: string) => rows.revealMap(location));
  return Object.assign(vscode.Disposable.from(subscription, ...polls, visibility, reveal, rows), { rows });
}
