/** Recover Session: what waits for the user, and the ways out of each. */
import * as vscode from 'vscode';
import * as actions from '../../dispatch/actions';
import { keyOf, keyText, type Binding } from '../../dispatch/binding';
import { describeResult, discardResult, restoreResult } from '../../dispatch/lost-results';
import { NEEDS } from '../../dispatch/needs';
import type { Report } from '../../dispatch/stores';
import { runTick } from '../../dispatch/tick';
import { InputError } from '../../model/errors';
import { isFinished } from '../../model/ticket';
import { shorten } from '../../model/words';
import type { App } from '../app';
import { commandFor, placeOf } from '../dispatch/needs-you';
import { bindingAt, bindingTraits, enabledSetups, ticketOf, type UserNeed } from '../dispatch/state';
import { inert } from '../inert';
import { confirm, showCompletion } from '../notices';
import { pick, type Target } from '../target';
import { requireTrust } from '../write-guard';

interface WayOut extends vscode.QuickPickItem {
  run(): PromiseLike<unknown>;
}

function byCommand(label: string, detail: string, command: string, { map, handle }: Target = {}): WayOut {
  return { label, detail, run: () => vscode.commands.executeCommand(`wayfinder.${command}`, { map, handle }) };
}

export async function recover(app: App, target: Target): Promise<void> {
  requireTrust();
  await app.dispatch.sync();
  if (target.handle === undefined) return chooseWhatWaits(app);
  const [need, binding] = [app.dispatch.needAt(target), bindingAt(app.dispatch.state, target)];
  const about = need ?? binding;
  if (!about) throw new InputError('That ticket no longer waits for you.');
  const ways = [
    ...(need?.why === NEEDS.rewound ? waysOutOfRewind(app, need) : []),
    ...(need?.report ? waysForResult(app, need, need.report) : []),
    ...(binding && need?.why === NEEDS.blocked ? waysOutOfBlock(app, binding) : []),
    ...(binding ? waysForSession(app, binding, need) : []),
    ...(ticketOf(app.maps, about) ? [byCommand('Open Ticket', 'See it as it now stands.', 'openTicket', about)] : []),
  ];
  const options = {
    title: inert([shorten(about.title, 60), need?.why].filter(Boolean).join(': ')),
    placeHolder: inert(need?.detail ?? binding?.diagnostic ?? (need ? 'What next?' : 'It already has a session.')),
    ignoreFocusOut: true,
  };
  await (await pick(ways, options)).run();
}

async function chooseWhatWaits({ dispatch }: App): Promise<void> {
  const { state, needs } = dispatch;
  const item = (title: string, description: string, detail: string | undefined, command: string, at: Target) => ({
    label: inert(title),
    description,
    detail: detail && inert(detail),
    run: () => vscode.commands.executeCommand(command, { map: at.map, handle: at.handle }),
  });
  const resting = state.bindings.filter((binding) => !needs.has(placeOf(binding)) && actions.howToResume(binding));
  const items: WayOut[] = [
    ...[...needs.values()].map((need) => item(need.title, need.why, need.detail, commandFor(need), need)),
    ...resting.map((bound) => item(bound.title, bound.phase, undefined, 'wayfinder.recoverBinding', bound)),
  ];
  if (items.length === 0) throw new InputError('No session waits for you.');
  const toggle =
    enabledSetups(state).length > 0
      ? byCommand('$(debug-pause) Turn Dispatch Off', 'Running sessions carry on.', 'toggleDispatch')
      : byCommand('$(play-circle) Turn Dispatch On', 'Tickets that are ready start by themselves.', 'toggleDispatch');
  await (await pick([...items, toggle], { title: 'Needs you', matchOnDescription: true, ignoreFocusOut: true })).run();
}

async function showText(title: string, text: string): Promise<void> {
  const content = `# ${title}\n\n${text}\n`;
  await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ language: 'markdown', content }));
}

async function restore(app: App, need: UserNeed): Promise<void> {
  const completion = await restoreResult((await app.dispatch.service()).dispatcher, need);
  const map = app.maps.get(need.map);
  await map?.refresh();
  if (map) showCompletion(map, completion);
  await (await app.dispatch.service()).tickNow();
}

function keyAt(app: App, need: UserNeed): string {
  const ticket = ticketOf(app.maps, need);
  if (!ticket) throw new InputError(`“${need.title}” is no longer in the map.`);
  return keyText(keyOf(need.map, ticket));
}

