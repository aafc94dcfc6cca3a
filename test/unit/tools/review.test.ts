import assert from 'node:assert/strict';
import { DECISION, EFFORT, evidence, siteTest, TICKETS } from '../worker/site';
import { PERSON } from './agent';
import { atTerminal, skipWithoutTerminal } from './terminal';

const review = (site, ...lines) => atTerminal(site, ['review', EFFORT], ...lines);

async function propose(site, ticket, result) {
  const { token } = await site.run(['claim', EFFORT, ...ticket, '--owner', 'helper', '--json']);
  const { out } = await site.run(['resolve', EFFORT, '--token', token, '--propose'], { input: JSON.stringify(result) });
  assert.match(out, /^Recorded: .* wayfinder review/);
  return token;
}

describe('wayfinder review', () => {
  siteTest('is refused where there is no terminal', { tickets: [TICKETS.decision] }, async (site) => {
    await propose(site, ['1'], DECISION);
    const { code, out } = await site.run(['review', EFFORT], { input: 'y\n' });
    assert.equal(code, 1);
    assert.match(out, /Only a person/);
    assert.match(site.read('issues/01.md'), /Status: claimed/);
  });

  describe('at a terminal', () => {
    skipWithoutTerminal();

    siteTest('keeps the follow-ups that are ticked, then or later', { tickets: [TICKETS.decision] }, async (site) => {
      await propose(site, ['1'], { ...DECISION, follow_ups: { tickets: ['Flue', 'Power'], fog: ['Night shifts'] } });
      assert.match((await review(site, 'y', '')).out, /2\. Add the decision ticket “Power”[^]*follow-ups wait/);
      assert.equal((await review(site, '')).code, 1);
      assert.match((await review(site, '4', '2, 3')).out, /numbered 1 to 3[^]*2 of 3 kept/);
      assert.doesNotMatch(site.read('issues/01.md'), /Flue|Follow-ups/);

      await propose(site, ['Power'], {
        ...DECISION,
        follow_ups: { tickets: ['Meter'], cleared_fog: ['Night shifts'] },
      });
      assert.match((await review(site, 'y', '1')).out, /TICKET_RESOLVED/);
      const { tickets, fog } = await site.run(['assess', EFFORT, '--json']);
      assert.deepEqual([tickets.map(({ title }) => title), fog], [['Ticket 1', 'Power', 'Meter'], ['Night shifts']]);
    });

    siteTest('leaves, rejects or rewrites a proposal', { tickets: [TICKETS.decision] }, async (site) => {
      assert.match((await review(site)).out, /no proposal to review/);
      const token = await propose(site, ['1'], DECISION);
      const proposed = site.read('issues/01.md');
      for (const lines of [[''], ['maybe', ''], ['n', ''], ['r', '']])
        assert.equal((await review(site, ...lines)).code, 1);
      assert.equal(site.read('issues/01.md'), proposed);
      assert.equal((await review(site, 'nope', 'n', 'No gas here.')).code, 0);
      assert.match(site.read('issues/01.md'), /Status: claimed[^]*Rejected by Example User[^]*No gas here/);
      await site.run(['resolve', EFFORT, '--token', token], { input: JSON.stringify(DECISION) });
      assert.match((await review(site, 'r', 'Wood.')).out, /value: Gas\.[^]*TICKET_RESOLVED/);
      assert.match(site.read('issues/01.md'), /Status: resolved[^]*Wood\.[^]*Decided by: Example User/);
    });

    siteTest('finishes a map that has no ticket left', { tickets: [TICKETS.decision] }, async (site) => {
      await propose(site, ['1'], DECISION);
      await review(site, 'y');
      for (const fog of ['Staff', 'Vans']) await site.run(['add-fog', EFFORT, fog]);
      const stopped = await review(site, 'd', 'r', 'We have none.', 'Bread', 'Buns', '', '');
      assert.match(stopped.out, /Fog: Staff[^]*Acceptance is still not stated/);
      const left = await review(site, 'A loaf is sold', '', 'me', '');
      assert.match(left.out, /Buns[^]*Out of scope: Vans — We have none\.[^]*Gas\.[^]*The route is not handed off/);
      assert.match((await review(site, 'c')).out, /DESTINATION_COMPLETE_WITHOUT_SPEC: /);
      assert.match(site.read('handoff.yaml'), new RegExp(`- Bread\\n +- Buns[^]*readiness_owner: ${PERSON}`));
    });

    const tickets = [TICKETS.research, 'Type: grilling\nStatus: blocked'];
    siteTest('takes a map to its handoff, by the commands that assess names', { tickets }, async (site) => {
      const nextIs = async (command) =>
        assert.equal(/^Next\n.*\n {2}wayfinder (.*)/m.exec((await site.run(['assess', EFFORT])).out)?.[1], command);
      const does = async (name, ...args) => assert.equal((await site.run([name, EFFORT, ...args])).code, 0);
      await nextIs(`claim ${EFFORT} 01 --owner NAME`);
      await propose(site, [], evidence('issues/01.md', { parent_verification: 'pending' }));
      await nextIs(`review ${EFFORT} 01`);
      assert.match((await review(site, 'y')).out, /inspected its sources[^]*TICKET_RESOLVED/);
      await nextIs(`reopen ${EFFORT} 02`);
      await does('reopen', '02');
      const { token } = await site.run(['claim', EFFORT, '--owner', 'helper', '--json']);
      await does('set-boundaries', '--acceptor', PERSON);
      await does('defer', '--token', token, '--reason', 'After spring.', '--non-blocking');
      assert.equal((await review(site, 'yes')).code, 0);
      await nextIs(`review ${EFFORT}`);
      await does('set-boundaries', '--scope', 'Bread', '--acceptance', 'A loaf is sold', '--out-of-scope', 'Cakes');
      const { goes_on_without } = await site.run(['show', EFFORT, '03', '--json']);
      assert.deepEqual(goes_on_without, ['Ticket 2 (deferred (non-blocking))']);
      await propose(site, [], { kind: 'readiness' });
      assert.match(
        (await review(site, 'y')).out,
        /Out of scope: Cakes[^]*goes on without “Ticket 2”[^]*TICKET_RESOLVED/,
      );
      await nextIs(`review ${EFFORT}`);
      assert.match((await site.run(['hand-off', EFFORT])).out, /^READY_FOR_SPEC: [^]*\nschema: wayfinder-to-spec-v1\n/);
    });
  });
});
