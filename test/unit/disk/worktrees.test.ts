import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, realpathSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { HeldElsewhere } from '../../../src/app/held-elsewhere';
import { execute } from '../../../src/app/operation';
import { addTicket } from '../../../src/app/operations/add-ticket';
import { claim, release } from '../../../src/app/operations/claim';
import { decide } from '../../../src/app/operations/decide';
import { reopen } from '../../../src/app/operations/restate';
import { DISPATCH_OWNER } from '../../../src/dispatch/binding';
import { LocalTracker } from '../../../src/trackers/local/local-tracker';
import { map, ticket } from '../reader/samples';
import { writeFiles } from '../worker/site';

const EFFORT = '.scratch/shop';
const OVEN = `${EFFORT}/issues/01-oven.md`;
const opened = (title) => ticket('Type: grilling\nStatus: open', '', title).replace('Which one', `Which ${title}`);

describe('linked worktrees of one repository', () => {
  let root;
  let main;

  const git = (cwd, ...args) =>
    execFileSync('git', ['-c', 'user.name=Ann', '-c', 'user.email=ann@example.invalid', ...args], {
      cwd,
      stdio: 'pipe',
    });
  const commit = (cwd) => (git(cwd, 'add', '-A'), git(cwd, 'commit', '-qm', 'Work'));
  const link = (name, from = main) => (git(from, 'worktree', 'add', '-qb', name, join(root, name)), join(root, name));
  const trackerIn = (cwd) => new LocalTracker(join(cwd, EFFORT));
  const run = (cwd, operation, input) => execute(trackerIn(cwd), { kind: 'person', name: 'Ann' }, operation, input);
  const take = (cwd, owner = 'Ann') => run(cwd, claim, { ticket: '01', owner });
  const free = (cwd, { token }) => run(cwd, release, { ticket: '01', claim: { token } });
  const settle = (cwd, value = 'Gas.') => run(cwd, decide, { ticket: '01', value, why: 'It is cheaper.' });
  const add = async (cwd, title) =>
    (await run(cwd, addTicket, { title, type: 'DECISION', question: `${title}?`, blockers: [] })).created[0].id;
  const edit = (cwd, from, to) =>
    writeFileSync(join(cwd, OVEN), readFileSync(join(cwd, OVEN), 'utf8').replace(from, to));
  const dispatch = (cwd) =>
    trackerIn(cwd).change(async (writer) => {
      const [oven] = (await writer.read()).tickets;
      await writer.claimForDispatch(oven, { owner: DISPATCH_OWNER, time: '2026-01-01T00:00:00Z', token: 'a1b2c3d4' });
    });

  async function assertRefused(cwd, holder, words, attempt = () => take(cwd, 'Bob')) {
    const before = readFileSync(join(cwd, OVEN), 'utf8');
    await assert.rejects(attempt, (error) => {
      assert.ok(error instanceof HeldElsewhere, error);
      assert.ok(error.message.includes(`in the worktree ${holder}`), error.message);
      assert.match(error.message, words);
      return true;
    });
    assert.equal(readFileSync(join(cwd, OVEN), 'utf8'), before);
  }

  const assertFree = async (cwd) => assert.equal((await take(cwd, 'Bob')).ticket.claim.owner, 'Bob');

  beforeEach(() => {
    root = realpathSync.native(mkdtempSync(join(tmpdir(), 'wayfinder-worktrees-')));
    main = join(root, 'main');
    writeFiles(main, {
      [`${EFFORT}/map.md`]: map(),
      [OVEN]: opened('Oven'),
      [`${EFFORT}/issues/02-van.md`]: opened('Van'),
    });
    git(main, 'init', '-q');
    commit(main);
  });
  afterEach(() => rmSync(root, { recursive: true }));

  describe('hold a ticket', () => {
    it('that is claimed in any one, until it is released', async () => {
      const [a, b] = [link('a'), link('b')];
      const held = await take(a);
      await assertRefused(main, a, /claimed by Ann/);
      commit(a);
      await assertRefused(b, a, /claimed by Ann/);
      await assertRefused(main, a, /claimed by Ann/, () => dispatch(main));
      await free(a, held);
      await assertFree(main);
      await assertRefused(b, main, /claimed by Bob/);
    });

    it('that is finished in one, until it is reopened there', async () => {
      const a = link('a');
      await settle(a);
      commit(a);
      await assertRefused(main, a, /already resolved/);
      await run(a, reopen, { ticket: '01' });
      await assertFree(main);
    });

    it('against a worktree that was branched before it was finished', async () => {
      const old = link('old');
      await settle(main);
      commit(main);
      link('later');
      await assertRefused(old, main, /already resolved/);
    });

    it('that was claimed by hand a second time', async () => {
      for (const change of [
        ['open', 'claimed'],
        ['claimed', 'open'],
      ]) {
        edit(main, ...change);
        commit(main);
      }
      const a = link('a');
      edit(a, 'open', 'claimed');
      await assertRefused(main, a, /is claimed/);
    });

    it('that was given the same answer again after it was reopened', async () => {
      await settle(main);
      await run(main, reopen, { ticket: '01' });
      commit(main);
      const a = link('a');
      await settle(a);
      await assertRefused(main, a, /already resolved/);
    });

    it('whose file was renamed there', async () => {
      const a = link('a');
      await take(a);
      renameSync(join(a, OVEN), join(a, EFFORT, 'issues/01-stove.md'));
      await assertRefused(main, a, /claimed by Ann/);
    });

    it('whose status cannot be read there', async () => {
      const a = link('a');
      writeFileSync(join(a, OVEN), '\0');
      await assertRefused(main, a, /cannot be read/);
    });

    it('of a bare repository', async () => {
      git(root, 'clone', '-q', '--bare', main, 'bare.git');
      const [a, b] = ['a', 'b'].map((name) => link(name, join(root, 'bare.git')));
      await take(a);
      await assertRefused(b, a, /claimed by Ann/);
    });

    it('for exactly one of simultaneous claimants', async () => {
      const results = await Promise.allSettled([main, link('a'), link('b'), link('c')].map((cwd) => take(cwd)));
      assert.equal(results.filter(({ value }) => value).length, 1);
      assert.equal(results.filter(({ reason }) => reason instanceof HeldElsewhere).length, 3);
    });

    it('so that a claim with no ticket named passes over it', async () => {
      const a = link('a');
      await take(a);
      assert.equal((await run(main, claim, { owner: 'Bob' })).ticket.title, 'Van');
      await assert.rejects(
        run(main, claim, { owner: 'Cy' }),
        /Nothing on the frontier is free. “Oven” is claimed by Ann/,
      );
    });

    it('for the dispatcher, whatever its worker does to its own copy', async () => {
      const early = link('early');
      await dispatch(main);
      await assertRefused(early, main, /resolve --dispatch/);
      commit(main);
      const worker = link('worker');
      const takeOver = () => run(worker, claim, { ticket: '01', owner: 'Bob', replaces: { token: 'a1b2c3d4' } });
      await assertRefused(worker, main, /resolve --dispatch/, takeOver);
      writeFileSync(join(worker, OVEN), opened('Oven'));
      await assertRefused(worker, main, /resolve --dispatch/);
    });
  });

  describe('hold nothing back', () => {
    it('with a claim that they were branched with', async () => {
      const old = link('old');
      const held = await take(main);
      commit(main);
      link('worker');
      await free(main, held);
      await free(old, await take(old));
      await free(main, await take(main));
      await dispatch(main);
    });

    it('when such a claim is renewed', async () => {
      const { token } = await take(main);
      commit(main);
      link('worker');
      const renewed = await run(main, claim, { ticket: '01', owner: 'Ann', replaces: { token } });
      assert.notEqual(renewed.token, token);
    });

    it('when the commit that they were branched at was dropped', async () => {
      await take(main);
      commit(main);
      link('worker');
      git(main, 'reset', '-q', '--hard', 'HEAD~');
      await assertFree(main);
    });

    it('with an answer that they were branched with', async () => {
      await settle(main);
      commit(main);
      link('worker');
      writeFileSync(join(main, OVEN), opened('Oven'));
      await assertFree(main);
    });

    it('with an answer that was copied over and then reopened', async () => {
      const a = link('a');
      await settle(a);
      cpSync(join(a, EFFORT), join(main, EFFORT), { recursive: true });
      await run(main, reopen, { ticket: '01' });
      await assertFree(main);
    });

    it('with a claim that was squashed in and then released', async () => {
      const a = link('a');
      const held = await take(a);
      commit(a);
      git(main, 'merge', '--squash', 'a');
      git(main, 'commit', '-qm', 'Squash');
      await free(main, held);
      await assertFree(main);
    });

    it('with another ticket of the same id', async () => {
      const a = link('a');
      writeFileSync(join(a, OVEN), opened('Sign').replace('open', 'claimed'));
      await assertFree(main);
    });

    it('once they are deleted', async () => {
      const a = link('a');
      await take(a);
      rmSync(a, { recursive: true });
      await assertFree(main);
    });
  });

  describe('give each new ticket its own id', () => {
    it('when they add tickets at once', async () => {
      const ids = await Promise.all([main, link('a'), link('b')].map((cwd, at) => add(cwd, `Flour ${at}`)));
      assert.deepEqual(ids.sort(), ['03', '04', '05']);
    });

    it('after one that was written by hand, and whatever else lies there', async () => {
      const [a, b] = [link('a'), link('b')];
      writeFiles(a, { [`${EFFORT}/issues/07-sign.md`]: opened('Sign'), [`${EFFORT}/2024-notes.md`]: 'Notes.\n' });
      rmSync(join(b, EFFORT, 'map.md'));
      assert.equal(await add(main, 'Flour'), '08');
    });
  });
});
