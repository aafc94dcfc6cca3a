import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { ReasonCode } from '../../dispatch/admission';
import type { Binding } from '../../dispatch/binding';
import type { Waiting } from '../../dispatch/tick-context';
import { messageOf } from '../../model/errors';
import { plural } from '../../model/words';
import type { App } from '../app';
import { pagedRows, type Row } from '../tree/row';
import { RowProvider } from '../tree/row-provider';
import { setContext } from '../workspace';
import { commandFor, needRow, placeOf } from './needs-you';
import {
  bindingAt,
  bindingTraits,
  describeBinding,
  failuresOf,
  reportOf,
  ticketOf,
  type Setup,
  type UserNeed,
} from './state';

/** What a click does about each reason for not starting. Otherwise it opens the ticket. */
const FIXES: Partial<Record<ReasonCode, string>> = {
  'needs-approval': 'wayfinder.approveDispatch',
  'missing-skills': 'wayfinder.useBuiltInInstructions',
  'loose-blockers': 'wayfinder.makeBlockersNative',
  'has-session': 'wayfinder.adoptSession',
  'blocked-label': 'wayfinder.editTicket',
};

/** Nothing can be done about these in the ticket itself, so they are folded away. */
const ONLY_WAITING: readonly ReasonCode[] = ['not-on-frontier', 'readiness', 'capacity', 'map'];

function bindingRow({ dispatch, maps }: App, binding: Binding): Row {
  const { dispatchId: id, map, handle, phase } = binding;
  const need = dispatch.needAt(binding);
  const needsUser = need !== undefined;
  const kept = dispatch.state.reports.find(({ dispatchId }) => dispatchId === id);
  const diagnostic = need?.detail ?? kept?.why ?? binding.diagnostic;
  const traits = bindingTraits(binding);
  const otherwise = traits.includes('stuck')
    ? 'wayfinder.recoverBinding'
    : ticketOf(maps, binding) && 'wayfinder.openTicket';
  const command = need ? commandFor(need) : otherwise;
  const facts = {
    Phase: phase,
    Branch: binding.branch,
    Session: binding.agentId,
    Workspace: binding.workspaceId,
    Dispatch: id,
  };
  const factRow = ([label, value]: [string, string | null]): Row[] =>
    value === null
      ? []
      : [{ id: `${id} ${label}`, label, description: value, text: value, command: 'wayfinder.copyText' }];
  return {
    id,
    map,
    handle,
    label: binding.title,
    description: [describeBinding(dispatch.state, binding, need), diagnostic].filter(Boolean).join(' · '),
    icon: needsUser
      ? 'bell-dot'
      : phase === 'closed'
        ? 'pass'
        : binding.sessionState === 'running'
          ? 'play-circle'
          : 'debug-pause',
    color: needsUser ? 'list.warningForeground' : undefined,
    traits,
    command,
    expanded: phase === 'needs-recovery',
    children: () => [
      ...(diagnostic ? [{ id: `${id} diagnostic`, map, handle, label: diagnostic, icon: 'info', command }] : []),
      ...Object.entries(facts).flatMap(factRow),
    ],
  };
}

function waitingRow({ map, handle, title, message, code }: Waiting): Row {
  const traits = [(code === 'attended' || code === 'capacity') && 'startable', 'adoptable'];
  return {
    id: `waiting ${map} ${handle}`,
    map,
    handle,
    label: title,
    description: message,
    icon: FIXES[code] ? 'lightbulb' : 'clock',
    traits,
    command: FIXES[code] ?? 'wayfinder.openTicket',
  };
}

/** A reason that holds many tickets back is said once. */
function sharedReasonRows(checkout: string, waiting: Waiting[]): Row[] {
  const messages = waiting.filter(({ code }) => code === 'map' || code === 'capacity').map(({ message }) => message);
  return [...new Set(messages)].map((label) => ({
    id: `${checkout} reason ${label}`,
    label,
    description: plural(messages.filter((message) => message === label).length, 'ticket'),
    icon: 'clock',
  }));
}

