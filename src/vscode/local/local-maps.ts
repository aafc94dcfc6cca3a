import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import * as vscode from 'vscode';
import { messageOf } from '../../model/errors';
import { MapFinder } from '../../trackers/local/map-finder';
import type { LocalMap } from './local-map';
import type { Maps } from '../maps';
import { workspaceRoots } from '../workspace';

/** Opens the workspace's maps, and keeps the list right as folders come and go. */
export class LocalMaps implements vscode.Disposable {
  private readonly known = new Map<string, LocalMap>();
  private readonly finder = new MapFinder(workspaceRoots, (paths) => this.update(paths));
  private readonly subscriptions: vscode.Disposable[];

  constructor(
    private readonly maps: Maps,
    private readonly log: vscode.LogOutputChannel,
  ) {
    const watcher = vscode.workspace.createFileSystemWatcher('**');
    this.subscriptions = [
      watcher,
      // A folder that was deleted and made again, as in a branch switch, is reported as changed.
      ...[watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete].map((onEvent) =>
        onEvent((uri) => {
          this.notice(uri);
        }),
      ),
      vscode.workspace.onDidChangeWorkspaceFolders(() => {
        this.finder.searchAllLater();
        return this.refresh();
      }),
      vscode.window.onDidChangeWindowState(({ focused, active }) => {
        if (focused && active) for (const map of this.known.values()) void map.refresh();
      }),
    ];
    this.finder.searchAllLater();
  }

  /** Searches the whole workspace, and reads every map again. */
  async refresh(): Promise<void> {
    const listed = [...this.known.keys()].filter((path) => this.isListed(path));
    await this.finder.searchAll();
    for (const path of listed) await this.known.get(path)?.refresh();
  }

  dispose(): void {
    for (const owned of [this.finder, ...this.subscriptions, ...this.known.values()]) owned.dispose();
  }

  private isListed(path: string): boolean {
    const map = this.known.get(path);
    return map !== undefined && this.maps.get(map.location) === map;
  }

  private notice({ fsPath: path, scheme }: vscode.Uri): void {
    if (scheme !== 'file' || !this.finder.covers(path)) return;
    for (const map of this.known.values()) map.notice(path);
    if (!this.isListed(path)) this.finder.notice(path);
  }

  private async update(found: string[]): Promise<void> {
    for (const [path, map] of this.known) {
      if (this.finder.rootOf(path) !== undefined && existsSync(path)) continue;
      map.dispose();
      this.known.delete(path);
    }
    // A listed map follows its own files.
    for (const path of found) if (!this.isListed(path)) await this.open(path);
  }

  private async open(path: string): Promise<void> {
    try {
      const { LocalMap } = await import('./local-map');
      const map = this.known.get(path) ?? new LocalMap(path, this.finder.rootOf(path) ?? dirname(path), this.maps);
      this.known.set(path, map);
      await map.refresh();
    } catch (error) {
      this.log.warn(`Skipped ${path}: ${messageOf(error)}`);
    }
  }
}
