// The route of docs/tutorial.md.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { seriousViolations } from '../../support/accessibility';
import { option, pickAgent, talkingAgent, talkItThrough } from '../../support/conversation-steps';
import { eventually, openEditor, scratchRepository } from '../../support/editor';
import { fill, finishPage, press, ticketPage } from '../../support/ticket-steps';

const FOLDER = '.hermes/wayfinder/tool-library';
const [LENGTH, DEPOSIT] = ['Choose the loan length', 'Decide on deposits'];
const [NO_RENEWAL, NO_CARDS] = ['A reserved tool is never renewed.', 'Card details are never stored.'];
const decision = (title, question) => ({ title, question, type: 'DECISION' });
const STEPS = [
  {
    when: 'wants to chart',
    run: 'propose-map',
    input: {
      name: 'Tool library',
      destination: 'A spec for lending tools to neighbours.',
      tickets: [decision(LENGTH, 'How long is a loan?'), decision(DEPOSIT, 'Is there a deposit?')],
    },
  },
  {
    when: 'The person answers',
    run: 'resolve',
    input: {
      kind: 'decision',
      value: 'One week.',
      owner: 'the user',
      rationale: 'Jobs are short.',
      constraints: NO_RENEWAL,
    },
  },
  { when: 'talk through', run: 'ask', input: { question: 'How long?', options: ['One week', 'One month'] } },
  {
    when: 'cut a specification',
    run: 'propose-tickets',
    input: {
      tickets: [
        {
          title: 'Borrow a tool',
          what_to_build: 'A loan form.',
          criteria: ['It shows the due date'],
          decisions: [LENGTH],
        },
        {
          title: 'Return a tool',
          what_to_build: 'A return form.',
          criteria: ['It ends the loan'],
          blockers: ['Borrow a tool'],
        },
      ],
    },
  },
  {
    when: 'draft the specification',
    run: 'propose-spec',
    input: {
      title: 'Lending tools',
      body: `## Solution\n\nA [loan](tickets/T1.md) lasts a week. ${NO_RENEWAL}\n\nThere is no [deposit](tickets/T2.md).`,
    },
  },
];

describe('from one sentence to traced build tickets', () => {
  it('carries each decision, and warns wherever one that changed was cited', async function () {
    this.timeout(400_000);
    const agent = talkingAgent(STEPS);
    const folder = scratchRepository({ 'README.md': '# Shed\n' });
    const editor = await openEditor({ folder, settings: agent.settings, viewport: { width: 1280, height: 1100 } });
    const read = (name) => readFileSync(join(folder, FOLDER, name), 'utf8');
    const page = editor.webview();
    const startAgent = (heading) => pickAgent(editor, 'Custom command', page.getByRole('heading', { name: heading }));
    await editor.openView();
    await editor.sideBar.getByRole('button', { name: 'Chart with Agent' }).click();
    await pickAgent(editor, 'Custom command', editor.quickInput.getByText('What is the effort'));
    await editor.answerInput('What is the effort', 'Let neighbours borrow our tools');
    await press(page, 'Chart');

    await editor.clickRow(`Next: ${LENGTH}`);
    await talkItThrough(editor, await ticketPage(editor, LENGTH));
    await option(page, 'One week').click();
    await press(page, 'Accept');
    await press(page, `Advance “${DEPOSIT}”.`);
    await ticketPage(editor, DEPOSIT);
    await page.getByText('More detail').click();
    await fill(page, { Decision: 'No deposit.', Why: 'We know each other.', Constraints: NO_CARDS });
    await press(page, 'Resolve');

    await editor.clickRow(/^Next: Finish/);
    await finishPage(editor, 'Tool library');
    await fill(page, { Scope: 'Hand tools', Acceptance: 'A neighbour borrows a drill', 'Out of scope': 'none' });
    await press(page, 'Approve and Hand Off');
    await press(page, 'Write Spec');
    await startAgent('Write Spec: Tool library');
    await page.getByText('Gaps in this draft').waitFor();
    assert.ok(agent.runs().at(-1).prompt.includes(NO_CARDS));
    await editor.screenshot('route-spec-draft');
    await press(page, 'Write Spec');
    await editor.clickRow('Next: Cut into Tickets');
    await startAgent('Cut into Tickets: Tool library');
    await press(page, 'Write Tickets');

    await editor.row('Trace').getByText('2 gaps').waitFor();
    await editor.clickRow('Trace');
    await ticketPage(editor, 'Trace: Tool library');
    await editor.screenshot('route-trace');
    await page.getByRole('button', { name: /^Quote/ }).click();
    await editor.clickDialogButton('Apply');
    await editor.row('Trace').getByText('1 gap').waitFor();
    await press(page, 'It needs no ticket');
    await editor.row('Trace').getByText('no gaps').waitFor();
    assert.ok(read('spec.md').includes(NO_CARDS));

    await press(page, LENGTH);
    await press(await ticketPage(editor, LENGTH), 'Reopen');
    await editor.clickDialogButton('Reopen');
    await press(page, 'Claim and Answer');
    await fill(page, { Decision: 'Two weeks.', Why: 'Weekends get rained off.' });
    await press(page, 'Keep them');
    await press(page, 'Resolve');
    await page.locator('.result').waitFor();
    await editor.row('Borrow a tool').getByText('a decision has changed').waitFor();
    await editor.clickRow('Borrow a tool');
    await ticketPage(editor, 'Borrow a tool');
    await page.getByRole('region', { name: 'Decisions that bind it' }).getByText('Two weeks.').waitFor();
    await page.getByRole('region', { name: 'Decisions that bind it' }).getByText(NO_RENEWAL).waitFor();
    await editor.screenshot('route-stale-ticket');
    assert.deepEqual(await seriousViolations(page), []);
    await press(page, 'Show Trace');
    for (const left of ['1 gap', 'no gaps']) {
      await page
        .getByRole('button', { name: /^Bring the citation up to date/ })
        .first()
        .click();
      await editor.clickDialogButton('Apply');
      await editor.row('Trace').getByText(left).waitFor();
      await page.getByRole('status').getByText(left.replace('gaps', 'gap')).waitFor();
    }
    assert.match(read('spec.md'), /Two weeks\./);

    await editor.clickRow('Borrow a tool');
    await press(await ticketPage(editor, 'Borrow a tool'), 'Claim It Myself');
    await page.getByText('Claimed by you').waitFor();
    await fill(page, { 'It shows the due date': true });
    await eventually(() => assert.match(read('issues/01-borrow-a-tool.md'), /\[x\] It shows the due date/));
    await fill(page, { 'What was done': 'The form lends a tool.', 'How that can be seen': 'loan.test.ts passes' });
    await press(page, 'Mark Done');
    await editor.row('Build tickets').getByText('1 of 2 done').waitFor();
    await editor.screenshot('route-built');

    await editor.clickRow('Return a tool');
    await press(await ticketPage(editor, 'Return a tool'), 'Work on This with Agent');
    await pickAgent(editor, 'Custom command', page.getByText('Claimed by you'));
    await eventually(() => assert.match(agent.runs().at(-1).prompt, /02-return-a-tool\.md/));
    assert.equal(agent.runs().at(-1).mode, 'interactive');
  });
});
