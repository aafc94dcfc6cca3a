import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LocalTracker } from '../../../src/trackers/local/local-tracker';
import { outcomeSchema } from '../../../src/model/outcome';
import { claimTicket, concludeTicket, reopenTicket } from '../../support/operations';
import { eventually, openEditor, scratchRepository } from '../../support/editor';
import { advance, field, fill, press, ticketPage } from '../../support/ticket-steps';

const ticket = (title, type, question = 'Which?', blockers = 'none') =>
  `# ${title}\n\nType: ${type}\nStatus: open\nBlocked by: ${blockers}\n\n## Question\n\n${question}\n`;

async function openEffort(tickets, others = {}) {
  const files = Object.entries(tickets).map(([name, text]) => [`.scratch/bakery/issues/${name}.md`, text]);
  const folder = scratchRepository({
    '.scratch/bakery/map.md': '# Bakery\n\n## Destination\n\nOpen.\n',
    ...Object.fromEntries(files),
    ...others,
  });
  const editor = await openEditor({ folder });
  await editor.openView();
  const path = (name) => join(folder, `.scratch/bakery/issues/${name}.md`);
  return {
    editor,
    path,
    read: (name) => readFileSync(path(name), 'utf8'),
    tracker: new LocalTracker(join(folder, '.scratch/bakery')),
  };
}

