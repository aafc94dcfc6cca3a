import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { format } from 'prettier';
import { execute } from '../../../src/app/operation';
import { reject } from '../../../src/app/operations/review';
import { conversationOf } from '../../../src/runners/builtin/conversation-store';
import { startTalk } from '../../../src/runners/builtin/talks';
import { settingsFor } from '../../../src/runners/builtin/turns';
import { eventually } from '../../support/eventually';
import { CLI } from '../builtin/host';
import { connect } from '../tools/agent';
import { skipWithoutTerminal } from '../tools/terminal';
import { DECISION, PREREQUISITE } from '../worker/site';
import { OVEN, roomTest } from './room';

const ASKED = 'Gas, or *wood*?\n\n| a | b |\n|-|-|\n| 1 | 2 |\n\n## Answer\n\nStatus: resolved';
const WORDS = 'Wood,   but __only__ oak:\n* dry\n* split\n\n1) never   pine <!-- ever -->';

async function withServer(r, work) {
  const clients = [];
  try {
    await work(await connect(r.site, clients, { args: ['--dispatch', r.session.read().dispatchId] }));
  } finally {
    await clients[0]?.close();
  }
}

describe('a talk', () => {
  skipWithoutTerminal();

  for (const onGitHub of [false, true]) {
    const where = onGitHub ? 'on GitHub, with no token for the agent' : 'on a local map';
    roomTest(`keeps only the questions and answers, word for word, ${where}`, { onGitHub }, async (r) => {
      await r.talk();
      const { title, how_to_work, note } = await r.agent('show');
      assert.deepEqual([title, /as it stood/.test(note)], ['Oven', onGitHub]);
      assert.match(how_to_work, /kind: decision/);
      await r.ask({ ...OVEN, question: ASKED });
      await r.endTurn();
      assert.deepEqual(await r.needs(), ['Oven: has a question']);
      await r.answer(WORDS);
      assert.ok((await r.call()).prompt.includes(WORDS));
      await r.answer('An ASIDE.');
      await r.endTurn();
      assert.match((await r.call()).prompt, /^The person writes\W+An ASIDE/);

      const result = { ...DECISION, follow_ups: { tickets: ['Flue', 'Power'] } };
      assert.equal((await r.agent('resolve', result)).recorded, onGitHub ? 'kept' : 'proposal');
      assert.match((await r.agent('resolve', { kind: 'decision' })).reason, /value/);
      await r.endTurn();
      assert.match((await r.person(['review', r.map], 'y', '2')).out, /TICKET_RESOLVED/);
      await r.rewrite?.((text) => format(text, { parser: 'markdown', proseWrap: 'always' }));
      const { details, answer } = await r.ticket();
      assert.deepEqual([answer, details.includes(ASKED), details.includes(WORDS)], ['Gas.', true, true], details);
      assert.doesNotMatch(r.stored(), /ASIDE|piped in/);
      assert.deepEqual(
        (await r.tracker.read()).tickets.map(({ title }) => title),
        ['Oven', 'Power'],
      );
      assert.deepEqual([await r.needs(), (await r.run('session')).sessions, r.prompts().length], [[], [], 3]);
    });

    roomTest(`hears of each rejection once, ${where}`, { onGitHub }, async (r) => {
      const propose = async () => {
        await r.agent('resolve', DECISION);
        await r.endTurn();
        assert.deepEqual(await r.needs(), ['Oven: proposal to review']);
      };
      await r.talk();
      await propose();
      await r.person(['review', r.map], 'n', 'No gas here.');
      assert.deepEqual(await r.needs(), []);
      await propose();
      // As a teammate would, or a review that died before it told the agent.
      const { handle, proposal } = await r.ticket();
      await execute(r.tracker, { kind: 'person', name: 'Ann' }, reject, {
        ticket: handle,
        proposal,
        reason: 'No gas here.',
      });
      await r.needs();
      await r.endTurn();
      assert.deepEqual(await r.needs(), ['Oven: waiting for your answer']);
      assert.deepEqual(
        r.prompts().map((prompt) => prompt.includes('No gas here.')),
        [false, true, true],
      );
    });
  }

  roomTest('has tools for its own ticket, and leaves dispatch alone', {}, async (r) => {
    await r.talk();
    await withServer(r, async (agent) => {
      await agent.does('comment', { text: 'I am reading the lease.' });
      assert.match((await agent.call('resolve', { result: PREREQUISITE })).reason, /^kind: /);
      await agent.does('ask', OVEN);
    });
    await r.agent('comment', '', { args: ['It says nothing of ovens.'] });
    assert.match(r.stored(), /the agent of Ann[^]*reading the lease[^]*nothing of ovens/);
    r.configure({ capacity: 1, permissions: 'edit' });
    assert.equal((await r.tick()).busy, 0);
    const [{ id, title, needsUser }] = (await r.run('session')).sessions;
    assert.deepEqual([id, title, needsUser], [r.session.id, 'Oven', 'has a question']);
    r.host.order(await r.call(), { say: 'Usage limit reached\n' });
    await r.endTurn(1);
    const runner = await r.host.connect();
    assert.deepEqual([await runner.whyPaused(), await runner.maintain()], [undefined, []]);
    assert.match(
      (await r.person(['inbox'])).out,
      /Oven: has a question.*\s+Which oven\?\s+1\. Gas \(recommended\): It is/,
    );
    await r.answer('1');
    assert.equal((await r.call()).permissions, 'read');
    assert.equal(settingsFor(r.session.read(), { ...r.host.settings, permissions: 'edit' }).permissions, 'read');
  });

  roomTest('opens in a terminal by its ticket’s name, and is sent what was written meanwhile', {}, async (r) => {
    await r.talk();
    await r.endTurn();
    const opened = r.person(['session', 'Oven']);
    await eventually(() => assert.equal(r.host.calls().at(-1).mode, 'open'));
    assert.match((await r.answer('And the flue?')).out, /is stored/);
    r.host.order(await r.call(), { exit: 0 });
    assert.equal((await opened).code, 0);
    assert.match((await r.call()).prompt, /^The person writes\W+And the flue/);
  });

  roomTest('takes no turn once it is released, and shows a result that came too late', {}, async (r) => {
    await r.talk();
    await r.answer('Hurry.');
    await r.run('release', r.map, '--token', r.token);
    assert.equal((await r.agent('resolve', DECISION)).recorded, 'kept');
    await r.endTurn();
    assert.deepEqual(await r.needs(), ['Oven: result to look at']);
    assert.match((await r.person(['review', r.map], '')).out, /not claimed[^]*value: Gas\.[^]*is kept/);
    assert.match((await r.person(['review', r.map], 'discard')).out, /is discarded/);
    assert.deepEqual([await r.needs(), r.session.read().sentReplies], [[], undefined]);
  });

  roomTest('that charts can only ask and propose, and writes no map', {}, async (r) => {
    const { checkout, settings, state } = r.host;
    const talk = { kind: 'chart', sentence: 'Open a café.' };
    r.session = await startTalk(state, CLI, { talk, checkout, settings, type: 'DECISION', prompt: () => 'Chart.' });
    const plan = { name: 'Café', destination: 'Open a café.', tickets: [{ title: 'Beans', blockers: ['Rent'] }] };
    assert.match((await r.agent('propose-map', plan)).out, /Rent/);
    await withServer(r, async (agent) => {
      assert.deepEqual(
        (await agent.client.listTools()).tools.map(({ name }) => name),
        ['ask', 'propose_map'],
      );
      await agent.does('propose_map', { plan: { ...plan, tickets: [...plan.tickets, { title: 'Rent' }] } });
    });
    assert.equal((await conversationOf(r.session).read()).plan.tickets.length, 2);
    assert.match((await r.agent('resolve', DECISION)).reason, /has no ticket/);
    assert.deepEqual(readdirSync(`${checkout}/.scratch`), ['bakery']);
  });
});
