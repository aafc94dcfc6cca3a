import assert from 'node:assert/strict';
import { cpSync, mkdirSync, readlinkSync, writeFileSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { EFFORT } from '../worker/site';
import { describeShop, plan } from './shop';

const withLinks = () => (process.platform === 'win32' ? { unavailable: 'links need a privilege on Windows' } : {});
const SECRET = 'Not for the map';

/** Each puts a bad link in the place of `name`, and is followed by what must then be said. */
const BAD_LINKS = [
  [
    (shop, name) => {
      cpSync(shop.path(name), shop.outside(basename(name)), { recursive: true });
      shop.link(name, shop.outside(basename(name)));
    },
    /symbolic link that leads out of the (?:effort|project)/,
  ],
  [(shop, name) => shop.link(name, basename(name)), /symbolic link (?:that|in its path) loops/],
  [(shop, name) => shop.link(name, shop.outside('gone')), /symbolic link to nothing/],
];

describeShop('symbolic links that leave the workspace, loop or dangle', withLinks, (test) => {
  test('as the map', async (shop) => {
    for (const [link, cause] of BAD_LINKS) {
      await shop.refuses(['add a ticket', 'resolve', 'hand off'], cause, () => link(shop, 'map.md'));
      assert.match((await shop.call('assess', { map: EFFORT })).text, cause);
    }
  });

  test('as the effort’s folder', (shop) =>
    shop.refuses(['claim'], /bakery cannot be read: a symbolic link in its path loops/, () =>
      shop.link('../bakery', 'bakery'),
    ));

  test('as a ticket', async (shop) => {
    for (const [link, cause] of BAD_LINKS) {
      await shop.refuses(['claim'], cause, ({ ticket }) => link(shop, ticket));
      assert.match((await shop.call('assess', { map: EFFORT })).text, cause);
    }
  });

  test('as the ticket folder', async (shop) => {
    const cause = /The tickets in issues\/ were not read: it is a symbolic link/;
    for (const [link] of BAD_LINKS) await shop.refuses(['add a ticket', 'hand off'], cause, () => link(shop, 'issues'));
    assert.match((await shop.call('assess', { map: EFFORT })).text, cause);
  });

  test('as a research folder', async (shop) => {
    for (const [link, cause] of BAD_LINKS) {
      for (const name of ['research', 'research/01']) {
        await shop.refuses(['resolve with files'], cause, () => {
          mkdirSync(shop.path(name), { recursive: true });
          link(shop, name);
        });
      }
    }
  });

  test('as a research file, which is copied beside it', async (shop) => {
    for (const [link] of BAD_LINKS) {
      shop.reset();
      shop.write({ 'research/01/notes.md': 'Asked around.' });
      link(shop, 'research/01/notes.md');
      await shop.finish('resolve with files', '');
      assert.equal(shop.read('research/01/notes-2.md'), 'Asked around.');
    }
  });

  test('as a worker’s file, which is not copied', async (shop) => {
    const [out, loop] = ['out.md', 'loop.md'].map((name) => join(shop.worker.cwd, name));
    writeFileSync(shop.outside('secret.md'), SECRET);
    shop.link(relative(shop.path(''), out), shop.outside('secret.md'));
    shop.link(relative(shop.path(''), loop), 'loop.md');
    const looped = await shop.attempt('resolve with files', { artifact_handle: 'loop.md' });
    assert.match(looped.text, /“loop\.md” is not a file/);
    assert.ok((await shop.attempt('resolve with files', { artifact_handle: 'out.md' })).ok);
    assert.ok(!shop.read('').includes(SECRET));
  });

  test('as the handoff file', async (shop) => {
    for (const link of [...BAD_LINKS.map(([bad]) => bad), (_, name) => shop.link(name, 'issues/04.md')]) {
      await shop.refuses(['hand off'], /handoff\.yaml was not written: it is a symbolic link/, () => {
        shop.write({ 'handoff.yaml': 'outcome: READY_FOR_SPEC\n' });
        link(shop, 'handoff.yaml');
      });
      assert.doesNotMatch((await shop.call('assess', { map: EFFORT })).text, /handoff\.yaml|stale-handoff/);
    }
  });

  test('as the place for a new map', async (shop) => {
    for (const [link, cause] of BAD_LINKS) {
      await shop.refuses(['chart'], cause, () => {
        mkdirSync(shop.path('../cafe'));
        link(shop, '../cafe');
      });
      mkdirSync(shop.path('../../.hermes'));
      link(shop, '../../.hermes');
      const { ok, text } = await shop.call('chart', { plan: plan('Cafe'), home: '.hermes/wayfinder' });
      assert.match(text, cause);
      assert.equal(ok, false);
    }
  });

  test('but a ticket that is a link within the effort is written through it', async (shop) => {
    shop.write({ 'drafts/oven.md': shop.files['issues/03.md'] });
    shop.link('issues/03.md', '../drafts/oven.md');
    await shop.finish('claim', '');
    assert.equal(readlinkSync(shop.path('issues/03.md')), '../drafts/oven.md');
  });
});
