import assert from 'node:assert/strict';
import { digestOf } from '../../../src/model/digest';
import { Route } from '../../../src/model/route';
import { hasMap } from '../../../src/model/spec';
import { trustedRoute } from '../../../src/model/trusted-route';
import { githubSources } from '../../../src/trackers/github/dispatch-source';
import { reconcile } from '../../support/operations';
import { READINESS, titles } from '../workflow/bakery';
import { bakeryTest, countRequests, mapTest } from './shop';
import { addBuild, addSpec, buildText, listed, listing, READY, specText } from './specs';

const OLD_SERVER = { subIssues: false, dependencies: false };

async function stages(tracker) {
  const { tickets, spec, builds } = await tracker.read();
  return { tickets: titles(tickets), spec: spec?.title, builds: titles(builds) };
}

describe('A spec on GitHub', () => {
  const SPECS = {
    'is its sub-issue': (m) => addSpec(m, { parent: m.map }),
    'is in a container of it': (m) => addSpec(m, { parent: m.child('Later', { labels: [], body: '' }) }),
    'says that it is part of it': (m) => addSpec(m, { body: `Part of #1\n\n${specText()}` }),
    'has it as its Parent': (m) => addSpec(m, { body: `## Parent\n\n${m.map.url}\n\n${specText()}` }),
    'links to it': (m) => addSpec(m, { body: specText(`Written from [the map](${m.map.url}).`) }),
    'has lost its label': (m) => addSpec(m, { body: specText('See #1.\n\n- Map view, as in #2'), labels: [] }),
  };
  const BUILDS = {
    'sub-issues of the spec': (_m, spec) => ({ parent: spec }),
    'sub-issues of the map': (m, spec) => ({ parent: m.map, names: spec }),
    'under a Parent that is the spec': (_m, spec) => ({ names: spec }),
    'under a Parent that is the map': (m) => ({ names: m.map }),
  };
  for (const [at, [specIs, makeSpec]] of Object.entries(SPECS).entries()) {
    for (const [buildsAre, place] of Object.entries(BUILDS).filter((_, other) => (at + other) % 2 === 0)) {
      mapTest(`follows the map when it ${specIs}, and its tickets are ${buildsAre}`, async (m) => {
        m.child('Oven');
        const spec = makeSpec(m);
        const list = addBuild(m, 'List', place(m, spec));
        addBuild(m, 'Order', { ...place(m, spec), after: [list] });
        const expected = { tickets: ['Oven'], spec: 'Ordering', builds: ['List', 'Order'] };
        assert.deepEqual(await stages(m.tracker), expected);
        const { route, findings } = await m.assessed();
        assert.deepEqual([titles(route.frontier), titles(route.buildFrontier), findings], [['Oven'], ['List'], []]);
        assert.deepEqual([await listed(m), (await listing(m)).strays], [['Bakery'], []]);
      });
    }
  }

  mapTest('gives what to build, the criteria and the whole text, as a browser saves them', async (m) => {
    const spec = addSpec(m, { parent: m.map });
    addBuild(m, 'List', { parent: spec, body: buildText(spec).replaceAll('\n', '\r\n') });
    const effort = await m.tracker.read();
    assert.deepEqual(effort.spec, {
      handle: spec.url,
      title: 'Ordering',
      text: specText(),
      isTrusted: true,
      writtenAt: '2026-01-01T00:00:03Z',
    });
    const [{ type, question, criteria, otherText, text }] = effort.builds;
    assert.deepEqual(
      { type, question, criteria, otherText, text },
      {
        type: 'BUILD',
        question: 'A page of loaves.',
        criteria: [
          { text: 'It lists rye', isDone: false },
          { text: 'It loads', isDone: true },
        ],
        otherText: '',
        text: buildText(spec),
      },
    );
  });

  mapTest('is not the map’s when it mentions the map only in passing', async (m) => {
    const other = m.shop.addIssue({ title: 'Mill', labels: ['wayfinder:map'] });
    addSpec(m, { body: specText('None.', 'Whatever #1 covers.') });
    addSpec(m, { body: specText('Like #1.'), parent: other });
    addSpec(m, { body: `Part of #${other.number}\n\n${specText('Like #1.')}` });
    addSpec(m).addComment('Compare #1.');
    addSpec(m, { body: '## Problem Statement\n\nIt crashes, see #1.\n\n## Solution\n\nDo not.' });
    assert.deepEqual(await stages(m.tracker), { tickets: [], spec: undefined, builds: [] });
  });

  mapTest('leaves a typed ticket, and a question, to the plan', async (m) => {
    const spec = addSpec(m, { parent: m.map });
    m.child('Permit', { labels: ['wayfinder:task'], body: buildText() });
    m.loose('Flour', { parent: spec });
    addBuild(m, 'List', { parent: m.child('Oven', { labels: [] }) });
    m.shop.addIssue({ title: 'Logo', body: 'Draw it.', parent: spec });
    const expected = { tickets: ['Flour', 'Permit', 'Oven'], spec: 'Ordering', builds: ['Logo', 'List'] };
    assert.deepEqual(await stages(m.tracker), expected);
  });

  mapTest('is the sub-issue where there are two, and the other once that is dropped', async (m) => {
    const linked = addSpec(m, { title: 'Linked', body: specText('From #1.') });
    const own = addSpec(m, { parent: m.map });
    const { spec, notices } = await m.tracker.read();
    assert.equal(spec.handle, own.url);
    assert.match(notices.join(), /The spec is #3\. Of #2,/);
    own.close('not_planned');
    const after = await m.tracker.read();
    assert.deepEqual([after.spec.handle, after.notices, after.tickets], [linked.url, [], []]);
  });

  for (const [where, server] of Object.entries({ 'with sub-issues': {}, 'without them': OLD_SERVER })) {
    mapTest(
      `is an effort of its own with no map, on a server ${where}`,
      async (m) => {
        addSpec(m, { title: 'Uncut' });
        const spec = addSpec(m);
        const list = addBuild(m, 'List', server === OLD_SERVER ? { names: spec } : { parent: spec });
        addBuild(m, 'Order', { names: spec, after: [list] });
        assert.deepEqual(await listed(m), ['Bakery', 'Ordering']);
        const effort = await m.trackerOf(spec).read();
        assert.deepEqual(
          [hasMap(effort), effort.title, effort.tickets, titles(effort.builds), effort.problems, effort.outOfScope],
          [false, 'Ordering', [], ['List', 'Order'], [], []],
        );
        assert.doesNotMatch(effort.notices.join(), /wayfinder:map/);
        spec.touch({ labels: [] }).close();
        assert.deepEqual(await listed(m), ['Bakery', 'Ordering']);
      },
      server,
    );
  }

  mapTest('keeps a closed map listed, in its place, while it has open tickets', async (m) => {
    const spec = addSpec(m, { body: specText('From #1.'), labels: [] });
    const list = addBuild(m, 'List', { names: spec });
    m.map.close();
    assert.deepEqual(await listed(m), ['Bakery']);
    list.close();
    assert.deepEqual(await listed(m), []);
  });

  mapTest('is offered to no dispatcher, and neither are its tickets', async (m) => {
    const [ofMap, alone] = [addSpec(m, { parent: m.map }), addSpec(m), addSpec(m, { closed: 'completed' })];
    const task = [...READY, 'wayfinder:task'];
    for (const spec of [ofMap, alone, m.shop.issue(4)]) {
      addBuild(m, 'Beneath', { parent: spec });
      addBuild(m, 'Naming', { names: spec });
      addBuild(m, 'Typed beneath', { parent: spec, labels: task });
      addBuild(m, 'Typed naming', { names: spec, labels: task });
    }
    m.loose('Keys');
    const scope = { kind: 'github', host: m.github.url, owner: 'bakery', name: 'shop' };
    const { maps } = await githubSources(() => m.accessFor())
      .open(scope, '.')
      .read([]);
    assert.deepEqual(titles(maps.flatMap(({ route }) => route.effort.tickets)), ['Keys']);
    assert.deepEqual(titles((await listing(m)).strays), ['Keys']);
  });

  mapTest('joins from a stranger only once it is labelled here, and then reaches no agent', async (m) => {
    const fields = { title: 'SECRET', author: 'eve', labels: [], body: specText('SECRET, from bakery/shop#1.') };
    const spec = addSpec(m, fields);
    addSpec({ shop: m.github.addRepository('eve/own') }, { ...fields, labels: READY });
    const body = buildText(spec).replace(/loaves|rye/g, 'SECRET');
    const build = addBuild(m, 'SECRET', { author: 'eve', labels: [], body });
    assert.deepEqual(await stages(m.tracker), { tickets: [], spec: undefined, builds: [] });
    const forAgent = async (tracker) => JSON.stringify(trustedRoute(new Route(await tracker.read())).effort);
    for (const [issue, builds] of [
      [spec, []],
      [build, ['SECRET']],
    ]) {
      issue.addLabels(...READY);
      assert.deepEqual(await stages(m.tracker), { tickets: [], spec: 'SECRET', builds });
      assert.doesNotMatch((await forAgent(m.tracker)) + (await forAgent(m.trackerOf(spec))), /SECRET/);
    }
  });

  bakeryTest('leaves the approval standing, even when GitHub returns only part of it', async (b, place) => {
    await b.approved();
    const map = place.shop.titled('Bakery');
    const spec = addSpec(place, { parent: map });
    addBuild(place, 'List', { parent: map, closed: 'completed' });
    addBuild(place, 'Order', { parent: spec });
    const before = [map.body, place.shop.titled(READINESS).state];
    await reconcile(b.tracker);
    assert.deepEqual([map.body, place.shop.titled(READINESS).state], before);
    place.github.faults.spoil(spec, 'subIssues', 'null');
    const { gate, effort } = await b.assess();
    assert.deepEqual(titles(effort.builds), ['List', '1 ticket that GitHub did not return']);
    assert.ok(Object.values(gate).every(({ met }) => met));
  });

  bakeryTest('keeps an approval of version 0.1, which counted it and its tickets', async (b, place) => {
    await b.chart();
    await b.advance('Oven');
    const map = place.shop.titled('Bakery');
    const spec = addSpec(place, { parent: map, closed: 'completed' });
    addBuild(place, 'Nested', { parent: spec });
    const list = addBuild(place, 'List', { parent: map });
    list.addComment('## Resolution\n\nIt is live.');
    list.close();
    await b.advance(READINESS, 'readiness');
    map.edit(map.body.replace('## Decisions so far\n', `$&\n- [List](${list.url}) — It is live.`));
    const { destination, outOfScope } = await b.effort();
    const counted = [
      ['#2', 'resolved', 'A deck oven.'],
      [`#${spec.number}`, 'resolved', ''],
      [`#${list.number}`, 'resolved', 'It is live.'],
    ];
    const parts = [
      destination.replace(/\s+/g, ' '),
      [outOfScope.map(({ text }) => text), []],
      counted.map((ticket) => JSON.stringify(ticket)),
    ];
    const gate = place.shop.titled(READINESS);
    const approval = gate.comments.find(({ body }) => body.includes('sha256:'));
    gate.editComment(approval, approval.body.replaceAll(/sha256:\w+/g, `sha256:${digestOf(parts)}`));
    addBuild(place, 'Order', { parent: map });
    const isApproved = async () => Object.values((await b.assess()).gate).every(({ met }) => met);
    assert.equal(await isApproved(), true);
    assert.ok(!(await b.effort()).index.some(({ title }) => title === 'List'));
    place.shop.titled('Oven').reopen().addComment('## Resolution\n\nA wood oven.');
    place.shop.titled('Oven').close();
    assert.equal(await isApproved(), false);
  });

  mapTest('costs a poll one more request, and one for each part that joins only by its text', async (m) => {
    const requests = (tracker = m.tracker) => countRequests(m.github, () => tracker.read());
    const spec = addSpec(m, { parent: m.map });
    for (let at = 0; at < 20; at++) addBuild(m, `Part ${at}`, { parent: spec, names: spec }).addComment('Begun.');
    assert.deepEqual([await requests(), await requests(), await requests(m.trackerOf(spec))], [4, 2, 2]);
    assert.deepEqual(
      m.github.requests.slice(4, 6).map(({ points }) => points),
      [5, 1],
    );
    const named = addBuild(m, 'Named', { names: spec });
    assert.equal(await requests(), 3);
    spec.edit(specText('From #1.')).detach();
    await requests();
    assert.equal(await requests(), 4);
    assert.equal(await countRequests(m.github, () => listed(m)), 1);
    named.edit(buildText(addSpec(m, { labels: [] })));
    assert.equal(await countRequests(m.github, () => listed(m)), 2);
  });
});
