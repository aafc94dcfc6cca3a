import assert from 'node:assert/strict';
import { mkdirSync, renameSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readOutcome } from '../../../src/format/packets/outcome-packets';
import { Unreconciled } from '../../../src/model/errors';
import { inDependencyOrder } from '../../../src/model/plan';
import {
  addTicket,
  claimTicket,
  concludeTicket,
  editTicket,
  handOff,
  reconcile,
  takeOverClaim,
} from '../../support/operations';
import { AGENT, draft, draftOf, onEveryBackend, titles, WORKER } from './bakery';

onEveryBackend('A finding that nobody has verified', (test) => {
  const pending = { parent_verification: 'pending' };
  const verification = async (b) => readOutcome((await b.ticket('Rent')).proposal).parent_verification;

  test('can be proposed by the agent that claimed it, but closes nothing', async (b) => {
    await b.chart([draftOf('evidence')]);
    const end = await b.begin('Rent', AGENT);
    await b.refuses(end('evidence', pending), /propose it/, 'parent_verification');
    await b.refuses(
      end('evidence', { parent_verification: 'failed' }, { onlyProposes: true }),
      /support the finding\.$/,
    );
    assert.equal((await end('evidence', pending, { onlyProposes: true })).recorded, 'proposal');
    assert.deepEqual([await verification(b), (await b.ticket('Rent')).status], ['pending', 'CLAIMED']);
  });

  test('stays pending when a worker that could have closed it proposes it', async (b) => {
    await b.chart([draftOf('evidence')]);
    const end = await b.begin('Rent', { ...WORKER, closesOwnResearch: true });
    await end('evidence', {}, { onlyProposes: true });
    assert.equal(await verification(b), 'pending');
  });
});

onEveryBackend('A result', (test, backend) => {
  test('is refused when the question changed after an agent’s claim, until that is renewed', async (b) => {
    await b.chart([draftOf('evidence', { question: 'What is the rent?' })]);
    const end = async ({ token }) =>
      concludeTicket(b.tracker, { handle: 'Rent', actor: AGENT, by: { token } }, await b.outcome('Rent', 'evidence'));
    const held = await claimTicket(b.tracker, AGENT.name);
    await editTicket(b.tracker, held.ticket, { question: 'What is the deposit?' });
    await b.refuses(end(held), /question .* has changed.*renew/);
    const renewed = await takeOverClaim(b.tracker, AGENT.name, held.ticket);
    await editTicket(b.tracker, renewed.ticket, { question: 'What is\nthe deposit?' });
    assert.equal((await end(renewed)).outcome, 'TICKET_RESOLVED');
  });

  test('cannot block a ticket that it is not about', async (b) => {
    await b.chart([draftOf('evidence'), draft('Oven')]);
    const end = await b.begin('Rent');
    const ticket_handle = (await b.ticket('Oven')).handle;
    await b.refuses(end('evidence', { outcome: 'BLOCKED', ticket_handle }), /not for/, 'ticket_handle');
  });

  if (backend.name === 'GitHub') return;

  test('cannot close the ticket of the same file name in another effort', async (b) => {
    await b.chart([draftOf('evidence')]);
    const end = await b.begin('Rent', WORKER);
    const [{ handle }, folder] = [await b.ticket('Rent'), b.tracker.mapHandle.replace('/map.md', '')];
    for (const other of ['../cafe', '.scratch/cafe', '/srv', `${folder}/../cafe`])
      await b.refuses(end('evidence', { ticket_handle: `${other}/${handle}` }), /not for/, 'ticket_handle');
    for (const own of ['.', 'bakery', folder, `/trees/worker/${folder}`])
      assert.equal((await end('evidence', { ticket_handle: `${own}/${handle}` })).recorded, 'proposal');
  });

  test('is not handed off while some tickets could not be read', async (b) => {
    await b.approved();
    const folder = dirname(b.tracker.location);
    const unused = (await b.ticket('Oven')).handle.startsWith('issues/') ? 'tickets' : 'issues';
    mkdirSync(join(folder, 'more'));
    symlinkSync(join(folder, 'more'), join(folder, unused), 'junction');
    await b.refuses(handOff(b.tracker, 'READY_FOR_SPEC'), /gate is shut.*were not read/);
    assert.match((await b.assess()).next.message, /were not read/);
    renameSync(join(folder, unused), join(folder, 'aside'));
    assert.equal((await handOff(b.tracker, 'READY_FOR_SPEC')).outcome, 'READY_FOR_SPEC');
  });
});

onEveryBackend('A change to a ticket that the map cannot follow', (test) => {
  test('is reported as made', async (b) => {
    await b.chart();
    await b.backdate();
    const isMade = (done) => (error) => error instanceof Unreconciled && error.message.startsWith(done);
    b.failWhen((_, where) => where === b.tracker.location);
    await assert.rejects(editTicket(b.tracker, { handle: 'Oven' }, { question: 'Gas?' }), isMade('“Oven” is changed'));
    b.failWhen((count, where) => where === b.tracker.location && b.writes.slice(0, count).some((at) => at !== where));
    await assert.rejects(addTicket(b.tracker, draft('Menu')), isMade('“Menu” is added'));
    b.failWhen(() => false);
    await reconcile(b.tracker);
    assert.deepEqual([await b.frontier(), (await b.ticket('Oven')).question], [['Oven', 'Menu'], 'Gas?']);
  });
});

describe('A plan', () => {
  const chain = (length) =>
    Array.from({ length }, (_, at) => draft(`Step ${at}`, { blockers: at + 1 < length ? [`Step ${at + 1}`] : [] }));

  it('is ordered blockers first, and otherwise as given', () => {
    const drafts = [draft('A', { blockers: ['D', 'C'] }), draft('B'), draft('C', { blockers: ['D'] }), draft('D')];
    assert.deepEqual(titles(inDependencyOrder(drafts, () => false)), ['D', 'C', 'A', 'B']);
  });

  it('may be one chain as long as a map, and no longer', () => {
    const drafts = chain(20_000);
    assert.deepEqual(titles(inDependencyOrder(drafts, () => false)), titles(drafts).reverse());
    assert.throws(() => inDependencyOrder(chain(20_001), () => false), /at most 20,000 tickets/);
  });
});
