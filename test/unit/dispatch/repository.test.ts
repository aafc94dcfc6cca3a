import assert from 'node:assert/strict';
import { join } from 'node:path';
import { adoptSession } from '../../../src/dispatch/actions';
import { locateTickets } from '../../../src/dispatch/source';
import { newBinding } from '../../../src/dispatch/new-binding';
import { revisionOf } from '../../../src/dispatch/snapshot';
import { runTick } from '../../../src/dispatch/tick';
import { countRequests } from '../github/shop';
import { DONE, githubTest, handles, newCheckout, reasons } from './rig';

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const wholeRepository = (r) => r.configure({ scope: { ...r.scope, map: undefined } });
const LOOSE = { parent: undefined };

describe('dispatch: large maps and whole repositories', () => {
  githubTest('reads a map’s children page by page', async (r) => {
    times(104, (at) => r.add(`Done ${at}`, { closed: 'completed' }));
    const last = r.add('Last');
    assert.deepEqual((await r.tick()).started, handles(last));
  });

  githubTest('reads every issue of a repository, each once, and no pull request', async (r) => {
    await wholeRepository(r);
    const child = r.add('Child');
    const mentioned = r.add('Mentioned', { ...LOOSE, header: 'Part of #1' });
    r.add('Pull', { ...LOOSE, isPullRequest: true });
    times(110, (at) => r.add(`Bug ${at}`, { ...LOOSE, labels: ['bug'] }));
    const last = r.add('Last', LOOSE);
    const { started, waiting } = await r.tick();
    assert.deepEqual(started, handles(child, mentioned, last));
    assert.deepEqual(
      waiting.map(({ code }) => code),
      times(110, () => 'blocked-label'),
    );
    assert.match((await r.agent(mentioned)).prompts[0], /Open a bakery/);
  });

  githubTest('does not take a closed map’s tickets for loose ones', async (r) => {
    await wholeRepository(r);
    r.add('Child');
    r.add('Mentioned', { ...LOOSE, header: 'Part of #1' });
    const listed = r.add('Listed', LOOSE);
    r.map.edit(`${r.map.body}\n## Tickets\n\n- [ ] #${listed.number}\n`).close();
    assert.deepEqual((await r.tick()).started, []);
  });

  for (const [how, addTicket] of Object.entries({
    'as a sub-issue': (r) => r.add('Keys'),
    'by its own line': (r) => r.add('Keys', { ...LOOSE, header: 'Part of #1' }),
    'by the task list': (r) => {
      const keys = r.add('Keys', LOOSE);
      r.map.edit(`${r.map.body}\n## Tickets\n\n- [ ] #${keys.number}\n`);
      return keys;
    },
  })) {
    githubTest(`says why a ticket that belongs to a closed map ${how} does not start`, async (r) => {
      await wholeRepository(r);
      const keys = addTicket(r);
      r.map.close();
      const { started, waiting } = await r.tick();
      assert.deepEqual(
        [started, waiting.map(({ title, message }) => [title, message])],
        [[], [['Keys', 'The map is closed.']]],
      );
      keys.close();
      assert.equal(await countRequests(r.github, r.tick), 2);
    });
  }

  githubTest('follows a loose issue as it closes, reopens and is transferred', async (r) => {
    await wholeRepository(r);
    const keys = r.add('Keys', LOOSE);
    const door = r.add('Door', { ...LOOSE, blockedBy: [keys] });
    await r.tick();
    await r.report(keys, DONE);
    r.endTurns();
    assert.deepEqual((await r.tick()).started, handles(door));
    assert.match((await r.agent(door)).prompts[0], /It is done/);
    assert.deepEqual([await r.deliveries(), await r.standing(keys)], [[], 'closed']);
    keys.reopen();
    assert.deepEqual(await r.deliveries(), ['Keys', 'Door']);
    door.transfer(r.github.addRepository('bakery/annex', { permissions: { ann: 'admin' } }));
    assert.deepEqual([await r.deliveries(), await r.standing(door)], [[], 'needs-recovery ticket']);
    assert.equal(r.paseo.agents.length, 2);
  });

  githubTest('leaves alone the bindings of what cannot be read, and works the rest', async (r) => {
    await wholeRepository(r);
    const [child, loose] = [r.add('Child'), r.add('Loose', LOOSE)];
    const failing = (text) => r.github.faults.fail(({ body }) => body?.query?.includes(text));
    const mend = failing('above: parent');
    assert.deepEqual((await r.tick()).started, handles(child));
    mend();
    failing('query Map(');
    const { started, notes } = await r.tick();
    assert.deepEqual([started, notes.length, await r.standing(child)], [handles(loose), 1, 'active']);
  });

  githubTest('is not stopped by a child in a repository that another checkout dispatches', async (r) => {
    const annex = r.github.addRepository('bakery/annex', { permissions: { ann: 'admin' } });
    const plan = annex.addIssue({ title: 'Annex', body: r.map.body, labels: ['wayfinder:map'] });
    const keys = r.add('Keys');
    r.add('Shared', { parent: plan });
    assert.deepEqual((await r.tick()).started, handles(keys));
    const checkout = newCheckout(join(r.root, 'annex'));
    await r.dispatcher.configs.put({ ...r.config, checkout, scope: { ...r.scope, name: 'annex', map: plan.number } });
    assert.equal(reasons(await runTick(r.dispatcher, checkout)).Shared, 'other-repository');
  });

  githubTest('spends at most three requests on an idle tick over 100 bound tickets', async (r) => {
    const outside = r.shop.addIssue({ title: 'Outside', closed: 'completed' });
    outside.addComment('## Resolution\n\nGas.', 'bob');
    const issues = times(100, (at) => r.add(`T${at}`, { assignees: ['ann'], blockedBy: at < 40 ? [outside] : [] }));
    issues.forEach((issue, at) => issue.addComment('Working on it.', ['ann', 'bob', `visitor${at}`][at % 3]));

    // One real adoption, and the rest after its pattern, spare a hundred worktrees.
    const workspace = r.paseo.addWorkspace({ cwd: r.checkout });
    const session = r.paseo.addAgent({ status: 'idle', workspaceId: workspace.id });
    const adopted = await adoptSession(r.dispatcher, r.checkout, await r.key(issues[0]), session.id);
    const config = await r.dispatcher.configs.get(r.checkout);
    const source = await r.dispatcher.sourceFor(config);
    const { maps } = await source.read([]);
    await r.dispatcher.ledger.open(async (locked) => {
      for (const [located] of [...locateTickets(maps).values()].slice(1)) {
        const made = newBinding(
          { config, source, runner: { identity: adopted.runner }, dispatcher: r.dispatcher },
          located,
          'ann',
        );
        const { id } = r.paseo.addAgent({ status: 'idle' });
        await locked.save(made, { ...revisionOf(located, made), phase: 'active', agentId: id, sessionState: 'idle' });
      }
    });

    await r.skipReminders();
    const fresh = r.newDispatcher();
    const idleTick = () => countRequests(r.github, () => runTick(fresh, r.checkout));
    assert.deepEqual([await idleTick(), await idleTick()], [2, 2]);
    await r.report(issues[0], DONE);
    assert.deepEqual(await r.deliveries(), []);
    const phases = (await r.dispatcher.ledger.bindings()).map(({ phase }) => phase);
    assert.deepEqual(phases, ['closed', ...times(99, () => 'active')]);
  });
});
