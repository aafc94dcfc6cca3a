import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { seriousViolations } from '../../support/accessibility';
import { card, mapPage } from '../../support/drawn-maps';
import { eventually, openEditor, scratchRepository } from '../../support/editor';
import { field, fill, finishPage, press } from '../../support/ticket-steps';

const ticket = (title, fields, rest) => `# ${title}\n\nType: grilling\n${fields}\n\n## Question\n\n${rest}\n`;
const build = (title, blockers, status) =>
  `# ${title}\n\n**What to build:** It.\n\n**Blocked by:** ${blockers}\n\n**Status:** ${status}\n\n- [ ] It works\n`;

const FILES = {
  '.scratch/bakery/map.md':
    '# Bakery\n\n## Destination\n\nA plan for the first shop.\n\n## Decisions so far\n\n- We bake at night\n\n' +
    '## Not yet specified\n\n- Deliveries\n- Who opens on Sundays\n\n## Out of scope\n',
  '.scratch/bakery/issues/01-site.md': ticket('Choose the site', 'Status: superseded', 'Where?'),
  '.scratch/bakery/issues/02-oven.md': ticket(
    'Choose the oven',
    'Status: resolved\nBlocked by: 01',
    'Gas or electric?\n\n## Answer\n\nA gas deck oven.',
  ),
  '.scratch/bakery/issues/03-flour.md': ticket(
    'Choose the flour',
    'Status: resolved',
    'Which mill?\n\n## Answer\n\nRye from the river mill.\n\n## Rationale\n\nIt delivers daily.\n\n## Constraints\n\n- Never more than 200 kg in store',
  ),
  '.scratch/bakery/issues/04-cafe.md': ticket('Add a cafe', 'Status: deferred (non-blocking)', 'Seats?'),
};

describe('finishing a map', () => {
  it('settles what is left in one page, approves only what was shown, and draws the later stage', async function () {
    this.timeout(180_000);
    const editor = await openEditor({ folder: scratchRepository(FILES), viewport: { width: 1280, height: 1500 } });
    const path = (name) => join(editor.folder, '.scratch/bakery', name);
    await editor.openView();
    await editor.clickRow(/^Next: Finish the map/);
    let page = await finishPage(editor, 'Bakery');
    const group = (name) => page.getByRole('group', { name, exact: true });
    await page.getByText('Never more than 200 kg in store').waitFor();
    await fill(page, {
      Scope: 'One shop\nBread only',
      Acceptance: 'The bank accepts the plan',
      'Out of scope': 'Cakes',
    });
    await press(group('Deliveries'), 'Rule Out');
    await fill(page, { 'Why it is out of scope': 'We have no van.' });
    assert.deepEqual(await seriousViolations(page), []);
    await editor.screenshot('finish-dark');

    await editor.reload();
    page = await finishPage(editor, 'Bakery');
    assert.equal(await field(page, 'Scope').inputValue(), 'One shop\nBread only');
    await press(page, 'Rule Out of Scope');
    await group('Deliveries').waitFor({ state: 'detached' });
    await press(page, 'Drop');
    await press(page, 'Drop Fog');
    await group('Who opens on Sundays').waitFor({ state: 'detached' });
    await press(page, 'It Still Holds');
    await page.getByRole('region', { name: 'Decisions' }).getByText('A gas deck oven.').waitFor();
    await page.getByRole('button', { name: 'Approve and Hand Off', disabled: false }).waitFor();

    writeFileSync(path('issues/03-flour.md'), readFileSync(path('issues/03-flour.md'), 'utf8').replace('200', '900'));
    await page.getByText('“Choose the flour” has changed.').waitFor();
    await page.getByRole('button', { name: 'Approve and Hand Off', disabled: true }).waitFor();
    await editor.screenshot('finish-changed');
    await press(page, 'I have read the route again');
    await press(page, 'Approve and Hand Off');
    await page.getByRole('button', { name: 'Write Spec' }).waitFor();
    await editor.screenshot('finish-handed-off');
    assert.match(readFileSync(path('handoff.yaml'), 'utf8'), /READY_FOR_SPEC[^]*Bread only[^]*Cakes[^]*We have no van/);

    writeFileSync(path('spec.md'), '# The first shop\n\n## Problem Statement\n\nThere is no shop.\n');
    writeFileSync(path('issues/01-lease.md'), build('Sign the lease', 'None', 'done'));
    writeFileSync(path('issues/02-fit.md'), build('Fit the oven', '01', 'ready-for-agent'));
    await editor.runCommand('Wayfinder: Show Map');
    page = await mapPage(editor, 'Bakery');
    await eventually(async () => {
      const lefts = [];
      for (const title of ['Choose the oven', 'The first shop', 'Sign the lease', 'Fit the oven'])
        lefts.push((await card(page, title).boundingBox()).x);
      const { x, width } = await card(page, 'Fit the oven').boundingBox();
      assert.deepEqual(
        lefts,
        lefts.toSorted((a, b) => a - b),
      );
      assert.ok(lefts[0] > 0 && x + width < 1280);
    });
    await editor.screenshot('map-with-spec');
    await card(page, 'Fit the oven').click({ button: 'right' });
    await editor.page.locator('.monaco-menu').getByText('Advance', { exact: true }).waitFor();
  });
});
