// Runs in-host.ts in a new extension host for each round, so that every load is a first one.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { runHostSuite } from '../../scripts/lib/host-suite.mjs';
import { readJson } from '../../scripts/lib/project.mjs';
import { generateMaps } from './generate.mjs';
import { timeRow } from './rows.mjs';

/** One round for each layout with dispatch off, and one with it on. */
export async function measureHost({ scratch }) {
  const generate = (count, set) => generateMaps(count, join(scratch, `${set}-${count}`));
  const jobs = ['off', 'on'].flatMap((dispatch) => {
    const [small, large] = [generate(1000, dispatch), generate(10_000, dispatch)];
    return small.map((map, at) => ({ isDispatching: dispatch === 'on', small: map, large: large[at].folder }));
  });
  const rounds = [];
  for (const [at, job] of jobs.entries()) {
    const results = join(scratch, `${at}.json`);
    const env = {
      WAYFINDER_BENCH: JSON.stringify({ ...job, results }),
      WAYFINDER_TEST_COUNTS: join(scratch, 'counts.json'),
    };
    assert.ok(await runHostSuite({ args: ['test/bench/in-host.ts'], scratch: join(scratch, `host-${at}`), env }));
    rounds.push({ isDispatching: job.isDispatching, ...readJson(results) });
  }
  const blockRows = (count, mostMs) =>
    [false, true].map((isOn) =>
      timeRow(
        `Longest block while loading ${count} tickets, dispatch ${isOn ? 'on' : 'off'}`,
        rounds.filter(({ isDispatching }) => isDispatching === isOn).map(({ longestBlocks }) => longestBlocks[count]),
        mostMs,
      ),
    );
  return [
    timeRow(
      'File saved to tree data updated, 1000 tickets',
      rounds.flatMap(({ saves }) => saves),
      150,
    ),
    ...blockRows(1000, 50),
    ...blockRows(10_000),
  ];
}
