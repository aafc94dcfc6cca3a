import assert from 'node:assert/strict';
import { DECISION, EFFORT, evidence, PREREQUISITE, TICKETS, writeFiles } from '../worker/site';
import { acceptedBy, agentTest, PERSON } from './agent';

const map = EFFORT;
const decisions = (count) => ({ tickets: Array(count).fill(TICKETS.decision) });
const fillsIn = (content) => ({ action: 'accept', content });
const inTurn = (...replies) => ({ person: () => replies.shift() });
const PROPOSED = /Status: claimed[^]*## Proposed resolution/;

describe('asking the person through the agent’s client', () => {
  agentTest('closes a ticket with their answer, under their name', decisions(2), async (site, connect) => {
    const agent = await connect(inTurn(fillsIn({ accept: true }), fillsIn({ accept: true, answer: 'Wood.' })));
    for (const ticket of ['1', '2']) assert.equal((await agent.resolve(ticket, DECISION)).outcome, 'TICKET_RESOLVED');
    const [{ message, requestedSchema }] = agent.asked;
    assert.match(message, /Ticket 1[^]*Which one\?[^]*Gas\.[^]*It is cheaper/);
    assert.equal(requestedSchema.properties.answer.default, 'Gas.');
    assert.match(site.read('issues/01.md'), /Status: resolved[^]*Gas\.[^]*Example User/);
    assert.match(site.read('issues/02.md'), /Status: resolved[^]*Wood\./);
    assert.doesNotMatch(site.read('issues/02.md'), /Gas\.|Ann|Proposed/);
  });

  agentTest('keeps the claim, and their reason, when they reject it', decisions(1), async (site, connect) => {
    const agent = await connect(inTurn(fillsIn({ accept: false, answer: 'No gas here.' }), fillsIn({ accept: true })));
    const claim = await agent.claim('1');
    const { isError, message } = await agent.call('resolve', { ...claim, result: DECISION });
    assert.equal(isError, true);
    assert.match(message, /rejected.*No gas here/);
    assert.match(site.read('issues/01.md'), /Status: claimed[^]*Rejected by Example User[^]*No gas here/);
    const again = await agent.does('resolve', { ...claim, result: { ...DECISION, value: 'Wood.' } });
    assert.equal(again.outcome, 'TICKET_RESOLVED');
  });

  agentTest(
    'keeps the follow-ups that they tick, and leaves those they pass over',
    decisions(2),
    async (_, connect) => {
      const agent = await connect(inTurn(fillsIn({ accept: true, keep_2: true }), fillsIn({ accept: true })));
      await agent.resolve('1', { ...DECISION, follow_ups: { tickets: ['Flue', 'Power'] } });
      assert.match(agent.asked[0].requestedSchema.properties.keep_2.title, /Power/);
      const { message } = await agent.resolve('2', { ...DECISION, follow_ups: { tickets: ['Vans'] } });
      assert.match(message, /follow-ups wait/);
      const { text } = await agent.does('assess', { map });
      assert.deepEqual(
        text.match(/Flue|Power|Vans/g)?.every((title) => title === 'Power'),
        true,
      );
    },
  );

  agentTest('leaves a proposal when no form comes back filled in', decisions(4), async (site, connect) => {
    const agent = await connect(
      inTurn({ action: 'decline' }, { action: 'cancel' }, fillsIn({}), { action: 'unheard of' }),
    );
    for (const ticket of ['1', '2', '3', '4']) {
      assert.equal((await agent.resolve(ticket, DECISION)).recorded, 'proposal');
      assert.match(site.read(`issues/0${ticket}.md`), PROPOSED);
    }
    assert.equal(agent.asked.length, 4);
  });

  agentTest(
    'goes on working while a question is open, and after its call is given up',
    decisions(2),
    async (site, connect) => {
      let shown;
      const isShown = new Promise((resolve) => (shown = resolve));
      const agent = await connect({ person: () => new Promise(() => shown()) });
      const giveUp = new AbortController();
      const resolving = agent.call(
        'resolve',
        { ...(await agent.claim('1')), result: DECISION },
        { signal: giveUp.signal },
      );
      await isShown;
      assert.equal((await agent.does('assess', { map })).proposed.length, 1);
      giveUp.abort();
      await assert.rejects(resolving);
      await agent.isRefused('claim', { map, owner: 'helper' }, /already worked a ticket/);
      assert.match(site.read('issues/01.md'), PROPOSED);
    },
  );

  agentTest('closes nothing that changed while they were asked', { tickets: [TICKETS.task] }, async (site, connect) => {
    const agent = await connect({
      person() {
        const changed = site.read('issues/01.md').replace('Which one?', 'And the cellar?');
        writeFiles(site.checkout, { [`${EFFORT}/issues/01.md`]: changed });
        return fillsIn({ accept: true, answer: 'Counted twice.' });
      },
    });
    assert.match((await agent.resolve('1', PREREQUISITE, { propose: true })).message, /question .* has changed/);
    assert.match(site.read('issues/01.md'), /Status: claimed[^]*## Proposed resolution[^]*Counted twice/);
  });

  const research = { tickets: [TICKETS.research, `${TICKETS.research}\nMode: HITL`] };
  agentTest('asks about research only where it is attended', research, async (_, connect) => {
    const agent = await connect(inTurn(fillsIn({ accept: true })));
    assert.equal((await agent.resolve('1', evidence('issues/01.md'), { propose: true })).recorded, 'proposal');
    assert.equal(agent.asked.length, 0);
    assert.equal((await agent.resolve('2', evidence('issues/02.md'))).outcome, 'TICKET_RESOLVED');
  });

  agentTest('supersedes their question only if they agree', decisions(1), async (site, connect) => {
    const agent = await connect(inTurn(fillsIn({ accept: false }), fillsIn({ accept: true })));
    const input = { map, ticket: '1', reason: 'No oven is needed.' };
    await agent.isRefused('supersede', input, /person’s to settle/);
    await agent.does('supersede', input);
    assert.match(site.read('issues/01.md'), /Status: superseded/i);
  });

  const route = (acceptor) => ({ tickets: [TICKETS.decision, TICKETS.task], files: acceptedBy(acceptor) });
  const agrees = { person: () => fillsIn({ accept: true }) };

  agentTest('lets the acceptor defer a ticket, and approve a route without it', route(PERSON), async (_, connect) => {
    const agent = await connect(agrees);
    await agent.does('defer', { ...(await agent.claim('1')), reason: 'After spring.', 'non-blocking': true });
    const [readiness] = (await agent.resolve('2', PREREQUISITE)).unblocked;
    assert.equal((await agent.resolve(readiness, { kind: 'readiness' })).outcome, 'TICKET_RESOLVED');
    assert.match(agent.asked.at(-1).message, /goes on without “Ticket 1”/);
    const { outcome, packet } = await agent.does('hand_off', { map });
    assert.equal(outcome, 'READY_FOR_SPEC');
    assert.match(packet, /Ticket 1/);
  });

  agentTest('lets nobody else approve it', route('Ann'), async (site, connect) => {
    const agent = await connect(agrees);
    await agent.resolve('1', DECISION);
    const [readiness] = (await agent.resolve('2', PREREQUISITE)).unblocked;
    assert.match(
      (await agent.resolve(readiness, { kind: 'readiness', owner: 'Ann' })).message,
      /Only the product acceptor/,
    );
    assert.match(site.read(readiness), PROPOSED);
    await agent.isRefused('hand_off', { map }, /exit gate is shut/);
  });
});
