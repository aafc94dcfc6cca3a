import assert from 'node:assert/strict';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execute } from '../../../src/app/operation';
import { cutIntoTickets, previewDraft, writeSpec } from '../../../src/app/operations/write-spec';
import { draftFrom, gapsOf, reviewOf } from '../../../src/app/spec-drafts';
import { traceOf } from '../../../src/app/trace/trace';
import { readProposedDraft } from '../../../src/format/packets/draft-proposals';
import { Route } from '../../../src/model/route';
import { DraftStore, keyOfDraft } from '../../../src/runners/builtin/draft-store';
import { waitsInDrafts } from '../../../src/runners/builtin/draft-waits';
import { discardDraft, promptForDraft, writeDraft } from '../../../src/runners/builtin/drafting';
import { findMapFiles } from '../../../src/trackers/local/discover';
import { BACKENDS } from '../../support/backends';
import { handOff, reopenTicket } from '../../support/operations';
import { AGENT, onEveryBackend, READINESS, titles, withBakery } from './bakery';

const CONSTRAINT = 'Never above 40 kW.';
const build = (title, more = {}) => ({ title, what_to_build: `${title}, working.`, criteria: ['It runs'], ...more });
const TICKETS = [build('Bake', { blockers: ['Install'] }), build('Install', { decisions: ['Oven'] })];

const routeOf = async (b) => (await b.assess()).route;
const storeOf = (b, stage) => new DraftStore(join(b.place.home.checkout, '.state'), b.tracker.location, stage);
const findings = async (b) => traceOf(await routeOf(b)).findings.map(({ code }) => code);
const waits = async (b) =>
  (await waitsInDrafts(storeOf(b, 'spec').stateFolder, [], [b.tracker.location])).map(({ why }) => why);

async function handedOff(b) {
  await b.chart();
  await b.advance('Oven', 'decision', { constraints: CONSTRAINT });
  await b.advance(READINESS, 'readiness');
  await handOff(b.tracker, 'READY_FOR_SPEC');
}

async function specOf(b, quoted = CONSTRAINT) {
  return { title: 'The shop', body: `## Solution\n\nSee [Oven](${(await b.ticket('Oven')).handle}). ${quoted}` };
}

/** Hands a draft in. `write` is the person's consent to that very draft. */
async function handIn(b, stage, given) {
  const [store, draft] = [storeOf(b, stage), draftFrom(await routeOf(b), readProposedDraft(stage, given))];
  await store.put(draft);
  const consent = { key: keyOfDraft(draft), knowsUnsettled: false };
  const write = async (more = {}) =>
    writeDraft(store, await b.place.reopen('Bakery'), b.person, { ...consent, ...more });
  return { draft, write };
}

async function specified(b) {
  await handedOff(b);
  await (await handIn(b, 'spec', await specOf(b))).write();
}

