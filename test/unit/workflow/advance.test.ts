import assert from 'node:assert/strict';
import { readOutcome } from '../../../src/format/packets/outcome-packets';
import {
  claimTicket,
  concludeTicket,
  editTicket,
  rejectProposal,
  releaseClaim,
  takeOverClaim,
} from '../../support/operations';
import { AGENT, draft, draftOf, LONG_AGO, onEveryBackend, TITLES, titles, WORKER } from './bakery';

const ANSWERS = {
  decision: 'A deck oven.',
  evidence: 'Rent is 900 a month.',
  prototype: 'One long counter.',
  prerequisite: 'The permit is granted.',
};

/** For each handler, what spoils an outcome, by the field that the refusal names. */
const SPOILED = {
  decision: { value: { value: ' ' }, owner: { owner: '' }, rationale: { rationale: '' } },
  evidence: {
    finding: { finding: '' },
    confidence: { confidence: '' },
    parent_verification: { parent_verification: 'pending' },
    primary_source_handles: { primary_source_handles: ['notes/gone.md#L3'] },
    contradictions_or_limitations: { primary_source_handles: [], confidence: 'Likely' },
    freshness_checked_at: { freshness_checked_at: 'lately' },
    ticket_handle: { ticket_handle: 'another' },
    durable_context_handles: { durable_context_handles: ['docs/gone.md'] },
  },
  prototype: {
    smoke_verification: { smoke_verification: 'failed' },
    human_reaction: { human_reaction: '' },
    accepted_decision: { accepted_decision: '' },
    artifact_handle: { artifact_handle: 'I described it in words' },
    ticket_handle: { ticket_handle: 'another' },
  },
  prerequisite: { done: { done: '' }, evidence: { evidence: '' }, authority: { side_effects: true } },
};

onEveryBackend('Claims', (test) => {
  test('go to one claimant, and never to a ticket that waits', async (b) => {
    await b.chart([draft('Oven'), draft('Menu', { blockers: ['Oven'] })]);
    await b.refuses(claimTicket(b.tracker, 'bo', 'Menu'), /waits for “Oven”/);
    await b.refuses(takeOverClaim(b.tracker, 'bo', await b.ticket('Menu')), /waits for “Oven”/);
    const tries = await Promise.allSettled(
      ['al', 'bo', 'cy'].map(async (name) => claimTicket(await b.place.reopen('Bakery'), name)),
    );
    assert.equal(tries.filter(({ status }) => status === 'fulfilled').length, 1);
    await releaseClaim(b.tracker, await b.ticket('Oven'));
    assert.deepEqual(await b.frontier(), ['Oven']);
  });

  test('can be taken over, which stops the earlier claimant', async (b) => {
    await b.chart();
    const end = await b.begin('Oven');
    const seen = await b.ticket('Oven');
    await assert.rejects(takeOverClaim(b.tracker, ' ', seen), /owner/);
    assert.deepEqual((await b.ticket('Oven')).claim, seen.claim);
    await takeOverClaim(b.tracker, 'bo', seen);
    await b.refuses(end('decision'), /claimed by bo/);
    await b.refuses(releaseClaim(b.tracker, seen), /since been claimed by bo/);
  });

  test('must be fresh to close a ticket', async (b) => {
    await b.chart();
    const claim = { owner: 'bo', time: LONG_AGO, token: '0123456789abcdef' };
    await b.tracker.change(async (writer) => writer.claim((await writer.read()).tickets[0], claim));
    const request = { handle: 'Oven', actor: b.person, by: claim };
    await b.refuses(concludeTicket(b.tracker, request, await b.outcome('Oven', 'decision')), /day old/);
  });
});

