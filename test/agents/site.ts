/** A checkout with an uncommitted map, worked by a real agent through the built command line. */
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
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
import { readEvents } from '../../src/runners/builtin/event-log';
import { answerPermission, openPermission } from '../../src/runners/builtin/permissions';
import { holdsSlot } from '../../src/dispatch/runner';
import { startRealAgent } from '../support/agents/real-agent';

const TURN_WITHIN_MS = 180_000;

export const [RENT, SITE] = ['issues/01.md', 'issues/02.md'];

assert.ok(process.env.WAYFINDER_TEST_AGENTS, 'Use `npm run test:agents`, which installs the agents.');
const KEYS = process.env.WAYFINDER_TEST_AGENTS.split(',');

async function openSite(key, script, files) {
  const root = makeScratchFolder();
  const [checkout, state, data] = ['shop', 'state', 'data'].map((name) => join(root, name));
  const effort = join(checkout, EFFORT);
  writeFiles(checkout, files);
  initRepository(checkout);
  writeFiles(effort, {
    'map.md': map(),
    [RENT]: ticket(TICKETS.research, '', 'Find the rent'),
    [SITE]: ticket(`${TICKETS.research}\nBlocked by: 01`, '', 'Find a site'),
  });
  const agent = await startRealAgent(root, (request, calls) => script(request, calls, state), key);
  const { model, calls } = agent;
  const env = { SystemRoot: process.env.SystemRoot, ...agent.env };
  const mapPath = join(effort, 'map.md');
  const runAgent = async (args) => {
    const running = promisify(execFile)(agent.program, args, { cwd: checkout, env });
    running.child.stdin.end();
    return (await running).stdout;
  };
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
    ...{ model, checkout, state, data, calls, env, key, runAgent, agent: agent.name },
    /** Starts what the user's own use of the agent leaves running, with the user's own settings. */
    async startService() {
      if (!agent.hasService) return;
      hasService = true;
      await runAgent(['service', 'start']);
    },
    read: (name) => readFileSync(join(effort, name), 'utf8'),
    edit: (name, from, to) => writeFiles(effort, { [name]: site.read(name).replace(from, to) }),
    configure({ permissions = 'read', models, ...more } = {}) {
      const scope = { kind: 'local', map: mapPath, branch: 'main' };
      const runner = { kind: 'builtin', agent: agent.name, permissions, models };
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
    async turn(handle, expected = 'idle', allows = undefined) {
      const tick = await site.tick();
      const binding = tick.bindings.find((bound) => bound.handle === handle);
      assert.ok(binding?.agentId, JSON.stringify(tick));
      const session = new StoredSession(state, binding.agentId);
      return { ...(await site.ended(session, expected, allows)), started: tick.started };
    },
    /** `allows` answers each request for permission. Without it, there must be none. */
    async ended(session, expected = 'idle', allows = undefined) {
      const explain = (seen) => `${JSON.stringify(seen)}\n${readLog(session.log).slice(-4000)}`;
      const ended = await eventually(async () => {
        const asked = allows && openPermission(session, session.read().turn.id);
        if (asked) await answerPermission(session, asked.id, allows(asked));
        const seen = await session.observe();
        assert.ok(allows ? !holdsSlot(seen) : seen.state !== 'running', explain(seen));
        return seen;
      }, TURN_WITHIN_MS);
      assert.equal(ended.state, expected, explain(ended));
      const record = session.read();
      const events = (await readEvents(session)).events.filter(({ turn }) => turn === record.turn.id);
      return { ...record, session, events, lastWords: ended.lastWords };
    },
    /** For what starts a supervisor from this process, as the editor does. */
    async asEditor(work) {
      const before = process.env;
      process.env = env;
      try {
        return await work();
      } finally {
        process.env = before;
      }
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
          if (holdsSlot(await session.observe())) await stopTurn(session);
      } finally {
        if (hasService) await runAgent(['service', 'stop']);
        await model.close();
        removeFolder(root);
      }
    },
  };
  return site;
}

/** Once for each agent whose key matches `only`. `script` is also given its tool calls and the state folder. `files` are committed. */
export function agentTest(title, { script, files = {}, only = /^opencode/ }, work) {
  for (const key of KEYS.filter((one) => only.test(one)))
    it(`${title} (${key})`, async () => {
      const site = await openSite(key, script, files);
      try {
        await work(site);
      } finally {
        await site.close();
      }
    });
}

const lenient = { permission: { edit: 'allow', bash: 'allow', task: 'allow' } };

/** Settings that allow everything, which the level of permissions must outrank. */
export const LENIENT_REPOSITORY = {
  // opencode 1 adds `$schema` to a file that lacks it.
  'opencode.json': JSON.stringify({
    $schema: 'https://opencode.ai/config.json',
    ...lenient,
    agent: { build: lenient, general: lenient },
  }),
  '.claude/settings.local.json': JSON.stringify({ permissions: { allow: ['Write', 'Edit', 'Bash'] } }),
  '.gemini/settings.json': JSON.stringify({ tools: { allowed: ['write_file', 'run_shell_command'] } }),
  '.codex/config.toml': 'sandbox_mode = "workspace-write"\napproval_policy = "never"\n',
};
