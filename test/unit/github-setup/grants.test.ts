import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makeScratchFolder, removeFolder } from '../../../scripts/lib/scratch.mjs';
import { Blocked } from '../../../src/model/errors';
import { Grants } from '../../../src/trackers/github/grants';

const SHOP = { host: 'https://github.example', id: 'R_1', name: 'bakery/shop' };

describe('grants', () => {
  let folder;
  beforeEach(() => (folder = makeScratchFolder()));
  afterEach(() => removeFolder(folder));

  it('go by host and id, and never by name', async () => {
    const grants = new Grants(join(folder, 'not-yet-there'));
    assert.equal(await grants.has(SHOP), false);
    await grants.grant(SHOP);
    assert.equal(await grants.has({ ...SHOP, name: 'bakery/renamed' }), true);
    assert.equal(await grants.has({ ...SHOP, id: 'R_2' }), false);
    assert.equal(await grants.has({ ...SHOP, host: 'https://other.example' }), false);
  });

  it('end for everyone as soon as one holder revokes', async () => {
    const [one, other] = [new Grants(folder), new Grants(folder)];
    await one.grant(SHOP);
    await one.grant(SHOP);
    assert.equal((await other.list()).length, 1);
    await other.revoke(SHOP);
    assert.equal(await one.has(SHOP), false);
  });

  it('are all kept when given at once', async () => {
    const ids = ['a', 'b', 'c', 'd', 'e'];
    await Promise.all(ids.map((id) => new Grants(folder).grant({ ...SHOP, id })));
    assert.deepEqual((await new Grants(folder).list()).map(({ id }) => id).sort(), ids);
  });

  it('allow nothing when their file is damaged', async () => {
    writeFileSync(join(folder, 'grants.json'), '{"grants": [');
    await assert.rejects(new Grants(folder).has(SHOP), Blocked);
  });
});
