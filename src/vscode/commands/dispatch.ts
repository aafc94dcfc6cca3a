/** The commands about dispatch as a whole. */
import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import { restoreLedger } from '../../dispatch/actions';
import type { Config, Scope } from '../../dispatch/config';
import { LedgerUnusable } from '../../dispatch/ledger';
import { SetupChanged } from '../../dispatch/setup-changed';
import { Blocked, messageOf } from '../../model/errors';
import { PaseoUnreachable, shownUrl } from '../../runners/paseo/socket';
import type { App } from '../app';
import { askPassword, connect, pickOne } from '../dispatch/choose-daemon';
import { isIn } from '../dispatch/service';
import { requireBranch, setUp, withoutMissingSkills } from '../dispatch/set-up';
import { enabledSetups, failuresOf, needsLoop } from '../dispatch/state';
import { inert } from '../inert';
import { confirm, offer } from '../notices';
import { chooseMap, pick, type Target } from '../target';
import { requireTrust } from '../write-guard';

/** The configuration of the target's checkout, or of the window's only one. */
export async function chooseConfig(app: App, target: Target): Promise<Config> {
  await app.dispatch.sync();
  const configs = app.dispatch.state.setups.flatMap(({ config }) => config ?? []);
  const map = app.maps.get(target.map ?? '');
  const fitting = map ? configs.filter((config) => isIn(config, map)) : configs;
  const [only, other] = fitting;
  if (!only) throw new Blocked('Dispatch has not been set up here. Turn it on from the status bar.');
  if (!other) return only;
  const items = fitting.map((config) => ({ label: inert(config.checkout), config }));
  return (await pickOne('Which checkout?', items)).config;
}

export async function toggle(app: App, target: Target): Promise<void> {
  const { dispatcher } = await app.dispatch.service();
  await app.dispatch.sync();
  const on = enabledSetups(app.dispatch.state);
  if (on.length > 0) for (const { checkout } of on) await dispatcher.configs.turnOff(checkout);
  else if (failuresOf(app.dispatch.state).length > 0) await offerRemedies(app, target);
  else await turnOn(app, target);
  await app.dispatch.sync();
}

async function turnOn(app: App, target: Target): Promise<void> {
  requireTrust();
  const map = await chooseMap(app.maps, target);
  const service = await app.dispatch.service();
  const config = service.configFor(map);
  if (!config) {
    await setUp(app, map, true);
    return;
  }
  const branch = await requireBranch(config.checkout);
  const moved = service.sourceOf(config.scope).onBranch?.(config.scope, branch) ?? config.scope;
  const scope = isDeepStrictEqual(moved, config.scope) ? undefined : await chooseBranch(config.scope, moved);
  await service.dispatcher.configs.change(config.checkout, (changed) => {
    changed.enabled = true;
    changed.scope = scope ?? changed.scope;
  });
}

async function chooseBranch(kept: Scope, moved: Scope): Promise<Scope> {
  const [was, now] = [inert(String(kept.branch)), inert(String(moved.branch))];
  const { scope } = await pickOne(`Dispatch is for the branch ${was}, and ${now} is checked out`, [
    { label: `Keep It on ${was}`, detail: 'It is paused until that branch is checked out.', scope: kept },
    { label: `Move It to ${now}`, detail: 'Tickets are claimed and answered in this branch’s map.', scope: moved },
  ]);
  return scope;
}

export async function setUpAgain(app: App, target: Target): Promise<void> {
  await setUp(app, await chooseMap(app.maps, target), true);
}

export async function reconcileNow(app: App): Promise<void> {
  const service = await app.dispatch.service();
  await vscode.window.withProgress({ location: { viewId: 'wayfinder.sessions' } }, () => service.tickNow());
  if (app.dispatch.state.setups.every((setup) => !needsLoop(app.dispatch.state, setup)))
    throw new Blocked('Dispatch is off. Turn it on from the status bar.');
}

export async function openConfiguration(app: App): Promise<void> {
  await vscode.window.showTextDocument(vscode.Uri.file((await app.dispatch.service()).dispatcher.configs.path));
}

async function daemonUrl(app: App, target: Target): Promise<string> {
  const { runner } = await chooseConfig(app, target);
  if (runner.kind !== 'paseo') throw new Blocked('Dispatch here uses the built-in runner, not Paseo.');
  return runner.url;
}

export async function setPassword(app: App, target: Target): Promise<void> {
  const url = await daemonUrl(app, target);
  await app.dispatch.changeAndTick(() => askPassword(app, url));
}

export async function checkConnection(app: App, target: Target): Promise<void> {
  requireTrust();
  const url = await daemonUrl(app, target);
  const socket = await connect(app, url);
  socket.close();
  offer('info', `Paseo ${socket.server.version ?? ''} (${socket.server.serverId}) answers at ${shownUrl(url)}.`);
}

export async function useBuiltInInstructions(app: App, target: Target): Promise<void> {
  requireTrust();
  const config = await chooseConfig(app, target);
  const skills = await withoutMissingSkills(app, config);
  await app.dispatch.changeAndTick(({ configs }) =>
    configs.change(config.checkout, (changed) => (changed.skills = skills ?? changed.skills)),
  );
}

export async function restore(app: App): Promise<void> {
  const detail =
    'The previous copy may lack the last change. Dispatch is turned off everywhere, and every unfinished binding will need checking. The present file is kept beside it.';
  await confirm('Restore the ledger’s previous copy?', detail, 'Restore');
  await restoreLedger((await app.dispatch.service()).dispatcher);
  await app.dispatch.sync();
}

/** Lists what the user can do about the failure that stopped dispatch. */
export async function offerRemedies(app: App, target: Target): Promise<void> {
  const [failure] = failuresOf(app.dispatch.state);
  if (failure === undefined) return;
  const stranded = failure instanceof SetupChanged ? failure.bindings : [];
  const remedy = (label: string, command: string, about: Target = target) => ({ label: inert(label), command, about });
  const remedies = [
    failure instanceof LedgerUnusable &&
      failure.canRestore &&
      remedy('Restore the ledger’s previous copy', 'restoreLedger'),
    failure instanceof PaseoUnreachable &&
      failure.needsPassword &&
      remedy('Enter the daemon’s password', 'setPaseoPassword'),
    ...stranded.map(({ map, handle, title }) =>
      remedy(`Adopt or forget “${title}”`, 'recoverBinding', { map, handle }),
    ),
    remedy('Try again', 'reconcileNow'),
    remedy('Set dispatch up again', 'setUpDispatch'),
    remedy('Open the configuration', 'openDispatchConfiguration'),
  ].filter((offered) => offered !== false);
  const { command, about } = await pick(remedies, {
    title: 'Dispatch has stopped',
    placeHolder: inert(messageOf(failure)),
  });
  await vscode.commands.executeCommand(`wayfinder.${command}`, about);
}
