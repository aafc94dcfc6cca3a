import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  answerTicket,
  chartMap,
  chartPage,
  fillChart,
  graduateFog,
  handOffAsBlocked,
  openChart,
  previewChart,
  supersede,
} from '../../support/chart-steps';
import { eventually, exampleRepository, openEditor, scratchRepository } from '../../support/editor';
import { field, press, ticketPage } from '../../support/ticket-steps';

const packet = (route) => `schema: grill-route-v1
route: ${route}
destination: Shared shopping lists
accepted_decision_handles:
${['Lists live on the server', 'No accounts', 'Links grant access', 'Items are plain text'].map((value) => `  - ${value} (2025-03-01T10:00:00Z)`).join('\n')}
suspected_fog: [How lists expire]
`;
const emptyProject = (files = {}) => scratchRepository({ 'README.md': '# Hello\n', ...files });
const read = (editor, path) => readFileSync(join(editor.folder, path), 'utf8');
const holds = (editor, path, pattern) => eventually(() => assert.match(read(editor, path), pattern));

describe('Chart', () => {
  it('refuses routes that need no map, and writes what it previewed for one that does', async () => {
    const editor = await openEditor({ folder: emptyProject() });
    await editor.openView();
    await press(editor.sideBar.getByRole('region', { name: 'Welcome' }), 'Chart');
    const page = await chartPage(editor);
    await editor.screenshot('chart-empty-dark');
    await press(page, 'Preview');
    await page.getByText('The map needs a name.').waitFor();
    for (const route of ['DIRECT_SPEC', 'BLOCKED']) {
      await editor.writeClipboard(packet(route));
      await press(page, 'the clipboard');
      await page.getByText(`The packet’s route is ${route}`).waitFor();
      assert.equal(await field(page, 'Destination').inputValue(), '');
    }

    await editor.writeClipboard(packet('WAYFINDER'));
    await press(page, 'the clipboard');
    await page.getByRole('group', { name: 'Decision 4' }).waitFor();
    await fillChart(page, {
      tickets: [
        { title: 'Count the items', type: 'EVIDENCE' },
        { title: 'Pick a limit', blockers: ['Count the items'] },
      ],
    });
    await editor.screenshot('chart-tickets-dark');
    await previewChart(page);
    await page.getByText('a sketch is enough').waitFor();
    await editor.screenshot('chart-preview-dark');
    const paths = await page.locator('.path').allTextContents();
    const texts = await page.locator('pre').allTextContents();
    assert.equal(paths.length, 7);
    assert.ok(!existsSync(join(editor.folder, '.hermes')));

    await press(page, 'Chart');
    await eventually(async () => assert.deepEqual(await editor.childrenOf('Frontier'), ['Count the items']));
    assert.deepEqual(await editor.childrenOf('Waiting'), ['Pick a limit']);
    const timeless = (text) => text.replace(/^Updated: .*/m, '');
    assert.deepEqual(
      paths.map((path) => timeless(read(editor, path))),
      texts.map(timeless),
    );
    await eventually(async () =>
      assert.equal(await editor.row('Shared shopping lists').getAttribute('aria-selected'), 'true'),
    );
    assert.equal(await field(await openChart(editor), 'Name').inputValue(), '');
  });

  it('keeps a half-typed form through closing and a reload, and never overwrites a map', async () => {
    const editor = await openEditor({ folder: exampleRepository(), theme: 'light' });
    await fillChart(await openChart(editor), {
      name: 'Offline sync',
      destination: 'Half a thou',
      decisions: ['One', 'Two', 'Three'],
    });
    await editor.webview().getByText('Three are enough to start').waitFor();
    await editor.runCommand('View: Close All Editors');
    assert.equal(await field(await openChart(editor), 'Destination').inputValue(), 'Half a thou');
    await Promise.all([
      editor.page.waitForEvent('load'),
      editor.runCommand('Developer: Reload Window').catch(() => {}),
    ]);
    const page = await chartPage(editor);
    assert.equal(await field(page, 'Destination').inputValue(), 'Half a thou');

    await press(page, 'Preview');
    await page.getByText('.scratch/offline-sync already exists').waitFor();
    await editor.screenshot('chart-refused-light');
    await editor.runCommand('View: Close Primary Side Bar');
    await editor.page.setViewportSize({ width: 448, height: 900 });
    await eventually(async () =>
      assert.ok(
        await page.locator('html').evaluate((html) => html.clientWidth <= 400 && html.scrollWidth <= html.clientWidth),
      ),
    );
    await editor.screenshot('chart-narrow-light');
  });

  it('sketches without writing, promotes the sketch, and reads a packet from a selection', async () => {
    const editor = await openEditor({ folder: emptyProject({ 'route.yaml': packet('WAYFINDER') }) });
    await editor.runCommand('Wayfinder: Sketch Route');
    const lens = editor.page.locator('.codelens-decoration').getByText('Promote Sketch to Chart');
    await lens.waitFor();
    await editor.page.keyboard.insertText('Invoices go out by themselves.');
    await editor.page.locator('.editor-actions').getByRole('button', { name: 'Promote Sketch to Chart' }).click();
    let page = await chartPage(editor);
    await eventually(async () =>
      assert.equal(await field(page, 'Destination').inputValue(), 'Invoices go out by themselves.'),
    );
    assert.deepEqual(readdirSync(editor.folder).sort(), ['.git', 'README.md', 'route.yaml']);

    await editor.page.getByRole('treeitem', { name: 'route.yaml' }).dblclick();
    await editor.page.locator('.view-line', { hasText: 'grill-route-v1' }).click();
    await editor.page.keyboard.press('ControlOrMeta+A');
    page = await openChart(editor);
    await press(page, 'the editor selection');
    await editor.clickDialogButton('Replace');
    await eventually(async () => assert.equal(await field(page, 'Name').inputValue(), 'Shared shopping lists'));
  });
});