onEveryBackend('Writing a spec and its tickets', (test, backend) => {
  test('previews, writes what traces whole, and leaves the handoff standing', async (b) => {
    await handedOff(b);
    const spec = await handIn(b, 'spec', await specOf(b));
    b.failWhen(() => false);
    const { writes } = await execute(b.tracker, b.person, previewDraft, { draft: spec.draft });
    assert.deepEqual([writes.length, b.writes, await waits(b)], [1, [], ['draft to review']]);
    await spec.write();
    await (await handIn(b, 'tickets', TICKETS)).write();
    const { effort, route, gate } = await b.assess();
    assert.match(effort.spec.text, /"cited as \w+"\)/);
    assert.deepEqual([titles(effort.builds), titles(route.buildFrontier)], [['Install', 'Bake'], ['Install']]);
    assert.ok(effort.builds[0].text.includes(CONSTRAINT));
    assert.deepEqual([effort.status, gate.readiness.met], ['READY_FOR_SPEC', true]);
    assert.deepEqual([await findings(b), await waits(b)], [[], []]);
  });

  test('points out a decision that changed after the draft, and does not stamp it as current', async (b) => {
    await specified(b);
    const { draft, write } = await handIn(b, 'tickets', TICKETS);
    await reopenTicket(b.tracker, 'Oven');
    await b.advance('Oven', 'decision', { value: 'A wood oven.', constraints: CONSTRAINT });
    assert.deepEqual(reviewOf(await routeOf(b), draft).changes, ['“Oven” has changed.']);
    await write();
    const route = await routeOf(b);
    const stale = traceOf(route).findings.filter(({ code }) => code === 'cites-stale-decision');
    assert.deepEqual(
      stale.map(({ handle }) => handle),
      [route.effort.spec.handle, route.effort.builds[0].handle],
    );
  });

  for (const stage of ['spec', 'tickets'])
    it(`finishes the ${stage} after a failure at any write, and doubles nothing`, async () => {
      let [at, hasFailed] = [0, true];
      while (hasFailed)
        await withBakery(backend, async (b) => {
          await (stage === 'spec' ? handedOff : specified)(b);
          const { write } = await handIn(b, stage, stage === 'spec' ? await specOf(b) : TICKETS);
          at++;
          b.failWhen((count) => count >= at);
          hasFailed = await write().then(
            () => false,
            () => true,
          );
          b.failWhen(() => false);
          if (hasFailed) assert.deepEqual(await waits(b), ['draft not fully written']);
          if (hasFailed) await write();
          const { effort, route } = await b.assess();
          const expected = stage === 'spec' ? [[], []] : [['Install', 'Bake'], ['Install']];
          assert.deepEqual([titles(effort.builds), titles(route.buildFrontier)], expected, `at write ${at}`);
          assert.deepEqual([effort.spec.title, effort.status, await findings(b)], ['The shop', 'READY_FOR_SPEC', []]);
        });
      assert.ok(at > 1);
    }).timeout(60_000);
});

