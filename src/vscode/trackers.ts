/** What the rest of the editor knows of a tracker. Each has a folder here that implements it. */
import * as vscode from 'vscode';
import type { MapHome, Tracker } from '../app/tracker';
import type { Config, Scope } from '../dispatch/config';
import type { SourceProvider } from '../dispatch/source';
import type { OpenMap, ReadMap } from './maps';
import type { Target } from './target';
import type { Row } from './tree/row';

/** A place that the Chart form offers for a new map. */
export interface HomeChoice {
  /** The same after a reload, so that a draft can name it. */
  id: string;
  label: string;
  home: MapHome;
  /** Who to suggest as the product acceptor of a map kept there. */
  userName(): Promise<string>;
  /** Puts a map that was made there on the list. */
  show(tracker: Tracker): Promise<unknown>;
}

/** A tracker's part in setting up and running dispatch. */
export interface EditorSource<Own extends Scope = Scope> extends SourceProvider<Own> {
  /** Asks whatever is needed to dispatch `map`. */
  chooseScope(map: ReadMap, checkout: string, branch: string): Own | Promise<Own>;
  /** Whether the map's tickets are dispatched under a scope, which is configured for `checkout`. */
  covers(scope: Own, checkout: string, map: OpenMap): boolean;
  /** The map's location as the dispatcher spells it, if that can differ from the editor's. */
  locationIn?(scope: Own): string;
  /** For a scope that is tied to a branch. */
  onBranch?(scope: Own, branch: string): Own;
  /** Warns if workers could not hand in their results. */
  checkWorkers?(scope: Own, runner: Config['runner']): Promise<void>;
}

export interface EditorTracker {
  /** The `kind` of its dispatch scopes. */
  readonly kind: string;
  owns(location: string): boolean;
  /** The likeliest first. */
  homes(): Promise<HomeChoice[]>;
  source(): Promise<EditorSource>;
  /** By id, without `wayfinder.`. */
  readonly commands?: Record<string, (target: Target) => Promise<unknown>>;
  /** Rows of the Maps view that belong to no map. */
  rows?(): Row[];
  /** Buttons for one of its own errors, each with the command that it runs. */
  remediesFor?(error: unknown): Record<string, string> | undefined;
  /** For a tracker whose changes must be asked for. */
  readonly polling?: {
    /** Settles once the maps that were kept from last time are listed. */
    readonly restored: Promise<void>;
    readonly onDidPoll: vscode.Event<void>;
    /** Reads everything again now. */
    refresh(): Promise<void>;
    /** Polling goes on until every returned value is disposed. */
    keepPolling(): vscode.Disposable;
  };
}

type Trackers = readonly EditorTracker[];

export async function whenRestored(trackers: Trackers): Promise<void> {
  for (const { polling } of trackers) await polling?.restored;
}

export async function pollNow(trackers: Trackers): Promise<void> {
  await Promise.all(trackers.flatMap(({ polling }) => polling?.refresh() ?? []));
}

export function keepPolling(trackers: Trackers): vscode.Disposable {
  return vscode.Disposable.from(...trackers.flatMap(({ polling }) => polling?.keepPolling() ?? []));
}
