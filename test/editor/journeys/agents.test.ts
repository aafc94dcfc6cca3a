import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { chooseAgentBefore, dispatchToCustomCommand } from '../../support/dispatch-steps';
import { card, mapPage } from '../../support/drawn-maps';
import { eventually, openEditor, scratchRepository } from '../../support/editor';
import { field, fill, press, ticketPage } from '../../support/ticket-steps';

const ticket = (title, type) => `# ${title}\n\nType: ${type}\nStatus: open\n\n## Question\n\nWhat?\n`;
const FILES = {
  '.scratch/bakery/map.md': '# Bakery\n\n## Destination\n\nOpen.\n',
  '.scratch/bakery/issues/01-oven.md': ticket('Choose the oven', 'grilling'),
  '.scratch/bakery/issues/02-rents.md': ticket('Shop rents', 'research'),
};

describe('agents with no daemon', () => {
  let editor, home;
  const runs = () => readFileSync(join(home, 'runs'), 'utf8').trim().split('\n').map(JSON.parse);
  const modesOf = (slug) => runs().flatMap(({ cwd, mode }) => (cwd.endsWith(slug) ? mode : []));
  const ticketText = (name) => readFileSync(join(editor.folder, '.scratch/bakery/issues', name), 'utf8');

  async function open(files = FILES) {
    home = mkdtempSync(join(tmpdir(), 'wayfinder-home-'));
    const command = [process.execPath, resolve('test/support/scripted-agent.cjs'), join(home, 'runs')];
    editor = await openEditor({
      folder: scratchRepository(files),
      viewport: { width: 1280, height: 1100 },
      env: { HOME: home },
      settings: { 'wayfinder.agent.command': command, 'terminal.integrated.gpuAcceleration': 'off' },
    });
    await editor.openView();
  }

  async function onSession(title, command) {
    await editor.runCommand(`Wayfinder: ${command}`);
    await editor.quickInput.getByPlaceholder('Which session?').waitFor();
    await editor.pick(title);
  }

  it('dispatches, takes a person’s answer in a terminal, stops and retries a turn, and cleans up', async function () {
    this.timeout(400_000);
    await open();
    await dispatchToCustomCommand(editor);
    await eventually(async () => assert.deepEqual(await editor.childrenOf('Needs you'), ['Choose the oven']));
    await editor.row('Next: Choose the oven').getByText('waiting for your answer').waitFor();

    await onSession('Choose the oven', 'Open Session');
    await editor.page.locator('.xterm-rows').getByText('Gas or electric?').waitFor();
    await editor.screenshot('agents-terminal');
    const [first, opened] = runs().filter(({ cwd }) => cwd.endsWith('bakery-01'));
    assert.deepEqual([opened.mode, opened.session, opened.prompt], ['open', first.session, undefined]);
    await editor.page.locator('.xterm-helper-textarea').last().pressSequentially('Gas.\n');
    await eventually(() => assert.match(ticketText('01-oven.md'), /Proposed[^]*Gas\./));
    await editor.row('Choose the oven').getByText('proposal to review').waitFor();
    await editor.clickRow('Choose the oven');
    await press(await ticketPage(editor, 'Choose the oven'), 'Accept');
    await eventually(() => assert.match(ticketText('01-oven.md'), /Status: resolved/));
    await editor.row('Closed').waitFor();

    await onSession('Shop rents', 'Show Log');
    await editor.page.getByRole('tab', { name: /turn\.log/ }).waitFor();
    await editor.runCommand('Wayfinder: Show Map');
    const rents = card(await mapPage(editor, 'Bakery'), 'Shop rents');
    await rents.getByText('session running').waitFor();
    await onSession('Shop rents', 'Stop Turn');
    await rents.getByText('session failed').waitFor();
    await eventually(async () => assert.deepEqual(await editor.childrenOf('Needs you'), ['Shop rents']));
    await editor.screenshot('agents-stopped');
    await editor.clickInlineAction('Shop rents', 'Retry Turn');
    // The retried turn hands nothing in, so a reminder follows it.
    await rents.getByText('ended with no result').waitFor();
    assert.deepEqual(modesOf('bakery-02'), ['start', 'resume', 'resume']);

    await editor.runCommand('Wayfinder: Clean Up Worktrees');
    await editor.clickDialogButton('Remove');
    await editor.page.getByText('Removed 1 worktree.').first().waitFor();
    assert.equal(existsSync(first.cwd), false);
    assert.deepEqual(modesOf('bakery-01'), ['start', 'open']);
    await editor.close();
  });

  it('shows a worker that gave up, restores a stashed answer, and says that a rejection must wait', async function () {
    this.timeout(400_000);
    await open({
      '.scratch/bakery/map.md': FILES['.scratch/bakery/map.md'],
      '.scratch/bakery/issues/01-flour.md': ticket('Flour prices', 'research'),
      '.scratch/bakery/issues/02-van.md': ticket('Van hire', 'research'),
      '.scratch/bakery/issues/03-yeast.md': ticket('Yeast prices', 'research'),
    });
    const git = (...args) =>
      execFileSync('git', ['-c', 'user.name=A', '-c', 'user.email=a@example.com', ...args], { cwd: editor.folder });
    const status = (text) => editor.statusBar.getByText(`Dispatch: ${text}`);
    await dispatchToCustomCommand(editor);
    await status('3 need you').click();
    await editor.quickInput.getByText('Its turn ended with no result').waitFor();
    await editor.screenshot('agents-needs-you');
    assert.deepEqual(modesOf('bakery-02'), ['start', 'resume']);
    await editor.pick('Van hire');
    await editor.pick('Retry Turn');
    await eventually(() => assert.deepEqual(modesOf('bakery-02'), ['start', 'resume', 'resume']));

    git('commit', '-m', 'Claim', '--', '.scratch/bakery/issues/02-van.md', '.scratch/bakery/issues/03-yeast.md');
    await editor.clickRow('Flour prices');
    let page = await ticketPage(editor, 'Flour prices');
    await fill(page, { 'I have inspected the sources': true });
    await press(page, 'Accept');
    await editor.row('Closed').waitFor();
    git('stash');
    await editor.row('Flour prices').getByText('went back in git').waitFor();
    await editor.clickRow('Flour prices');
    await editor.quickInput.getByText('Run It Again').waitFor();
    await editor.screenshot('agents-rewound');
    assert.doesNotMatch(ticketText('01-flour.md'), /twelve/);
    await editor.pick('Restore It');
    await eventually(() => assert.match(ticketText('01-flour.md'), /Status: resolved[^]*A sack costs twelve/));
    await status('2 need you').click();
    await editor.pick(/Turn Dispatch Off/);
    await status('off, 2 need you').waitFor();

    await editor.clickRow('Yeast prices');
    page = await ticketPage(editor, 'Yeast prices');
    await press(page, 'Reject');
    await field(page, 'Why it is rejected').fill('That is flour.');
    await press(page, 'Reject Proposal');
    await editor.notification('its worker has not been told yet. Dispatch is off').waitFor();
    git('switch', '-c', 'other');
    await status('off, 1 needs you').click();
    await editor.pick(/Turn Dispatch On/);
    await editor.pick(/Keep It on/);
    await editor.row(/^Dispatch is for the branch/).waitFor();
    git('switch', '-');
    await eventually(() => assert.match(runs().at(-1).prompt, /That is flour/));
    assert.deepEqual(modesOf('bakery-01'), ['start']);
    await editor.close();
  });

  it('claims a ticket for an agent in a terminal, and writes a client’s configuration', async function () {
    this.timeout(300_000);
    await open();
    const greeting = editor.page.locator('.xterm-rows').getByText('Gas or electric?');
    await editor.clickContextMenu('Choose the oven', 'Work on This with Agent');
    await chooseAgentBefore(editor, greeting);
    await greeting.waitFor();
    const [{ mode, cwd, prompt }] = runs();
    assert.deepEqual([mode, cwd], ['interactive', editor.folder]);
    assert.ok(ticketText('01-oven.md').includes(/"token":"([^"]+)"/.exec(prompt)[1]));

    await editor.clickContextMenu('Shop rents', 'Copy Prompt');
    await editor.statusBar.getByText('Prompt copied').waitFor();
    await editor.runCommand('Wayfinder: Connect an Agent');
    await editor.pick('Gemini CLI');
    await editor.clickNotificationButton('This belongs in', 'Write It');
    await editor.clickNotificationButton('from its next start', 'Tell My Skills Too');
    await editor.page.getByRole('tab', { name: /issue-tracker\.md/ }).waitFor();
    await editor.screenshot('agents-connect');
    const { command, args } = JSON.parse(readFileSync(join(home, '.gemini/settings.json'), 'utf8')).mcpServers
      .wayfinder;
    assert.deepEqual([existsSync(command), args], [true, ['mcp']]);
    await editor.close();
  });
});
