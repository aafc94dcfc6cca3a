// Times `wayfinder brief` and `wayfinder trace --json` against `assess --json` on the same folder.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { writeFileWithFolders } from '../../scripts/lib/scratch.mjs';
import { citeDecision } from '../../src/app/citations';
import { median, timesInTurn } from './rows.mjs';

const [PLANNING, BUILDS, ROUNDS, MOST_TIMES_ASSESS] = [800, 200, 21, 1.5];
const QUESTION = 'Which storage layout keeps reads cheap while several sessions write at once? '.repeat(8).trim();
const TYPES = ['grilling', 'research', 'prototype', 'task'];

const pad = (number) => String(number).padStart(2, '0');
const range = (length) => Array.from({ length }, (_, at) => at + 1);

function planningTicket(number) {
  const [title, type] = [`Question ${number}`, TYPES[number % TYPES.length]];
  const answer = `Store ${number} keeps one file per record, replaced by rename.`;
  const constraints = `- A read of store ${number} takes at most 50 ms.\n- Store ${number} never holds a lock while it waits.`;
  const text =
    `# ${title}\n\nType: ${type}\nStatus: resolved\nBlocked by: ${number > 1 ? pad(Math.ceil(number / 2)) : 'none'}\n\n` +
    `## Question\n\n${QUESTION}\n\n## Answer\n\n${answer}\n\n## Rationale\n\nA rename is atomic, so no reader sees half a record.\n\n` +
    `## Constraints and dependency effects\n\n${constraints}\n`;
  const ticket = { handle: `issues/${pad(number)}-question.md`, status: 'RESOLVED' };
  return { ...ticket, ticket, title, answer, constraints, text, isDecision: number % 2 === 0 };
}

/** Returns the decisions, and those of them that nothing cites. */
export function generateTracedMap(folder) {
  const write = (handle, text) => writeFileWithFolders(join(folder, handle), text);
  const tickets = range(PLANNING).map(planningTicket);
  for (const { handle, text } of tickets) write(handle, text);
  const index = tickets.map(({ title, handle, answer }) => `- [${title}](${handle}) — ${answer}`);
  write('map.md', `# Bench\n\n## Destination\n\nA storage design.\n\n## Decisions so far\n\n${index.join('\n')}\n`);

  const decisions = tickets.filter(({ isDecision }) => isDecision);
  const cited = decisions.filter((_, at) => at % 50 !== 0);
  const inProse = ({ title, handle, answer, constraints }) =>
    `${answer} ([${title}](${handle})) ${constraints.replace(/^- /gm, '').replaceAll(' at most', '\n**at most**')}`;
  const spec = cited.map((decision, at) => (at % 2 === 0 ? citeDecision(decision) : inProse(decision)));
  write('spec.md', `# Storage\n\n## Implementation Decisions\n\n${spec.join('\n\n')}\n`);
  for (const number of range(BUILDS)) {
    const own = cited.filter((_, at) => at % BUILDS === number - 1).map(citeDecision);
    write(
      `issues/${pad(number)}-build.md`,
      `# ${pad(number)} — Build ${number}\n\n**What to build:** The store, end to end.\n\n**Blocked by:** None\n\n` +
        `**Status:** ready-for-agent\n\n- [ ] It reads.\n- [ ] It writes.\n\n` +
        `## Decisions that bind it\n\n${own.join('\n\n').replaceAll('](issues/', '](../issues/')}\n`,
    );
  }
  return { decisions, uncited: decisions.filter((decision) => !cited.includes(decision)) };
}

function run(args) {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { maxBuffer: 2 ** 28, encoding: 'utf8' });
  const ms = performance.now() - start;
  if (status !== 0) throw new Error(`node ${args.join(' ')} failed: ${stderr}`);
  return { ms, stdout };
}

export function measureTrace({ cli, scratch }) {
  const { decisions, uncited } = generateTracedMap(scratch);
  const commands = [['assess', '--json'], ['brief'], ['trace', '--json']].map(([name, ...more]) => [
    cli,
    name,
    scratch,
    ...more,
  ]);
  const [assessed, brief, trace] = commands.map((args) => run(args).stdout);
  assert.equal(JSON.parse(assessed).tickets.length, PLANNING + BUILDS);
  for (const { answer } of decisions) assert.ok(brief.includes(answer));
  assert.deepEqual(
    JSON.parse(trace).findings.map(({ code, handle }) => `${code} ${handle}`),
    ['decision-not-in-spec', 'decision-not-built'].flatMap((code) => uncited.map(({ handle }) => `${code} ${handle}`)),
  );
  const [assessMs, ...times] = timesInTurn(commands, ROUNDS, (args) => run(args).ms).map(median);
  return ['brief', 'trace --json'].map((name, at) => ({
    work: `${name}, ${PLANNING + BUILDS} tickets with a spec`,
    measured: `${(times[at] / assessMs).toFixed(2)}× (${Math.round(times[at])} ms, assess ${Math.round(assessMs)})`,
    target: `${MOST_TIMES_ASSESS}× assess`,
    ok: times[at] / assessMs <= MOST_TIMES_ASSESS,
  }));
}
