import { existsSync } from 'node:fs';
import { lstat, mkdir, readlink, symlink, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import * as vscode from 'vscode';
import { bringIntoCheckout, findStrandedFiles } from '../../dispatch/durable-files';
import { readProposal } from '../../format/outcome-packets';
import { Blocked, InputError } from '../../model/errors';
import { handlesIn } from '../../workflow/artifacts';
import type { App } from '../app';
import { ticketOf } from '../dispatch/state';
import { inert } from '../inert';
import { guardWrite, requireTrust } from '../local-map';
import { offer } from '../notices';
import { orCancel, type Target } from '../target';
import { chooseWorktree } from './sessions';

/** Shows each chosen file's difference, and copies it only when the user says so. */
export async function bringFiles(app: App, target: Target): Promise<void> {
  requireTrust();
  const binding = await chooseWorktree(app, target);
  const { directory, checkout } = binding;
  if (!existsSync(directory))
    throw new InputError(`The worktree ${directory} no longer exists. Its branch is ${binding.branch}.`);
  const proposal = ticketOf(app.maps, binding)?.proposal;
  const durable = proposal ? handlesIn(readProposal(proposal, 'decision'), 'durable_context_handles') : [];
  const files = await findStrandedFiles(directory, checkout, durable);
  if (files.length === 0) throw new InputError('The worktree holds nothing that the checkout lacks.');
  const items = files.map((file) => ({
    label: inert(file.path),
    description: [file.present ? 'changed' : 'new', durable.includes(file.path) && 'durable context']
      .filter(Boolean)
      .join(' · '),
    picked: durable.includes(file.path),
    file,
  }));
  for (const { file } of await orCancel(
    vscode.window.showQuickPick(items, {
      canPickMany: true,
      placeHolder: 'Which files should come into the checkout?',
    }),
  )) {
    const before = vscode.Uri.file(file.to).with(file.present ? {} : { scheme: 'untitled' });
    await vscode.commands.executeCommand(
      'vscode.diff',
      before,
      vscode.Uri.file(file.from),
      `${file.path}: checkout ↔ worktree`,
    );
    if (
      (await orCancel(
        vscode.window.showInformationMessage(inert(`Bring ${file.path} into the checkout?`), 'Bring In', 'Skip'),
      )) === 'Skip'
    )
      continue;
    guardWrite(file.to);
    await bringIntoCheckout(file, checkout);
  }
}

/** Links the launcher into the user's own folder of commands. Another program of that name is left alone. */
export async function installCommand(app: App): Promise<void> {
  const launcher = await (await app.dispatch.service()).dispatcher.launcher();
  const onWindows = process.platform === 'win32';
  const link = onWindows
    ? join(homedir(), 'AppData', 'Local', 'Microsoft', 'WindowsApps', 'wayfinder.cmd')
    : join(homedir(), '.local', 'bin', 'wayfinder');
  const isTaken = await lstat(link).then(
    () => true,
    () => false,
  );
  if (isTaken && !onWindows && (await readlink(link).catch(() => '')) !== launcher) {
    throw new Blocked(
      `${link} already exists, and is not this editor’s. Remove it first, or run ${launcher} directly.`,
    );
  }
  await mkdir(dirname(link), { recursive: true });
  if (!isTaken) await (onWindows ? writeFile(link, `@"${launcher}" %*\r\n`) : symlink(launcher, link));
  const isOnPath = process.env.PATH?.split(delimiter).includes(dirname(link));
  offer(
    'info',
    isOnPath
      ? `The wayfinder command is installed at ${link}.`
      : `The wayfinder command is at ${link}. Add ${dirname(link)} to your PATH to use it.`,
  );
}
