import assert from 'node:assert/strict';
import { stringify } from 'yaml';
import { readOutcome, readProposal } from '../../../src/format/packets/outcome-packets';
import { readSketch, sketchRoute } from '../../../src/format/packets/sketch';
import { chartInputSchema, sketchMayBeEnough } from '../../../src/model/chart-input';
import { readRoutePacket } from '../../../src/app/route-packet';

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
      ...(language === 'json' && { 'among prose': `I looked it up.\n\n${packet}\n\nThat is all.` }),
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

describe('A route packet', () => {
  const decisions = (entries, more = {}) =>
    route({ route: 'WAYFINDER', accepted_decision_handles: entries, ...more }).input.decisions;

  it('refuses an unknown key, also in a decision', () => {
    assert.throws(
      () => route({ route: 'WAYFINDER', fog: ['Staff'] }),
      /“fog” on line 4, which is none of .*suspected_fog/,
    );
    assert.throws(() => route({ route: 'WAYFINDER', reason: 'Unclear' }), /“reason” on line 4/);
    assert.throws(() => decisions([{ value: 'Rye', unless: 'It is dear' }]), /Decision 1 .* “unless” on line 6/);
  });

  it('keeps all that a decision says', () => {
    assert.equal(decisions([{ Flour: 'rye only' }])[0].value, 'Flour: rye only');
    assert.equal(decisions([{ decision: 'Rye', answer: 'Until May' }])[0].value, 'Rye\n\nUntil May');
    const [pending] = decisions([{ value: 'Rye', handle: 'docs/flour.md' }], { persistence: 'pending' });
    assert.deepEqual([pending.handle, pending.rationale], ['', 'Its record was still pending: docs/flour.md']);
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

  it('keeps links, nested text, and whatever has no field of its own', () => {
    const input = readSketch(
      [
        '# Bakery\n\nFrom the call on Monday.',
        '## Destination\n\nOpen a bakery.',
        '## Decisions and constraints\n\n- Rye, as [the survey](https://example.com/a_b_) says\n  - unless it is dear',
        '## Unknowns / fog\n\n- (how refunds work)\n- Staff\n  - [rota](rota.md)',
        '## Current frontier\n\n### Soon\n\n- Which oven?\n\n  ```sh\n  measure\n  ```',
        '## Risks\n\nThe [lease](lease.md) ends.',
        '## Out of scope\n\nNone',
      ].join('\n\n'),
    );
    assert.equal(input.decisions[0].value, 'Rye, as the survey (https://example.com/a_b_) says\n\n- unless it is dear');
    assert.deepEqual(input.fog, ['(how refunds work)', 'Staff - rota (rota.md)']);
    assert.deepEqual(
      [input.tickets[0].title, input.tickets[0].question],
      ['Which oven?', 'Which oven?\n\n```sh\nmeasure\n```'],
    );
    assert.deepEqual(input.outOfScope, ['None']);
    assert.equal(
      input.notes,
      'From the call on Monday.\n\n**Current frontier**\n\n### Soon\n\n**Risks**\n\nThe [lease](lease.md) ends.',
    );
  });

  it('is advised while fewer than three decisions are open', () => {
    assert.equal(sketchMayBeEnough(chartInputSchema.parse(full)), true);
    assert.equal(sketchMayBeEnough(chartInputSchema.parse({ ...full, fog: ['Staff', 'Hours'] })), false);
  });
});
