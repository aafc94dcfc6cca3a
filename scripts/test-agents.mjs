// npm run test:agents [-- [--all] mocha arguments]
import { build } from './lib/build.mjs';
import { ensureDependencies } from './lib/dependencies.mjs';
import { runScript } from './lib/errors.mjs';
import { runNode } from './lib/programs.mjs';
import { ensureAgent, REAL_AGENTS } from './lib/real-agents.mjs';

await runScript(() => {
  ensureDependencies();
  const given = process.argv.slice(2);
  const keys = Object.keys(REAL_AGENTS).filter((key) => given.includes('--all') || key.startsWith('opencode'));
  keys.forEach(ensureAgent);
  const env = { ...process.env, WAYFINDER_TEST_AGENTS: keys.join() };
  if (!env.WAYFINDER_TEST_BUILD) build();
  const mocha = ['--import=tsx', 'node_modules/mocha/bin/mocha.js', '--no-package', '--fail-zero'];
  const args = [
    '--timeout=600000',
    '--slow=120000',
    'test/agents/*.test.ts',
    ...given.filter((arg) => arg !== '--all'),
  ];
  if (!runNode([...mocha, ...args], { env })) process.exitCode = 1;
});
