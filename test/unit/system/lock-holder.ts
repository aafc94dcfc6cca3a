// A separate process for the lock tests: `hold NAME` or `hold-folder PATH` until told to stop, or `count NAME FILE TIMES`.
import { once } from 'node:events';
import { readFile, writeFile } from 'node:fs/promises';
import { withLock } from '../../../src/system/lock';

const [action, name, file, times] = process.argv.slice(2);

async function reportAndAwaitReply(message) {
  process.send(message);
  await once(process, 'message');
}

async function count() {
  await reportAndAwaitReply('ready');
  for (let round = 0; round < Number(times); round++) {
    await withLock(name, async () => writeFile(file, String(Number(await readFile(file, 'utf8')) + 1)));
  }
}

const hold = () => withLock(name, () => reportAndAwaitReply('holding'));
const holdFolder = () => withLock(name, () => reportAndAwaitReply('holding'), { folder: name });

({ count, hold, 'hold-folder': holdFolder })[action]().then(() => process.disconnect());
