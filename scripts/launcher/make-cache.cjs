// V8 compiles a function when it is first called, so the cache is taken after assessing some maps. It holds only code.
const { once } = require('node:events');
const { mkdtempSync, rmSync, writeFileSync } = require('node:fs');
const { createRequire } = require('node:module');
const { tmpdir } = require('node:os');
const { join } = require('node:path');
const { cachePath, compile, run } = require('./assess-only.cjs');

async function makeCache(folder, scratch) {
  const { generateMaps } = await import('../../test/bench/generate.mjs');
  const launcher = join(folder, 'cli.js');
  const script = compile(folder);
  for (const map of generateMaps(10, scratch)) {
    process.argv = [process.execPath, launcher, 'assess', map.folder, '--json'];
    run(script, folder, createRequire(launcher));
    // Something must be pending, or Node would exit without saying a second time that it is idle.
    setImmediate(() => {});
    await once(process, 'beforeExit');
  }
  writeFileSync(cachePath(folder), script.createCachedData());
}

const scratch = mkdtempSync(join(tmpdir(), 'wayfinder-cache-'));
makeCache(process.argv[2], scratch).finally(() => rmSync(scratch, { recursive: true, force: true }));
