import assert from 'node:assert/strict';
import { SUBJECT } from './dialects';
import { CLAIM_TEXT, withEffort } from './effort-on-disk';

const answer = (text, rationale = '') => ({ kind: 'answer', answer: text, rationale, constraints: '' });
const status = (word, more) => ({ kind: 'status', status: word, ...more });
const blockers = (...ids) => ({ kind: 'blockers', blockers: ids });
const question = { kind: 'question', question: 'New?' };

/** The subject's text, its changes, and its text afterwards. Its two neighbours have the same header style. */
const EDITS = {
  'fills an empty answer heading, and keeps its comment': [
    'Status: open\n\n## Answer\n\n<!-- here -->\n\n## Comments\n\nHi\n',
    [answer('Rye.')],
    'Status: open\n\n## Answer\n\n<!-- here -->\n\nRye.\n\n## Comments\n\nHi\n',
  ],
  'replaces a placeholder, and keeps the rule under it': [
    '## Answer\n\n_TBD_\n\n---\n\n## Notes\n',
    [answer('Rye.')],
    '## Answer\n\nRye.\n\n---\n\n## Notes\n',
  ],
  'keeps a draft answer as history': [
    'Status: open\n\n## Answer\n\nDraft.\n',
    [answer('Rye.', 'Cheap.')],
    'Status: open\n\n## Earlier answer\n\nDraft.\n\n## Answer\n\nRye.\n\n## Rationale and sources\n\nCheap.\n',
  ],
  'quotes an answer that looks like structure': [
    'Status: open\n',
    [answer('## Question\n\nStatus: open')],
    'Status: open\n\n## Answer\n\n<!-- verbatim -->\n<!-- prettier-ignore -->\n> ## Question\n>\n> Status: open\n',
  ],
  'closes an open fence before it adds a section': [
    'Status: open\n\n~~~~\ncode',
    [answer('Rye.')],
    'Status: open\n\n~~~~\ncode\n~~~~\n\n## Answer\n\nRye.\n',
  ],
  'keeps a header that stood below an archived answer': [
    '# Menu\n\n## Answer\n\nRye.\n\nType: grilling\nStatus: resolved\nBlocked by: 01\n',
    [{ kind: 'archive' }, status('OPEN')],
    '# Menu\n\nType: grilling\nStatus: open\nBlocked by: 01\n\n## Earlier answer\n\nRye.\n',
  ],
  'archives an answer that is a line': [
    'Status: resolved\nResolution: rye\n',
    [{ kind: 'archive' }],
    'Status: resolved\nEarlier Resolution: rye\n',
  ],
  'confirms only the latest packet': [
    '## Rationale\n\n```\npersistence: pending\n```\n\n```\npersistence: pending\n```\n',
    [{ kind: 'confirm' }],
    '## Rationale\n\n```\npersistence: pending\n```\n\n```\npersistence: confirmed\n```\n',
  ],
  'keeps blockers that stood inside the question': [
    '# Menu\n\nStatus: open\n\n## Question\n\nOld?\n\nBlocked by: 01\n',
    [question],
    '# Menu\n\nStatus: open\nBlocked by: 01\n\n## Question\n\nNew?\n',
  ],
  'replaces a question that had no heading, not the title': [
    '# Old?\n\nStatus: open\n\nOld?\n',
    [question],
    '# Old?\n\nStatus: open\n\n## Question\n\nNew?\n',
  ],
  'keeps the id in a title': ['# 03 — Menu\n', [{ kind: 'title', title: 'A [b]' }], '# 03 — A \\[b\\]\n'],
  'quotes a title in front matter': [
    '---\ntitle: Menu\n---\n',
    [{ kind: 'title', title: 'A: b' }],
    '---\ntitle: "A: b"\n---\n',
  ],
  'leaves look-alike lines in the body': [
    'Status: open\n\n## Notes\n\n**Status:** all fixed\n',
    [status('RESOLVED')],
    'Status: resolved\n\n## Notes\n\n**Status:** all fixed\n',
  ],
  'keeps the remark on a status that does not change': [
    'Status: resolved — rye\n',
    [status('RESOLVED')],
    'Status: resolved — rye\n',
  ],
  'keeps the remark on an open ticket': [
    'Status: open (urgent)\n',
    [status('DEFERRED', { nonBlocking: true })],
    'Status: deferred (non-blocking) (urgent)\n',
  ],
  'drops the remark of a status that has ended': [
    'Status: superseded by 01\nClaim: none\n',
    [status('OPEN')],
    'Status: open\nClaim: none\n',
  ],
  'releases a claim made by hand': ['Status: claimed (sam, 3 May)\n', [{ kind: 'release' }], 'Status: open\n'],
  'leaves the assignee on a finished ticket': [
    `Status: resolved\nAssignee: ann\nClaim: ${CLAIM_TEXT}\n`,
    [{ kind: 'release' }],
    'Status: resolved\nAssignee: ann\n',
  ],
  'keeps the remark on a type': [
    'Type: task (AFK, needs a login)\n',
    [{ kind: 'type', type: 'PREREQUISITE', mode: 'HITL' }],
    'Type: task (HITL, needs a login)\n',
  ],
  'keeps remarks and struck blockers': [
    'Blocked by: ~~09~~ (done), 01 (its size)\n',
    [blockers('01', '02')],
    'Blocked by: ~~09~~ (done), 01 (its size), 02\n',
  ],
  'adds a blocker after a dashed remark': [
    'Blocked by: 01 — size, mostly\n',
    [blockers('01', '02')],
    'Blocked by: 01 — size, mostly; 02\n',
  ],
  'keeps a remark on having no blockers': [
    'Blocked by: None — beside 01, 02\n',
    [blockers()],
    'Blocked by: None — beside 01, 02\n',
  ],
  'does not take that remark for blockers': [
    'Blocked by: None — beside 01, 02\n',
    [blockers('01')],
    'Blocked by: 01\n',
  ],
  'narrows a range': ['Blocked by: 01–02\n', [blockers('02')], 'Blocked by: 02\n'],
  'drops blockers that name nothing': ['Blocked by: 01, 77, the supplier\n', [blockers('01')], 'Blocked by: 01\n'],
  'drops a blocker named in the status': ['Status: open (blocked by 01)\n', [blockers()], 'Status: open\n'],
  'keeps quotation marks in a list': [
    '---\nblocked_by: ["01"]\n---\n',
    [blockers('01', '02')],
    '---\nblocked_by: ["01", "02"]\n---\n',
  ],
  'names a blocker by file where the effort does': [
    'Blocked by: 01-oven.md\n',
    [blockers('02')],
    'Blocked by: 02-site.md\n',
  ],
  'keeps the comment in a blocker section': [
    '## Blocked by\n\n* [Oven](01-oven.md)\n* [Site](02-site.md)\n\nAsk Sam.\n',
    [blockers('02')],
    '## Blocked by\n\n* [Site](02-site.md)\n\nAsk Sam.\n',
  ],
};

