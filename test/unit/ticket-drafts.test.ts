import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makeScratchFolder, removeFolder } from '../../scripts/lib/scratch.mjs';
import { StoredDraft } from '../../src/vscode/panels/ticket-drafts';

describe('a ticket’s draft', () => {
  let storage, setAside;
  beforeEach(() => ([storage, setAside] = [makeScratchFolder(), []]));
  afterEach(() => removeFolder(storage));

  const open = () => new StoredDraft(storage, 'map.md', 'issues/01-oven.md', (path) => setAside.push(path));
  const rejecting = (rejection) => ({ outcomes: [], rejection });

  it('is empty at first, and comes back once saved', async () => {
    assert.deepEqual(await open().read(), { outcomes: [] });
    await open().save(rejecting('Too dear'));
    assert.deepEqual(await open().read(), rejecting('Too dear'));
    assert.deepEqual(setAside, []);
  });

  it('prefers what was typed while the stored one was being read', async () => {
    await open().save(rejecting('Too'));
    const draft = open();
    const [read] = await Promise.all([draft.read(), draft.save(rejecting('Too dear'))]);
    assert.deepEqual(read, rejecting('Too dear'));
  });

  for (const damaged of ['{"rejection": "Too de', '{"outcomes": "Too dear"}']) {
    it(`keeps the damaged ${damaged} aside, and starts afresh`, async () => {
      await open().save(rejecting('Too dear'));
      writeFileSync(join(storage, 'drafts', readdirSync(join(storage, 'drafts'))[0]), damaged);
      const draft = open();
      assert.deepEqual(await draft.read(), { outcomes: [] });
      await draft.save(rejecting('Too small'));
      assert.deepEqual(await open().read(), rejecting('Too small'));
      assert.deepEqual(
        setAside.map((path) => readFileSync(path, 'utf8')),
        [damaged],
      );
    });
  }
});
