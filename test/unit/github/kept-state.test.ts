import assert from 'node:assert/strict';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { version } from '../../../package.json';
import { effortFrom } from '../../../src/trackers/github/assemble';
import { KeptState } from '../../../src/vscode/github/kept-state';
import { mapTest } from './shop';

describe('The kept copy of a map', () => {
  mapTest('shows the map again, unless it was kept in an earlier shape', async ({ child, tracker, accessFor }) => {
    child('Oven');
    const effort = await tracker.read();
    const storage = accessFor().checkout;
    const kept = new KeptState(storage, tracker.location);
    await kept.write(tracker.state);
    assert.deepEqual(effortFrom(await kept.read()), effort);

    const [name] = readdirSync(join(storage, 'github'));
    writeFileSync(join(storage, 'github', name), JSON.stringify({ version, state: tracker.state }));
    assert.equal(await kept.read(), undefined);
  });
});