onEveryBackend('Advance', (test) => {
  for (const [kind, title] of Object.entries(TITLES)) {
    test(`closes a ticket of type ${kind} only through its own gate, and once`, async (b) => {
      await b.chart([draftOf(kind), draft('Menu', { blockers: [title] })]);
      const end = await b.begin(title);
      for (const other of Object.keys(TITLES)) if (other !== kind) await b.refuses(end(other), /cannot end with/);
      for (const [field, spoil] of Object.entries(SPOILED[kind])) await b.refuses(end(kind, spoil), /./, field);
      await b.backdate();
      const { outcome, unblocked } = await end(kind);
      assert.deepEqual([outcome, titles(unblocked)], ['TICKET_RESOLVED', ['Menu']]);
      const { status, answer, claim, details } = await b.ticket(title);
      assert.deepEqual([status, answer, claim], ['RESOLVED', ANSWERS[kind], undefined]);
      if (kind === 'evidence' || kind === 'prototype')
        assert.match(details, new RegExp(`wayfinder-${kind}-v1[^]*persistence: confirmed`));
      const { effort, findings } = await b.assess();
      assert.deepEqual([effort.index.map(({ text }) => text.split(' — ')[1]), findings], [[ANSWERS[kind]], []]);
      assert.doesNotMatch(await b.mapText(), /2001-01-01|crust|4471|queue|lease/);
      await b.refuses(end(kind), /already resolved/);
    });

    test(`sets a ticket of type ${kind} aside, and frees what waits only when the acceptor says so`, async (b) => {
      const type = kind.toUpperCase();
      await b.chart(
        ['A', 'B', 'C'].flatMap((name) => [draft(name, { type }), draft(`After ${name}`, { blockers: [name] })]),
      );
      assert.equal((await b.advance('A', 'blocked')).outcome, 'BLOCKED');
      assert.equal((await b.advance('B', 'deferred')).recorded, 'deferred');
      const end = await b.begin('C');
      await b.refuses(end('deferred', { reason: '' }), /why/, 'reason');
      await b.refuses(end('deferred', { non_blocking: true, owner: 'Bo' }), /Only the product acceptor/, 'owner');
      assert.deepEqual(titles((await end('deferred', { non_blocking: true })).unblocked), ['After C']);
      const { effort, route } = await b.assess();
      assert.deepEqual(
        effort.tickets
          .filter(({ reason }) => reason)
          .map(({ status, nonBlocking, claim }) => [status, nonBlocking, claim]),
        [
          ['BLOCKED', false, undefined],
          ['DEFERRED', false, undefined],
          ['DEFERRED', true, undefined],
        ],
      );
      assert.deepEqual([titles(route.frontier), effort.index], [['After C'], []]);
    });
  }

  test('takes a packet’s word that it is blocked, or that its context is not yet in place', async (b) => {
    await b.chart([draftOf('evidence'), draftOf('prototype')]);
    assert.equal(
      (await b.advance('Rent', 'evidence', { outcome: 'BLOCKED', finding: 'No reply.' })).recorded,
      'blocked',
    );
    assert.match((await b.ticket('Rent')).reason, /^No reply\.\n\n```yaml\nconfidence: Confirmed\n.*notes\/lease\.md/s);
    const { outcome, recorded } = await b.advance('Counter', 'prototype', { outcome: 'RECONCILE_REQUIRED' });
    assert.deepEqual(
      [outcome, recorded, (await b.ticket('Counter')).status],
      ['RECONCILE_REQUIRED', 'proposal', 'CLAIMED'],
    );
  });

  test('escalates to a prototype, and leaves the decision open behind it', async (b) => {
    await b.chart();
    const end = await b.begin('Oven', AGENT);
    await end('decision');
    await b.refuses(end('prototype-required', { branch: '' }), /LOGIC or UI/, 'branch');
    const [prototype] = (await end('prototype-required')).created;
    const { status, answer, proposal, blockedBy } = await b.ticket('Oven');
    assert.deepEqual(
      [prototype.type, status, answer, proposal, blockedBy],
      ['PROTOTYPE', 'OPEN', '', '', [prototype.handle]],
    );
    await b.refuses(end('decision'), /not claimed/);
    assert.deepEqual(titles((await b.advance(prototype.title, 'prototype')).unblocked), ['Oven']);
  });

  test('stops when the question, blockers or type changed after the claim', async (b) => {
    await b.chart([draft('Oven'), draft('Site')]);
    const end = await b.begin('Oven');
    const edit = async (edits) => editTicket(b.tracker, await b.ticket('Oven'), edits);
    await edit({ blockers: ['Site'] });
    await b.refuses(end('decision'), /waits for “Site”/);
    await edit({ blockers: [], question: 'Gas or wood?' });
    await b.refuses(end('decision'), /question .* has changed/);
    await edit({ type: 'PREREQUISITE' });
    await b.refuses(end('prerequisite'), /type .* has changed/);
  });

  test('is spent after one outcome, even while its claim lingers', async (b) => {
    await b.chart();
    const end = await b.begin('Oven');
    await b.backdate();
    b.failWhen((_, where) => where === b.tracker.location);
    assert.equal((await end('blocked')).outcome, 'RECONCILE_REQUIRED');
    b.failWhen(() => false);
    await b.refuses(end('decision'), /already blocked/);
  });
});

onEveryBackend('Proposals', (test) => {
  const review = async (b, title, actor, outcome) => {
    const { handle, proposal } = await b.ticket(title);
    return concludeTicket(b.tracker, { handle, actor, by: { proposal } }, outcome ?? readOutcome(proposal));
  };

  for (const [kind, mode, actor, closes] of [
    ['decision', 'HITL', AGENT, false],
    ['prototype', 'HITL', WORKER, false],
    ['prerequisite', 'HITL', AGENT, false],
    ['prerequisite', 'AFK', WORKER, true],
    ['evidence', 'HITL', AGENT, false],
    ['evidence', 'AFK', AGENT, true],
    ['evidence', 'AFK', WORKER, false],
    ['evidence', 'AFK', { ...WORKER, closesOwnResearch: true }, true],
  ]) {
    test(`${mode} ${kind}: the ${actor.kind} ${closes ? 'closes it' : 'proposes, and a person accepts'}`, async (b) => {
      const title = TITLES[kind];
      await b.chart([draftOf(kind, { mode })], { fog: ['Staff'] });
      await b.advance(title, kind, {}, actor);
      if (!closes) {
        const { effort, next } = await b.assess();
        assert.deepEqual([effort.tickets[0].status, effort.tickets[0].answer, next.action], ['CLAIMED', '', 'review']);
        await review(b, title, b.person, kind === 'evidence' ? await b.outcome(title, kind) : undefined);
      }
      const { status, answer, proposal, claim, details } = await b.ticket(title);
      assert.deepEqual([status, answer, proposal, claim], ['RESOLVED', ANSWERS[kind], '', undefined]);
      assert.equal(details.includes('self-verified'), actor.closesOwnResearch === true);
    });
  }

  test('a worker cannot vouch for its own sources, but another agent can', async (b) => {
    await b.chart([draftOf('evidence')]);
    await b.advance('Rent', 'evidence', {}, WORKER);
    await b.refuses(review(b, 'Rent', b.person), /inspected/, 'parent_verification');
    const verified = await b.outcome('Rent', 'evidence');
    await b.refuses(review(b, 'Rent', WORKER, verified), /Only a person/);
    assert.equal((await review(b, 'Rent', AGENT, verified)).outcome, 'TICKET_RESOLVED');
  });

  test('only a person rejects or edits a proposed decision', async (b) => {
    await b.chart();
    const end = await b.begin('Oven', AGENT);
    await end('decision');
    const seen = await b.ticket('Oven');
    await b.refuses(review(b, 'Oven', AGENT), /Only a person/);
    await b.refuses(review(b, 'Oven', AGENT, await b.outcome('Oven', 'blocked')), /Only a person/);
    await b.refuses(rejectProposal(b.tracker, seen, 'No.', AGENT), /Only a person/);
    await b.refuses(rejectProposal(b.tracker, seen, ' ', b.person), /Say why/, 'reason');
    await rejectProposal(b.tracker, seen, 'Too dear.', b.person);
    const { proposal, claim } = await b.ticket('Oven');
    assert.deepEqual([proposal, claim], ['', seen.claim]);
    await end('decision', { value: 'A used oven.' });
    await b.refuses(rejectProposal(b.tracker, seen, 'Too dear.', b.person), /has changed/);
    await review(b, 'Oven', b.person, await b.outcome('Oven', 'decision', { value: 'A used deck oven.' }));
    assert.equal((await b.ticket('Oven')).answer, 'A used deck oven.');
  });

  test('an agent only proposes a non-blocking deferral, whoever it names', async (b) => {
    await b.chart([draftOf('evidence')]);
    assert.equal((await b.advance('Rent', 'deferred', { non_blocking: true }, AGENT)).recorded, 'proposal');
    await b.refuses(review(b, 'Rent', AGENT), /Only a person/);
    await review(b, 'Rent', b.person);
    assert.equal((await b.ticket('Rent')).nonBlocking, true);
  });
});
