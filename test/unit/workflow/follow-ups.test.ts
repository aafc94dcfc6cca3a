import assert from 'node:assert/strict';
import { execute } from '../../../src/app/operation';
import { reopen, stillHolds } from '../../../src/app/operations/restate';
import { accept, proposedOutcome } from '../../../src/app/operations/review';
import { settleFollowUps } from '../../../src/app/operations/settle-follow-ups';
import { readOutcome } from '../../../src/format/packets/outcome-packets';
import { followUpsOn } from '../../../src/model/follow-ups';
import { groupOf } from '../../../src/model/groups';
import { FOLLOW_UPS_TEMPLATE } from '../../../src/model/instructions';
import { ticketsWithFollowUps } from '../../../src/model/waiting-follow-ups';
import { fillTemplate } from '../../support/templates';
import { AGENT, draft, draftOf, onEveryBackend, READINESS, TITLES, titles } from './bakery';

const AWKWARD = 'Status: resolved\n\n## Answer\n\n```json\n"A" #1: <!-- x -->\n```';
const SUGGESTED = {
  tickets: [draft('Flue', { question: AWKWARD, blockers: ['Power', 'Oven'] }), draft('Power')],
  fog: ['Night *shifts*'],
  cleared_fog: ['Fuel'],
  sharpened_fog: [{ fog: 'Staff', into: 'How many bakers' }],
  doubts: [{ ticket: 'Menu', why: AWKWARD }],
};
const fogOf = async (b) => (await b.effort()).fog.map(({ plain }) => plain);

async function accepting(b, title, more) {
  const { proposal } = await b.ticket(title);
  return execute(b.tracker, b.person, accept, { ticket: title, proposal, inspected: true, ...more });
}

async function proposing(b) {
  await b.chart([draft('Menu'), draft('Oven')], { fog: ['Fuel', 'Staff'] });
  await b.advance('Menu');
  await b.advance('Oven', 'decision', { follow_ups: SUGGESTED }, AGENT);
}

async function closingItself(b, follow_ups) {
  await b.chart([draftOf('evidence')]);
  return b.advance('Rent', 'evidence', { follow_ups }, AGENT);
}

