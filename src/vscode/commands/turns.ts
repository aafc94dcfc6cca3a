/** The commands that only the built-in runner has. */
import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { Blocked, InputError } from '../../model/errors';
import { plural } from '../../model/words';
import { BUILT_IN } from '../../runners/builtin/builtin-runner';
import { cleanUpWorktrees } from '../../runners/builtin/clean-up';
import { StoredSession } from '../../runners/builtin/session-store';
import * as turns from '../../runners/builtin/turns';
import { installedCli } from '../../system/launcher';
import type { App } from '../app';
import { confirm, offer } from '../notices';
import type { Target } from '../target';
import { requireTrust } from '../write-guard';
import { chooseConfig } from './dispatch';
import { chooseBinding } from './sessions';

async function chooseSession(app: App, target: Target) {
  requireTrust();
  const binding = await chooseBinding(app, target, ({ runner, agentId }) => runner === BUILT_IN && agentId);
  return { binding, session: new StoredSession(app.dispatch.stateFolder, binding.agentId ?? '') };
}

export async function showLog(app: App, target: Target): Promise<void> {
  const { session } = await chooseSession(app, target);
  if (!existsSync(session.log)) throw new InputError('Its agent has not written anything yet.');
  await vscode.window.showTextDocument(vscode.Uri.file(session.log));
}

export async function stopTurn(app: App, target: Target): Promise<void> {
  const { session } = await chooseSession(app, target);
  await app.dispatch.changeAndTick(() => turns.stopTurn(session));
}

export async function retryTurn(app: App, target: Target): Promise<void> {
  const { session, binding } = await chooseSession(app, target);
  const service = await app.dispatch.service();
  const runner = (await service.dispatcher.configs.get(binding.checkout))?.runner;
  await turns.retryTurn(
    session,
    await installedCli(app.dispatch.stateFolder, service.build),
    runner?.kind === 'builtin' ? runner : undefined,
  );
  await service.tickNow();
}

export async function cleanUp(app: App, target: Target): Promise<void> {
  requireTrust();
  const config = await chooseConfig(app, target);
  if (config.runner.kind !== 'builtin') throw new Blocked('These worktrees are Paseo’s. Archive them there.');
  await confirm(
    'Remove the worktrees of finished tickets?',
    'Any with uncommitted work is kept, and so is every branch. Files that git ignores go with their worktree.',
    'Remove',
  );
  const { dispatcher } = await app.dispatch.service();
  const { removed, kept } = await cleanUpWorktrees(dispatcher, config, app.dispatch.stateFolder);
  const reasons = kept.map(({ binding, reason }) => ` Kept ${binding.branch}: ${reason}`);
  offer(kept.length > 0 ? 'warning' : 'info', `Removed ${plural(removed.length, 'worktree')}.${reasons.join('')}`);
}
