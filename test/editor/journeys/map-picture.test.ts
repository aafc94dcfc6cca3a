import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { card, mapPage, sizedMap, ticketFile } from '../../support/drawn-maps';
import { eventually, openEditor, scratchRepository } from '../../support/editor';
import { press, ticketPage } from '../../support/ticket-steps';

const FILES = {
  '.scratch/bakery/map.md': '# Bakery\n\n## Destination\n\nOpen.\n\n## Not yet specified\n\n- Deliveries\n',
  '.scratch/bakery/issues/01-site.md': ticketFile('Choose the site', 'grilling', 'resolved'),
  '.scratch/bakery/issues/02-oven.md': ticketFile('Choose the oven', 'grilling', 'open', ['01']),
  '.scratch/bakery/issues/03-flue.md': ticketFile('Fit the flue', 'task', 'open', ['02']),
  '.scratch/bakery/issues/04-name.md': ticketFile('Name the shop', 'grilling', 'open'),
  '.scratch/bakery/issues/05-cafe.md': ticketFile('Add a cafe', 'grilling', 'out of scope'),
};

describe('the picture of a map', () => {
  it('lights, searches, follows a change without moving, and acts from a card', async () => {
    const editor = await openEditor({ folder: scratchRepository(FILES) });
    await editor.runCommand('Wayfinder: Show Map');
    let page = await mapPage(editor, 'Bakery');
    const titles = (selector) => page.locator(`${selector} .title`).allTextContents();
    assert.deepEqual(await titles('.card'), ['Choose the site', 'Choose the oven', 'Name the shop', 'Fit the flue']);
    await page.getByRole('searchbox').fill('flue');
    await eventually(async () => assert.deepEqual(await titles('.lit'), ['Fit the flue']));
    await page.getByRole('searchbox').fill('cafe');
    await eventually(async () => assert.deepEqual(await titles('.lit'), ['Add a cafe']));
    await page.getByRole('searchbox').fill('deliver');
    await page.locator('.fog.lit').waitFor();
    await card(page, 'Add a cafe').waitFor({ state: 'detached' });
    await page.getByRole('searchbox').fill('');
    await press(page, 'Fit');
    await card(page, 'Choose the oven').hover();
    await eventually(async () => assert.deepEqual(await titles('.dim'), ['Name the shop']));
    await page.getByLabel('Decided (1)').uncheck();
    await card(page, 'Choose the site').waitFor({ state: 'detached' });
    await press(page, 'Copy as Mermaid');
    await eventually(async () => assert.match(await editor.readClipboard(), /t2 --> t3/));

    const camera = () => page.locator('.world').getAttribute('style');
    const fitted = await camera();
    await page.locator('.viewport').press('ArrowLeft');
    await eventually(async () => assert.notEqual(await camera(), fitted));
    const moved = await camera();
    writeFileSync(
      join(editor.folder, '.scratch/bakery/issues/02-oven.md'),
      ticketFile('Choose the oven', 'grilling', 'resolved'),
    );
    await eventually(async () => assert.deepEqual(await titles('.frontier'), ['Fit the flue', 'Name the shop']));
    assert.equal(await camera(), moved);

    await card(page, 'Fit the flue').click();
    await ticketPage(editor, 'Fit the flue');
    await editor.page.getByRole('tab', { name: 'Map: Bakery' }).click();
    page = await mapPage(editor, 'Bakery');
    assert.equal(await camera(), moved);
    await card(page, 'Name the shop').click({ button: 'right' });
    const menu = editor.page.locator('.monaco-menu');
    await menu.getByText('Edit Ticket').waitFor();
    assert.equal(await menu.getByText('Release Claim').count(), 0);
    await eventually(async () => {
      if (await menu.isVisible()) await menu.getByText('Advance', { exact: true }).click({ timeout: 3000 });
      await menu.waitFor({ state: 'hidden', timeout: 500 });
    });
    await (await ticketPage(editor, 'Name the shop')).getByText('Claimed by you').waitFor();
  });

  it('pans by drag and wheel, zooms, and keeps its view across a reload', async () => {
    const editor = await openEditor({ folder: scratchRepository(FILES) });
    await editor.runCommand('Wayfinder: Show Map');
    const page = await mapPage(editor, 'Bakery');
    const { mouse, keyboard } = editor.page;
    const oven = async () => {
      const { x, y, width } = await card(editor.webview(), 'Choose the oven').boundingBox();
      return { x: Math.round(x), y: Math.round(y), width: Math.round(width) };
    };
    const isAt = (expected) => eventually(async () => assert.deepEqual(await oven(), expected));
    const { x, y, width } = await oven();
    await mouse.move(700, 650);
    await mouse.down();
    await mouse.move(760, 690, { steps: 4 });
    await mouse.up();
    await isAt({ x: x + 60, y: y + 40, width });
    await mouse.wheel(20, 30);
    await isAt({ x: x + 40, y: y + 10, width });

    const isZoomedBy = (factor) =>
      eventually(async () => assert.ok(Math.abs((await oven()).width - width * factor) < 2));
    await press(page, 'Zoom in');
    await isZoomedBy(1.25);
    await press(page, 'Zoom out');
    await isZoomedBy(1);
    await mouse.move(700, 650);
    await keyboard.down('Control');
    await mouse.wheel(0, 100);
    await keyboard.up('Control');
    await isZoomedBy(0.78);

    const before = await oven();
    await editor.reload();
    await mapPage(editor, 'Bakery');
    await isAt(before);
  });

  it('shows only the unfinished part of a map that is too large, and says so', async () => {
    const editor = await openEditor({ folder: scratchRepository(sizedMap(500)) });
    await editor.runCommand('Wayfinder: Show Map');
    const page = await mapPage(editor, 'Size 500');
    await page.getByText('only its 300 unfinished tickets are shown').waitFor();
    assert.equal(await page.locator('.card').count(), 300);

    await editor.page.locator('.part.activitybar .action-item.checked').click();
    await editor.page.setViewportSize({ width: 448, height: 800 });
    await eventually(async () => {
      const first = await page.locator('.card').first().boundingBox();
      const { x, width } = await page.locator('.destination').boundingBox();
      assert.ok(first.x > 0 && x + width < 448, 'A narrow tab still shows the whole route.');
    });
    await editor.screenshot('map-narrow');
  });

  it('finds a ticket by its answer, and links a blocker in the source', async () => {
    const editor = await openEditor({ folder: scratchRepository(FILES) });
    await editor.runCommand('Wayfinder: Go to Ticket');
    await editor.quickInput.locator('.monaco-list-row').first().waitFor();
    await editor.answerInput('Search titles', 'cheaper');
    await ticketPage(editor, 'Choose the site');

    await editor.openView();
    await editor.clickContextMenu('Fit the flue', 'Open Source');
    const link = editor.page.locator('.detected-link').filter({ hasText: '02' });
    await link.hover();
    await editor.page.locator('.monaco-hover').getByText('Choose the oven').waitFor();
    await editor.page.locator('.monaco-hover').getByText('Follow link').click();
    await editor.page.getByRole('tab', { name: /02-oven\.md/ }).waitFor();
  });
});
