import assert from 'node:assert/strict';
import { format } from 'prettier';
import { remark } from 'remark';
import { briefOf } from '../../../src/app/brief';
import { citeDecision, decisionsBinding, linkTo } from '../../../src/app/citations';
import { execute, NeedsPerson } from '../../../src/app/operation';
import { exempt, findDecision, fixTrace } from '../../../src/app/operations/trace';
import { traceOf } from '../../../src/app/trace/trace';
import { revisionOf } from '../../../src/dispatch/snapshot';
import { appendToSection } from '../../../src/format/write/map-edits';
import { routeDigest } from '../../../src/model/digest';
import { Route } from '../../../src/model/route';
import { reopenTicket, supersedeTicket } from '../../support/operations';
import { AGENT, draft, draftOf, onEveryBackend } from './bakery';

const OVEN = { value: 'A deck oven.', constraints: '- At most 5 kW.\n- No *gas*.' };

/** Two decisions, and ways to write and trace what follows them. */
async function planned(bakery) {
  await bakery.chart([draft('Oven'), draft('Site')]);
  await bakery.advance('Oven', 'decision', OVEN);
  await bakery.advance('Site', 'decision', { value: 'The corner shop.' });
  const route = async () => (await bakery.assess()).route;
  const write = (work) => bakery.tracker.change(async (writer) => work(writer, await writer.read()));
  const findings = async () => traceOf(await route()).findings;
  const start = await route();
  const [oven, site] = ['Oven', 'Site'].map((title) => findDecision(start, title));
  return {
    route,
    findings,
    oven,
    site,
    codes: async () => (await findings()).map(({ code, why }) => why ?? code),
    specText: async () => (await bakery.effort()).spec.text,
    spec: (body) => write((writer) => writer.createSpec({ title: 'The shop', body })),
    editSpec: (edit) => write((writer, { spec }) => writer.editText(spec.handle, edit)),
    build: (title, decisions) =>
      write((writer) =>
        writer.createBuildTicket({ title, whatToBuild: 'It.', criteria: ['It works'], decisions, blockers: [] }),
      ),
    async fix(more = {}, actor = bakery.person) {
      return execute(bakery.tracker, actor, fixTrace, { finding: (await findings())[0], ...more });
    },
    async answerAgain(changes) {
      await reopenTicket(bakery.tracker, oven.handle);
      await bakery.advance('Oven', 'decision', { ...OVEN, ...changes });
    },
  };
}

