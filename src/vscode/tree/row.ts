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
  tooltip?: () => vscode.MarkdownString | Promise<vscode.MarkdownString>;
  children?: () => Row[];
  expanded?: boolean;
}
