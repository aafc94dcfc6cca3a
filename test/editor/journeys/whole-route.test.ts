import { join } from 'node:path';
import { LocalTracker } from '../../../src/trackers/local/local-tracker';
import { openEditor, scratchRepository } from '../../support/editor';
import { ROUTE_FILES, walkWholeRoute } from '../../support/whole-route';

describe('a local map', () => {
  it('goes from no map, through every kind of ticket, to a handoff packet', async function () {
    this.timeout(400_000);
    const editor = await openEditor({ folder: scratchRepository(ROUTE_FILES) });
    await editor.openView();
    const readEffort = () => new LocalTracker(join(editor.folder, '.hermes/wayfinder/bakery')).read();
    await walkWholeRoute(editor, { readEffort, name: 'local' });
    await editor.close();
  });
});