const NEIGHBOURS = {
  'issues/01-oven.md': '# Oven\n\nStatus: resolved\n',
  'issues/02-site.md': '# Site\n\nStatus: open\n',
};

describe('changing a ticket', () => {
  for (const [name, [before, changes, after]] of Object.entries(EDITS)) {
    it(name, () =>
      withEffort({ ...NEIGHBOURS, [SUBJECT]: before }, async ({ change, text }) => {
        await change('03', ...changes);
        assert.equal(text(SUBJECT), after);
      }),
    );
  }

  it('takes a dropped blocker out of the other ticket’s blocks list', () =>
    withEffort(
      { ...NEIGHBOURS, 'issues/01-oven.md': '---\nblocks: [02, 03]\n---\n', [SUBJECT]: '# Menu\n' },
      async ({ change, text }) => {
        await change('03', blockers());
        assert.deepEqual([text('issues/01-oven.md'), text(SUBJECT)], ['---\nblocks: [02]\n---\n', '# Menu\n']);
      },
    ));
});

/** The ticket's text, and its text while it is claimed. */
const CLAIMS = [
  ['Status: open (urgent)\n', `Status: claimed (urgent)\nClaim: ${CLAIM_TEXT}\n`],
  ['Status: 🟢 pending\n', `Status: claimed (was 🟢 pending)\nClaim: ${CLAIM_TEXT}\n`],
  ['状态：未解决\n', `状态：已认领 (was 未解决)\nClaim：${CLAIM_TEXT}\n`],
  ['# Menu\nWhich breads?', `# Menu\nClaim: ${CLAIM_TEXT}\nWhich breads?`],
  ['+++\nstatus = "open"\n+++\n', `+++\nstatus = "claimed"\nclaim = "${CLAIM_TEXT}"\n+++\n`],
  ['## Status\n\nopen\n', `Claim: ${CLAIM_TEXT}\n\n## Status\n\nclaimed\n`],
];

