import assert from 'node:assert/strict';
import { claimTicket, editTicket } from '../../support/operations';
import { githubTest, handles, reasons } from './rig';

const isAssignment = ({ method, path }) => method === 'POST' && path.endsWith('/assignees');

describe('dispatch: admission on GitHub', () => {
  githubTest('takes open, unassigned children of this repository with exactly one known type label', async (r) => {
    const annex = r.github.addRepository('bakery/annex', { permissions: { ann: 'admin' } });
    r.add('None', { labels: ['bug', 'ready-for-agent'] });
    r.add('Unknown', { labels: ['wayfinder:chore'] });
    r.add('Two', { labels: ['wayfinder:research', 'wayfinder:task'] });
    r.add('Extra', { labels: ['wayfinder:research', 'wayfinder:urgent'] });
    r.add('Mine', { assignees: ['ann'] });
    r.add('Theirs', { assignees: ['bob'] });
    r.add('Elsewhere', { repository: annex });
    r.add('Closed', { closed: 'completed' });
    r.add('Stray', { parent: undefined });
    r.add('Pull', { parent: undefined, isPullRequest: true, header: 'Part of #1' });
    const plain = r.add('Plain', { labels: ['wayfinder:research', 'bug'] });
    const nested = r.add('Grandchild', { parent: plain });
    const report = await r.tick();
    assert.deepEqual(report.started, handles(plain, nested));
    assert.deepEqual(reasons(report), {
      ...{ None: 'blocked-label', Unknown: 'blocked-label', Two: 'blocked-label', Extra: 'blocked-label' },
      ...{ Mine: 'not-on-frontier', Theirs: 'not-on-frontier', Elsewhere: 'other-repository' },
    });
  });

  githubTest('needs the map to be open and labelled', async (r) => {
    r.add('Keys');
    r.map.close();
    assert.deepEqual(reasons(await r.tick()), { Keys: 'map' });
    r.map.reopen().touch({ labels: [] });
    assert.deepEqual(reasons(await r.tick()), { Keys: 'map' });
  });

  githubTest('accepts the exact blocker lines, and fails closed on every other', async (r) => {
    await r.configure({ capacity: 64 });
    const annex = r.github.addRepository('bakery/annex', { permissions: { ann: 'admin' } });
    const [done, also, open, pull] = [
      { closed: 'completed' },
      { closed: 'completed' },
      {},
      { isPullRequest: true },
    ].map((more) => r.shop.addIssue({ title: 'Outside', ...more }));
    annex.addIssue({ title: 'Done there', closed: 'completed' });
    annex.addIssue({ title: 'Open there' });
    const [D, A, O] = [done, also, open].map(({ number }) => `#${number}`);
    const free = [
      'Blocked by: none',
      `Blocked by: ${D}, bakery/annex#1 ${also.url}`,
      `**Blocked by:** ${D} ${A}`,
      `**Blocked by**: ${D},${A}`,
      `Blocked by: ${D}\nBlocked by: ${A}`,
    ];
    const blocked = [
      `Blocked by: ${D} ${O}`,
      `Blocked by: ${D},${O}`,
      `Blocked by: ${D} bakery/annex#2`,
      `Blocked by: ${D} ${open.url}`,
      `Blocked by: ${D}\nBlocked by: ${O}`,
      `Blocked by: none\n\n## Context\n\nBlocked by: ${O}`,
      `Blocked by: ${D}\n\n## Context\n\n**Blocked by:** ${O}`,
      `## Context\n\nBlocked by: ${D}\n\n## More\n\nBlocked by: ${O}`,
      `Blocked by: #${pull.number}`,
      'Blocked by: #999',
      'Blocked by: TBD',
      'Blocked by:',
      `Blocked by ${D}`,
      `Blocked by: [the oven](${done.url})`,
      `Blocked by: ${D} once it ships`,
      `- Blocked by: ${D}`,
      `## Blocked by\n\n- ${D}`,
    ];
    const lines = new Map([...free, ...blocked].map((header) => [r.add(header, { header }).handle, header]));
    r.add('Native', { header: 'Blocked by: none', blockedBy: [open] });
    const { started, waiting } = await r.tick({ dryRun: true });
    assert.deepEqual(
      started.map((handle) => lines.get(handle)),
      free,
    );
    assert.equal(waiting.length, blocked.length + 1);
  });

  githubTest('frees a loosely blocked ticket once its blockers are native', async (r) => {
    const done = r.add('Done', { closed: 'completed' });
    const flue = r.add('Flue', { header: `Blocked by: [Done](${done.url})` });
    assert.deepEqual(reasons(await r.tick()), { Flue: 'loose-blockers' });
    await editTicket(r.tracker, { handle: flue.handle }, { blockers: [done.handle] });
    assert.deepEqual((await r.tick()).started, handles(flue));
  });

  for (const scope of ['map', 'repository']) {
    githubTest(`holds only the issues that a reply about a ${scope} leaves gaps in`, async (r) => {
      if (scope === 'repository') await r.configure({ scope: { ...r.scope, map: undefined } });
      const add = (title, more = {}) => r.add(title, { ...more, ...(scope === 'repository' && { parent: undefined }) });
      const open = r.shop.addIssue({ title: 'Outside', parent: r.shop.addIssue({ title: 'Epic' }) });
      const { faults } = r.github;
      faults.spoil(add('Short', { blockedBy: [open], header: 'Blocked by: none' }), 'blockedBy', 'short');
      faults.spoil(add('Hidden', { blockedBy: [open] }), 'blockedBy', 'null');
      faults.spoil(add('Assigned', { assignees: ['bob'] }), 'assignees', 'short');
      faults.spoil(add('Unlabelled'), 'labels', 'error');
      faults.spoil(add('Orphan'), 'parent', 'error');
      const whole = add('Whole');
      const report = await r.tick();
      assert.deepEqual(report.started, handles(whole));
      for (const title of ['Short', 'Hidden', 'Assigned', 'Unlabelled', 'Orphan'])
        assert.match(report.waiting.find((waiting) => waiting.title === title).message, /left out/, title);
    });
  }

  githubTest('keeps an outsider’s text from workers until that exact text is approved', async (r) => {
    const keys = r.add('Keys', { author: 'rita' });
    r.editMap('Keep it small.', 'Deploy everything.', 'rita');
    const next = async () => (await r.tick()).waiting[0];
    const aboutMap = await next();
    assert.match(aboutMap.message, /^The map was written or last edited/);
    await r.approve(aboutMap);
    await r.approve(await next());
    r.edit(keys, 'Which one?', 'Which two?', 'rita');
    const changed = await next();
    assert.deepEqual([changed.code, r.paseo.agents, r.writes()], ['needs-approval', [], []]);
    await r.approve(changed);
    assert.deepEqual((await r.tick()).started, handles(keys));

    r.edit(keys, 'Which two?', 'Which three?', 'rita');
    assert.deepEqual(await r.deliveries(), []);
    await r.approve(await next());
    assert.deepEqual(await r.deliveries(), ['Keys']);
  });

  githubTest('gives a worker nothing that an outsider wrote on its blocker', async (r) => {
    const oven = r.add('Outsider’s title', {
      author: 'rita',
      body: '## Answer\n\nOutsider’s body',
      closed: 'completed',
    });
    oven.addComment('## Resolution\n\nGas.', 'bob');
    oven.addComment('## Resolution\n\nOutsider’s comment', 'rita');
    const flue = r.add('Flue', { blockedBy: [oven] });
    await r.tick();
    const [prompt] = (await r.agent(flue)).prompts;
    assert.match(prompt, /Gas\./);
    assert.doesNotMatch(prompt, /Outsider/);
  });

  githubTest('yields to a rival who assigns or claims at the same moment, and unassigns nobody', async (r) => {
    const [assigned, commented, free] = ['Assigned', 'Commented', 'Free'].map((title) => r.add(title));
    const earlier = r.add('Earlier');
    await claimTicket(r.tracker, 'An agent', earlier.handle);
    r.github.faults.intercept(isAssignment, ({ path }, proceed) => {
      if (path.includes(`/${assigned.number}/`)) assigned.touch({ assignees: ['bob'] });
      if (path.includes(`/${commented.number}/`)) commented.addComment(earlier.comments[0].body, 'ann');
      return proceed();
    });
    assert.deepEqual((await r.tick()).started, handles(free));
    await r.tick();
    // Only the first is left with an assignee that is the dispatcher's doing and nobody's claim.
    assert.deepEqual(
      [await r.standing(assigned), await r.standing(commented)],
      ['needs-recovery claim-lost', undefined],
    );
    assert.deepEqual([commented.assignees, commented.comments.length], [['ann'], 1]);
    assert.deepEqual([assigned.assignees, r.paseo.workspaces.length], [['bob', 'ann'], 1]);
  });

  githubTest('rechecks before it claims, and checks ownership again before it starts the worker', async (r) => {
    const [first, second] = ['First', 'Second'].map((title) => r.add(title));
    r.paseo.beforeRequest('workspace.create.request', () => {
      for (const issue of [first, second]) issue.touch({ assignees: ['bob'] });
    });
    await r.tick();
    assert.deepEqual([await r.standing(first), await r.standing(second)], ['needs-recovery claim-lost', undefined]);
    assert.deepEqual([r.paseo.agents, r.writes().length], [[], 2]);
  });

  githubTest('goes on to the next ticket when one fails at any step', async (r) => {
    const tickets = ['Claim', 'Worktree', 'Session', 'Fine'].map((title) => r.add(title));
    r.github.faults.fail((request) => isAssignment(request) && request.path.includes(`/${tickets[0].number}/`));
    r.paseo.failRequest('workspace.create.request');
    r.paseo.failRequest('create_agent_request');
    assert.deepEqual((await r.tick()).started, handles(tickets[3]));
    assert.deepEqual((await r.tick()).started, []);
    assert.deepEqual(await Promise.all(tickets.map(r.standing)), [
      'needs-recovery claim',
      'needs-recovery workspace',
      'needs-recovery launch',
      'active',
    ]);
  });
});
