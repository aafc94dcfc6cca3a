/** `npm run pictures` makes the images in media/ again. */
import { readFileSync } from 'node:fs';
import { option, talkingAgent, talkItThrough } from '../support/conversation-steps';
import { mapPage } from '../support/drawn-maps';
import { exampleRepository, openEditor } from '../support/editor';
import { advance } from '../support/ticket-steps';

const { settings } = talkingAgent([
  {
    when: 'The person answers',
    say: 'Then a note can be edited on two devices before either of them syncs.',
    run: 'ask',
    input: {
      question: 'When two devices change the same note, which change should win?',
      options: [
        { label: 'Merge by field', detail: 'Both changes survive, and the surveyor is asked only about a clash.' },
        { label: 'The last write', detail: 'Simplest to build, but a month of work could be lost without a word.' },
        { label: 'Keep both copies', detail: 'Nothing is lost, and the crew tidies up.' },
      ],
      recommended: 'Merge by field',
    },
  },
  {
    when: 'talk through',
    run: 'ask',
    input: { question: 'How long may a device stay offline?', options: ['A few hours', 'Up to a month'] },
  },
]);

it('draws the trace', async () => {
  const editor = await openEditor({
    folder: exampleRepository('photo-capture'),
    viewport: { width: 1120, height: 600 },
  });
  await editor.openView();
  await editor.clickRow('Trace');
  await editor.webview().getByText('No ticket', { exact: true }).waitFor();
  await editor.webview().locator('body').evaluate('document.fonts.ready');
  await editor.page.mouse.move(1100, 500);
  await editor.page.screenshot({ path: 'media/trace.png' });
});

it('draws the map, the conversation and the icon', async () => {
  const editor = await openEditor({ folder: exampleRepository(), settings, viewport: { width: 1500, height: 720 } });
  await editor.runCommand('Wayfinder: Show Map');
  await editor.page.locator('.part.activitybar .action-item.checked').click();
  await (await mapPage(editor, 'Offline sync')).getByRole('button', { name: 'Fit' }).click();
  await editor.page.mouse.move(0, 0);
  await editor.page.locator('.part.editor').screenshot({ path: 'media/map.png' });

  await editor.page.setViewportSize({ width: 1120, height: 960 });
  await editor.openView();
  const page = await advance(editor, 'Choose the conflict rule');
  await talkItThrough(editor, page);
  await option(page, 'Up to a month').click();
  await option(page, 'Keep both copies').waitFor();
  await page.getByText('waits for your answer').waitFor();
  await editor.page.mouse.move(0, 0);
  await editor.page.screenshot({ path: 'media/editor.png' });

  const icon = await editor.page.context().newPage();
  await icon.setContent(readFileSync('media/icons/marketplace.svg', 'utf8'));
  await icon.locator('svg').screenshot({ path: 'media/icons/marketplace.png', omitBackground: true });
});
