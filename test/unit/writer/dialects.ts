import { encodeText } from '../../../src/format/read/encoding';

export const SUBJECT = 'issues/03-menu.md';

const body = ({ answer }, heading = 'Answer', question = 'Question') =>
  `## ${question}\n\nWhich café?\n${answer ? `\n## ${heading}\n\n${answer}\n` : ''}`;
const titled =
  (header, ...headings) =>
  (t) =>
    `# ${t.title}\n\n${header(t)}\n\n${body(t, ...headings)}`;
const fronted = (header) => (t) => `---\n${header(t)}\n---\n\n# ${t.title}\n\n${body(t, 'Resolution')}`;
const status = (t, open = 'open', resolved = 'resolved') => (t.answer ? resolved : open);
const plain = (t) => `Type: grilling\nStatus: ${status(t)}\nBlocked by: ${t.blocker ?? 'none'}`;

/** How each dialect writes a decision ticket. */
export const DIALECTS = {
  plain: titled(plain),
  bold: titled((t) => `**Type:** grilling  \n**Status:** ${status(t)}  \n**Blocked by:** ${t.blocker ?? '—'}  `),
  bullet: titled(
    (t) =>
      `- Type: \`wayfinder:grilling\`\n- Status: ${status(t, 'Open', 'Done')}\n- Blocked by: ${t.blocker ?? 'None'}`,
  ),
  translated: titled(
    (t) =>
      `- **Tipo**: grilling\n- **Estado**: ${status(t, 'abierto', 'cerrado')}\n- **Bloqueado por**: ${t.blocker ?? '—'}`,
    'Resolución',
    'Pregunta',
  ),
  'one line': titled((t) => plain(t).replaceAll('\n', ' · ')),
  table: titled((t) => `| Field | Value |\n| --- | --- |\n${plain(t).replace(/^(.*): (.*)$/gm, '| $1 | $2 |')}`),
  'flat front matter': fronted(
    (t) => `type: grilling\nstatus: ${status(t, 'open', 'closed')}\nblocked_by: [${t.blocker ?? ''}]`,
  ),
  'front matter lists': fronted(
    (t) =>
      `labels:\n  - wayfinder:grilling\nstatus: '${status(t)}'\nblocked-by:${t.blocker ? `\n  - "${t.blocker}"` : ' []'}`,
  ),
  'invalid front matter': (t) => `\n---\ntitle: ${t.title}\nnote: a: b: [\n${plain(t)}\n---\n\n${body(t)}`,
  assignee: fronted(
    (t) =>
      `type: grilling\nstatus: ${status(t, 'open', 'closed')}\nassignee:${t.answer ? ' sam' : ''}\nblocked_by: [${t.blocker ?? ''}]`,
  ),
  'assignee placeholder': titled((t) => `${plain(t)}\nAssignee: ${t.answer ? 'sam' : '(unclaimed)'}`),
  'triage words': titled((t) => plain(t).replace('open', 'ready-for-agent')),
  'no fields': (t) => `# ${t.title}\n<!-- wayfinder:grilling -->\n\n${body(t)}`,
  statusless: fronted((t) => `type: grilling\nblocked_by: [${t.blocker ?? ''}]`),
  'header below': (t) => `# ${t.title}\n\n${body(t)}\n## Tracking\n\n${plain(t)}\n`,
  'blocker section': titled(
    (t) =>
      `Type: grilling\nStatus: ${status(t)}\n\n## Blocked by\n\n${t.blocker ? '- [Oven](01-oven.md) — for its size' : 'None'}`,
  ),
  'reverse edges': titled((t) => `${plain(t)}\nBlocks: ${t.id === '01' ? '03' : 'none'}`),
  'third-level sections': (t) => titled(plain)(t).replaceAll('## ', '### '),
  'id in the title': (t) => titled(plain)({ ...t, title: `${t.id} — ${t.title}` }),
  contract: (t) =>
    `# ${t.title}\n\nID: ${t.id}\nType: DECISION\nMode: HITL\nStatus: ${status(t, 'OPEN', 'RESOLVED')}\n` +
    `Blocked by: ${t.blocker ?? 'none'}\nClaim: none\n\n## Question\n\nWhich café?\n\n## Resolution\n\n` +
    `${t.answer ? `${t.answer}\n\n` : ''}## Rationale and sources\n\n## Constraints and dependency effects\n`,
};

const encoded = (mark) => (text) => encodeText(text, mark);

/** The ways that the same text can be stored. */
export const STORAGE = {
  LF: (text) => text,
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  'mixed endings': (text) => text.replace(/\n/g, (ending, at) => (at % 3 === 0 ? '\r\n' : ending)),
  'UTF-8 with a BOM': encoded('utf-8'),
  'UTF-16LE': encoded('utf-16le'),
  'UTF-16BE': encoded('utf-16be'),
  'no final newline': (text) => text.trimEnd(),
  'an unclosed fence': (text) => `${text}\n${/^##+/m.exec(text)[0]} Scratch\n\n\`\`\`sh\nStatus: closed\n`,
};

/** 01 is resolved, 02 is open, and 03, the subject, waits on 01. */
export function filesIn(dialect, storage = 'LF') {
  const write = (ticket) => STORAGE[storage](DIALECTS[dialect](ticket));
  return {
    'issues/01-oven.md': write({ id: '01', title: 'Oven', answer: 'Gas.' }),
    'issues/02-site.md': write({ id: '02', title: 'Site' }),
    [SUBJECT]: write({ id: '03', title: 'Menu', blocker: '01' }),
  };
}