onEveryBackend('the trace', (test) => {
  test('finds each gap, and closes it with a fix that only adds', async (bakery) => {
    const shop = await planned(bakery);
    assert.deepEqual(traceOf(await shop.route()).notes, ['There is no spec yet.', 'There are no build tickets yet.']);
    assert.deepEqual(await shop.codes(), []);
    await shop.spec(`1. We bake in ${linkTo(shop.oven)}, with no\n   gas.\n2. Bread.\n\nThe end.`);
    const first = await shop.build('Fit it', '');
    await shop.build('Paint it', '');
    assert.deepEqual(await shop.codes(), ['constraint-not-in-spec', 'decision-not-in-spec', 'tickets-cite-nothing']);

    const before = await shop.specText();
    await assert.rejects(
      shop.fix({}, AGENT),
      (error) => error instanceof NeedsPerson && /> At most 5 kW/.test(error.wish),
    );
    await bakery.refuses(() => shop.fix({ shown: 'Something else' }), /changed since you looked/);
    const added = [await shop.fix(), await shop.fix()].map(({ message }) => message.replace(/.*/, ''));
    assert.match(
      await shop.specText(),
      /2\. Bread\.\n\n\[Oven\].* also requires this\.\n\n> At most 5 kW\.\n\nThe end\./,
    );
    assert.equal(added.reduce((text, block) => text.replace(block, ''), await shop.specText()).trim(), before.trim());

    await shop.fix({ into: first.handle, decisions: [shop.oven.handle] });
    assert.deepEqual(await shop.codes(), ['decision-not-built']);
    await shop.fix({ into: first.handle });
    const route = await shop.route();
    assert.deepEqual(traceOf(route).findings, []);
    assert.deepEqual(
      traceOf(route).decisions.map(({ builds }) => builds.map(({ handle }) => handle)),
      [[first.handle], [first.handle]],
    );
    assert.deepEqual(route.ticket(first.handle).criteria, [{ text: 'It works', isDone: false }]);
  });

  test('gives one note for a spec that cites nothing, whose fix cites what only the map holds too', async (bakery) => {
    const shop = await planned(bakery);
    await bakery.editMap((text) => appendToSection(text, 'decisions', '- Prices are in euros'));
    await shop.spec('Bread.');
    assert.deepEqual(await shop.codes(), ['spec-cites-nothing']);
    await shop.fix();
    assert.deepEqual(await shop.codes(), []);
    assert.deepEqual(
      traceOf(await shop.route()).decisions.map(({ specLines }) => specLines.length),
      [1, 1, 1],
    );
    await bakery.editMap((text) => text.insert(text.text.indexOf('euros'), 'whole '));
    assert.deepEqual(await shop.codes(), ['superseded', 'decision-not-in-spec']);
    await shop.fix();
    await shop.fix();
    assert.deepEqual(await shop.codes(), []);
  });

  test('follows its own citations through a formatter, a reopening, a new answer and a successor', async (bakery) => {
    const shop = await planned(bakery);
    const both = [shop.oven, shop.site].map(citeDecision).join('\n\n');
    await shop.spec(await format(both, { parser: 'markdown', proseWrap: 'always', printWidth: 20, singleQuote: true }));
    const build = await shop.build('Fit it', both);
    assert.deepEqual(await shop.codes(), []);
    await reopenTicket(bakery.tracker, shop.oven.handle);
    const { spec } = await bakery.effort();
    const lineIn = ({ handle, text }) => [
      handle,
      text.split('\n').findIndex((line) => line.startsWith('[Oven]')) + 1,
      'reopened',
    ];
    assert.deepEqual(
      (await shop.findings()).map(({ handle, line, why }) => [handle, line, why]),
      [spec, build].map(lineIn),
    );
    await bakery.advance('Oven', 'decision', OVEN);
    assert.deepEqual(await shop.codes(), []);

    await shop.answerAgain({ constraints: '- At most 5 kW.' });
    assert.deepEqual(await shop.codes(), ['changed', 'changed']);
    await shop.fix();
    await shop.fix();
    assert.deepEqual(await shop.codes(), []);
    assert.doesNotMatch((await bakery.effort()).builds[0].text, /gas/);

    await supersedeTicket(bakery.tracker, shop.oven.handle, 'Too dear.', draft('Stove'));
    await bakery.advance('Stove', 'decision', { value: 'A stove.\n\nStatus: done\n\n- [ ] Not a criterion' });
    assert.deepEqual(await shop.codes(), ['superseded', 'superseded', 'decision-not-in-spec', 'decision-not-built']);
    const route = await shop.route();
    assert.deepEqual(
      decisionsBinding(route, route.effort.builds[0]).map(({ title }) => title),
      ['Stove', 'Site'],
    );
    await shop.fix();
    await shop.fix();
    assert.deepEqual(await shop.codes(), []);
    const [{ status, criteria }] = (await bakery.effort()).builds;
    assert.deepEqual([status, criteria.length], ['OPEN', 1]);
  });

  test('knows a plain citation that is older than the answer from one that is newer', async (bakery) => {
    const shop = await planned(bakery);
    const links = `${linkTo(shop.oven)} and ${linkTo(shop.site)}`;
    await shop.spec(`See ${links}.\n\nAt most 5 kW. No gas.`);
    const old = await shop.build('Fit it', links);
    const before = await shop.specText();
    await shop.answerAgain({ value: 'A rack oven.' });
    assert.equal(await shop.specText(), before);
    await shop.build('Clean it', links);
    await shop.editSpec((text) => text.insert(text.text.indexOf('At most'), `Also ${linkTo(shop.oven)}. `));
    await bakery.change('Fit it', { kind: 'criterion', text: 'It works', isDone: true });
    const { spec } = await bakery.effort();
    assert.deepEqual(
      (await shop.findings()).map(({ handle, why }) => [handle, why]),
      [
        [spec.handle, 'changed'],
        [old.handle, 'changed'],
      ],
    );

    await shop.fix({ stillAgrees: true });
    assert.equal(await shop.specText(), spec.text);
    await shop.fix();
    assert.match((await bakery.effort()).builds[0].text, /Since the text above was written[^]*> A rack oven/);
    assert.deepEqual(await shop.codes(), []);
    await shop.answerAgain({ value: 'A clay oven.' });
    assert.deepEqual(await shop.codes(), Array(4).fill('changed'));
  });

  test('lets only a person exempt a decision, which voids no approval, wakes nobody, and lapses', async (bakery) => {
    const shop = await planned(bakery);
    await shop.spec(citeDecision(shop.site));
    await shop.build('Fit it', citeDecision(shop.site));
    const mark = (input, actor = bakery.person) =>
      execute(bakery.tracker, actor, exempt, { decision: 'Oven', ...input });
    const digests = async () => {
      const route = await shop.route();
      return [routeDigest(route.effort), revisionOf({ route, ticket: route.effort.tickets[0] }, {}).revision];
    };
    const [before, text] = [await digests(), await bakery.mapText()];
    await bakery.refuses(() => mark({ from: 'spec' }, AGENT), /Only a person/);
    await mark({ from: 'spec' });
    assert.deepEqual(await shop.codes(), ['decision-not-built']);
    await mark({ from: 'spec', undo: true });
    assert.equal(await bakery.mapText(), text);
    for (const from of ['spec', 'tickets', 'tickets']) await mark({ from });
    assert.deepEqual([await shop.codes(), await digests()], [[], before]);
    await shop.answerAgain({ value: 'A rack oven.' });
    assert.deepEqual(await shop.codes(), ['decision-not-in-spec', 'decision-not-built']);
  });
});

