import { itReads } from './helper';
import { answer, open, question, ticket, yaml } from './samples';

const reads = (name, text, expected, more = {}) => ({
  name,
  files: { 'issues/01-oven.md': text },
  tickets: { '01': expected },
  frontier: expected.status === 'OPEN' ? ['01'] : [],
  ...more,
});
const status = (word, expected) =>
  reads(`status "${word}"`, ticket(`Type: task\nStatus: ${word}`), { status: expected });

describe('reading a ticket', () => {
  itReads([
    reads('bold fields', ticket('**Type:** research\n**Status:** open'), {
      type: 'EVIDENCE',
      mode: 'AFK',
      status: 'OPEN',
    }),
    reads('bullets, colon outside the bold', ticket('- **Type**: `prototype`\n- **Status**: claimed'), {
      type: 'PROTOTYPE',
      status: 'CLAIMED',
    }),
    reads('fields on one line', ticket('Type: task (AFK) · Status: open · Blocked by: none'), {
      type: 'PREREQUISITE',
      mode: 'AFK',
      status: 'OPEN',
    }),
    reads('a task is HITL unless marked', ticket('Type: wayfinder:task\nStatus: open'), {
      type: 'PREREQUISITE',
      mode: 'HITL',
      status: 'OPEN',
    }),
    reads(
      'a decision cannot be AFK',
      ticket('Type: grilling\nMode: AFK\nStatus: open'),
      { mode: 'HITL', status: 'OPEN' },
      { findings: ['type-mode-mismatch'] },
    ),
    reads('an unknown type is kept', ticket('Type: benchmark\nStatus: open'), { type: 'OTHER', status: 'OPEN' }),
    reads('type in labels', yaml('labels: [wayfinder:research]\nstatus: open'), { type: 'EVIDENCE', status: 'OPEN' }),
    reads('type in a comment', ticket('<!-- wayfinder:research -->'), { type: 'EVIDENCE', status: 'OPEN' }),
    reads('Spanish fields', ticket('- **Tipo**: grilling\n- **Estado**: cerrado'), {
      type: 'DECISION',
      status: 'RESOLVED',
    }),
    reads('Chinese fields', ticket('类型：research\n状态：已解决\n阻塞于：无'), {
      type: 'EVIDENCE',
      status: 'RESOLVED',
    }),
    reads('title repeats the id', open('none', '01 — Pick an oven'), { title: 'Pick an oven', status: 'OPEN' }),
    reads('title in front matter', `---\ntitle: "Oven: which?"\nStatus: open\n---\n${question}`, {
      title: 'Oven: which?',
      status: 'OPEN',
    }),
    reads('front matter that is not valid YAML', `---\ntitle: Oven: which?\nstatus: closed\n---\n${question}`, {
      title: 'Oven: which?',
      status: 'RESOLVED',
    }),
    reads('front matter wins', `---\nstatus: closed\n---\n${ticket('Status: ready-for-agent')}`, {
      status: 'RESOLVED',
    }),
    reads('an assignee is a claim', yaml('status: open\nassignee: sam'), { status: 'CLAIMED' }),
    reads('a finished ticket keeps its assignee', yaml('status: closed\nassignee: sam'), { status: 'RESOLVED' }),
    ...['""', '~', '', '(unclaimed)'].map((v) =>
      reads(`assignee [${v}] is nobody`, yaml(`status: open\nassignee: ${v}`), { status: 'OPEN' }),
    ),
    reads('no status, answered', yaml('type: task', '\n## Resolution (3 May)\n\nDone.\n'), { status: 'RESOLVED' }),
    reads('no status, only a comment as answer', yaml('type: task', '\n## Answer\n\n<!-- later -->\n'), {
      status: 'OPEN',
    }),
    reads('no status, ruled out', yaml('type: task', '\n## Ruled out\n\nToo far.\n'), { status: 'OUT_OF_SCOPE' }),
    reads('a proposal is no answer', yaml('type: grilling', '\n## Proposed resolution\n\nGas.\n'), { status: 'OPEN' }),
    reads(
      'open, yet answered',
      ticket('Type: task\nStatus: open', answer),
      { status: 'OPEN' },
      { findings: ['answered-but-open'] },
    ),
    reads(
      'look-alikes in prose and fences',
      ticket(
        'Type: task\nStatus: open',
        '\nStatus: all fixed\n\n```\n## Answer\nStatus: resolved\nBlocked by: 09\n```\n',
      ),
      { status: 'OPEN', held: false },
      { clean: true },
    ),
    reads(
      'the status beats the answer',
      ticket('Type: task\nStatus: resolved', '\n## Answer\n\nSuperseded by a shorter plan.\n'),
      { status: 'RESOLVED' },
    ),
    reads(
      'an unknown status',
      ticket('Type: task\nStatus: living'),
      { status: 'UNKNOWN', held: true },
      { findings: ['unknown-status'] },
    ),
    ...['closed', 'Done (3 May)', 'completed', '✅ resolved — gas', '**resolved**'].map((w) => status(w, 'RESOLVED')),
    ...['pending', 'ready-for-agent', 'unclaimed', 'OPEN'].map((w) => status(w, 'OPEN')),
    ...['in progress', 'claimed (sam, 3 May)'].map((w) => status(w, 'CLAIMED')),
    ...['out-of-scope', 'closed (out of scope)', 'wontfix'].map((w) => status(w, 'OUT_OF_SCOPE')),

    ...[
      'cerrado',
      '完成',
      'research-complete',
      'resolved → see the spec',
      'resolved — delivery is out of scope',
      '~~open~~ resolved',
      '[x] done',
      '`closed`',
    ].map((w) => status(w, 'RESOLVED')),
    ...[
      'abierto',
      'needs-triage',
      'open (unclaimed)',
      'open (unblocked)',
      'open — frontier',
      '🟢 Open',
      'open (was blocked by the lease)',
    ].map((w) => status(w, 'OPEN')),
    ...['in_progress', 'In-Progress', 'open (claimed by sam)', 'open — in progress'].map((w) => status(w, 'CLAIMED')),
    ...['deferred', 'parked', 'open (deferred)'].map((w) => status(w, 'DEFERRED')),
    ...['superseded', 'closed (superseded)', 'wontfix — superseded', 'superseded → a shorter plan'].map((w) =>
      status(w, 'SUPERSEDED'),
    ),
    ...['等待用户', 'partially resolved', 'not done', 'resolved?', 'open → resolved'].map((w) => status(w, 'UNKNOWN')),
    status('blocked', 'BLOCKED'),
    ...['`task`', 'Task', 'task | **AFK**', 'task (AFK, needs a login)', 'task → grilling', 'wayfinder-task'].map((w) =>
      reads(
        `type "${w}"`,
        ticket(`Type: ${w}`),
        { type: 'PREREQUISITE', mode: /AFK/.test(w) ? 'AFK' : 'HITL', status: 'OPEN' },
        { clean: true },
      ),
    ),
    reads(
      'research marked HITL',
      ticket('Type: research\nMode: HITL'),
      { mode: 'HITL', status: 'OPEN' },
      { clean: true },
    ),
    reads('an afk label', yaml('labels: [wayfinder:task, afk]'), { mode: 'AFK', status: 'OPEN' }),
    reads(
      'an unknown type keeps its word',
      ticket('Type: benchmark'),
      { typeWord: 'benchmark', status: 'OPEN' },
      { findings: ['unknown-type'] },
    ),
    ...['Assignee', 'claimed_by', 'Asignado', 'Claimed by', 'Assigned to'].map((key) =>
      reads(`claimed through "${key}"`, ticket(`Status: open\n${key}: agent (second session)`), {
        status: 'CLAIMED',
        owner: 'agent (second session)',
      }),
    ),
    ...[
      '(unassigned)',
      '—',
      'null',
      '[]',
      'n/a',
      '_none_',
      'none yet',
      'not claimed',
      'not yet assigned',
      'unassigned, free to take',
    ].map((v) => reads(`assignee "${v}" is nobody`, ticket(`Status: open\nAssignee: ${v}`), { status: 'OPEN' })),
    reads(
      'a fresh claim is not stale',
      ticket('Status: claimed\nClaim: sam 2026-06-01T09:00:00Z abc123'),
      { status: 'CLAIMED', owner: 'sam' },
      { clean: true },
    ),
    reads('a table of rows', ticket('| Field | Value |\n|---|---|\n| Type | research |\n| Status | closed |'), {
      type: 'EVIDENCE',
      status: 'RESOLVED',
    }),
    reads('a table of columns', ticket('| Type | Status |\n|---|---|\n| research | closed |'), {
      type: 'EVIDENCE',
      status: 'RESOLVED',
    }),
    reads('fields in a quotation', ticket('> **Type:** research\n> **Status:** closed'), {
      type: 'EVIDENCE',
      status: 'RESOLVED',
    }),
    reads('fields with only spaces between', ticket('Type: research Status: closed'), {
      type: 'EVIDENCE',
      status: 'RESOLVED',
    }),
    reads('fields in a fence under the title', ticket('```yaml\ntype: research\nstatus: closed\n```'), {
      type: 'EVIDENCE',
      status: 'RESOLVED',
    }),
    reads(
      'an example in the opening prose',
      ticket('Type: task\n\nLike this:\n\n```\nStatus: closed\nBlocked by: 09\n```'),
      { status: 'OPEN', held: false },
    ),
    reads('fields as sub-headings', ticket('### Type: research\n### Status: closed'), {
      type: 'EVIDENCE',
      status: 'RESOLVED',
    }),
    reads('fields as sections', ticket('## Type\n\nresearch\n\n## Status\n\nclosed'), {
      type: 'EVIDENCE',
      status: 'RESOLVED',
    }),
    reads('a key with a remark', ticket('Status (3 May): closed'), { status: 'RESOLVED' }),
    reads('fields above the title', `Status: closed\n\n# Oven\n\n${question}`, { title: 'Oven', status: 'RESOLVED' }),
    reads('fields over a rule', `# Oven\n\nStatus: closed\n---\n${question}`, { status: 'RESOLVED' }),
    reads('the header below the answer', ticket('', `${answer}\nType: research\nStatus: claimed\n`), {
      type: 'EVIDENCE',
      status: 'CLAIMED',
    }),
    reads('look-alikes with no header', ticket('', '\n**Status:** all fixed\n\nType: a serif\n'), {
      type: 'OTHER',
      status: 'OPEN',
    }),
    reads('a heading with another number', open('none', '07 — Pick an oven'), {
      id: '01',
      title: 'Pick an oven',
      status: 'OPEN',
    }),
    ...['Resolution', 'Answer — seen live', 'Resolución', 'Answered 3 May', 'Answers', '答案', '✅ Resolution'].map(
      (heading) =>
        reads(`an answer under "${heading}"`, ticket('', `\n## ${heading}\n\nGas.\n\n## Comments\n\nFine.\n`), {
          status: 'RESOLVED',
          answer: 'Gas.',
        }),
    ),
    ...[
      '_TBD_',
      '(to be filled in)',
      '_Pending._',
      '—',
      '_Not yet resolved._',
      '*Unresolved — to be filled in on resolution.*',
      '_Filled in on resolution._',
    ].map((text) =>
      reads(`"${text}" is no answer`, ticket('', `\n## Answer\n\n${text}\n`), { status: 'OPEN' }, { clean: true }),
    ),
    reads('criteria are no answer', ticket('', '\n## Resolution criteria\n\nA quote.\n'), { status: 'OPEN' }),
    reads('an answer on a line', ticket('Resolution: gas'), { status: 'RESOLVED', answer: 'gas' }),
    reads('several answers', ticket('', '\n## Answer\n\nGas.\n\n## Answer (amended)\n\nWood.\n'), {
      status: 'RESOLVED',
      answer: 'Gas.\n\nWood.',
    }),
    reads('the answer above the question', ticket('## Answer\n\nGas.'), { status: 'RESOLVED', question: 'Which one?' }),
    reads('its own Out of scope, and check boxes', ticket('', '\n- [x] Measured\n\n## Out of scope\n\nHobs.\n'), {
      status: 'OPEN',
    }),
    reads('a disposition', ticket('Status: resolved\nDisposition: out-of-scope'), { status: 'OUT_OF_SCOPE' }),
    reads('a Superseded by key', ticket('Status: closed\nSuperseded by: a shorter plan'), { status: 'SUPERSEDED' }),
    reads('partly superseded', ticket('Status: resolved\nSuperseded by: the spec (partly)\n\n> Partly superseded.'), {
      status: 'RESOLVED',
    }),
  ]);
});
