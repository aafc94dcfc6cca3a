import assert from 'node:assert/strict';
import { decodeText } from '../../../src/format/read/encoding';
import { claimTicket, releaseClaim } from '../../support/operations';
import { DIALECTS, filesIn, STORAGE, SUBJECT } from './dialects';
import { meaningOf, withEffort } from './effort-on-disk';

const [OVEN, SITE] = ['issues/01-oven.md', 'issues/02-site.md'];
const PACKET = '```yaml\npersistence: pending\n```';

/** One ticket's life: each step's changes, and all that they alter in its meaning. */
const LIFE = [
  [[{ kind: 'title', title: 'Menu: *rye* or 麦?' }], { title: 'Menu: *rye* or 麦?' }],
  [[{ kind: 'question', question: 'Which breads?' }], { question: 'Which breads?' }],
  [[{ kind: 'type', type: 'PREREQUISITE', mode: 'AFK' }], { type: 'PREREQUISITE', mode: 'AFK' }],
  [[{ kind: 'type', type: 'DECISION', mode: 'HITL' }], { type: 'DECISION', mode: 'HITL' }],
  [[{ kind: 'blockers', blockers: ['01', '02'] }], { blockedBy: [OVEN, SITE] }],
  [[{ kind: 'blockers', blockers: [] }], { blockedBy: [] }],
  [[{ kind: 'blockers', blockers: ['02'] }], { blockedBy: [SITE] }],
  [
    [
      { kind: 'still-holds', blocker: '01' },
      { kind: 'still-holds', blocker: '02' },
    ],
    { stillHolds: [OVEN, SITE] },
  ],
  [[{ kind: 'propose', proposal: 'Spelt.' }], { proposal: 'Spelt.' }],
  [[{ kind: 'settle-proposal', rejection: 'Too dear.' }], { proposal: '' }],
  [[{ kind: 'propose', proposal: 'Rye.' }], { proposal: 'Rye.' }],
  [
    [
      { kind: 'answer', answer: 'Rye.', rationale: PACKET, constraints: 'No nuts.' },
      { kind: 'settle-proposal' },
      { kind: 'status', status: 'RESOLVED' },
    ],
    { answer: 'Rye.', details: `${PACKET}\n\nNo nuts.`, proposal: '', status: 'RESOLVED' },
  ],
  [[{ kind: 'confirm' }], { details: `${PACKET.replace('pending', 'confirmed')}\n\nNo nuts.` }],
  [[{ kind: 'archive' }, { kind: 'status', status: 'OPEN' }], { answer: '', details: '', status: 'OPEN' }],
  [
    [
      { kind: 'reason', status: 'DEFERRED', reason: 'After May.' },
      { kind: 'status', status: 'DEFERRED', nonBlocking: true },
    ],
    { status: 'DEFERRED', nonBlocking: true, reason: 'After May.' },
  ],
  [[{ kind: 'status', status: 'DEFERRED' }], { nonBlocking: false }],
  ...['BLOCKED', 'OUT_OF_SCOPE'].map((status) => [
    [
      { kind: 'reason', status, reason: `So ${status}.` },
      { kind: 'status', status },
    ],
    { status, reason: `So ${status}.` },
  ]),
  [[{ kind: 'status', status: 'SUPERSEDED', successor: '02' }], { status: 'SUPERSEDED', successor: SITE }],
  [[{ kind: 'archive' }, { kind: 'status', status: 'OPEN' }], { status: 'OPEN', successor: undefined, reason: '' }],
];

const CASES = [
  ...Object.keys(DIALECTS).map((dialect) => [dialect, 'LF']),
  ...Object.keys(STORAGE)
    .slice(1)
    .flatMap((storage) => [
      ['plain', storage],
      ['assignee', storage],
    ]),
];

for (const [dialect, storage] of CASES) {
  describe(`writing to ${dialect} tickets, ${storage}`, () => {
    const inEffort = (work) => () => withEffort(filesIn(dialect, storage), work);

    it(
      'restores the bytes when a claim is released',
      inEffort(async ({ tracker, bytes, ticket }) => {
        const before = bytes(SUBJECT);
        const held = await claimTicket(tracker, 'Zoë 李', '03');
        const { status, claim } = await ticket('03');
        assert.deepEqual([status, claim.owner, claim.token], ['CLAIMED', 'Zoë 李', held.token]);
        await releaseClaim(tracker, held.ticket);
        assert.equal(bytes(SUBJECT).toString('latin1'), before.toString('latin1'));
      }),
    );

    it(
      'makes each change, only that, and only once',
      inEffort(async ({ change, bytes, ticket }) => {
        const { mark } = decodeText(bytes(SUBJECT));
        const expected = meaningOf(await ticket('03'));
        for (const [changes, alters] of LIFE) {
          await change('03', ...changes);
          const once = decodeText(bytes(SUBJECT));
          assert.deepEqual(meaningOf(await ticket('03')), Object.assign(expected, alters));
          await change('03', ...changes);
          assert.deepEqual(decodeText(bytes(SUBJECT)), { text: once.text, mark, isLossy: false });
        }
        const { text } = decodeText(bytes(SUBJECT));
        for (const history of ['Spelt.', 'Too dear.', 'Rye.', 'No nuts.', 'After May.'])
          assert.ok(text.includes(history), history);
        if (storage === 'CRLF') assert.doesNotMatch(text, /(?<!\r)\n/);
      }),
    );

    it(
      'creates tickets that read back',
      inEffort(async ({ create }) => {
        const open = await create({ blockers: ['01', '02'], isReadinessGate: true });
        assert.deepEqual(
          [
            open.handle,
            open.title,
            open.question,
            open.type,
            open.mode,
            open.status,
            open.blockedBy,
            open.isReadinessGate,
            open.problems,
          ],
          ['issues/04-hire-a-baker.md', 'Hire a baker', 'Who?', 'EVIDENCE', 'AFK', 'OPEN', [OVEN, SITE], true, []],
        );
        const done = await create({
          type: 'PREREQUISITE',
          resolved: { answer: 'Jo.', rationale: 'Near.', constraints: '' },
        });
        assert.deepEqual(
          [done.id, done.mode, done.status, done.answer, done.details],
          ['05', 'AFK', 'RESOLVED', 'Jo.', 'Near.'],
        );
      }),
    );
  });
}
