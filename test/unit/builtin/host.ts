/** The built-in runner on a real checkout, with the built command line as its supervisor and agent.mjs as its agent. */
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { builtinRunner } from '../../../src/runners/builtin/builtin-runner';
import { StoredSession } from '../../../src/runners/builtin/session-store';
import { isRunning, markOf } from '../../../src/system/processes';
import { eventually } from '../../support/eventually';
import { git, newSession, newWorkspace } from '../paseo/daemon';

export const BUILD = join(__dirname, '../../../dist');
export const CLI = join(BUILD, 'cli.js');

export function openHost() {
  const root = realpathSync.native(mkdtempSync(join(tmpdir(), 'wayfinder-builtin-')));
  const [checkout, state, control] = ['shop', 'the state', 'control'].map((name) => join(root, name));
  [checkout, control].forEach((folder) => mkdirSync(folder));
  const { XDG_DATA_HOME: dataBefore } = process.env;
  process.env.XDG_DATA_HOME = join(root, 'data');
  git(checkout, 'init', '-b', 'main');
  git(checkout, 'commit', '--allow-empty', '-m', 'Begin');
  const command = [process.execPath, join(__dirname, 'agent.mjs'), control];
  const settings = { kind: 'builtin', agent: 'custom', command, permissions: 'read', models: {} };
  const orders = new Map();

  const tell = (name, value) => {
    writeFileSync(join(control, 'partial'), JSON.stringify(value));
    renameSync(join(control, 'partial'), join(control, name));
  };
  const calls = () =>
    existsSync(join(control, 'calls'))
      ? readFileSync(join(control, 'calls'), 'utf8')
          .split('\n')
          .slice(0, -1)
          .map((line) => JSON.parse(line))
      : [];
  const stored = (id) => new StoredSession(state, id);
  const stateOf = async (id) => (await stored(id).observe()).state;
  const becomes = (id, wanted) =>
    eventually(async () => {
      const session = await stored(id).observe();
      assert.equal(session.state, wanted);
      return session;
    });
  /** What the agent of the session's present turn was called with, once it has said. */
  const callOf = (id) =>
    eventually(() => {
      const call = calls().find(({ pid }) => pid === stored(id).read().turn.agent?.pid);
      assert.ok(call, 'The agent has not begun.');
      return call;
    });
  const order = ({ pid }, what) => {
    const count = orders.get(pid) ?? 0;
    orders.set(pid, count + 1);
    tell(`order-${pid}-${count}`, what);
  };
  const endTurn = async (id, what, wanted) => {
    order(await callOf(id), what);
    return becomes(id, wanted);
  };
  const connect = (more = {}) =>
    builtinRunner({ settings, checkout, stateFolder: state, cli: async () => CLI, ...more }).connect();

  return {
    ...{ root, checkout, state, settings, calls, stored, stateOf, becomes, callOf, order, endTurn, connect },
    setHabits: (habits) => tell('habits', habits),
    finishTurn: (id) => endTurn(id, { exit: 0 }, 'idle'),
    failTurn: (id, why) => endTurn(id, { say: `${why}\n`, exit: 1 }, 'failed'),
    async promptsOf(id) {
      const { cwd } = await callOf(id);
      return calls().flatMap((call) => (call.cwd === cwd ? call.prompt : []));
    },
    async start(more = {}, options = {}) {
      const runner = await connect(options);
      const workspace = await runner.createWorkspace(newWorkspace('work-1'));
      const { id } = await runner.startSession(newSession(workspace, more));
      return { runner, workspace, id };
    },
    /** Runs the built command line to its end. */
    async run(args, env = {}) {
      const options = { cwd: checkout, env: { ...process.env, ...env }, stdio: ['ignore', 'pipe', 'pipe'] };
      const child = spawn(process.execPath, [CLI, ...args, '--state', state], options);
      const [out, err, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
      return { code, said: out + err };
    },
    async close() {
      const sessions = await StoredSession.all(state);
      const pids = calls().flatMap(({ pid, child }) => [pid, child ?? []].flat());
      const marks = pids.map((pid) => markOf(pid));
      rmSync(control, { recursive: true, maxRetries: 5 });
      await eventually(async () => {
        assert.deepEqual(marks.filter(isRunning), []);
        // A supervisor holds the lock until its last write.
        for (const session of sessions) await session.exclusively(async () => undefined);
      });
      rmSync(root, { recursive: true, force: true, maxRetries: 5 });
      if (dataBefore === undefined) delete process.env.XDG_DATA_HOME;
      else process.env.XDG_DATA_HOME = dataBefore;
    },
  };
}

export function hostTest(title, work, { isSkipped = false } = {}) {
  (isSkipped ? it.skip : it)(title, async () => {
    const host = openHost();
    try {
      await work(host);
    } finally {
      await host.close();
    }
  });
}
