import assert from 'node:assert/strict';
import { digestOf } from '../../../src/model/digest';
import { assess } from '../../../src/model/assessment';
import { applyFix, claimTicket, reconcile } from '../../support/operations';
import { MAP, withEffort } from './effort-on-disk';

const latin = (text) => Buffer.from(text, 'latin1');
const ticket = (answer, status = 'resolved') => `# Oven\n\nType: task\nStatus: ${status}\n\n## Answer\n\n${answer}\n`;
const assessed = async (tracker) => assess(await tracker.read(), Date.now());
const notUtf8 = async (tracker) => (await assessed(tracker)).findings.filter(({ code }) => code === 'not-utf8');

const CONVERSIONS = {
  'a stray byte in UTF-8': [Buffer.concat([Buffer.from('电烤箱 é, it'), latin('\x92s')]), '电烤箱 é, it’s'],
  'Windows-1252': [latin('Caf\xe9, \x805'), 'Café, €5'],
  'Windows-1252 that looks like UTF-8 in places': [
    latin('\x84Fu\xdf\x93, \xab\xa0caf\xe9\xa0\xbb'),
    '„Fuß“, «\u00a0café\u00a0»',
  ],
  'Windows-1252 with French spacing and fractions': [
    latin('\xab\xa0cr\xe9\xe9\xa0\xbb, 2\xd7\xbd, \x93AMANH\xc3\x94'),
    '«\u00a0créé\u00a0», 2×½, “AMANHÃ”',
  ],
  'the first release’s character references': [latin('Caf\xe9 &#x674e; &#x1f956; &#xe9;'), 'Café 李 🥖 &#xe9;'],
};

describe('A file that is not UTF-8', () => {
  for (const [name, [bytes, answer]] of Object.entries(CONVERSIONS)) {
    it(`is read, flagged and converted: ${name}`, () =>
      withEffort(
        { 'issues/01.md': latin(ticket(bytes.toString('latin1'))) },
        async ({ tracker, text, ticket: read }) => {
          const [finding] = await notUtf8(tracker);
          assert.deepEqual([(await read('01')).status, finding.severity, finding.line], ['RESOLVED', 'warning', 8]);
          await applyFix(tracker, finding);
          assert.deepEqual([text('issues/01.md'), await notUtf8(tracker)], [ticket(answer), []]);
        },
      ));
  }

  it('is not written, be it a ticket or the map', () => {
    const files = {
      'map.md': latin(`${MAP}\n- Caf\xe9\n`),
      'issues/01.md': latin(ticket('Caf\xe9', 'open')),
      'issues/02.md': ticket('Gas.'),
    };
    return withEffort(files, async ({ tracker, bytes }) => {
      await assert.rejects(
        claimTicket(tracker, 'Ann', '01'),
        /01\.md was not written: it has bytes that are not UTF-8/,
      );
      await assert.rejects(reconcile(tracker), /map\.md was not written: it has bytes that are not UTF-8/);
      assert.deepEqual([bytes('map.md'), bytes('issues/01.md')], [files['map.md'], files['issues/01.md']]);
    });
  });

  it('is told from one that really holds a replacement character', () =>
    withEffort({ 'issues/01.md': ticket('Caf\ufffd') }, async ({ tracker }) =>
      assert.deepEqual(await notUtf8(tracker), []),
    ));

  it('keeps an approval of the first release, which holds again once the file is converted', () => {
    const route = digestOf(['Open a bakery.', [[], []], [JSON.stringify(['01', 'resolved', 'Café'])]]);
    const approval = `# Ready?\n\nType: grilling\nStatus: resolved\nGate: readiness\n\n## Answer\n\nYes.\n\n## Rationale\n\n- Decided by: Ann\n- Approved route: sha256:${route}\n`;
    const files = {
      'map.md': `${MAP}\n- [Oven](issues/01.md)\n\n## Authority\n\nProduct acceptor: Ann\n`,
      'issues/01.md': latin(ticket('Caf\xe9')),
      'issues/02.md': approval,
    };
    return withEffort(files, async ({ tracker, text }) => {
      await reconcile(tracker);
      assert.match((await assessed(tracker)).gate.readiness.reason, /cannot be checked.*not UTF-8/);
      await applyFix(tracker, (await notUtf8(tracker))[0]);
      assert.deepEqual([text('issues/02.md'), (await assessed(tracker)).gate.readiness.met], [approval, true]);
    });
  });
});
