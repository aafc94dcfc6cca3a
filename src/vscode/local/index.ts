import { isAbsolute } from 'node:path';
import type * as vscode from 'vscode';
import type { Maps } from '../maps';
import type { EditorTracker } from '../trackers';
import { LocalMaps } from './local-maps';

export function localTracker(
  context: vscode.ExtensionContext,
  maps: Maps,
  log: vscode.LogOutputChannel,
): EditorTracker & Pick<LocalMaps, 'refresh'> {
  const localMaps = new LocalMaps(maps, log);
  context.subscriptions.push(localMaps);
  const refresh = () => localMaps.refresh();
  return {
    kind: 'local',
    owns: isAbsolute,
    homes: async () => (await import('./homes')).localHomes(maps, refresh),
    source: async () => (await import('./source')).localSource,
    refresh,
  };
}
