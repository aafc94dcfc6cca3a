import { join } from 'node:path';
import { findBrowser } from './browser.mjs';
import { packageExtension } from './build.mjs';
import { findCodeServer } from './find-code-server.mjs';
import { runNode } from './programs.mjs';
import { readJson, root } from './project.mjs';

const unitConfig = readJson(join(root, 'package.json')).mocha;

export function runUnitSuite({ args, env }) {
  return runMocha(unitConfig, args, env);
}

export function runJourneys({ args, env }) {
  findCodeServer();
  findBrowser();
  packageExtension();
  const config = {
    require: ['./test/support/editor-hooks.ts'],
    spec: 'test/editor/journeys/**/*.test.ts',
    timeout: 180_000,
  };
  // The workbench can redraw a row between the browser finding it and clicking it.
  return runMocha(config, ['--slow=60000', '--retries=2', ...args], env);
}

function runMocha(config, args, env) {
  const namesFiles = args.some((arg) => /^(\.[\\/])?test[\\/]|\.test\.ts$/.test(arg));
  return runNode(
    [
      // Unlike the CommonJS hook, this also serves the source's `import()`.
      '--import=tsx',
      'node_modules/mocha/bin/mocha.js',
      // Mocha would add the files in package.json to any that are named here.
      '--no-package',
      '--extension=.test.ts',
      '--recursive',
      '--reporter=./test/support/counting-reporter.cjs',
      ...(config.require ?? []).map((module) => `--require=${module}`),
      ...(args.some((arg) => /^(-t$|--timeout)/.test(arg)) ? [] : [`--timeout=${config.timeout}`]),
      ...(namesFiles ? [] : [config.spec].flat()),
      ...args,
    ],
    { env: { ...process.env, ...env } },
  );
}
