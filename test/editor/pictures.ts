/** `npm run pictures` makes the images in media/ again. */
import { readFileSync } from 'node:fs';
import { mapPage } from '../support/drawn-maps';
import { exampleRepository, openEditor } from '../support/editor';
import { advance, fill } from '../support/ticket-steps';

it('draws the pictures', async () => {
  const editor = await openEditor({ folder: exampleRepository(), viewport: { width: 1760, height: 760 } });
  await editor.runCommand('Wayfinder: Show Map');
  await editor.page.locator('.part.activitybar .action-item.checked').click();
  await (await mapPage(editor, 'Offline sync')).getByRole('button', { name: 'Fit' }).click();
  await editor.page.mouse.move(0, 0);
  await editor.page.locator('.part.editor').screenshot({ path: 'media/map.png' });

  await editor.page.setViewportSize({ width: 1280, height: 900 });
  await editor.openView();
  const page = await advance(editor, 'Choose the conflict rule');
  await fill(page, { Decision: 'Merge by paragraph.', Why: 'Nothing is silently lost.' });
  await editor.page.mouse.move(0, 0);
  await editor.page.screenshot({ path: 'media/editor.png' });

  const icon = await editor.page.context().newPage();
  await icon.setContent(readFileSync('media/icons/marketplace.svg', 'utf8'));
  await icon.locator('svg').screenshot({ path: 'media/icons/marketplace.png', omitBackground: true });
});
