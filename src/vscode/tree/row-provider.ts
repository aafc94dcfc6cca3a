import * as vscode from 'vscode';
import { PROBE, Redraws } from './redraws';
import type { Row } from './row';

const providers = new Set<RowProvider>();

/** Draws every tree again, whether or not its rows have changed. */
export function redrawTrees(): void {
  for (const provider of providers) provider.redraw();
}

/** A view of whatever rows `roots` gives. Children and tooltips are only worked out when they are looked at. */
export class RowProvider implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changes.event;
  readonly view: vscode.TreeView<Row>;
  private readonly redraws: Redraws;
  /** What the editor has been given since the last redraw: rows by their parent, and tooltips. */
  private readonly given = new Map<Row | undefined, Row[]>();
  private readonly tooltips = new Map<Row, string>();

  constructor(
    viewId: string,
    private readonly roots: () => Row[],
    showCollapseAll = false,
  ) {
    this.view = vscode.window.createTreeView(viewId, { treeDataProvider: this, showCollapseAll });
    this.redraws = new Redraws(
      this.view,
      (parent) => this.give(parent),
      () => {
        this.forget();
        this.changes.fire(undefined);
      },
    );
    providers.add(this);
  }

  /** Redraws only if something visible has changed, since a redraw closes any open tooltip. */
  refresh(): void {
    if (!this.given.has(undefined) || !this.updateInPlace(undefined) || this.hasStaleTooltip()) this.redraw();
  }

  redraw(): void {
    this.forget();
    this.redraws.request();
  }

  private forget(): void {
    this.given.clear();
    this.tooltips.clear();
  }

  /** Points the given rows at the latest reading. Returns whether they all look as they did. */
  private updateInPlace(parent: Row | undefined): boolean {
    const given = this.given.get(parent);
    if (!given) return true;
    const latest = this.rowsUnder(parent);
    return (
      looksOf(given) === looksOf(latest) && given.every((row, at) => this.updateInPlace(Object.assign(row, latest[at])))
    );
  }

  private hasStaleTooltip(): boolean {
    return [...this.tooltips].some(([row, shown]) => textOf(tooltipOf(row)) !== shown);
  }

  private rowsUnder(parent: Row | undefined): Row[] {
    return parent ? (parent.children?.() ?? []) : this.roots();
  }

  private give(parent?: Row): Row[] {
    const rows = this.given.get(parent) ?? this.rowsUnder(parent);
    this.given.set(parent, rows);
    return rows;
  }

  getChildren(parent?: Row): Row[] {
    this.redraws.noteRequestFor(parent);
    return this.give(parent);
  }

  /** Apart from a redraw's probe, only maps are revealed, and a map is either a root or folded under one. */
  getParent(row: Row): vscode.ProviderResult<Row> {
    if (this.redraws.isAskingAbout(row)) return this.redraws.nextAncestor(row);
    return this.give().find((root) => root.map === undefined && this.give(root).some(({ id }) => id === row.id));
  }

  async revealMap(location: string): Promise<void> {
    await this.redraws.requested;
    const row = this.give()
      .flatMap((root) => (root.map === undefined ? this.give(root) : [root]))
      .find(({ id }) => id === location);
    if (row) await this.view.reveal(row, { expand: true, focus: true });
  }

  getTreeItem(row: Row): vscode.TreeItem {
    // This ends the reveal before it can open or scroll the view.
    if (row === PROBE) throw new vscode.CancellationError();
    const { Expanded, Collapsed, None } = vscode.TreeItemCollapsibleState;
    const item = new vscode.TreeItem(row.label, row.children ? (row.expanded ? Expanded : Collapsed) : None);
    item.id = row.id;
    item.description = row.description;
    item.contextValue = row.traits?.filter(Boolean).join(' ');
    item.accessibilityInformation = { label: [row.label, row.description].filter(Boolean).join(', ') };
    if (row.icon)
      item.iconPath = new vscode.ThemeIcon(row.icon, row.color ? new vscode.ThemeColor(row.color) : undefined);
    const { map, handle, fog, line, url, text } = row;
    if (row.command)
      item.command = { command: row.command, title: row.label, arguments: [{ map, handle, fog, line, url, text }] };
    return item;
  }

  resolveTreeItem(item: vscode.TreeItem, row: Row): vscode.TreeItem {
    item.tooltip = tooltipOf(row);
    this.tooltips.set(row, textOf(item.tooltip));
    return item;
  }

  dispose(): void {
    providers.delete(this);
    vscode.Disposable.from(this.redraws, this.view, this.changes).dispose();
  }
}

function looksOf(rows: Row[]): string {
  return JSON.stringify(rows, (_, value: unknown) => (typeof value === 'function' ? true : value));
}

function tooltipOf(row: Row): vscode.MarkdownString | string {
  return row.tooltip?.() ?? [row.label, row.description].filter(Boolean).join('\n');
}

function textOf(tooltip: vscode.MarkdownString | string): string {
  return typeof tooltip === 'string' ? tooltip : tooltip.value;
}