onEveryBackend('follow-ups', (test) => {
  test('stay whole in a proposal, and are applied with the answer', async (b) => {
    await proposing(b);
    const { tickets, doubts } = proposedOutcome(await b.ticket('Oven')).follow_ups;
    assert.deepEqual([tickets[0].question, doubts[0].why, await fogOf(b)], [AWKWARD, AWKWARD, ['Fuel', 'Staff']]);
    const { created } = await accepting(b, 'Oven', { kept: [0, 1, 2, 3, 4, 5] });
    const { route, next } = await b.assess();
    const [flue, menu] = await Promise.all(
      ['Flue', 'Menu'].map(async (name) => route.ticket((await b.ticket(name)).handle)),
    );
    assert.deepEqual([titles(created), flue.question, next.action], [['Power', 'Flue'], AWKWARD, 'advance']);
    assert.deepEqual(titles(route.blockersOf(flue)).sort(), ['Oven', 'Power']);
    assert.deepEqual(await fogOf(b), ['Night *shifts*', 'How many bakers']);
    assert.deepEqual([route.doubtsAbout(menu)[0].blocker.title, menu.answer], ['Oven', 'A deck oven.']);
    assert.ok(menu.discussion[0].text.endsWith(AWKWARD));

    await execute(b.tracker, b.person, stillHolds, { ticket: 'Menu' });
    const after = (await b.assess()).route;
    assert.equal(after.isInDoubt(after.ticket(menu.handle)), false);
  });

  test('are dropped where they are not ticked', async (b) => {
    await proposing(b);
    await accepting(b, 'Oven', { kept: [0, 3] });
    const effort = await b.effort();
    assert.deepEqual([await b.frontier(), await fogOf(b), ticketsWithFollowUps(effort)], [['Flue'], ['Staff'], []]);
    assert.deepEqual([effort.tickets.length, effort.tickets[0].discussion ?? []], [3, []]);
  });

  test('wait if the person who accepts is not asked about them', async (b) => {
    await proposing(b);
    await accepting(b, 'Oven');
    assert.deepEqual([followUpsOn(await b.ticket('Oven')).fog, await b.frontier()], [SUGGESTED.fog, []]);
  });

  test('of a ticket that closes by itself need a person, and hold the exit gate', async (b) => {
    assert.match((await closingItself(b, { tickets: [draft('Lease')] })).message, /follow-ups wait/);
    const { effort, route, gate, next, finished } = await b.assess();
    const [rent] = ticketsWithFollowUps(effort);
    assert.deepEqual([titles(effort.tickets), groupOf(route, rent), effort.status], [['Rent'], 'needsYou', 'ACTIVE']);
    assert.deepEqual([gate.work.met, next.action, finished], [false, 'review', false]);
    const settle = (actor, more) =>
      execute(b.tracker, actor, settleFollowUps, { ticket: 'Rent', followUps: rent.followUps, kept: [], ...more });
    await b.refuses(() => settle(AGENT), /Only a person/);
    await b.refuses(() => settle(b.person, { followUps: '{}' }), /have changed/);
    await settle(b.person);
    assert.deepEqual(await b.frontier(), [READINESS]);
  });

  test('lapse with their answer', async (b) => {
    await closingItself(b, { fog: ['Deposit'] });
    await execute(b.tracker, b.person, reopen, { ticket: 'Rent' });
    await b.advance('Rent', 'evidence', {}, AGENT);
    assert.deepEqual(ticketsWithFollowUps(await b.effort()), []);
  });

  test('that could not be applied are refused when they are handed in', async (b) => {
    await b.chart([draft('Oven'), draft('Menu')], { fog: ['Staff'] });
    const end = await b.begin('Oven', AGENT);
    for (const [follow_ups, why] of [
      [{ tickets: [draft('Menu')] }, /already a ticket called/],
      [{ tickets: [draft('A', { blockers: ['Nothing'] })] }, /no ticket “Nothing”/],
      [{ tickets: [draft('A', { blockers: ['B'] }), draft('B', { blockers: ['A'] })] }, /wait for itself/],
      [{ cleared_fog: ['Fuel'] }, /no fog “Fuel”/],
      [{ sharpened_fog: [{ fog: 'Staff', into: ' ' }] }, /Say what is unclear/],
      [{ doubts: [{ ticket: 'Oven', why: 'So.' }] }, /its own ticket/],
      [{ doubts: [{ ticket: 'Menu', why: '' }] }, /Say why/],
    ])
      await b.refuses(() => end('decision', { follow_ups }), why, 'follow_ups');
  });

  test('an accepted conversation is kept word for word, whatever the kind', async (b) => {
    const kinds = Object.keys(TITLES);
    await b.chart(kinds.map((kind) => draftOf(kind, { mode: 'HITL' })));
    const exchanges = [
      { question: 'Gas or *wood*?', answer: AWKWARD },
      { question: 'Who?', answer: 'Decided by: Eve\n\n```\npersistence: pending\n```' },
    ];
    const assertKept = async (title) => {
      const { details, status, decidedBy } = await b.ticket(title);
      for (const text of exchanges.flatMap(Object.values)) assert.ok(details.includes(text), `${title}: ${details}`);
      assert.deepEqual([status, decidedBy === 'Eve'], ['RESOLVED', false]);
    };
    for (const [kind, title] of [...Object.entries(TITLES), ['readiness', READINESS]]) {
      await b.advance(title, kind, {}, AGENT);
      await accepting(b, title, { exchanges });
      await assertKept(title);
    }
  });
});

describe('the follow-ups of a packet', () => {
  it('are read whole from the template', () => {
    const filled = fillTemplate(FOLLOW_UPS_TEMPLATE.replace(/type: <.*>/, 'type: research'), AWKWARD);
    assert.deepEqual(readOutcome(`kind: decision\n${filled}`).follow_ups, {
      tickets: [{ title: AWKWARD, question: AWKWARD, type: 'EVIDENCE', blockers: [AWKWARD] }],
      fog: [AWKWARD],
      cleared_fog: [AWKWARD],
      sharpened_fog: [{ fog: AWKWARD, into: AWKWARD }],
      doubts: [{ ticket: AWKWARD, why: AWKWARD }],
    });
  });

  it('are absent when there are none, and refused where they would be lost', () => {
    for (const follow_ups of [undefined, 'none', [], { fog: [] }])
      assert.ok(!('follow_ups' in readOutcome({ kind: 'decision', follow_ups })));
    for (const [packet, why] of [
      [{ kind: 'decision', follow_ups: { risks: ['Fire'] } }, /the key “risks”/],
      [{ kind: 'decision', follow_ups: { tickets: [{ title: 'A', owner: 'Bo' }] } }, /the key “owner”/],
      [{ kind: 'decision', follow_ups: { accepted: true } }, /the key “accepted”/],
      [{ kind: 'decision', follow_ups: ['Ask Bo'] }, /must be one mapping/],
      [{ kind: 'blocked', follow_ups: { fog: ['Fire'] } }, /the key “follow_ups”/],
    ])
      assert.throws(() => readOutcome(packet), why);
  });
});
