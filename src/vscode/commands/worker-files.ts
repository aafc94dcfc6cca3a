import { existsSync } from 'node:fs';
import { delimiter, dirname } from 'node:path';
import * as vscode from 'vscode';
import { bringIntoCheckout, findStrandedFiles } from '../../dispatch/durable-files';
import { readProposal } from '../../format/packets/outcome-packets';
import { InputError } from '../../model/errors';
import { linkCommand } from '../../system/command-link';
import { isSamePath } from '../../system/same-path';
import { handlesIn } from '../../app/artifacts';
import type { App } from '../app';
import { ticketOf } from '../dispatch/state';
import { inert } from '../inert';
import { offer } from '../notices';
import { orCancel, type Target } from '../target';
import { guardWrite, requireTrust } from '../write-guard';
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
  const placeHolder = 'Which files should come into the checkout?';
  for (const { file } of await orCancel(vscode.window.showQuickPick(items, { canPickMany: true, placeHolder }))) {
    const before = vscode.Uri.file(file.to).with(file.present ? {} : { scheme: 'untitled' });
    const title = `${file.path}: checkout ↔ worktree`;
    await vscode.commands.executeCommand('vscode.diff', before, vscode.Uri.file(file.from), title);
    const question = inert(`Bring ${file.path} into the checkout?`);
    if ((await orCancel(vscode.window.showInformationMessage(question, 'Bring In', 'Skip'))) === 'Skip') continue;
    guardWrite(file.to);
    await bringIntoCheckout(file, checkout);
  }
}

export async function installCommand(app: App): Promise<void> {
  const link = await linkCommand(await app.dispatch.launcher());
  const isOnPath = process.env.PATH?.split(delimiter).some((folder) => isSamePath(folder, dirname(link)));
  offer(
    'info',
    isOnPath
      ? `The wayfinder command is installed at ${link}.`
      : `The wayfinder command is at ${link}. Add ${dirname(link)} to your PATH to use it.`,
  );
}
