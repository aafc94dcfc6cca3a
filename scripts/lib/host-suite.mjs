import { readdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { runTests } from '@vscode/test-electron';
import { build } from 'esbuild';
import { launchBrowser } from './browser.mjs';
import { startCodeServer } from './code-server.mjs';
import { downloadDesktopEditor } from './desktop.mjs';
import { SetupError } from './errors.mjs';
import { profileIn } from './profile.mjs';
import { cache, root } from './project.mjs';
import { initRepository } from './scratch.mjs';

const SOURCES = join(root, 'test', 'editor', 'host');
/** Inside the extension's folder, so that the tests are given the same `vscode` object as the extension. */
const BUNDLES = join(cache, 'host-tests');
const RUNNER = join(BUNDLES, 'runner.js');
const TIMEOUT_MS = 15 * 60_000;
/** The workbench logs these on every start, through the same channel as the tests. */
const WORKBENCH_CHATTER =
  /^(Resolv\w+ connection token|Creating a socket|\[reconnection-|\[Service Worker|Canceled$)|additional builtin extensions/;

const MOCHA_OPTIONS = {
  grep: { type: 'string', short: 'g' },
  fgrep: { type: 'string', short: 'f' },
  invert: { type: 'boolean', short: 'i' },
  bail: { type: 'boolean', short: 'b' },
  timeout: { type: 'string', short: 't' },
};

/** Runs test/editor/host inside a real extension host: a desktop VS Code's where there is one, else code-server's. */
export async function runHostSuite({ args, scratch, env }) {
  const { values, positionals } = parseArgs({ args, options: MOCHA_OPTIONS, allowPositionals: true });
  await bundle(positionals.length > 0 ? positionals.map((file) => resolve(root, file)) : findSuites());
  const profile = profileIn(scratch);
  profile.writeSettings();
  const launch = {
    profile,
    workspace: createWorkspace(scratch),
    env: { XDG_DATA_HOME: join(scratch, 'data'), ...env, WAYFINDER_TEST_OPTIONS: JSON.stringify(values) },
  };
  const desktop = await downloadDesktopEditor();
  return desktop ? runOnDesktop(desktop, launch) : runInCodeServer(launch);
}

function findSuites() {
  const files = readdirSync(SOURCES, { recursive: true }).filter((file) => file.endsWith('.test.ts'));
  if (files.length === 0) throw new SetupError(`There are no tests in ${SOURCES}.`);
  return files.sort().map((file) => join(SOURCES, file));
}

async function bundle(suites) {
  const options = {
    bundle: true,
    platform: 'node',
    alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
    external: ['vscode', 'mocha'],
    logLevel: 'silent',
  };
  const contents = suites.map((file) => `import ${JSON.stringify(file)};`).join('\n');
  await build({ ...options, entryPoints: [join(SOURCES, 'runner.ts')], outfile: RUNNER });
  await build({ ...options, stdin: { contents, resolveDir: root }, outfile: join(BUNDLES, 'suites.js') });
}

function createWorkspace(scratch) {
  const folders = ['first', 'second'].map((name) => ({ path: initRepository(join(scratch, name)) }));
  const file = join(scratch, 'tests.code-workspace');
  writeFileSync(file, JSON.stringify({ folders }));
  return file;
}

async function runOnDesktop(vscodeExecutablePath, { profile, workspace, env }) {
  try {
    await runTests({
      vscodeExecutablePath,
      extensionDevelopmentPath: resolve(root),
      extensionTestsPath: RUNNER,
      extensionTestsEnv: env,
      // With this set, the library adds no profile folders of its own.
      reuseMachineInstall: true,
      launchArgs: [workspace, ...profile.args],
    });
    return true;
  } catch (error) {
    console.error(error.message);
    return false;
  }
}

async function runInCodeServer({ profile, workspace, env }) {
  const server = await startCodeServer(profile, { env, flags: ['--disable-workspace-trust'] });
  let browser;
  try {
    browser = await launchBrowser();
    const page = await browser.newPage();
    const remote = (path) => `vscode-remote://${server.host}${pathToFileURL(resolve(path)).pathname}`;
    const payload = JSON.stringify([
      ['extensionDevelopmentPath', remote(root)],
      ['extensionTestsPath', remote(RUNNER)],
    ]);
    // The workbench reports to these two functions when it runs extension tests.
    await page.exposeFunction('codeAutomationLog', (_level, words) => {
      if (!WORKBENCH_CHATTER.test(words[0])) console.log(...words);
    });
    await page.addInitScript('window.codeAutomationExit = (code) => { window.testResult = { code }; }');
    await page.goto(server.url({ workspace, payload }), { timeout: 120_000 });
    await page.waitForFunction(() => globalThis.testResult, undefined, { timeout: TIMEOUT_MS, polling: 200 });
    return await page.evaluate(() => globalThis.testResult.code === 0);
  } finally {
    await browser?.close();
    await server.stop();
  }
}
