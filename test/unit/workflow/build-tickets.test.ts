import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import fc from 'fast-check';
import { format } from 'prettier';
import { initRepository, makeScratchFolder, removeFolder } from '../../../scripts/lib/scratch.mjs';
import { briefingOf } from '../../../src/app/briefing/briefing';
import { briefedWorkPrompt } from '../../../src/app/briefing/briefing-text';
import { citeDecision, decisionsBinding } from '../../../src/app/citations';
import { findTicket } from '../../../src/app/find-ticket';
import { execute } from '../../../src/app/operation';
import { tickCriterion } from '../../../src/app/operations/build';
import { comment } from '../../../src/app/operations/discuss';
import { assessmentJson, compactAssessment } from '../../../src/cli/commands/assess-json';
import { reportAsText } from '../../../src/cli/report-text';
import { tidy } from '../../../src/format/write/protect';
import { assess } from '../../../src/model/assessment';
import { currentDecisions } from '../../../src/model/decisions';
import { digestOf, isSameRoute, routeDigest } from '../../../src/model/digest';
import { findMapFiles, findSpecAround } from '../../../src/trackers/local/discover';
import { LocalTracker } from '../../../src/trackers/local/local-tracker';
import { userText } from '../../fuzz/texts';
import * as act from '../../support/operations';
import { AGENT, draft } from './bakery';

const SPEC = '# Spec: Orders\n\n## Problem Statement\n\nOrders come by phone.\n\n## Out of Scope\n\n- Cakes\n';
const MAP = '# Bakery\n\n## Destination\n\nA bakery.\n\n## Decisions so far\n\n- [Oven](issues/01-oven.md) — gas\n';
const OVEN =
  '# Oven\n\nType: grilling\nStatus: resolved\n\n## Question\n\nWhich?\n\n## Answer\n\nGas.\n\n' +
  '## Constraints and dependency effects\n\nNever above 260 °C.\n';
const SITE = '# Site\n\nType: grilling\nStatus: open\n\n## Question\n\nWhere?\n';
const build = (title, status = 'ready-for-agent', blockers = 'None') =>
  `# ${title}\n\n**What to build:** A page.\n\n**Blocked by:** ${blockers}\n\n**Status:** ${status}\n\n- [ ] It loads\n- [x] It prints\n`;
const BUILDS = {
  'issues/01-list.md': build('01 — List'),
  'issues/02-order.md': build('02 — Order', undefined, '01 — List'),
};
const BARE = { 'spec.md': SPEC, ...BUILDS };
const PLANNED = { 'map.md': MAP, 'issues/01-oven.md': OVEN };
const DONE = { kind: 'build', done: 'The list is there.\n\nStatus: open', evidence: '`npm test` passes' };
const NEW = { title: 'List', whatToBuild: 'A page.', criteria: ['It loads'], decisions: '', blockers: [] };

