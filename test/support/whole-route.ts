// From an idea to a handoff in the editor, whichever tracker keeps the map.
import assert from 'node:assert/strict';
import { parse } from 'yaml';
import { chartMap, graduateFog, supersede } from './chart-steps';
import { eventually } from './eventually';
import { advance, fill, finishPage, press, resolve } from './ticket-steps';

/** Files that the checkout must hold, since the gates look for them. */
export const ROUTE_FILES = {
  'notes/quotes.md': '# Quotes\n',
  'till.html': '<p>Till</p>\n',
  'menu.html': '<p>Menu</p>\n',
};

const decision = (value) => ({ Decision: value, Why: 'It suits a small shop.' });
const prototype = (file, value) => ({
  'Where the prototype is': file,
  'It is about': { choose: 'UI' },
  'Command or URL that runs it': `open ${file}`,
  'It was run, and it worked': true,
  Reaction: 'Quick to use.',
  Decision: value,
});

/** `readEffort` reads the map from its tracker, apart from the editor. */
export async function walkWholeRoute(editor, { readEffort, chartOptions = {}, name }) {
  const inGroup = (group, title) => eventually(async () => assert.ok((await editor.childrenOf(group)).includes(title)));
  await chartMap(editor, {
    name: 'Bakery',
    destination: 'A plan for the first shop.',
    scope: ['One shop'],
    acceptance: ['The bank accepts the plan'],
    tickets: [
      { title: 'Oven prices', type: 'EVIDENCE' },
      { title: 'Get the permit', type: 'PREREQUISITE' },
      { title: 'Try a till', type: 'PROTOTYPE' },
      { title: 'Pick an oven', blockers: ['Oven prices'] },
      { title: 'Menu board' },
    ],
    fog: ['Opening hours'],
    outOfScope: ['Delivery'],
    ...chartOptions,
  });

  let page = await advance(editor, 'Oven prices');
  await fill(page, {
    Finding: 'Gas costs half.',
    Confidence: { choose: 'Confirmed' },
    'Primary sources': 'notes/missing.md',
  });
  await press(page, 'Resolve');
  await page.getByText('is not a file or git ref that exists').waitFor();
  await editor.screenshot(`${name}-evidence`);
  await fill(page, { 'Primary sources': 'notes/quotes.md', 'I have inspected the sources': true });
  await press(page, 'Resolve');
  await inGroup('Frontier', 'Pick an oven');

  await resolve(editor, 'Get the permit', {
    'What was done': 'Applied and paid.',
    'How that can be seen': 'Permit 12 is in the register.',
  });
  await resolve(editor, 'Try a till', prototype('till.html', 'One screen.'));
  await resolve(editor, 'Pick an oven', decision('Gas.'));

  page = await advance(editor, 'Menu board');
  await press(page, 'Needs a prototype');
  await fill(page, { 'The one question for the prototype': 'Chalk or screen', 'It is about': { choose: 'UI' } });
  await press(page, 'Add Prototype Ticket');
  await inGroup('Waiting', 'Menu board');
  await resolve(editor, 'Prototype: Chalk or screen', prototype('menu.html', 'Chalk reads better.'));
  await resolve(editor, 'Menu board', decision('Chalk.'));

  await supersede(editor, 'Pick an oven', 'The street has no gas main.', {
    title: 'Pick an electric oven',
    blockers: [],
  });
  await inGroup('Frontier', 'Pick an electric oven');
  await editor.page.keyboard.press('Escape');
  await resolve(editor, 'Pick an electric oven', decision('The two-deck one.'));
  await graduateFog(editor, 'Opening hours', [{ title: 'Choose the hours' }]);
  page = await resolve(editor, 'Choose the hours', decision('Six to two.'));

  await press(page, 'Finish the map: review the route and hand it off.');
  page = await finishPage(editor, 'Bakery');
  await page.getByRole('region', { name: 'Decisions' }).getByText('Six to two.').waitFor();
  await editor.screenshot(`${name}-finish`);
  await press(page, 'Approve and Hand Off');
  await page.getByRole('button', { name: 'Write Spec' }).waitFor();

  const effort = await readEffort();
  const packet = parse(effort.handoff.text);
  const titles = (handles) => handles.map((handle) => effort.tickets.find((ticket) => ticket.handle === handle).title);
  assert.equal(effort.status, 'READY_FOR_SPEC');
  assert.deepEqual(
    [packet.schema, packet.outcome, packet.persistence, packet.readiness_owner, packet.scope, packet.out_of_scope],
    ['wayfinder-to-spec-v1', 'READY_FOR_SPEC', 'confirmed', effort.acceptor, ['One shop'], ['Delivery']],
  );
  assert.deepEqual(titles(packet.decision_handles), [
    'Try a till',
    'Menu board',
    'Prototype: Chalk or screen',
    'Pick an electric oven',
    'Choose the hours',
    'Is the route ready to hand off?',
  ]);
  assert.deepEqual(titles(packet.evidence_handles), ['Oven prices', 'Get the permit']);
  assert.deepEqual(titles(packet.stale_or_superseded_handles), ['Pick an oven']);
}
