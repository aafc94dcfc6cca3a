// Runs the command on inputs of size n and 10n. Linear work then costs about 10 times as much, and quadratic work 100.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { generateMaps } from './generate.mjs';
import { timesInTurn } from './rows.mjs';

const MOST_GROWTH = 20;
/** Work below this share of start-up is lost in its scatter, and counts as this much. */
const SCATTER = 0.15;
/** The ratio's divisor is a small difference of two times, so each needs enough rounds to meet a quiet one. */
const ROUNDS = 9;
const LONGEST_RUN_MS = 20_000;
/** Leaves room under the 2 MiB limit for the rest of the file, and for what a write adds. */
const LARGEST_TEXT = 2 * 2 ** 20 - 2000;
const CPU_TIME = fileURLToPath(new URL('cpu-time.cjs', import.meta.url));

const fill = (unit, size) => unit.repeat(Math.floor(size / unit.length));
const oneLine = (size) => fill('rye or spelt ', size).trim();
const nested = (size) => `${fill('[(', size / 2)}rye${fill(')]', size / 2)}`;
const handleOf = (number) => `issues/${number}-bread.md`;
const numbers = (count) => Array.from({ length: count }, (_, at) => at + 1);

const ticket = ({ title = 'Bread', status = 'open', blockers = 'none', question = 'Which?' } = {}) =>
  `# ${title}\n\nType: task (AFK)\nStatus: ${status}\nBlocked by: ${blockers}\n\n## Question\n\n${question}\n`;

function writeMap(folder, tickets, decisions = '') {
  mkdirSync(join(folder, 'issues'), { recursive: true });
  const text = `# Bakery\n\n## Destination\n\nAn open bakery.\n\n## Decisions so far\n\n${decisions}\n`;
  writeFileSync(join(folder, 'map.md'), text);
  tickets.forEach((content, at) => writeFileSync(join(folder, handleOf(at + 1)), content));
  return folder;
}

// A case prepares its input at one size, and returns the commands to time, which also check the result.

const assessing = (folder, frontier) => (wayfinder) => {
  assert.deepEqual(wayfinder(['assess', folder]).frontier, frontier);
};

function manyTickets(count, folder) {
  const [{ folder: map, frontier }] = generateMaps(count, folder);
  return assessing(map, frontier);
}

function chain(step) {
  return (count, folder) => {
    const blockerOf = (number) => (number + step >= 1 && number + step <= count ? String(number + step) : 'none');
    const tickets = numbers(count).map((number) => ticket({ blockers: blockerOf(number) }));
    return assessing(writeMap(folder, tickets), [handleOf(step < 0 ? 1 : count)]);
  };
}

/** Every ticket but the last is resolved. Each is named only by a range, and in the index only by its title. */
function looselyNamed(count, folder) {
  const tickets = numbers(count).map((number) =>
    ticket({
      title: `Bread ${number}`,
      status: number < count ? 'resolved' : 'open',
      blockers: number > 2 ? `${number - 2}–${number - 1}` : 'none',
    }),
  );
  const index = numbers(count - 1).map((number) => `- We chose bread ${number} at last`);
  return assessing(writeMap(folder, tickets, index.join('\n')), [handleOf(count)]);
}

/** The text stands once in each part of a ticket. As a status or a blocker it is unreadable, and holds its ticket. */
function inEachPlace(makeText) {
  return (size, folder) => {
    const tickets = ['title', 'question', 'status', 'blockers'].map((place) => ticket({ [place]: makeText(size) }));
    return assessing(writeMap(folder, tickets), [handleOf(1), handleOf(2)]);
  };
}

function inTheIndex(makeText) {
  return (size, folder) => assessing(writeMap(folder, [ticket()], `- ${makeText(size)}`), [handleOf(1)]);
}

