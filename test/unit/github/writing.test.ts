import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { mock } from 'node:test';
import timers from 'node:timers/promises';
import { chartInputSchema } from '../../../src/model/chart-input';
import { Blocked } from '../../../src/model/errors';
import { GitHubClient } from '../../../src/trackers/github/client';
import { GitHubHome } from '../../../src/trackers/github/github-home';
import { chart, prepareChart } from '../../../src/app/operations/chart';
import {
  addFog,
  addTicket,
  claimTicket,
  editTicket,
  graduateFog,
  handOff,
  reopenTicket,
  ruleOutTicket,
  supersedeTicket,
} from '../../support/operations';
import { draft, draftOf, READINESS, titles } from '../workflow/bakery';
import { bakeryTest, MAP_BODY, mapTest, withMap } from './shop';

const isPatch = ({ method }) => method === 'PATCH';
const OLDER = { subIssues: false, dependencies: false, duplicates: false };

describe('Writing to GitHub', () => {
  afterEach(() => mock.restoreAll());

  mapTest('leaves a second between writes', async (m) => {
    let now = Date.now();
    mock.method(Date, 'now', () => now);
    mock.method(timers, 'setTimeout', async (wait) => (now += wait));
    const sentAt = [];
    m.github.faults.intercept(
      ({ isWrite }) => isWrite,
      (_request, proceed) => sentAt.push(now) && proceed(),
    );
    const token = m.github.addUser('ann');
    const client = new GitHubClient({ host: m.repository.host, token: async () => token });
    await addTicket(m.trackerOf(m.map, m.accessFor('ann', { client })), draft('Oven'));
    assert.deepEqual(
      sentAt.map((time) => time - sentAt[0]),
      [0, 1000],
    );
  });

  bakeryTest('sends no write without the grant', async (b, place) => {
    const m = withMap(place);
    const oven = m.child('Oven');
    const stray = m.loose('Stray');
    const asked = new Set();
    const access = m.accessFor('ann', {
      async requireGrant({ id, name }) {
        asked.add(`${id} ${name}`);
        throw new Blocked('Not granted.');
      },
    });
    const tracker = m.trackerOf(m.map, access);
    for (const work of [
      async () => chart(new GitHubHome(access, m.repository), await b.prepare({ name: 'Annex' })),
      () => claimTicket(tracker, 'ann'),
      () => addFog(tracker, 'Vans'),
      () => addTicket(tracker, draft('Menu')),
      () => graduateFog(tracker, 'Staff', [draft('Wages')]),
      () => editTicket(tracker, { handle: oven.url }, { title: 'Stove' }),
      () => ruleOutTicket(tracker, 'Oven', 'We buy in.'),
      () => supersedeTicket(tracker, 'Oven', 'No gas.', draft('Stove')),
      () => handOff(tracker, 'BLOCKED'),
      () => tracker.addToMap({ ...m.repository, number: stray.number }),
      () => tracker.closeMap(),
    ]) {
      await assert.rejects(work, /Not granted/);
    }
    assert.deepEqual([m.writes(), [...asked]], [[], [`R_${m.shop.id} bakery/shop`]]);
  });

  bakeryTest('stops at the next write once the grant is revoked', async (b, place) => {
    const m = withMap(place);
    const requireGrant = async () => {
      if (m.writes().length >= 2) throw new Blocked('Not granted.');
    };
    const home = new GitHubHome(m.accessFor('ann', { requireGrant }), m.repository);
    await assert.rejects(chart(home, await b.prepare({ name: 'Annex', tickets: [draft('Oven')] })), /Not granted/);
    assert.equal(m.writes().length, 2);
  });

  mapTest('needs the grant of the repository that a ticket is in', async (m) => {
    m.loose('Gas', { parent: m.map }, m.github.addRepository('bakery/plant', { permissions: { ann: 'write' } }));
    const requireGrant = async ({ name }) => {
      if (name !== 'bakery/shop') throw new Blocked(`${name} is not granted.`);
    };
    await assert.rejects(claimTicket(m.trackerOf(m.map, m.accessFor('ann', { requireGrant })), 'ann'), /plant is not/);
    assert.deepEqual(m.writes(), []);
  });

  for (const parentOnCreate of [true, false]) {
    bakeryTest(
      `charts labelled sub-issues with dependencies, ${parentOnCreate ? 'with' : 'without'} a parent on create`,
      async (b, { shop }) => {
        await b.chart([
          draft('Oven', { blockers: ['Rent'] }),
          draftOf('evidence'),
          draftOf('prerequisite', { mode: 'AFK' }),
        ]);
        const seen = shop.issues.map(({ title, labels, parent, blockedBy }) => [
          title,
          labels,
          parent?.title,
          titles(blockedBy),
        ]);
        assert.deepEqual(seen, [
          ['Bakery', ['wayfinder:map'], undefined, []],
          ['Rent', ['wayfinder:research'], 'Bakery', []],
          ['Oven', ['wayfinder:grilling'], 'Bakery', ['Rent']],
          ['Permit', ['wayfinder:task', 'afk'], 'Bakery', []],
        ]);
      },
      { parentOnCreate },
    );
  }

  bakeryTest('resolves by comment, read-back, close, and then the map', async (b, { github, shop }) => {
    await b.chart([draft('Oven')], { fog: ['Staff'] });
    const end = await b.begin('Oven');
    const from = github.requests.length;
    await end('decision');
    const steps = github.requests.slice(from).map(({ isWrite, method, body }) => {
      if (!isWrite) return 'read';
      return { POST: 'comment', DELETE: 'release' }[method] ?? (body.state ? 'close' : 'map');
    });
    assert.match(steps.join(' '), /^(read )+comment (read )+close (read )+map (read )+release( read)+$/);
    assert.deepEqual([shop.issue(2).stateReason, shop.issue(2).comments.length], ['completed', 1]);
  });

  bakeryTest(
    'keeps one wayfinder label through every status, and closes with the right reason',
    async (b, { shop }) => {
      await b.chart(
        ['Blocked', 'Deferred', 'Left', 'Dropped', 'Replaced', 'Kept', 'Back'].map((title) => draft(title)),
      );
      await b.advance('Blocked', 'blocked');
      await b.advance('Deferred', 'deferred');
      for (const title of ['Left', 'Back']) await b.advance(title, 'deferred', { non_blocking: true });
      await reopenTicket(b.tracker, 'Back');
      await b.advance('Dropped');
      await b.change('Dropped', { kind: 'status', status: 'OUT_OF_SCOPE' });
      await b.change('Replaced', { kind: 'status', status: 'SUPERSEDED', successor: await b.ticket('Kept') });
      assert.deepEqual(
        shop.issues
          .slice(1)
          .map(({ labels, state, stateReason }) => [...labels, state === 'open' ? state : stateReason].join(' ')),
        [
          'wayfinder:grilling status:blocked open',
          'wayfinder:grilling status:deferred open',
          'wayfinder:grilling status:deferred-non-blocking not_planned',
          'wayfinder:grilling not_planned',
          'wayfinder:grilling status:superseded duplicate',
          'wayfinder:grilling open',
          'wayfinder:grilling open',
        ],
      );
    },
  );

  mapTest('notices labels that were dropped silently', async (m) => {
    const oven = m.child('Oven');
    m.shop.addLabel('wayfinder:research');
    m.github.faults.intercept(
      ({ isWrite }) => isWrite,
      (_request, proceed) => Object.assign(m.shop.permissions, { ann: 'read' }) && proceed(),
    );
    await assert.rejects(editTicket(m.tracker, { handle: oven.url }, { type: 'EVIDENCE' }), /did not keep the labels/);
    assert.deepEqual(oven.labels, ['wayfinder:grilling']);
  });

  mapTest('makes a new ticket when an earlier one of that title was renamed', async (m) => {
    await addTicket(m.tracker, draft('Oven'));
    m.shop.titled('Oven').touch({ title: 'Stove' });
    await addTicket(m.tracker, draft('Oven'));
    assert.deepEqual(await m.frontier(), ['Stove', 'Oven']);
  });

  mapTest('turns loose blocker lines into dependencies, and removes those no longer wanted', async (m) => {
    const [rent, site] = [m.child('Rent'), m.child('Site')];
    const oven = m.child('Oven', {
      blockedBy: [site],
      body: '## Question\n\nWhich?\n\n## Notes\n\n- Blocked by #2 (rent).',
    });
    await editTicket(m.tracker, { handle: oven.url }, { blockers: [rent.url] });
    const { blockedBy, hasLooseBlockers } = await m.ticket(oven);
    assert.deepEqual([titles(oven.blockedBy), blockedBy, hasLooseBlockers], [['Rent'], [rent.url], false]);
  });

  for (const [name, server] of Object.entries({ 'as a sub-issue': {}, 'by a “Part of” line': OLDER })) {
    mapTest(
      `adds a stray ticket ${name}, and closes the map`,
      async (m) => {
        await m.tracker.addToMap({ ...m.repository, number: m.loose('Stray').number });
        await m.tracker.closeMap();
        assert.deepEqual([await m.frontier(), m.map.state], [['Stray'], 'closed']);
      },
      server,
    );
  }
});

