import assert from 'node:assert/strict';
import { chmodSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chartPage, fillChart, openChart, previewChart, supersede } from '../../support/chart-steps';
import { eventually, openEditor, scratchRepository } from '../../support/editor';
import { advance, field, fill, press, resolve, ticketPage } from '../../support/ticket-steps';

const ticket = (title, header) => `# ${title}\n\n${header}\n\n## Question\n\nWhich?\n`;
const FILES = {
  'docs/map.md': '# Bakery\n\nStatus: ACTIVE\n\n## Destination\n\nOpen.\n',
  'docs/tickets/01-oven.md': ticket('Oven', 'Type: grilling\nStatus: open'),
  'docs/tickets/02-flue.md': ticket('Flue', 'Type: chore\nStatus: open\nBlocked by: 01'),
  'docs/tickets/03-van.md': ticket('Van', 'Type: grilling\nStatus: open'),
  'docs/tickets/04-stove.md': ticket('Stove', 'Type: grilling\nStatus: open\nBlocked by: the supplier'),
};

const namesOf = (buttons) => buttons.map((button) => button.ariaLabel ?? button.textContent);

describe('the less travelled ways', () => {
  it('repairs a map that could not be written, then types, defers, rules out, mends and supersedes', async () => {
    const editor = await openEditor({ folder: scratchRepository(FILES) });
    const read = (name) => readFileSync(join(editor.folder, 'docs', name), 'utf8');
    const holds = (name, pattern) => eventually(() => assert.match(read(name), pattern));
    await editor.openView();

    chmodSync(join(editor.folder, 'docs/map.md'), 0o444);
    let page = await resolve(editor, 'Oven', { Decision: 'Gas.', Why: 'Cheaper.' });
    await page.getByText(/is resolved, but the map needs reconciling.*read-only/).waitFor();
    await editor.row(/^Next: Reconcile the map/).waitFor();
    chmodSync(join(editor.folder, 'docs/map.md'), 0o644);
    await press(page, 'Reconcile Map');
    await holds('map.md', /\[Oven\]\(tickets\/01-oven.md\) — Gas\./);
    await page.getByText('“Oven” is resolved.').waitFor();
    assert.equal(await page.getByText(/needs reconciling|Reconcile Map/).count(), 0);
    assert.equal(read('tickets/01-oven.md').match(/Gas\./g).length, 1);

    await editor.clickInlineAction('Flue', 'Advance');
    await editor.pick(/prerequisite/);
    page = await ticketPage(editor, 'Flue');
    await press(page, 'Defer');
    await fill(page, { 'Why it can wait': 'After the lease.', 'The route can go on without it': true });
    await page.locator('vscode-button', { hasText: 'Defer' }).click();
    await page.getByText('The map names no product acceptor').waitFor();
    const acceptor = await field(page, 'Accepted by').inputValue();
    writeFileSync(
      join(editor.folder, 'docs/map.md'),
      read('map.md').replace('## Destination', `## Authority\n\nProduct acceptor: ${acceptor}\n\n$&`),
    );
    await page.getByText('The map names no product acceptor').waitFor({ state: 'detached' });
    await page.locator('vscode-button', { hasText: 'Defer' }).click();
    await holds('tickets/02-flue.md', /Type: task\nStatus: deferred[^]*After the lease\./);
    await page.locator('.result').waitFor();
    assert.deepEqual(await page.locator('.standing vscode-button').allTextContents(), ['Reopen', 'Supersede']);

    await editor.clickContextMenu('Van', 'Rule Out of Scope');
    await editor.answerInput('out of scope?', 'No deliveries');
    await holds('map.md', /## Out of scope\s+- \[Van\]\(tickets\/03-van.md\) — No deliveries/);

    await editor.clickContextMenu('Stove', 'Edit Ticket');
    page = await ticketPage(editor, 'Stove');
    await page.getByText('names no ticket').waitFor();
    await press(page, 'Save');
    await advance(editor, 'Stove');
    await supersede(editor, 'Oven', 'No gas main.', 'Stove');
    await holds('tickets/01-oven.md', /Status: superseded by 04[^]*Gas\./);
    await holds('map.md', /~~\[Oven\].*~~ \(superseded by \[Stove\]/);

    await editor.page.keyboard.press('Escape');
    await fill(page, { Decision: 'Electric.' });
    writeFileSync(join(editor.folder, 'docs/map.md'), read('map.md').replace(/^Status: .*/m, 'Status: SUPERSEDED'));
    await page.getByRole('region', { name: 'Unsent draft' }).getByText('Electric.').waitFor();
    await editor.screenshot('ticket-closed-map');
    assert.deepEqual(await page.locator('button:not(.control), vscode-button').evaluateAll(namesOf), [
      'Open source',
      'Release',
      'Discard Draft',
      'Add a comment',
      'Oven',
    ]);
    await editor.close();
  });

  it('keeps a typed answer while its ticket’s file is deleted, and records it once the file is back', async () => {
    const editor = await openEditor({ folder: scratchRepository(FILES) });
    const path = join(editor.folder, 'docs/tickets/01-oven.md');
    await editor.openView();
    let page = await advance(editor, 'Oven');
    await fill(page, { Decision: 'Gas.', Why: 'Cheaper.' });
    const claimed = readFileSync(path, 'utf8');

    rmSync(path);
    await page.getByText('tickets/01-oven.md is no longer there.').waitFor();
    await page.getByRole('region', { name: 'Unsent draft' }).getByText('Cheaper.').waitFor();
    await editor.reload();
    await eventually(() =>
      editor.webview().getByRole('region', { name: 'Unsent draft' }).getByText('Gas.').waitFor({ timeout: 3000 }),
    );
    assert.ok(!existsSync(path));

    writeFileSync(path, claimed);
    page = await ticketPage(editor, 'Oven');
    await press(page, 'Resolve');
    await eventually(() => assert.match(readFileSync(path, 'utf8'), /Status: resolved[^]*Gas\.[^]*Cheaper\./));
    await editor.close();
  });

  it('acts on a row that is clicked during a redraw, and on no other when that row is gone', async () => {
    const editor = await openEditor({ folder: scratchRepository(FILES) });
    await editor.openView();
    for (const [title, file] of [
      ['Van', '03-van.md'],
      ['Stove', '04-stove.md'],
    ]) {
      await editor.row(title).waitFor();
      await editor.clickContextMenuDuringRedraw(title, 'Open Source', () =>
        writeFileSync(join(editor.folder, 'docs/map.md'), FILES['docs/map.md'].replace('Bakery', `Bakery ${title}`)),
      );
      await editor.page.getByRole('tab', { name: file }).waitFor();
      await editor.row(`Bakery ${title}`).waitFor();
    }

    const click = await editor.pointAtMenuEntry('Van', 'Advance');
    rmSync(join(editor.folder, 'docs/tickets/03-van.md'));
    await editor.row('Van').waitFor({ state: 'hidden' });
    await click();
    await editor.notification('That row is no longer in the list').waitFor();
    const oven = 'docs/tickets/01-oven.md';
    assert.equal(readFileSync(join(editor.folder, oven), 'utf8'), FILES[oven]);
    await editor.close();
  });

  it('fills Chart from a file, and turns a small chart into a sketch', async () => {
    const packet = '{"schema": "grill-route-v1", "route": "WAYFINDER", "destination": "A menu board"}';
    const editor = await openEditor({ folder: scratchRepository({ 'route.json': packet }) });
    await press(await openChart(editor), 'a file');
    await editor.pick('route.json');
    const page = await chartPage(editor);
    await eventually(async () => assert.equal(await field(page, 'Destination').inputValue(), 'A menu board'));
    await fillChart(page, { fog: ['Chalk or screen'] });
    await previewChart(page);
    await press(page, 'Sketch it instead');
    await editor.page.locator('.view-line', { hasText: 'Chalk or screen' }).waitFor();
    await editor.close();
  });

  it('shows the maps of an untrusted workspace, and offers no way to change them', async () => {
    const settings = { 'security.workspace.trust.enabled': true, 'security.workspace.trust.startupPrompt': 'never' };
    const editor = await openEditor({ folder: scratchRepository(FILES), settings });
    await editor.openView();
    await editor.clickRow('Oven');
    const page = await ticketPage(editor, 'Oven');
    await page.getByText('This map is read-only here.').waitFor();
    assert.equal(await page.locator('vscode-button').count(), 0);
    await editor.sideBar.getByRole('button', { name: 'Chart', exact: true, disabled: true }).waitFor();
    await editor.clickRow('Next: Oven');
    assert.equal(
      readFileSync(join(editor.folder, 'docs/tickets/01-oven.md'), 'utf8'),
      FILES['docs/tickets/01-oven.md'],
    );
    await editor.close();
  });
});
