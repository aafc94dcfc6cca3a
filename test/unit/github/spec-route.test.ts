import assert from 'node:assert/strict';
import { briefOf } from '../../../src/app/brief';
import { decisionsBinding } from '../../../src/app/citations';
import { execute } from '../../../src/app/operation';
import { fixTrace } from '../../../src/app/operations/trace';
import { cutIntoTickets, writeSpec } from '../../../src/app/operations/write-spec';
import { draftFrom } from '../../../src/app/spec-drafts';
import { traceOf } from '../../../src/app/trace/trace';
import { handOff, reopenTicket } from '../../support/operations';
import { draft, READINESS, titles } from '../workflow/bakery';
import { bakeryTest } from './shop';
import { addBuild, listed } from './specs';

const CONSTRAINT = 'Never above 40 kW.';

describe('From a map on GitHub to traced build tickets', () => {
  bakeryTest('follows each decision into the issues, and mends them when one changes', async (b, place) => {
    const run = (operation, input) => execute(b.tracker, b.person, operation, input);
    const route = async () => (await b.assess()).route;
    const write = async (operation, proposed) => run(operation, { draft: draftFrom(await route(), proposed) });
    const findings = async () => traceOf(await route()).findings;
    const gaps = async () =>
      (await findings()).map(({ code, handle }) => [code, place.shop.issue(/\d+$/.exec(handle)).title]);

    await b.chart([draft('Oven'), draft('Till')]);
    await b.advance('Oven', 'decision', { constraints: CONSTRAINT });
    await b.advance('Till', 'decision', { value: 'Cash only.' });
    await b.advance(READINESS, 'readiness');
    await handOff(b.tracker, 'READY_FOR_SPEC');
    assert.ok(briefOf(await route(), b.tracker).includes(CONSTRAINT));

    const body = `## Solution\n\nBake in [the oven](${place.shop.titled('Oven').url}). ${CONSTRAINT}`;
    await write(writeSpec, { stage: 'spec', spec: { title: 'The shop', body } });
    const install = { title: 'Install', what_to_build: 'An oven.', criteria: ['It heats'], blockers: [] };
    await write(cutIntoTickets, { stage: 'tickets', tickets: [{ ...install, decisions: ['Oven'] }] });
    const spec = place.shop.titled('The shop');
    const sell = addBuild(place, 'Sell', { names: spec, after: [place.shop.titled('Install')], author: 'bob' });
    assert.deepEqual(await gaps(), [
      ['decision-not-in-spec', 'Till'],
      ['decision-not-built', 'Till'],
    ]);

    for (const finding of await findings()) await run(fixTrace, { finding, into: sell.url });
    const traced = await b.assess();
    assert.deepEqual(
      traced.effort.builds.map((ticket) => [ticket.title, titles(decisionsBinding(traced.route, ticket))]),
      [
        ['Install', ['Oven']],
        ['Sell', ['Till']],
      ],
    );
    assert.deepEqual(
      [await gaps(), traced.effort.status, titles(traced.route.buildFrontier), await listed(place)],
      [[], 'READY_FOR_SPEC', ['Install'], ['Bakery']],
    );

    const specBefore = spec.body;
    await reopenTicket(b.tracker, 'Oven');
    await b.advance('Oven', 'decision', { value: 'A wood oven.', constraints: CONSTRAINT });
    assert.equal(spec.body, specBefore);
    assert.deepEqual(await gaps(), [
      ['cites-stale-decision', 'The shop'],
      ['cites-stale-decision', 'Install'],
    ]);
    for (const finding of await findings()) await run(fixTrace, { finding });
    assert.deepEqual(await gaps(), []);
    assert.match(place.shop.titled('Install').body, /A wood oven/);
  });
});
