import assert from 'node:assert/strict';
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { makeScratchFolder, removeFolder } from '../../../scripts/lib/scratch.mjs';
import { checkoutOf } from '../../../src/system/checkout';
import { portableName, slugOf } from '../../../src/trackers/local/portable-names';
import { keepResearchFile } from '../../../src/trackers/local/research-files';
import { BUILD, EFFORT, execute, writeFiles } from '../worker/site';
import { anyDisk } from './disks';
import { describeShop, MAP, plan } from './shop';

const NOT_ON_WINDOWS = /^(?:con|prn|aux|nul|(?:com|lpt)[0-9¹²³]) *(?:\.|$)|[<>:"/\\|?*\p{Cc}]|[. ]$/iu;
const [COMPOSED, DECOMPOSED] = ['Caf\u00e9', 'Cafe\u0301'];

describeShop('awkward names', anyDisk, (test) => {
  test('a map’s name gives a folder that every system allows, inside the project', async (shop) => {
    const folders = { CON: 'con-1', 'aux.md': 'aux-md', 'COM¹. ': 'com¹-1', 'In/out': 'in-out', '???': 'effort' };
    for (const [name, folder] of Object.entries(folders)) {
      const { changed } = await shop.call('chart', { plan: plan(name, ['NUL']), home: '.scratch' });
      assert.deepEqual(changed.sort(), [`${folder}/issues/01-nul-1.md`, `${folder}/map.md`]);
    }
  });

  test('a map’s name that is ../ or absolute never serves as a path', async (shop) => {
    for (const name of ['../../up', '..', 'C:\\Shop', shop.outside('shop')]) {
      const { ok, text, changed } = await shop.call('chart', { plan: plan(name, []), home: '.scratch' });
      assert.match(ok ? changed.join() : text, ok ? /^[a-z0-9-]+\/map\.md$/ : /is a path/);
    }
  });

  test('a ticket’s title gives a file that every system allows, and is kept', async (shop) => {
    shop.write({ 'issues/05-mill.md': shop.files['issues/03.md'].replace('Oven', 'Mill') });
    const files = {
      CON: '06-con-1',
      'aux.md': '07-aux-md',
      'Wait.': '08-wait',
      '../../map': '09-map',
      '/': '10-ticket',
    };
    for (const [title, file] of Object.entries(files)) {
      const { changed } = await shop.call('add-ticket', { map: EFFORT, title: `${title} ` });
      assert.deepEqual(changed.sort(), [`issues/${file}.md`, 'map.md']);
      assert.equal(shop.read(`issues/${file}.md`).split('\n')[0], `# ${title}`);
    }
  });

  test('a title that differs from another only by case or normalisation is refused', async (shop) => {
    assert.ok((await shop.call('add-ticket', { map: EFFORT, title: COMPOSED })).ok);
    for (const title of ['OVEN', DECOMPOSED]) {
      const { text, changed } = await shop.call('add-ticket', { map: EFFORT, title });
      assert.match(text, /There is already a ticket called/);
      assert.deepEqual(changed, []);
    }
    const { text, changed } = await shop.call('chart', { plan: plan('Bar', [COMPOSED, DECOMPOSED]) });
    assert.match(text, /Two tickets are called/);
    assert.deepEqual(changed, []);
  });

  test('so is a map whose folder would', async (shop) => {
    shop.write({ '../Deli/map.md': MAP, [`../${DECOMPOSED.toLowerCase()}/map.md`]: MAP });
    for (const name of ['BAKERY', 'deli', COMPOSED]) {
      const { text, changed } = await shop.call('chart', { plan: plan(name), home: '.scratch' });
      assert.match(text, /already (?:exists|a map).*another name/);
      assert.deepEqual(changed, []);
    }
  });

  test('a place for a map that is ../ or absolute is refused', async (shop) => {
    for (const home of ['../elsewhere', '.scratch/../..', shop.outside()]) {
      const { text, changed } = await shop.call('chart', { plan: plan('Cafe'), home });
      assert.match(text, /A map is kept in/);
      assert.deepEqual(changed, []);
    }
  });

  test('a ticket’s handle that is ../ or absolute reaches no other file', async (shop) => {
    writeFiles(shop.outside(), { 'other.md': shop.files['issues/03.md'] });
    for (const ticket of ['../../../elsewhere/other.md', shop.outside('other.md')]) {
      const { text, changed } = await shop.call('claim', { map: EFFORT, ticket, owner: 'bob' });
      assert.match(text, /has no ticket|is not a ticket of/);
      assert.deepEqual(changed, []);
    }
  });

  test('a source that is ../ or absolute is cited, and not copied', async (shop) => {
    writeFileSync(shop.outside('lease.md'), 'Not for the map');
    const primary_source_handles = ['../../../elsewhere/lease.md', shop.outside('lease.md')];
    const { changed } = await shop.attempt('resolve with files', { primary_source_handles });
    assert.deepEqual(changed.sort(), ['issues/01.md', 'map.md']);
    assert.ok(!shop.read('').includes('Not for the map'));
  });
});

describe('names on disk', () => {
  let root;
  beforeEach(() => (root = makeScratchFolder()));
  afterEach(() => removeFolder(root));

  it('any text gives a name and a slug that Windows allows', () => {
    const pieces = fc.constantFrom('con', 'AUX', 'lpt', '²', '1', '.', ' ', '..', '/', '\\', ':', '\t', 'é', '.md');
    fc.assert(
      fc.property(fc.oneof(fc.string({ unit: pieces, maxLength: 5 }), fc.string({ unit: 'binary' })), (text) => {
        assert.doesNotMatch(portableName(text), NOT_ON_WINDOWS);
        assert.doesNotMatch(slugOf(text), NOT_ON_WINDOWS);
      }),
      { seed: 1, numRuns: 2000 },
    );
  });

  it('research files can be checked out on every system, and are stored once', async () => {
    const names = [
      'aux.md',
      'why?.md',
      'end. ',
      '..\\..\\up.md',
      'Notes.md',
      'notes.md',
      COMPOSED,
      DECOMPOSED,
      'MAP.md',
    ];
    const kept = ['aux-1.md', 'why-.md', 'end', '..-..-up.md', 'Notes.md', 'notes-2.md', COMPOSED, `${COMPOSED}-2`];
    for (let round = 0; round < 2; round++) {
      const handles = [];
      for (const name of names) handles.push(await keepResearchFile(root, 'con', name, Buffer.from(name)));
      assert.deepEqual(
        handles,
        [...kept, 'MAP-2.md'].map((name) => `research/con-1/${name}`),
      );
    }
    assert.equal(readdirSync(join(root, 'research/con-1')).length, names.length);
  });

  it('a project with no git ends at the nearest usual map folder', () => {
    const project = join(root, 'docs', 'wayfinder', 'shop');
    for (const effort of [
      '.scratch/a',
      '.scratch/docs',
      '.hermes/wayfinder/a',
      'docs',
      'docs/wayfinder/a',
      'wayfinder',
    ]) {
      writeFiles(project, { [`${effort}/map.md`]: MAP });
      assert.equal(checkoutOf(join(project, effort)), project, effort);
    }
  });

  it('a map is charted inside a project that has no git and lies under docs/', async () => {
    const cwd = join(root, 'docs', 'shop');
    writeFiles(cwd, { 'README.md': '' });
    await execute(process.execPath, [join(BUILD, 'cli.js'), 'chart'], { cwd, input: plan('Cafe') });
    assert.deepEqual(readdirSync(root), ['docs']);
    assert.ok(existsSync(join(cwd, '.hermes/wayfinder/cafe/map.md')));
  });
});
