// Runs in-host.ts in a new extension host for each round, so that every load is a first one.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { runHostSuite } from '../../scripts/lib/host-suite.mjs';
import { readJson } from '../../scripts/lib/project.mjs';
import { generateMaps } from './generate.mjs';
import { timeRow } from './rows.mjs';

/** One round for each layout. */
export async function measureHost({ scratch }) {
  const [small, large] = [1000, 10_000].map((count) => generateMaps(count, join(scratch, String(count))));
  const rounds = [];
  for (const [at, { name }] of small.entries()) {
    const job = { small: small[at], large: large[at].folder, results: join(scratch, `${name}.json`) };
    const env = { WAYFINDER_BENCH: JSON.stringify(job), WAYFINDER_TEST_COUNTS: join(scratch, 'counts.json') };
    assert.ok(await runHostSuite({ args: ['test/bench/in-host.ts'], scratch: join(scratch, name), env }));
    rounds.push({ name, ...readJson(job.results) });
  }
  return [
    timeRow(
      'File saved to tree data updated, 1000 tickets',
      rounds.flatMap(({ saves }) => saves),
      150,
    ),
    ...rounds.map(({ name, longestBlock }) => ({
      work: `Longest block while loading 10000 tickets, ${name} layout`,
      measured: `${Math.round(longestBlock)} ms`,
      target: '50 ms',
      ok: longestBlock <= 50,
    })),
  ];
}
