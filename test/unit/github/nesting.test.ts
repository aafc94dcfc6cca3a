import assert from 'node:assert/strict';
import { githubSources } from '../../../src/trackers/github/dispatch-source';
import { listMaps } from '../../../src/trackers/github/list-maps';
import { claimTicket } from '../../support/operations';
import { titles } from '../workflow/bakery';
import { countRequests, MAP_BODY, mapTest } from './shop';

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const UNTYPED = { labels: [] };
const MAP = { labels: ['wayfinder:map'], body: MAP_BODY };
const tickets = async (m) => titles((await m.tracker.read()).tickets);

/** What a dispatcher of the whole repository reads, as the titles of each map's tickets. */
async function dispatched(m) {
  const scope = { kind: 'github', host: m.github.url, owner: 'bakery', name: 'shop' };
  const source = githubSources(() => m.accessFor()).open(scope, '.');
  const { maps, unread } = await source.read([]);
  assert.deepEqual(unread, []);
  return Object.fromEntries(maps.map(({ route: { effort } }) => [effort.title, titles(effort.tickets)]));
}

describe('A nested map on GitHub', () => {
  mapTest('has its tickets in order at every depth, and no group among them', async (m) => {
    m.child('First');
    let parent = m.map;
    for (let depth = 1; depth <= 7; depth++) {
      parent = m.loose(`Group ${depth}`, { ...UNTYPED, parent, closed: depth % 2 ? 'completed' : undefined });
      if (depth % 3 === 1) m.loose(`Depth ${depth}`, { parent });
    }
    m.child('Last');
    const { effort, route, gate } = await m.assessed();
    assert.deepEqual(titles(effort.tickets), ['First', 'Depth 1', 'Depth 4', 'Depth 7', 'Last']);
    assert.deepEqual([route.frontier.length, gate.work.met, effort.foreign], [5, false, []]);
    assert.equal((await claimTicket(m.tracker, 'ann', 'Depth 7')).ticket.status, 'CLAIMED');
  });

  mapTest('tells groups from tickets that have sub-issues', async (m) => {
    const oven = m.child('Oven');
    m.loose('A step', { ...UNTYPED, parent: oven });
    m.loose('Flue', { parent: oven });
    m.loose('A chore’s step', { ...UNTYPED, parent: m.child('Chore', UNTYPED) });
    const batch = m.child('Batch', UNTYPED);
    m.loose('Menu', { parent: batch });
    m.loose('Unlabelled', { ...UNTYPED, parent: batch });
    m.loose('Its own', { parent: m.child('Annex', MAP) });
    assert.deepEqual(await tickets(m), ['Oven', 'Flue', 'Chore', 'Menu', 'Unlabelled', 'Annex']);
  });

  mapTest('takes a group by its task list or a “Part of” line, and no group for a ticket', async (m) => {
    const [native, listed] = [m.child('Native', { ...UNTYPED, body: 'Part of #1' }), m.loose('Listed', UNTYPED)];
    const named = m.loose('Named', { ...UNTYPED, body: 'Part of #1' });
    for (const parent of [native, listed, named])
      m.loose(`In ${parent.title}`, { parent, body: 'Part of #1', closed: 'completed' }).addComment(
        '## Answer\n\nYes.',
      );
    m.loose('Silent', { parent: named, closed: 'completed' }).addComment('## Answer\n\nYes.');
    m.map.edit(`${MAP_BODY}\n## Tickets\n\n- [ ] #${native.number}\n- [ ] #${listed.number}\n`);
    for (let reading = 0; reading < 2; reading++)
      assert.deepEqual(
        (await m.tracker.read()).tickets.map(({ title, answer }) => `${title}: ${answer}`),
        ['In Native: Yes.', 'In Listed: Yes.', 'In Named: Yes.', 'Silent: Yes.'],
      );
  });

  mapTest('holds 350 tickets, and is polled in one request up to 300 nested ones', async (m) => {
    const made = times(50, (at) => m.child(`Ticket ${at}`));
    for (const parent of times(3, (at) => m.child(`Batch ${at}`, UNTYPED)))
      made.push(...times(100, (at) => m.loose(`${parent.title}.${at}`, { parent, blockedBy: [made[at % 50]] })));
    made.at(-1).addComment('A thought.');
    assert.deepEqual(await tickets(m), titles(made));
    assert.equal(m.github.requests.length, 3);
    assert.equal(await countRequests(m.github, () => m.tracker.read()), 1);
    m.github.faults.mostIssues = 40;
    assert.deepEqual(await tickets(m), titles(made));
  });

  mapTest('follows tickets and groups as they are added, moved and deleted', async (m) => {
    const batch = m.child('Batch', UNTYPED);
    const oven = m.loose('Oven', { parent: batch });
    assert.deepEqual(await tickets(m), ['Oven']);
    m.loose('Menu', { parent: batch });
    m.loose('Flue', { parent: oven });
    assert.deepEqual(await tickets(m), ['Oven', 'Flue', 'Menu']);
    m.map.addSubIssue(oven);
    assert.deepEqual(await tickets(m), ['Menu', 'Oven', 'Flue']);
    batch.delete();
    assert.deepEqual(await tickets(m), ['Oven', 'Flue']);
  });

  mapTest('waits for a group that blocks a ticket', async (m) => {
    const batch = m.child('Batch', UNTYPED);
    m.loose('Oven', { parent: batch });
    m.child('Menu', { blockedBy: [batch] });
    assert.deepEqual(await m.frontier(), ['Oven']);
    batch.close();
    assert.deepEqual(await m.frontier(), ['Oven', 'Menu']);
  });

  for (const [which, field, how] of [
    ['Batch', 'subIssues', 'short'],
    ['Batch', 'subIssues', 'null'],
    ['Batch', 'subIssues', 'error'],
    ['Batch', 'subIssuesSummary', 'error'],
    ['Batch', 'labels', 'error'],
    ['Oven', 'body', 'error'],
  ]) {
    mapTest(`keeps the exit shut while the ${field} of ${which} comes back as ${how}`, async (m) => {
      const parent = m.child('Batch', { ...UNTYPED, closed: 'completed' });
      m.loose('Oven', { parent, closed: 'completed' }).addComment('## Resolution\n\nDeck.');
      const isMet = async () => (await m.assessed()).gate.work.met;
      const mend = m.github.faults.spoil(m.shop.titled(which), field, how);
      assert.deepEqual([await isMet(), await isMet()], [false, false]);
      mend();
      assert.equal(await isMet(), true);
    });
  }

  mapTest('holds a nested ticket whose labels are left out, and takes no group for one', async (m) => {
    const batch = m.child('Batch', { ...UNTYPED, blockedBy: [m.loose('Rent')] });
    m.github.faults.spoil(batch, 'blockedBy', 'null');
    m.github.faults.spoil(m.loose('Oven', { parent: batch }), 'labels', 'error');
    assert.deepEqual([await tickets(m), await m.frontier()], [['Oven'], []]);
  });

  mapTest('is unfinished while a nested ticket is open, which is no stray', async (m) => {
    const listed = m.loose('Listed group', UNTYPED);
    const annex = m.loose('Annex', { ...MAP, body: `- [ ] #${listed.number}` });
    const shed = m.loose('Shed', MAP);
    const groups = [
      m.child('Batch', UNTYPED),
      listed,
      m.loose('Named', { ...UNTYPED, body: `Part of #${shed.number}` }),
    ];
    const open = groups.map((parent) => m.loose('Oven', { parent: m.loose('Inner', { ...UNTYPED, parent }) }));
    const list = async () => {
      const { unfinished, strays } = await listMaps(m.accessFor().client, m.repository);
      return [unfinished.map(({ number }) => number), strays];
    };
    assert.deepEqual(await list(), [[m.map.number, annex.number, shed.number], []]);
    for (const ticket of open) ticket.close();
    assert.deepEqual(await list(), [[], []]);
  });

  mapTest('is dispatched through its map alone, even once that is closed or in another repository', async (m) => {
    const nest = (title, parent) =>
      m.loose(title, { parent: m.loose('Inner', { ...UNTYPED, parent: m.loose('Outer', { ...UNTYPED, parent }) }) });
    const plant = m.github.addRepository('bakery/plant', { permissions: { ann: 'write' } });
    nest('Oven', m.map);
    m.map.close();
    m.loose('Boiler', { parent: m.loose('Batch', { ...UNTYPED, parent: m.loose('Plant', MAP, plant) }) });
    m.loose('Vans', { parent: m.loose('Epic', { ...UNTYPED, parent: m.loose('Plan', UNTYPED, plant) }) });
    assert.deepEqual(await dispatched(m), { Bakery: ['Oven'], 'bakery/shop': ['Epic', 'Vans'] });
  });
});
