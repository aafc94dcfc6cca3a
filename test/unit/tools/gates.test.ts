import assert from 'node:assert/strict';
import { DECISION, EFFORT, evidence, PREREQUISITE, TICKETS } from '../worker/site';
import { acceptedBy, agentTest, ANOTHER, PERSON } from './agent';

const map = EFFORT;

describe('an agent at the gates', () => {
  const attended = [
    `${TICKETS.decision}\nMode: AFK`,
    'Type: task\nStatus: open',
    `${TICKETS.research}\nMode: HITL`,
    TICKETS.task,
  ];
  agentTest(
    'cannot finish what is a person’s',
    { tickets: attended, files: acceptedBy(PERSON) },
    async (site, connect) => {
      const agent = await connect();
      const decision = await agent.claim('1');
      await agent.isRefused('resolve', { ...decision, result: PREREQUISITE }, /cannot end with/);
      await agent.isRefused('resolve', { ...decision, result: { kind: 'decision' } }, /value: .*owner: .*rationale: /);
      const replies = [
        await agent.does('resolve', { ...decision, result: { ...DECISION, owner: PERSON } }),
        await agent.resolve('2', PREREQUISITE),
        await agent.resolve('3', evidence('issues/03.md')),
        await agent.resolve('4', { kind: 'deferred', reason: 'Later.', non_blocking: true, owner: PERSON }),
      ];
      for (const [at, { recorded }] of replies.entries()) {
        assert.equal(recorded, 'proposal');
        assert.match(site.read(`issues/0${at + 1}.md`), /Status: claimed/);
      }
      await agent.isRefused('verify', { map, ticket: '1', owner: 'checker' }, /no proposed finding/);
      await agent.isRefused('verify', { map, ticket: '3', owner: 'checker' }, /Only a person/);
    },
  );

  const chain = [TICKETS.task, `${TICKETS.task}\nBlocked by: 01`, TICKETS.task];
  agentTest('needs its own claim on a free ticket', { tickets: chain }, async (_, connect) => {
    const agent = await connect();
    await agent.isRefused('claim', { map, ticket: '2', owner: 'helper' }, /Ticket 1/);
    await agent.isRefused('claim', { map, owner: 'Wayfinder dispatch' }, /dispatcher’s/);
    await agent.claim('1', 'other');
    const mine = await agent.claim('3');
    const result = PREREQUISITE;
    await agent.isRefused('claim', { map, ticket: '1', owner: 'helper', ...ANOTHER }, /other/);
    await agent.isRefused('resolve', { map, ticket: '1', result }, /token/);
    await agent.isRefused('resolve', { map, token: 'guess', result }, /No ticket .* that token/);
    await agent.isRefused('resolve', { ...mine, ticket: '1', result }, /claimed by other/);
    await agent.isRefused('resolve', { ...mine, ticket: '2', result }, /not claimed/);
    for (const tool of ['block', 'defer'])
      await agent.isRefused(tool, { ...mine, ticket: '1', reason: 'Mine.' }, /claimed by other/);
    await agent.isRefused('release', { ...mine, ticket: '1' }, /not claimed with that token/);
    await agent.isRefused('supersede', { map, ticket: '1', reason: 'Mine.' }, /Release the claim/);
  });

  agentTest('cannot verify its own finding', { tickets: [TICKETS.research] }, async (_, connect) => {
    const agent = await connect();
    const claim = await agent.claim('1');
    await agent.does('resolve', { ...claim, result: evidence('issues/01.md'), propose: true });
    const verifyAs = (owner, why) => agent.isRefused('verify', { map, ticket: '1', owner }, why);
    await verifyAs(' Helper', /other than its author/);
    await verifyAs(' ', /Name who/);
    await agent.does('release', claim);
    await verifyAs('helper', /other than its author/);
  });

  const mixed = [TICKETS.decision, TICKETS.task, 'Type: grilling\nStatus: resolved', `${TICKETS.task}\nBlocked by: 01`];
  agentTest('cannot reshape a person’s question away', { tickets: mixed }, async (site, connect) => {
    const agent = await connect();
    const supersede = { map, ticket: '1', reason: 'It is in the way.' };
    for (const successor of [undefined, '2', '3'])
      await agent.isRefused('supersede', { ...supersede, successor }, /person’s to settle/);
    await agent.isRefused('supersede', { ...supersede, question: 'Which?' }, /needs a title/);
    await agent.isRefused('set_blockers', { map, ticket: '1', blocker: ['4'] }, /cycle/);
    await agent.isRefused('set_blockers', { map, ticket: '4', blockers: ['2'] }, /Unrecognized key/);
    const answered = { title: 'Oven', resolved: { answer: 'Gas.', rationale: '', constraints: '' } };
    await agent.isRefused('chart', { plan: { name: 'Cafe', destination: 'Open.', tickets: [answered] } }, /resolved/);

    const { created } = await agent.does('supersede', { ...supersede, title: 'Which oven, then?' });
    assert.match(site.read(created[0]), /Type: grilling/);
    await agent.isRefused('claim', { map, ticket: '4', owner: 'helper' }, /Which oven, then/);
    await agent.does('add_ticket', { map, title: 'Hours', type: 'decision', mode: 'afk' });
    assert.equal((await agent.resolve('Hours', DECISION)).recorded, 'proposal');
  });

  const deferred = ['Type: grilling\nStatus: deferred', TICKETS.task, `${TICKETS.task}\nBlocked by: 01, 02`];
  agentTest(
    'cannot make a deferral stop blocking, unless the person agrees',
    { tickets: deferred },
    async (site, connect) => {
      const agent = await connect();
      await agent.isRefused(
        'set_blockers',
        { map, ticket: '3', blocker: ['2'] },
        /Only a person can .* deferred: “Ticket 1”/,
      );
      await agent.does('set_blockers', { map, ticket: '3', blocker: ['1'] });
      const attended = await connect({ person: () => ({ action: 'accept', content: { accept: true } }) });
      await attended.does('set_blockers', { map, ticket: '3' });
      assert.match(site.read('issues/03.md'), /Blocked by: none/i);
    },
  );

  const closed = ['resolved', 'deferred (non-blocking)', 'out of scope'].map(
    (status) => `Type: grilling\nStatus: ${status}`,
  );
  agentTest(
    'cannot undo what is finished, or replace the acceptor',
    { tickets: closed, files: acceptedBy(PERSON) },
    async (_, connect) => {
      const agent = await connect();
      for (const ticket of ['1', '2', '3']) await agent.isRefused('reopen', { map, ticket }, /have a person reopen it/);
      await agent.isRefused('set_boundaries', { map, acceptor: 'helper' }, /acceptor is Example User/);
    },
  );

  agentTest(
    'cannot approve readiness',
    { tickets: [TICKETS.task], files: acceptedBy(PERSON) },
    async (site, connect) => {
      const agent = await connect();
      await agent.isRefused('hand_off', { map }, /exit gate is shut.*Ticket 1/);
      const [ticket] = (await agent.resolve('1', PREREQUISITE)).unblocked;
      await agent.isRefused(
        'supersede',
        { map, ticket, reason: 'Skip it.', title: 'Ready?' },
        /readiness ticket cannot/,
      );
      await agent.isRefused('supersede', { map, ticket, reason: 'Skip it.' }, /readiness ticket cannot/);
      const claim = await agent.claim(ticket);
      await agent.isRefused('defer', { ...claim, reason: 'Skip it.', 'non-blocking': true }, /always blocks/);
      await agent.isRefused('resolve', { ...claim, result: DECISION }, /cannot end with/);
      const { recorded } = await agent.does('resolve', { ...claim, result: { kind: 'readiness', owner: PERSON } });
      assert.equal(recorded, 'proposal');
      await agent.does('reconcile', { map });
      assert.match(site.read(ticket), /Status: claimed/);
      for (const outcome of ['READY_FOR_SPEC', 'DESTINATION_COMPLETE_WITHOUT_SPEC'])
        await agent.isRefused('hand_off', { map, outcome }, /has not decided yet/);
    },
  );
});
