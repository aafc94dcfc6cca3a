import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { Route } from '../../../src/model/route';
import { DraftStore } from '../../../src/runners/builtin/draft-store';
import { startDrafting } from '../../../src/runners/builtin/drafting';
import { CLI } from '../builtin/host';
import { answer } from '../reader/samples';
import { connect } from '../tools/agent';
import { skipWithoutTerminal } from '../tools/terminal';
import { roomTest } from './room';

const SPEC = { title: 'The shop', body: 'We use [the oven](issues/01.md).' };
const BUILDS = [{ title: 'Install', what_to_build: 'An oven.', criteria: ['It bakes'], decisions: ['issues/01.md'] }];

describe('drafting a spec and its tickets', () => {
  skipWithoutTerminal();

  roomTest('asks, hears of a change, and is written from a terminal; then an outside agent cuts it', {}, async (r) => {
    await r.rewrite((text) => text.replace('Status: open', 'Status: resolved') + answer);
    const [{ tracker }, { checkout, settings, state }, clients] = [r, r.host, []];
    const route = new Route(await tracker.read());
    r.session = await startDrafting(state, CLI, { stage: 'spec', tracker, route, checkout, settings, launcher: 'w' });
    try {
      const inside = await connect(r.site, clients, { args: ['--dispatch', r.session.read().dispatchId] });
      const { tools } = await inside.client.listTools();
      assert.deepEqual(
        tools.map(({ name }) => name),
        ['ask', 'propose_spec'],
      );
      await inside.does('ask', { question: 'Which name?' });
      await r.endTurn();
      assert.deepEqual(await r.needs(), ['Write Spec: has a question']);
      assert.match((await r.person(['answer', r.map, 'write-spec', 'The shop'])).out, /is sent/);

      await r.rewrite((text) => text.replace('The small one.', 'The large one.'));
      assert.deepEqual((await inside.does('propose_spec', { spec: SPEC })).gaps, []);
      await r.endTurn();
      assert.deepEqual(await r.needs(), ['Write Spec: draft to review']);
      assert.match((await r.person(['review', r.map], 'tell')).out, /spec\.md[^]*“Oven” has changed[^]*is told/);
      await r.call();
      assert.match(r.prompts().at(-1), /The map has changed[^]*The large one/);
      await inside.does('propose_spec', { spec: SPEC });
      const { out } = await r.person(['review', r.map], 'write');
      assert.match(out, /not settled[^]*The spec is written/);
      assert.doesNotMatch(out, /has changed/);
      await inside.isRefused('propose_spec', { spec: SPEC }, /ended this conversation/);

      const outside = await connect(r.site, clients);
      const { messages } = await outside.client.getPrompt({ name: 'cut-into-tickets', arguments: { map: r.map } });
      assert.match(messages[0].content.text, /propose_tickets[^]*We use[^]*The large one/);
      await outside.does('propose_tickets', { map: r.map, builds: BUILDS });
      assert.match((await r.run('review', r.map)).reason, /Only a person/);
      assert.match((await r.person(['review', r.map], 'write')).out, /Wrote 1 build ticket/);
      assert.deepEqual(await r.needs(), []);

      writeFileSync(new DraftStore(state, r.map, 'tickets').path, '{');
      assert.match(
        (await r.person(['review', r.map, 'cut-into-tickets'], 'discard')).out,
        /cannot be read[^]*is discarded/,
      );
    } finally {
      await Promise.all(clients.map((client) => client.close()));
    }
  });
});
