import { join } from 'node:path';
import * as vscode from 'vscode';
import type { Layout } from '../../format/write/habits';
import { userName } from '../../system/git';
import { isInside } from '../../system/paths';
import { LAYOUT_FOLDERS, LocalHome, statedHome } from '../../trackers/local/local-home';
import type { Maps } from '../maps';
import type { HomeChoice } from '../trackers';
import { foldersOnDisk } from '../workspace';
import { guardWrite } from '../write-guard';

export function localHomes(maps: Maps, show: () => Promise<void>): HomeChoice[] {
  const folders = foldersOnDisk();
  return folders.flatMap(({ name, uri }) => {
    const choice = (layout: Layout) => ({
      id: `${layout} ${uri.fsPath}`,
      label: `${folders.length > 1 ? `${name}: ` : ''}${LAYOUT_FOLDERS[layout]}/`,
      home: new LocalHome(uri.fsPath, layout, guardWrite),
      userName: () => (vscode.workspace.isTrusted ? userName(uri.fsPath) : Promise.resolve('')),
      show,
    });
    const [contract, upstream] = [choice('contract'), choice('upstream')];
    const stated = statedHome(uri.fsPath, guardWrite);
    if (stated) {
      const label = upstream.label.replace(LAYOUT_FOLDERS.upstream, () => stated.folder);
      const first = { ...upstream, id: `stated ${uri.fsPath}`, label, home: stated.home };
      return [first, ...[upstream, contract].filter((other) => other.label !== label)];
    }
    const scratch = join(upstream.home.checkout, LAYOUT_FOLDERS.upstream);
    return maps.all.some(({ location }) => isInside(scratch, location)) ? [upstream, contract] : [contract, upstream];
  });
}
