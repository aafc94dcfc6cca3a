import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { seriousViolations } from '../../support/accessibility';
import { eventually, openEditor, scratchRepository } from '../../support/editor';
import { press, ticketPage } from '../../support/ticket-steps';

const decided = (title, answer, constraints = '') =>
  `# ${title}\n\nType: grilling\nStatus: resolved\n\n## Question\n\nWhich?\n\n## Answer\n\n${answer}\n${constraints && `\n## Constraints and dependency effects\n\n${constraints}\n`}`;
const FOLDER = '.scratch/bakery';
const FILES = {
  [`${FOLDER}/map.md`]: '# Bakery\n\nStatus: READY_FOR_SPEC\n\n## Destination\n\nOpen a bakery.\n',
  [`${FOLDER}/issues/01-site.md`]: decided(
    'Choose the site',
    'The corner shop.',
    '- Rent is at most 900.\n- No cellar.',
  ),
  [`${FOLDER}/issues/02-oven.md`]: decided('Choose the oven', 'A deck oven.'),
  [`${FOLDER}/issues/01-fit.md`]:
    '# 01 — Fit the shop\n\n**What to build:** The shop of decision 01.\n\n**Status:** ready-for-agent\n',
  [`${FOLDER}/spec.md`]: '# Bakery\n\nWe rent [the site](issues/01-site.md). Rent is at most 900.\n',
};

describe('the brief and the trace', () => {
  it('close the gaps of a map that is handed off, and follow a decision that changes', async () => {
    const editor = await openEditor({ folder: scratchRepository(FILES) });
    const path = (name) => join(editor.folder, FOLDER, name);
    await editor.runCommand('Wayfinder: Show Trace');
    const page = editor.webview();
    const says = (words) => page.getByRole('status').filter({ hasText: words }).waitFor();
    await says('2 decisions · 1 in the spec · 1 in build tickets · 3 gaps');
    for (const theme of ['Dark Modern', 'Light Modern', 'Dark High Contrast']) {
      await editor.runCommand('Preferences: Color Theme');
      await editor.quickInput.getByPlaceholder('Select Color Theme').fill(theme);
      await editor.pick(theme);
      await page.locator(`body[data-vscode-theme-name$="${theme}"]`).waitFor();
      assert.deepEqual(await seriousViolations(page), []);
      await editor.screenshot(`trace-${theme.toLowerCase().replaceAll(' ', '-')}`);
    }

    await page.getByRole('button', { name: 'It needs no ticket' }).press('Enter');
    await says('2 gaps');
    assert.equal(await page.locator(':focus').textContent(), 'Undo');
    for (const [fix, left] of [
      ['Quote it in the spec…', '1 gap'],
      ['Cite it in the spec…', 'no gap'],
    ]) {
      await press(page, fix);
      await editor.page.getByRole('dialog').getByText('This is added to spec.md').waitFor();
      await editor.clickDialogButton('Apply');
      await says(left);
    }

    writeFileSync(
      path('issues/02-oven.md'),
      decided('Choose the oven', `A rack oven.\n${'\n- With a tray'.repeat(30)}`),
    );
    await page.getByText('It cites “Choose the oven”, which has changed since.').waitFor();
    await press(page, 'Spec, line 11');
    await editor.page.locator('.squiggly-warning').first().waitFor();
    await editor.runCommand('Quick Fix...');
    await editor.page.locator('.action-widget').getByText('Bring the citation up to date').waitFor();
    await editor.page.keyboard.press('Enter');
    await editor.page.locator('.monaco-diff-editor').waitFor();
    await editor.screenshot('trace-fix');
    await editor.clickNotificationButton('Make this change to spec.md?', 'Apply');
    await eventually(() => assert.match(readFileSync(path('spec.md'), 'utf8'), /"cited as \w+"\)\n\n> A rack oven/));

    await editor.runCommand('Wayfinder: Show Brief');
    const brief = editor.webview();
    await brief.getByRole('heading', { level: 1, name: 'Brief: Bakery' }).waitFor();
    assert.deepEqual(await seriousViolations(brief), []);
    await editor.screenshot('brief');
    await brief.getByRole('link', { name: 'Choose the site' }).press('Enter');
    await ticketPage(editor, 'Choose the site');
  });
});
