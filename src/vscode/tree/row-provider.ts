import * as vscode from 'vscode';
import type { Row } from './row';

/** Shows whatever rows `roots` gives. Children and tooltips are only worked out when they are looked at. */
export class RowProvider implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changes.event;

  constructor(private readonly roots: () => Row[]) {}

  refresh(): void {
    this.changes.fire(undefined);
  }

  getChildren(row?: Row): Row[] {
    return row ? (row.children?.() ?? []) : this.roots();
  }

  /** Only maps are revealed, and a map is either a root or folded under one. */
  getParent({ id }: Row): Row | undefined {
    return this.roots().find((root) => root.map === undefined && root.children?.().some((row) => row.id === id));
  }

  find(id: string): Row | undefined {
    return this.roots()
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
    item.tooltip = (await row.tooltip?.()) ?? [row.label, row.description].filter(Boolean).join('\n');
    return item;
  }

  dispose(): void {
    this.changes.dispose();
  }
}
