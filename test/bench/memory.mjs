// How much the live heap grows while one ticket of a map is saved again and again.
import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { on, once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { runHostSuite } from '../../scripts/lib/host-suite.mjs';
import { readJson, root } from '../../scripts/lib/project.mjs';
import { initRepository } from '../../scripts/lib/scratch.mjs';
import { generateMaps } from './generate.mjs';
import { heapAroundSaves } from './saves.cjs';

const TICKETS = 500;
const SAVES = 500;
const MOST_GROWTH_MB = 5;
const TIMEOUT_MS = 15 * 60_000;

const generate = (scratch) => generateMaps(TICKETS, scratch).find(({ name }) => name === 'upstream');

function growthRow(where, { before, after }) {
  const [from, to, growth] = [before, after, after - before].map((bytes) => (bytes / 1e6).toFixed(1));
  return {
    work: `Heap growth, ${SAVES} saves on ${TICKETS} tickets, ${where}`,
    measured: `${growth} MB (${from} to ${to})`,
    target: `${MOST_GROWTH_MB} MB`,
    ok: after - before < MOST_GROWTH_MB * 1e6,
  };
}

/** No worker has the skill that is asked for, so each tick weighs every ticket, names it and starts none. */
export async function measureDispatcherMemory({ cli, scratch }) {
  const { folder: checkout, frontier } = generate(scratch);
  initRepository(checkout);
  const state = join(scratch, 'state');
  const config = {
    enabled: true,
    checkout,
    scope: { kind: 'local', map: join(checkout, 'map.md'), branch: 'main' },
    runner: { kind: 'builtin', agent: 'custom', command: [process.execPath], permissions: 'read' },
    skills: { EVIDENCE: ['absent'], PREREQUISITE: ['absent'] },
  };
  mkdirSync(state);
  writeFileSync(join(state, 'dispatch.json'), JSON.stringify({ [checkout]: config }));
  const dispatcher = fork(cli, ['dispatch', '--json', '--state', state], {
    execArgv: ['--require', join(root, 'test/bench/heap-probe.cjs')],
    stdio: ['ignore', 'pipe', 'inherit', 'ipc'],
    timeout: TIMEOUT_MS,
  });
  const exited = once(dispatcher, 'exit');
  const lines = on(createInterface(dispatcher.stdout), 'line', { close: ['close'] });
  const path = join(checkout, frontier[0]);
  const text = readFileSync(path, 'utf8');
  async function save(title) {
    writeFileSync(path, text.replace(/^# .*/m, `# ${title}`));
    for (let isShown = false; !isShown;) {
      const { done, value } = await lines.next();
      assert.ok(!done, `The dispatcher ended before it showed “${title}”.`);
      isShown = value[0].includes(`"${title}"`);
    }
  }
  const liveHeap = async () => (dispatcher.send('measure'), (await once(dispatcher, 'message'))[0]);
  try {
    return [growthRow('dispatcher', await heapAroundSaves(SAVES, save, liveHeap))];
  } finally {
    dispatcher.kill();
    await exited;
  }
}

export async function measureHostMemory({ scratch }) {
  const results = join(scratch, 'results.json');
  const env = {
    WAYFINDER_BENCH: JSON.stringify({ map: generate(scratch), saves: SAVES, results }),
    WAYFINDER_TEST_COUNTS: join(scratch, 'counts.json'),
  };
  assert.ok(await runHostSuite({ args: ['test/bench/memory-in-host.ts'], scratch: join(scratch, 'host'), env }));
  return [growthRow('extension host', readJson(results))];
}
