import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { seriousViolations } from '../../support/accessibility';
import { conversationIn, option, questionIn, talkingAgent, talkItThrough } from '../../support/conversation-steps';
import { eventually, openEditor, scratchRepository } from '../../support/editor';
import { advance, field, fill, press, ticketPage } from '../../support/ticket-steps';

const ticket = (title, type, more = '') =>
  `# ${title}\n\nType: ${type}\nStatus: open\n${more}\n## Question\n\n${title}?\n`;
const FILES = {
  '.scratch/bakery/map.md': '# Bakery\n\n## Destination\n\nOpen.\n',
  '.scratch/bakery/issues/01-sign.md': ticket('Try the sign', 'prototype'),
  '.scratch/bakery/issues/02-oven.md': ticket('Choose the oven', 'grilling'),
  '.scratch/bakery/issues/03-menu.md': ticket('Choose the menu', 'grilling', 'Blocked by: 02\n'),
};
const FUEL = {
  question: 'Which **fuel** should the oven use? <img src=x onerror="document.title=1">',
  options: [
    { label: 'Gas', detail: 'Cheaper to run, and needs a flue.' },
    { label: 'Electric', detail: 'Fits the present wiring.' },
  ],
  recommended: 'Electric',
};
const decision = (value) => ({ kind: 'decision', value, owner: 'the user', rationale: 'It suits the shop.' });
const OVEN = [
  { when: 'I reject', run: 'resolve', input: decision('A gas oven with two decks.') },
  { when: 'Two decks', run: 'resolve', input: decision('A gas oven.') },
  { when: 'Think harder', say: 'Thinking it over.', hangs: true },
  { when: 'The person answers', run: 'ask', input: { question: 'How large?', options: ['One deck', 'Two decks'] } },
  { when: 'talk through one DECISION', say: 'I have read the lease.', run: 'ask', input: FUEL },
];