const wordsIn = (node) => node.value ?? node.children?.map(wordsIn).join('') ?? '';

onEveryBackend('the brief', (test) => {
  test('gives every record whole, under headings that no answer can break', async (bakery) => {
    const answer = `# Gas\n\n## Superseded\n\n${'Very hot. '.repeat(3000)}End.\n\n\`\`\`\nnever closed`;
    const tickets = [
      draft('Oven', { question: 'Which oven?' }),
      draftOf('evidence'),
      draftOf('prototype'),
      draft('Site'),
    ];
    await bakery.chart([...tickets, draft('Sign', { blockers: ['Site'] }), draft('Hours')], { fog: ['Staff'] });
    const constraints = 'Keep a List<Loaf>. <!-- unseen';
    await bakery.advance('Oven', 'decision', { value: answer, constraints, rejected_alternatives: ['Wood'] });
    await bakery.change('Oven', {
      kind: 'comment',
      text: 'Correction: bottled gas.',
      author: 'Ann',
      isByAgent: false,
      time: '2099-01-01T00:00:00Z',
    });
    await bakery.advance('Rent', 'evidence', { contradictions_or_limitations: ['Only one quote'] });
    await bakery.advance('Counter', 'prototype', { rationale: 'It is calm.', rejected_alternatives: ['Two tills'] });
    await bakery.advance('Site', 'decision', { value: 'The mill.' });
    await bakery.advance('Sign', 'decision', { value: 'A wheel.' });
    await bakery.advance('Hours', 'deferred');
    await supersedeTicket(bakery.tracker, 'Site', 'It was sold.', draft('New site'));

    const brief = briefOf(new Route(await bakery.effort()), bakery.tracker);
    const sections = {};
    let heading;
    for (const node of remark().parse(brief).children) {
      if (node.depth <= 2) heading = wordsIn(node);
      else sections[heading] = `${sections[heading] ?? ''}${wordsIn(node)}|`;
    }
    const expected = {
      'Brief: Bakery': /2 decisions, 1 answer in doubt, 1 open ticket, 1 patch of fog/,
      'Destination and boundaries': /Open a bakery.*Bread.*A loaf is sold.*Cakes/s,
      Decisions:
        /^Oven.*Which oven\?.*never closed.*bottled gas.*List<Loaf>\. <!-- unseen.*crust.*Rejected alternatives\|Wood.*One long counter.*It is calm.*easy to follow.*Two tills/s,
      'In doubt': /Sign.*“Site”, which is superseded.*A wheel/s,
      'Evidence and groundwork': /900 a month.*Confidence\|Confirmed\|Limits\|Only one quote.*lease\.md/s,
      Deferred: /Hours.*Not before spring/s,
      'Still open': /Staff.*New site/s,
      Superseded: /Site\|Superseded by New site.*It was sold.*The mill/s,
    };
    assert.deepEqual(Object.keys(sections), Object.keys(expected));
    for (const [name, pattern] of Object.entries(expected)) assert.match(sections[name], pattern);
    assert.ok(brief.replace(/^> ?/gm, '').includes(answer));
  });
});
