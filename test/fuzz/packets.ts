import assert from 'node:assert/strict';
import fc from 'fast-check';
import { emptyOutcome, readOutcome, readProposal } from '../../src/format/packets/outcome-packets';
import { toYaml, yamlBlock } from '../../src/format/packets/packets';
import { formatProposal } from '../../src/format/write/records';
import { fenced } from '../../src/markdown/inline';
import { InputError } from '../../src/model/errors';
import { readRoutePacket } from '../../src/app/route-packet';
import { SUBJECT } from '../unit/writer/dialects';
import { edit, read } from './in-memory';
import { cleanFiles, damage, joined, oneOf, slips, userText } from './texts';

/** A packet's text is trimmed, and the words for "nothing" are nothing. */
const value = userText.map((text) => text.trim()).filter((text) => !/^(?:none|n\/a|null|~|)\.?$/i.test(text));
const list = fc.array(value, { maxLength: 2 });
const outcome = fc
  .oneof(
    fc.record({ kind: oneOf('decision'), value, owner: value, rationale: value, rejected_alternatives: list }),
    fc.record({ kind: oneOf('evidence'), finding: value, confidence: oneOf('Likely'), primary_source_handles: list }),
    fc.record({ kind: oneOf('prototype'), accepted_decision: value, smoke_verification: oneOf('passed', 'failed') }),
    fc.record({ kind: oneOf('prerequisite'), done: value, side_effects: fc.boolean() }),
    fc.record({ kind: oneOf('deferred'), reason: value, non_blocking: fc.boolean() }),
  )
  .map((filled) => ({ ...emptyOutcome(filled.kind), ...filled }));

const amongProse = (packet) => `Here it is {as asked}:\n\n${packet}\n\nAnything else?\n`;
const DELIVERIES = {
  YAML: toYaml,
  JSON: (data) => JSON.stringify(data),
  'YAML with a mark and CRLF': (data) => `\ufeff${toYaml(data).replaceAll('\n', '\r\n')}`,
  'fenced YAML': (data) => amongProse(yamlBlock(data)),
  'fenced JSON': (data) => amongProse(fenced(JSON.stringify(data, undefined, '\t'), 'json')),
  'after another fence': (data) => amongProse(`${fenced('npm test', 'sh')}\n\n${yamlBlock(data)}`),
  'in a list item': (data) => `1. Result:\n\n${yamlBlock(data).replace(/(^|\n)/g, '$1   ')}\n`,
};
const delivery = oneOf(...Object.keys(DELIVERIES));

const yamlSoup = joined(
  oneOf(
    ...'kind: decision|kind: deferred|schema: grill-route-v1|route: WAYFINDER|schema: wayfinder-evidence-v1'.split('|'),
    ...'value: |finding: |destination: |accepted_decision_handles: |confidence: |non_blocking: |__proto__: |? '.split(
      '|',
    ),
    ...'\n|\n|\n|\n  |\n- |\n  - |\n---\n|\n```\n|&a |*a|<<: |!!binary |!!set |rye|2026-05-03|>\n  |: '.split('|'),
    ...'[]{},"\'#|~\t',
  ),
  14,
);
const anyPacketText = fc.oneof(
  fc
    .tuple(oneOf('kind: decision\n', 'schema: grill-route-v1\nroute: WAYFINDER\n', ''), yamlSoup)
    .map((p) => p.join('')),
  fc.tuple(outcome, delivery, slips).map(([data, how, chosen]) => damage(DELIVERIES[how](data), chosen)),
);

function readOrRefuse(reader, text) {
  try {
    return reader(text);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    assert.match(error.message, /packet/);
    return undefined;
  }
}

export const PACKETS = {
  'any text is read, or refused with a reason, and no verdict is invented': fc.property(anyPacketText, (text) => {
    readOrRefuse(readRoutePacket, text);
    const found = readOrRefuse(readOutcome, text);
    if (found?.smoke_verification === 'passed') assert.match(text, /passed/);
    if (found?.non_blocking) assert.match(text, /true|y|on|1/i);
    if (!found) assert.equal(readProposal(text, 'decision').value, text);
  }),

  'a result reads back however it is delivered': fc.property(outcome, delivery, (data, how) => {
    assert.deepEqual(readOutcome(DELIVERIES[how](data)), data);
  }),

  'a proposal reads back from its ticket, and ends nothing': fc.property(
    cleanFiles,
    outcome,
    userText,
    (files, data, by) => {
      const proposed = edit(files, (editor) => editor.apply({ kind: 'propose', proposal: formatProposal(data, by) }));
      const { status, answer, proposal } = read({
        ...proposed,
        [SUBJECT]: Buffer.from(proposed[SUBJECT]).toString(),
      }).subject;
      assert.deepEqual([status, answer], ['OPEN', '']);
      assert.deepEqual(readProposal(proposal, 'decision'), data);
    },
  ),
};
