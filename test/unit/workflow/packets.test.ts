import assert from 'node:assert/strict';
import { stringify } from 'yaml';
import { readOutcome, readProposal } from '../../../src/format/outcome-packets';
import { readSketch, sketchRoute } from '../../../src/format/sketch';
import { chartInputSchema, sketchMayBeEnough } from '../../../src/model/chart-input';
import { readRoutePacket } from '../../../src/workflow/route-packet';

const FIELDS = {
  ticket_handle: '03',
  finding: 'Rent: 900.\nBills too.',
  confidence: 'Likely',
  primary_source_handles: ['lease.md'],
};
const EVIDENCE = { schema: 'wayfinder-evidence-v1', ...FIELDS };
const route = (fields) =>
  readRoutePacket(stringify({ schema: 'grill-route-v1', destination: 'Open a bakery.', ...fields }));

describe('Packets', () => {
  for (const [language, packet] of Object.entries({
    yaml: stringify(EVIDENCE),
    json: JSON.stringify(EVIDENCE, null, '\t'),
  })) {
    for (const [form, text] of Object.entries({
      bare: packet,
      'among prose': `I looked it up.\n\n${packet}\n\nThat is all.`,
      'fenced after other code': `I ran:\n\n\`\`\`sh\nls\n\`\`\`\n\n\`\`\`${language}\n${packet}\n\`\`\`\nDone.`,
      'with a BOM and CRLF': `\ufeff${packet.replaceAll('\n', '\r\n')}`,
    })) {
      it(`reads ${language}, ${form}`, () => {
        const outcome = readOutcome(text);
        assert.deepEqual(outcome, { ...outcome, kind: 'evidence', ...FIELDS });
      });
    }
  }

  it('names what is wrong', () => {
    assert.throws(
      () => readOutcome(stringify({ ...EVIDENCE, confidence: 'High' })),
      /confidence is “High”.*Confirmed, Likely/,
    );
    assert.throws(() => readOutcome('schema: wayfinder-evidence-v1\nfinding: [open'), /not valid YAML or JSON/);
    assert.throws(() => readOutcome('Rent is 900.'), /holds no evidence or prototype packet/);
    assert.throws(() => route({ route: 'MAYBE' }), /“MAYBE”.*DIRECT_SPEC, WAYFINDER or BLOCKED/);
  });

  it('takes a proposal in prose as the main field', () => {
    assert.equal(readProposal('A deck oven.', 'decision').value, 'A deck oven.');
  });

  it('gives something to chart only for the WAYFINDER route', () => {
    assert.equal(route({ route: 'DIRECT_SPEC' }).outcome, 'DIRECT_SPEC');
    assert.match(route({ route: 'BLOCKED', blocker: 'No owner' }).message, /BLOCKED.*No owner/);
    const { input } = route({
      route: 'WAYFINDER',
      accepted_decision_handles: ['docs/site.md', 'Rye only (2026-05-01T09:00:00Z)'],
    });
    assert.deepEqual(
      input.decisions.map(({ handle, value, time }) => [handle, value, time]),
      [
        ['docs/site.md', '', ''],
        ['', 'Rye only', '2026-05-01T09:00:00Z'],
      ],
    );
  });
});

describe('A sketch', () => {
  const full = {
    name: 'Bakery *two*',
    destination: 'Open a bakery.\n\nStatus: soon',
    notes: '- No \\*gas\\*',
    decisions: [{ value: 'Rye_ only' }],
    tickets: [{ title: 'Which oven?', question: 'Which oven?' }],
    fog: ['Staff <later>'],
    outOfScope: ['Cakes'],
  };

  for (const [name, given] of Object.entries({ full, empty: {} })) {
    it(`reads back as it was written when ${name}`, () => {
      const input = chartInputSchema.parse(given);
      const { outcome, text } = sketchRoute(input);
      assert.deepEqual([outcome, text.match(/^## /gm).length], ['LIGHT_ROUTE', 5]);
      assert.deepEqual(readSketch(text.replaceAll('\n', '\r\n')), input);
    });
  }

  it('is advised while fewer than three decisions are open', () => {
    assert.equal(sketchMayBeEnough(chartInputSchema.parse(full)), true);
    assert.equal(sketchMayBeEnough(chartInputSchema.parse({ ...full, fog: ['Staff', 'Hours'] })), false);
  });
});
