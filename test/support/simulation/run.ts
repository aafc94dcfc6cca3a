/** `npm run simulate -- --seeds 10000 [--from 1]` runs many seeds, and `--seed N` replays one with its trace. `--git` picks the working day. */
import { parseArgs } from 'node:util';
import { simulate } from './simulation';
import { simulateWorkingDay } from './working-day';

async function main() {
  const { values } = parseArgs({
    options: {
      seed: { type: 'string' },
      seeds: { type: 'string' },
      from: { type: 'string' },
      git: { type: 'boolean' },
    },
  });
  const isReplay = values.seed !== undefined;
  const first = Number(values.seed ?? values.from ?? 1);
  const count = isReplay ? 1 : Number(values.seeds ?? 1000);
  if (!Number.isInteger(first) || !Number.isInteger(count) || count < 1)
    throw new Error('--seed, --seeds and --from take whole numbers, and there must be a seed to run.');

  let failures = 0;
  for (let seed = first; seed < first + count; seed++) {
    const { violations, trace } = await (values.git ? simulateWorkingDay : simulate)(seed);
    if (isReplay) console.log(trace.join('\n'));
    if (violations.length === 0) continue;
    failures++;
    console.log(`Seed ${seed}: ${violations.join('; ')}`);
  }
  console.log(`${failures} of ${count} seeds failed.`);
  return failures === 0 ? 0 : 1;
}

main().then(
  (code) => (process.exitCode = code),
  (error) => {
    console.error(error.message);
    process.exitCode = 2;
  },
);
