import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { closeSync, openSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { COMMANDS } from '../../../src/cli/commands/index';
import { map as mapText, ticket } from '../reader/samples';
import { EFFORT, filesUnder, PREREQUISITE, siteTest, TICKETS } from '../worker/site';
import { agentTest } from './agent';

const DOCS = readFileSync(join(__dirname, '../../../docs/command-line.md'), 'utf8').replaceAll('\r\n', '\n');
const optionsIn = (text) => [...new Set(text.match(/--[a-z-]+/g))].sort();

/** It exits 2 with one line, and changes nothing. */
async function isBadInput(site, args, message, input = '') {
  const before = filesUnder(join(site.checkout, '.scratch'));
  const { code, out, err } = await site.run(args, { input });
  assert.deepEqual([code, out], [2, ''], args.join(' '));
  assert.match(err, /^wayfinder: .+\n$/);
  assert.match(err, message);
  assert.deepEqual(filesUnder(join(site.checkout, '.scratch')), before);
}

describe('the command line’s help', () => {
  it('has the same commands and options as the manual', () => {
    const rows = [...DOCS.slice(0, DOCS.indexOf('## Exit codes')).matchAll(/^\| `([a-z-]+)(.*?)` +\| /gm)];
    const documented = rows.map(([, name, rest]) => [name, optionsIn(rest.replace('CLAIM', '--token --dispatch'))]);
    const optionOf = ([key, { kind, positional }]) => (positional ? '' : kind === 'document' ? '--file' : `--${key}`);
    const offered = Object.entries(COMMANDS)
      .filter(([, { summary }]) => summary)
      .map(([name, { inputs }]) => [name, optionsIn(Object.entries(inputs).map(optionOf).join(' '))]);
    assert.deepEqual(Object.fromEntries(documented), Object.fromEntries(offered));
  });

  siteTest('gives a plan that charts, and the manual gives the same one', {}, async (site) => {
    const { out } = await site.run(['help', 'chart']);
    assert.equal((await site.run(['chart', '-h'])).out, out);
    const plan = /holds:\n\n([^]*?)\n\n/.exec(out)[1].replace(/^ {2}/gm, '');
    assert.ok(DOCS.includes(plan));
    const { created } = await site.run(['chart', '--home', '.hermes/wayfinder', '--json'], { input: plan });
    assert.equal(created.length, 3);
    const overview = (await site.run([])).out;
    for (const [name, { summary }] of Object.entries(COMMANDS))
      assert.equal(new RegExp(`^  ${name}  `, 'm').test(overview), summary !== '', name);
  });
});

describe('the command line, as people type it', () => {
  const tickets = [TICKETS.task, TICKETS.task];

  siteTest('says what is wrong with its arguments', { tickets }, async (site) => {
    for (const [args, message, input] of [
      [['dance', '--help'], /“dance” is not a command/],
      [['assess', EFFORT, '--loud'], /no option “--loud”.*Usage: wayfinder assess <map>$/m],
      [['assess', EFFORT, '--json=no'], /--json takes no value/],
      [['add-ticket', EFFORT, '--title', '--json'], /--title needs a value/],
      [['add-ticket', EFFORT, '--title', 'Oven', '--type', 'gas'], /type is “gas”. It must be one of DECISION, /],
      [['hand-off', EFFORT, '--outcome', 'done'], /outcome is “done”. It must be one of READY_FOR_SPEC, /],
      [['show', EFFORT, '9'], /no ticket “9”. It has 01, 02\./],
      [['chart', '--file', 'gone.yaml'], /gone\.yaml cannot be read: it does not exist\./],
      [['chart'], /Standard input is empty/],
      [
        ['chart'],
        /Ticket 2 has the key “after” on line 2, which is none of title, /,
        'name: A\ntickets: [B, { after: B }]',
      ],
      [['chart'], /gives outOfScope twice/, 'name: A\noutOfScope: B\nout_of_scope: C'],
      [['resolve', EFFORT, '--token', 'x'], /show command gives the form/, 'It is done.'],
      [['set-boundaries', EFFORT], /Give a scope/],
    ])
      await isBadInput(site, args, message, input);
  });

  siteTest('takes text that starts with a dash, and common options first', { tickets }, async (site) => {
    const { token } = await site.run(['--json', 'claim', EFFORT, '1', '--owner', 'ann']);
    assert.equal((await site.run(['block', EFFORT, '--token', token, '--reason', '- Ring the landlord'])).code, 0);
    assert.match(site.read('issues/01.md'), /Ring the landlord/);
    assert.equal((await site.run(['add-fog', EFFORT, '--', '--help'])).code, 0);
    assert.deepEqual((await site.run(['assess', EFFORT, '--json'])).fog, ['--help']);
  });

  siteTest('reads a loosely written plan like a clean one', {}, async (site) => {
    const preview = async (input) => {
      const { code, out, err } = await site.run(['chart', '--preview'], { input });
      assert.equal(code, 0, err);
      return out.replace(/\d{4}-[\dT:-]+Z/g, '');
    };
    const clean = {
      name: 'Cafe',
      destination: 'Open.',
      scope: ['Tea'],
      outOfScope: ['none'],
      fog: ['Staff: how many'],
      decisions: [{ value: 'No music.' }],
      tickets: [
        { title: 'Rent', type: 'EVIDENCE' },
        { title: 'Keys', type: 'PREREQUISITE', mode: 'AFK', blockers: ['Rent'] },
        { title: 'Oven' },
      ],
    };
    const loose = `name: Cafe
destination: Open.
scope: Tea
acceptance:
out_of_scope: none
fog:
  - Staff: how many
decisions: [No music.]
tickets:
  - { title: Rent, type: research, blockers: none }
  - { title: Keys, type: prerequisite, mode: afk, blockers: Rent }
  - Oven
`;
    assert.equal(await preview(loose.replaceAll('\n', '\r\n')), await preview(JSON.stringify(clean)));
  });

  siteTest('takes a home that is typed with backslashes', {}, async (site) => {
    const input = 'name: Cafe\ndestination: Open.';
    await site.run(['chart', '--home', '.\\.hermes\\wayfinder\\'], { input });
    assert.deepEqual(readdirSync(join(site.checkout, '.hermes/wayfinder')), ['cafe']);
  });

  siteTest('names a slip in a plan’s YAML', {}, async (site) => {
    await isBadInput(site, ['chart'], /not valid YAML or JSON: Missing closing/, 'name: Cafe\ndestination: "Open.');
  });

  siteTest('exits 1 with one line when the disk refuses a write', { files: { '.hermes': 'A file.' } }, async (site) => {
    const input = 'name: Cafe\ndestination: Open.';
    const { code, out, err } = await site.run(['chart', '--home', '.hermes/wayfinder'], { input });
    assert.deepEqual([code, err], [1, '']);
    assert.match(out, /^BLOCKED: .*map\.md was not written: .*is a file, not a folder\.\n$/);
  });

  siteTest('says so in one line when its reply cannot be written', { tickets }, function (site) {
    if (process.platform !== 'linux') this.skip();
    const full = openSync('/dev/full', 'w');
    for (const args of [['assess', EFFORT], ['list']]) {
      const options = { cwd: site.checkout, stdio: ['ignore', full, 'pipe'], encoding: 'utf8' };
      const { status, stderr } = spawnSync(process.execPath, [join(site.build, 'cli.js'), ...args], options);
      assert.deepEqual([status, stderr], [2, 'wayfinder: The reply could not be written: the disk is full.\n']);
    }
    closeSync(full);
  });
});

describe('a path that leads out of the map', () => {
  const files = { '.scratch/cafe/map.md': mapText(), '.scratch/cafe/issues/01.md': ticket(TICKETS.task) };
  const options = { tickets: [TICKETS.task, TICKETS.task], files };
  const outward = (site) => ['../cafe/issues/01.md', join(site.checkout, '.scratch/cafe/issues/01.md'), '../01'];
  const WHY = /“Bakery” has no ticket .* A handle is a path inside/;

  siteTest('names no ticket, though a path into it does', options, async (site) => {
    for (const path of outward(site)) {
      await isBadInput(site, ['claim', EFFORT, path, '--owner', 'ann'], WHY);
      await isBadInput(site, ['set-blockers', EFFORT, '2', '--blocker', path], WHY);
    }
    await isBadInput(site, ['show', EFFORT, '.scratch/cafe/issues/01.md'], /no ticket/);
    const own = join(EFFORT, 'issues/01.md');
    for (const path of [own, join(site.checkout, own), '../bakery/issues/01.md'])
      assert.equal((await site.run(['show', EFFORT, path, '--json'])).handle, 'issues/01.md');
    assert.equal((await site.run(['set-blockers', EFFORT, '2', '--blocker', own])).code, 0);
  });

  agentTest('is refused by every tool, and as the home of a new map', options, async (site, connect) => {
    const agent = await connect();
    const around = () => [readdirSync(site.root), filesUnder(join(site.checkout, '.scratch'))];
    const { token } = await agent.claim('2');
    const before = around();
    for (const path of outward(site)) {
      const [map, reason] = [EFFORT, 'Why not.'];
      await agent.isRefused('show', { map, ticket: path }, WHY);
      await agent.isRefused('resolve', { map, ticket: path, token, result: PREREQUISITE }, WHY);
      await agent.isRefused('reopen', { map, ticket: path }, WHY);
      await agent.isRefused('add_ticket', { map, title: 'Oven', blocker: [path] }, WHY);
      await agent.isRefused('supersede', { map, ticket: '1', reason, successor: path }, WHY);
      const plan = { name: 'Deli', destination: 'Open.' };
      await agent.isRefused('chart', { plan, home: path }, /is kept in/);
      await agent.isRefused(
        'chart',
        { plan: { ...plan, tickets: [{ title: 'A', blockers: [path] }] } },
        /not a ticket/,
      );
    }
    assert.deepEqual(around(), before);
  });
});
