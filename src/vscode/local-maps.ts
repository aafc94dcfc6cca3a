import { existsSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { messageOf } from '../model/errors';
import { coalesce } from '../system/coalesce';
import { findMapFiles, isInSkippedFolder } from '../trackers/local/discover';
import { isInside } from '../system/paths';
import { isMapName } from '../trackers/local/layout';
import type { LocalMap } from './local-map';
import type { Maps } from './maps';
import { workspaceRoots } from './workspace';

const SETTLE_MS = 100;

/** Finds the workspace's maps, and keeps finding them as folders come and go. */
export class LocalMaps implements vscode.Disposable {
  private readonly known = new Map<string, LocalMap>();
  private readonly subscriptions: vscode.Disposable[];
  private readonly toSearch = new Set<string>();
  private readonly searchSoon = coalesce(() => this.search());
  private timer: NodeJS.Timeout | undefined;
  private loading: ReturnType<typeof loadReader> | undefined;

  constructor(
    private readonly maps: Maps,
    private readonly log: vscode.LogOutputChannel,
  ) {
    const watcher = vscode.workspace.createFileSystemWatcher('**');
    this.subscriptions = [
      watcher,
      watcher.onDidCreate((uri) => {
        this.notice(uri, true);
      }),
      watcher.onDidChange((uri) => {
        this.notice(uri, false);
      }),
      watcher.onDidDelete((uri) => {
        this.notice(uri, false);
      }),
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.refresh()),
      vscode.window.onDidChangeWindowState(({ focused, active }) => {
        if (focused && active) for (const map of this.known.values()) void map.refresh();
      }),
    ];
  }

  /** Searches the whole workspace, and reads every map again. */
  refresh(): Promise<void> {
    for (const root of workspaceRoots()) this.toSearch.add(root);
    return this.searchSoon();
  }

  dispose(): void {
    clearTimeout(this.timer);
    for (const owned of [...this.subscriptions, ...this.known.values()]) owned.dispose();
  }

  private notice({ fsPath: path, scheme }: vscode.Uri, created: boolean): void {
    const root = rootOf(path);
    if (scheme !== 'file' || root === undefined || isInSkippedFolder(root, path)) return;
    for (const map of this.known.values()) map.notice(path);
    // A folder that appears whole is one event, however many files it holds.
    const isMap = isMapName(basename(path));
    if (isMap ? this.maps.all.some((map) => map === this.known.get(path)) : !created) return;
    this.toSearch.add(isMap ? dirname(path) : path);
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      void this.searchSoon();
    }, SETTLE_MS);
  }

  private async search(): Promise<void> {
    const starts = [...this.toSearch];
    this.toSearch.clear();
    for (const [path, map] of this.known) {
      if (rootOf(path) !== undefined && existsSync(path)) continue;
      map.dispose();
      this.known.delete(path);
    }
    for (const start of starts) {
      const root = rootOf(start);
      for (const path of root === undefined ? [] : await findMapFiles(root, start)) await this.open(path);
    }
  }

  private async open(path: string): Promise<void> {
    try {
      const { LocalMap } = await (this.loading ??= loadReader());
      const map = this.known.get(path) ?? new LocalMap(path, rootOf(path) ?? dirname(path), this.maps);
      this.known.set(path, map);
      await map.refresh();
    } catch (error) {
      this.log.warn(`Skipped ${path}: ${messageOf(error)}`);
    }
  }
}

/** In two parts, each a slice of work in itself. An immediate could follow one in the same turn, so a timer parts them. */
async function loadReader() {
  await sleep(1);
  await import('../format/ticket-reader');
  await sleep(1);
  const loaded = await import('./local-map');
  await sleep(1);
  return loaded;
}

/** The innermost, since one workspace folder can lie inside another. */
function rootOf(path: string): string | undefined {
  return workspaceRoots()
    .filter((root) => isInside(root, path))
    .sort((a, b) => b.length - a.length)[0];
}
