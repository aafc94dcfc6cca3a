import { existsSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import * as vscode from 'vscode';
import { assess, type Assessment } from '../../model/assessment';
import { messageOf } from '../../model/errors';
import type { Ticket } from '../../model/ticket';
import { NotAMapError } from '../../trackers/local/effort-reader';
import { LocalTracker } from '../../trackers/local/local-tracker';
import { WatchedEffort } from '../../trackers/local/watched-effort';
import type { Maps, OpenMap } from '../maps';
import { guardWrite, requireTrust } from '../write-guard';

/** A map.md in the workspace. It is listed for as long as it reads as a Wayfinder map. */
export class LocalMap implements OpenMap, vscode.Disposable {
  readonly tracker: LocalTracker;
  readonly location: string;
  readonly name: string;
  assessment?: Assessment;
  error?: string;
  private readonly watched: WatchedEffort;

  constructor(
    /** As the workspace spells it, which is not `location` under a symbolic link. */
    readonly path: string,
    readonly checkout: string,
    private readonly maps: Maps,
  ) {
    this.tracker = new LocalTracker(path, guardWrite);
    this.location = this.tracker.location;
    this.name = vscode.workspace.asRelativePath(path);
    this.watched = new WatchedEffort(this.location, (result) => {
      if (this.watched.isDisposed) return;
      this.assessment = 'effort' in result ? assess(result.effort, Date.now()) : undefined;
      this.error = 'error' in result ? messageOf(result.error) : undefined;
      if ('error' in result && (result.error instanceof NotAMapError || !existsSync(path))) maps.remove(this);
      else maps.put(this);
    });
  }

  uriOf(handle: string): vscode.Uri {
    return vscode.Uri.file(join(dirname(this.path), handle));
  }

  refresh(): Promise<void> {
    return this.watched.refresh();
  }

  notice(path: string): void {
    this.watched.notice(join(dirname(this.location), relative(dirname(this.path), path)));
  }

  async formerHandlesOf(ticket: Ticket): Promise<string[]> {
    return (await import('./former-handles')).possibleFormerHandles(ticket, dirname(this.path));
  }

  async userName(): Promise<string> {
    requireTrust();
    return (await import('../../system/git')).userName(this.checkout);
  }

  dispose(): void {
    this.watched.dispose();
    this.maps.remove(this);
  }
}
