import assert from 'node:assert/strict';
import { outcomeSchema } from '../../../src/model/outcome';
import * as operations from '../../support/operations';
import { draft } from '../workflow/bakery';
import { bakeryTest, mapTest } from './shop';

const { addFog, addTicket, claimTicket, concludeTicket, editTicket, reconcile, releaseClaim } = operations;
const { reopenTicket, takeOverClaim } = operations;

const ANN = { kind: 'person', name: 'ann' };
const GAS = outcomeSchema.parse({ kind: 'decision', value: 'Gas.', owner: 'ann', rationale: 'It is cheaper.' });
const LATER = outcomeSchema.parse({ kind: 'deferred', reason: 'Not this month.', owner: 'ann' });
const hand = (tracker, held, outcome) =>
  concludeTicket(tracker, { handle: held.ticket.handle, actor: ANN, by: { token: held.token } }, outcome);

describe('A teammate who is assigned beside us', () => {
  const ENDINGS = {
    Release: (tracker, held) => releaseClaim(tracker, held.ticket),
    Defer: (tracker, held) => hand(tracker, held, LATER),
    'Defer, Reconcile and Reopen': async (tracker, held) => {
      await hand(tracker, held, LATER);
      await reconcile(tracker);
      await reopenTicket(tracker, 'Oven');
    },
    'Resolve and Reopen': async (tracker, held) => {
      await hand(tracker, held, GAS);
      await reopenTicket(tracker, 'Oven');
    },
    'a request for a prototype': (tracker, held) =>
      hand(tracker, held, { kind: 'prototype-required', question: 'Does it fit?', branch: 'logic' }),
  };
  for (const [name, end] of Object.entries(ENDINGS)) {
    mapTest(`stays through ${name}`, async ({ child, tracker, ticket }) => {
      const oven = child('Oven');
      const held = await claimTicket(tracker, 'ann');
      oven.assignees.push('bob');
      await end(tracker, held);
      assert.deepEqual([oven.assignees, (await ticket(oven)).claim?.token], [['bob'], undefined]);
    });
  }

  mapTest('stays when we take up our assignment, and when we renew the claim', async ({ child, tracker, ticket }) => {
    const oven = child('Oven', { assignees: ['ann', 'bob'] });
    await takeOverClaim(tracker, 'ann', await ticket(oven));
    const { token } = await takeOverClaim(tracker, 'ann', await ticket(oven));
    assert.deepEqual([oven.assignees, oven.comments.length], [['bob', 'ann'], 1]);
    assert.equal((await ticket(oven)).claim.token, token);
  });
});

describe('A teammate’s claim', () => {
  mapTest('can be released on purpose, with or without a token', async (place) => {
    const { child, map, tracker, trackerOf, accessFor, ticket } = place;
    const [oven, flue] = [child('Oven', { assignees: ['bob'] }), child('Flue')];
    await claimTicket(trackerOf(map, accessFor('bob')), 'bob', 'Flue');
    flue.assignees.push('ann');
    for (const issue of [oven, flue]) await releaseClaim(tracker, await ticket(issue));
    assert.deepEqual([oven.assignees, flue.assignees, flue.comments], [[], ['ann'], []]);
  });

  mapTest('that ended with its answer does not come back when the ticket is reopened', async (place) => {
    const oven = place.child('Oven');
    const bobs = place.trackerOf(place.map, place.accessFor('bob'));
    await hand(bobs, await claimTicket(bobs, 'bob'), GAS);
    await reopenTicket(place.tracker, 'Oven');
    assert.deepEqual([oven.assignees, await place.frontier()], [[], ['Oven']]);
  });
});

describe('A ticket that is reassigned', () => {
  mapTest('is the new assignee’s, and our token ends nothing', async ({ child, tracker, ticket, writes }) => {
    const oven = child('Oven');
    const held = await claimTicket(tracker, 'ann');
    oven.touch({ assignees: ['bob'] });
    const sent = writes().length;
    assert.deepEqual((await ticket(oven)).claim, { owner: 'bob' });
    for (const outcome of [GAS, LATER])
      await assert.rejects(hand(tracker, held, outcome), /“Oven” is now assigned to bob/);
    await assert.rejects(releaseClaim(tracker, held.ticket), /has since been claimed by bob/);
    assert.equal(writes().length, sent);
  });

  mapTest('while our answer is being written stays open', async ({ github, child, tracker }) => {
    const oven = child('Oven');
    const held = await claimTicket(tracker, 'ann');
    github.faults.intercept(
      ({ isWrite }) => isWrite,
      (_request, proceed) => oven.touch({ assignees: ['bob'] }) && proceed(),
    );
    await assert.rejects(hand(tracker, held, GAS), /assigned to bob.* it stays open/);
    assert.deepEqual([oven.state, oven.assignees], ['open', ['bob']]);
  });

  mapTest('can be taken up by the new assignee, whom our comment does not outrank', async (place) => {
    const oven = place.child('Oven');
    await claimTicket(place.tracker, 'ann');
    oven.touch({ assignees: ['bob'] });
    const bobs = place.trackerOf(place.map, place.accessFor('bob'));
    await takeOverClaim(bobs, 'bob', await place.ticket(oven));
    assert.deepEqual([oven.assignees, oven.comments.map(({ author }) => author)], [['bob'], ['bob']]);
  });
});

