const { writeFileSync } = require('node:fs');
const { reporters } = require('mocha');

/** Mocha's usual report, plus the counts in a file, so that `npm test` can total suites that ran in other processes. */
module.exports = class CountingReporter extends reporters.Spec {
  constructor(runner, options) {
    super(runner, options);
    runner.once('end', () => {
      const { passes: passed, failures: failed, pending: skipped } = runner.stats;
      writeFileSync(process.env.WAYFINDER_TEST_COUNTS, JSON.stringify({ passed, failed, skipped }));
    });
  }
};
