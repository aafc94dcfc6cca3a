import assert from 'node:assert/strict';
import { githubSources } from '../../../src/trackers/github/dispatch-source';
import { listMaps } from '../../../src/trackers/github/list-maps';
import { addTicket, ruleOutTicket } from '../../support/operations';
import { draft, titles } from '../workflow/bakery';
import { countRequests, mapTest } from './shop';

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const APP = 'baker[bot]';

function wholeRepository(m) {
  const scope = { kind: 'github', host: m.github.url, owner: 'bakery', name: 'shop' };
  return githubSources(() => m.accessFor()).open(scope, '.');
}

describe('Replies of the real GitHub', () => {
  for (const mostIssues of [30, 12]) {
    mapTest(`reads 60 tickets where a query runs out of resources after ${mostIssues} issues`, async (m) => {
      const made = times(60, (at) => m.child(`Ticket ${at}`));
      for (const ticket of made) ticket.addComment('A thought.');
      const strays = times(40, (at) => m.loose(`Stray ${at}`));
      m.github.faults.mostIssues = mostIssues;
      assert.deepEqual(await m.frontier(), titles(made));
      assert.deepEqual(titles((await listMaps(m.accessFor().client, m.repository)).strays), titles(strays));
      const { maps } = await wholeRepository(m).read([]);
      assert.deepEqual(titles(maps.at(-1).route.frontier), titles(strays));
    });
  }

  mapTest('holds what even the smallest query leaves out', async (m) => {
    times(8, (at) => m.child(`Ticket ${at}`, { closed: 'completed' }));
    m.github.faults.mostIssues = 4;
    const { effort, gate } = await m.assessed();
    assert.deepEqual([effort.tickets.at(-1).title, gate.work.met], ['2 tickets that GitHub did not return', false]);
  });

  mapTest('reads past a forbidden mention, and says that there is one', async (m) => {
    const vault = m.github.addRepository('other/vault');
    m.github.faults.forbiddenRepositories.add(vault);
    m.loose('Elsewhere', { body: `See ${m.map.url}` }, vault);
    m.child('Oven');
    m.loose('Named', { body: 'Part of #1' });
    const { effort, route } = await m.assessed();
    assert.deepEqual([titles(route.frontier), effort.tickets.length, effort.problems], [['Oven', 'Named'], 2, []]);
    assert.match(effort.notices.join(), /may not read 1 mention of this map/);
  });

  mapTest('keeps the exit shut, and the frontier, when a mention fails for another reason', async (m) => {
    m.child('Oven');
    m.github.faults.spoil(m.loose('Named', { body: 'Part of #1' }), 'body', 'error');
    const { effort, route } = await m.assessed();
    assert.deepEqual([titles(route.frontier), effort.tickets.at(-1).id], [['Oven'], '?']);
  });

  mapTest('writes with an App’s token, and counts only what it marked', async (m) => {
    Object.assign(m.shop.permissions, { [APP]: 'write', 'other[bot]': 'write' });
    const access = m.accessFor(APP);
    const tracker = m.trackerOf(m.map, access);
    assert.equal((await listMaps(access.client, m.repository)).viewer.canWrite, true);
    await addTicket(tracker, draft('Cakes'));
    await ruleOutTicket(tracker, 'Cakes', 'Too sweet.');
    const marked = '<!-- wayfinder:answer a1 -->\n## Resolution\n\nDeck.';
    const answered = (title, text, author) => m.child(title, { closed: 'completed' }).addComment(text, author);
    answered('Ours', marked, APP);
    answered('Another workflow’s', '## Resolution\n\nDeck.', APP);
    answered('Another bot’s', marked, 'other[bot]');
    answered('The user of that name’s', marked, 'baker');
    m.child('Filed by another workflow', { author: APP });
    const { tickets, isReadOnly } = await tracker.read();
    assert.deepEqual([isReadOnly, tickets[0].reason], [false, 'Too sweet.']);
    assert.deepEqual(titles(tickets.filter(({ answer }) => answer)), ['Ours']);
    assert.deepEqual(titles(tickets.filter(({ isTrusted }) => !isTrusted)), ['Filed by another workflow']);
    times(100, (at) => (m.shop.permissions[`clerk${at}`] = 'read'));
    assert.deepEqual(titles((await m.tracker.read()).tickets.filter(({ answer }) => answer)), []);
  });

  mapTest('names the permission that an App lacks, when it writes', async (m) => {
    const tracker = m.trackerOf(m.map, m.accessFor(APP));
    m.child('Cakes');
    m.github.faults.fail(({ isWrite }) => isWrite, 403, 'Resource not accessible by integration');
    await assert.rejects(ruleOutTicket(tracker, 'Cakes', 'No.'), /lacks the permission.*by integration/);
  });

  function answeredBy(m, ...authors) {
    for (const author of authors) m.child(author, { closed: 'completed' }).addComment('## Resolution\n\nYes.', author);
    return async () => titles((await m.tracker.read()).tickets.filter(({ answer }) => answer));
  }

  mapTest('asks about each author where the token may not list collaborators', async (m) => {
    const counted = answeredBy(m, 'ann', 'bob', 'rita', 'eve');
    m.github.faults.lacksCollaboratorScope = true;
    assert.deepEqual(await counted(), ['ann', 'bob']);
    assert.equal(await countRequests(m.github, counted), 1);
  });

  mapTest('trusts only the user and the owner where it may not ask at all, and says so', async (m) => {
    const counted = answeredBy(m, 'ann', 'bakery', 'bob', 'rita', 'eve');
    m.github.faults.lacksCollaboratorScope = true;
    m.github.faults.fail(({ path }) => path.endsWith('/permission'), 403, 'Resource not accessible');
    assert.deepEqual(await counted(), ['ann', 'bakery']);
    assert.match((await m.tracker.read()).notices.join(), /nothing by bob, rita is trusted/);
    assert.equal(m.github.requests.filter(({ status }) => status === 403).length, 1);
  });
});

describe('The cost of a 100-ticket map of ours with 300 comments', () => {
  function fill(m) {
    for (let at = 0; at < 100; at++) {
      const blockedBy = m.map.subIssues.slice(-1);
      const body = `<!-- wayfinder:key k${at} -->\nPart of #1\n${at > 0 ? `Blocked by: #${at + 1}\n` : ''}\nWhich?`;
      const ticket = m.child(`Ticket ${at}`, { body, blockedBy });
      for (const author of ['ann', 'bob', 'eve']) ticket.addComment('A thought.', author);
      if (at % 10 === 1) ticket.removeBlocker(blockedBy[0]);
    }
  }
  /** The points of each request. */
  const cost = async (m, work) => {
    const before = m.github.requests.length;
    await work();
    return m.github.requests.slice(before).map(({ points }) => points);
  };

  mapTest('is two requests to load, and one of four points to poll', async (m) => {
    fill(m);
    assert.equal((await cost(m, () => m.tracker.read())).length, 2);
    assert.deepEqual(await cost(m, () => m.tracker.read()), [4]);
  });

  mapTest('is five requests of fourteen points for an idle tick over the repository', async (m) => {
    fill(m);
    const source = wholeRepository(m);
    await source.read([]);
    assert.deepEqual(await cost(m, () => source.read([])), [1, 4, 3, 3, 3]);
  });
});
