import assert from 'node:assert/strict';
import { mock } from 'node:test';
import { assess } from '../../../src/model/assessment';
import { hostOf, parseIssueUrl } from '../../../src/trackers/github/address';
import { GitHubClient } from '../../../src/trackers/github/client';
import { GitHubTracker } from '../../../src/trackers/github/github-tracker';
import { addFog, claimTicket, reconcile, ruleOutTicket, supersedeTicket } from '../../support/operations';
import { startFakeGitHub } from '../../support/github';
import { draft, titles } from '../workflow/bakery';
import { bakeryTest, countRequests, MAP_BODY, mapTest } from './shop';

const isWrite = (request) => request.isWrite;
const beforeFirst = (github, test, act) => {
  const end = github.faults.intercept(test, (_request, proceed) => {
    end();
    act();
    return proceed();
  });
};

describe('Trouble with GitHub', () => {
  afterEach(() => mock.restoreAll());

  for (const kind of ['primary', 'secondary', 'graphql']) {
    mapTest(`pauses until the stated time at a ${kind} rate limit`, async ({ github, tracker }) => {
      let now = Date.UTC(2026, 5, 1);
      mock.method(Date, 'now', () => now);
      const until = now + 600_000;
      const lift = github.faults.rateLimit(kind, 600);
      await assert.rejects(tracker.read(), { kind: 'limited', until, message: /rate limit.*waits until/ });
      lift();
      now = until - 1;
      await assert.rejects(tracker.read(), { kind: 'limited', until });
      assert.equal(github.requests.length, 1);
      now = until;
      assert.equal((await tracker.read()).title, 'Bakery');
    });
  }

  mapTest('asks for a new sign-in when the token has expired, and uses it at once', async (m) => {
    let token;
    const client = new GitHubClient({ host: m.repository.host, token: async () => token });
    const tracker = m.trackerOf(m.map, { ...m.accessFor(), client });
    await assert.rejects(tracker.read(), { kind: 'signed-out', message: /^Sign in/ });
    assert.deepEqual(m.github.requests, []);
    token = 'expired';
    await assert.rejects(tracker.read(), { kind: 'signed-out', message: /expired/ });
    token = m.github.addUser('ann');
    assert.equal((await tracker.read()).title, 'Bakery');
  });

  mapTest('shows a reader the map, and sends no write for them', async (m) => {
    m.child('Oven', { closed: 'completed' }).addComment('## Resolution\n\nDeck.', 'bob');
    const tracker = m.trackerOf(m.map, m.accessFor('eve'));
    const { notices, tickets } = await tracker.read();
    assert.match(notices.join(), /read-only/);
    assert.equal(tickets[0].answer, 'Deck.');
    await assert.rejects(addFog(tracker, 'Vans'), { kind: 'forbidden', message: /eve has no write access/ });
    assert.deepEqual(m.writes(), []);
    m.shop.isPrivate = true;
    await assert.rejects(tracker.read(), { kind: 'gone', message: /bakery\/shop.*may not see it/ });
  });

  mapTest('names a permission that the token lacks', async ({ github, tracker }) => {
    github.faults.fail(isWrite, 403, 'Resource not accessible by personal access token');
    await assert.rejects(addFog(tracker, 'Vans'), { kind: 'forbidden', message: /permission.*not accessible/ });
  });

  mapTest('takes a reply that is cut short for no reply', async ({ github, tracker }) => {
    github.faults.intercept(
      () => true,
      async (_request, proceed) => ({ status: 200, body: JSON.stringify((await proceed()).body).slice(0, 90) }),
    );
    await assert.rejects(tracker.read(), { kind: 'unreachable', message: /cut short/ });
  });

  mapTest('follows a renamed repository, even once its old name is taken', async (m) => {
    const rent = m.child('Rent');
    const oven = m.child('Oven', { body: `Blocked by: ${rent.url}` });
    beforeFirst(m.github, isWrite, () => m.shop.rename('bakery/store'));
    await addFog(m.tracker, 'Vans');
    assert.match(m.map.body, /- Vans/);
    assert.match((await m.tracker.read()).notices.join(), /bakery\/shop is now bakery\/store/);
    const stranger = m.github
      .addRepository('bakery/shop', { permissions: { ann: 'admin' } })
      .addIssue({ title: 'Other' });
    await addFog(m.tracker, 'Flour');
    assert.deepEqual([(await m.ticket(oven)).blockedBy, stranger.body], [[rent.url], '']);
  });

  bakeryTest('reads the same route under a repository’s new name', async (b, { shop, repository, accessFor }) => {
    await b.chart([draft('Oven'), draft('Menu', { blockers: ['Oven'] }), draft('Cakes'), draft('Site')]);
    for (const title of ['Oven', 'Site']) await b.advance(title);
    await ruleOutTicket(b.tracker, 'Cakes', 'Too sweet.');
    await supersedeTicket(b.tracker, 'Oven', 'No gas.', draft('Stove'));
    const text = shop.issue(1).body;
    shop.rename('bakery/store');
    for (const name of ['shop', 'store']) {
      const tracker = new GitHubTracker(accessFor(), { ...repository, name, number: 1 });
      const { route, findings } = assess(await tracker.read(), Date.now());
      assert.deepEqual([titles(route.frontier), findings], [['Stove'], []], name);
      await reconcile(tracker);
      assert.equal(shop.issue(1).body, text, name);
    }
  });

  mapTest('says where a transferred map went, and that a deleted one is deleted', async (m) => {
    m.map.transfer(m.github.addRepository('bakery/plant'));
    await assert.rejects(m.tracker.read(), { kind: 'gone', message: /transferred, and is now .*plant\/issues\/1/ });
    const old = m.loose('Old');
    old.delete();
    await assert.rejects(m.trackerOf(old).read(), { kind: 'gone', message: /#2.*This issue was deleted/ });
    await assert.rejects(m.trackerOf(m.loose('A change', { isPullRequest: true })).read(), /is a pull request/);
  });

  mapTest('does not take a redirected write for a success, nor follow it past the grant', async (m) => {
    const oven = m.child('Oven');
    const plant = m.github.addRepository('bakery/plant', { permissions: { ann: 'admin' } });
    beforeFirst(m.github, isWrite, () => oven.transfer(plant));
    await assert.rejects(claimTicket(m.tracker, 'ann'), { kind: 'gone', message: /transferred/ });
    assert.deepEqual([oven.comments, m.writes().map(({ status }) => status)], [[], [301]]);
  });

  mapTest('says so when a ticket is deleted during a write', async (m) => {
    const oven = m.child('Oven');
    beforeFirst(m.github, isWrite, () => oven.delete());
    await assert.rejects(claimTicket(m.tracker, 'ann'), { kind: 'gone', message: /was deleted/ });
  });

  mapTest('sends a token only to its own host', async (m) => {
    const elsewhere = await startFakeGitHub();
    try {
      const foreign = `${elsewhere.url}/bakery/shop/issues/1`;
      m.child('Oven', { body: `Blocked by: ${foreign}` });
      m.map.edit(`${MAP_BODY}\n## Tickets\n\n- [ ] ${foreign}\n`);
      assert.deepEqual(await m.frontier(), []);
      const misplaced = new GitHubTracker(m.accessFor(), parseIssueUrl(foreign));
      assert.equal(await countRequests(m.github, () => assert.rejects(misplaced.read(), /the sign-in is for/)), 0);
      for (const status of [301, 302, 307, 308]) {
        const headers = { location: `${elsewhere.url}/api/graphql` };
        m.github.faults.intercept(1, () => ({ status, headers }));
        await assert.rejects(m.tracker.read(), /another repository or host/);
      }
      assert.deepEqual(elsewhere.requests, []);
    } finally {
      await elsewhere.close();
    }
    assert.throws(() => hostOf('http://github.example'), /not an https address/);
  });

  mapTest('keeps the token out of its messages', async ({ github, tracker }) => {
    github.faults.intercept(
      () => true,
      ({ token }) => ({ status: 500, body: { message: `No luck with ${token}.` } }),
    );
    await assert.rejects(tracker.read(), /No luck with …\./);
  });
});
