import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { initRepository, makeScratchFolder, removeFolder } from '../../../scripts/lib/scratch.mjs';
import { execute } from '../../../src/app/operation';
import { addTicket } from '../../../src/app/operations/add-ticket';
import { chart, prepareChart } from '../../../src/app/operations/chart';
import { decide } from '../../../src/app/operations/decide';
import { editMap } from '../../../src/app/operations/edit-map';
import { fix, fixable } from '../../../src/app/operations/fix';
import { assess } from '../../../src/model/assessment';
import { chartInputSchema } from '../../../src/model/chart-input';
import { UnclearReference } from '../../../src/model/errors';
import { LocalHome } from '../../../src/trackers/local/local-home';
import { LocalTracker } from '../../../src/trackers/local/local-tracker';
import { map, open } from '../reader/samples';
import { filesUnder, writeFiles } from '../worker/site';
import { draft } from '../workflow/bakery';

const PERSON = { kind: 'person', name: 'Ann' };

for (const [layout, folder] of [
  ['upstream', '.scratch/bakery'],
  ['contract', '.hermes/wayfinder/bakery'],
]) {
  describe(`two clones that work one map (${layout} layout)`, () => {
    let root, ours, theirs;
    const git = (clone, ...args) =>
      spawnSync('git', ['-c', 'user.name=Example', '-c', 'user.email=e@example.com', ...args], { cwd: clone }).status;
    const commit = (clone) => assert.equal(git(clone, 'add', '-Af') + git(clone, 'commit', '-qm', 'Work'), 0);
    const tracker = (clone = ours) => new LocalTracker(join(clone, folder));
    const does = (clone, operation, input) => execute(tracker(clone), PERSON, operation, input);
    const decides = (clone, ticket) => does(clone, decide, { ticket, value: `${ticket} is settled.`, why: 'So.' });
    const fixesFor = async (code) => fixable(await tracker().read(), PERSON, code);
    const pull = (...settings) => git(ours, ...settings, 'pull', '--no-rebase', '--no-edit', theirs, 'HEAD');

    beforeEach(async () => {
      root = makeScratchFolder();
      [ours, theirs] = [join(root, 'ours'), join(root, 'theirs')];
      writeFiles(ours, { 'README.md': '' });
      const home = new LocalHome(ours, layout);
      const plan = { name: 'Bakery', destination: 'Open.', tickets: [draft('Oven'), draft('Site')] };
      await chart(home, await prepareChart(home, chartInputSchema.parse(plan)));
      initRepository(ours);
      git(root, 'clone', '-q', ours, theirs);
    });
    afterEach(() => removeFolder(root));

    it('leave a conflict in the user’s own words alone', async () => {
      await does(ours, editMap, { destination: 'Open in May.' });
      await does(theirs, editMap, { destination: 'Open in June.' });
      [ours, theirs].forEach(commit);
      assert.notEqual(pull(), 0);
      assert.deepEqual(await fixesFor('unreadable-file'), []);
    });

    for (const style of ['merge', 'diff3']) {
      it(`keep both sides’ decisions after a ${style} conflict`, async () => {
        await decides(ours, 'Oven');
        await decides(theirs, 'Site');
        [ours, theirs].forEach(commit);
        assert.notEqual(pull('-c', `merge.conflictStyle=${style}`), 0);
        await does(ours, fix, { finding: (await fixesFor('unreadable-file'))[0] });
        const { effort, findings } = assess(await tracker().read(), Date.now());
        assert.deepEqual([effort.index.map(({ title }) => title), findings], [['Oven', 'Site'], []]);
      });
    }

    // The contract's files have no slug, so two new tickets there are a conflict of git's, and not two files.
    if (layout === 'contract') return;

    async function addOnBothSides(combine = pull) {
      await does(ours, addTicket, draft('Flour'));
      await does(ours, addTicket, draft('Recipes', { blockers: ['Flour'] }));
      await does(theirs, addTicket, draft('Sign'));
      await does(theirs, addTicket, draft('Paint', { blockers: ['Sign'] }));
      await does(theirs, addTicket, draft('Opening', { blockers: ['Sign', 'Paint'] }));
      for (const name of ['Oven', 'Flour', 'Recipes']) await decides(ours, name);
      await decides(theirs, 'Sign');
      [ours, theirs].forEach(commit);
      combine();
      await does(ours, fix, { finding: (await fixesFor('unreadable-file'))[0] });
    }

    for (const [after, combine, pickFinding] of [
      ['a merge, first ticket first', pull, (found) => found[0]],
      ['a merge, last ticket first', pull, (found) => found.at(-1)],
      ['a rebase that has stopped', () => git(ours, 'pull', '--rebase', theirs, 'HEAD'), (found) => found[0]],
    ]) {
      it(`renumber tickets after ${after}, and each reference follows the ticket that it meant`, async () => {
        await addOnBothSides(combine);
        for (let found; (found = await fixesFor('duplicate-id')).length > 0;)
          await does(ours, fix, { finding: pickFinding(found) });
        const { effort, route, findings } = assess(await tracker().read(), Date.now());
        const waits = effort.tickets.map((one) => [one.title, route.blockersOf(one).map(({ title }) => title)]);
        assert.deepEqual(Object.fromEntries(waits.filter(([, blockers]) => blockers.length > 0)), {
          Recipes: ['Flour'],
          Paint: ['Sign'],
          Opening: ['Sign', 'Paint'],
        });
        assert.deepEqual(findings, []);
        assert.deepEqual(
          effort.tickets.map(({ id }) => Number(id)),
          [1, 2, 3, 4, 5, 6, 7],
        );
        const recipes = effort.tickets.find(({ title }) => title === 'Recipes');
        const flour = join(ours, folder, route.blockersOf(recipes)[0].handle);
        writeFileSync(flour, readFileSync(flour, 'utf8').replace('Flour is settled.', 'Rye.'));
        const later = assess(await tracker().read(), Date.now());
        assert.equal(later.route.isInDoubt(later.route.ticket(recipes.handle)), true);
      });
    }

    it('renumber a ticket that other maps of the folder wait for', async () => {
      const within = (name, blockers) => open(blockers).replace('Type:', `Parent: ${name}\nType:`);
      await does(ours, addTicket, draft('Flour'));
      writeFiles(join(theirs, folder), {
        'issues/03-sign.md': within('map.md', 'none'),
        'front.md': map({ fog: '- Colours, after [Sign](issues/03-sign.md)' }),
        'issues/04-paint.md': within('front.md', '03'),
        'back.md': map(),
        'issues/03-yard.md': within('back.md', 'none'),
        'issues/05-bins.md': within('back.md', '03'),
      });
      [ours, theirs].forEach(commit);
      assert.equal(pull(), 0);
      const finding = (await fixesFor('duplicate-id')).find(({ handle }) => handle === 'issues/03-sign.md');
      const textOf = (name) => readFileSync(join(ours, folder, name), 'utf8');
      const before = filesUnder(join(ours, folder));
      for (const unsaved of ['front.md', '04-paint.md']) {
        const guarded = new LocalTracker(join(ours, folder), (path) => assert.ok(!path.endsWith(unsaved), 'Unsaved.'));
        await assert.rejects(execute(guarded, PERSON, fix, { finding }), /Unsaved/);
        assert.deepEqual(filesUnder(join(ours, folder)), before);
      }
      await does(ours, fix, { finding });
      assert.match(textOf('front.md'), /\(issues\/06-sign\.md\)/);
      assert.match(textOf('issues/04-paint.md'), /Blocked by: 06\n/);
      assert.match(textOf('issues/05-bins.md'), /Blocked by: 03\n/);
    });

    it('ask what an id means where the history cannot tell, and write nothing until then', async () => {
      await addOnBothSides();
      writeFiles(join(ours, folder), { 'issues/09-late.md': open('03', 'Late') });
      const [finding] = await fixesFor('duplicate-id');
      const before = await tracker().read();
      await assert.rejects(
        does(ours, fix, { finding }),
        (error) => error instanceof UnclearReference && error.file === 'issues/09-late.md',
      );
      assert.deepEqual(await tracker().read(), before);
      await does(ours, fix, { finding, meant: { 'issues/09-late.md': finding.handle } });
      assert.match(readFileSync(join(ours, folder, 'issues/09-late.md'), 'utf8'), /Blocked by: 10\n/);
    });
  });
}