describe('A draft', () => {
  const test = (title, work) => it(title, () => withBakery(BACKENDS[1], work));

  test('is written only by a person, as they saw it, and never over a spec', async (b) => {
    await handedOff(b);
    const first = await handIn(b, 'spec', await specOf(b, 'Gas.'));
    const second = await handIn(b, 'spec', await specOf(b));
    await b.refuses(() => execute(b.tracker, AGENT, writeSpec, { draft: second.draft }), /Only a person/);
    await b.refuses(first.write, /another draft/);
    await assert.rejects(handIn(b, 'tickets', TICKETS), /no spec to cut/);
    b.file('.scratch/bakery/spec.md', '# Mine\n\nBy hand.\n');
    await b.refuses(second.write, /never overwrites/);
    await assert.rejects(handIn(b, 'spec', await specOf(b)), /never overwrites/);
    assert.deepEqual(await waits(b), ['draft to review']);
    const { draft } = await handIn(b, 'tickets', TICKETS);
    await b.refuses(() => execute(b.tracker, AGENT, cutIntoTickets, { draft }), /Only a person/);
  });

  test('of an unsettled map is written only knowingly', async (b) => {
    await b.chart();
    const { draft, write } = await handIn(b, 'spec', '# The shop\n\nBread.');
    assert.match(reviewOf(await routeOf(b), draft).unsettled.join(), /Oven/);
    await b.refuses(write, /not settled.*Oven/);
    await write({ knowsUnsettled: true });
    assert.equal((await b.effort()).spec.title, 'The shop');
  });

  test('is refused by name, and otherwise its gaps are told', async (b) => {
    await handedOff(b);
    const gaps = async (stage, given) => gapsOf(await routeOf(b), (await handIn(b, stage, given)).draft).join('\n');
    assert.match(await gaps('spec', await specOf(b, 'Not too hot.')), /constraint of “Oven”: Never above 40 kW/);
    assert.match(await gaps('spec', '# The shop\n\nBread.'), /cites no decision.*“Oven”/);
    await assert.rejects(handIn(b, 'spec', { title: 'A', body: 'B', owner: 'C' }), /the key “owner”/);
    await (await handIn(b, 'spec', await specOf(b))).write();
    assert.match(await gaps('tickets', [build('Bake')]), /“Oven”/);
    for (const [tickets, why] of [
      [[build('Bake', { points: 3 })], /the key “points”/],
      [[build('Bake', { decisions: ['Flue'] })], /“Bake” names “Flue”/],
      [[build('Bake', { blockers: ['Oven'] })], /waits for “Oven”/],
      [[build('Bake', { criteria: [] })], /“Bake” needs at least one/],
      [[build('Bake'), build('bake!')], /Two tickets are called “bake!”/],
      [[build('A', { blockers: ['B'] }), build('B', { blockers: ['A'] })], /would wait for itself/],
    ])
      await assert.rejects(handIn(b, 'tickets', tickets), why);
  });

  test('adds to the build tickets that exist, and leaves alone one that appeared meanwhile', async (b) => {
    await specified(b);
    await (await handIn(b, 'tickets', TICKETS)).write();
    await assert.rejects(handIn(b, 'tickets', [build('Bake')]), /already a build ticket called “Bake”/);
    const later = await handIn(b, 'tickets', [build('Sell', { blockers: ['Bake'] }), build('Sweep')]);
    const theirs = draftFrom(
      await routeOf(b),
      readProposedDraft('tickets', [build('Sweep', { criteria: ['Theirs'] })]),
    );
    await execute(b.tracker, b.person, cutIntoTickets, { draft: theirs });
    assert.match((await later.write()).message, /Wrote 1 build ticket.*“Sweep”/);
    const { builds } = await b.effort();
    assert.deepEqual(titles(builds), ['Install', 'Bake', 'Sweep', 'Sell']);
    assert.deepEqual([builds[2].criteria[0].text, builds[3].blockedBy], ['Theirs', [builds[1].handle]]);
  });

  test('cuts a spec that has no map, and no ticket yet', async (b) => {
    b.file('.scratch/bakery/spec.md', '# The shop\n\n## Problem Statement\n\nNo bread.\n\n## Solution\n\nBake it.\n');
    b.tracker = await b.place.reopen('Bakery');
    assert.deepEqual(await findMapFiles(b.place.home.checkout), [b.tracker.location]);
    const prompt = promptForDraft({ stage: 'tickets', tracker: b.tracker, route: await routeOf(b) });
    assert.match(prompt, /none to cite[^]*No bread/);
    await (await handIn(b, 'tickets', [build('Bake')])).write();
    assert.deepEqual(titles((await routeOf(b)).buildFrontier), ['Bake']);
  });

  test('that is damaged waits until it is discarded', async (b) => {
    await handedOff(b);
    await handIn(b, 'spec', await specOf(b));
    const store = storeOf(b, 'spec');
    writeFileSync(store.path, '{"draft": ');
    assert.deepEqual(await waits(b), ['draft cannot be read']);
    await discardDraft(store);
    assert.deepEqual([await waits(b), existsSync(store.path)], [[], false]);
  });

  test('is asked for with the brief, the user’s skill, and no stranger’s words', async (b) => {
    await handedOff(b);
    const effort = await b.effort();
    const promptOf = (changes = {}, stage = 'spec') =>
      promptForDraft({ stage, tracker: b.tracker, route: new Route({ ...effort, ...changes }) });
    assert.match(promptOf(), /Problem Statement[^]*propose_spec[^]*Open a bakery[^]*40 kW[^]*The crust is better/);
    b.file('.agents/skills/to-spec/SKILL.md');
    assert.match(promptOf(), /to-spec.SKILL\.md.*handing in the draft replaces/);
    assert.doesNotMatch(promptOf(), /Problem Statement/);
    const planted = (ticket) => ({ ...ticket, isTrusted: false, title: 'Planted', question: 'Planted' });
    const tickets = effort.tickets.map(planted);
    assert.doesNotMatch(promptOf({ isTrusted: false, tickets }), /Planted|Open a bakery|Cakes/);
    const spec = { handle: 'spec.md', title: 'Shop', text: 'Shop', isTrusted: true };
    const builds = [{ ...tickets[0], handle: 'issues/09.md', type: 'BUILD', text: 'Planted', criteria: [] }];
    assert.doesNotMatch(promptOf({ spec, builds }, 'tickets'), /Planted/);
    assert.throws(() => promptOf({ spec: { ...spec, isTrusted: false } }, 'tickets'), /without write access/);
  });
});
