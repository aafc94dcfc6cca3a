import type * as vscode from 'vscode';
import type { Target } from '../target';

/** One row of a tree. It is also the target that its commands receive. */
export interface Row extends Target {
  /** Stays the same across refreshes, which is what keeps expansion and selection. */
  id: string;
  label: string;
  description?: string;
  icon?: string;
  color?: string;
  /** Words that the manifest's menus match. */
  traits?: (string | false | undefined)[];
  /** What a click runs. */
  command?: string;
  tooltip?: () => vscode.MarkdownString;
  children?: () => Row[];
  expanded?: boolean;
}

const PAGE = 200;

/** The first page of rows, and a closed row for each later page. Thousands at once would hold up the editor. */
export function pagedRows<Item>(id: string, items: readonly Item[], toRow: (item: Item) => Row): Row[] {
  const page = (from: number) => items.slice(from, from + PAGE).map(toRow);
  const rows = page(0);
  for (let from = PAGE; from < items.length; from += PAGE) {
    const label = `${from + 1} to ${Math.min(from + PAGE, items.length)}`;
    rows.push({ id: `${id} from ${from}`, label, icon: 'ellipsis', children: () => page(from) });
  }
  return rows;
}
