import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { pickAgent, talkingAgent } from '../../support/conversation-steps';
import { openEditor, scratchRepository } from '../../support/editor';
import { LOGIN, openFakePlace } from '../../support/github/place';
import { fill, finishPage, press, ticketPage } from '../../support/ticket-steps';

describe('from a map on GitHub to traced build tickets', () => {
  let place;
  beforeEach(async () => (place = await openFakePlace()));
  afterEach(() => place.close());

  it('writes the spec and its tickets as issues, and follows an answer that a teammate changes', async function () {
    this.timeout(400_000);
    const { shop, github } = place;
    const map = shop.addIssue({ title: 'Bakery', body: '## Destination\n\nOpen a shop.', labels: ['wayfinder:map'] });
    const decided = (title, answer) => {
      const issue = shop.addIssue({ title, labels: ['wayfinder:grilling'], parent: map });
      issue.addComment(`## Resolution\n\n${answer}`);
      issue.close();
      return issue;
    };
    const oven = decided('Choose the oven', 'A gas oven.');
    const menu = decided('Choose the menu', 'Rye only.');
    const build = { title: 'Fit the oven', what_to_build: 'An oven.', criteria: ['It bakes'], decisions: [oven.url] };
    const spec = {
      title: 'The shop',
      body: `## Solution\n\nWe use [the oven](${oven.url}).\n\nSee [the menu](${menu.url}).`,
    };
    const { settings } = talkingAgent([
      { when: 'cut a specification', run: 'propose-tickets', input: { tickets: [build] } },
      { when: 'draft the specification', run: 'propose-spec', input: spec },
    ]);
    const folder = scratchRepository({ 'README.md': '# Shop\n' });
    execFileSync('git', ['remote', 'add', 'origin', `${shop.url}.git`], { cwd: folder });
    const editor = await openEditor({ folder, settings: { ...settings, 'wayfinder.github.host': github.url } });
    const page = editor.webview();
    const startAgent = (heading) => pickAgent(editor, 'Custom command', page.getByRole('heading', { name: heading }));
    await editor.openView();
    await editor.sideBar.getByText('To see the maps in this repository').waitFor();
    await editor.runCommand('Wayfinder: Set GitHub Token');
    await editor.answerInput(`Token for ${new URL(github.url).host}`, github.addUser(LOGIN));

    await editor.clickRow(/^Next: Finish/);
    await finishPage(editor, 'Bakery');
    await fill(page, { Scope: 'One shop', Acceptance: 'It sells a loaf', 'Out of scope': 'none' });
    await press(page, 'Approve and Hand Off');
    await editor.clickDialogButton('Allow');
    await press(page, 'Write Spec');
    await startAgent('Write Spec: Bakery');
    await page.getByRole('region', { name: 'Draft' }).getByText('We use').waitFor();
    await editor.screenshot('github-spec-draft');
    await press(page, 'Write Spec');
    await editor.clickRow('Next: Cut into Tickets');
    await startAgent('Cut into Tickets: Bakery');
    await press(page, 'Write Tickets');

    await editor.row('Trace').getByText('1 gap').waitFor();
    assert.match(shop.titled('Fit the oven').body, /A gas oven\./);
    await editor.clickRow('Trace');
    await ticketPage(editor, 'Trace: Bakery');
    await press(page, 'It needs no ticket');
    await editor.row('Trace').getByText('no gaps').waitFor();

    oven.reopen();
    oven.addComment('## Resolution\n\nA wood oven.');
    oven.close();
    await editor.runCommand('Wayfinder: Refresh');
    await editor.row('Fit the oven').getByText('a decision has changed').waitFor();
    await editor.screenshot('github-trace');
    for (const left of ['1 gap', 'no gap']) {
      await page
        .getByRole('button', { name: /^Bring the citation up to date/ })
        .first()
        .click();
      await editor.clickDialogButton('Apply');
      await page.getByRole('status').getByText(left).waitFor();
    }
    for (const title of ['The shop', 'Fit the oven']) assert.match(shop.titled(title).body, /A wood oven\./);
    await editor.close();
  });
});