describe('the follow-up commands', () => {
  it('grow a one-sentence map from its next step and its unmet conditions', async () => {
    const editor = await openEditor({ folder: emptyProject() });
    const map = '.hermes/wayfinder/billing/map.md';
    await chartMap(editor, { name: 'Billing', destination: 'Invoices go out by themselves.' });
    await editor.clickRow('Next: Add the first question.');
    await editor.answerInput('Title of the ticket', 'A slip');
    await editor.quickInput.getByRole('button', { name: /^Back/ }).click();
    await answerTicket(editor, { title: 'Pick a provider' });
    await editor.row('Pick a provider').waitFor();

    await editor.runCommand('Wayfinder: Add Fog');
    await editor.answerInput('too unclear', '(taxes)');
    await editor.clickNotificationButton('would read as no fog', 'Retry');
    await eventually(async () =>
      assert.equal(await editor.quickInput.locator('.quick-input-box input').inputValue(), '(taxes)'),
    );
    await editor.answerInput('too unclear', 'Taxes');
    await graduateFog(editor, 'Taxes', [
      { title: 'List the rates', type: 'EVIDENCE' },
      { title: 'Choose the rounding', blockers: ['List the rates'] },
    ]);
    await eventually(async () => assert.deepEqual(await editor.childrenOf('Waiting'), ['Choose the rounding']));

    await editor.expand('Exit gate');
    await editor.clickRow('Boundaries are explicit');
    await editor.answerInput('Scope:', 'Monthly plans');
    await editor.answerInput('Acceptance:', 'A month passes with no manual step');
    await editor.answerInput('Out of scope:', '');
    await holds(editor, map, /Monthly plans[^]*no manual step[^]*## Out of scope\s+(- )?None/);
    await editor.clickContextMenu('Billing', 'Set Product Acceptor');
    await editor.answerInput('Who decides', 'The billing lead');
    await holds(editor, map, /Product acceptor: The billing lead/);

    await handOffAsBlocked(editor);
    await editor.clickNotificationButton('packet is saved', 'Open Packet');
    await editor.page.getByRole('tab', { name: /handoff\.yaml/ }).waitFor();
    await holds(editor, '.hermes/wayfinder/billing/handoff.yaml', /BLOCKED/);
    await editor.clickContextMenu('Billing', 'Supersede Map');
    await editor.clickDialogButton('Supersede');
    await holds(editor, map, /^Status: SUPERSEDED/m);
  });

  it('rule out, supersede and reopen, and retry a refused write with what was typed', async () => {
    const editor = await openEditor({ folder: exampleRepository(), viewport: { width: 1280, height: 1000 } });
    const effort = '.scratch/offline-sync';
    await editor.openView();
    await editor.row('Offline sync').waitFor();
    // Trust is settled a moment after start-up, and a menu that opens before then stays greyed out.
    await editor.sideBar.getByRole('button', { name: 'Chart', exact: true, disabled: false }).waitFor();
    await editor.runCommand('Wayfinder: Open Source');
    await editor.page.locator('.view-line', { hasText: 'Crews' }).first().click();
    await editor.page.keyboard.type('x');
    await editor.clickContextMenu('How backups interact with unsent changes', 'Rule Out of Scope');
    await editor.answerInput('out of scope?', 'Backups have their own effort');
    await editor.notification('has unsaved changes').waitFor();
    await editor.runCommand('File: Revert File');
    await editor.clickNotificationButton('has unsaved changes', 'Retry');
    await holds(editor, `${effort}/map.md`, /## Out of scope[^]*unsent changes — Backups have their own effort/);

    await supersede(editor, 'Learn how often edits collide', 'The sample was too small', {
      title: 'Count collisions again',
      type: 'EVIDENCE',
      blockers: [],
    });
    await editor.quickInput.getByText('3 tickets rested on').waitFor();
    await editor.screenshot('rested-on');
    await editor.pick('Design the merge screen');
    await editor.page.getByRole('tab', { name: /Design the merge screen/ }).waitFor();
    await holds(editor, `${effort}/issues/02-learn-how-often-edits-collide.md`, /^Status: superseded by 14/m);

    await supersede(editor, 'Pick the on-device store', 'It has no encryption', {
      title: 'Pick an encrypted store',
      type: 'DECISION',
      blockers: [],
    });
    await editor.quickInput.getByText('tickets rested on').waitFor();
    await editor.pick('Pick the sync trigger');
    const page = await ticketPage(editor, 'Pick the sync trigger');
    await editor.expand('Decided');
    await editor.row('Pick the sync trigger').getByText('in doubt').waitFor();
    await editor.screenshot('in-doubt');
    await press(page, 'It Still Holds');
    await page.getByText('which is superseded').waitFor({ state: 'detached' });
    await press(page, 'Pick the on-device store');
    await (
      await ticketPage(editor, 'Pick the on-device store')
    )
      .getByRole('button', { name: 'Pick an encrypted store' })
      .waitFor();

    await editor.runCommand('Wayfinder: Reopen Ticket');
    await editor.pick('Pick the sync trigger');
    await editor.clickDialogButton('Reopen');
    await holds(editor, `${effort}/issues/04-pick-the-sync-trigger.md`, /^Status: open/m);
  });
});
