import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { EFFORT } from '../worker/site';
import { anyDisk } from './disks';
import { describeShop, MAP, ON_THE_MAP, WRITES } from './shop';
import { callWorkflow } from './workflow-door';

const conflicted = (text, line) =>
  text.replace(line, `<<<<<<< HEAD\n${line}\n=======\nSomething else.\n>>>>>>> theirs`);
const MARKERS = /unresolved merge conflict markers/;

describeShop('damaged files', anyDisk, (test, shop) => {
  test('a map with conflict markers is not edited or handed off', async (shop) => {
    const spoil = () => shop.write({ 'map.md': conflicted(MAP, 'A bakery ready to open.') });
    await shop.refuses(['add a ticket', 'add fog', 'reconcile', 'hand off'], MARKERS, spoil);
    assert.match((await shop.call('assess', { map: EFFORT })).text, MARKERS);
  });

  test('an answer is kept while the map has conflict markers', (shop) =>
    shop.recovers(
      ['resolve'],
      /is resolved, but the map needs reconciling.*merge conflict markers/,
      () => shop.write({ 'map.md': conflicted(MAP, 'Small town.') }),
      () => shop.write({ 'map.md': MAP }),
    ));

  test('a ticket with conflict markers is not claimed', (shop) =>
    shop.refuses(['claim'], MARKERS, ({ ticket }) =>
      shop.write({ [ticket]: conflicted(shop.files[ticket], 'Which one?') }),
    ));

  test('a ticket with conflict markers keeps its number and its bytes', async (shop) => {
    const text = conflicted(shop.files['issues/04.md'], 'The small one.').replaceAll('\n', '\r\n');
    shop.write({ 'issues/04.md': text });
    for (const write of ['reconcile', 'add a ticket']) assert.ok((await shop.attempt(write)).ok);
    assert.equal(shop.read('issues/04.md'), text);
    assert.match(shop.read('issues/05.md'), /# Flour/);
  });

  test('a deleted map is not brought back', async (shop) => {
    await shop.refuses(ON_THE_MAP, /There is no map\.md|map\.md does not exist/, () => shop.remove('map.md'));
    await shop.refuses(['add a ticket', 'resolve with files'], /does not exist/, () => shop.remove(''));
  });

  test('a deleted ticket is not brought back', (shop) =>
    shop.refuses(['claim', 'resolve', 'resolve with files'], /has no ticket|no longer in the map/, ({ ticket }) =>
      shop.remove(ticket),
    ));

  test('a file where a folder should be, or the reverse, is left alone', async (shop) => {
    const notFolder = /is a file, not a folder/;
    await shop.refuses(['resolve with files'], notFolder, () => shop.write({ research: 'Mine.' }));
    await shop.refuses(['resolve with files'], notFolder, () => shop.write({ 'research/01': 'Mine.' }));
    await shop.refuses(['chart'], notFolder, () => shop.write({ '../cafe': 'Mine.' }));
    await shop.refuses(['hand off'], /it is a folder/, () => mkdirSync(shop.path('handoff.yaml')));
    await shop.refuses(['hand off'], /binary/, () => shop.write({ 'handoff.yaml': '\0\0' }));
  });

  /** The editor's guard runs after a file is read and before it is written, which is where these delete it. */
  async function deleteAtWrite(write, step, remove) {
    shop.through('the workflow');
    const { worker, ...input } = WRITES[write].input(shop);
    let [count, deleted] = [0, undefined];
    const guard = (path) => {
      if (++count === step && existsSync(path)) remove((deleted = path));
    };
    const reply = await callWorkflow(
      shop.site.checkout,
      WRITES[write].command,
      { ...input, worktree: worker?.cwd },
      guard,
    );
    return { ...reply, deleted, reached: count >= step };
  }

  for (const write of ON_THE_MAP) {
    it(`${write} says so when a file, or the whole effort, is deleted at any of its writes`, async () => {
      let refusals = 0;
      for (const remove of [(path) => rmSync(path), () => shop.remove('')]) {
        for (let step = 1, reached = true; reached; step++) {
          const reply = await deleteAtWrite(write, step, remove);
          reached = reply.reached;
          if (!reply.deleted) continue;
          refusals++;
          assert.match(reply.text, /was not written: .*was deleted/);
          assert.deepEqual([reply.ok, existsSync(reply.deleted)], [false, false]);
          assert.deepEqual(
            readdirSync(shop.path('..'), { recursive: true }).filter((name) => /\.tmp$/.test(name)),
            [],
          );
        }
      }
      assert.ok(refusals >= 2);
    });
  }

  it('a packet does not bring back an effort that was deleted meanwhile', async () => {
    shop.through('the workflow');
    const { text } = await callWorkflow(shop.site.checkout, 'hand-off', WRITES['hand off'].input(), () =>
      shop.remove(''),
    );
    assert.match(text, /bakery was deleted/);
    assert.ok(!existsSync(shop.path('')));
  });
});
