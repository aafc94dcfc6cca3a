// Times `wayfinder assess --json` against the floor.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { generateMaps } from './generate.mjs';
import { median, timesInTurn } from './rows.mjs';

const SIZES = [
  { tickets: 1_000, rounds: 41 },
  { tickets: 10_000, rounds: 11 },
];
const MOST_TIMES_FLOOR = 3;
const MEMORY_LIMIT_MIB = 250;

const beside = (path) => fileURLToPath(new URL(path, import.meta.url));

function runNode(args) {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { maxBuffer: 2 ** 28 });
  const ms = performance.now() - start;
  if (status !== 0) throw new Error(`node ${args.join(' ')} failed: ${stderr}`);
  return { ms, stdout, stderr };
}

/** An untimed run, which also checks the answer. */
function peakMibOf(args, frontier) {
  const { stdout, stderr } = runNode(['--require', beside('peak-memory.cjs'), ...args]);
  assert.deepEqual(JSON.parse(stdout).frontier, frontier);
  return Number(stderr) / 1024;
}

function measure(cli, { tickets, rounds }, root) {
  const maps = generateMaps(tickets, root);
  const floor = [beside('floor.cjs'), maps.find(({ name }) => name === 'contract').folder];
  const commands = maps.map(({ folder }) => [cli, 'assess', folder, '--json']);
  const peaks = maps.map(({ frontier }, at) => peakMibOf(commands[at], frontier));
  const [floorMs, ...times] = timesInTurn([floor, ...commands], rounds, (args) => runNode(args).ms).map(median);
  return maps.map(({ name }, at) => {
    const peakMib = peaks[at];
    const ratio = times[at] / floorMs;
    return {
      work: `assess --json, ${tickets} tickets, ${name} layout`,
      measured: `${ratio.toFixed(2)}× (${Math.round(times[at])} ms, floor ${Math.round(floorMs)}), ${Math.round(peakMib)} MiB`,
      target: `${MOST_TIMES_FLOOR}×, ${MEMORY_LIMIT_MIB} MiB`,
      ok: ratio <= MOST_TIMES_FLOOR && peakMib < MEMORY_LIMIT_MIB,
    };
  });
}

export function measureAssess({ cli, scratch }) {
  return SIZES.flatMap((size) => measure(cli, size, join(scratch, String(size.tickets))));
}
