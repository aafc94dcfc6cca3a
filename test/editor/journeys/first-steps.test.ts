import assert from 'node:assert/strict';
import { seriousViolations } from '../../support/accessibility';
import { mapPage } from '../../support/drawn-maps';
import { eventually, exampleRepository, openEditor, scratchRepository } from '../../support/editor';
import { advance, press, ticketPage } from '../../support/ticket-steps';

describe('the first five minutes', () => {
  it('leads from the walkthrough to a copy of the example', async () => {
    const editor = await openEditor({ folder: scratchRepository({ 'README.md': 'Empty.\n' }) });
    await editor.runCommand('Wayfinder: Get Started');
    const button = editor.page.locator('.getting-started-step').getByText('Try the Example', { exact: true });
    await button.waitFor();
    await editor.screenshot('walkthrough');
    const [opened] = await Promise.all([editor.page.context().waitForEvent('page'), button.click()]);
    await opened
      .locator('.part.activitybar')
      .getByRole('tab', { name: /^Wayfinder/ })
      .click();
    await opened.getByRole('treeitem', { name: /^Offline sync/ }).waitFor();
    await opened.close();
  });

  it('takes a decision from the frontier to resolved by keyboard alone', async () => {
    const editor = await openEditor({ folder: exampleRepository() });
    const { keyboard } = editor.page;
    await editor.statusBar.getByText('Dispatch: off').waitFor();
    await keyboard.press('F1');
    await keyboard.type('Wayfinder: Show Map');
    await editor.quickInput.locator('.monaco-list-row.focused', { hasText: 'Wayfinder: Show Map' }).waitFor();
    await keyboard.press('Enter');
    const tabTo = async (target) => {
      await target.waitFor();
      for (let presses = 0; !(await target.evaluate((element) => element.matches(':focus'))); presses++) {
        assert.ok(presses < 40, 'Tab never reaches it.');
        await keyboard.press('Tab');
      }
    };
    await tabTo(
      (await mapPage(editor, 'Offline sync')).getByRole('button', { name: /^05 · decision Choose the conflict rule/ }),
    );
    await keyboard.press('Enter');
    const page = await ticketPage(editor, 'Choose the conflict rule');
    await tabTo(page.locator('vscode-button', { hasText: 'Claim and Answer' }));
    await keyboard.press('Enter');
    for (const [name, text] of Object.entries({ Decision: 'Merge by paragraph.', Why: 'Nothing is lost.' })) {
      await tabTo(page.getByRole('textbox', { name, exact: true }));
      await keyboard.type(text);
    }
    await tabTo(page.locator('vscode-button', { hasText: 'Resolve' }));
    await keyboard.press('Enter');
    await page.getByText('“Choose the conflict rule” is resolved.').waitFor();
  });

  for (const theme of ['dark', 'light', 'high-contrast']) {
    it(`has no serious accessibility violation in any page (${theme})`, async () => {
      const editor = await openEditor({ folder: exampleRepository(), theme });
      const found = [];
      const check = async (name, page) => {
        await editor.screenshot(`page-${name}-${theme}`);
        found.push(...(await seriousViolations(page)).map((violation) => `${name}: ${violation}`));
      };
      await editor.openView();
      await editor.runCommand('Wayfinder: Show Map');
      await check('map', await mapPage(editor, 'Offline sync'));
      for (const title of ['Measure payload sizes', 'Choose the conflict rule']) {
        const page = await advance(editor, title);
        await page.getByText('Claimed by you').waitFor();
        await check(title.split(' ')[0].toLowerCase(), page);
      }
      await press(editor.webview(), 'Edit ticket');
      await editor.webview().getByRole('textbox', { name: 'Title' }).waitFor();
      await check('edit', editor.webview());
      await editor.runCommand('Wayfinder: Assess');
      await eventually(() => editor.webview().getByText('Copy Review Prompt').waitFor({ timeout: 3000 }));
      await check('assess', editor.webview());
      await editor.runCommand('Wayfinder: Chart');
      await eventually(() => editor.webview().getByRole('textbox', { name: 'Destination' }).waitFor({ timeout: 3000 }));
      await check('chart', editor.webview());
      assert.deepEqual(found, []);
    });
  }
});
