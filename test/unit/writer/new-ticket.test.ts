import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { decodeText } from '../../../src/format/read/encoding';
import { dropSection } from '../../../src/format/write/map-edits';
import { DIALECTS, filesIn } from './dialects';
import { MAP, withEffort } from './effort-on-disk';

const OPEN = '# Oven\n\nStatus: open\n';
const LIKE_THE_AUTHOR = [
  'plain',
  'bold',
  'bullet',
  'translated',
  'one line',
  'table',
  'flat front matter',
  'assignee placeholder',
  'statusless',
  'id in the title',
  'contract',
];

const PLACES = [
  [{}, 'issues/01-hire-a-baker.md'],
  [{ 'map.md': MAP.replace('\n\n', '\n\nMap handle: map.md\nStatus: CHARTING\n\n') }, 'tickets/T1.md'],
  [{ 'tickets/0009-oven.md': OPEN }, 'tickets/0010-hire-a-baker.md'],
  [{ 'tickets/T9-oven.md': OPEN }, 'tickets/T10-hire-a-baker.md'],
  [{ 'ticket-T04-oven.md': OPEN }, 'ticket-T05-hire-a-baker.md'],
  [{ 'issues/phase-a/P01-oven.md': OPEN }, 'issues/phase-a/P02-hire-a-baker.md'],
  [{ 'issues/01-oven.md': `${OPEN}Blocked by: 07\n` }, 'issues/08-hire-a-baker.md'],
  [{ 'issues/01-oven.md': OPEN, 'map.md': `${MAP}\n- [Gone](issues/05-gone.md)\n` }, 'issues/06-hire-a-baker.md'],
];

describe('creating a ticket', () => {
  for (const dialect of LIKE_THE_AUTHOR) {
    it(`writes it as the author of ${dialect} tickets would`, () =>
      withEffort(filesIn(dialect), async ({ create, text }) => {
        const { handle } = await create({
          title: 'Cakes',
          question: 'Which café?',
          type: 'DECISION',
          mode: 'HITL',
          blockers: ['01'],
        });
        assert.equal(text(handle), DIALECTS[dialect]({ id: '04', title: 'Cakes', blocker: '01' }));
      }));
  }

  for (const [files, handle] of PLACES) {
    it(`names it ${handle}`, () =>
      withEffort(files, async ({ create }) => assert.equal((await create()).handle, handle)));
  }

  for (const [storage, ending] of [
    ['CRLF', '\r\n'],
    ['UTF-16BE', '\n'],
  ]) {
    it(`is UTF-8, with the line endings of an effort in ${storage}`, () =>
      withEffort(filesIn('plain', storage), async ({ create, bytes }) => {
        const written = decodeText(bytes((await create()).handle));
        assert.deepEqual([written.mark, ...new Set(written.text.match(/\r?\n/g))], [null, ending]);
      }));
  }

  it('never gives out the id of a deleted ticket, even after the map’s last section has gone', () =>
    withEffort({ 'map.md': `${MAP}\n## Chart plan\n\nPlan.\n` }, async ({ create, editMap, path }) => {
      rmSync(path((await create({ position: 1 })).handle));
      rmSync(path((await create()).handle));
      await editMap((text) => dropSection(text, 'chartPlan'));
      assert.equal((await create()).id, '03');
    }));

  it('refuses a place in the chart that is taken', () =>
    withEffort({ 'issues/01-oven.md': OPEN }, ({ create }) =>
      assert.rejects(create({ position: 1 }), /01-oven.md already has its number/),
    ));
});
