import assert from 'node:assert/strict';
import { notePersonActed, restBinding, resumeBinding } from '../../../src/dispatch/actions';
import { readProposal } from '../../../src/format/packets/outcome-packets';
import { concludeTicket, editTicket, rejectProposal, releaseClaim, reopenTicket } from '../../support/operations';
import { bothTest, CHOSEN, DONE, githubTest, handles, localTest, PERSON } from './rig';

const revise = (r, { handle }, edits) => editTicket(r.tracker, { handle }, edits);

describe('dispatch: revisions', () => {
  bothTest('delivers each kind of revision once', async (r) => {
    const oven = r.add('Oven', { type: 'grilling' });
    const keys = r.add('Keys');
    await r.tick();
    const key = await r.key(keys);
    const revisions = {
      title: () => revise(r, keys, { title: 'Locks' }),
      question: () => r.edit(keys, 'Which one?', 'Which two?'),
      mode: () => revise(r, keys, { mode: 'HITL' }),
      type: () => revise(r, keys, { type: 'PROTOTYPE' }),
      destination: () => r.editMap('a bakery', 'a café'),
      notes: () => r.editMap('small', 'cheap'),
      'out of scope': () => r.editMap('Cakes', 'Pies'),
      blocker: () => revise(r, keys, { blockers: [oven.handle] }),
      'blocker’s state': () => r.closeByHand(oven),
      'blocker’s answer': () =>
        oven.addComment ? oven.addComment('## Resolution\n\nGas.') : r.edit(oven, /$/, '\n## Answer\n\nGas.\n'),
    };
    for (const [what, make] of Object.entries(revisions)) {
      await make();
      assert.deepEqual(await r.deliveries(), ['Locks'], what);
      await notePersonActed(r.dispatcher, key);
    }
    assert.deepEqual(await r.deliveries(), []);
  });

  bothTest('wakes nobody for the index, fog, a blocker’s title, its own proposal or another’s answer', async (r) => {
    await r.configure({ types: 'all' });
    const done = r.add('Done');
    r.closeByHand(done);
    const [oven, keys] = [r.add('Oven', { type: 'grilling', blockedBy: [done] }), r.add('Keys')];
    await r.tick();
    const changes = {
      fog: () => r.editMap('Staff', 'Hours'),
      'blocker’s title': () => (done.touch ? done.touch({ title: 'Over' }) : r.edit(done, '# Done', '# Over')),
      remark: () =>
        oven.addComment ? oven.addComment('Any news?', 'bob') : r.edit(oven, 'Type:', 'Updated: 2031-01-01\nType:'),
      proposal: () => r.report(oven, CHOSEN),
      'answer and index': () => r.report(keys, DONE),
    };
    for (const [what, make] of Object.entries(changes)) {
      await make();
      assert.deepEqual(await r.deliveries(), [], what);
    }
    assert.deepEqual([await r.standing(oven), await r.standing(keys)], ['active', 'closed']);
  });

  localTest('holds changes for a busy session or a full host, then sends only the latest', async (r) => {
    await r.configure({ capacity: 1 });
    const keys = r.add('Keys');
    await r.tick();
    const agent = await r.agent(keys);
    r.edit(keys, 'Which one?', 'Which two?');
    await r.tick();
    r.paseo.askPermission(agent);
    r.edit(keys, 'Which two?', 'Which three?');
    await r.tick();
    r.paseo.finishTurn(agent);
    r.paseo.addAgent();
    await r.tick();
    assert.equal(agent.prompts.length, 1);
    assert.deepEqual(await r.deliveries(), ['Keys']);
    assert.match(agent.prompts[1], /Which three/);
    assert.deepEqual([await r.deliveries(), agent.interruptions], [[], 0]);
  });

  localTest('pauses after three deliveries with no word from a person, until it is resumed', async (r) => {
    const keys = r.add('Keys');
    await r.tick();
    const counts = [];
    for (const round of [1, 2, 3, 4, 5]) {
      r.edit(keys, /Which .*/, `Which ${round}?`);
      counts.push((await r.deliveries()).length);
    }
    assert.deepEqual([counts, await r.standing(keys)], [[1, 1, 1, 0, 0], 'paused']);
    await resumeBinding(r.dispatcher, r.checkout, await r.key(keys));
    assert.deepEqual(await r.deliveries(), ['Keys']);
  });

  bothTest('delivers every rejection with its reason, and an acceptance frees the dependents', async (r) => {
    await r.configure({ types: 'all' });
    const oven = r.add('Oven', { type: 'grilling' });
    const flue = r.add('Flue', { blockedBy: [oven] });
    await r.tick();
    for (const value of ['Gas.', 'Coal.']) {
      await r.report(oven, { ...CHOSEN, value });
      assert.deepEqual(await r.deliveries(), []);
      await rejectProposal(r.tracker, await r.read(oven), 'Too smoky.', PERSON);
      assert.deepEqual(await r.deliveries(), ['Oven'], value);
      assert.match((await r.agent(oven)).prompts.at(-1), /Too smoky/);
    }
    await r.report(oven, { ...CHOSEN, value: 'Electric.' });
    const { handle, proposal } = await r.read(oven);
    await concludeTicket(r.tracker, { handle, actor: PERSON, by: { proposal } }, readProposal(proposal, 'decision'));
    assert.deepEqual((await r.tick()).started, handles(flue));
  });

  localTest('lets research close itself only if the user chose that', async (r) => {
    const [first, second] = ['Rents', 'Wages'].map((title) => r.add(title, { type: 'research' }));
    await r.tick();
    const found = ({ handle }) => ({
      ...{ kind: 'evidence', ticket_handle: handle, finding: 'High.', confidence: 'Confirmed' },
      ...{ primary_source_handles: ['https://example.com/rents'], freshness_checked_at: '2026-01-01' },
    });
    await r.report(first, found(first));
    await r.configure({ researchClosesItself: true });
    await r.report(second, found(second));
    assert.deepEqual([(await r.read(first)).status, (await r.read(second)).status], ['CLAIMED', 'RESOLVED']);
  });

  bothTest('records a closing without a turn, and takes a reopening to the same session', async (r) => {
    const keys = r.add('Keys');
    await r.tick();
    await r.report(keys, DONE);
    await r.tick();
    assert.equal(await r.standing(keys), 'active');
    assert.deepEqual([await r.deliveries(), await r.standing(keys)], [[], 'closed']);
    await reopenTicket(r.tracker, keys.handle);
    assert.deepEqual([await r.deliveries(), (await r.read(keys)).status], [['Keys'], 'CLAIMED']);
    assert.deepEqual([await r.deliveries(), r.paseo.agents.length, r.paseo.workspaces.length], [[], 1, 1]);
  });

  bothTest('takes a reopening to the same session when no tick saw its worker close the ticket', async (r) => {
    const keys = r.add('Keys');
    await r.tick();
    for (const reopen of [() => reopenTicket(r.tracker, keys.handle), ...(r.github ? [() => keys.reopen()] : [])]) {
      await r.report(keys, DONE);
      await reopen();
      assert.deepEqual([await r.deliveries(), (await r.read(keys)).status], [['Keys'], 'CLAIMED']);
      assert.deepEqual([await r.deliveries(), await r.standing(keys), r.paseo.agents.length], [[], 'active', 1]);
    }
  });

  bothTest('rests after the user’s release, and claims again for the same session once resumed', async (r) => {
    const keys = r.add('Keys');
    await r.tick();
    await restBinding(r.dispatcher, await r.key(keys));
    await releaseClaim(r.tracker, await r.read(keys));
    r.edit(keys, 'Which one?', 'Which two?');
    assert.deepEqual([await r.deliveries(), (await r.read(keys)).status], [[], 'OPEN']);
    assert.equal(await r.standing(keys), 'resting');
    await resumeBinding(r.dispatcher, r.checkout, await r.key(keys));
    assert.deepEqual([await r.deliveries(), (await r.read(keys)).status], [['Keys'], 'CLAIMED']);
    assert.equal(r.paseo.agents.length, 1);
  });

  githubTest('writes nothing to GitHub but its claim, in a ticket’s whole life', async (r) => {
    const keys = r.add('Keys');
    const steps = [
      () => {},
      () => r.edit(keys, 'Which one', 'Which two'),
      () => keys.close(),
      () => keys.reopen(),
      () => keys.delete(),
    ];
    for (const step of steps) {
      step();
      await r.deliveries();
    }
    assert.deepEqual(
      r.writes().map(({ method, path, body }) => [method, path, body.assignees ?? body.body.split(' ')[1]]),
      [
        ['POST', '/api/v3/repos/bakery/shop/issues/2/assignees', ['ann']],
        ['POST', '/api/v3/repos/bakery/shop/issues/2/comments', 'wayfinder:claim'],
      ],
    );
    assert.deepEqual([r.paseo.agents[0].prompts.length, r.paseo.agents[0].archivedAt], [3, null]);
  });

  bothTest('delivers a second rejection in the same words', async (r) => {
    await r.configure({ types: 'all' });
    const oven = r.add('Oven', { type: 'grilling' });
    await r.tick();
    for (const round of [1, 2]) {
      await r.report(oven, CHOSEN);
      await rejectProposal(r.tracker, await r.read(oven), 'Too smoky.', PERSON);
      assert.deepEqual(await r.deliveries(), ['Oven'], `round ${round}`);
    }
  });

  localTest('holds back a blocker’s unconfirmed closing from a session that already runs', async (r) => {
    await r.configure({ types: 'all' });
    const [oven, flue] = [r.add('Oven', { type: 'grilling' }), r.add('Flue')];
    await r.tick();
    await editTicket(r.tracker, { handle: flue.handle }, { blockers: [oven.handle] });
    await r.deliveries();
    r.closeByHand(oven);
    assert.deepEqual(await r.deliveries(), []);
    await r.approve((await r.tick()).waiting[0]);
    assert.deepEqual(await r.deliveries(), ['Flue']);
  });
});
