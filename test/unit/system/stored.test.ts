import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { makeScratchFolder, removeFolder } from '../../../scripts/lib/scratch.mjs';
import { StoredJson } from '../../../src/system/stored';

describe('a stored JSON file', () => {
  let folder;
  beforeEach(() => (folder = makeScratchFolder()));
  afterEach(() => removeFolder(folder));

  const counter = (name) => new StoredJson(join(folder, name), z.object({ count: z.number().default(0) }));
  const increment = (stored) => stored.update((value) => value.count++);

  it('loses none of several first updates', async () => {
    await Promise.all(Array.from({ length: 5 }, () => increment(counter('new/state/count.json'))));
    assert.deepEqual(await counter('new/state/count.json').read(), { count: 5 });
  });

  it('is read with a byte-order mark', async () => {
    writeFileSync(join(folder, 'count.json'), '\ufeff{"count": 3}\r\n');
    assert.deepEqual(await counter('count.json').read(), { count: 3 });
  });

  it('is never overwritten when it cannot be read', async () => {
    writeFileSync(join(folder, 'count.json'), '{"count": ');
    await assert.rejects(increment(counter('count.json')), /count\.json cannot be read/);
    assert.equal(readFileSync(join(folder, 'count.json'), 'utf8'), '{"count": ');
    await assert.rejects(counter('.').read(), /: it is a folder$/);
  });
});
