import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually, openEditor, scratchRepository } from '../../support/editor';
import { done, indexed, map, open } from '../../unit/reader/samples';

const FILES = {
  '.scratch/bakery/map.md': map({ decisions: indexed, fog: '- Which oven to buy' }),
  '.scratch/bakery/issues/01-oven.md': done('Pick an oven'),
  '.scratch/bakery/issues/02-site.md': open('none', 'Pick a site'),
};

describe('reshaping a map', () => {
  it('edits it, drops fog and supersedes an open ticket, from a palette that follows the map', async function () {
    this.timeout(180_000);
    const editor = await openEditor({ folder: scratchRepository(FILES) });
    const path = (name) => join(editor.folder, '.scratch/bakery', name);
    const holds = (name, pattern) => eventually(() => assert.match(readFileSync(path(name), 'utf8'), pattern));
    const offers = (words, titles) =>
      eventually(async () => {
        await editor.page.keyboard.press('F1');
        await editor.quickInput.locator('.quick-input-box input').fill(`>Wayfinder: ${words}`);
        const found = await editor.quickInput.locator('.monaco-list-row .label-name').allTextContents();
        await editor.page.keyboard.press('Escape');
        const ours = found.filter((title) => title.startsWith('Wayfinder: ') && title.includes(words));
        assert.deepEqual(ours.map((title) => title.slice('Wayfinder: '.length)).sort(), titles);
      });
    await editor.openView();
    await editor.row('Pick a site').waitFor();

    await offers('Fog', ['Add Fog', 'Drop Fog', 'Turn Fog into Tickets']);
    await offers('Release', []);
    await editor.runCommand('Wayfinder: Drop Fog');
    await editor.dialog.waitFor();
    await editor.screenshot('drop-fog');
    await editor.clickDialogButton('Drop');
    await holds('map.md', /## Not yet specified\s+## Out of scope/);
    // The editor refocuses a tree when its redraw ends, which closes a palette that has only just opened.
    await editor.row('Fog').waitFor({ state: 'detached' });
    await offers('Fog', ['Add Fog']);

    await editor.runCommand('Wayfinder: Edit Map');
    await editor.quickInput.getByText('Small town.').waitFor();
    await editor.screenshot('edit-map');
    await editor.pick('Destination');
    await editor.answerInput('where does this effort end?', 'Two bakeries, open.');
    await holds('map.md', /## Destination\s+Two bakeries, open\.\s+## Notes/);

    await editor.runCommand('Wayfinder: Edit Map');
    await editor.pick('Notes');
    await editor.quickInput.getByText('what must everyone').waitFor();
    writeFileSync(path('map.md'), readFileSync(path('map.md'), 'utf8').replace('Small town.', 'Big town.'));
    await editor.answerInput('what must everyone', 'Tiny town.');
    await editor.notification('Someone else changed the notes').waitFor();
    await holds('map.md', /Big town\./);

    await editor.clickContextMenu('Pick a site', 'Supersede Ticket');
    await editor.answerInput('Why does it no longer hold?', 'We bake at home.');
    await editor.pick('Nothing');
    await holds('issues/02-site.md', /Status: superseded[^]*We bake at home\./);
    await editor.row('Superseded').waitFor();
    await offers('Supersede', ['Supersede Map', 'Supersede Ticket']);
    await offers('Rule Out', []);
    await editor.screenshot('superseded-open-ticket');
  });
});
