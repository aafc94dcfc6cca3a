/** The commands about dispatch as a whole. */
import * as vscode from 'vscode';
import { restoreLedger } from '../../dispatch/actions';
import type { Config } from '../../dispatch/config';
import { LedgerUnusable } from '../../dispatch/ledger';
import { Moved } from '../../dispatch/moved';
import { Blocked, messageOf } from '../../model/errors';
import { PaseoUnreachable, shownUrl } from '../../runners/paseo/socket';
import type { App } from '../app';
import { askPassword, connect, pickOne } from '../dispatch/choose-daemon';
import { isIn, isInScope } from '../dispatch/service';
import { requireBranch, setUp, withoutMissingSkills } from '../dispatch/set-up';
import { failuresOf } from '../dispatch/state';
import { inert } from '../inert';
import { confirm, offer } from '../notices';
import { chooseMap, orCancel, type Target } from '../target';
import { requireTrust } from '../write-guard';

/** The configuration of the target's checkout, or of the window's only one. */
export async function chooseConfig(app: App, target: Target): Promise<Config> {
  await app.dispatch.sync();
  const configs = app.dispatch.state.stations.flatMap(({ config }) => config ?? []);
  const map = app.maps.get(target.map ?? '');
  const fitting = map ? configs.filter((config) => isIn(config, map)) : configs;
  const [only, other] = fitting;
  if (!only) throw new Blocked('Dispatch has not been set up here. Turn it on from the status bar.');
  return other
    ? (
        await pickOne(
          'Which checkout?',
          fitting.map((config) => ({ label: inert(config.checkout), config })),
        )
      ).config
    : only;
}

export async function toggle(app: App, target: Target): Promise<void> {
  const { dispatcher } = await app.dispatch.service();
  await app.dispatch.sync();
  const { stations } = app.dispatch.state;
  const on = stations.filter(({ config }) => config?.enabled);
  if (on.length > 0) for (const { checkout } of on) await dispatcher.configs.turnOff(checkout);
  else if (failuresOf(app.dispatch.state).length > 0) await mend(app, target);
  else await turnOn(app, target);
  await app.dispatch.sync();
}

async function turnOn(app: App, target: Target): Promise<void> {
  requireTrust();
  const map = await chooseMap(app.maps, target);
  const config = app.dispatch.state.stations.find(
    (station) => station.config && isInScope(station.config, map),
  )?.config;
  if (!config) {
    await setUp(app, map, true);
    return;
  }
  const branch = await requireBranch(config.checkout);
  await (
    await app.dispatch.service()
  ).dispatcher.configs.change(config.checkout, (changed) => {
    changed.enabled = true;
    if (changed.scope.kind === 'local') changed.scope.branch = branch;
  });
}

export async function setUpAgain(app: App, target: Target): Promise<void> {
  await setUp(app, await chooseMap(app.maps, target), true);
}

export async function reconcileNow(app: App): Promise<void> {
  const service = await app.dispatch.service();
  await vscode.window.withProgress({ location: { viewId: 'wayfinder.sessions' } }, () => service.tickNow());
  if (!app.dispatch.state.stations.some(({ config }) => config?.enabled))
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
  await askPassword(app, await daemonUrl(app, target));
  await (await app.dispatch.service()).tickNow();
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
  await (
    await app.dispatch.service()
  ).dispatcher.configs.change(config.checkout, (changed) => (changed.skills = skills ?? changed.skills));
  await (await app.dispatch.service()).tickNow();
}

export async function restore(app: App): Promise<void> {
  const detail =
    'The previous copy may lack the last change. Dispatch is turned off everywhere, and every unfinished binding will need checking. The present file is kept beside it.';
  await confirm('Restore the ledger’s previous copy?', detail, 'Restore');
  await restoreLedger((await app.dispatch.service()).dispatcher);
  await app.dispatch.sync();
}

/** Offers the ways out of whatever stopped dispatch. */
export async function mend(app: App, target: Target): Promise<void> {
  const [failure] = failuresOf(app.dispatch.state);
  if (failure === undefined) return;
  const moved = failure instanceof Moved ? failure.bindings : [];
  const way = (label: string, command: string, about: Target = target) => ({ label: inert(label), command, about });
  const ways = [
    failure instanceof LedgerUnusable &&
      failure.canRestore &&
      way('Restore the ledger’s previous copy', 'restoreLedger'),
    failure instanceof PaseoUnreachable &&
      failure.needsPassword &&
      way('Enter the daemon’s password', 'setPaseoPassword'),
    ...moved.map(({ map, handle, title }) => way(`Adopt or forget “${title}”`, 'recoverBinding', { map, handle })),
    way('Try again', 'reconcileNow'),
    way('Set dispatch up again', 'setUpDispatch'),
    way('Open the configuration', 'openDispatchConfiguration'),
  ].filter((offered) => offered !== false);
  const { command, about } = await orCancel(
    vscode.window.showQuickPick(ways, { title: 'Dispatch has stopped', placeHolder: inert(messageOf(failure)) }),
  );
  await vscode.commands.executeCommand(`wayfinder.${command}`, about);
}