async function showLostOutcome(app: App, need: UserNeed): Promise<void> {
  const { dispatcher } = await app.dispatch.service();
  const lost = (await dispatcher.outcomes.read()).tickets[keyAt(app, need)];
  if (!lost) throw new InputError('What it had is no longer kept.');
  const { answer, rationale, constraints, reason, proposal } = lost;
  const parts = { Answer: answer, Rationale: rationale, Constraints: constraints, Reason: reason, Proposal: proposal };
  const sections = Object.entries(parts).flatMap(([heading, text]) => (text ? `## ${heading}\n\n${text}` : []));
  await showText(need.title, sections.join('\n\n'));
}

async function runAgain(app: App, need: UserNeed): Promise<void> {
  const only = keyAt(app, need);
  const detail = 'Wayfinder forgets what the ticket had. Git may still have it.';
  await confirm(`Run “${need.title}” again?`, detail, 'Run Again');
  const service = await app.dispatch.service();
  const { dispatcher } = service;
  await discardResult(dispatcher, need);
  // It was asked for, so this does not wait for dispatch to be on.
  await runTick(dispatcher, need.checkout, { only });
  await service.tickNow();
}

function waysOutOfRewind(app: App, need: UserNeed): WayOut[] {
  return [
    { label: 'See What It Had', detail: 'The whole of what git took back.', run: () => showLostOutcome(app, need) },
    {
      label: 'Restore It',
      detail: 'Write that back into the ticket. If you mean to undo it in git, as with git stash pop, do that instead.',
      run: () => restore(app, need),
    },
    { label: 'Run It Again', detail: 'Forget what it had, and work on it anew.', run: () => runAgain(app, need) },
  ];
}

function waysForResult(app: App, need: UserNeed, report: Report): WayOut[] {
  const ticket = ticketOf(app.maps, need);
  const discard = async () => {
    await confirm(`Discard the result for “${need.title}”?`, 'Wayfinder keeps no other copy of it.', 'Discard');
    await app.dispatch.changeAndTick((dispatcher) => discardResult(dispatcher, need));
  };
  const detail =
    ticket && isFinished(ticket) ? 'As a comment, since the ticket is finished.' : 'As a proposal for you to review.';
  return [
    {
      label: 'See the Result',
      detail: 'All that its worker handed in.',
      run: () => showText(need.title, describeResult(report)),
    },
    ...(ticket ? [{ label: 'Put It in the Ticket', detail, run: () => restore(app, need) }] : []),
    { label: 'Discard the Result', detail: 'The ticket stays as it is.', run: discard },
  ];
}

function waysOutOfBlock(app: App, binding: Binding): WayOut[] {
  return [
    byCommand('Reopen', 'Once the obstacle is gone. Dispatch gives it back to the same session.', 'reopen', binding),
    {
      label: 'Leave It Blocked',
      detail: 'It stays blocked, and no longer needs you.',
      run: () => app.dispatch.changeAndTick((dispatcher) => actions.leaveBlocked(dispatcher, binding)),
    },
  ];
}

function waysForSession(app: App, binding: Binding, need: UserNeed | undefined): WayOut[] {
  const traits = bindingTraits(binding);
  const ifIt = (trait: string, label: string, detail: string, command: string) =>
    traits.includes(trait) ? [byCommand(label, detail, command, binding)] : [];
  const resume = () =>
    app.dispatch.changeAndTick((dispatcher) => actions.resumeBinding(dispatcher, binding.checkout, binding));
  const howToResume = actions.howToResume(binding);
  const isBindingInDoubt = !need || traits.includes('stuck');
  return [
    ...ifIt('withSession', 'Open Session', 'See what it has been told, and what it has done.', 'openSession'),
    ...ifIt('retryable', 'Retry Turn', 'Send its last prompt again.', 'retryTurn'),
    ...ifIt('logged', 'Show Log', 'The output of its last turn.', 'showLog'),
    ...ifIt('stoppable', 'Stop Turn', 'End the turn, and whatever it started.', 'stopTurn'),
    ...(howToResume ? [{ label: 'Resume', detail: `${howToResume}.`, run: resume }] : []),
    ...(isBindingInDoubt
      ? [
          byCommand(
            'Adopt Session',
            'Bind a session by its id, and take it to be up to date.',
            'adoptSession',
            binding,
          ),
          byCommand('Forget Binding', 'Stop tracking it. Nothing else is touched.', 'forgetBinding', binding),
        ]
      : ticketOf(app.maps, binding)?.claim && binding.sessionState !== 'running'
        ? [byCommand('Release Claim', 'Take the ticket back from its worker.', 'releaseClaim', binding)]
        : []),
  ];
}
