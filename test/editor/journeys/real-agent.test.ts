import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { startRealAgent } from '../../support/agents/real-agent';
import { conversationIn, option, pickAgent, talkItThrough } from '../../support/conversation-steps';
import { eventually, openEditor, scratchRepository } from '../../support/editor';
import { advance, fill, press, ticketPage } from '../../support/ticket-steps';

const SENTENCE = 'Open a $(second) shop by spring';
const CONSTRAINT = 'The oven must never draw more than 40 kW.';
const PLAN = {
  name: 'Second shop',
  destination: 'A second shop opens.',
  tickets: [
    { title: 'Choose the oven', question: 'Which oven?', type: 'DECISION' },
    { title: 'Count footfall', question: 'How many pass the site?', type: 'EVIDENCE' },
  ],
};
const RESULT = {
  kind: 'decision',
  value: 'A gas oven with two decks.',
  owner: 'the user',
  rationale: 'It is cheaper to run.',
  constraints: CONSTRAINT,
  follow_ups: {
    tickets: [{ title: 'Size the flue', question: 'How wide must it be?', type: 'EVIDENCE' }],
    fog: ['Who bakes at night'],
  },
};
const asking = (question, ...labels) => ({
  question,
  options: labels.map((label) => ({ label })),
  recommended: labels[0],
});

describe('a real opencode with a scripted model', () => {
  it('charts from a sentence, talks a ticket through, and tells the next worker its constraint', async function () {
    this.timeout(400_000);
    const folder = scratchRepository({ 'README.md': '# Bakery\n' });
    const agent = await startRealAgent(dirname(folder), ({ prompt }, calls) => {
      if (prompt.includes('wants to chart'))
        return [calls.wayfinder('propose_map', { plan: JSON.stringify(PLAN) }), 'Here.'];
      if (prompt.includes('wants to talk through'))
        return [calls.ask(asking('Which fuel?', 'Gas', 'Electric')), 'Over to you.'];
      if (prompt.includes('Which fuel?') && prompt.includes('The person answers'))
        return [
          calls.write(join(folder, 'notes.md'), 'Gas.'),
          calls.ask(asking('How large?', 'One deck', 'Two decks')),
        ];
      if (prompt.includes('That was not allowed')) return [calls.ask(asking('How large?', 'One deck', 'Two decks'))];
      return prompt.includes('The person answers') ? [calls.resolve(RESULT), 'I have proposed it.'] : ['I will look.'];
    });
    // The editor takes its PATH from a login shell.
    writeFileSync(join(agent.env.HOME, '.profile'), `PATH='${agent.env.PATH}'\n`);
    // The editor's notice about opencode's own port would cover the page.
    const settings = { 'remote.autoForwardPorts': false };
    try {
      const editor = await openEditor({ folder, env: agent.env, settings, viewport: { width: 1280, height: 1100 } });
      await editor.openView();
      await editor.sideBar.getByRole('button', { name: 'Chart with Agent' }).click();
      await pickAgent(editor, 'opencode', editor.quickInput.getByText('What is the effort'));
      await editor.answerInput('What is the effort', SENTENCE);
      let page = editor.webview();
      await conversationIn(page).waitFor();
      // Each turn starts the agent anew.
      editor.page.context().setDefaultTimeout(90_000);
      await editor.screenshot('chart-interview');
      await page.getByRole('heading', { name: 'Preview: Second shop' }).waitFor();
      await editor.screenshot('chart-plan');
      assert.ok(agent.model.requests[0].prompt.includes(SENTENCE));
      assert.deepEqual(readdirSync(folder).sort(), ['.git', 'README.md']);
      await press(page, 'Chart');
      await editor.notification('1 evidence ticket could be worked by agents now.').waitFor();

      page = await advance(editor, 'Choose the oven');
      await talkItThrough(editor, page, 'opencode');
      await option(page, 'Gas').click();
      await page.getByRole('group', { name: 'Request for permission' }).getByText('notes.md').first().waitFor();
      await editor.row('Choose the oven').getByText('waiting for your permission').waitFor();
      await editor.screenshot('conversation-permission');
      await press(page, 'Refuse');
      await option(page, 'Two decks').waitFor();
      await editor.reload();
      page = await ticketPage(editor, 'Choose the oven');
      await option(page, 'Two decks').click();
      await fill(page, { 'Size the flue': true });
      await editor.screenshot('conversation-follow-ups');
      await press(page, 'Accept');
      await page.locator('.result').getByText('Size the flue').first().waitFor();
      assert.equal(existsSync(join(folder, 'notes.md')), false);
      const map = execFileSync('git', ['ls-files', '--others', '*map.md'], { cwd: folder, encoding: 'utf8' }).trim();
      assert.doesNotMatch(readFileSync(join(folder, map), 'utf8'), /bakes at night/);
      const answers = agent.model.requests.at(-1).prompts.filter((text) => text.includes('The person answers'));
      assert.equal(answers.length, 2);

      await editor.clickContextMenu('Size the flue', 'Start Session');
      await pickAgent(editor, 'opencode', editor.quickInput.getByPlaceholder('What may workers do'));
      await editor.pick('Read, and search the web');
      await editor.pick('Unattended tickets only');
      await editor.pick('No, I verify it');
      await editor.pick('Use Wayfinder’s built-in instructions');
      const isWorker = ({ prompt }) => prompt.startsWith('You are working one EVIDENCE');
      await eventually(() => assert.ok(agent.model.requests.find(isWorker)?.prompt.includes(CONSTRAINT)), 90_000);
      await editor.close();
    } finally {
      await agent.close();
    }
  });
});
