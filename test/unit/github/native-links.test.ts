import assert from 'node:assert/strict';
import { mock } from 'node:test';
import { listMaps } from '../../../src/trackers/github/list-maps';
import { addTicket } from '../../support/operations';
import { draft, titles } from '../workflow/bakery';
import { countRequests, mapTest } from './shop';

const OURS = '<!-- wayfinder:key 0123456789abcdef01234567 -->\nPart of #1';
const strays = async (m) => titles((await listMaps(m.accessFor().client, m.repository)).strays);

/** Rent and Site, and then Oven, which Wayfinder makes and which waits for both. */
async function withOven(m) {
  const [rent, site] = [m.child('Rent'), m.child('Site')];
  await addTicket(m.tracker, draft('Oven', { blockers: ['Rent', 'Site'] }));
  const oven = m.shop.titled('Oven');
  assert.match(oven.body, /^Blocked by: #2, #3$/m);
  return { rent, site, oven, blockers: async () => (await m.ticket(oven)).blockedBy };
}

describe('The native links of a ticket that we made', () => {
  afterEach(() => mock.restoreAll());

  mapTest('free it when a teammate removes a dependency, at no cost to later polls', async (m) => {
    const { rent, site, oven, blockers } = await withOven(m);
    assert.deepEqual(await blockers(), [rent.url, site.url]);
    oven.removeBlocker(rent);
    assert.deepEqual(await blockers(), [site.url]);
    oven.removeBlocker(site);
    oven.edit(`${oven.body}\nMore to ask.`.replaceAll('\n', '\r\n'), 'bob');
    assert.deepEqual(await m.frontier(), ['Rent', 'Site', 'Oven']);
    assert.equal(await countRequests(m.github, async () => assert.deepEqual(await blockers(), [])), 1);
    assert.equal(await countRequests(m.github, () => m.trackerOf(m.map).read()), 2);
    oven.addBlocker(rent);
    assert.deepEqual(await blockers(), [rent.url]);
  });

  mapTest('leave a line that a person wrote blocking', async (m) => {
    const { rent, site, oven, blockers } = await withOven(m);
    const vans = m.child('Vans');
    oven.addBlocker(vans);
    for (const blocker of [rent, site, vans]) oven.removeBlocker(blocker);
    oven.edit(`${oven.body.replace('#2, #3', `#2, #3, #${vans.number}`)}\nBlocked by: #2\n`, 'bob');
    assert.deepEqual((await blockers()).sort(), [rent.url, vans.url]);
    const theirs = m.child('Menu', { body: 'Part of #1\nBlocked by: #2', blockedBy: [rent] });
    theirs.removeBlocker(rent);
    theirs.detach();
    assert.deepEqual((await m.ticket(theirs)).blockedBy, [rent.url]);
  });

  mapTest(
    'are not missed while its creation is interrupted',
    async (m) => {
      const rent = m.child('Rent');
      const mend = m.github.faults.fail(({ path }) => /sub_issues$|blocked_by$/.test(path));
      await assert.rejects(addTicket(m.tracker, draft('Oven', { blockers: ['Rent'] })));
      mend();
      const oven = m.shop.titled('Oven');
      assert.deepEqual([oven.parent, oven.blockedBy, await strays(m)], [undefined, [], []]);
      assert.deepEqual((await m.ticket(oven)).blockedBy, [rent.url]);
      m.map.addSubIssue(oven);
      assert.deepEqual(await m.frontier(), ['Rent']);
      assert.equal(await countRequests(m.github, async () => assert.deepEqual(await m.frontier(), ['Rent'])), 1);

      oven.addBlocker(rent);
      oven.removeBlocker(rent);
      const later = Date.now() + 11 * 60_000;
      mock.method(Date, 'now', () => later);
      assert.deepEqual(await m.frontier(), ['Rent', 'Oven']);
    },
    { parentOnCreate: false },
  );

  mapTest('hold it while the timeline cannot be read', async (m) => {
    const { rent, site, oven } = await withOven(m);
    for (const blocker of [rent, site]) oven.removeBlocker(blocker);
    const mend = m.github.faults.spoil(oven, 'timelineItems', 'error');
    assert.deepEqual(await m.frontier(), ['Rent', 'Site']);
    mend();
    assert.deepEqual(await m.frontier(), ['Rent', 'Site', 'Oven']);
  });

  mapTest('make it a stray when it is taken from the map, until it is added again', async (m) => {
    const oven = m.child('Oven', { body: `${OURS}\n\n## Question\n\nWhich?\n` });
    assert.deepEqual([await m.frontier(), await strays(m)], [['Oven'], []]);
    oven.detach();
    assert.deepEqual([(await m.tracker.read()).tickets, await strays(m)], [[], ['Oven']]);
    assert.deepEqual((await listMaps(m.accessFor().client, m.repository)).unfinished, []);
    await m.tracker.addToMap({ ...m.repository, number: oven.number });
    assert.deepEqual([oven.parent, await m.frontier(), await strays(m)], [m.map, ['Oven'], []]);
    oven.detach();
    oven.edit(`${oven.body}\nPart of #1`, 'bob');
    assert.deepEqual([await m.frontier(), await strays(m)], [['Oven'], []]);
  });

  for (const lacking of ['subIssues', 'dependencies', 'linkEvents']) {
    mapTest(
      `leave its lines in force on a server without ${lacking}, and after it gains them`,
      async (m) => {
        const rent = m.loose('Rent', { body: `${OURS}\n\nWhich?` });
        const oven = m.loose('Oven', { body: `${OURS}\nBlocked by: #2\n\nWhich?` });
        assert.deepEqual([(await m.ticket(oven)).blockedBy, await strays(m)], [[rent.url], []]);
        m.github.features[lacking] = true;
        const { tickets } = await m.trackerOf(m.map).read();
        assert.deepEqual([tickets.map(({ blockedBy }) => blockedBy), await strays(m)], [[[], [rent.url]], []]);
      },
      { [lacking]: false },
    );
  }
});
