import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { routeDigest } from '../../../src/model/digest';
import { outcomeSchema } from '../../../src/model/outcome';
import { LocalTracker } from '../../../src/trackers/local/local-tracker';
import { concludeTicket } from '../../support/operations';
import { answerTicket } from '../../support/chart-steps';
import { eventually, openEditor, scratchRepository } from '../../support/editor';
import { advance, press, resolve, ticketPage } from '../../support/ticket-steps';

const ticket = (title, blockers = 'none') =>
  `# ${title}\n\nType: grilling\nStatus: open\nBlocked by: ${blockers}\n\n## Question\n\nWhich?\n`;
const FILES = {
  'docs/map.md': `# Bakery

Status: ACTIVE

## Destination

A plan for the first shop.

Scope:

- One shop

Acceptance:

- The bank accepts the plan

## Authority

Product acceptor: Example User

## Decisions so far

- We bake at night

## Out of scope

- Delivery
`,
  'docs/tickets/01-oven.md': ticket('Oven'),
  'docs/tickets/02-flue.md': ticket('Flue', '01'),
};
const decision = (value) => ({ Decision: value, Why: 'It suits a small shop.' });

describe('a superseded decision', () => {
  it('leads through its successor and its dependent to a handoff in which only it is stale', async function () {
    this.timeout(300_000);
    const editor = await openEditor({ folder: scratchRepository(FILES) });
    const tracker = new LocalTracker(join(editor.folder, 'docs'));
    const handleOf = async (title) => (await tracker.read()).tickets.find((other) => other.title === title).handle;
    const rewrite = (handle, from, to) => {
      const path = join(editor.folder, 'docs', handle);
      writeFileSync(path, readFileSync(path, 'utf8').replace(from, to));
    };
    await editor.openView();

    const page = await resolve(editor, 'Oven', decision('Gas.'));
    await page.locator('.result').getByRole('button', { name: 'Flue', exact: true }).waitFor();
    await press(page, 'Supersede');
    await editor.answerInput('Why does it no longer hold?', 'The street has no gas main.');
    await editor.pick('A new ticket');
    await answerTicket(editor, { title: 'Electric oven' });
    await editor.quickInput.getByText('1 ticket rested on “Oven”').waitFor();
    await editor.page.keyboard.press('Escape');
    await page.locator('.result').waitFor({ state: 'detached' });
    await resolve(editor, 'Electric oven', decision('Two decks.'));
    await resolve(editor, 'Flue', decision('A short vent.'));
    assert.equal(await page.locator('.notice.warning').count(), 0);

    await advance(editor, 'Is the route ready to hand off?');
    const part = (name) => page.getByRole('region', { name, exact: true });
    const shown = async (name) => (await part(name).innerText()).replace(/\s+/g, ' ').trim();
    assert.deepEqual(
      await Promise.all(['Destination', 'Scope', 'Acceptance', 'Out of scope', 'Decisions'].map(shown)),
      [
        'Destination A plan for the first shop.',
        'Scope One shop',
        'Acceptance The bank accepts the plan',
        'Out of scope Delivery',
        'Decisions Flue resolved A short vent. Electric oven resolved Two decks. We bake at night',
      ],
    );
    assert.equal(await part('Answers in doubt').count(), 0);
    await editor.screenshot('readiness');

    const successor = await handleOf('Electric oven');
    rewrite(successor, 'Two decks.', 'Three decks.');
    await part('Answers in doubt')
      .getByText(/Electric oven/)
      .waitFor();
    await page.getByRole('button', { name: 'The Route Is Ready', disabled: true }).scrollIntoViewIfNeeded();
    await editor.screenshot('readiness-changed');
    await press(part('Answers in doubt'), 'Flue');
    await press(await ticketPage(editor, 'Flue'), 'It Still Holds');
    await page.getByRole('button', { name: 'It Still Holds' }).waitFor({ state: 'detached' });

    await editor.clickRow('Is the route ready to hand off?');
    await part('Decisions').getByText('A short vent.').waitFor();
    const { handle, claim } = (await tracker.read()).tickets.find(({ isReadinessGate }) => isReadinessGate);
    await page.getByText('The route changed after it was first shown here.').waitFor();
    await concludeTicket(
      tracker,
      { handle, by: { token: claim.token }, actor: { kind: 'agent', name: 'agent' } },
      outcomeSchema.parse({ kind: 'readiness', owner: 'Example User', route: routeDigest(await tracker.read()) }),
    );
    await part('Proposal').getByText('Three decks.').waitFor();
    await page.getByRole('button', { name: 'Accept', disabled: true }).scrollIntoViewIfNeeded();
    await editor.screenshot('readiness-proposal');
    await press(page, 'I have read the route again');
    await press(page, 'Accept');
    await page.locator('.result').waitFor();
    await editor.runCommand('Wayfinder: Hand Off');
    await press(editor.webview(), 'Hand Off');

    const packet = await eventually(async () => parse((await tracker.read()).handoff.text));
    assert.deepEqual(packet.stale_or_superseded_handles, ['tickets/01-oven.md']);
    assert.deepEqual(
      packet.decision_handles.filter((decided) => decided.startsWith('tickets/') && decided !== handle),
      ['tickets/02-flue.md', successor],
    );
  });
});
