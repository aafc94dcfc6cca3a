import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { chooseAgentBefore, dispatchToCustomCommand } from '../../support/dispatch-steps';
import { card, mapPage } from '../../support/drawn-maps';
import { eventually, openEditor, scratchRepository } from '../../support/editor';
import { press, ticketPage } from '../../support/ticket-steps';

const ticket = (title, type) => `# ${title}\n\nType: ${type}\nStatus: open\n\n## Question\n\nWhat?\n`;
const FILES = {
  '.scratch/bakery/map.md': '# Bakery\n\n## Destination\n\nOpen.\n',
  '.scratch/bakery/issues/01-oven.md': ticket('Choose the oven', 'grilling'),
  '.scratch/bakery/issues/02-rents.md': ticket('Shop rents', 'research'),
};
const PLAN = {
  name: 'Second shop',
  destination: 'A site is chosen.',
  acceptor: 'Example User',
  scope: ['The site'],
  acceptance: ['A lease can be signed'],
  tickets: [
    { title: 'Count footfall', question: 'How many pass each site?', type: 'EVIDENCE' },
    { title: 'Choose the site', question: 'Which site?', type: 'DECISION', blockers: ['Count footfall'] },
  ],
};

describe('agents with no daemon', () => {
  let editor, home;
  const runs = () => readFileSync(join(home, 'runs'), 'utf8').trim().split('\n').map(JSON.parse);
  const modesOf = (slug) => runs().flatMap(({ cwd, mode }) => (cwd.endsWith(slug) ? mode : []));
  const ticketText = (name) => readFileSync(join(editor.folder, '.scratch/bakery/issues', name), 'utf8');

  async function open() {
    home = mkdtempSync(join(tmpdir(), 'wayfinder-home-'));
    const command = [process.execPath, resolve('test/support/scripted-agent.cjs'), join(home, 'runs')];
    editor = await openEditor({
      folder: scratchRepository(FILES),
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
    await eventually(() => assert.deepEqual(modesOf('bakery-02'), ['start', 'resume']));

    await editor.runCommand('Wayfinder: Clean Up Worktrees');
    await editor.clickDialogButton('Remove');
    await editor.page.getByText('Removed 1 worktree.').first().waitFor();
    assert.equal(existsSync(first.cwd), false);
    assert.deepEqual(modesOf('bakery-01'), ['start', 'open']);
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
    await editor.runCommand('Wayfinder: Chart with Agent');
    await chooseAgentBefore(editor, editor.quickInput.getByText('What is the effort'));
    await editor.answerInput('What is the effort', 'Open a $(second) shop');
    await eventually(() => assert.match(runs()[1].prompt, /Open a \$\(second\) shop/));

    execFileSync(runs()[1].server.command, ['chart'], { cwd: editor.folder, input: JSON.stringify(PLAN) });
    await editor.page.getByText('1 evidence ticket could be worked by agents now.').first().waitFor();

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
