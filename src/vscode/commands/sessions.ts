/** The commands about one ticket's session. */
import * as vscode from 'vscode';
import * as actions from '../../dispatch/actions';
import type { TicketKey } from '../../model/ticket';
import { CLOSING, keyOf, keyText, type Binding } from '../../dispatch/binding';
import { isRemote } from '../../dispatch/config';
import { runTick } from '../../dispatch/tick';
import { Blocked } from '../../model/errors';
import { shorten } from '../../model/words';
import { BUILT_IN } from '../../runners/builtin/builtin-runner';
import { StoredSession } from '../../runners/builtin/session-store';
import { sessionLink } from '../../runners/paseo/paseo-runner';
import type { App } from '../app';
import { setUp } from '../dispatch/set-up';
import { bindingAt, describeBinding, reportOf } from '../dispatch/state';
import { openTerminal } from '../dispatch/terminal';
import { inert } from '../inert';
import { confirm, copy } from '../notices';
import { askText, chooseFrontierTicket, chooseMap, chooseTicket, pick, type Target } from '../target';
import { requireTrust } from '../write-guard';
import { chooseConfig } from './dispatch';
import { recover } from './recover';

export async function chooseBinding(
  app: App,
  target: Target,
  fits: (binding: Binding) => unknown = () => true,
): Promise<Binding> {
  await app.dispatch.sync();
  const named = bindingAt(app.dispatch.state, target);
  if (named && fits(named)) return named;
  const items = app.dispatch.state.bindings
    .filter((binding) => target.handle === undefined && fits(binding))
    .map((binding) => ({
      label: inert(binding.title),
      description: describeBinding(app.dispatch.state, binding, app.dispatch.needAt(binding)),
      binding,
    }));
  return (await pick(items, { placeHolder: 'Which session?', none: 'There is no session to which that applies.' }))
    .binding;
}

export function waitingFor({ dispatch }: App, { map, handle }: Target) {
  const waiting = dispatch.state.setups.flatMap((setup) => reportOf(setup)?.waiting ?? []);
  return waiting.find((entry) => entry.map === map && entry.handle === handle);
}

/** Dispatches one ticket of any type, whether or not the toggle is on. */
export async function start(app: App, target: Target): Promise<void> {
  requireTrust();
  const map = await chooseMap(app.maps, target);
  const ticket = await chooseFrontierTicket(map, target, 'Start a session for which ticket?');
  if (ticket.type === 'BUILD')
    throw new Blocked(`“${ticket.title}” is a build ticket, which is never dispatched. Use Work on This with Agent.`);
  await app.dispatch.sync();
  const bound = app.dispatch.bindingOf(map.location, ticket);
  const isReopened = bound?.phase === 'closed' || (bound?.phase === 'active' && bound.revision === CLOSING);
  if (bound && !isReopened) return recover(app, { map: bound.map, handle: bound.handle });
  const need = app.dispatch.needAt({ map: map.location, handle: ticket.handle });
  if (need) return recover(app, need);
  const service = await app.dispatch.service();
  const { dispatcher } = service;
  const config = service.configFor(map) ?? (await setUp(app, map, false));
  const only = keyText(keyOf(service.sourceOf(config.scope).locationIn?.(config.scope) ?? map.location, ticket));
  const progress = { location: vscode.ProgressLocation.Window, title: 'Starting a session' };
  const { waiting, notes } = await vscode.window.withProgress(progress, () =>
    runTick(dispatcher, config.checkout, { only }),
  );
  const [reason] = waiting;
  if (reason?.code === 'capacity' && config.enabled)
    await dispatcher.configs.change(config.checkout, ({ requested }) => requested.push(only));
  await Promise.all([app.dispatch.sync(), map.refresh()]);
  const why = reason?.message ?? notes[0] ?? app.dispatch.bindingOf(map.location, ticket)?.diagnostic;
  if (why) throw new Blocked(`“${ticket.title}” has not started. ${why}`);
}

export async function openSession(app: App, target: Target): Promise<void> {
  requireTrust();
  const { runner, agentId, title } = await chooseBinding(app, target, (binding) => binding.agentId);
  if (runner !== BUILT_IN) {
    await vscode.env.openExternal(vscode.Uri.parse(sessionLink(runner, agentId ?? '')));
    return;
  }
  const session = new StoredSession(app.dispatch.stateFolder, agentId ?? '');
  const { state } = await session.observe();
  const { turn, directory } = session.read();
  if (state === 'archived') throw new Blocked('Its worktree has been removed.');
  if (state === 'running' && turn.kind === 'headless')
    throw new Blocked('A turn is running in it. Use Show Log to follow it, or Stop Turn.');
  await openTerminal(app, shorten(title, 30), directory, 'session', session.id);
}

export async function chooseWorktree(app: App, target: Target): Promise<Binding & { directory: string }> {
  const binding = await chooseBinding(app, target, ({ directory }) => directory);
  const config = app.dispatch.state.setups.find(({ checkout }) => checkout === binding.checkout)?.config;
  if (config && isRemote(config.runner))
    throw new Blocked(`Its worktree is on the daemon’s machine, at ${binding.directory ?? ''}.`);
  return { ...binding, directory: binding.directory ?? '' };
}

export async function openWorktree(app: App, target: Target): Promise<void> {
  const { directory } = await chooseWorktree(app, target);
  await vscode.commands.executeCommand('vscode.openFolder', vscode.Uri.file(directory), { forceNewWindow: true });
}

export async function adopt(app: App, target: Target): Promise<void> {
  requireTrust();
  const { checkout } = await chooseConfig(app, target);
  const bound = bindingAt(app.dispatch.state, target);
  const key = bound ?? (await chooseTicketToAdopt(app, target));
  const value = bound?.agentId ?? waitingFor(app, target)?.sessionId;
  const id = await askText({ prompt: 'The session’s exact id. Nothing is sent to it now.', value });
  await app.dispatch.changeAndTick((dispatcher) => actions.adoptSession(dispatcher, checkout, key, id.trim()));
}

async function chooseTicketToAdopt(app: App, target: Target): Promise<TicketKey> {
  const map = await chooseMap(app.maps, target);
  const ticket = await chooseTicket(map, target, {
    prompt: 'Adopt a session for which ticket?',
    none: 'No ticket is open.',
    fits: ({ status }) => status === 'OPEN' || status === 'CLAIMED',
  });
  return keyOf(map.location, ticket);
}

export async function forget(app: App, target: Target): Promise<void> {
  requireTrust();
  const binding = await chooseBinding(app, target);
  const removal = binding.runner === BUILT_IN ? 'run git worktree remove on its worktree' : 'archive it in Paseo';
  const detail = `Its session, worktree and claim stay as they are, and it gets no more updates. To have the ticket dispatched afresh, ${removal}, rename or delete the branch ${binding.branch}, and release the claim.`;
  await confirm(`Forget the binding of “${binding.title}”?`, detail, 'Forget');
  await app.dispatch.changeAndTick((dispatcher) => actions.forgetBinding(dispatcher, binding));
}

export async function copyText(_: App, { text = '' }: Target): Promise<void> {
  await copy('Text', text);
}