function setupRows(app: App, { checkout, config, result }: Setup, all: Binding[], needs: UserNeed[]): Row[] {
  const report = reportOf({ result });
  const group = <Item>(label: string, items: Item[], toRow: (item: Item) => Row, expanded: boolean): Row[] => {
    const id = `${checkout} ${label}`;
    const children = () => pagedRows(id, items, toRow);
    return items.length === 0 ? [] : [{ id, label, description: String(items.length), expanded, children }];
  };
  const toRow = (binding: Binding) => bindingRow(app, binding);
  const isClosed = ({ phase }: Binding) => phase === 'closed';
  // The report is of the last tick, and the one that is under way may have started a ticket since.
  const isStillWaiting = ({ map, handle, code }: Waiting) =>
    code !== 'capacity' ||
    !all.some((bound) => bound.map === map && bound.handle === handle && bound.phase !== 'closed');
  const isFree = (target: Binding | Waiting) => !app.dispatch.needs.has(placeOf(target));
  const bindings = all.filter(isFree);
  const waiting = report?.waiting.filter(isFree).filter(isStillWaiting) ?? [];
  const onlyWaits = ({ code }: Waiting) => ONLY_WAITING.includes(code);
  const toNeedRow = (need: UserNeed) => {
    const binding = bindingAt(app.dispatch.state, need);
    return binding ? toRow(binding) : needRow(need);
  };
  const off = {
    id: `${checkout} off`,
    label: 'Dispatch is off',
    description: 'click to turn it on',
    icon: 'debug-pause',
    command: 'wayfinder.toggleDispatch',
  };
  return [
    ...(config && !config.enabled ? [off] : []),
    ...(report?.notes ?? []).map((label, at) => ({ id: `${checkout} note ${at}`, label, icon: 'info' })),
    ...group('Needs you', needs, toNeedRow, true),
    ...bindings.filter((binding) => !isClosed(binding)).map(toRow),
    ...group(
      'Not started',
      waiting.filter((entry) => !onlyWaits(entry)),
      waitingRow,
      true,
    ),
    ...sharedReasonRows(checkout, waiting),
    ...group('Waiting their turn', waiting.filter(onlyWaits), waitingRow, false),
    ...group('Closed', bindings.filter(isClosed), toRow, false),
  ];
}

function rootRows(app: App): Row[] {
  const { state } = app.dispatch;
  const failures = failuresOf(state).map((error, at) => ({
    id: `failure ${at}`,
    label: messageOf(error),
    icon: 'error',
    color: 'errorForeground',
    command: 'wayfinder.mendDispatch',
  }));
  const setupOf = ({ checkout }: Binding | UserNeed) =>
    state.setups.find((setup) => setup.checkout === checkout) ?? state.setups[0];
  const setups = state.setups.flatMap((setup) => {
    const bindings = state.bindings.filter((binding) => setupOf(binding) === setup);
    const needs = [...app.dispatch.needs.values()].filter((need) => setupOf(need) === setup);
    const rows = setupRows(app, setup, bindings, needs);
    if (state.setups.length === 1) return rows;
    const { checkout } = setup;
    return [{ id: checkout, label: basename(checkout), icon: 'repo', expanded: true, children: () => rows }];
  });
  return [...failures, ...setups];
}

export function showSessionsView(app: App): vscode.Disposable {
  const rows = new RowProvider('wayfinder.sessions', () => rootRows(app));
  const draw = () => {
    const { setups, failure } = app.dispatch.state;
    const kinds = setups.map(({ config }) => config?.runner.kind);
    setContext({
      hasDispatch: setups.length > 0 || failure !== undefined,
      isDispatching: setups.some(({ config }) => config?.enabled),
      usesPaseo: kinds.includes('paseo'),
      usesBuiltIn: kinds.includes('builtin'),
    });
    rows.refresh();
  };
  const mapChanges = app.maps.onDidChange(() => {
    if (app.dispatch.state.bindings.length > 0) rows.refresh();
  });
  return vscode.Disposable.from(rows, app.dispatch.onDidChange(draw), mapChanges);
}
