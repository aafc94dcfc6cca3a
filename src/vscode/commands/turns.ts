/** The commands that only the built-in runner has. */
import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { whileThereIsRoom } from '../../dispatch/actions';
import { Blocked, InputError } from '../../model/errors';
import { plural } from '../../model/words';
import { BUILT_IN } from '../../runners/builtin/builtin-runner';
import { cleanUpWorktrees } from '../../runners/builtin/clean-up';
import { StoredSession } from '../../runners/builtin/session-store';
import * as turns from '../../runners/builtin/turns';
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
  const cli = await app.dispatch.installedCli();
  await whileThereIsRoom(service.dispatcher, binding.checkout, binding, () =>
    turns.retryTurn(session, cli, runner?.kind === 'builtin' ? runner : undefined),
  );
  await service.tickNow();
}

export async function cleanUp(app: App, target: Target): Promise<void> {
  requireTrust();
  const config = await chooseConfig(app, target);
  if (config.runner.kind !== 'builtin') throw new Blocked('These worktrees are Paseo’s. Remove them in Paseo.');
  await confirm(
    'Remove the worktrees of finished tickets?',
    'A worktree is kept if it holds uncommitted work, evidence that a ticket cites, or other work that git ignores. Every branch is kept.',
    'Remove',
  );
  const { dispatcher } = await app.dispatch.service();
  const { removed, kept } = await cleanUpWorktrees(dispatcher, config, app.dispatch.stateFolder);
  const reasons = kept.map(({ binding, reason }) => ` Kept ${binding.branch}: ${reason}`);
  offer(kept.length > 0 ? 'warning' : 'info', `Removed ${plural(removed.length, 'worktree')}.${reasons.join('')}`);
}
