import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually, exampleRepository, openEditor, scratchRepository } from '../../support/editor';
import { advance, fill, press } from '../../support/ticket-steps';

describe('opening a repository that already holds a map', () => {
  for (const theme of ['dark', 'light']) {
    it(`resolves a decision and sees its dependent reach the frontier (${theme})`, async () => {
      const editor = await openEditor({ folder: exampleRepository(), theme });
      await editor.openView();
      await eventually(async () =>
        assert.deepEqual(await editor.childrenOf('Frontier'), ['Choose the conflict rule', 'Measure payload sizes']),
      );
      assert.match(await editor.tooltipOf('Choose the conflict rule'), /Question/);

      await editor.runCommand('Wayfinder: Assess');
      await (await editor.webview()).getByRole('heading', { name: 'Exit gate: 1 of 5' }).waitFor();
      await editor.screenshot(`assess-${theme}`);

      const page = await advance(editor, 'Choose the conflict rule');
      await fill(page, { Decision: 'Merge by paragraph.', Why: 'Nothing is silently lost.' });
      await editor.screenshot(`decision-${theme}`);
      await press(page, 'Resolve');
      await page.locator('.result').getByRole('button', { name: 'Design the merge screen', exact: true }).waitFor();
      await editor.screenshot(`resolved-${theme}`);
      await eventually(async () =>
        assert.ok((await editor.childrenOf('Frontier')).includes('Design the merge screen')),
      );
      const map = join(editor.folder, '.scratch/offline-sync/map.md');
      await eventually(() =>
        assert.match(readFileSync(map, 'utf8'), /\[Choose the conflict rule\]\(.*\) — Merge by paragraph\./),
      );
      await editor.close();
    });
  }

  it('welcomes a workspace with no map', async () => {
    const editor = await openEditor({ folder: scratchRepository({ 'README.md': '# Hello\n' }) });
    await editor.openView();
    await editor.sideBar.getByText('There is no Wayfinder map in this workspace yet').waitFor();
    await editor.close();
  });
});
