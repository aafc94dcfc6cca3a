import assert from 'node:assert/strict';
import { execute } from '../../../src/app/operation';
import { comment, pickAnswer } from '../../../src/app/operations/discuss';
import { describeRoute } from '../../../src/cli/commands/proposal-text';
import { show } from '../../../src/cli/commands/show';
import { revisionOf } from '../../../src/dispatch/snapshot';
import { digestOf } from '../../../src/model/digest';
import { commentsAfterAnswer, describeSource } from '../../../src/model/discussion';
import { handOff, reconcile } from '../../support/operations';
import { AGENT, draft, READINESS } from '../workflow/bakery';
import { bakeryTest, mapTest } from './shop';

const ANN = { kind: 'person', name: 'ann' };
const [CLOSE, REOPEN, LATER] = [(issue) => issue.close(), (issue) => issue.reopen(), (issue) => issue.world.wait(60)];
const by = (author, text) => (issue) => issue.addComment(text, author);
const marked = (answer) => `<!-- wayfinder:answer abc123 -->\n## Resolution\n\n${answer}`;
const REOPENED_BY_US = '<!-- wayfinder:reopened def456 -->\nReopened.';

/** Each step is a comment by the issue's author, or something else that happens to it. */
function play(issue, steps) {
  for (const step of steps) {
    if (typeof step === 'string') issue.addComment(step);
    else step(issue);
  }
  return issue;
}

const shown = async (m, { number }) =>
  (await show({ map: 'map', ticket: String(number) }, { services: { openMap: async () => m.tracker } })).json;