describe('An edit between our read and our write', () => {
  /** The nth of `edits` is made just before our nth edit of the body arrives. */
  function editBefore(github, issue, ...edits) {
    const isEdit = ({ method, path, body }) => method === 'PATCH' && path.endsWith(`/${issue.number}`) && body.body;
    github.faults.intercept(isEdit, async (_request, proceed) => {
      const { before, after } = edits.shift() ?? {};
      if (before) issue.edit(before(issue.body), 'bob');
      const reply = await proceed();
      if (after) issue.edit(after(issue.body), 'carl');
      return reply;
    });
  }
  const adding = (line) => (body) => `${body}\n## ${line}\n`;

  mapTest('of the map is put back, with ours on top', async ({ github, map, tracker }) => {
    editBefore(github, map, { before: (body) => adding('Bob’s notes')(body).replace('- Staff', '- Hiring') });
    await addFog(tracker, 'Prices');
    assert.match(map.body, /- Hiring\n- Prices\n[^]*## Bob’s notes/);
    assert.doesNotMatch(map.body, /Staff/);
  });

  mapTest('of a ticket is put back, with ours on top', async ({ github, child, tracker, ticket }) => {
    const oven = child('Oven');
    editBefore(github, oven, { before: adding('Bob’s notes') });
    await editTicket(tracker, await ticket(oven), { question: 'Gas or wood?' });
    assert.match(oven.body, /Gas or wood\?\s+## Bob’s notes/);
  });

  mapTest('costs no second write when there is none', async ({ map, tracker }) => {
    await addFog(tracker, 'Prices');
    assert.equal(new Set(map.versions.map(({ body }) => body)).size, map.versions.length);
    assert.ok(map.versions.every(({ body }, at) => at === 0 || body.includes('Prices')));
  });

  mapTest('is put back a second time', async ({ github, map, tracker }) => {
    const again = () => adding('More')(map.versions.findLast(({ editor }) => editor === 'bob').body);
    editBefore(github, map, { before: adding('Bob’s notes') }, { before: again });
    await addFog(tracker, 'Prices');
    assert.match(map.body, /- Prices\n[^]*## Bob’s notes\s+## More/);
  });

  mapTest('is reported when a third edit has built on ours', async ({ github, map, tracker }) => {
    editBefore(github, map, { before: adding('Bob’s notes'), after: adding('Carl’s notes') });
    await assert.rejects(addFog(tracker, 'Prices'), /An edit by bob to #1 was overwritten.* edit history of http/);
    assert.match(map.body, /- Prices\n[^]*## Carl’s notes/);
  });
});

describe('A write that cannot be made', () => {
  mapTest('names the lost access, and not the claim', async ({ shop, child, tracker }) => {
    child('Oven');
    const held = await claimTicket(tracker, 'ann');
    shop.permissions.ann = 'read';
    await assert.rejects(hand(tracker, held, GAS), /^Error: ann has no write access to bakery\/shop\./);
  });

  for (const lastWrite of ['comments', 'assignees']) {
    mapTest(`gives the token of a claim that an outage left after its ${lastWrite}`, async (place) => {
      const { github, child, tracker, ticket } = place;
      const oven = child('Oven');
      let goOnline;
      github.faults.intercept(
        ({ path }) => !goOnline && path.endsWith(`/${lastWrite}`),
        (_request, proceed) => proceed().finally(() => (goOnline = github.faults.goOffline())),
      );
      const error = await claimTicket(tracker, 'ann').catch((failure) => failure);
      goOnline();
      const { token } = (await ticket(oven)).claim;
      assert.match(error.message, new RegExp(`that claim is yours: renew or release it with the token ${token}\\.$`));
    });
  }
});

describe('A map with a group', () => {
  mapTest('says at 100 sub-issues how to make room, and has it once tickets are in a container', async (place) => {
    const tickets = Array.from({ length: 99 }, (_, at) => place.child(`Ticket ${at}`));
    const container = place.child('Later', { labels: [], body: '' });
    container.addSubIssue(place.loose('Inside'));
    await assert.rejects(addTicket(place.tracker, draft('Oven')), /container issue/);
    await place.tracker.addToMap({ ...place.repository, number: place.shop.titled('Inside').number });
    assert.equal(place.shop.titled('Inside').parent, container);
    container.addSubIssue(tickets[0]);
    await addTicket(place.tracker, draft('Oven'));
    assert.equal(place.shop.titled('Oven').parent, place.map);
  });
});

describe('A cancelled chart on GitHub', () => {
  bakeryTest('knows a ticket whose title and question were both changed', async (b, { shop, github }) => {
    const end = github.faults.fail(({ body }) => body?.title === 'Flue', 422, 'Not now');
    await b.chart([draft('Oven'), draft('Flue', { blockers: ['Oven'] })]).catch(() => undefined);
    end();
    const oven = shop.titled('Oven').touch({ title: 'Stove' });
    oven.edit(oven.body.replace(/(## Question\s+).*/, '$1Which stove?'), 'bob');
    await reconcile(await b.place.reopen('Bakery'));
    assert.deepEqual(
      shop.issues.map(({ title, blockedBy }) => [title, ...blockedBy.map((blocker) => blocker.title)]),
      [['Bakery'], ['Stove'], ['Flue', 'Stove']],
    );
  });
});