/** A ticket, and the other tickets of its effort. */
const UNLIKE_THE_OTHERS = [
  ['# Menu\n\nType: task\n', 'Type: task\nStatus: open\n'],
  ['Type: task\n', 'Type: task\nAssignee: —\n'],
  ['Status: open\n', 'Status: open\nClaim: none\n'],
  ['Status:\nClaim: —\n', 'Status: open\n'],
  ['Status: open\nAssignee: (unclaimed)\n', 'Status: open\nAssignee: none\n'],
  ['---\nassignee: ""\nclaim: ~\n---\n', '---\nassignee:\n---\n'],
  ['| Type | task |\n| Assignee |  |\n', '| Type | task |\n'],
];

describe('claiming a ticket', () => {
  for (const [before, claimed] of CLAIMS) {
    it(`can be undone in ${JSON.stringify(before)}`, () =>
      withEffort({ [SUBJECT]: before }, async ({ claim, change, text }) => {
        await claim('03');
        await claim('03');
        assert.equal(text(SUBJECT), claimed);
        await change('03', { kind: 'release' });
        await change('03', { kind: 'release' });
        assert.equal(text(SUBJECT), before);
      }));
  }

  for (const [before, others] of UNLIKE_THE_OTHERS) {
    it(`gives back ${JSON.stringify(before)} among ${JSON.stringify(others)}`, () => {
      const files = { [SUBJECT]: before, 'issues/01-oven.md': others, 'issues/02-site.md': others };
      return withEffort(files, async ({ claim, change, text, ticket }) => {
        await claim('03');
        await claim('03');
        assert.equal((await ticket('03')).status, 'CLAIMED');
        await change('03', { kind: 'release' });
        assert.equal(text(SUBJECT), before);
      });
    });
  }

  it('leaves no note on a ticket that is resolved', () =>
    withEffort({ [SUBJECT]: '# Menu\n', 'issues/02-site.md': 'Status: open\n' }, async ({ claim, change, text }) => {
      await claim('03');
      assert.match(text(SUBJECT), /^<!-- before the claim: \{"status":null\} -->$/m);
      await change('03', status('RESOLVED'), { kind: 'release' });
      assert.equal(text(SUBJECT), '# Menu\nStatus: resolved\n');
    }));

  it('takes nothing from a note that would finish the ticket', () =>
    withEffort(
      { [SUBJECT]: '<!-- before the claim: {"status":"done"} -->\nStatus: claimed\n' },
      async ({ change, text }) => {
        await change('03', { kind: 'release' });
        assert.equal(text(SUBJECT), 'Status: open\n');
      },
    ));

  for (const nobody of ['""', "''", '~', '[]']) {
    it(`gives the assignee back as ${nobody}`, () => {
      const ticket = `---\nstatus: open\nassignee: ${nobody}\n---\n`;
      return withEffort({ [SUBJECT]: ticket, 'issues/02-site.md': ticket }, async ({ claim, change, text }) => {
        await claim('03');
        await change('03', { kind: 'release' });
        assert.equal(text(SUBJECT), ticket);
      });
    });
  }
});
