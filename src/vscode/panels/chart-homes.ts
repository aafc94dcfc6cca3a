import { join } from 'node:path';
import * as vscode from 'vscode';
import type { Layout } from '../../format/habits';
import { userName } from '../../system/git';
import { isInside } from '../../system/paths';
import { LAYOUT_FOLDERS, LocalHome } from '../../trackers/local/local-home';
import type { MapHome } from '../../workflow/tracker';
import type { App } from '../app';
import { guardWrite } from '../local-map';

export interface HomeChoice {
  /** The same after a reload, so that a draft can name it. */
  id: string;
  label: string;
  home: MapHome;
  /** Who to suggest as the product acceptor of a map kept there. */
  userName(): Promise<string>;
}

/** Everywhere that a new map can go, the likeliest first. */
export function mapHomes({ maps }: App): HomeChoice[] {
  const folders = (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === 'file');
  return folders.flatMap(({ name, uri }) => {
    const choice = (layout: Layout) => ({
      id: `${layout} ${uri.fsPath}`,
      label: `${folders.length > 1 ? `${name}: ` : ''}${LAYOUT_FOLDERS[layout]}/`,
      home: new LocalHome(uri.fsPath, layout, guardWrite),
      userName: () => (vscode.workspace.isTrusted ? userName(uri.fsPath) : Promise.resolve('')),
    });
    const [contract, upstream] = [choice('contract'), choice('upstream')];
    const scratch = join(upstream.home.checkout, LAYOUT_FOLDERS.upstream);
    return maps.all.some(({ location }) => isInside(scratch, location)) ? [upstream, contract] : [contract, upstream];
  });
}