function claimedAndResolved(makeText) {
  return (size, folder) => (wayfinder) => {
    const question = makeText(size);
    writeMap(folder, [ticket({ question })]);
    const { token } = wayfinder(['claim', folder, '1', '--owner', 'bench']);
    const result = 'kind: prerequisite\ndone: Baked.\nevidence: A loaf.\n';
    assert.equal(wayfinder(['resolve', folder, '1', '--token', token], result).outcome, 'TICKET_RESOLVED');
    assert.ok(readFileSync(join(folder, handleOf(1)), 'utf8').includes(question), 'The question was changed.');
  };
}

/** Half are decided and not yet listed, and one in ten of the others is listed though it is open. */
function reconciled(count, folder) {
  const isDecided = (number) => number % 2 === 0;
  const tickets = numbers(count).map((number) =>
    ticket({ title: `Bread ${number}`, status: isDecided(number) ? 'resolved' : 'open' }),
  );
  const index = numbers(count).flatMap((number) =>
    number % 20 === 1 ? `- [Bread ${number}](${handleOf(number)})` : [],
  );
  writeMap(folder, tickets);
  return (wayfinder) => {
    writeMap(folder, [], index.join('\n'));
    wayfinder(['reconcile', folder]);
    const map = readFileSync(join(folder, 'map.md'), 'utf8');
    assert.equal(map.match(/^- \[/gm).length, count / 2);
    assert.equal(map.match(/^- ~~/gm).length, index.length);
  };
}

const CASES = [
  ['Assess 10,000 tickets', 10_000, manyTickets],
  ['Assess a chain of 10,000', 10_000, chain(-1)],
  ['Assess a reversed chain of 10,000', 10_000, chain(1)],
  ['Assess 10,000 tickets named by range and title', 10_000, looselyNamed],
  ['Reconcile 10,000 tickets with their index', 10_000, reconciled],
  ['Assess 2 MiB tickets of one line', LARGEST_TEXT, inEachPlace(oneLine)],
  ['Assess 2 MiB tickets of nested brackets', LARGEST_TEXT, inEachPlace(nested)],
  ['Assess a 2 MiB index of nested brackets', LARGEST_TEXT, inTheIndex(nested)],
  ['Claim and resolve a 2 MiB ticket of one line', LARGEST_TEXT, claimedAndResolved(oneLine)],
  ['Claim and resolve a 2 MiB ticket of nested brackets', LARGEST_TEXT, claimedAndResolved(nested)],
];

/** CPU time, which a busy machine disturbs far less than the clock. */
function cpuMs(cli, commands) {
  let total = 0;
  commands((args, input = '') => {
    const { status, output, error } = spawnSync(process.execPath, ['--require', CPU_TIME, cli, ...args, '--json'], {
      input,
      stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
      timeout: LONGEST_RUN_MS,
    });
    if (status !== 0) throw new Error(`${args[0]} failed: ${error?.message ?? (output[2] || output[1])}`);
    total += Number(output[3]);
    return JSON.parse(output[1]);
  });
  return total;
}

/** Times are net of start-up, which is what the same commands cost on an input a thousandth of the size. */
export async function measureGrowth({ cli, scratch }) {
  const target = `at most ${MOST_GROWTH}× a tenth of it`;
  return CASES.map(([work, size, prepare], at) => {
    try {
      const inputs = [size / 1000, size / 10, size].map((n, step) =>
        prepare(Math.round(n), join(scratch, `growth-${at}-${step}`)),
      );
      const times = timesInTurn(inputs, ROUNDS, (commands) => cpuMs(cli, commands));
      const [startUp, small, large] = times.map((rounds) => Math.min(...rounds));
      const [tenth, whole] = [small, large].map((ms) => Math.max(ms - startUp, startUp * SCATTER));
      const measured = `${(whole / tenth).toFixed(1)}× (${Math.round(tenth)} to ${Math.round(whole)} ms of CPU)`;
      return { work, measured, target, ok: whole / tenth <= MOST_GROWTH };
    } catch (error) {
      return { work, measured: error.message.split('\n', 1)[0].slice(0, 100), target, ok: false };
    }
  });
}