describe('a conversation in the ticket editor', () => {
  const textOf = (editor, name) => readFileSync(join(editor.folder, '.scratch/bakery/issues', name), 'utf8');

  it('asks, takes each answer once from two windows, and keeps the person’s words', async function () {
    this.timeout(300_000);
    const agent = talkingAgent(OVEN);
    const options = { folder: scratchRepository(FILES), settings: agent.settings };
    const editor = await openEditor({ ...options, viewport: { width: 1280, height: 1000 } });
    await editor.openView();
    let page = await advance(editor, 'Choose the oven');
    await field(page, 'Decision').waitFor();
    await talkItThrough(editor, page);
    await option(page, 'Electric').getByText('Recommended').waitFor();
    await conversationIn(page).getByText('I have read the lease.').waitFor();
    await questionIn(page).getByText('<img src=x').waitFor();
    assert.equal(await page.locator('img, .option:focus').count(), 0);
    await editor.row('Choose the oven').getByText('has a question').waitFor();
    await fill(page, { 'In your own words': 'Never above 40 kW # by the lease' });
    await editor.screenshot('conversation-question');
    assert.deepEqual(await seriousViolations(page), []);

    await editor.reload();
    page = await ticketPage(editor, 'Choose the oven');
    await eventually(async () => assert.match(await field(page, 'In your own words').inputValue(), /40 kW/));
    const other = await openEditor({ ...options, theme: 'light', viewport: { width: 520, height: 900 } });
    await other.runCommand('Wayfinder: Answer Next');
    const otherPage = await ticketPage(other, 'Choose the oven');
    await option(otherPage, 'Gas').waitFor();
    await other.screenshot('conversation-narrow');
    assert.deepEqual(await seriousViolations(otherPage), []);
    await option(page, 'Gas').click();
    await option(otherPage, 'Two decks').waitFor();
    await other.close();

    await questionIn(page).press('2');
    await page.getByRole('region', { name: 'Proposal' }).getByText('A gas oven.').waitFor();
    await conversationIn(page).getByText('is idle').waitFor();
    await fill(page, { 'In your own words': 'Think harder, privately.' });
    await field(page, 'In your own words').press('Enter');
    await conversationIn(page).getByText('Thinking it over.').waitFor();
    await press(page, 'Stop Turn');
    await conversationIn(page).getByText('You stopped its turn.').waitFor();
    await press(page, 'Reject');
    await fill(page, { 'Why it is rejected': 'Say how many.' });
    await press(page, 'Reject Proposal');
    await page.getByRole('region', { name: 'Proposal' }).getByText('with two decks').waitFor();
    await editor.screenshot('conversation-proposal');
    await press(page, 'Accept');
    await page.locator('.result').waitFor();

    const text = textOf(editor, '02-oven.md');
    assert.match(text, /Status: resolved[^]*fuel[^]*Gas[^]*Never above 40 kW # by the lease[^]*How large[^]*Two decks/);
    assert.doesNotMatch(text, /privately|read the lease|Thinking/);
    const runs = agent.runs();
    assert.deepEqual(
      runs.map(({ mode }) => mode),
      ['start', 'resume', 'resume', 'resume', 'resume'],
    );
    assert.equal(new Set(runs.map(({ session }) => session)).size, 1);
  });

  it('tries a prototype with no network, opens its evidence, and goes through what waits', async function () {
    this.timeout(300_000);
    const reached = [];
    const server = createServer((request, response) => {
      reached.push(request.url);
      response.end();
    }).listen(0, '127.0.0.1');
    await once(server, 'listening');
    const url = `http://127.0.0.1:${server.address().port}`;
    const prototype = {
      schema: 'wayfinder-prototype-v1',
      outcome: 'RESOLVED',
      branch: 'UI',
      artifact_handle: 'sketches/sign.html',
      run_command_or_url: 'Open it',
      smoke_verification: 'passed',
      human_owner: 'the user',
      human_reaction: 'Clear.',
      accepted_decision: 'Keep it.',
      constraints_and_negative_requirements: ['No neon'],
    };
    const agent = talkingAgent([...OVEN, { when: 'talk through one PROTOTYPE', run: 'resolve', input: prototype }]);
    const folder = scratchRepository({
      ...FILES,
      'sketches/sign.html': `<h1>Fresh bread</h1><img src="${url}/image"><p></p><button>Leave</button><script src="sign.js"></script>`,
      'sketches/sign.js': `
        const attempt = (act) => Promise.resolve().then(act).then(() => 'allowed', () => 'refused');
        Promise.all([() => fetch('${url}/fetch', { mode: 'no-cors' }), () => parent.document.title, () => acquireVsCodeApi()].map(attempt))
          .then((results) => (document.querySelector('p').textContent = results.join()));
        document.querySelector('button').onclick = () => (location.href = '${url}/leave');`,
    });
    try {
      const editor = await openEditor({ folder, settings: agent.settings, theme: 'high-contrast' });
      await editor.openView();
      for (const title of ['Choose the oven', 'Try the sign']) {
        await editor.clickRow(title);
        await talkItThrough(editor, await ticketPage(editor, title));
      }
      await editor.row('Try the sign').getByText('proposal to review').waitFor();
      await editor.runCommand('Wayfinder: Answer Next');
      let page = await ticketPage(editor, 'Choose the oven');
      await option(page, 'Gas').waitFor();
      await editor.screenshot('conversation-high-contrast');
      assert.deepEqual(await seriousViolations(page), []);
      await press(page, 'Answer Next (1 other waits)');

      page = await ticketPage(editor, 'Try the sign');
      await press(page, 'Try It');
      const frame = editor.webview(1).frameLocator('iframe[title=Prototype]');
      await frame.getByText('refused,refused,refused').waitFor();
      await editor.screenshot('conversation-prototype');
      await frame.getByRole('button').click();
      await press(page, 'sketches/sign.html');
      await editor.page.locator('.monaco-editor').getByText('Fresh bread').waitFor();
      assert.deepEqual(reached, []);
    } finally {
      server.close();
    }
  });
});
