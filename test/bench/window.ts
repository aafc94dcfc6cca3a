// The measurements that need the packaged extension in a whole window.
import assert from 'node:assert/strict';
import { mkdtempSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { packageExtension } from '../../scripts/lib/build.mjs';
import { dispatchToCustomCommand } from '../support/dispatch-steps';
import { mapPage, sizedMap, ticketFile } from '../support/drawn-maps';
import { eventually, openEditor, scratchRepository, startSharedEditor, stopSharedEditor } from '../support/editor';
import { timeRow } from './rows.mjs';

const ROUNDS = [1, 2, 3, 4, 5];
/** The workbench goes on starting for a while, on the same cores. */
const QUIET_MS = 2000;

async function inWindow(options, measure) {
  const editor = await openEditor(options);
  try {
    return await measure(editor);
  } finally {
    await editor.close();
  }
}

/** At start-up the editor's figure takes in other extensions that load meanwhile, so ours waits for a command. */
function putOffActivation(profile) {
  const extensions = join(profile.folder, 'extensions');
  const manifest = join(
    extensions,
    readdirSync(extensions).find((name) => name.startsWith('wayfinder.')),
    'package.json',
  );
  writeFileSync(manifest, JSON.stringify({ ...JSON.parse(readFileSync(manifest, 'utf8')), activationEvents: [] }));
}

/** The editor's own figure: loading the code, and the call to `activate`. */
async function activationMs(editor) {
  await sleep(4 * QUIET_MS);
  await editor.runCommand('Wayfinder: Refresh');
  await sleep(QUIET_MS);
  await editor.runCommand('Developer: Show Running Extensions');
  const row = editor.page.locator('.runtime-extensions-editor .extension', { hasText: 'Wayfinder' });
  // The quickest extensions are listed last, and only the rows in view exist.
  const size = editor.page.viewportSize();
  await editor.page.setViewportSize({ ...size, height: 3000 });
  const shown = await row.locator('.activation-time').innerText();
  await editor.page.setViewportSize(size);
  return Number(/(\d+)ms/.exec(shown)[1]);
}

/** From the arrival of the page's script to its first paint, which is the whole picture. */
async function drawingMs(editor) {
  await editor.runCommand('Wayfinder: Show Map');
  await sleep(QUIET_MS);
  const page = await mapPage(editor, 'Size 100');
  assert.equal(await page.locator('.card').count(), 100);
  return page.locator('body').evaluate(() => {
    const script = performance.getEntriesByType('resource').find(({ name }) => name.includes('/map.js'));
    return performance.getEntriesByName('first-contentful-paint')[0].startTime - script.responseEnd;
  });
}

async function measureStarts() {
  const sources = Array.from({ length: 20_000 }, (_, at) => [`packages/${at % 100}/src/${at % 1700}/${at}.txt`, '']);
  const [large, mapped] = [Object.fromEntries(sources), sizedMap(100)].map(scratchRepository);
  const [withNoMap, withMap, drawings] = [[], [], []];
  while (drawings.length < ROUNDS.length) {
    withNoMap.push(await inWindow({ folder: large }, activationMs));
    await inWindow({ folder: mapped }, async (editor) => {
      withMap.push(await activationMs(editor));
      drawings.push(await drawingMs(editor));
    });
  }
  return [
    timeRow('Activation, 20000 files and no map', withNoMap, 50),
    timeRow('Activation, 100 tickets', withMap, 50),
    timeRow('Drawing a map of 100 tickets', drawings, 300),
  ];
}

/** From the write that resolves a blocker until the dependent's agent is running and has read its prompt. */
async function measureLaunches(scratch) {
  const blocker = (round, status) => [`issues/${round}-blocker.md`, ticketFile(`Blocker ${round}`, 'grilling', status)];
  const dependent = (round) => [
    `issues/1${round}-next.md`,
    ticketFile(`Dependent ${round}`, 'research', 'open', [round]),
  ];
  const folder = scratchRepository({
    'map.md': '# Bakery\n\n## Destination\n\nOpen.\n',
    ...Object.fromEntries(ROUNDS.flatMap((round) => [blocker(round, 'claimed'), dependent(round)])),
  });
  const runs = join(scratch, 'runs');
  writeFileSync(runs, '');
  const settings = { 'wayfinder.agent.command': [process.execPath, resolve('test/support/scripted-agent.cjs'), runs] };
  return inWindow({ folder, settings, env: { HOME: mkdtempSync(join(scratch, 'home-')) } }, async (editor) => {
    await dispatchToCustomCommand(editor);
    const times = [];
    for (const round of ROUNDS) {
      await sleep(QUIET_MS);
      const [handle, text] = blocker(round, 'resolved');
      const start = Date.now();
      writeFileSync(join(folder, handle), text);
      await eventually(() => assert.ok(readFileSync(runs, 'utf8').includes(`Dependent ${round}`)));
      times.push(statSync(runs).mtimeMs - start);
    }
    return timeRow('Local blocker resolved to its dependent’s launch', times, 2000);
  });
}

export async function measureWindows({ scratch }) {
  packageExtension();
  putOffActivation(await startSharedEditor());
  try {
    return [...(await measureStarts()), await measureLaunches(scratch)];
  } finally {
    await stopSharedEditor();
  }
}
