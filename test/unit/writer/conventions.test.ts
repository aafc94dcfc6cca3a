import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { makeScratchFolder, removeFolder } from '../../../scripts/lib/scratch.mjs';
import { execute } from '../../../src/app/operation';
import { addTicket } from '../../../src/app/operations/add-ticket';
import { chart, prepareChart } from '../../../src/app/operations/chart';
import { decide } from '../../../src/app/operations/decide';
import { editTicket } from '../../../src/app/operations/edit-ticket';
import { reopen } from '../../../src/app/operations/restate';
import { chartInputSchema } from '../../../src/model/chart-input';
import { findMapFiles } from '../../../src/trackers/local/discover';
import { chooseLocalHome } from '../../../src/trackers/local/local-home';
import { LocalTracker } from '../../../src/trackers/local/local-tracker';
import { done, indexed, map, open, question, ticket } from '../reader/samples';
import { writeFiles } from '../worker/site';
import { draft } from '../workflow/bakery';

const GAS = { ticket: '01', value: 'Gas.', why: 'It is quick.' };
const DOCUMENT = 'docs/agents/issue-tracker.md';

describe('a repository’s own conventions', () => {
  let root;
  beforeEach(() => {
    root = makeScratchFolder();
    writeFiles(root, { '.git/HEAD': '' });
  });
  afterEach(() => removeFolder(root));
  const read = (name) => readFileSync(join(root, name), 'utf8');
  const effortOf = (name = 'plan') => new LocalTracker(join(root, name)).read();
  const does = (operation, input, name = 'plan') =>
    execute(new LocalTracker(join(root, name)), { kind: 'person', name: 'Ann' }, operation, input);

  it('maps are found by what they hold, and templates and skills are not', async () => {
    writeFiles(root, {
      'a/trip.md': map(),
      'a/labelled.md': '# Trip\n\nLabels: wayfinder:map\n',
      'a/travel.md': '# Travel\n\n## Destination\n\nRome.\n',
      'a/blank.md': map({ destination: '<where this ends>' }),
      'a/guide.md': `---\nname: plan\ndescription: How to plan\n---\n\n${map()}`,
      'a/example.md': `# How to\n\n\`\`\`md\n${map()}\`\`\`\n`,
      'templates/effort.md': map(),
    });
    const found = (await findMapFiles(root)).map((path) => relative(root, path));
    assert.deepEqual(found, [join('a', 'labelled.md'), join('a', 'trip.md')]);
  });

  async function chartedAt(document) {
    writeFiles(root, { [DOCUMENT]: document });
    const home = await chooseLocalHome(root, undefined);
    const input = chartInputSchema.parse({ name: 'Shop', destination: 'Open.', tickets: [draft('Oven')] });
    const { tracker, created } = await chart(home, await prepareChart(home, input));
    return [tracker.mapHandle, created[0].handle];
  }

  it('a new map goes where the tracker document says', async () => {
    const document = 'Map: `docs/plans/<effort>/map.md`, and `docs/plans/<effort>/tickets/NN-x.md`.';
    assert.deepEqual(await chartedAt(document), ['docs/plans/shop/map.md', 'tickets/01-oven.md']);
  });

  for (const place of ['../<effort>', '.git/hooks/<effort>', '/tmp/<effort>']) {
    it(`but never to ${place}`, async () => {
      assert.equal((await chartedAt(`Map: \`${place}/map.md\``))[0], '.hermes/wayfinder/shop/map.md');
    });
  }

  it('the first answer is written in the tracker document’s words', async () => {
    const document = 'To resolve, add a `## Resolution` and set `status: closed`.';
    writeFiles(root, { [DOCUMENT]: document, 'plan/map.md': map(), 'plan/issues/01-oven.md': open() });
    await does(decide, GAS);
    assert.match(read('plan/issues/01-oven.md'), /Status: closed[^]*## Resolution\n/);
  });

  it('fields in comments stay in comments, and a label stays in the title', async () => {
    const text = `<!-- status: open -->\n# Oven \`wayfinder:grilling\`\n\n${question}`;
    writeFiles(root, { 'plan/map.md': map(), 'plan/issues/01-oven.md': text });
    await does(editTicket, { ticket: '01', title: 'Stove' });
    await does(decide, GAS);
    assert.match(read('plan/issues/01-oven.md'), /^<!-- status: resolved -->\n# Stove `wayfinder:grilling`\n/);
  });

  it('a ticket that only the map calls decided can be reopened', async () => {
    writeFiles(root, {
      'plan/map.md': map({ decisions: indexed }),
      'plan/issues/01-oven.md': ticket('Type: grilling'),
    });
    await does(reopen, GAS);
    assert.equal((await effortOf()).tickets[0].status, 'OPEN');
    assert.match(read('plan/map.md'), /- ~~\[Pick an oven\]/);
  });

  it('an index under a heading in another language gets the next line', async () => {
    const text = `# Tuin\n\n## Doel\n\nTuin.\n\n## Besluiten\n\n- [Hek](issues/02-hek.md) — hout\n\n## Vaag\n\n- Vijver\n\n## Niet\n\n- Dak\n`;
    writeFiles(root, { 'plan/map.md': text, 'plan/issues/01-oven.md': open(), 'plan/issues/02-hek.md': done('Hek') });
    await does(decide, GAS);
    assert.match(read('plan/map.md'), /— hout\n- \[A question\]\(issues\/01-oven.md\) — Gas\..*\n\n## Vaag/);
    assert.doesNotMatch(read('plan/map.md'), /Decisions so far/);
  });

  it('a ticket added in a shared folder stays with its map, under an unused number', async () => {
    writeFiles(root, { 'plan/map.md': map(), 'plan/van.md': map(), 'plan/issues/01-oven.md': open() });
    await does(addTicket, draft('Colour'), 'plan/van.md');
    const handles = async (name) => (await effortOf(name)).tickets.map(({ handle }) => handle);
    assert.deepEqual(await handles('plan/van.md'), ['issues/02-colour.md']);
    assert.deepEqual(await handles('plan'), ['issues/01-oven.md']);
  });
});
