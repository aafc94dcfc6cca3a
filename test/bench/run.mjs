// Times `wayfinder assess --json` against the floor. docs/performance.md gives the method.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { generateMaps } from './generate.mjs';

const SIZES = [
  { tickets: 1_000, rounds: 41, mostTimesFloor: 2 },
  { tickets: 10_000, rounds: 7, mostTimesFloor: 3 },
];
const MEMORY_LIMIT_MIB = 250;

// It slows every start of Node, the floor's too, and would flatter the ratios.
delete process.env.NODE_EXTRA_CA_CERTS;

const beside = (path) => fileURLToPath(new URL(path, import.meta.url));
const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

function buildCli() {
  execFileSync(process.execPath, [beside('../../esbuild.mjs')], { stdio: 'inherit' });
  return beside('../../dist/cli.js');
}

function runNode(args) {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { maxBuffer: 2 ** 28 });
  const ms = performance.now() - start;
  if (status !== 0) throw new Error(`node ${args.join(' ')} failed: ${stderr}`);
  return { ms, stdout, stderr };
}

/** The commands take turns, so that a busy spell on the machine slows them all alike. */
function medianTimes(commands, rounds) {
  const times = Array.from({ length: rounds }, () => commands.map((args) => runNode(args).ms));
  return commands.map((_, at) => median(times.map((round) => round[at])));
}

function inspect(args, frontier) {
  const { stdout, stderr } = runNode(['--require', beside('peak-memory.cjs'), ...args]);
  return {
    peakMib: Number(stderr) / 1024,
    rightFrontier: isDeepStrictEqual(JSON.parse(stdout).frontier, frontier),
  };
}

function measure(cli, { tickets, rounds, mostTimesFloor }, root) {
  const maps = generateMaps(tickets, root);
  const floor = [beside('floor.cjs'), maps.find(({ name }) => name === 'contract').folder];
  const commands = maps.map(({ folder }) => [cli, 'assess', folder, '--json']);
  const inspections = maps.map(({ frontier }, at) => inspect(commands[at], frontier));
  const [floorMs, ...times] = medianTimes([floor, ...commands], rounds);
  return maps.map(({ name }, at) => {
    const { peakMib, rightFrontier } = inspections[at];
    const ratio = times[at] / floorMs;
    const misses = [
      !rightFrontier && 'wrong frontier',
      ratio > mostTimesFloor && `over ${mostTimesFloor}×`,
      !(peakMib < MEMORY_LIMIT_MIB) && `over ${MEMORY_LIMIT_MIB} MiB`,
    ];
    return {
      tickets,
      layout: name,
      'floor ms': Math.round(floorMs),
      'assess ms': Math.round(times[at]),
      ratio: Number(ratio.toFixed(2)),
      'peak MiB': Math.round(peakMib),
      result: misses.filter(Boolean).join(', ') || 'ok',
    };
  });
}

const cli = process.env.WAYFINDER_CLI ? resolve(process.env.WAYFINDER_CLI) : buildCli();
const scratch = mkdtempSync(join(tmpdir(), 'wayfinder-bench-'));
try {
  console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}`);
  const rows = SIZES.flatMap((size) => measure(cli, size, join(scratch, String(size.tickets))));
  console.table(rows);
  if (rows.some(({ result }) => result !== 'ok')) process.exitCode = 1;
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
