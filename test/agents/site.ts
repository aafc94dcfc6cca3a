/** A checkout with an uncommitted map, worked by a real agent through the built command line. */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { initRepository, makeScratchFolder, removeFolder } from '../../scripts/lib/scratch.mjs';
import { readProposal } from '../../src/format/packets/outcome-packets';
import { StoredSession } from '../../src/runners/builtin/session-store';
import { readLog } from '../../src/runners/builtin/turn-log';
import { stopTurn } from '../../src/runners/builtin/turns';
import { LocalTracker } from '../../src/trackers/local/local-tracker';
import { concludeTicket } from '../support/operations';
import { findTicket } from '../../src/app/find-ticket';
import { eventually } from '../support/eventually';
import { map, ticket } from '../unit/reader/samples';
import { BUILD, EFFORT, execute, NO_SKILLS, TICKETS, writeFiles } from '../unit/worker/site';
import { AGENT, setUpAgent } from './agent';
import { startScriptedModel } from './scripted-model';

const TURN_WITHIN_MS = 180_000;

export const [RENT, SITE] = ['issues/01.md', 'issues/02.md'];

async function openSite(script, files) {
  const agentFolder = process.env.WAYFINDER_TEST_AGENT_FOLDER;
  assert.ok(agentFolder, 'Use `npm run test:agents`, which installs the agent.');
  const root = makeScratchFolder();
  const [checkout, state, home] = ['shop', 'state', 'home'].map((name) => join(root, name));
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
    // The agent unpacks libraries there, and leaves them.
    TMPDIR: root,
    ...setUpAgent(home, model.url),
  };
  const mapPath = join(effort, 'map.md');
  const site = {
    model,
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
      return { ...session.read(), started: tick.started };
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
        await model.close();
        removeFolder(root);
      }
    },
  };
  return site;
}

/** `files` are committed, and so are in each worktree. */
export function agentTest(title, { script, files = {} }, work) {
  it(title, async () => {
    const site = await openSite(script, files);
    try {
      await work(site);
    } finally {
      await site.close();
    }
  });
}
