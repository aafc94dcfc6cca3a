import * as vscode from 'vscode';
import type { Row } from './row';

/** Shows whatever rows `roots` gives. Children and tooltips are only worked out when they are looked at. */
export class RowProvider implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changes.event;
  /** What the editor has been given since the last redraw: rows by their parent, and tooltips. */
  private readonly given = new Map<Row | undefined, Row[]>();
  private readonly tooltips = new Map<Row, string>();

  constructor(private readonly roots: () => Row[]) {}

  /** A redraw closes a tooltip and loses a click that falls in it, so there is one only for a change that shows. */
  refresh(): void {
    if (!this.given.has(undefined) || !this.renew(undefined)) this.redraw();
    else
      this.checkTooltips().catch(() => {
        this.redraw();
      });
  }

  private redraw(): void {
    this.given.clear();
    this.tooltips.clear();
    this.changes.fire(undefined);
  }

  /** Points the given rows at the latest reading. Returns whether they all look as they did. */
  private renew(parent: Row | undefined): boolean {
    const given = this.given.get(parent);
    if (!given) return true;
    const latest = this.rowsUnder(parent);
    return looksOf(given) === looksOf(latest) && given.every((row, at) => this.renew(Object.assign(row, latest[at])));
  }

  private async checkTooltips(): Promise<void> {
    for (const [row, shown] of this.tooltips) if (textOf(await tooltipOf(row)) !== shown) this.redraw();
  }

  private rowsUnder(parent: Row | undefined): Row[] {
    return parent ? (parent.children?.() ?? []) : this.roots();
  }

  getChildren(parent?: Row): Row[] {
    const rows = this.given.get(parent) ?? this.rowsUnder(parent);
    this.given.set(parent, rows);
    return rows;
  }

  /** Only maps are revealed, and a map is either a root or folded under one. */
  getParent({ id }: Row): Row | undefined {
    return this.getChildren().find(
      (root) => root.map === undefined && this.getChildren(root).some((row) => row.id === id),
    );
  }

  find(id: string): Row | undefined {
    return this.getChildren()
      .flatMap((root) => (root.map === undefined ? this.getChildren(root) : [root]))
      .find((row) => row.id === id);
  }

  getTreeItem(row: Row): vscode.TreeItem {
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

  async resolveTreeItem(item: vscode.TreeItem, row: Row): Promise<vscode.TreeItem> {
    item.tooltip = await tooltipOf(row);
    this.tooltips.set(row, textOf(item.tooltip));
    return item;
  }

  dispose(): void {
    this.changes.dispose();
  }
}

function looksOf(rows: Row[]): string {
  return JSON.stringify(rows, (_, value: unknown) => (typeof value === 'function' ? true : value));
}

async function tooltipOf(row: Row): Promise<vscode.MarkdownString | string> {
  return (await row.tooltip?.()) ?? [row.label, row.description].filter(Boolean).join('\n');
}

function textOf(tooltip: vscode.MarkdownString | string): string {
  return typeof tooltip === 'string' ? tooltip : tooltip.value;
}
