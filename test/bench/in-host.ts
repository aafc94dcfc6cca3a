// The measurements that are taken inside the extension host. host.mjs runs it.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { eventually } from '../support/eventually';

const { small, large, isDispatching, results: resultsFile } = JSON.parse(process.env.WAYFINDER_BENCH);
/** Long enough for the editor's own watcher to report, and for the tree to ask for its rows. */
const QUIET_MS = 1500;

describe('timing the extension host', () => {
  const home = join(vscode.workspace.workspaceFolders[0].uri.fsPath, 'bench');
  const results = { saves: [], longestBlocks: {} };
  let wayfinder;

  const mapRow = () => wayfinder.rows.getChildren()[0];
  const nextDraw = (isWanted) =>
    new Promise((resolve) => {
      const listener = wayfinder.rows.onDidChangeTreeData(() => isWanted() && resolve(listener.dispose()));
    });

  before(async () => {
    wayfinder = await vscode.extensions.getExtension('wayfinder.wayfinder').activate();
    await wayfinder.mapsFound;
    // These two of the editor's own features block the same process, Git for seconds over so many new files.
    // code-server scans for ports even with forwarding off, unless it is to find them in terminal output.
    for (const [name, value] of Object.entries({ 'git.enabled': false, 'remote.autoForwardPortsSource': 'output' }))
      await vscode.workspace.getConfiguration().update(name, value, vscode.ConfigurationTarget.Global);
    await vscode.commands.executeCommand('wayfinder.maps.focus');
    // The editor's own extensions share this process, and are still starting.
    await sleep(5000);
    if (isDispatching) await turnDispatchOn();
  });
  afterEach(async () => {
    fs.rmSync(home, { recursive: true, force: true });
    await eventually(() => assert.equal(mapRow(), undefined));
    await sleep(QUIET_MS);
  });
  after(() => fs.writeFileSync(resultsFile, JSON.stringify(results)));

  /** No worker has the skill that is asked for, so each tick weighs every ticket and starts none. */
  async function turnDispatchOn() {
    const { dispatcher } = await wayfinder.app.dispatch.service();
    const checkout = dirname(home);
    const branch = execFileSync('git', ['branch', '--show-current'], { cwd: checkout, encoding: 'utf8' }).trim();
    await dispatcher.configs.put({
      enabled: true,
      checkout,
      scope: { kind: 'local', map: join(home, 'map.md'), branch },
      runner: { kind: 'builtin', agent: 'custom', command: [process.execPath], permissions: 'read' },
      skills: { EVIDENCE: ['absent'], PREREQUISITE: ['absent'] },
    });
    await wayfinder.app.dispatch.sync();
    await sleep(QUIET_MS);
  }

  /** Moves a map into the workspace, and notes the longest gap in a 1 ms timer until all work on it is over. */
  async function load(folder, count) {
    const [resolved, unfinished] = [count * 0.4, count * 0.6];
    let [longest, last] = [0, performance.now()];
    const pulse = setInterval(() => {
      longest = Math.max(longest, performance.now() - last);
      last = performance.now();
    }, 1);
    const drawn = nextDraw(() => mapRow()?.description.startsWith(`${resolved} of ${count}`));
    await fs.promises.rename(folder, home);
    await drawn;
    const waiting = () => wayfinder.app.dispatch.state.setups[0].result.report.waiting;
    if (isDispatching) await eventually(() => assert.equal(waiting().length, unfinished));
    await sleep(QUIET_MS);
    clearInterval(pulse);
    results.longestBlocks[count] = longest;
  }

  it('loads 1,000 tickets, and saves one', async () => {
    await load(small.folder, 1000);
    // A tick reads the whole map afresh, as it must before it starts anything.
    if (isDispatching) return;
    const path = join(home, small.frontier[0]);
    const text = fs.readFileSync(path, 'utf8');
    const { openSync } = fs;
    const opened = new Set();
    fs.openSync = (file, ...rest) => (opened.add(file), openSync(file, ...rest));
    for (let round = 0; round < 5; round++) {
      const drawn = nextDraw(() => wayfinder.rows.getChildren(mapRow())[0].label === `Next: Saved ${round}`);
      const start = performance.now();
      await fs.promises.writeFile(path, text.replace(/^# .*/m, `# Saved ${round}`));
      await drawn;
      results.saves.push(performance.now() - start);
      await sleep(QUIET_MS);
    }
    fs.openSync = openSync;
    assert.deepEqual(
      [...opened].filter((file) => file.startsWith(home)).map((file) => join(file)),
      [path],
    );
  });

  it('loads 10,000 tickets', () => load(large, 10_000));
});
