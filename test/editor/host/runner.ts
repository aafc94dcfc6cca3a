// What the editor loads to run the suites in this folder. scripts/lib/host-suite.mjs bundles them beside it.
import { join } from 'node:path';
import { format } from 'node:util';
import Mocha from 'mocha';
import CountingReporter from '../../support/counting-reporter.cjs';

export async function run() {
  // The extension host forwards console output without filling in its placeholders.
  Mocha.reporters.Base.consoleLog = (...words) => console.log(format(...words));
  const options = JSON.parse(process.env.WAYFINDER_TEST_OPTIONS);
  const mocha = new Mocha({ timeout: 60_000, slow: 10_000, reporter: CountingReporter, ...options });
  mocha.addFile(join(__dirname, 'suites.js'));
  const failures = await new Promise((resolve) => mocha.run(resolve));
  if (failures > 0) throw new Error(`${failures} failed in the extension host.`);
}
