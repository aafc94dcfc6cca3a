import assert from 'node:assert/strict';
import { routeDigest } from '../../../src/model/digest';
import { assessFiles, itReads } from './helper';
import { answer, beside, bounded, contract, done, indexed, map, open, ticket } from './samples';

const fog = (name, text, count) => ({
  name: `fog: ${name}`,
  files: { 'map.md': map({ fog: text }), 'issues/01-oven.md': open() },
  fog: count,
});
const settled = { destination: bounded, decisions: indexed, out: '- Delivery' };
const withAcceptor = `${map(settled)}\n## Authority and persistence\n\nProduct acceptor: Sam\n`;
const step = (next, files) => ({ name: `next step: ${next}`, files, next });

describe('reading a map', () => {
  itReads([
    {
      name: 'contract: every type and status',
      dir: '.hermes/wayfinder/bakery',
      files: {
        'tickets/T1.md': contract('T1', 'DECISION', 'HITL', 'RESOLVED', 'none', 'none', 'Gas.'),
        'tickets/T2.md': contract('T2', 'EVIDENCE', 'AFK', 'OPEN', 'T1'),
        'tickets/T3.md': contract('T3', 'PROTOTYPE', 'HITL', 'CLAIMED', 'none', 'sam 2020-01-01T09:00:00Z'),
        'tickets/T4.md': contract('T4', 'DECISION', 'HITL', 'DEFERRED'),
        'tickets/T5.md': contract('T5', 'DECISION', 'HITL', 'OPEN', 'T4'),
        'tickets/T6.md': contract('T6', 'PREREQUISITE', 'HITL', 'BLOCKED', 'none', 'none', 'Waiting for the permit.'),
        'tickets/T7.md': contract('T7', 'DECISION', 'HITL', 'OUT_OF_SCOPE'),
        'tickets/T8.md': contract('T8', 'DECISION', 'HITL', 'DEFERRED (non-blocking)'),
        'tickets/T9.md': contract('T9', 'PREREQUISITE', 'AFK', 'OPEN', 'T8'),
        'tickets/T10.md': contract('T10', 'DECISION', 'HITL', 'OPEN', 'T7'),
      },
      tickets: {
        'T2.': { type: 'EVIDENCE', mode: 'AFK' },
        'T3.': { status: 'CLAIMED' },
        'T4.': { status: 'DEFERRED' },
        'T6.': { status: 'BLOCKED' },
        'T7.': { status: 'OUT_OF_SCOPE' },
        'T9.': { type: 'PREREQUISITE', mode: 'AFK' },
      },
      frontier: ['T2.', 'T9.', 'T10.'],
      findings: ['stale-claim', 'blocker-not-answered'],
    },
    {
      name: 'upstream: a diamond stays shut until both sides finish',
      files: { 'map.md': map({ decisions: indexed }), ...beside(open('01, 02')) },
      frontier: ['02', '03'],
      clean: true,
    },
    {
      name: 'ruled out by the map, but not when merely cited',
      files: {
        'map.md': map({
          decisions: indexed,
          out: '- [Delivery](issues/02-delivery.md) — later\n- Wood fire, ruled out by [Pick an oven](issues/01-oven.md)',
        }),
        'issues/01-oven.md': ticket('Status: closed'),
        'issues/02-delivery.md': ticket('Status: closed'),
      },
      tickets: { '01': { status: 'RESOLVED' }, '02': { status: 'OUT_OF_SCOPE' } },
    },
    { name: 'index behind', files: { 'issues/01-oven.md': done() }, findings: ['resolved-not-indexed'], clean: true },
    {
      name: 'index ahead',
      files: { 'map.md': map({ decisions: indexed }), 'issues/01-oven.md': open() },
      frontier: ['01'],
      findings: ['indexed-not-resolved'],
    },
    {
      name: 'link to nothing',
      files: { 'map.md': map({ decisions: indexed }), 'issues/02-site.md': open() },
      findings: ['broken-link'],
    },
    {
      name: 'translated headings',
      files: {
        'map.md': '# Mapa\n\n## Destino\n\nAbrir.\n\n## Aún no especificado\n\n- Horario\n',
        'issues/01-a.md': open(),
      },
      fog: 1,
    },
    fog(
      'bullets with continuations and a lead-in',
      'Still dim:\n\n- **Hours.** When we open,\n  and close.\n  - Sundays\n* Pricing',
      2,
    ),
    {
      name: 'fog: repeated, and already a ticket',
      files: {
        'map.md': map({ fog: '- Pricing\n- Pricing\n- Pick an oven' }),
        'issues/01-oven.md': open('none', 'Pick an oven'),
      },
      findings: ['duplicate-fog', 'fog-already-ticketed'],
    },
    fog('paragraphs only', 'How we price bread.\n\nWho works Sundays.', 2),
    fog('struck through', '- ~~Hours~~ settled\n- Pricing', 1),
    fog('an entry that merely starts with "None"', '- None of the suppliers has quoted, so pricing is unclear', 1),
    ...['_(none)_', '- None yet.', '<!-- fog goes here -->', '*(Cleared: all ticketed.)*'].map((v) =>
      fog(`[${v}] is empty`, v, 0),
    ),

    {
      name: 'gate: only the acceptor is missing',
      files: {
        'map.md': map({ destination: bounded, decisions: indexed, out: '- Delivery' }),
        'issues/01-oven.md': done(),
      },
      gate: { 1: true, 2: true, 3: true, 4: true, 5: false },
      clean: true,
    },
    {
      name: 'gate: no tickets left, fog remains',
      files: {
        'map.md': map({ destination: bounded, decisions: indexed, fog: '- Pricing', out: 'None.' }),
        'issues/01-oven.md': done(),
      },
      gate: { 1: true, 2: true, 3: false, 4: true, 5: false },
    },
    {
      name: 'gate: a fresh map',
      files: { 'issues/01-oven.md': open() },
      gate: { 1: false, 2: false, 3: true, 4: false, 5: false },
    },
    {
      name: 'gate: a plain deferral still blocks',
      files: { 'issues/01-oven.md': ticket('Type: grilling\nStatus: deferred') },
      gate: { 2: false, 4: false },
    },

    {
      name: 'headings with suffixes, and Notes twice',
      files: {
        'map.md':
          '# Map: Bakery\n\n## Destination — reached\n\nOpen.\n\n## Notes\n\nA.\n\n## Frontier\n\n- [Oven](issues/01-oven.md)\n\n## Notes\n\nB.\n',
        'issues/01-oven.md': done(),
      },
      effort: { title: 'Bakery', destination: 'Open.', notes: 'A.\n\nB.' },
      frontier: [],
      clean: true,
    },
    {
      name: 'no title, and front matter',
      files: { 'map.md': '---\nstatus: READY_FOR_SPEC\n---\n<!-- wayfinder:map -->\n## Destination\n\nOpen.\n' },
      effort: { title: 'Bakery', status: 'READY_FOR_SPEC' },
      finished: true,
    },
    {
      name: 'the old Fog heading',
      files: { 'map.md': '# Bakery\n\n## Decisions so far\n\n## Fog\n\n- Hours\n' },
      fog: 1,
    },
    ...[
      '- **[Oven](issues/01-oven.md)** — gas',
      '- Gas, see [Oven](./issues/01-oven.md)',
      '- [Oven](issues/01-oven.md)\n  gas',
      '- **01 — gas**',
      '- `issues/01-oven.md`: gas',
      '### Kitchen\n\n1. [Oven](<issues/01-oven.md>)',
    ].map((decisions) => ({
      name: `indexed by ${JSON.stringify(decisions)}`,
      files: { 'map.md': map({ decisions }), 'issues/01-oven.md': done() },
      absent: ['resolved-not-indexed'],
      clean: true,
    })),
    {
      name: 'a group of open tickets',
      files: { 'map.md': map({ decisions: `### Still open\n\n${indexed}` }), 'issues/01-oven.md': open() },
      clean: true,
    },
    {
      name: 'a decision that cites an open ticket',
      files: { 'map.md': map({ decisions: `${indexed}; raised [Site](issues/02-site.md)` }), ...beside(open()) },
      clean: true,
    },
    {
      name: 'struck under Superseded',
      files: {
        'map.md': map({ decisions: '### Superseded\n\n- ~~[Oven](issues/01-oven.md)~~' }),
        'issues/01-oven.md': ticket('Status: closed'),
      },
      tickets: { '01': { status: 'SUPERSEDED' } },
    },
    {
      name: 'a link with the wrong slug',
      files: { 'map.md': map({ decisions: indexed }), 'issues/01-stove.md': done() },
      findings: ['broken-link'],
      absent: ['resolved-not-indexed'],
    },
    ...['- （暂无）', '_Nenhum._', 'Nothing yet.', '- **~~Hours~~** settled'].map((v) => fog(`[${v}] is empty`, v, 0)),
    fog('a link is an entry', '- [Hours](issues/01-oven.md)', 1),
    {
      name: 'gate: boundaries as sub-headings',
      files: {
        'map.md': map({ destination: 'Open.\n\n### Scope\n\n- One shop\n\n### Acceptance\n\nSigned.', out: 'None.' }),
      },
      gate: { 1: true },
    },
    ...[
      '## Scope\n\nOne shop\n\n## Acceptance\n\n- Signed\n',
      '## 2. In scope\n\nSo far:\n\n- One shop\n\n## Acceptance criteria\n\n### Legal\n\n1. Signed\n',
      '## Scope\n\n- One shop\n\n### Out of scope\n\n- Vans\n\n### Acceptance\n\nSigned\n',
      '## Scope\n\n**In scope:** One shop\n**Out of scope:** Vans\nAcceptance: Signed\n',
    ].map((sections) => ({
      name: `gate: boundaries as ${JSON.stringify(sections)}`,
      files: { 'map.md': `${map({ out: 'None.' })}\n${sections}` },
      effort: { goal: 'A bakery ready to open.', scope: ['One shop'], acceptance: ['Signed'] },
      gate: { 1: true },
    })),
    {
      name: 'gate: sections that only hold a place',
      files: { 'map.md': `${map({ out: 'None.' })}\n## Scope\n\nTBD\n\n## Acceptance\n\n_(to come)_\n` },
      effort: { scope: [], acceptance: [] },
      gate: { 1: false },
    },
    ...[
      '- ~~[Oven](issues/01-oven.md) — too dear~~',
      '- [~~Oven~~](issues/01-oven.md)',
      '- <del>[Oven](issues/01-oven.md)</del>',
    ].map((out) => ({
      name: `a struck line rules nothing out: ${out}`,
      files: { 'map.md': map({ out }), 'issues/01-oven.md': done() },
      tickets: { '01': { status: 'RESOLVED' } },
    })),
    {
      name: 'indexed by its title alone',
      files: {
        'map.md': map({ decisions: '- We had to pick an oven: gas\n- Pick a\n- site' }),
        'issues/01-oven.md': done('Pick an oven'),
        'issues/02-site.md': done('Pick a site'),
      },
      effort: { indexed: new Set(['issues/01-oven.md']) },
    },
    {
      name: 'gate: blocked with a reason',
      files: { 'issues/01-a.md': ticket('Type: grilling\nStatus: blocked — no permit') },
      gate: { 2: true, 4: true },
    },
    {
      name: 'gate: blocked with none',
      files: { 'issues/01-a.md': ticket('Type: grilling\nStatus: blocked') },
      gate: { 2: false },
    },
    {
      name: 'gate: an approval of another route is void',
      files: {
        'map.md': withAcceptor,
        'issues/01-oven.md': done(),
        'issues/02-ready.md': ticket(
          'Type: grilling\nStatus: resolved\nGate: readiness\nDecided by: Sam\nApproved route: sha256:00',
          answer,
        ),
      },
      gate: { 4: true, 5: false },
      next: 'reconcile',
    },
    {
      name: 'a handoff of another route is stale',
      files: { 'issues/01-oven.md': done(), 'handoff.yaml': '# route: sha256:00\noutcome: READY_FOR_SPEC\n' },
      findings: ['stale-handoff'],
      finished: false,
    },
    step('add-ticket', {}),
    step('advance', { 'issues/01-a.md': open() }),
    step('review', { 'issues/01-a.md': ticket('Status: claimed', '\n## Proposed resolution\n\nGas.\n') }),
    step('mend', { 'issues/01-a.md': open('09') }),
    step('continue', { 'issues/01-a.md': ticket('Status: claimed') }),
    step('unblock', { 'issues/01-a.md': ticket('Status: deferred') }),
    step('graduate-fog', { 'map.md': map({ fog: '- Hours' }), 'issues/01-a.md': done() }),
    step('set-boundaries', { 'issues/01-a.md': done() }),
    step('set-acceptor', { 'map.md': map(settled), 'issues/01-oven.md': done() }),
    step('request-readiness', { 'map.md': withAcceptor, 'issues/01-oven.md': done() }),
    step('reconcile', { 'map.md': `Status: RECONCILE_REQUIRED\n\n${map()}` }),
    step('resume-chart', { 'map.md': `Status: CHARTING\n\n${map()}` + '\n## Chart plan\n\n```json\n{}\n```\n' }),
    step('none', { 'map.md': `Status: SUPERSEDED\n\n${map()}`, 'issues/01-a.md': open() }),
  ]);

  it('counts a Scope section as part of the route that is approved', async () => {
    const digest = async (scope) =>
      routeDigest((await assessFiles({ 'map.md': `${map()}\n## Scope\n\n${scope}\n` })).effort);
    assert.notEqual(await digest('One shop'), await digest('Two shops'));
  });

  it('opens the gate once the acceptor has approved this route', async () => {
    const files = { 'map.md': withAcceptor, 'issues/01-oven.md': done() };
    const digest = routeDigest((await assessFiles(files)).effort);
    const approval = ticket(
      `Type: grilling\nStatus: resolved\nGate: readiness\nDecided by: Sam\nApproved route: ${digest}`,
      answer,
    );
    const { gate, next } = await assessFiles({ ...files, 'issues/02-ready.md': approval });
    assert.deepEqual(
      Object.values(gate).filter(({ met }) => !met),
      [],
    );
    assert.equal(next.action, 'hand-off');
  });
});