describe('A teammate’s edit of the map', () => {
  const teammate = (map, base = map.body) => map.edit(`${base}\n## Notes\n\nBob was here.\n`, 'bob');
  const assertBoth = ({ body }) => assert.deepEqual(body.match(/Vans|Bob was here/g), ['Vans', 'Bob was here']);

  mapTest('survives when it comes after our first read', async ({ github, map, tracker }) => {
    github.faults.intercept(2, (_request, proceed) => teammate(map) && proceed());
    await addFog(tracker, 'Vans');
    assertBoth(map);
  });

  for (const [name, base] of Object.entries({ 'builds on ours': undefined, 'overwrites ours': MAP_BODY })) {
    mapTest(`survives, with ours, when it ${name} before the read-back`, async ({ github, map, tracker }) => {
      const end = github.faults.intercept(isPatch, async (_request, proceed) => {
        end();
        const reply = await proceed();
        teammate(map, base);
        return reply;
      });
      await addFog(tracker, 'Vans');
      assertBoth(map);
    });
  }

  mapTest('keeps its line endings and every byte that is not ours', async ({ map, tracker }) => {
    const body = `Status: ACTIVE  \n\n${MAP_BODY}\n<details>  odd  </details>`.replaceAll('\n', '\r\n');
    map.edit(body, 'bob');
    await addFog(tracker, 'Vans');
    assert.equal(map.body.replace(/- Vans\r\n/, ''), body);
  });
});

