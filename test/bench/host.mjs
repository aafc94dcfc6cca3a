// Runs in-host.ts in a new extension host for each round, so that every load is a first one.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { runHostSuite } from '../../scripts/lib/host-suite.mjs';
import { readJson } from '../../scripts/lib/project.mjs';
import { generateMaps } from './generate.mjs';
import { timeRow } from './rows.mjs';

/** One round for each layout, and one more with dispatch on. */
export async function measureHost({ scratch }) {
  const generate = (count, set) => generateMaps(count, join(scratch, `${set}-${count}`));
  const jobsOf = (set) => {
    const [small, large] = [generate(1000, set), generate(10_000, set)];
    return small.map((map, at) => ({ name: `${map.name} layout`, small: map, large: large[at].folder }));
  };
  const jobs = [...jobsOf('off'), { ...jobsOf('on')[0], name: 'dispatch on', isDispatching: true }];
  const rounds = [];
  for (const [at, job] of jobs.entries()) {
    const results = join(scratch, `${at}.json`);
    const env = {
      WAYFINDER_BENCH: JSON.stringify({ ...job, results }),
      WAYFINDER_TEST_COUNTS: join(scratch, 'counts.json'),
    };
    assert.ok(await runHostSuite({ args: ['test/bench/in-host.ts'], scratch: join(scratch, `host-${at}`), env }));
    rounds.push({ name: job.name, ...readJson(results) });
  }
  return [
    timeRow(
      'File saved to tree data updated, 1000 tickets',
      rounds.flatMap(({ saves }) => saves),
      150,
    ),
    ...rounds.map(({ name, longestBlock }) => ({
      work: `Longest block while loading 10000 tickets, ${name}`,
      measured: `${Math.round(longestBlock)} ms`,
      target: '50 ms',
      ok: longestBlock <= 50,
    })),
  ];
}
