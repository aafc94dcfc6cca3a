import { existsSync, statSync } from 'node:fs';
import * as vscode from 'vscode';
import { isUrl, linkPath } from '../../markdown/inline';
import { InputError } from '../../model/errors';
import { locateHandle } from '../../system/handles';
import { isInside, realPath } from '../../system/paths';
import { tryPrototype } from './prototype-panel';

/** Where an agent's paths are looked for. `roots` end with the checkout. */
export interface Places {
  roots: readonly string[];
  worktree?: string;
}

/** The agent's own copy comes first, since that is what it read or wrote. */
export async function fileNamed(handle: string, { roots, worktree }: Places): Promise<string> {
  const folders = [...(worktree ? [worktree] : []), ...roots].filter(existsSync);
  const found = await locateHandle(handle, folders);
  if (found.kind === 'git') throw new InputError(`${handle} is in git, and is not a file to open.`);
  if (found.kind !== 'file' || !folders.some((folder) => isInside(realPath(folder), found.path)))
    throw new InputError(`${handle} is not a file of this project, or of its worker’s worktree.`);
  return found.path;
}

/** A link to an HTML file runs it, since the agent asks for a reaction before it has a proposal. */
export async function followAgentsLink(target: string, places: Places): Promise<void> {
  if (isUrl(target)) await openEvidence(target, places);
  else if (/\.html?$/i.test(linkPath(target))) tryPrototype(await fileNamed(linkPath(target), places));
  else await openEvidence(linkPath(target) + (/#L\d+$/.exec(target)?.[0] ?? ''), places);
}

/** Opens a web page, or a file at the line that is named. The agent wrote the handle, so nothing else is opened. */
export async function openEvidence(handle: string, places: Places): Promise<void> {
  if (/^https?:\/\/\S+$/i.test(handle.trim())) {
    await vscode.env.openExternal(vscode.Uri.parse(handle.trim(), true));
    return;
  }
  const uri = vscode.Uri.file(await fileNamed(handle, places));
  if (statSync(uri.fsPath).isDirectory()) {
    await vscode.commands.executeCommand('revealInExplorer', uri);
    return;
  }
  const line = Math.max(0, Number(/(?::|#L)(\d+)(?:[-:]L?\d+)?$/.exec(handle.trim())?.[1] ?? 1) - 1);
  const options = { viewColumn: vscode.ViewColumn.Beside, selection: new vscode.Range(line, 0, line, 0) };
  await vscode.commands.executeCommand('vscode.open', uri, options);
}