describe('GitHub’s limits', () => {
  mapTest('are named before the hundredth child, and stop the next one unwritten', async (m) => {
    for (let at = 0; at < 99; at++) m.child(`Ticket ${at}`);
    assert.match((await m.tracker.read()).notices.join(), /99 of the 100 sub-issues/);
    await addTicket(m.tracker, draft('Last'));
    const written = m.writes().length;
    await assert.rejects(addTicket(m.tracker, draft('One more')), /container issue/);
    await assert.rejects(m.tracker.addToMap({ ...m.repository, number: m.loose('Stray').number }), /container issue/);
    assert.equal(m.writes().length, written);
  });

  mapTest('are named before the map is too long, and stop an edit that would be', async (m) => {
    m.map.edit(`${MAP_BODY}\n## Notes\n\n${'Long notes. '.repeat(5400)}`);
    assert.match((await m.tracker.read()).notices.join(), /of the 65536 characters/);
    await assert.rejects(addFog(m.tracker, 'Vans '.repeat(300)), /GitHub allows 65536/);
    assert.deepEqual(m.writes(), []);
  });

  bakeryTest('show in the preview of a chart', async (b, { home }) => {
    const sized = (length) => b.prepare({ tickets: Array.from({ length }, (_, at) => draft(`Ticket ${at}`)) });
    assert.match((await home.preview(await sized(95)))[0].warning, /near GitHub’s limits/);
    await b.refuses(async () => chart(home, await sized(101)), /100 sub-issues/);
  });
});

describe('An older Enterprise server', () => {
  for (const [lacks, server] of Object.entries({
    'sub-issues': { subIssues: false },
    'issue dependencies': { dependencies: false },
    'sub-issues.*issue dependencies': OLDER,
  })) {
    bakeryTest(
      `with no ${lacks.replace('.*', ' or ')} says so, and carries a route to its handoff`,
      async (b) => {
        await b.chart([draft('Oven'), draft('Menu', { blockers: ['Oven'] })]);
        assert.match((await b.effort()).notices.join(), new RegExp(`has no ${lacks}`));
        await supersedeTicket(b.tracker, 'Oven', 'No gas.', draft('Stove'));
        for (const title of ['Stove', 'Menu']) {
          assert.deepEqual(await b.frontier(), [title]);
          await b.advance(title);
        }
        await b.advance(READINESS, 'readiness');
        assert.equal((await handOff(b.tracker, 'READY_FOR_SPEC')).outcome, 'READY_FOR_SPEC');
      },
      server,
    );
  }
});

describe('A record that a GitHub map links to', () => {
  bakeryTest('has its path in the repository, even where the checkout is reached through a link', async (b, place) => {
    const link = join(place.home.checkout, 'alias');
    symlinkSync(place.home.checkout, link, 'junction');
    const home = new GitHubHome(place.accessFor(undefined, { checkout: link }), place.repository);
    const input = { name: 'Cafe', destination: 'Open.', decisions: [{ handle: b.file('docs/site.md') }] };
    const { body } = await prepareChart(home, chartInputSchema.parse(input));
    assert.ok(body.includes(`(${place.shop.url}/blob/HEAD/docs/site.md)`), body);
  });
});
