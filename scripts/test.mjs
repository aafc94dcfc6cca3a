// npm test [-- [quick|unit|host|journeys] [mocha arguments]]
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { build } from './lib/build.mjs';
import { ensureDependencies } from './lib/dependencies.mjs';
import { MissingProgramError, runScript, SetupError } from './lib/errors.mjs';
import { readJson } from './lib/project.mjs';
import { makeScratchFolder, removeFolder } from './lib/scratch.mjs';

const onCi = ['true', '1'].includes(process.env.CI);

await runScript(async () => {
  ensureDependencies();
  // These import packages, which exist only now.
  const { runQuickSuite, runUnitSuite, runJourneys } = await import('./lib/mocha-suites.mjs');
  const { runHostSuite } = await import('./lib/host-suite.mjs');
  const suites = { quick: runQuickSuite, unit: runUnitSuite, host: runHostSuite, journeys: runJourneys };

  const args = process.argv.slice(2);
  // The quick suite is a part of the unit suite.
  const names = Object.hasOwn(suites, args[0]) ? [args.shift()] : ['unit', 'host', 'journeys'];
  if (names.length > 1 && args.length > 0 && !args[0].startsWith('-')) {
    throw new SetupError('Usage: npm test [-- [quick|unit|host|journeys] [mocha arguments]]');
  }
  if (names[0] !== 'quick') build();
  const results = [];
  for (const name of names) {
    console.log(`\n== ${name} ==`);
    results.push(await runSuite(name, suites[name], args));
  }
  summarize(results);
});

/** A suite that cannot run, or dies, counts as one test, so that the total never hides it. */
async function runSuite(name, suite, args) {
  const scratch = makeScratchFolder();
  const countsFile = join(scratch, 'counts.json');
  try {
    // Workers' worktrees go in the data folder, which must not be the real one.
    const env = { WAYFINDER_TEST_COUNTS: countsFile, XDG_DATA_HOME: join(scratch, 'data') };
    const succeeded = await suite({ args, scratch, env });
    const counts = existsSync(countsFile) ? readJson(countsFile) : undefined;
    if (counts && (succeeded || counts.failed > 0)) return counts;
    return { ...counts, failed: 1, note: `The ${name} suite did not finish.` };
  } catch (error) {
    if (error instanceof MissingProgramError) {
      return onCi
        ? { failed: 1, note: `The ${name} suite could not run, which fails under CI. ${error.message}` }
        : { skipped: 1, note: `Skipped the ${name} suite. ${error.message}` };
    }
    console.error(error instanceof SetupError ? error.message : error);
    return { failed: 1, note: `The ${name} suite did not finish.` };
  } finally {
    removeFolder(scratch);
  }
}

function summarize(results) {
  const total = (kind) => results.reduce((sum, result) => sum + (result[kind] ?? 0), 0);
  const [passed, failed, skipped] = ['passed', 'failed', 'skipped'].map(total);
  console.log();
  for (const { note } of results) if (note) console.log(note);
  console.log(`${passed} passed, ${failed} failed${skipped > 0 ? `, ${skipped} skipped` : ''}`);
  // A filter that matches no test is a mistake, not a success.
  if (failed > 0 || passed + skipped === 0) process.exitCode = 1;
}
