import { existsSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import * as vscode from 'vscode';
import { isUrl, linkPath } from '../../markdown/inline';
import { isSafeLink } from '../../markdown/safe-tree';
import { allTickets } from '../../model/effort';
import { InputError } from '../../model/errors';
import { isInside } from '../../system/paths';
import { requireTrust } from '../write-guard';
import type { ReadMap } from '../maps';
import { confirm } from '../notices';

/** Follows a link in the text of the ticket or map `from`: to a ticket, a web page, or a file of the checkout. */
export async function followLink(map: ReadMap, from: string, target: string): Promise<void> {
  if (!isSafeLink(target)) throw new InputError('Links of that kind are not opened from a ticket.');
  const handle = isUrl(target) ? target : posix.join(isUrl(from) ? '' : posix.dirname(from), linkPath(target));
  if (allTickets(map.assessment.effort).some((ticket) => ticket.handle === handle)) {
    await vscode.commands.executeCommand('wayfinder.openTicket', { map: map.location, handle });
  } else if (isUrl(target)) {
    await vscode.env.openExternal(vscode.Uri.parse(target, true));
  } else {
    const candidates = [
      isUrl(from) ? [] : map.uriOf(handle).fsPath,
      resolve(map.checkout, `./${linkPath(target)}`),
    ].flat();
    const path = candidates.find((candidate) => isInside(map.checkout, candidate) && existsSync(candidate));
    if (!path) throw new InputError(`${linkPath(target)} is not a file of this project.`);
    await vscode.commands.executeCommand('vscode.open', vscode.Uri.file(path));
  }
}

/** The command comes from a ticket, so it runs only once the user has seen it in a dialog that the page cannot draw. */
export async function runPrototype(folder: string, written: string): Promise<void> {
  const command = written.trim();
  if (/^https?:\/\/\S+$/.test(command)) {
    await vscode.env.openExternal(vscode.Uri.parse(command, true));
    return;
  }
  requireTrust();
  if (command === '' || command.length > 500 || /[\p{C}\p{Zl}\p{Zp}]/u.test(command)) {
    throw new InputError('Only a command of one short line, with no hidden characters, is run from here.');
  }
  await confirm('Run this command?', `${command}\n\nIt runs in ${folder}, with your permissions.`, 'Run');
  const terminal = vscode.window.createTerminal({ name: 'Prototype', cwd: folder, isTransient: true });
  terminal.show();
  terminal.sendText(command);
}
