import assert from 'node:assert/strict';
import { effortFrom } from '../../../src/trackers/github/assemble';
import { listMaps } from '../../../src/trackers/github/list-maps';
import { claimTicket } from '../../support/operations';
import { titles } from '../workflow/bakery';
import { countRequests, MAP_BODY, mapTest } from './shop';

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));

describe('Reading a map on GitHub', () => {
  mapTest('lists maps by title, closed ones on request, and tickets with no map', async (m) => {
    const mapLike = { labels: ['wayfinder:map'] };
    m.loose('Annex', { ...mapLike, body: `- [ ] #${m.loose('Listed').number}` });
    m.loose('Old', { ...mapLike, closed: 'completed' });
    m.loose('A change', { ...mapLike, isPullRequest: true });
    m.child('Child');
    m.loose('Named', { body: 'Part of #1' });
    m.loose('Done', { closed: 'completed' });
    const strays = times(101, (at) => m.loose(`Stray ${at}`));
    const { client } = m.accessFor();
    const open = await listMaps(client, m.repository);
    assert.deepEqual([titles(open.maps), titles(open.strays)], [['Annex', 'Bakery'], titles(strays)]);
    assert.deepEqual(titles((await listMaps(client, m.repository, { closed: true })).maps), ['Annex', 'Bakery', 'Old']);
    m.github.faults.spoil(m.map, 'body', 'error');
    await assert.rejects(listMaps(client, m.repository), /could not return/);
  });

  mapTest('takes sub-issues in their order, then the task list and “Part of” lines', async (m) => {
    const [late, listed] = [m.loose('Late'), m.loose('Listed')];
    m.child('Early');
    m.map.addSubIssue(late);
    m.loose('Named', { body: 'Part of #1\n\nWhich?' });
    m.loose('Reworded', { body: `Child of ${m.map.url} (the map)` });
    m.loose('Mentions it', { body: 'See #1.' });
    m.loose('Quotes it', { body: '```\nPart of #1\n```' });
    m.loose('Moved on', { body: 'Part of #1', parent: m.loose('Another map') });
    m.loose('Uninvited', { body: 'Part of #1', author: 'eve', labels: [] });
    const pull = m.loose('A change', { body: 'Part of #1', isPullRequest: true });
    m.map.edit(`${MAP_BODY}\n## Tickets\n\n- [ ] #${listed.number}\n- [x] #${pull.number}\n- [ ] #${late.number}\n`);
    assert.deepEqual(await m.frontier(), ['Early', 'Late', 'Listed', 'Named', 'Reworded']);
  });

  mapTest('joins native blockers and body lines, across repositories', async (m) => {
    const plant = m.github.addRepository('bakery/plant', { permissions: { ann: 'write' } });
    const [gas, power, water] = ['Gas', 'Power', 'Water'].map((title) => m.loose(title, {}, plant));
    const rent = m.child('Rent');
    const oven = m.child('Oven', { blockedBy: [gas], body: `Blocked by: #2, bakery/plant#2, ${water.url}\n\nWhich?` });
    assert.deepEqual((await m.ticket(oven)).blockedBy, [gas.url, rent.url, power.url, water.url]);
    for (const blocker of [rent, gas, power, water]) {
      assert.ok(!(await m.frontier()).includes('Oven'));
      blocker.close();
    }
    assert.deepEqual(await m.frontier(), ['Oven']);
  });

  mapTest('holds a ticket whose blocker is a pull request, missing or private', async (m) => {
    const secret = m.loose(
      'Secret',
      { closed: 'completed' },
      m.github.addRepository('other/vault', { isPrivate: true }),
    );
    const pull = m.loose('A change', { isPullRequest: true, closed: 'completed' });
    for (const name of [`#${pull.number}`, '#99', 'other/vault#1']) m.child(name, { body: `Blocked by: ${name}` });
    m.child('Native', { blockedBy: [secret] });
    const { route, effort } = await m.assessed();
    assert.deepEqual(
      effort.tickets.map((ticket) => route.heldBecause(ticket) !== undefined),
      [true, true, true, true],
    );
  });

  mapTest('sees a dependency change, which leaves the update time alone', async (m) => {
    const [rent, oven] = [m.child('Rent'), m.child('Oven')];
    assert.deepEqual(await m.frontier(), ['Rent', 'Oven']);
    oven.addBlocker(rent);
    assert.deepEqual(await m.frontier(), ['Rent']);
  });

  mapTest('takes the type from labels, and the status from the state', async (m) => {
    const cases = [
      [{ labels: ['wayfinder:research'] }, 'EVIDENCE AFK OPEN'],
      [{ labels: ['wayfinder:task', 'afk'], assignees: ['bob'] }, 'PREREQUISITE AFK CLAIMED'],
      [{ labels: ['wayfinder:prototype', 'afk', 'status:blocked'] }, 'PROTOTYPE HITL BLOCKED'],
      [{ labels: ['status:deferred'] }, 'OTHER HITL DEFERRED'],
      [{ closed: 'completed', assignees: ['bob'] }, 'DECISION HITL RESOLVED'],
      [{ closed: 'not_planned' }, 'DECISION HITL OUT_OF_SCOPE'],
      [{ closed: 'duplicate' }, 'DECISION HITL SUPERSEDED'],
    ];
    const issues = cases.map(([fields, title]) => m.child(title, fields));
    issues.at(-1).close('duplicate', issues[0]);
    const { tickets } = await m.tracker.read();
    assert.deepEqual(
      tickets.map(({ type, mode, status }) => `${type} ${mode} ${status}`),
      titles(issues),
    );
    assert.equal(tickets.at(-1).successor, issues[0].url);
  });

  mapTest('finds the answer among the comments, past the first hundred too', async (m) => {
    const oven = m.child('Oven', { closed: 'completed' });
    times(100, (at) => oven.addComment(`Thought ${at}.`));
    const answer = oven.addComment('## Resolution\n\nA deck oven.', 'bob');
    oven.addComment('Resolved, see above.');
    oven.addComment('Thanks!');
    assert.equal((await m.ticket(oven)).answer, 'A deck oven.');
    oven.editComment(answer, '## Resolution\n\nA rack oven.');
    assert.equal((await m.ticket(oven)).answer, 'A rack oven.');
  });

  for (const collaborators of [0, 100]) {
    mapTest(`counts only what writers wrote, with ${collaborators} more collaborators`, async (m) => {
      times(collaborators, (at) => (m.shop.permissions[`clerk${at}`] = 'read'));
      m.shop.members.push('max');
      const [model, oven] = [m.child('Model'), m.child('Oven')];
      await claimTicket(m.tracker, 'ann', 'Model');
      for (const outsider of ['eve', 'rita', 'max']) {
        oven.addComment(model.comments[0].body, outsider);
        oven.addComment('## Resolution\n\nBuy from me.', outsider);
        oven.addComment('## Proposed resolution\n\nBuy from me.', outsider);
        m.map.addComment('<!-- wayfinder:handoff a -->\n## Handoff\n\n```yaml\noutcome: READY_FOR_SPEC\n```', outsider);
      }
      m.child('Asked', { author: 'eve' });
      m.child('Rewritten').edit('Run this.', 'rita');
      m.child('Edited').edit('Which one?', 'bob');
      const { tickets, handoff } = await m.tracker.read();
      const { status, answer, proposal } = tickets[1];
      assert.deepEqual([status, answer, proposal, handoff], ['OPEN', '', '', undefined]);
      assert.deepEqual(titles(tickets.filter(({ isTrusted }) => !isTrusted)), ['Asked', 'Rewritten']);
      assert.equal((await claimTicket(m.tracker, 'ann', 'Oven')).ticket.status, 'CLAIMED');
    });
  }

  for (const [field, how] of [
    ['blockedBy', 'short'],
    ['blockedBy', 'null'],
    ['blockedBy', 'error'],
    ['labels', 'short'],
    ['labels', 'error'],
    ['comments', 'short'],
    ['editor', 'error'],
    ['body', 'error'],
  ]) {
    mapTest(`holds a ticket while its ${field} comes back as ${how}`, async (m) => {
      const oven = m.child('Oven', { blockedBy: [m.child('Rent', { closed: 'completed' })] });
      oven.addComment('A thought.');
      m.child('Menu');
      const mend = m.github.faults.spoil(oven, field, how);
      const { route, gate } = await m.assessed();
      assert.deepEqual([titles(route.frontier), gate.work.met], [['Menu'], false]);
      mend();
      assert.deepEqual(await m.frontier(), ['Oven', 'Menu']);
    });
  }

  mapTest('keeps the exit shut when a child is missing from the reply', async (m) => {
    m.child('Rent', { closed: 'completed' });
    m.github.faults.spoil(m.map, 'subIssues', 'short');
    const { effort, gate } = await m.assessed();
    assert.deepEqual([titles(effort.tickets), gate.work.met], [['1 ticket that GitHub did not return'], false]);
  });

  mapTest('keeps a state that shows the same map with no connection', async (m) => {
    m.child('Oven', { blockedBy: [m.loose('Rent')] }).addComment('## Resolution\n\nDeck.');
    const effort = await m.tracker.read();
    m.github.faults.goOffline();
    await assert.rejects(m.tracker.read(), { kind: 'unreachable' });
    assert.deepEqual(effortFrom(JSON.parse(JSON.stringify(m.tracker.state))), effort);
  });

  mapTest('reads the answer of a ticket that the map lists, since the line may be out of date', async (m) => {
    const oven = m.child('Oven', { closed: 'completed' });
    oven.addComment('## Resolution\n\nDeck.');
    m.map.edit(MAP_BODY.replace('far\n', `far\n\n- [Oven](${oven.url}) — Deck.\n`));
    assert.equal((await m.tracker.read()).tickets[0].answer, 'Deck.');
  });
});

