/** A real process, wired as the command line is, that ticks until it is killed. It prints a line for each step. */
import { writeSync } from 'node:fs';
import { Ledger } from '../../../src/dispatch/ledger';
import { ledgerFile } from '../../../src/dispatch/ledger-file';
import { runTick } from '../../../src/dispatch/tick';
import { realDispatcher } from '../dispatcher';

const [stateFolder, checkout] = process.argv.slice(2);
const file = ledgerFile(stateFolder);
const report = (step) => writeSync(1, `${step}\n`);

const dispatcher = {
  ...realDispatcher({ stateFolder }),
  launcher: async () => 'wayfinder',
  ledger: new Ledger({
    ...file,
    async write(copy, bytes) {
      report('saving');
      await file.write(copy, bytes);
      if (copy === 'current') report('saved');
    },
  }),
};

async function main() {
  for (;;) {
    await runTick(dispatcher, checkout);
    report('ticked');
  }
}

main().catch((error) => {
  console.error(error);
  process.exit(1);
});
