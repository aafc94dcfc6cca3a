import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually, openEditor, scratchRepository } from '../../support/editor';
import { map, open } from '../../unit/reader/samples';

const FILES = {
  'plans/shop-plan.md': map(),
  'plans/issues/01-flour.md': open('none', 'Flour'),
  'plans/issues/01-sign.md': open('none', 'Sign'),
  'plans/issues/02-paint.md': open('01', 'Paint'),
};

describe('two tickets with one id, in a map of any name', () => {
  it('are told apart by the quick fix, which asks what it cannot know', async function () {
    this.timeout(180_000);
    const editor = await openEditor({ folder: scratchRepository(FILES) });
    await editor.openView();
    await editor.clickContextMenu('Sign', 'Open Source');
    await editor.page.locator('.monaco-editor .lightBulbWidget').click();
    await editor.page.locator('.action-widget').getByText('Renumber this ticket').waitFor();
    await editor.page.keyboard.press('Enter');
    await editor.quickInput.getByPlaceholder('Which ticket does 01 mean in issues/02-paint.md?').waitFor();
    await editor.screenshot('renumber');
    await editor.pick('Sign');
    const read = (name) => readFileSync(join(editor.folder, 'plans/issues', name), 'utf8');
    await eventually(() => assert.match(read('03-sign.md'), /^# Sign/));
    assert.match(read('02-paint.md'), /Blocked by: 03\n/);
    await eventually(async () => assert.deepEqual(await editor.childrenOf('Frontier'), ['Flour', 'Sign']));
  });
});
