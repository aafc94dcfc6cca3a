#!/usr/bin/env node
// Becomes dist/cli.js. Agents run `assess` all the time, so it starts from a smaller bundle and V8's code cache.
const { readFileSync } = require('node:fs');
const { cachePath, compile, run } = require('./assess-only.cjs');

/** By default V8 spends longer optimising than a run this short gets back. */
const FLAGS_FOR_A_SHORT_RUN =
  '--interrupt-budget=132000 --no-turbo-inlining --no-parallel-scavenge --semi-space-growth-factor=1';
/** A run that lasts is worth optimising, so it gets the defaults back. */
const FLAGS_FOR_A_LONG_RUN =
  '--interrupt-budget=67584 --turbo-inlining --parallel-scavenge --semi-space-growth-factor=2';
const SHORT_RUN_MS = 160;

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
  const { setFlagsFromString } = require('node:v8');
  setFlagsFromString(FLAGS_FOR_A_SHORT_RUN);
  let shortUntil = Date.now() + SHORT_RUN_MS;
  return () => {
    if (Date.now() < shortUntil) return;
    shortUntil = Infinity;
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
