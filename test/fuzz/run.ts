// Usage: node --import=tsx test/fuzz/run.ts --minutes N [--seed S] [--only TEXT]
import { parseArgs } from 'node:util';
import fc from 'fast-check';
import { PROPERTIES } from './properties';

const { values } = parseArgs({
  options: { minutes: { type: 'string', default: '1' }, seed: { type: 'string' }, only: { type: 'string' } },
});
const minutes = Number(values.minutes);
const seed = Number(values.seed ?? Math.floor(Math.random() * 2 ** 31));
const chosen = Object.entries(PROPERTIES).filter(([name]) => name.includes(values.only ?? ''));
if (!(minutes > 0) || !Number.isInteger(seed) || chosen.length === 0) {
  console.error('Give --minutes above 0, a whole --seed, and for --only a part of a property’s name.');
  process.exit(2);
}

console.log(`Seed ${seed}`);
const interruptAfterTimeLimit = (minutes * 60_000) / chosen.length;
for (const [name, property] of chosen) {
  const result = fc.check(property, { seed, numRuns: Number.MAX_SAFE_INTEGER, interruptAfterTimeLimit });
  console.log(`${result.failed ? 'FAILED' : 'ok'}\t${result.numRuns} inputs\t${name}`);
  if (!result.failed) continue;
  console.log(fc.stringify(result.counterexample), `\n${result.errorInstance?.message ?? 'No input was tried.'}\n`);
  process.exitCode = 1;
}