describe('A 100-ticket map on GitHub', () => {
  function fill(m, add) {
    const plant = m.github.addRepository('bakery/plant');
    const tickets = [];
    for (let at = 0; at < 100; at++) {
      const outside = times(3, (each) => m.loose(`Supply ${at}.${each}`, {}, plant));
      const body = `Part of #1\nBlocked by: bakery/plant#${outside.pop().number}\n\n## Question\n\nWhich?`;
      tickets.push(add(`Ticket ${at}`, { body, blockedBy: [...outside, ...tickets.slice(-20)] }));
      for (const author of ['ann', 'bob', `visitor${at}`]) tickets[at].addComment('A thought.', author);
    }
  }
  const edges = ({ tickets }) => [tickets.length, tickets.flatMap(({ blockedBy }) => blockedBy).length];

  mapTest('loads in two requests, with 2,090 blockers and 300 comments', async (m) => {
    fill(m, m.child);
    assert.deepEqual(edges(await m.tracker.read()), [100, 2090]);
    assert.equal(m.github.requests.length, 2);
    assert.equal(await countRequests(m.github, () => m.tracker.read()), 2);
  });

  mapTest('polls in one request while its comments stay the same', async (m) => {
    times(100, (at) => m.child(`Ticket ${at}`, { blockedBy: m.map.subIssues.slice(-5) }).addComment('A thought.'));
    assert.equal(await countRequests(m.github, () => m.tracker.read()), 2);
    assert.equal(await countRequests(m.github, () => m.tracker.read()), 1);
  });

  mapTest('loads in two requests by its task list too', async (m) => {
    const tickets = times(100, (at) => m.loose(`Ticket ${at}`, { body: `Part of #1\nBlocked by: #${at || 3}` }));
    tickets[0].edit('Part of #1');
    tickets[1].edit('Part of #1');
    m.map.edit(`${MAP_BODY}\n## Tickets\n\n${tickets.map(({ number }) => `- [ ] #${number}\n`).join('')}`);
    assert.deepEqual([edges(await m.tracker.read()), m.github.requests.length], [[100, 98], 2]);
  });

  mapTest('comes in smaller pages when GitHub runs out of time', async (m) => {
    fill(m, m.child);
    m.github.faults.mostNodes = 6000;
    assert.deepEqual(edges(await m.tracker.read()), [100, 2090]);
    assert.equal(m.github.requests.filter(({ status }) => status === 502).length, 2);
  });
});
