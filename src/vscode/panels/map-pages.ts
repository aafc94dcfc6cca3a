import type * as vscode from 'vscode';
import type { App } from '../app';
import { isRead, type ReadMap } from '../maps';
import { keepPolling } from '../trackers';
import { createPanel, loadPage, type Page } from './panel';

interface MapPage<Incoming, View> extends Omit<Page<Incoming>, 'receive'> {
  /** What its tab says before the map's title. */
  label: string;
  viewOf(app: App, map: ReadMap): View;
  viewOfError(error: string, location: string): View;
  receive(app: App, location: string, message: Incoming, post: (message: View) => void): Promise<unknown>;
}

/** A kind of page of which each map has at most one. It follows the map and its sessions for as long as it is open. */
export function onePagePerMap<Incoming extends { type: string }, View>(page: MapPage<Incoming, View>) {
  const panels = new Map<string, vscode.WebviewPanel>();

  /** `restored` is a tab that the editor kept across a reload. */
  return (app: App, location: string, restored?: vscode.WebviewPanel): void => {
    const present = panels.get(location);
    if (present) {
      restored?.dispose();
      present.reveal();
      return;
    }
    const panel = restored ?? createPanel(page.name, page.label);
    panels.set(location, panel);
    // The page may have been closed while its request ran.
    const post = (message: View) => {
      if (panels.get(location) === panel) void panel.webview.postMessage(message);
    };
    const draw = () => {
      const map = app.maps.get(location);
      if (map?.assessment) panel.title = `${page.label}: ${map.assessment.effort.title}`;
      post(
        map && isRead(map) ? page.viewOf(app, map) : page.viewOfError(map?.error ?? 'It is no longer there.', location),
      );
    };
    const receive = async (message: Incoming) => {
      if (message.type === 'ready') draw();
      else await page.receive(app, location, message, post);
    };
    const changes = app.maps.onDidChange((map) => {
      if (map.location === location) draw();
    });
    const polling = keepPolling(app.trackers.filter((tracker) => tracker.owns(location)));
    loadPage(app, panel, { ...page, receive }, changes, app.dispatch.onDidChange(draw), polling, {
      dispose: () => panels.delete(location),
    });
    // The editor holds this until the page has loaded, which is sooner than the page could ask.
    draw();
  };
}