describe('build tickets in files', () => {
  const folders = [];
  after(() => Promise.all(folders.map(removeFolder)));

  function folderOf(files) {
    const folder = realpathSync(makeScratchFolder());
    folders.push(folder);
    const write = (more) => {
      for (const [name, text] of Object.entries(more)) {
        mkdirSync(dirname(join(folder, name)), { recursive: true });
        writeFileSync(join(folder, name), text);
      }
    };
    write(files);
    return { folder, write, text: (name) => readFileSync(join(folder, name), 'utf8') };
  }

  function effortOf(files) {
    const place = folderOf(files);
    const tracker = new LocalTracker(place.folder);
    const assessed = async () => assess(await tracker.read(), Date.now());
    return {
      ...place,
      tracker,
      assessed,
      json: async () => assessmentJson(await assessed()),
      ticket: async (name) => findTicket(await tracker.read(), name),
      run: (operation, input) => execute(tracker, AGENT, operation, input),
      writing: (work) => tracker.change(work),
      async close(name, outcome = DONE) {
        const { token, ticket } = await act.claimTicket(tracker, AGENT.name, name);
        return act.concludeTicket(tracker, { handle: ticket.handle, actor: AGENT, by: { token } }, outcome);
      },
    };
  }
  const handles = (tickets) => tickets.map(({ handle }) => handle);

  describe('reading', () => {
    const KINDS = [
      // The text, and its type beside a map, beside a map with a spec, and beside a spec alone.
      ['**What to build:** A page.', 'BUILD BUILD BUILD'],
      ['Type: AFK\n\n## What to build\n\nA page.', 'BUILD BUILD BUILD'],
      ['Type: implementation\n\n## Question\n\nMake the page.', 'BUILD BUILD BUILD'],
      ['Status: open\n\n## Acceptance criteria\n\n- It loads', 'OTHER BUILD BUILD'],
      ['Status: ready-for-agent\n\nMake the page.', 'OTHER BUILD BUILD'],
      ['Type: task\n\n## What to build\n\nA rig.', 'PREREQUISITE BUILD BUILD'],
      ['Type: task\n\nGet a permit.\n\n- [ ] Ring the office', 'PREREQUISITE PREREQUISITE BUILD'],
      ['Status: open\n\nWhich oven?', 'OTHER OTHER BUILD'],
      ['Type: prototype\n\n## What to build\n\nA mock.\n\n- [ ] Ann tries it', 'PROTOTYPE PROTOTYPE PROTOTYPE'],
      ['Status: ready-for-agent\n\n## Question\n\nWhat?\n\n## What to build\n\nA mock.', 'OTHER OTHER OTHER'],
      ['Status: open\n\nSee:\n\n```md\n## What to build\n- [ ] x\n```', 'OTHER OTHER BUILD'],
    ];
    it('tells the two kinds apart by what they hold', async () => {
      const files = Object.fromEntries(KINDS.map(([text], at) => [`issues/${at + 10}-x.md`, `# T${at}\n\n${text}\n`]));
      const places = [{ 'map.md': MAP }, { 'map.md': MAP, 'PRD.md': SPEC }, { 'spec.md': SPEC }];
      const read = await Promise.all(places.map((more) => effortOf({ ...files, ...more }).json()));
      const typesOf = (at) => read.map(({ tickets }) => tickets.find(({ title }) => title === `T${at}`).type).join(' ');
      assert.deepEqual(
        KINDS.map(([text], at) => [text, typesOf(at)]),
        KINDS,
      );
    });

    it('reads what to build and the criteria, under headings or lead-ins', async () => {
      const headed =
        '# Pay\n\nStatus: done\n\n## What to build\n\nA form.\n\n### Fields\n\nTwo.\n\n## Acceptance criteria\n\n' +
        '- [X] It takes `cash`\n  and cards\n  - [ ] Even Amex\n\n## Notes\n\nBe quick.\n\n## Comments\n\n- [ ] Ask Bo\n';
      const effort = effortOf({ ...BARE, 'issues/03-pay.md': headed });
      const parts = async (name) => {
        const { question, criteria, otherText } = await effort.ticket(name);
        return [question, criteria.map(({ text, isDone }) => [text, isDone]).flat(), otherText];
      };
      assert.deepEqual(await parts('01'), ['A page.', ['It loads', false, 'It prints', true], '']);
      assert.deepEqual(await parts('03'), [
        'A form.\n\n### Fields\n\nTwo.',
        ['It takes cash and cards', true, 'Even Amex', false],
        '## Notes\n\nBe quick.',
      ]);
    });

    it('takes the state from the status, never from the boxes', async () => {
      const words = {
        done: 'RESOLVED',
        completed: 'RESOLVED',
        implemented: 'RESOLVED',
        ready: 'OPEN',
        'ready-for-human': 'OPEN',
        'in-progress': 'CLAIMED',
        'review-ready': 'CLAIMED',
        wontfix: 'OUT_OF_SCOPE',
      };
      const files = Object.keys(words).map((word, at) => [`issues/0${at + 1}-x.md`, build(word, word)]);
      const ticked = { 'issues/09-x.md': '# ticked\n\n**What to build:** A page.\n\n- [x] It loads\n' };
      const { tickets } = await effortOf({ 'spec.md': SPEC, ...Object.fromEntries(files), ...ticked }).json();
      assert.deepEqual(Object.fromEntries(tickets.map(({ title, status }) => [title, status])), {
        ...words,
        ticked: 'OPEN',
      });
    });

    it('keeps their ids apart from the decisions’', async () => {
      const effort = effortOf({
        ...PLANNED,
        ...BARE,
        'map.md': `${MAP}- 02 — the corner\n- [Order](issues/02-order.md) — built\n`,
        'issues/02-site.md': '# Site\n\nType: grilling\nBlocked by: 01\n\n## Question\n\nWhere?\n',
        'issues/03-pay.md': build('Pay', undefined, '02, [Oven](01-oven.md)'),
        'issues/04-hours.md': '# Hours\n\nType: grilling\nStatus: resolved\n\n## Question\n\nWhen?\n',
        'issues/05-ship.md': build('Ship', undefined, '04'),
      });
      const { findings, effort: read } = await effort.assessed();
      assert.deepEqual(
        findings.map(({ code, handle }) => [code, handle]),
        [
          ['dangling-blocker', 'issues/05-ship.md'],
          ['resolved-not-indexed', 'issues/04-hours.md'],
        ],
      );
      assert.deepEqual((await effort.ticket('Site')).blockedBy, ['issues/01-oven.md']);
      assert.deepEqual((await effort.ticket('Pay')).blockedBy, ['issues/02-order.md', 'issues/01-oven.md']);
      assert.deepEqual([...read.indexed], ['issues/01-oven.md', 'issues/02-site.md']);
      assert.equal(read.index.length, 2);
      assert.throws(
        () => findTicket(read, '01'),
        /planning ticket issues\/01-oven.md or the build ticket issues\/01-list.md/,
      );
    });

    it('follows one series through both kinds where no id is shared', async () => {
      const effort = effortOf({ ...PLANNED, 'issues/02-list.md': build('List', undefined, '01') });
      assert.deepEqual((await effort.ticket('02')).blockedBy, ['issues/01-oven.md']);
      assert.deepEqual(handles(await act.addTicket(effort.tracker, draft('Site'))), ['issues/03-site.md']);
      assert.equal((await effort.writing((writer) => writer.createBuildTicket({ ...NEW, title: 'Pay' }))).id, '04');
    });

    it('lists a spec outside .scratch only where it has tickets and no map', async () => {
      const ticket = build('List');
      const { folder } = folderOf({
        'a/spec.md': SPEC,
        'a/PRD.md': SPEC,
        'a/issues/01.md': ticket,
        'b/spec.md': SPEC,
        'c/spec.md': SPEC,
        'c/map.md': MAP,
        'c/issues/01.md': ticket,
        'd/PRD.md': SPEC,
        'd/plan.md': MAP,
        'd/issues/01.md': ticket,
        'e/issues/01.md': ticket,
        'skills/f/spec.md': SPEC,
        'skills/f/issues/01.md': ticket,
      });
      const names = (paths) => paths.map((path) => relative(folder, path).replaceAll(sep, '/'));
      const at = (name) => join(folder, name);
      assert.deepEqual(names(await findMapFiles(folder)), ['a/spec.md', 'c/map.md', 'd/plan.md']);
      for (const changed of ['a/issues', 'a/issues/01.md', 'a/PRD.md'])
        assert.deepEqual(names(await findSpecAround(folder, at(changed))), ['a/spec.md']);
      assert.equal(new LocalTracker(at('c/spec.md')).location, at('c/map.md'));
      assert.equal((await new LocalTracker(at('d/plan.md')).read()).spec.title, 'Orders');
      await assert.rejects(new LocalTracker(at('b')).read(), /no tickets/);
      await assert.rejects(new LocalTracker(at('d/PRD.md')).read(), /spec of the map beside it/);
      assert.throws(() => new LocalTracker(at('e')), /add a spec\.md/);
    });

    it('keeps a ticket’s kind through a merge conflict', async () => {
      const conflict = '\n<<<<<<< ours\n- [ ] One\n=======\n- [ ] Two\n>>>>>>> theirs\n';
      const files = { 'issues/02-site.md': SITE + conflict, 'issues/02-order.md': build('Order') + conflict };
      const { effort, route, gate } = await effortOf({ ...PLANNED, ...BARE, ...files }).assessed();
      assert.deepEqual(handles(effort.tickets), ['issues/01-oven.md', 'issues/02-site.md']);
      assert.match(route.heldBecause(effort.builds[1]), /merge conflict/);
      assert.equal(gate.work.met, false);
    });

    it('says that a spec cannot be read, and holds nothing for it', async () => {
      const { findings, gate, frontier } = await effortOf({ ...PLANNED, ...BUILDS, 'spec.md': 'a\0b' }).json();
      assert.deepEqual([findings.map(({ code }) => code), gate[3].met], [['unreadable-spec'], true]);
      assert.deepEqual(frontier, ['issues/01-list.md']);
    });
  });

  describe('the rules', () => {
    it('leaves an approval alone, also one that counted them as planning tickets', async () => {
      const effort = effortOf(PLANNED);
      const approved = routeDigest(await effort.tracker.read());
      const answers = ['["01","resolved","Gas."]', '["02","resolved",""]'];
      const byVersion1 = `sha256:${digestOf(['A bakery.', [[], []], answers])}`;
      const stands = async () =>
        Promise.all([approved, byVersion1].map(async (one) => isSameRoute(await effort.tracker.read(), one)));
      effort.write({ 'issues/02-list.md': build('List', 'done') });
      assert.deepEqual(await stands(), [true, true]);
      effort.write({ 'spec.md': SPEC, 'issues/03-pay.md': build('Pay') });
      await effort.close('Pay');
      await act.reopenTicket(effort.tracker, 'List');
      assert.deepEqual(await stands(), [true, true]);
      effort.write({ 'issues/01-oven.md': OVEN.replace('Gas.', 'Wood.') });
      assert.deepEqual(await stands(), [false, false]);
    });

    it('offers one unasked only when no planning ticket is unfinished', async () => {
      const effort = effortOf({ ...PLANNED, ...BARE, 'issues/02-site.md': SITE });
      assert.deepEqual((await effort.json()).frontier, ['issues/02-site.md', 'issues/01-list.md']);
      const { ticket } = await act.claimTicket(effort.tracker, 'Ann');
      assert.equal(ticket.title, 'Site');
      await assert.rejects(act.claimTicket(effort.tracker, 'Bo'), /Nothing is on the frontier/);
      await act.releaseClaim(effort.tracker, ticket);
      await act.ruleOutTicket(effort.tracker, 'Site', 'We stay.');
      const assessment = await effort.assessed();
      assert.deepEqual(assessment.next, { action: 'advance', handle: 'issues/01-list.md', message: 'Build “List”.' });
      assert.deepEqual(
        [assessment.gate.work.met, assessmentJson(assessment).finished, assessment.finished],
        [true, true, false],
      );
      assert.match(compactAssessment(assessment).waiting.join(), /02-order/);
      assert.match(reportAsText(assessment, 'M', 0), /claim M issues\/01-list.md[^]*0 of 2 build tickets/);
      assert.equal((await act.claimTicket(effort.tracker, 'Bo')).ticket.title, 'List');
    });

    it('closes one in its folder’s words, leaves the map alone, and reads back after Prettier', async () => {
      const effort = effortOf({ ...PLANNED, ...BARE });
      await assert.rejects(effort.close('List', { ...DONE, evidence: '' }), /evidence/);
      await act.releaseClaim(effort.tracker, await effort.ticket('List'));
      assert.equal(effort.text('issues/01-list.md'), BUILDS['issues/01-list.md']);
      assert.deepEqual(handles((await effort.close('List')).unblocked), ['issues/02-order.md']);
      const written = effort.text('issues/01-list.md');
      assert.ok(written.startsWith(`${build('01 — List', 'done')}\n## Resolution\n`), written);
      assert.deepEqual([effort.text('map.md'), effort.text('spec.md')], [MAP, SPEC]);
      for (const proseWrap of ['preserve', 'always', 'never']) {
        effort.write({ 'issues/01-list.md': await format(written, { parser: 'markdown', proseWrap }) });
        const { status, answer, details, question } = await effort.ticket('List');
        assert.deepEqual([status, answer, question], ['RESOLVED', DONE.done, 'A page.']);
        assert.ok(details.includes(DONE.evidence));
      }
      const theirs = `${build('List', 'completed')}\n## Answer\n\nBuilt.\n`;
      effort.write({ 'issues/01-list.md': theirs });
      await effort.close('Order');
      assert.match(effort.text('issues/02-order.md'), /\*\*Status:\*\* completed\n[^]*## Answer\n/);
      assert.equal((await effort.assessed()).finished, true);
    });

    it('gives one claim among linked worktrees', async () => {
      const effort = effortOf({ ...PLANNED, ...BARE });
      const git = (...args) => execFileSync('git', args, { cwd: effort.folder, stdio: 'pipe' });
      initRepository(effort.folder);
      git('add', '.');
      git('commit', '--allow-empty', '-m', 'Add the tickets');
      git('worktree', 'add', 'copy');
      await act.claimTicket(new LocalTracker(join(effort.folder, 'copy')), 'Bo', 'List');
      await assert.rejects(act.claimTicket(effort.tracker, 'Ann', 'List'), /claimed by Bo in the worktree/);
    });

    it('takes every change to a ticket, and none to a spec', async () => {
      const effort = effortOf(BARE);
      const { tracker } = effort;
      await effort.run(tickCriterion, { ticket: '01', text: 'It loads', isDone: true });
      await assert.rejects(effort.run(tickCriterion, { ticket: '01', text: 'It flies', isDone: true }), /no criterion/);
      await act.editTicket(tracker, await effort.ticket('01'), { title: 'Menu', question: 'Two pages.' });
      assert.equal(
        effort.text('issues/01-list.md'),
        build('01 — Menu').replace('[ ]', '[x]').replace('A page', 'Two pages'),
      );
      await assert.rejects(act.editTicket(tracker, await effort.ticket('01'), { blockers: ['02'] }), /cycle/);
      await effort.run(comment, { ticket: '02', text: 'Soon.' });
      await act.ruleOutTicket(tracker, '02', 'Not now.');
      assert.match(effort.text('issues/02-order.md'), /\*\*Status:\*\* wontfix/);
      await act.reopenTicket(tracker, '02');
      assert.match(effort.text('issues/02-order.md'), /\*\*Status:\*\* ready-for-agent/);
      await effort.close('01');
      await effort.close('02');
      assert.deepEqual(await act.reconcile(tracker), []);
      for (const refused of [
        () => act.addFog(tracker, 'Staff'),
        () => act.addTicket(tracker, draft('Site')),
        () => act.stateBoundaries(tracker, { scope: ['Bread'] }),
        () => act.handOff(tracker, 'BLOCKED'),
        () => act.supersedeMap(tracker),
        () => effort.writing((writer) => writer.editMap(() => {})),
      ])
        await assert.rejects(refused, /is a spec with no map/);
      assert.deepEqual([effort.text('spec.md'), readdirSync(effort.folder).sort()], [SPEC, ['issues', 'spec.md']]);
      const { gate, next, findings } = await effort.json();
      assert.deepEqual([gate, findings, next.message], [[], [], 'Every build ticket is finished.']);
    });
  });

  describe('writing', () => {
    it('writes a spec once, and never over another', async () => {
      const effort = effortOf(PLANNED);
      const create = (body) => effort.writing((writer) => writer.createSpec({ title: 'Orders', body }));
      assert.deepEqual(await create('A page.'), await create('A page.'));
      await assert.rejects(create('Another.'), /never overwritten/);
      assert.equal(effort.text('spec.md'), '# Orders\n\nA page.\n');
      const withPrd = effortOf({ ...PLANNED, 'PRD.md': SPEC });
      await assert.rejects(
        withPrd.writing((writer) => writer.createSpec({ title: 'A', body: 'B' })),
        /PRD.md exists/,
      );
    });

    it('lays tickets out as previewed, and briefs an agent with their decisions', async () => {
      const effort = effortOf({ ...PLANNED, 'spec.md': SPEC });
      const [oven] = currentDecisions((await effort.assessed()).route);
      const first = {
        ...NEW,
        title: 'Oven',
        whatToBuild: 'As [the spec](./spec.md) says.',
        decisions: citeDecision(oven),
      };
      const second = { ...NEW, title: '2 trays', criteria: ['Status: done', 'Runs `a_b *c*`'] };
      const preview = await effort.writing(async (writer) => {
        const planned = await writer.previewBuild(undefined, [first, { ...second, blockers: ['Oven'] }]);
        await writer.createBuildTicket({ ...second, blockers: [await writer.createBuildTicket(first)] });
        return planned;
      });
      const { route, effort: read, findings } = await effort.assessed();
      assert.deepEqual(handles(read.builds), ['issues/01-oven-ticket.md', 'issues/02-build-2-trays.md']);
      assert.deepEqual(
        preview.map(({ text }) => text),
        handles(read.builds).map(effort.text),
      );
      const head =
        '# 01 — Oven\n\n**What to build:**\n\n<!-- prettier-ignore-start -->\nAs [the spec](../spec.md) says.\n\n<!-- prettier-ignore-end -->\n\n' +
        '**Blocked by:** None — can start immediately\n\n**Status:** ready-for-agent\n\n- [ ] It loads\n\n## Decisions that bind it\n\n[Oven](';
      assert.equal(preview[0].text.slice(0, head.length), head);
      const [ticket, dependent] = read.builds;
      assert.deepEqual([findings, dependent.blockedBy], [[], [ticket.handle]]);
      assert.deepEqual(
        dependent.criteria.map(({ text }) => text),
        ['Status: done', 'Runs a_b *c*'],
      );
      assert.deepEqual(handles(decisionsBinding(route, ticket)), ['issues/01-oven.md']);

      const told = briefingOf({ route, ticket, roots: effort.tracker.roots, isApproved: true, isWhole: true });
      assert.deepEqual([told.spec, told.criteria], [join(effort.folder, 'spec.md'), ['[ ] It loads']]);
      assert.equal(told.binding_decisions[0].answer, 'Gas.');
      assert.deepEqual(told.constraints, [{ from: 'issues/01-oven.md', text: 'Never above 260 °C.' }]);
      const prompt = briefedWorkPrompt(effort.tracker, { route, ticket }, undefined);
      assert.match(prompt, /asking you to build this ticket[^]*kind: build[^]*Never above 260/);
      assert.doesNotMatch(prompt, /implement nothing/);
    });

    it('keeps any text as text', async () => {
      const noLinks = userText.filter((text) => tidy(text) !== '' && !/\]\(|\]:/.test(text));
      const awkward = [
        'a: b | Status: done',
        '- [ ] x\n\n## Answer\n\ny',
        'Type: grilling',
        '```',
        '**Acceptance criteria:**',
      ];
      const property = fc.asyncProperty(noLinks, noLinks, async (whatToBuild, decisions) => {
        const effort = effortOf(PLANNED);
        await effort.writing((writer) =>
          writer.createBuildTicket({ ...NEW, whatToBuild, decisions, criteria: [whatToBuild] }),
        );
        const check = async (status) => {
          const read = await effort.ticket('List');
          assert.deepEqual(
            [read.type, read.status, read.question, read.criteria.length, read.blockedBy, read.problems],
            ['BUILD', status, tidy(whatToBuild), 1, [], []],
          );
        };
        await check('OPEN');
        await effort.close('List');
        await check('RESOLVED');
      });
      const numRuns = Number(process.env.WAYFINDER_TEST_RUNS ?? 20);
      await fc.assert(property, { numRuns, seed: 19, examples: awkward.map((text) => [text, text]) });
    });
  });
});
