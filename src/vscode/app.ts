import type * as vscode from 'vscode';
import type { Dispatch } from './dispatch/dispatch';
import type { Maps, ReadMap } from './maps';
import type { MyClaims } from './my-claims';
import type { Target } from './target';
import type { EditorTracker } from './trackers';

/** The parts that commands and panels share. */
export interface App {
  context: vscode.ExtensionContext;
  log: vscode.LogOutputChannel;
  maps: Maps;
  trackers: readonly EditorTracker[];
  claims: MyClaims;
  dispatch: Dispatch;
  /** Looks for maps in the workspace's files again, and reads them all. It never waits for the network. */
  refresh(): Promise<void>;
}

/** What a command about one map is given. The command table finds the map. */
export interface OnMap {
  app: App;
  map: ReadMap;
  target: Target;
}