describe('the ticket editor', () => {
  it('keeps a half-typed answer through closing, a reload, renames and an outside change', async () => {
    const { editor, path, read } = await openEffort({ '01-oven': ticket('Oven', 'grilling') });
    let page = await advance(editor, 'Oven');
    await field(page, 'Decision').fill('Gas, because');
    await press(page, 'Resolve');
    await page.getByText('Say why.').waitFor();
    await editor.runCommand('View: Close Editor');
    renameSync(path('01-oven'), path('02-oven'));
    await eventually(async () => assert.match(await editor.tooltipOf('Oven'), /\b02\b/));
    await editor.clickRow('Oven');
    page = await ticketPage(editor, 'Oven');
    assert.equal(await field(page, 'Decision').inputValue(), 'Gas, because');

    await editor.reload();
    page = await ticketPage(editor, 'Oven');
    renameSync(path('02-oven'), path('01-oven'));
    await page.locator('.facts', { hasText: '01' }).waitFor();
    writeFileSync(path('01-oven'), read('01-oven').replace('Which?', 'Gas or *wood*?'));
    await page.locator('em', { hasText: 'wood' }).waitFor();
    assert.equal(await field(page, 'Decision').inputValue(), 'Gas, because');
    await press(page, 'I have read it again');
    writeFileSync(path('01-oven'), read('01-oven').replace('# Oven', '# The oven').replace('Gas or *', 'Gas or\n*'));
    await ticketPage(editor, 'The oven');
    assert.equal(await page.getByText('I have read it again').count(), 0);

    writeFileSync(
      path('01-oven'),
      read('01-oven').replace(/^Claim: .*/m, 'Claim: rival 2026-01-01T00:00:00Z abcdef123456'),
    );
    await page.getByRole('region', { name: 'Unsent draft' }).getByText('Gas, because').waitFor();
    await press(page, 'Take over');
    await editor.clickDialogButton('Take Over');
    await fill(page, { Why: 'It is cheaper.' });
    await field(page, 'Why').press('Control+Enter');
    await eventually(() =>
      assert.match(read('01-oven'), /Status: resolved[^]*Gas or\n\*wood\*[^]*## Answer\n\nGas, because\n/),
    );
    await editor.close();
  });

  it('opens a ticket whose draft is damaged, and offers the draft’s text', async () => {
    const { editor } = await openEffort({ '01-oven': ticket('Oven', 'grilling') });
    await field(await advance(editor, 'Oven'), 'Decision').fill('Gas, because');
    const drafts = join(editor.globalStorage, 'drafts');
    const stored = () =>
      join(
        drafts,
        readdirSync(drafts).find((name) => name.endsWith('.json')),
      );
    await eventually(() => assert.match(readFileSync(stored(), 'utf8'), /Gas, because/));
    await editor.runCommand('View: Close Editor');
    writeFileSync(stored(), readFileSync(stored(), 'utf8').slice(0, -1));
    await editor.clickRow('Oven');
    assert.equal(await field(await ticketPage(editor, 'Oven'), 'Decision').inputValue(), '');
    await editor.page.getByRole('button', { name: 'Open File' }).click();
    await editor.page.locator('.view-lines', { hasText: /Gas,\sbecause/ }).waitFor();
    await editor.close();
  });

  it('opens from the Markdown file, edits the ticket, and refuses a cycle', async () => {
    const { editor, read } = await openEffort({
      '01-oven': ticket('Oven', 'grilling'),
      '02-site': ticket('Site', 'grilling', 'See [the oven](01-oven.md).', '01'),
      '03-mill': ticket('Mill', 'task'),
    });
    await editor.clickContextMenu('Site', 'Open Source');
    await editor.page.locator('.editor-actions').getByRole('button', { name: 'Open Ticket' }).click();
    await (await ticketPage(editor, 'Site')).getByRole('link', { name: 'the oven' }).click();
    const page = await ticketPage(editor, 'Oven');
    await press(page, 'Edit ticket');
    assert.ok(await page.getByRole('checkbox', { name: 'Site (would make a cycle)' }).isDisabled());
    await fill(page, {
      Title: 'Oven prices',
      Question: 'What do they cost?',
      Type: { choose: 'EVIDENCE' },
      Mill: true,
    });
    await editor.screenshot('ticket-edit');
    await press(page, 'Save');
    await eventually(() =>
      assert.equal(read('01-oven'), ticket('Oven prices', 'research', 'What do they cost?', '03')),
    );
    await editor.close();
  });

  it('accepts, edits and rejects an agent’s proposals', async () => {
    const { editor, path, read, tracker } = await openEffort({
      '01-oven': ticket('Oven', 'grilling'),
      '02-site': ticket('Site', 'grilling'),
    });
    const propose = (handle, token, value) =>
      concludeTicket(
        tracker,
        { handle, by: { token }, actor: { kind: 'agent', name: 'agent' } },
        outcomeSchema.parse({ kind: 'decision', value, owner: 'the user', rationale: 'Cheap.' }),
      );
    const oven = await claimTicket(tracker, 'agent', '01');
    await propose('01', oven.token, 'Wood.');
    await propose('02', (await claimTicket(tracker, 'agent', '02')).token, 'The square.');
    await eventually(async () => assert.deepEqual(await editor.childrenOf('Needs you'), ['Oven', 'Site']));

    await editor.clickRow('Oven');
    let page = await ticketPage(editor, 'Oven');
    await editor.screenshot('ticket-proposal');
    await press(page, 'Reject');
    await field(page, 'Why it is rejected').fill('Too smoky.');
    await press(page, 'Reject Proposal');
    await eventually(() => assert.match(read('01-oven'), /Status: claimed[^]*Rejected proposal[^]*Too smoky/));
    await propose('01', oven.token, 'Gas.');
    await press(page, 'Accept');
    await eventually(() => assert.match(read('01-oven'), /Status: resolved[^]*## Answer\n\nGas\./));

    await page.getByText('“Oven” is resolved.').waitFor();
    await reopenTicket(tracker, '01');
    await page.locator('.result').waitFor({ state: 'detached' });

    await editor.clickRow('Site');
    page = await ticketPage(editor, 'Site');
    await press(page, 'Edit');
    await field(page, 'Decision').fill('The corner of the square.');
    await press(page, 'Back to the Proposal');
    await press(page, 'Edit');
    await eventually(async () => assert.equal(await field(page, 'Decision').inputValue(), 'The square.'));
    await press(page, 'Put It Back');
    await page.getByRole('region', { name: 'Replaced draft' }).getByText('The square.', { exact: true }).waitFor();
    await press(page, 'Discard');

    writeFileSync(path('02-site'), read('02-site').replace('Cheap.', '""'));
    await press(page.getByRole('region', { name: 'Proposal' }), 'Accept');
    await page.getByText('Say why.').waitFor();
    await press(page, 'Put It Back');
    await press(page, 'Resolve');
    await eventually(() =>
      assert.match(read('02-site'), /Status: resolved[^]*## Answer\n\nThe corner of the square\./),
    );
    await editor.close();
  });

  it('fills a form from a pasted packet, and runs a prototype only after showing the command', async () => {
    const { editor, read } = await openEffort(
      { '01-till': ticket('Till', 'prototype') },
      { 'till.html': '<p>Till</p>' },
    );
    const page = await advance(editor, 'Till');
    const packet = (handle) =>
      `Here it is:\n\n\`\`\`yaml\nschema: wayfinder-prototype-v1\noutcome: RESOLVED\nticket_handle: ${handle}\nbranch: UI\nartifact_handle: till.html\n` +
      'run_command_or_url: touch ran.txt\nsmoke_verification: passed\nhuman_owner: the owner\nhuman_reaction: Quick to use.\naccepted_decision: One screen.\n```\n';
    await editor.writeClipboard(packet('issues/09-other.md'));
    await press(page, 'Paste a packet');
    await page.getByText(/The packet is for “issues\/09-other.md”/).waitFor();
    const prose = 'It wrote a wayfinder-prototype-v1 packet, schema: wayfinder-prototype-v1.';
    await editor.writeClipboard(prose);
    await field(page, 'Reaction').press('Control+V');
    await eventually(async () => assert.equal(await field(page, 'Reaction').inputValue(), prose));
    await editor.writeClipboard(packet('issues/08-other.md'));
    await field(page, 'Reaction').press('Control+V');
    await page.getByText(/The packet is for “issues\/08-other.md”/).waitFor();
    assert.equal(await field(page, 'Reaction').inputValue(), prose);
    await editor.screenshot('ticket-packet-refused');
    await press(page, 'Paste it as text');
    const typed = `${prose}\n\n${packet('issues/08-other.md')}`;
    await eventually(async () => assert.equal(await field(page, 'Reaction').inputValue(), typed));

    await editor.writeClipboard(packet('issues/01-till.md'));
    await field(page, 'Reaction').press('Control+V');
    await eventually(async () => assert.equal(await field(page, 'Decision').inputValue(), 'One screen.'));
    await editor.screenshot('ticket-prototype');
    await editor.runCommand('View: Close Editor');
    await editor.clickRow('Till');
    await press(page, 'Put It Back');
    await eventually(async () => assert.equal(await field(page, 'Reaction').inputValue(), typed));
    await press(page, 'Put It Back');
    const replaced = page.getByRole('region', { name: 'Replaced draft' });
    await replaced.getByText(prose).scrollIntoViewIfNeeded();
    await editor.screenshot('ticket-replaced');
    await press(replaced, 'Discard');
    await replaced.waitFor({ state: 'detached' });

    await page.getByRole('button', { name: 'Run' }).click();
    await editor.dialog.getByText('touch ran.txt').waitFor();
    assert.ok(!existsSync(join(editor.folder, 'ran.txt')));
    await editor.clickDialogButton('Run');
    await eventually(() => assert.ok(existsSync(join(editor.folder, 'ran.txt'))));
    await press(page, 'Resolve');
    await eventually(() => assert.match(read('01-till'), /Status: resolved[^]*persistence: confirmed/));
    await editor.close();
  });

  it('shows markup in a ticket as text, in the editor, tree, tooltip and report', async () => {
    const title = '<img src=x onerror=alert(1)> $(bug)';
    const question =
      '<script>document.title="x"</script>\n\n[a](javascript:alert(1)) [b](command:workbench.action.quit) ![c](http://127.0.0.1:9/c.png) $(bug)';
    const { editor } = await openEffort({ '01-odd': ticket(title, 'grilling', question) });
    const markup = 'img, script:not([nonce]), a[href], .codicon-bug';
    assert.equal(await editor.row(title).locator(markup).count(), 0);
    const tip = await editor.tooltipOf(title);
    for (const text of [title, '<script>']) assert.ok(tip.includes(text), tip);
    assert.equal(await editor.page.locator('.workbench-hover:visible').locator(markup).count(), 0);

    await editor.clickRow(title);
    const page = await ticketPage(editor, title);
    const shown = await page.locator('.markdown').innerText();
    for (const text of ['<script>document', '[a](javascript:alert(1))', '[b](command:workbench.action.quit)', '$(bug)'])
      assert.ok(shown.includes(text), shown);
    assert.equal(await page.locator('main').locator(markup).count(), 0);

    await editor.runCommand('Wayfinder: Assess');
    await editor.webview().getByRole('heading', { name: 'Frontier' }).waitFor();
    await editor.webview().getByRole('button', { name: title, exact: true }).waitFor();
    assert.equal(await editor.webview().locator('main').locator(markup).count(), 0);
    await editor.close();
  });
});
