import assert from 'node:assert/strict';
import { parse } from 'yaml';
import { describeRoute } from '../../../src/cli/commands/proposal-text';
import { editTicket, handOff, reopenTicket, stillHolds, supersedeTicket } from '../../support/operations';
import { withEffort } from '../writer/effort-on-disk';
import { draft, onEveryBackend, READINESS, titles } from './bakery';

const doubts = async (bakery) =>
  (await bakery.assess()).findings.filter(({ code }) => code === 'rests-on-superseded').map(({ message }) => message);
const chart = (bakery) => bakery.chart([draft('Oven'), draft('Menu', { blockers: ['Oven'] }), draft('Hob')]);
const answerByHand = (bakery, title, answer) =>
  bakery.change(
    title,
    { kind: 'answer', answer, rationale: '', constraints: '' },
    { kind: 'status', status: 'RESOLVED' },
  );
const CHANGED = ['Its answer rests on “Oven”, which has changed since.'];

onEveryBackend('When an answer changes', (test) => {
  test('an answer given after a supersede rests on the successor', async (bakery) => {
    await chart(bakery);
    await bakery.advance('Oven');
    await supersedeTicket(bakery.tracker, 'Oven', 'No gas.', 'Hob');
    await bakery.advance('Hob');
    await bakery.advance('Menu');
    assert.deepEqual(await doubts(bakery), []);
    const { restedOn } = await supersedeTicket(bakery.tracker, 'Hob', 'No power.');
    assert.deepEqual(
      [titles(restedOn), await doubts(bakery)],
      [['Menu'], ['Its answer rests on “Hob”, which is superseded.']],
    );
  });

  test('answering again clears the doubt that a supersede raised', async (bakery) => {
    await chart(bakery);
    for (const title of ['Oven', 'Hob', 'Menu']) await bakery.advance(title);
    await supersedeTicket(bakery.tracker, 'Oven', 'No gas.', 'Hob');
    assert.equal((await doubts(bakery)).length, 1);
    await reopenTicket(bakery.tracker, 'Menu');
    await bakery.advance('Menu');
    assert.deepEqual(await doubts(bakery), []);
  });

  for (const how of ['through the gate', 'by hand']) {
    test(`an answer given ${how} is in doubt while its blocker is open, or says something else`, async (bakery) => {
      await chart(bakery);
      await bakery.advance('Oven');
      await (how === 'by hand' ? answerByHand(bakery, 'Menu', 'Rye.') : bakery.advance('Menu'));
      await reopenTicket(bakery.tracker, 'Oven');
      assert.deepEqual(await doubts(bakery), ['Its answer rests on “Oven”, which is open again.']);
      await bakery.refuses(() => stillHolds(bakery.tracker, 'Menu'), /no new answer yet/);
      await bakery.advance('Oven');
      assert.deepEqual(await doubts(bakery), []);
      await reopenTicket(bakery.tracker, 'Oven');
      await bakery.advance('Oven', 'decision', { value: 'Wood.' });
      assert.deepEqual(await doubts(bakery), CHANGED);
      await stillHolds(bakery.tracker, 'Menu');
      assert.deepEqual(await doubts(bakery), []);
      await answerByHand(bakery, 'Oven', 'Coal.');
      assert.deepEqual(await doubts(bakery), CHANGED);
    });
  }

  test('the acceptor is shown the decisions and the doubts, and no handle is in two lists', async (bakery) => {
    await chart(bakery);
    for (const title of ['Oven', 'Hob', 'Menu']) await bakery.advance(title, 'decision', { value: `${title} it is.` });
    await answerByHand(bakery, 'Oven', 'Wood.');
    const shown = describeRoute((await bakery.assess()).route).slice(2);
    assert.deepEqual(shown, [
      'Decided, “Oven”: Wood.',
      'Decided, “Hob”: Hob it is.',
      `In doubt, and handed off as stale, “Menu”: Menu it is.\n${CHANGED[0]}`,
    ]);
    await bakery.advance(READINESS, 'readiness');
    const packet = parse((await handOff(bakery.tracker, 'READY_FOR_SPEC')).packet);
    const [oven, menu, hob, readiness] = (await bakery.effort()).tickets.map(({ handle }) => handle);
    assert.deepEqual([packet.decision_handles, packet.stale_or_superseded_handles], [[oven, hob, readiness], [menu]]);
    assert.match(await bakery.mapText(), /Oven.* — Wood\./);
  });

  test('a ticket that is blocked for a reason of its own raises nothing', async (bakery) => {
    await chart(bakery);
    await bakery.advance('Oven');
    await bakery.advance('Menu', 'blocked');
    assert.deepEqual((await bakery.assess()).findings, []);
  });

  test('text that no file can hold is refused by name', async (bakery) => {
    await chart(bakery);
    const conclude = await bakery.begin('Oven');
    await assert.rejects(
      conclude('decision', { rationale: 'Cheap\0er' }),
      /The rationale has a NUL character after “Cheap”/,
    );
    assert.equal((await bakery.ticket('Oven')).answer, '');
  });
});

describe('Renaming a ticket', () => {
  const ticket = (title, header) => `# ${title}\n\n${header}\n\n## Question\n\nPick an oven, or not?\n`;
  const MENTIONS = {
    'Blocked by: Pick an oven, or not?': 'Blocked by: 01',
    'Blocked by: 03, pick an oven or not (for its size)': 'Blocked by: 03, 01 (for its size)',
    'Blocked by: 1 Pick an oven, or not': 'Blocked by: 01',
    'Blocked by: [Pick an oven, or not?](01.md)': 'Blocked by: [Pick an oven, or not?](01.md)',
    'Blocked by: Pick an oven, or not, in May; Pick an oven, or not?': 'Blocked by: Pick an oven, or not, in May; 01',
    '## Blocked by\n\n- Pick an oven, or not? (for its size)': '## Blocked by\n\n- 01 (for its size)',
    'Status: superseded by Pick an oven, or not?': 'Status: superseded by 01',
  };
  for (const [before, after] of Object.entries(MENTIONS)) {
    it(`keeps the tie in ${JSON.stringify(before)}`, () => {
      const files = {
        'issues/01.md': ticket('Pick an oven, or not?', 'Status: open'),
        'issues/02.md': ticket('Menu', before),
        'issues/03.md': ticket('Pick an oven, or not, in May', 'Status: open'),
      };
      return withEffort(files, async ({ tracker, text, ticket: read }) => {
        const ties = async () =>
          (({ blockedBy, successor, problems }) => [blockedBy, successor, problems])(await read('02'));
        const tied = await ties();
        await editTicket(tracker, await read('01'), { title: 'Stove' });
        assert.deepEqual([text('issues/02.md'), await ties()], [ticket('Menu', after), tied]);
      });
    });
  }
});
