// npm run test:agents [-- mocha arguments]
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { build } from './lib/build.mjs';
import { ensureDependencies } from './lib/dependencies.mjs';
import { runScript, SetupError } from './lib/errors.mjs';
import { findOnPath, run, runNode } from './lib/programs.mjs';
import { cache } from './lib/project.mjs';

const OPENCODE_VERSION = '1.19.5';

/** Returns the folder of the binary. `opencode-ai` itself would bring every build for this system, at 200 MB each. */
function ensureOpencode() {
  const name = `opencode-${process.platform === 'win32' ? 'windows' : process.platform}-${process.arch}`;
  const prefix = join(cache, `opencode-${OPENCODE_VERSION}`);
  const folder = join(prefix, 'node_modules', name, 'bin');
  // npm writes this record last, so an interrupted install has none.
  if (existsSync(folder) && existsSync(join(prefix, 'node_modules', '.package-lock.json'))) return folder;
  console.log(`Installing opencode ${OPENCODE_VERSION}…`);
  const flags = ['--ignore-scripts', '--no-save', '--no-audit', '--no-fund'];
  if (!run(findOnPath('npm') ?? 'npm', ['install', '--prefix', prefix, ...flags, `${name}@${OPENCODE_VERSION}`])) {
    throw new SetupError('opencode could not be installed. Fix what npm reports above, then try again.');
  }
  return folder;
}

await runScript(() => {
  ensureDependencies();
  const env = { ...process.env, WAYFINDER_TEST_AGENT_FOLDER: ensureOpencode() };
  if (!env.WAYFINDER_TEST_BUILD) build();
  const mocha = ['--import=tsx', 'node_modules/mocha/bin/mocha.js', '--no-package', '--fail-zero'];
  const args = ['--timeout=600000', '--slow=120000', 'test/agents/*.test.ts', ...process.argv.slice(2)];
  if (!runNode([...mocha, ...args], { env })) process.exitCode = 1;
});
