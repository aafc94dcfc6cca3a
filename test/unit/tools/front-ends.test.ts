import assert from 'node:assert/strict';
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { chart, prepareChart } from '../../../src/app/operations/chart';
import { claim, release } from '../../../src/app/operations/claim';
import { reopen, ruleOut, stillHolds } from '../../../src/app/operations/restate';
import { supersede } from '../../../src/app/operations/supersede';
import { COMMANDS } from '../../../src/cli/commands';
import { assess } from '../../../src/model/assessment';
import { chartInputSchema } from '../../../src/model/chart-input';
import { Blocked } from '../../../src/model/errors';
import { groupOf } from '../../../src/model/groups';
import { LocalHome } from '../../../src/trackers/local/local-home';
import { LocalTracker } from '../../../src/trackers/local/local-tracker';
import { paletteContext } from '../../../src/vscode/palette';
import { perform } from '../../../src/vscode/perform';
import { ticketTraits } from '../../../src/vscode/tree/traits';
import { EFFORT, filesUnder, openSite, writeFiles } from '../worker/site';
import { connect, PERSON } from './agent';
import { cases, writeBakery } from './front-end-cases';
import { atTerminal, skipWithoutTerminal } from './terminal';

/** These name a map, but write only to a conversation or a draft. */
const LEAVE_THE_MAP = ['answer', 'propose-spec', 'propose-tickets'];
const changesMap = ([name, { inputs, readOnly }]) => inputs.map && !readOnly && !LEAVE_THE_MAP.includes(name);

describe('the three front ends', () => {
  skipWithoutTerminal();
  const clients = [];
  let site, folder, tokens;
  before(async () => {
    site = await openSite();
    folder = join(site.checkout, EFFORT);
    tokens = await writeBakery(site);
    cpSync(folder, join(site.root, 'original'), { recursive: true });
  });
  after(async () => {
    await Promise.all(clients.map((client) => client.close()));
    await site?.close();
  });

  /** What the map holds, but for what differs from run to run, and for who is recorded as having acted. */
  const stored = () =>
    Object.entries(filesUnder(folder))
      .map(([name, text]) => `── ${name}\n${text}`)
      .sort()
      .join('\n')
      .replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, 'TIME')
      .replace(/TIME [0-9a-f]{24}/g, 'TIME TOKEN')
      .replace(/(wayfinder:closed-by ).*-->/g, '$1-->')
      .replace(new RegExp(`an agent|helper|${PERSON}`, 'g'), 'NAME');

  /** Does the work on the original map, and returns what it left. */
  async function resultOf(work) {
    rmSync(folder, { recursive: true });
    cpSync(join(site.root, 'original'), folder, { recursive: true });
    await work();
    return stored();
  }

  const inEditor = (operation, input) =>
    perform({ tracker: new LocalTracker(folder), userName: async () => PERSON, refresh() {} }, operation, input);
  const assessed = async () => assess(await new LocalTracker(folder).read(), Date.now());

  function argumentsFor(name, input) {
    return Object.entries(COMMANDS[name].inputs).flatMap(([key, { kind, positional }]) => {
      const value = key === 'map' ? EFFORT : input[key];
      if (value === undefined) return [];
      if (kind !== 'document') return positional ? [value] : [value].flat().flatMap((each) => [`--${key}`, each]);
      writeFiles(site.root, { 'packet.json': JSON.stringify(value) });
      return ['--file', join(site.root, 'packet.json')];
    });
  }

  async function callTool(name, input, accepts) {
    const person = () => (accepts ? { action: 'accept', content: { accept: true } } : { action: 'decline' });
    const agent = await connect(site, clients, { person });
    const reply = await agent.call(name.replaceAll('-', '_'), { map: EFFORT, ...input });
    await clients.pop().close();
    return { ...reply, asked: agent.asked.map(({ message }) => message).join('\n') };
  }

  async function checkCase(name, { input, typed = [], editor, asks, personOnly, trait, key }) {
    const original = await resultOf(() => {});
    const assessment = await assessed();
    const { route, effort } = assessment;
    const row = effort.tickets.find(({ title }) => title === input.ticket);
    if (trait) assert.ok(ticketTraits(route, row, groupOf(route, row)).includes(trait), trait);
    if (key) assert.equal(paletteContext([assessment])[key], true, key);

    const expected = await resultOf(() => inEditor(...editor(effort)));
    assert.notEqual(expected, original);
    const args = [name, ...argumentsFor(name, input)];
    const exits = (code, said) => (reply) => {
      assert.equal(reply.code, code, reply.out + reply.err);
      if (said) assert.match(reply.out, said);
    };
    assert.equal(await resultOf(() => atTerminal(site, args, ...typed).then(exits(0))), expected, 'at a terminal');

    const isLimited = Boolean(asks ?? personOnly);
    const scripted = await resultOf(() => site.run(args).then(isLimited ? exits(1, personOnly ?? /person/) : exits(0)));
    assert.equal(scripted, isLimited ? original : expected, 'from a script');
    if (COMMANDS[name].commandLineOnly) return;

    for (const accepts of asks ? [true, false] : [true]) {
      const isRefused = personOnly !== undefined || !accepts;
      const left = await resultOf(async () => {
        const { isError, text, asked } = await callTool(name, input, accepts);
        assert.equal(isError, isRefused, text);
        assert.match(asked, asks ?? /^$/);
      });
      assert.equal(left, isRefused ? original : expected, 'over MCP');
    }
  }

  for (const [name] of Object.entries(COMMANDS).filter(changesMap)) {
    it(`agree on ${name}`, async () => {
      const examples = cases(tokens)[name];
      assert.ok(examples?.length, `${name} has no case`);
      for (const example of examples) await checkCase(name, example);
    });
  }

  it('agree on chart', async () => {
    const plan = { name: 'Bakery', destination: 'A bakery.', fog: ['Staff'], tickets: [{ title: 'Oven' }] };
    const input = { plan, home: '.scratch' };
    const charted = (work) =>
      resultOf(() => {
        rmSync(folder, { recursive: true });
        return work();
      });
    const home = new LocalHome(site.checkout, 'upstream');
    const expected = await charted(async () => chart(home, await prepareChart(home, chartInputSchema.parse(plan))));
    assert.match(expected, /# Oven/);
    assert.equal(await charted(() => site.run(['chart', ...argumentsFor('chart', input)])), expected);
    assert.equal(await charted(async () => (await connect(site, clients)).does('chart', input)), expected);
  });

  it('offer in a row’s menu just what the operation then allows', async () => {
    const menu = [
      ['frontier', claim, () => ({ owner: PERSON })],
      ['claimed', release, (ticket) => ({ claim: ticket.claim ?? {} })],
      ['excludable', ruleOut, () => ({ reason: 'Not now.' })],
      ['reopenable', reopen, () => ({})],
      ['supersedable', supersede, () => ({ reason: 'Not so.' })],
      ['inDoubt', stillHolds, () => ({})],
    ];
    await resultOf(() => {});
    const { route, effort } = await assessed();
    for (const ticket of effort.tickets) {
      for (const [trait, operation, more] of menu) {
        const isAllowed = await resultOf(() => inEditor(operation, { ticket: ticket.handle, ...more(ticket) })).then(
          () => true,
          (error) => (error instanceof Blocked ? false : Promise.reject(error)),
        );
        const isOffered = ticketTraits(route, ticket, groupOf(route, ticket)).includes(trait);
        assert.equal(isOffered, isAllowed, `${trait} on ${ticket.title}`);
      }
    }
  });
});
