import assert from 'node:assert/strict';
import { readOutcome } from '../../../src/format/outcome-packets';
import { toYaml } from '../../../src/format/packets';
import { InputError } from '../../../src/model/errors';

const lines = (count, line) => Array.from({ length: count }, (_, at) => line(at)).join('\n');

/** A packet's `reason`, and why it is refused. */
const REFUSED = {
  'nested brackets': ['['.repeat(20_000), /nested more than 50 deep/],
  'nested bullets': [`\n${'- '.repeat(20_000)}rye`, /nested more than 50 deep/],
  'a list that contains itself': ['&list [*list]', /nested more than 50 deep/],
  'a great many keys': [`rye\n${lines(50_000, (at) => `k${at}: v`)}`, /more than 500 keys/],
  'a great many aliases': [`\n${lines(10_000, (at) => `- &a${at} v\n- *a${at}`)}`, /more than 100 aliases/],
  'a slip in its YAML': ['"rye', /not valid YAML or JSON: Missing closing/],
};

describe('reading a packet', () => {
  for (const [name, [reason, message]] of Object.entries(REFUSED)) {
    it(`refuses ${name}, and says so`, () => {
      assert.throws(
        () => readOutcome(`kind: blocked\nreason: ${reason}`),
        (error) => error instanceof InputError && message.test(error.message),
      );
    });
  }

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
