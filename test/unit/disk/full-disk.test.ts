import assert from 'node:assert/strict';
import { withSizeLimit, withSmallDisk } from './disks';
import { describeShop, EVERY_WRITE } from './shop';

const FULL = /was not written: the disk is full/;

describeShop('on a small disk', withSmallDisk, (test) => {
  test('no room at all refuses every write', (shop) => shop.refuses(EVERY_WRITE, FULL, () => shop.disk.fill()));

  test('a write that runs out of room, at any step, can be finished later', async (shop) => {
    let stopped = 0;
    for (const write of EVERY_WRITE) {
      for (let pagesLeft = 1; ; pagesLeft++) {
        shop.reset();
        shop.disk.fill(pagesLeft);
        const { ok, text } = await shop.attempt(write);
        if (ok) break;
        assert.match(text, FULL, `${write}: ${text}`);
        stopped++;
        shop.disk.empty();
        await shop.finish(write, text);
      }
      shop.assertDone(write);
    }
    assert.ok(stopped > 0);
  });

  test('a read-only mount refuses every write', async (shop) => {
    for (const write of EVERY_WRITE) {
      await shop
        .refuses([write], /was not written: the disk is read-only/, () => shop.disk.remount('ro'))
        .finally(() => shop.disk.remount('rw'));
    }
  });
});

describeShop('under a limit on the size of files', withSizeLimit, (test) => {
  test('every write is refused', (shop) => shop.refuses(EVERY_WRITE, /larger than the system allows/, () => {}));
});
