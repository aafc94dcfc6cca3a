/** A checkout with an uncommitted map, worked by a real agent through the built command line. */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { initRepository, makeScratchFolder, removeFolder } from '../../scripts/lib/scratch.mjs';
import { readProposal } from '../../src/format/packets/outcome-packets';
import { StoredSession } from '../../src/runners/builtin/session-store';
import { readLog } from '../../src/runners/builtin/turn-log';
import { stopTurn } from '../../src/runners/builtin/turns';
import { moveWorktrees } from '../../src/runners/builtin/move-worktrees';
import { Worktrees } from '../../src/runners/builtin/worktrees';
import { LocalTracker } from '../../src/trackers/local/local-tracker';
import { concludeTicket } from '../support/operations';
import { findTicket } from '../../src/app/find-ticket';
import { eventually } from '../support/eventually';
import { map, ticket } from '../unit/reader/samples';
import { BUILD, EFFORT, execute, NO_SKILLS, TICKETS, writeFiles } from '../unit/worker/site';
import { AGENT, callsOf, serviceCommand, setUpAgent } from './agent';
import { startScriptedModel } from './scripted-model';

const TURN_WITHIN_MS = 180_000;

export const [RENT, SITE] = ['issues/01.md', 'issues/02.md'];

assert.ok(process.env.WAYFINDER_TEST_AGENT_FOLDERS, 'Use `npm run test:agents`, which installs the agent.');
const FOLDERS = JSON.parse(process.env.WAYFINDER_TEST_AGENT_FOLDERS);

async function openSite(version, script, files) {
  const agentFolder = FOLDERS[version];
  const root = makeScratchFolder();
  const [checkout, state, home, data] = ['shop', 'state', 'home', 'data'].map((name) => join(root, name));
  const effort = join(checkout, EFFORT);
  writeFiles(checkout, files);
  initRepository(checkout);
  writeFiles(effort, {
    'map.md': map(),
    [RENT]: ticket(TICKETS.research, '', 'Find the rent'),
    [SITE]: ticket(`${TICKETS.research}\nBlocked by: 01`, '', 'Find a site'),
  });
  const model = await startScriptedModel(script);
  const env = {
    PATH: agentFolder + delimiter + process.env.PATH,
    SystemRoot: process.env.SystemRoot,
    HOME: home,
    USERPROFILE: home,
    XDG_DATA_HOME: data,
    // The agent unpacks libraries there, and leaves them.
    TMPDIR: root,
    ...setUpAgent(home, model.url),
  };
  const mapPath = join(effort, 'map.md');
  const runAgent = (args) => execute(join(agentFolder, AGENT), args, { cwd: checkout, env });
  let hasService = false;
  const site = {
    async maintain() {
      const before = process.env.XDG_DATA_HOME;
      process.env.XDG_DATA_HOME = data;
      try {
        return await moveWorktrees(new Worktrees(state, checkout), await StoredSession.all(state));
      } finally {
        if (before === undefined) delete process.env.XDG_DATA_HOME;
        else process.env.XDG_DATA_HOME = before;
      }
    },
    ...{ model, checkout, state, data, calls: callsOf(version) },
    /** Starts what the user's own use of the agent leaves running, with the user's own settings. */
    async startService() {
      const args = serviceCommand(version, 'start');
      if (!args) return;
      hasService = true;
      const { code, out, err } = await runAgent(args);
      assert.equal(code, 0, out + err);
    },
    read: (name) => readFileSync(join(effort, name), 'utf8'),
    edit: (name, from, to) => writeFiles(effort, { [name]: site.read(name).replace(from, to) }),
    configure({ permissions = 'read', ...more } = {}) {
      const scope = { kind: 'local', map: mapPath, branch: 'main' };
      const runner = { kind: 'builtin', agent: AGENT, permissions };
      const config = { enabled: true, checkout, scope, runner, skills: NO_SKILLS, ...more };
      writeFiles(state, { 'dispatch.json': JSON.stringify({ [checkout]: config }) });
    },
    async tick() {
      const args = [join(BUILD, 'cli.js'), 'dispatch', '--once', '--json', '--state', state];
      const { code, ticks, out, err } = await execute(process.execPath, args, { cwd: checkout, env });
      assert.equal(code, 0, out + err);
      return ticks[0];
    },
    /** Ticks, and waits for the ticket's turn, which has outlived the command, to end as expected. */
    async turn(handle, expected = 'idle') {
      const tick = await site.tick();
      const binding = tick.bindings.find((bound) => bound.handle === handle);
      assert.ok(binding?.agentId, JSON.stringify(tick));
      const session = new StoredSession(state, binding.agentId);
      const explain = (seen) => `${JSON.stringify(seen)}\n${readLog(session.log)}`;
      const ended = await eventually(async () => {
        const seen = await session.observe();
        assert.notEqual(seen.state, 'running', explain(seen));
        return seen;
      }, TURN_WITHIN_MS);
      assert.equal(ended.state, expected, explain(ended));
      return { ...session.read(), started: tick.started, lastWords: ended.lastWords };
    },
    /** As a person does in the editor. */
    async accept(handle) {
      const tracker = new LocalTracker(mapPath);
      const { proposal } = findTicket(await tracker.read(), handle);
      const request = { handle, actor: { kind: 'person', name: 'Ann' }, by: { proposal } };
      await concludeTicket(tracker, request, { ...readProposal(proposal, 'evidence'), parent_verification: 'passed' });
    },
    async close() {
      try {
        for (const session of await StoredSession.all(state))
          if ((await session.observe()).state === 'running') await stopTurn(session);
      } finally {
        if (hasService) await runAgent(serviceCommand(version, 'stop'));
        await model.close();
        removeFolder(root);
      }
    },
  };
  return site;
}

/** Once for each version. `script` is also given that version's tool calls. `files` are committed. */
export function agentTest(title, { script, files = {} }, work) {
  for (const version of Object.keys(FOLDERS))
    it(`${title} (${version})`, async () => {
      const site = await openSite(version, (request) => script(request, callsOf(version)), files);
      try {
        await work(site);
      } finally {
        await site.close();
      }
    });
}
