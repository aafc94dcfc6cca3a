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
        { label: 'Merge by paragraph', detail: 'Both changes survive, unless they touch the same paragraph.' },
        { label: 'The latest', detail: 'Simplest to build, but the other change is lost without a word.' },
        { label: 'Ask each time', detail: 'Nothing is lost, and people are interrupted often.' },
      ],
      recommended: 'Merge by paragraph',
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

  await editor.page.setViewportSize({ width: 1120, height: 860 });
  await editor.openView();
  const page = await advance(editor, 'Choose the conflict rule');
  await talkItThrough(editor, page);
  await option(page, 'Up to a month').click();
  await option(page, 'Ask each time').waitFor();
  await page.getByText('waits for your answer').waitFor();
  await editor.page.mouse.move(0, 0);
  await editor.page.screenshot({ path: 'media/editor.png' });

  const icon = await editor.page.context().newPage();
  await icon.setContent(readFileSync('media/icons/marketplace.svg', 'utf8'));
  await icon.locator('svg').screenshot({ path: 'media/icons/marketplace.png', omitBackground: true });
});
