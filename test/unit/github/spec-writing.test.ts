import assert from 'node:assert/strict';
import { execute } from '../../../src/app/operation';
import { tickCriterion } from '../../../src/app/operations/build';
import { Blocked } from '../../../src/model/errors';
import { outcomeSchema } from '../../../src/model/outcome';
import { Route } from '../../../src/model/route';
import { asPreviewed } from '../../support/github/place';
import { claimTicket, concludeTicket, editTicket, releaseClaim, reopenTicket } from '../../support/operations';
import { titles, withBakery } from '../workflow/bakery';
import { countRequests, mapTest, onGitHub, withMap } from './shop';
import { addBuild, addSpec, buildText, READY, specText } from './specs';

const ANN = { kind: 'person', name: 'ann' };
const SPEC = { title: 'Ordering', body: 'People order ahead.' };
const LIST = {
  title: 'List',
  whatToBuild: 'A page of loaves.',
  criteria: ['It lists rye'],
  decisions: '',
  blockers: [],
};
const ORDER = { ...LIST, title: 'Order', decisions: '- Cash only, as decided.' };

function writeAll(tracker) {
  return tracker.change(async (writer) => {
    await writer.createSpec(SPEC);
    const list = await writer.createBuildTicket(LIST);
    await writer.createBuildTicket({ ...ORDER, blockers: [list] });
  });
}

const stored = ({ shop }) =>
  shop.issues.slice(1).map(({ title, body, labels, parent, blockedBy }) => ({
    title,
    body: body.replace(/^<!-- wayfinder:key \w+ -->\n/, ''),
    labels,
    parent: parent?.title,
    blockedBy: titles(blockedBy),
  }));

const free = async (tracker) => titles(new Route(await tracker.read()).buildFrontier);

