const { writeFileSync } = require('node:fs');
const { reporters } = require('mocha');

/** Mocha's usual report, plus the counts in a file, so that `npm test` can total suites that ran in other processes. */
module.exports = class CountingReporter extends reporters.Spec {
  constructor(runner, options) {
    super(runner, options);
    // A second attempt that passes would otherwise hide a fault that shows only now and then.
    runner.on('retry', (test, error) => console.log(`    ↻ trying again: ${test.title}\n${error.stack}`));
    runner.once('end', () => {
      const { passes: passed, failures: failed, pending: skipped } = runner.stats;
      writeFileSync(process.env.WAYFINDER_TEST_COUNTS, JSON.stringify({ passed, failed, skipped }));
    });
  }
};