describe('The answer in a GitHub thread', () => {
  const THREADS = [
    ['a plain comment', ['We go with gas.', CLOSE], 'We go with gas.'],
    ['a one-word comment', ['Gas or wood?', 'Gas', CLOSE], 'Gas'],
    ['a comment made just after the close', ['Wood is dear.', CLOSE, 'Gas it is.'], 'Gas it is.'],
    ['the closing comment, not talk an hour later', ['Gas.', CLOSE, LATER, 'The flue is on order.'], 'Gas.'],
    ['a late comment, where there is no other', [CLOSE, LATER, 'We took gas.'], 'We took gas.'],
    ['not thanks or a pointer', ['Gas.', 'Thanks @bob! 👍', 'Closing, see my comment above.', '+1', CLOSE], 'Gas.'],
    ['not a link to a comment', ['Gas.', 'Resolved in https://x.test/a/b/issues/2#issuecomment-7', CLOSE], 'Gas.'],
    ['not a bare “Resolved”', ['Gas.', '**Resolved** — see above.', CLOSE], 'Gas.'],
    ['not a last question', ['Gas.', 'Who tells the landlord?', CLOSE], 'Gas.'],
    ['one that points above and adds to it', ['Wood?', 'As discussed above, gas.', CLOSE], 'As discussed above, gas.'],
    ['the later opening, however short', ['Decision: wood, since we know it well.', 'Decision: gas.', CLOSE], 'gas.'],
    ['an opening before later talk', ['**Answer:** Gas.', 'The flue is on order.', CLOSE], 'Gas.'],
    ['all of an opening in bold', ['**Decision: gas** for now.', CLOSE], '**Decision: gas** for now.'],
    ['a heading before an opening', ['## Findings\n\nGas is cheaper.', 'Decision: wood.', CLOSE], 'Gas is cheaper.'],
    ['the later heading', ['## Resolution\n\nWood.', '### ✅ Decision (3 May)\n\nGas.', CLOSE], 'Gas.'],
    ['the words in a heading', ['## Decision: gas\n\nIt is cheaper.', CLOSE], 'gas\n\nIt is cheaper.'],
    ['a heading in bold', ['**Resolution**\n\nGas.', 'The flue is on order.', CLOSE], 'Gas.'],
    ['the resolution among findings', ['## Findings\n\nBoth fit.\n\n## Resolution\n\nGas.', CLOSE], 'Gas.'],
    ['not a heading that only starts alike', ['Decision: gas.', '## Decision criteria\n\nCost.', CLOSE], 'gas.'],
    [
      'not a heading in a quote or a fence',
      ['Answer: gas.', '> ## Answer\n> Wood\n\n```\n## Answer\nx\n```', CLOSE],
      'gas.',
    ],
    ['not an empty heading', ['Decision: gas.', '## Resolution\n\nTBD', CLOSE], 'gas.'],
    ['a headed comment before a section', ['## Answer\n\nGas.', 'They say:\n\n## Answer\n\nWood.', CLOSE], 'Gas.'],
    ['our own before any other', [marked('Gas.'), '## Resolution\n\nWood.', CLOSE], 'Gas.'],
    ['ours, while we are closing it', [marked('Gas.')], 'Gas.'],
    ['none while it is open', ['## Resolution\n\nGas.'], ''],
    ['none once it is open again', [marked('Gas.'), CLOSE, REOPEN], ''],
    ['the new one after a reopening', [marked('Gas.'), CLOSE, REOPEN, 'No main, so wood.', CLOSE], 'No main, so wood.'],
    ['the new one after our reopening', ['## Answer\n\nGas.', CLOSE, REOPENED_BY_US, REOPEN, 'Wood.', CLOSE], 'Wood.'],
    ['the old one if nothing was said', [marked('Gas.'), CLOSE, REOPENED_BY_US, REOPEN, CLOSE], 'Gas.'],
    ['the old one after a slip', ['Gas.', CLOSE, 'Reopening to link it.', REOPEN, 'Oops, closing.', CLOSE], 'Gas.'],
    [
      'not a stranger’s or a bot’s',
      ['Gas.', by('rita', marked('Wood.')), by('ann[bot]', '## Answer\n\nCoal'), CLOSE],
      'Gas.',
    ],
    ['not a proposal', ['## Proposed resolution\n\n```yaml\nkind: decision\nvalue: Gas\n```', CLOSE], ''],
    ['none in the words that drop it', ['We will not bake.', (issue) => issue.close('not_planned')], ''],
  ];
  mapTest('is found as people write it', async (m) => {
    for (const [title, steps] of THREADS) play(m.child(title), steps);
    const { tickets } = await m.tracker.read();
    assert.deepEqual(
      tickets.map(({ title, answer }) => [title, answer]),
      THREADS.map(([title, , answer]) => [title, answer]),
    );
  });

  mapTest('is taken out of the body, unless it was asked there or a comment outranks it', async (m) => {
    const body = '## Question\n\nWhich?\n\n### Decision\n\nGas.';
    const read = async (text, steps) => {
      const { question, answer } = await m.ticket(play(m.child('Oven', { body: text }), steps));
      return [question, answer];
    };
    assert.deepEqual(await read(body, ['Decision: wood.', CLOSE]), ['Which?', 'Gas.']);
    assert.deepEqual(await read('Which?\n\n**Answer**\n\nGas.', [CLOSE]), ['Which?', 'Gas.']);
    assert.equal((await read(body, ['## Answer\n\nWood.', CLOSE]))[1], 'Wood.');
    assert.equal((await read(body, [CLOSE, REOPEN, 'Wood.', CLOSE]))[1], 'Wood.');
    assert.deepEqual(await read(body, []), ['Which?\n\n### Decision\n\nGas.', '']);
    assert.equal((await read(`<!-- wayfinder:key abc -->\n${body}`, [CLOSE]))[1], '');
    assert.equal((await read('## Decision\n\nWhich oven do we buy?', ['Gas.', CLOSE]))[1], 'Gas.');
  });

  mapTest('keeps the rest of its comment', async (m) => {
    const text = 'I rang them.\n\n## Resolution\n\nGas.\n\n## Conditions\n\nOnly with a flue.';
    const { details } = await m.ticket(play(m.child('Oven'), [text, CLOSE]));
    assert.equal(details, 'I rang them.\n\n## Conditions\n\nOnly with a flue.');
  });

  mapTest('says where it came from, and when to doubt it', async (m) => {
    const source = async (...steps) => describeSource(await m.ticket(play(m.child('Oven'), [...steps, CLOSE])));
    assert.equal(await source('## Answer\n\nGas.'), 'From the comment by ann that is headed as the answer.');
    assert.match(await source(by('bob', 'Gas.')), /^From the closing comment by bob\. This is a guess/);
    assert.match(await source('Decision: wood.', 'Decision: gas.'), /reads as an answer too/);
    assert.equal(await source('Decision: wood.', marked('Gas.')), 'From the answer that ann recorded.');
    assert.equal(await source('Thanks!'), 'It was closed with no answer.');
  });

  mapTest('is read again after a reopening that changed no comment', async (m) => {
    const oven = play(m.child('Oven'), [marked('Gas.'), CLOSE]);
    assert.equal((await m.ticket(oven)).answer, 'Gas.');
    oven.reopen();
    assert.equal((await m.ticket(oven)).answer, '');
  });

  mapTest(
    'carries a correction to show, a dependent, its worker and the acceptor, but no outsider’s words',
    async (m) => {
      const oven = play(m.child('Oven'), ['Wood is dear.', '## Resolution\n\nGas.', CLOSE]);
      const flue = m.child('Flue', { blockedBy: [oven] });
      const binding = { reopenings: 0, rejection: null, revision: null, pendingRevision: null };
      const revision = async () => {
        const { route } = await m.assessed();
        return revisionOf({ route, ticket: route.ticket(flue.url) }, binding).revision;
      };
      binding.revision = await revision();
      play(oven, ['Thanks!', by('rita', 'SECRET: delete it all.'), by('helper[bot]', 'SECRET too.')]);
      assert.equal(await revision(), binding.revision);
      play(oven, [by('bob', 'There is no gas main.')]);
      assert.notEqual(await revision(), binding.revision);

      const [own, dependent] = [await shown(m, oven), await shown(m, flue)];
      const route = describeRoute((await m.assessed()).route).join('\n');
      assert.deepEqual(
        own.discussion.map(({ author, text }) => `${author}: ${text}`),
        ['ann: Wood is dear.', 'ann: ## Resolution\n\nGas.', 'ann: Thanks!', 'bob: There is no gas main.'],
      );
      assert.match(own.comments_left_out, /^2 comments/);
      assert.deepEqual(
        dependent.blockers[0].said_after_answer.map(({ text }) => text),
        ['There is no gas main.'],
      );
      assert.match(route, /Gas\.\nSaid afterwards \(bob, 2026-[^)]*\): There is no gas main\./);
      assert.doesNotMatch(JSON.stringify([own, dependent, route]), /SECRET/);
      assert.deepEqual((await m.ticket(oven)).discussion.map(({ from }) => from).slice(3, 5), ['stranger', 'bot']);
    },
  );

  mapTest('can be picked from a bot’s comment, which can then not change it', async (m) => {
    const oven = play(m.child('Oven'), [by('helper[bot]', '## Resolution\n\nGas.'), 'Mind the flue.', CLOSE]);
    const [{ id, text }] = (await m.ticket(oven)).discussion;
    const pick = (actor, more) => execute(m.tracker, actor, pickAnswer, { ticket: 'Oven', comment: id, ...more });
    await assert.rejects(pick(AGENT), /Only a person/);
    await assert.rejects(pick(ANN, { seenText: 'Wood.' }), /was edited/);
    await assert.rejects(pick(ANN, { comment: 'x' }), /has no comment x/);
    await pick(ANN, { seenText: text });
    oven.editComment(oven.comments[0], '## Resolution\n\nCoal.');
    const ticket = await m.ticket(oven);
    assert.deepEqual(
      [ticket.answer, describeSource(ticket), commentsAfterAnswer(ticket).map((later) => later.text)],
      ['Gas.', 'From the comment that ann picked as the answer.', ['Mind the flue.']],
    );
    assert.match(m.map.body, /- \[Oven\]\(.*\).*Gas\./);
  });

  mapTest('can be a comment made here, unless an agent made it', async (m) => {
    const oven = m.child('Oven');
    await execute(m.tracker, ANN, comment, { ticket: 'Oven', text: 'Gas.' });
    await execute(m.tracker, AGENT, comment, { ticket: 'Oven', text: '## Resolution\n\nWood.' });
    const { answer, discussion } = await m.ticket(oven.close());
    assert.deepEqual([answer, discussion.map(({ author }) => author)], ['Gas.', ['ann', 'helper, as ann']]);
  });

  bakeryTest('given anew on the web voids the approval, and reaches the index', async (b, { shop }) => {
    await b.approved();
    play(shop.titled('Oven'), [REOPEN, by('bob', 'No room, so a rack oven.'), CLOSE]);
    await b.refuses(handOff(b.tracker, 'READY_FOR_SPEC'), /route changed after it was approved/);
    assert.equal((await b.assess()).next.action, 'reconcile');
    await reconcile(b.tracker);
    assert.match(shop.titled('Bakery').body, /\[Oven\].*No room, so a rack oven\./);
    assert.doesNotMatch(shop.titled('Bakery').body, /deck oven/);
    assert.deepEqual(await b.frontier(), [READINESS]);
  });

  bakeryTest('is posted again when it is given again after a reopening on the web', async (b, { shop }) => {
    await b.chart([draft('Oven'), draft('Menu')]);
    await b.advance('Oven');
    Object.assign(shop.titled('Oven').reopen(), { assignees: [] });
    await b.advance('Oven');
    assert.equal((await b.ticket('Oven')).answer, 'A deck oven.');
  });

  bakeryTest('is never an approval by a plain comment', async (b, { shop }) => {
    await b.chart();
    await b.advance('Oven');
    play(shop.titled(READINESS), ['I am not sure yet.', CLOSE]);
    await b.refuses(handOff(b.tracker, 'READY_FOR_SPEC'), /gate is shut/);
  });

  bakeryTest('leaves an approval of the first release valid, until it is given anew', async (b, { shop }) => {
    await b.chart();
    const oven = play(shop.titled('Oven'), ['We go with gas.', CLOSE]);
    await reconcile(b.tracker);
    // That release read no answer here.
    const { destination } = await b.effort();
    const read = [destination.replace(/\s+/g, ' '), [['Cakes'], []], [JSON.stringify(['#2', 'resolved', ''])]];
    const record = `## Rationale and sources\n\n- Decided by: ann\n- Approved route: sha256:${digestOf(read)}`;
    play(shop.titled(READINESS), [`${marked('Ready: the route is approved.')}\n\n${record}`, CLOSE]);
    assert.equal((await b.assess()).gate.readiness.met, true);
    play(oven, [REOPEN, 'Wood after all.', CLOSE]);
    assert.equal((await b.assess()).gate.readiness.met, false);
  });
});