describe('Writing a spec and its tickets on GitHub', () => {
  mapTest('makes the issues that the skills would, as they were previewed', async (m) => {
    const drafts = [LIST, { ...ORDER, blockers: ['List'] }];
    const preview = await m.tracker.change((writer) => writer.previewBuild(SPEC, drafts));
    assert.deepEqual(m.writes(), []);
    await writeAll(m.tracker);
    const [spec, list, order] = stored(m);
    assert.deepEqual([spec.parent, spec.labels, list.parent], ['Bakery', READY, 'Ordering']);
    assert.deepEqual(order, {
      title: 'Order',
      body:
        '## Parent\n\n#2\n\n## What to build\n\nA page of loaves.\n\n## Acceptance criteria\n\n- [ ] It lists rye\n\n' +
        '## Blocked by\n\n- #3\n\n## Decisions that bind it\n\n- Cash only, as decided.\n',
      labels: READY,
      parent: 'Ordering',
      blockedBy: ['List'],
    });
    const numbered = (text) => text.replace('(new issue) Ordering', '#2').replace('(new issue) List', '#3');
    assert.deepEqual(
      preview.map(({ text }) => asPreviewed(numbered(text), [])),
      [spec, list, order].map(({ body }) => asPreviewed(body, [])),
    );
  });

  const SERVERS = {
    'a current server': {},
    'one that ignores the parent of a new issue': { parentOnCreate: false },
    'one without sub-issues': { subIssues: false, dependencies: false },
  };
  for (const [name, server] of Object.entries(SERVERS)) {
    it(`doubles nothing, and frees nothing early, when ${name} goes down at any write`, async () => {
      const onMap = (work) => withBakery(onGitHub(server), (b) => work(withMap(b.place)));
      const [writes, expected] = await onMap(async (m) => {
        await writeAll(m.tracker);
        return [m.writes().length, stored(m)];
      });
      for (let n = 1; n <= writes; n++) {
        for (const isCarriedOut of [false, true]) {
          await onMap(async (m) => {
            let seen = 0;
            const isDown = ({ isWrite }) => (seen += Number(isWrite)) >= n;
            m.github.faults.intercept(isDown, async ({ isWrite }, proceed) => {
              if (isWrite && seen === n && isCarriedOut) await proceed();
              return { status: 502, body: { message: 'Server Error' } };
            });
            await assert.rejects(writeAll(m.tracker), Blocked);
            m.github.faults.clear();
            assert.ok(!(await free(m.trackerOf(m.map))).includes('Order'));
            await writeAll(m.trackerOf(m.map));
            assert.deepEqual({ n, isCarriedOut, issues: stored(m) }, { n, isCarriedOut, issues: expected });
            assert.deepEqual(await free(m.trackerOf(m.map)), ['List']);
          });
        }
      }
    });
  }

  mapTest('keeps text that looks like a ticket’s own structure as text', async (m) => {
    const whatToBuild = '## Question\n\nBlocked by: #1\n\n- [ ] No criterion\n\n## Resolution\n\nDone.';
    const decisions = '#### Question\n\nWhich?\n\n#### Decision\n\nGas.';
    const ticket = await m.tracker.change(async (writer) => {
      await writer.createSpec({ title: 'Ordering', body: buildText() });
      return writer.createBuildTicket({ ...LIST, whatToBuild, decisions });
    });
    assert.deepEqual([ticket.question, ticket.criteria.length, ticket.blockedBy], [whatToBuild, 1, []]);
    m.shop.titled('List').close();
    const { builds, spec } = await m.tracker.read();
    assert.deepEqual([spec.title, builds.map(({ answer }) => answer)], ['Ordering', ['']]);
  });

  mapTest('never makes a second spec, and writes nothing without the grant or past a limit', async (m) => {
    const create = (spec, tracker = m.tracker) => tracker.change((writer) => writer.createSpec(spec));
    const requireGrant = () => Promise.reject(new Blocked('Not granted.'));
    await assert.rejects(create(SPEC, m.trackerOf(m.map, m.accessFor('ann', { requireGrant }))), /Not granted/);
    await assert.rejects(create({ ...SPEC, body: 'Bread. '.repeat(10_000) }), /GitHub allows 65536/);
    const many = Array.from({ length: 101 }, (_, at) => ({ ...LIST, title: `Part ${at}` }));
    await assert.rejects(
      m.tracker.change((writer) => writer.previewBuild(SPEC, many)),
      /allows a spec 100 sub-issues/,
    );
    const theirs = addSpec(m, { body: specText('From #1.'), author: 'bob' });
    await assert.rejects(create(SPEC), /already a spec, at .*\/2\./);
    await assert.rejects(create(SPEC, m.trackerOf(theirs)), /already a spec/);
    m.map.addSubIssue(theirs.edit(specText()));
    m.github.faults.spoil(m.map, 'subIssues', 'null');
    await assert.rejects(create(SPEC), /one may be its spec/);
    assert.deepEqual(m.writes(), []);
  });

  mapTest('says so when a teammate adds a spec at the same moment', async (m) => {
    m.github.faults.intercept(
      ({ body }) => body?.title === 'Ordering',
      (_request, proceed) => (addSpec(m, { title: 'Theirs', parent: m.map, author: 'bob' }), proceed()),
    );
    await assert.rejects(writeAll(m.tracker), /issues\/2 was added meanwhile/);
    assert.deepEqual(titles(stored(m)), ['Theirs', 'Ordering']);
  });

  mapTest('lets a dependency or a ticket that a teammate removes stay removed', async (m) => {
    await writeAll(m.tracker);
    const [list, order] = [m.shop.titled('List'), m.shop.titled('Order')];
    order.removeBlocker(list);
    assert.deepEqual(await free(m.tracker), ['List', 'Order']);
    assert.equal(await countRequests(m.github, () => m.tracker.read()), 2);
    list.detach();
    for (const root of [m.map, m.shop.titled('Ordering')]) assert.deepEqual(await free(m.trackerOf(root)), ['Order']);
    m.shop.titled('Ordering').detach();
    assert.equal((await m.tracker.read()).spec, undefined);
  });

  mapTest('ticks a criterion, and edits the spec, on top of a teammate’s edit', async (m) => {
    const spec = addSpec(m, { parent: m.map });
    const list = addBuild(m, 'List', { parent: spec });
    const meanwhile = (issue, body) => {
      const stop = m.github.faults.intercept(
        ({ method }) => method === 'PATCH',
        (_request, proceed) => (stop(), issue.edit(body, 'bob'), proceed()),
      );
    };
    const theirs = list.body.replace('- [ ] It lists', '- [ ] It is quick\n- [ ] It lists');
    meanwhile(list, theirs);
    await execute(m.tracker, ANN, tickCriterion, { ticket: 'List', text: 'It lists rye', isDone: true });
    assert.equal(list.body, theirs.replace('[ ] It lists', '[x] It lists'));
    meanwhile(spec, specText('Bob’s note.'));
    await m.tracker.change((writer) =>
      writer.editText(spec.url, (text) => text.text.startsWith('Draft') || text.insertBlock(0, 'Draft')),
    );
    assert.equal(spec.body, `Draft\n\n${specText('Bob’s note.')}`);
  });

  for (const where of ['a map', 'a closed map', 'no map']) {
    mapTest(`works a build ticket from claim to reopening with ${where}, and leaves the spec alone`, async (m) => {
      const spec = addSpec(m, { parent: where === 'no map' ? undefined : m.map });
      if (where === 'a closed map') m.map.close();
      const list = addBuild(m, 'List', { names: spec });
      addBuild(m, 'Order', { parent: spec, blockedBy: [list] });
      const tracker = m.trackerOf(spec.parent ?? spec);
      const read = async () => (await tracker.read()).builds.find(({ title }) => title === 'List');

      await claimTicket(tracker, 'ann');
      assert.deepEqual([list.assignees, await free(tracker)], [['ann'], []]);
      await releaseClaim(tracker, await read());
      await editTicket(tracker, await read(), { question: 'A page of buns.' });
      assert.equal(list.body, buildText(spec).replace('loaves', 'buns'));
      const comment = { kind: 'comment', text: 'Begun.', author: 'ann', isByAgent: false, time: '' };
      await tracker.change(async (writer) => writer.changeTicket(await read(), comment));

      const { ticket, token } = await claimTicket(tracker, 'ann', 'List');
      const outcome = outcomeSchema.parse({ kind: 'build', done: 'The page is live.', evidence: 'Its test passes.' });
      await concludeTicket(tracker, { handle: ticket.handle, actor: ANN, by: { token }, seen: ticket }, outcome);
      const { status, answer, details, discussion } = await read();
      assert.deepEqual([status, answer, discussion[0].text], ['RESOLVED', 'The page is live.', 'Begun.']);
      assert.match(details, /Its test passes/);
      assert.deepEqual([list.stateReason, await free(tracker)], ['completed', ['Order']]);

      await reopenTicket(tracker, 'List');
      assert.deepEqual([list.assignees, await free(tracker)], [[], ['List']]);
      assert.deepEqual([spec.versions, spec.comments, spec.state, m.shop.issues.length], [[], [], 'open', 4]);
      assert.doesNotMatch(m.map.body, /List/);
    });
  }
});
