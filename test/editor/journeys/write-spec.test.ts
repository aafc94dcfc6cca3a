import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { seriousViolations } from '../../support/accessibility';
import { option, pickAgent, talkingAgent } from '../../support/conversation-steps';
import { eventually, openEditor, scratchRepository } from '../../support/editor';
import { press, ticketPage } from '../../support/ticket-steps';

const decided = (title, answer) =>
  `# ${title}\n\nType: grilling\nStatus: resolved\n\n## Question\n\n${title}?\n\n## Answer\n\n${answer}\n`;
const FILES = {
  '.scratch/bakery/map.md': '# Bakery\n\n## Destination\n\nOpen.\n',
  '.scratch/bakery/issues/01-oven.md': decided('Choose the oven', 'A gas oven.'),
  '.scratch/bakery/issues/02-menu.md': decided('Choose the menu', 'Rye only.'),
};
const spec = (words) => ({ title: 'The shop', body: `## Solution\n\n${words}, as [decided](issues/01-oven.md).` });
const STEPS = [
  { when: 'The map has changed', run: 'propose-spec', input: spec('We bake with wood') },
  { when: 'The person answers', run: 'propose-spec', input: spec('We bake with gas') },
  { when: 'draft the specification', run: 'ask', input: { question: 'Who reads it?', options: ['Builders'] } },
];

describe('Write Spec', () => {
  it('keeps a draft across a reload, points out a changed decision, and writes only when told', async function () {
    this.timeout(180_000);
    const editor = await openEditor({ folder: scratchRepository(FILES), settings: talkingAgent(STEPS).settings });
    const path = (name) => join(editor.folder, '.scratch/bakery', name);
    await editor.openView();
    await editor.row('Bakery').waitFor();
    await editor.runCommand('Wayfinder: Write Spec');
    await editor.clickDialogButton('Draft It');
    await pickAgent(editor, 'Custom command', option(editor.webview(), 'Builders'));
    await option(editor.webview(), 'Builders').click();
    await editor.row('Write Spec').getByText('draft to review').waitFor();

    await editor.runCommand('View: Close Editor');
    writeFileSync(path('issues/01-oven.md'), decided('Choose the oven', 'A wood oven.'));
    await editor.reload();
    await editor.runCommand('Wayfinder: Answer Next');
    const page = await ticketPage(editor, 'Write Spec: Bakery');
    const draft = page.getByRole('region', { name: 'Draft' });
    await draft.getByText('We bake with gas').waitFor();
    await draft.getByText('spec.md').waitFor();
    await page.getByText('The spec does not cite “Choose the menu”.').waitFor();
    await page.getByText('“Choose the oven” has changed.').waitFor();
    await editor.screenshot('write-spec');
    assert.deepEqual(await seriousViolations(page), []);
    await press(page, 'Tell the Agent');
    await draft.getByText('We bake with wood').waitFor();
    assert.ok(!existsSync(path('spec.md')));

    await press(page, 'Write Spec');
    await editor.notification('The spec is written').waitFor();
    assert.match(
      readFileSync(path('spec.md'), 'utf8'),
      /We bake with wood, as \[decided\]\(issues\/01-oven\.md "cited/,
    );
    await eventually(async () => assert.equal(await editor.page.getByText('draft to review').count(), 0));
  });
});
