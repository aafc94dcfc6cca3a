// npm run test:agents [-- mocha arguments]
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { build } from './lib/build.mjs';
import { ensureDependencies } from './lib/dependencies.mjs';
import { runScript, SetupError } from './lib/errors.mjs';
import { findOnPath, run, runNode } from './lib/programs.mjs';
import { cache } from './lib/project.mjs';

/** Each version, and how the names of its packages begin. */
const OPENCODES = { '1.19.5': 'opencode', '2.2.5': '@opencode/cli' };

/** Returns the folder of the binary. The main package would bring every build for this system, at 200 MB each. */
function ensureOpencode(version) {
  const name = `${OPENCODES[version]}-${process.platform === 'win32' ? 'windows' : process.platform}-${process.arch}`;
  const prefix = join(cache, `opencode-${version}`);
  const folder = join(prefix, 'node_modules', name, 'bin');
  // npm writes this record last, so an interrupted install has none.
  if (existsSync(folder) && existsSync(join(prefix, 'node_modules', '.package-lock.json'))) return folder;
  console.log(`Installing opencode ${version}…`);
  const flags = ['--ignore-scripts', '--no-save', '--no-audit', '--no-fund'];
  if (!run(findOnPath('npm') ?? 'npm', ['install', '--prefix', prefix, ...flags, `${name}@${version}`])) {
    throw new SetupError('opencode could not be installed. Fix what npm reports above, then try again.');
  }
  return folder;
}

await runScript(() => {
  ensureDependencies();
  const folders = Object.fromEntries(Object.keys(OPENCODES).map((version) => [version, ensureOpencode(version)]));
  const env = { ...process.env, WAYFINDER_TEST_AGENT_FOLDERS: JSON.stringify(folders) };
  if (!env.WAYFINDER_TEST_BUILD) build();
  const mocha = ['--import=tsx', 'node_modules/mocha/bin/mocha.js', '--no-package', '--fail-zero'];
  const args = ['--timeout=600000', '--slow=120000', 'test/agents/*.test.ts', ...process.argv.slice(2)];
  if (!runNode([...mocha, ...args], { env })) process.exitCode = 1;
});
