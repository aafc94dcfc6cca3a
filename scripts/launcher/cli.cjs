#!/usr/bin/env node
// Becomes dist/cli.js. Agents run `assess` all the time, so it starts from a smaller bundle and V8's code cache.
const { readFileSync } = require('node:fs');
const { cachePath, compile, run } = require('./assess-only.cjs');

/**
 * By default V8 spends longer on optimising, and on growing its young heap, than a short run gets back.
 * `--no-regexp-tier-up` would help too, but crashes a Windows build.
 */
const FLAGS_AT_START = [
  '--no-opt',
  '--no-turbo-inlining',
  '--no-baseline-batch-compilation',
  '--no-parallel-scavenge',
  '--no-minor-gc-task',
  '--no-concurrent-array-buffer-sweeping',
  '--semi-space-growth-factor=1',
].join(' ');
const FLAGS_FOR_A_LONG_RUN = '--opt --parallel-scavenge --semi-space-growth-factor=16';
/** About 1,500 tickets. Unlike the clock, this does not depend on how busy the machine is. */
const HEAP_OF_A_LONG_RUN = 9e6;

function readCache() {
  try {
    return readFileSync(cachePath(__dirname));
  } catch {
    return undefined;
  }
}

/**
 * V8 rejects every code cache once a flag has changed, Node's own included, so this comes after the loading. Returns
 * what to call now and then during the run.
 */
function tuneEngine() {
  // Flags change between versions, and V8 complains of one that it does not know. These are for Node 20's.
  if (!process.versions.v8.startsWith('11.3.')) return undefined;
  // Reading it is what loads it.
  void require('node:util').parseArgs;
  const { getHeapStatistics, setFlagsFromString } = require('node:v8');
  setFlagsFromString(FLAGS_AT_START);
  let isLong = false;
  return () => {
    if (isLong || getHeapStatistics().used_heap_size < HEAP_OF_A_LONG_RUN) return;
    isLong = true;
    setFlagsFromString(FLAGS_FOR_A_LONG_RUN);
  };
}

function assess() {
  const script = compile(__dirname, readCache());
  const retune = tuneEngine();
  // By then all output is written, and exiting spares taking the heap apart.
  process.once('beforeExit', () => process.exit());
  run(script, __dirname, require, retune);
}

if (process.argv[2] === 'assess') assess();
else require('./cli-main.js');
