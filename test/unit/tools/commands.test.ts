import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { readChartInput } from '../../../src/cli/commands/plan-input';
import { DECISION, EFFORT, evidence, siteTest, TICKETS } from '../worker/site';

/** Runs a command that must succeed, and returns its JSON. */
const commandsOf =
  (site) =>
  async (args, document = {}) => {
    const reply = await site.run([...args, '--json'], { input: JSON.stringify(document) });
    assert.equal(reply.code, 0, reply.out + reply.err);
    return reply;
  };

describe('the agent’s operations, as commands', () => {
  siteTest('chart, reshape and hand off a map', {}, async (site) => {
    const run = commandsOf(site);
    const plan = { name: 'Cafe', destination: 'Open a cafe.', tickets: [{ title: 'Oven' }], fog: ['Staff'] };
    const { map } = await run(['chart', '--home', '.hermes/wayfinder'], plan);
    assert.match(map, /\.hermes.wayfinder.cafe/);
    await run(['add-ticket', map, '--title', 'Rent', '--type', 'evidence', '--question', 'How much?']);
    await run(['add-fog', map, 'Music']);
    await run(['graduate-fog', map, 'Staff'], { tickets: [{ title: 'Hire' }] });
    await run(['rule-out-fog', map, 'Music', '--reason', 'Ann wants quiet.']);
    await run(['supersede', map, 'Oven', '--reason', 'No baking.', '--title', 'Toaster']);
    await run(['set-blockers', map, 'Hire', '--blocker', 'Rent', '--blocker', 'Toaster']);
    await run(['reconcile', map]);
    const { tickets, fog } = await run(['assess', map]);
    assert.deepEqual(
      tickets.map(({ title, type, status, blockedBy }) => `${title} ${type} ${status} ${blockedBy.length}`),
      ['Oven DECISION SUPERSEDED 0', 'Rent EVIDENCE OPEN 0', 'Hire DECISION OPEN 2', 'Toaster DECISION OPEN 0'],
    );
    assert.deepEqual(fog, []);
    assert.match(readFileSync(map, 'utf8'), /## Out of scope[^]*Music — Ann wants quiet/);
    const shut = await site.run(['hand-off', map]);
    assert.equal(shut.code, 1);
    assert.match(shut.out, /^BLOCKED: The exit gate is shut/);
    assert.match((await run(['hand-off', map, '--outcome', 'blocked'])).packet, /BLOCKED/);
  });

  const tickets = [...Array(4).fill(TICKETS.decision), TICKETS.research];
  siteTest('work a ticket to each outcome', { tickets }, async (site) => {
    const run = commandsOf(site);
    const end = async (ticket, [name, ...args], result = {}) => {
      const { token } = await run(['claim', EFFORT, ticket, '--owner', 'helper']);
      return run([name, EFFORT, '--token', token, ...args], result);
    };
    assert.match((await site.run(['show', EFFORT, '1'])).out, /title: Ticket 1[^]*Which one\?[^]*kind: decision/);
    await end('1', ['release']);
    assert.equal((await end('1', ['resolve'], DECISION)).recorded, 'proposal');
    await end('2', ['block', '--reason', 'Ann is away.']);
    await end('3', ['defer', '--reason', 'After spring.']);
    await end('4', ['require-prototype', '--question', 'Does it fit?', '--branch', 'ui']);
    await end('5', ['resolve', '--propose'], evidence('issues/05.md'));
    await run(['verify', EFFORT, '5', '--owner', 'checker']);
    assert.deepEqual(
      (await run(['assess', EFFORT])).tickets.map(({ type, status }) => `${type} ${status}`),
      [
        'DECISION CLAIMED',
        'DECISION BLOCKED',
        'DECISION DEFERRED',
        'DECISION OPEN',
        'EVIDENCE RESOLVED',
        'PROTOTYPE OPEN',
      ],
    );
  });
});

describe('a plan’s notes', () => {
  it('may be a list of one', () => {
    const { input } = readChartInput('name: Bakery\ndestination: Open.\nnotes: [Prices are in euros]\n');
    assert.equal(input.notes, 'Prices are in euros');
  });
});
