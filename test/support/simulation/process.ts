import { Ledger } from '../../../src/dispatch/ledger';

export const FAULTS = ['crash before', 'crash after', 'failure', 'lost reply'];
export const OUTSIDE_WRITES = ['claim', 'createWorkspace', 'startSession', 'send'];
export const WRITES = ['save', ...OUTSIDE_WRITES];

class Injected extends Error {}

/**
 * A Dispatcher whose every touch of the outside is a named step. `before(step, args)` may return one of `FAULTS`,
 * `effect(step, args)` is told just before a step takes effect, and `after(step, fault)` just after. Once it has
 * crashed no step has any effect, so its error handlers can save nothing.
 */
export function startProcess(setting, { before, effect, after } = {}) {
  const { storage, reports, outcomes, configs, source, daemon, now, newId } = setting;
  let hasCrashed = false;
  const step =
    (name, run) =>
    async (...args) => {
      if (hasCrashed) throw new Injected('The process is dead.');
      const fault = before?.(name, args);
      hasCrashed = fault === 'crash before' || fault === 'crash after';
      if (fault === 'crash before' || fault === 'failure') throw new Injected(`${fault}: ${name}`);
      effect?.(name, args);
      const result = await run(...args);
      after?.(name, fault);
      if (fault) throw new Injected(`${fault}: ${name}`);
      return result;
    };

  const steppedWriter = (writer) => ({
    read: step('read', () => writer.read()),
    requireWriteAccess: (ticket) => writer.requireWriteAccess(ticket),
    changeTicket: step('changeTicket', (...args) => writer.changeTicket(...args)),
    editMap: step('editMap', (edit) => writer.editMap(edit)),
    createTicket: step('createTicket', (...args) => writer.createTicket(...args)),
    claimForDispatch: step('claim', (ticket, claim) => writer.claimForDispatch(ticket, claim)),
  });
  const steppedTracker = (tracker) => ({
    location: tracker.location,
    mapHandle: tracker.mapHandle,
    roots: tracker.roots,
    read: step('read', () => tracker.read()),
    change: (work) => tracker.change((writer) => work(steppedWriter(writer))),
  });
  const steppedSource = {
    scopeName: source.scopeName,
    check: () => source.check(),
    read: step('read', async (bound) => {
      const reading = await source.read(bound);
      const maps = reading.maps.map((map) => ({ ...map, tracker: steppedTracker(map.tracker) }));
      return { ...reading, maps };
    }),
  };
  const calls = ['sessions', 'workspaces', 'createWorkspace', 'startSession', 'send'];
  const connection = { ...daemon, ...Object.fromEntries(calls.map((name) => [name, step(name, daemon[name])])) };
  const write = (copy, bytes) => step(copy === 'current' ? 'save' : 'keep', storage.write)(copy, bytes);

  return {
    ledger: new Ledger({ ...storage, write }),
    reports: { ...reports, update: step('report', reports.update) },
    outcomes: { ...outcomes, update: step('remember', outcomes.update) },
    configs: { ...configs, get: step('config', configs.get) },
    sourceFor: async () => steppedSource,
    runnerFor: async () => ({ connect: step('connect', async () => connection) }),
    launcher: async () => '/bin/wayfinder',
    now,
    newId,
  };
}
