import { nextTick } from 'node:process';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { coalesce } from '../../system/coalesce';
import type { Row } from './row';

/** The extension host passes on a change at once only if there was none in the last 200 ms. */
const QUIET_MS = 220;

/** A row that is in no tree. */
export const PROBE: Row = { id: 'probe', label: '' };

/**
 * Redraws a tree without losing the rows that are on screen.
 *
 * On a change the extension host forgets every row until the window asks for it again, one level at a time. Meanwhile a
 * menu command gets no row, and a request for a row's children gets none. `reveal` is the only call that makes the host
 * load rows by itself: it waits for any redraw to end, then loads the ancestors of its row. So each redraw reveals
 * PROBE, announces the change when asked for its parent, and names the open rows as its ancestors. The host then has
 * them back before it reads the window's next message.
 */
export class Redraws implements vscode.Disposable {
  /** Settles once the redraws requested so far have been announced. */
  requested: Promise<void> = Promise.resolve();
  private readonly isOpen = new Map<string, boolean>();
  private readonly subscriptions: vscode.Disposable;
  private firstRowsArrived: Promise<unknown> | undefined;
  private ancestors: Row[] | undefined;
  private quiet: Promise<void> | undefined;

  private readonly redrawSoon = coalesce(async () => {
    await this.quiet;
    await this.view.reveal(PROBE).then(undefined, () => undefined);
    this.ancestors = undefined;
  });

  constructor(
    private readonly view: vscode.TreeView<Row>,
    private readonly childrenOf: (parent?: Row) => Row[],
    private readonly announce: () => void,
  ) {
    this.subscriptions = vscode.Disposable.from(
      view.onDidExpandElement(({ element }) => this.isOpen.set(element.id, true)),
      view.onDidCollapseElement(({ element }) => this.isOpen.set(element.id, false)),
    );
  }

  request(): void {
    this.requested = this.redrawSoon();
  }

  noteRequestFor(parent: Row | undefined): void {
    if (parent) this.isOpen.set(parent.id, true);
    // The window overlooks a change that reaches it together with its first rows, so a round trip keeps them apart.
    else this.firstRowsArrived ??= sleep(0).then(() => vscode.commands.executeCommand('noop'));
  }

  isAskingAbout(row: Row): boolean {
    return row === PROBE || this.ancestors !== undefined;
  }

  async nextAncestor(row: Row): Promise<Row | undefined> {
    if (row === PROBE) {
      await this.firstRowsArrived?.catch(() => undefined);
      this.announce();
      this.quiet = sleep(QUIET_MS);
      // The host forgets its rows in a promise callback, and all of those run before the next tick.
      await new Promise((resolve) => {
        nextTick(resolve);
      });
      this.ancestors = this.firstRowsArrived ? this.loadingOrder() : [];
    }
    return this.ancestors?.pop();
  }

  /** The host loads a row's children when that row is followed by one of them. */
  private loadingOrder(parent?: Row): Row[] {
    const rows = this.childrenOf(parent);
    const open = rows.filter(({ id, children, expanded }) => children && (this.isOpen.get(id) ?? expanded));
    return [...rows.slice(0, 1), ...open.flatMap((row) => [row, ...this.loadingOrder(row)])];
  }

  dispose(): void {
    this.subscriptions.dispose();
  }
}
