import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { findBrowser } from './browser.mjs';
import { packageExtension } from './build.mjs';
import { findCodeServer } from './find-code-server.mjs';
import { runNode } from './programs.mjs';
import { readJson, root } from './project.mjs';

const unitConfig = readJson(join(root, 'package.json')).mocha;

/** The model, the formats and the operations. None of these tests needs a build. */
const QUICK_FOLDERS = ['reader', 'writer', 'workflow', 'picture'];
/** Inputs at the size limits, random edits, Prettier over every kind of text, and each write made to fail in turn. */
const TOO_SLOW_FOR_QUICK = ['reader/limits', 'writer/properties', 'writer/formatter', 'workflow/faults'];

export function runQuickSuite({ args, env }) {
  const spec = QUICK_FOLDERS.map((folder) => `test/unit/${folder}`);
  const ignore = TOO_SLOW_FOR_QUICK.map((name) => `test/unit/${name}.test.ts`);
  return runMocha({ ...unitConfig, spec, ignore, isParallel: true }, args, env);
}

export function runUnitSuite({ args, env }) {
  return runMocha({ ...unitConfig, isParallel: true }, args, env);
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
  return runMocha(config, ['--slow=60000', ...args], env);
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
      ...(config.ignore ?? []).map((file) => `--ignore=${file}`),
      ...(args.some((arg) => /^(-t$|--timeout)/.test(arg)) ? [] : [`--timeout=${config.timeout}`]),
      ...(namesFiles ? [] : [config.spec].flat()),
      // Mocha would leave one core idle. Named files run in one process, where a debugger can follow them.
      ...(config.isParallel && !namesFiles ? ['--parallel', `--jobs=${availableParallelism()}`] : []),
      ...args,
    ],
    { env: { ...process.env, ...env } },
  );
}
