import assert from 'node:assert/strict';
import { format } from 'prettier';
import { emptyOutcome, readOutcome, readProposal } from '../../../src/format/packets/outcome-packets';
import { toYaml } from '../../../src/format/packets/packets';
import { formatProposal } from '../../../src/format/write/records';
import { fenced } from '../../../src/markdown/inline';
import { InputError } from '../../../src/model/errors';
import { RESULT_TEMPLATES } from '../../../src/model/instructions';
import { fillTemplate } from '../../support/templates';

const lines = (count, line) => Array.from({ length: count }, (_, at) => line(at)).join('\n');

/** A packet's `reason`, and why it is refused. */
const REFUSED = {
  'nested brackets': ['['.repeat(20_000), /nested more than 50 deep/],
  'nested bullets': [`\n${'- '.repeat(20_000)}rye`, /nested more than 50 deep/],
  'a list that contains itself': ['&list [*list]', /nested more than 50 deep/],
  'a great many keys': [`rye\n${lines(50_000, (at) => `k${at}: v`)}`, /more than 500 keys/],
  'a great many aliases': [`\n${lines(10_000, (at) => `- &a${at} v\n- *a${at}`)}`, /more than 100 aliases/],
  'a slip in its YAML': ['"rye', /not valid YAML or JSON: Missing closing/],
  'a hash after the text': ['Safe once PR #482 is reverted', /line 2 .* comment “#482 is reverted”.*“key: \|”/],
  'a hash in place of the text': ['# 482', /line 2 .* comment/],
  'a comment after a bar': ['| # soon\n  Rye', /line 2 .* comment/],
  'a comment under the text': ['See\n  # 482\nticket_handle: 01', /line 3 .* comment/],
  'a comment above the text': ['\n# Why\n  Rye', /line 3 .* comment/],
  'a last line that starts with a hash': ['See\n# 482', /line 3 .* comment/],
  'a number between keys': ['See\n#482\nticket_handle: 01', /line 3 .* comment/],
  'a comment that has slipped out of a block': ['|\n    Rye\n  # Why', /line 4 .* comment/],
  'a tag': ['!important Rye', /line 2 .* tag “!important”/],
  'an unused anchor': ['&more Rye', /line 2 .* anchor “&more”/],
  emphasis: ['*Rye*', /line 2 .* alias “\*Rye\*”/],
  'a split number': ['[1,200 a month]', /line 2 .* two items of “1,200 a month”/],
  'a split URL': ['[https://example.com/a,b]', /line 2 .* two items/],
  'a line that is not indented': ['Rent is 900,\nbut only this year.', /not valid YAML.* line 3/],
  'prose after it': ['Rye\n\nThat is all.', /line 4.*put it in a code fence/],
  'a slip before an example': ['a: b\nx: |\n  ```\n  kind: blocked\n  ```', /not valid YAML.* line 2/],
  'a second document': ['Rye\n---\nkind: blocked', /second document starts at line 3/],
  'an unknown key': ['Rye\nuntil: May', /“until” on line 3, which is none of kind, reason, ticket_handle/],
};

/** A packet's `reason`, and how it reads where that differs. */
const KEPT = [
  ['[0, 100]'],
  ['[WIP]'],
  ['{a: b}'],
  ['C#, issue#4, a!b & c'],
  ['"null"', 'null'],
  ["'~'", '~'],
  ['null', ''],
  ['\n  # Steps\n  - Call\n  - Wait: a week', '# Steps\n- Call\n- Wait: a week'],
  ['Rye\n# A note\nticket_handle: 01', 'Rye'],
  ['Rye\n---\n', 'Rye'],
  ['|\n\tRye', 'Rye'],
  ['|\n\u00a0\u00a0Status: late', 'Status: late'],
  ['|\n  Rye:\u00a0yes\n  \tindented', 'Rye:\u00a0yes\n\tindented'],
  ['|\n  Such as:\n  ```yaml\n  kind: deferred\n  ```', 'Such as:\n```yaml\nkind: deferred\n```'],
];
const AWKWARD =
  '!Safe once PR #482 is in: &x *y*\n# Steps\n\n```yaml\nkind: blocked\n```\n- "烤箱", 1,200\n---\nStatus: x';
const BLOCKED = 'kind: blocked\nreason: Rye';

describe('reading a packet', () => {
  for (const [name, [reason, message]] of Object.entries(REFUSED)) {
    it(`refuses ${name}, and says so`, () => {
      assert.throws(
        () => readOutcome(`kind: blocked\nreason: ${reason}`),
        (error) => error instanceof InputError && message.test(error.message),
      );
    });
  }

  for (const [written, reason = written] of KEPT) {
    it(`reads ${JSON.stringify(written)} whole`, () => {
      assert.equal(readOutcome(`kind: blocked\nreason: ${written}`).reason, reason);
    });
  }

  it('takes one packet from among prose, and counts lines from the start of the text', () => {
    const among = (...packets) => readOutcome(`Here:\n\n${packets.map((packet) => fenced(packet)).join('\n')}\nDone.`);
    assert.equal(among('kind: Deployment', BLOCKED, BLOCKED).reason, 'Rye');
    assert.throws(() => among(BLOCKED, 'kind: deferred'), /two different packets/);
    assert.throws(() => among('kind: decision\nvalue: a: b', BLOCKED), /not valid YAML.* line 5/);
    assert.throws(() => among(`${BLOCKED}\nuntil: May`), /“until” on line 6/);
    assert.throws(() => among('kind: decided'), /kind is “decided”. It must be one of decision, /);
    assert.throws(() => readOutcome(`Here it is.\n\n${BLOCKED}`), /put it in a code fence/);
  });

  it('accepts the protocol’s own keys, and a ticket_handle on any result', () => {
    assert.equal(readOutcome('schema: wayfinder-prototype-v1\npersistence: pending').kind, 'prototype');
    assert.equal(readOutcome(`${BLOCKED}\nticket_handle: 03`).ticket_handle, '03');
    assert.throws(() => readOutcome('kind: evidence\nschema: wayfinder-prototype-v1'), /schema is/);
  });

  it('keeps every item of a list, unless its one item is “none”', () => {
    const read = (list) => readOutcome(`kind: decision\nrejected_alternatives: ${list}`).rejected_alternatives;
    assert.deepEqual(['[Gas, None]', '[none]', '[Gas: dear, Wood]'].map(read), [
      ['Gas', 'None'],
      [],
      ['Gas: dear', 'Wood'],
    ]);
  });

  it('keeps a list in place of text as its bullets, without the bars of its items', () => {
    const list =
      '  - |\n    No PR #4\n  - Rye: dark\n  - |-\n    Limits:\n    - 2 MB/s\n  - >\n    One\n    line\nowner: Ann';
    const { constraints } = readOutcome(`kind: decision\nconstraints:\n${list}`);
    assert.equal(constraints, '- No PR #4\n- Rye: dark\n- Limits:\n  - 2 MB/s\n- One line');
  });

  it('refuses an account of side effects, which has nowhere to be kept', () => {
    assert.throws(() => readOutcome('kind: prerequisite\nside_effects: Sent mail'), /side_effects is “Sent mail”/);
  });

  for (const [type, template] of Object.entries(RESULT_TEMPLATES)) {
    it(`reads awkward text whole from the ${type} template`, () => {
      const outcome = readOutcome(fillTemplate(template, AWKWARD));
      const free = [...template.matchAll(/^(\w+):(?: \||$)/gm)].map(([, key]) => key);
      assert.ok(free.length >= 3);
      for (const key of free) assert.deepEqual([outcome[key]].flat(), [AWKWARD], key);
    });
  }

  it('reads a proposal after Prettier, and keeps one that it cannot read as prose', async () => {
    const long = 'It is "cheaper", and the crust is better. '.repeat(5).trim();
    const outcome = {
      ...emptyOutcome('decision'),
      value: AWKWARD,
      rationale: long,
      rejected_alternatives: ['#1: gas', 'null'],
    };
    for (const proseWrap of ['preserve', 'always']) {
      const formatted = await format(formatProposal(outcome, 'helper'), { parser: 'markdown', proseWrap });
      assert.deepEqual(readProposal(formatted, 'decision'), outcome);
    }
    const cut = fenced('kind: decision\nvalue: After PR #482', 'yaml');
    assert.equal(readProposal(cut, 'decision').value, cut);
  });

  it('reads fixed words however they were typed', () => {
    assert.equal(readOutcome('{"kind": " Prerequisite."}').kind, 'prerequisite');
    assert.equal(readOutcome('finding:\u00a0Rye\nconfidence: Ｌｉｋｅｌｙ.').confidence, 'Likely');
  });

  it('takes only a plain yes for non-blocking', () => {
    const read = (word) => readOutcome(`kind: deferred\nnon_blocking: ${word}`).non_blocking;
    assert.deepEqual(['Yes', 'true', 'No.', 'off', '0'].map(read), [true, true, false, false, false]);
    assert.throws(() => read('maybe'), /non_blocking is “maybe”. It must be one of true, false/);
  });

  it('reads back a pasted text with a line of one space', () => {
    const reason = 'The permit is late.\r\n \nThe council meets again in May.';
    assert.equal(readOutcome(toYaml({ kind: 'blocked', reason })).reason, reason);
  });

  it('follows an alias', () => {
    assert.equal(readOutcome('kind: decision\nvalue: &v Rye\nrationale: *v').rationale, 'Rye');
  });
});
