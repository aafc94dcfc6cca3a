import type * as vscode from 'vscode';
import type { Maps } from './maps';
import type { MyClaims } from './my-claims';

/** The parts that commands and panels share. */
export interface App {
  context: vscode.ExtensionContext;
  log: vscode.LogOutputChannel;
  maps: Maps;
  claims: MyClaims;
  /** Looks for maps again, and reads them all. */
  refresh(): Promise<void>;
}
