import type * as vscode from 'vscode';
import type { Dispatch } from './dispatch/dispatch';
import type { GitHubMaps } from './github/github-maps';
import type { GitHubService } from './github/service';
import type { Maps } from './maps';
import type { MyClaims } from './my-claims';

/** The parts that commands and panels share. */
export interface App {
  context: vscode.ExtensionContext;
  log: vscode.LogOutputChannel;
  maps: Maps;
  github: GitHubService;
  githubMaps: GitHubMaps;
  claims: MyClaims;
  dispatch: Dispatch;
  /** Looks for local maps again, and reads them all. It never waits for the network. */
  refresh(): Promise<void>;
}
