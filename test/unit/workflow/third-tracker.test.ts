import assert from 'node:assert/strict';
import { readTicketText } from '../../../src/format/read/ticket-reader';
import { checkOutcome, whyMisaddressed } from '../../../src/model/closing-gate';
import { Route } from '../../../src/model/route';

/** What a tracker that Wayfinder has never heard of would read: one map, whose acceptor is ann, with one card. */
function readCards(facts) {
  const card = {
    ...readTicketText('# Oven\n\nType: grilling\n\n## Question\n\nGas or wood?\n'),
    ...{ handle: 'cards://bakery/7', id: '7', blockedBy: [], stillHolds: [] },
    ...{ isTrusted: true, labels: [], permanentKey: null, assignees: [], aliases: ['BAKE-7'], hasLooseBlockers: false },
  };
  const effort = {
    backend: 'cards',
    isTrusted: true,
    ...facts,
    acceptor: 'ann',
    builds: [],
    tickets: [card],
    foreign: [],
  };
  return { card, effort };
}

function deferInAnnsName(facts, name) {
  const { card, effort } = readCards(facts);
  const outcome = { kind: 'deferred', reason: 'Later.', non_blocking: true, owner: 'ann' };
  return checkOutcome(new Route(effort), card, outcome, { kind: 'person', name });
}

describe('a third tracker', () => {
  it('lets only the acceptor’s own account act as the acceptor, where it has accounts', () => {
    assert.deepEqual(deferInAnnsName({ hasAccounts: true }, 'ann'), {});
    assert.match(deferInAnnsName({ hasAccounts: true }, 'bo').owner, /Only the product acceptor, ann/);
  });

  it('takes the name that is given, where it has none', () => {
    assert.deepEqual(deferInAnnsName({ hasAccounts: false }, 'bo'), {});
  });

  it('lets a packet address a ticket by the tracker’s own name for it', () => {
    const { card, effort } = readCards({ hasAccounts: true });
    assert.equal(whyMisaddressed(effort, card, 'BAKE-7'), undefined);
    assert.match(whyMisaddressed(effort, card, 'BAKE-8'), /not for cards:/);
  });
});
