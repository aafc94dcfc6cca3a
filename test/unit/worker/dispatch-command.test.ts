import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { eventually } from '../../support/eventually';
import { git } from '../paseo/daemon';
import { BUILD, filesUnder, PREREQUISITE, siteTest, TICKETS, writeFiles } from './site';

const chain = { tickets: [TICKETS.task, `${TICKETS.research}\nBlocked by: 01`] };

async function whileRunning(site, work) {
  const child = spawn(process.execPath, [join(BUILD, 'cli.js'), 'dispatch', '--state', site.state], { env: site.env });
  const ended = once(child, 'close');
  let said = '';
  child.stdout.on('data', (data) => (said += data));
  try {
    await work((pattern) => eventually(() => assert.match(said, pattern)));
  } finally {
    child.kill();
    await ended;
  }
}

describe('wayfinder dispatch', () => {
  siteTest('--once starts the frontier, and a second run starts nothing', chain, async (site) => {
    site.configure();
    const { state, started, waiting, bindings } = await site.tick();
    assert.deepEqual([state, started, waiting.map(({ title }) => title)], ['ran', ['issues/01.md'], ['Ticket 2']]);
    assert.deepEqual([bindings[0].phase, bindings[0].agentId], ['active', site.paseo.agents[0].id]);
    assert.match(site.read('issues/01.md'), /Status: claimed/);
    const { out } = await site.run(['dispatch', '--once']);
    assert.match(out, /1 of 2 running\n {2}Ticket 1: active/);
    assert.deepEqual([site.paseo.agents.length, site.paseo.agents[0].prompts.length], [1, 1]);
  });

  siteTest('--dry-run says what would start, even while off, and writes nothing', chain, async (site) => {
    site.configure({ enabled: false });
    const before = filesUnder(site.root);
    assert.equal((await site.tick()).state, 'off');
    assert.deepEqual(site.paseo.hellos, []);
    const { code, out } = await site.run(['dispatch', '--dry-run']);
    assert.deepEqual([code, out.includes('would start issues/01.md')], [0, true]);
    assert.deepEqual(filesUnder(site.root), before);
    assert.deepEqual([site.paseo.agents, site.paseo.workspaces], [[], []]);
  });

  siteTest('left running, takes up a checkout that is set up later, and follows its map', chain, async (site) => {
    const other = join(site.root, 'annex');
    const scope = { kind: 'local', map: join(other, 'map.md'), branch: 'main' };
    const off = { enabled: false, checkout: other, scope, runner: site.runner };
    writeFiles(site.state, { 'dispatch.json': JSON.stringify({ [other]: off }) });
    await whileRunning(site, async (says) => {
      await says(/annex: off/);
      site.configure({ enabled: false });
      await says(/shop: off/);
      site.configure();
      await says(/started issues\/01\.md/);
      await site.report(site.paseo.agents[0], PREREQUISITE);
      await says(/started issues\/02\.md/);
    });
  });

  siteTest('left running, starts a dependent when its blocker is resolved', chain, async (site) => {
    site.configure();
    await whileRunning(site, async (says) => {
      await says(/started issues\/01\.md/);
      assert.equal((await site.report(site.paseo.agents[0], PREREQUISITE)).outcome, 'TICKET_RESOLVED');
      await says(/started issues\/02\.md/);
    });
    const [first, second, ...others] = site.paseo.agents;
    assert.deepEqual([first.prompts.length, others], [1, []]);
    assert.match(second.prompts[0], /Counted the shelves/);
  });

  siteTest('shows bad configuration, and guesses nothing', chain, async (site) => {
    const fails = async (exitCode, why) => {
      const { code, out, err } = await site.run(['dispatch', '--once']);
      assert.match(out + err, why);
      assert.equal(code, exitCode);
    };
    await fails(2, /has not been set up.*dispatch\.json/);
    writeFiles(site.state, { 'dispatch.json': '{ "half' });
    await fails(1, /dispatch\.json cannot be read/);
    site.configure({ capacity: 0, prefix: 'Way Finder' });
    await fails(1, /capacity: .*prefix: /);
    assert.deepEqual(site.paseo.hellos, []);
    site.configure({ runner: { ...site.runner, model: 'unheard-of' } });
    await fails(1, /no model unheard-of/);
    site.configure();
    git(site.checkout, 'switch', '-c', 'other');
    await fails(0, /paused\n.*for the branch main/);
    assert.deepEqual(site.paseo.workspaces, []);
    assert.match(site.read('issues/01.md'), /Status: open/);
  });

  siteTest(
    'takes the password from the environment, and keeps it nowhere',
    { ...chain, password: 'rye-42' },
    async (site) => {
      site.configure();
      const refused = await site.run(['dispatch', '--once']);
      assert.deepEqual([refused.code, /needs a password/.test(refused.out)], [1, true]);
      site.env.PASEO_WAYFINDER_PASSWORD = 'rye-42';
      const tick = await site.tick();
      assert.equal(tick.started.length, 1);
      assert.ok(!JSON.stringify([tick, filesUnder(site.root), site.paseo.requests]).includes('rye-42'));
    },
  );
});
