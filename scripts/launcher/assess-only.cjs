// Runs dist/cli-assess.js: the command line without anything that is behind `import()`.
const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const { Script } = require('node:vm');
const { directOutput } = require('./direct-output.cjs');

/** What that bundle requires in place of each module that it lacks. */
const LEFT_OUT = 'wayfinder:left-out';

/** V8 checks its own version and flags, but not the machine. */
function cachePath(folder) {
  return join(folder, `cli-assess.${process.versions.v8}.${process.platform}-${process.arch}.cache`);
}

/** V8 compiles the source as usual when there is no cache, or when it rejects it. */
function compile(folder, cachedData) {
  // The cache keeps this name, and must not tell where it was built.
  const filename = 'cli-assess.js';
  return new Script(readFileSync(join(folder, filename), 'utf8'), { filename, cachedData });
}

/**
 * On reaching a module that was left out, the run stops for good and the whole program starts afresh. That is safe
 * because assessing changes nothing and prints last, and it means that no object passes between the two bundles.
 */
function run(script, folder, requireBeside, onPause = () => {}) {
  const requireOrHandOver = (id) => {
    if (id !== LEFT_OUT) return requireBeside(id);
    requireBeside('./cli-main.js');
    return { then() {} };
  };
  // Nothing else waits for this thread, so a pause between slices of work need not turn the event loop.
  const pause = (resume) => resume(onPause());
  script.runInThisContext()({ exports: {} }, requireOrHandOver, join(folder, 'cli.js'), folder, directOutput(), pause);
}

module.exports = { LEFT_OUT, cachePath, compile, run };
