import assert from 'node:assert/strict';
import { git } from '../paseo/daemon';
import { atTerminal, skipWithoutTerminal } from '../tools/terminal';
import { DECISION, PREREQUISITE, siteTest, TICKETS } from './site';

const needsOf = ({ bindings }) => bindings.map(({ needsUser }) => needsUser);

describe('wayfinder dispatch --restore and --discard', () => {
  skipWithoutTerminal();

  async function stashAfter(site, result) {
    const [worker] = await site.start();
    await site.report(worker, result);
    site.paseo.finishTurn(worker);
    git(site.checkout, 'stash');
    return worker;
  }

  siteTest('bring back a proposal that git took, for a person only', { tickets: [TICKETS.decision] }, async (site) => {
    const worker = await stashAfter(site, DECISION);
    assert.match((await site.run(['dispatch', '--once'])).out, /Ticket 1: It had a proposal.*--restore TICKET/);
    const refused = await site.run(['dispatch', '--restore', 'Ticket 1']);
    assert.deepEqual([refused.code, /Only a person/.test(refused.out + refused.err)], [1, true]);
    assert.match((await atTerminal(site, ['dispatch', '--restore', 'Oven'])).out, /No result for “Oven” waits/);
    assert.doesNotMatch(site.read('issues/01.md'), /Gas\./);

    assert.match((await atTerminal(site, ['dispatch', '--restore', 'Ticket 1'])).out, /“Ticket 1” is restored/);
    assert.match(site.read('issues/01.md'), /Status: claimed[^]*Gas\./);
    assert.deepEqual([needsOf(await site.tick()), worker.prompts.length], [['proposal to review'], 1]);
  });

  siteTest('let a ticket that git took back run again', { tickets: [TICKETS.task] }, async (site) => {
    const worker = await stashAfter(site, PREREQUISITE);
    assert.match((await atTerminal(site, ['dispatch', '--discard', '01'])).out, /discarded/);
    assert.deepEqual([needsOf(await site.tick()), worker.prompts.length], [[null], 2]);
    assert.doesNotMatch(site.read('issues/01.md'), /Counted the shelves/);
  });

  siteTest('discard a result that came too late, after showing it whole', { tickets: [TICKETS.task] }, async (site) => {
    const [worker] = await site.start();
    await site.report(worker, PREREQUISITE);
    await site.report(worker, { ...PREREQUISITE, done: 'Counted again.' });
    const finished = site.read('issues/01.md');
    assert.match((await site.run(['dispatch', '--once'])).out, /its result is kept[^]*done: Counted again\./);
    assert.equal((await atTerminal(site, ['dispatch', '--discard', 'issues/01.md'])).code, 0);
    assert.deepEqual([(await site.tick()).results, site.read('issues/01.md')], [[], finished]);
  });
});

describe('wayfinder session, given no name', () => {
  const tickets = [TICKETS.task, TICKETS.decision];

  siteTest('lists sessions by ticket, with those that need the user first', { tickets }, async (site) => {
    assert.equal((await site.run(['session'])).out.trim(), 'There are no sessions.');
    const [task, decision] = await site.start();
    await site.report(decision, DECISION);
    assert.deepEqual((await site.run(['session'])).out.trim().split('\n'), [
      `Ticket 2: needs you: proposal to review (${decision.id})`,
      `Ticket 1: running (${task.id})`,
    ]);
    const { sessions } = await site.run(['session', '--json']);
    assert.deepEqual(
      sessions.map(({ handle, needsUser }) => [handle, needsUser]),
      [
        ['issues/02.md', 'proposal to review'],
        ['issues/01.md', null],
      ],
    );
  });
});
