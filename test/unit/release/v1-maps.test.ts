import assert from 'node:assert/strict';
import { join } from 'node:path';
import { makeScratchFolder, removeFolder } from '../../../scripts/lib/scratch.mjs';
import { readProposal } from '../../../src/format/packets/outcome-packets';
import { LocalTracker } from '../../../src/trackers/local/local-tracker';
import { concludeTicket } from '../../support/operations';
import { BUILD, execute, filesUnder } from '../worker/site';
import { assertReadsAs, copyFixture, expected } from './v1';

const BAKERY = '.hermes/wayfinder/bakery';
const STALL = '.scratch/market-stall';

describe('maps from the first release', () => {
  let scratch, checkout;
  beforeEach(() => {
    scratch = makeScratchFolder();
    checkout = copyFixture('maps', join(scratch, 'checkout'));
  });
  afterEach(() => removeFolder(scratch));

  const open = (map) => new LocalTracker(join(checkout, map));
  const ticketOf = async (map, id) => (await open(map).read()).tickets.find((ticket) => ticket.id === id);

  async function wayfinder(args, input = undefined) {
    const command = [join(BUILD, 'cli.js'), ...args, '--json', '--state', join(scratch, 'state')];
    const reply = await execute(process.execPath, command, { cwd: checkout, input: JSON.stringify(input) });
    assert.equal(reply.code, 0, reply.out + reply.err);
    return reply;
  }

  it('read whole', async () => {
    assertReadsAs(await open(BAKERY).read(), expected('bakery'));
    assertReadsAs(await open(STALL).read(), expected('market-stall'));
  });

  it('say in sentences who proposed, and what passed the gate', async () => {
    assert.equal((await ticketOf(BAKERY, 'T6')).proposedBy, 'planning-agent');
    for (const id of ['T1', 'T2', 'T3', 'T4', 'T5']) assert.equal((await ticketOf(BAKERY, id)).passedGate, true, id);
  });

  it('are assessed as they were, and need no repair', async () => {
    const before = filesUnder(checkout);
    const bakery = await wayfinder(['assess', BAKERY]);
    assert.deepEqual(bakery.frontier, ['tickets/T13.md']);
    assert.deepEqual(
      bakery.gate.map(({ met }) => met),
      [true, false, false, false, false],
    );
    assert.deepEqual(
      bakery.findings.map(({ code, handle }) => `${code} ${handle}`),
      ['stale-claim tickets/T6.md', 'stale-claim tickets/T7.md'],
    );
    await wayfinder(['reconcile', BAKERY]);
    assert.deepEqual(filesUnder(checkout), before);
  });

  it('keep an approval and a handoff until the route really changes', async () => {
    const stall = await wayfinder(['assess', STALL]);
    assertReadsAs(stall, { status: 'READY_FOR_SPEC', finished: true, findings: [] });
    assert.deepEqual(
      stall.gate.map(({ met }) => met),
      [true, true, true, true, true],
    );

    await wayfinder(['add-fog', STALL, 'Rainy days']);
    const changed = await wayfinder(['assess', STALL]);
    assert.equal(changed.gate[4].met, false);
    assert.ok(changed.findings.some(({ code }) => code === 'stale-handoff'));
  });

  it('are worked on: a claim is renewed and resolved, a proposal accepted, and no id reused', async () => {
    const { token } = await wayfinder([
      'claim',
      BAKERY,
      'T7',
      '--owner',
      'research-agent',
      '--renew',
      'd69b758fb19d550b',
    ]);
    const finding = {
      schema: 'wayfinder-evidence-v1',
      ticket_handle: 'tickets/T7.md',
      finding: 'About 600 a day.',
      confidence: 'Confirmed',
      primary_source_handles: ['https://example.com/counts'],
      freshness_checked_at: '2026-01-06',
      parent_verification: 'passed',
    };
    assert.equal((await wayfinder(['resolve', BAKERY, '--token', token], finding)).outcome, 'TICKET_RESOLVED');

    const { handle, proposal } = await ticketOf(BAKERY, 'T6');
    const request = { handle, actor: { kind: 'person', name: 'Product owner' }, by: { proposal } };
    await concludeTicket(open(BAKERY), request, readProposal(proposal, 'decision'));
    await wayfinder(['add-ticket', BAKERY, '--title', 'Bags', '--blocker', 'T8']);

    const { frontier, findings } = await wayfinder(['assess', BAKERY]);
    assert.deepEqual({ frontier, findings }, { frontier: ['tickets/T8.md', 'tickets/T13.md'], findings: [] });
    const { tickets, index } = await open(BAKERY).read();
    const isUntouched = ({ id }) => !['T6', 'T7', 'T14'].includes(id);
    assertReadsAs(tickets.filter(isUntouched), expected('bakery').tickets.filter(isUntouched));
    assertReadsAs(
      tickets.filter((ticket) => !isUntouched(ticket)),
      [
        { id: 'T6', status: 'RESOLVED', answer: 'Stoneground.', decidedBy: 'Product owner', claim: null, proposal: '' },
        { id: 'T7', status: 'RESOLVED', answer: 'About 600 a day.', claim: null },
        { id: 'T14', status: 'OPEN', title: 'Bags', blockedBy: ['tickets/T8.md'] },
      ],
    );
    assert.deepEqual(
      index.map(({ title }) => title),
      ['Site', 'Rent', 'Oven', 'Counter', 'Permit', 'Footfall', 'Flour'],
    );
  });
});
