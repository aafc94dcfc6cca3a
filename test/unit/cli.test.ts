import assert from 'node:assert/strict';
import { fork, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { BUILD } from './worker/site';

const CLI = join(BUILD, 'cli.js');
const ROUNDS = Number(process.env.CLAIM_ROUNDS ?? 3);
const OWNERS = Array.from({ length: 20 }, (_, at) => `agent-${at}`);
const MAP = '.scratch/bakery';

describe('the command line', () => {
  let root;
  beforeEach(() => (root = realpathSync(mkdtempSync(join(tmpdir(), 'wayfinder-cli-')))));
  afterEach(() => rmSync(root, { recursive: true }));

  function writeEffort(count, blockerOf = () => 'none') {
    mkdirSync(join(root, MAP, 'issues'), { recursive: true });
    writeFileSync(join(root, MAP, 'map.md'), '# Bakery\n\n## Destination\n\nOpen a bakery.\n');
    for (let id = 1; id <= count; id++) {
      const ticket = `# Choose bread ${id}\n\nType: grilling\nStatus: open\nBlocked by: ${blockerOf(id)}\n`;
      writeFileSync(join(root, MAP, `issues/${id}-bread.md`), ticket);
    }
  }

  const writeChain = () => writeEffort(2, (id) => (id === 2 ? '1' : 'none'));
  const start = (...args) => spawn(process.execPath, [CLI, ...args], { cwd: root });
  const claimLinesIn = (handle) => readFileSync(join(root, MAP, handle), 'utf8').match(/^Claim: .*/gm);

  async function finish(child, read = text) {
    const [out, err, [code]] = await Promise.all([read(child.stdout), text(child.stderr), once(child, 'close')]);
    return { code, out, err };
  }

  const run = (...args) => finish(start(...args));

  async function json(...args) {
    const { code, out, err } = await run(...args, '--json');
    assert.equal(err, '');
    return { code, ...JSON.parse(out) };
  }

  it('says that a map is closed, though a ticket is still open', async () => {
    writeChain();
    assert.equal((await json('assess', MAP)).closed, false);
    writeFileSync(join(root, MAP, 'map.md'), '# Bakery\n\nStatus: closed\n\n## Destination\n\nOpen a bakery.\n');
    assert.match((await run('assess', MAP)).out, /^Bakery \(closed\)\n/);
    assert.equal((await json('assess', MAP)).closed, true);
  });

  it('lists maps, and passes over a map.md that is something else', async () => {
    writeChain();
    writeFileSync(join(root, 'map.md'), '# Site map\n');
    const { code, maps } = await json('list');
    assert.deepEqual(
      [code, ...maps.map(({ map, title, tickets }) => [map, title, tickets])],
      [0, [join(MAP, 'map.md'), 'Bakery', { total: 2, finished: 0, frontier: 1 }]],
    );
    assert.match((await run('list')).out, /^Bakery — 0 of 2/);
  });

  it('assesses a map, as JSON and as text, and changes nothing', async () => {
    writeEffort(3, (id) => ['none', '1', '9'][id - 1]);
    const state = () =>
      readdirSync(root, { recursive: true }).map((name) => {
        const stats = statSync(join(root, name));
        return [name, stats.mtimeMs, stats.isFile() && readFileSync(join(root, name), 'hex')];
      });
    const before = state();
    const { code, schema, frontier, findings, gate, tickets } = await json('assess', `${MAP}/map.md`);
    assert.deepEqual([code, schema, frontier, gate.length], [0, 'wayfinder-assess-v1', ['issues/1-bread.md'], 5]);
    assert.deepEqual(
      tickets.map(({ held }) => held),
      [false, false, true],
    );
    assert.deepEqual(
      findings.map(({ code, line }) => [code, line]),
      [['dangling-blocker', 5]],
    );
    const report = await run('assess', MAP);
    assert.equal(report.code, 0);
    for (const words of ['Open a bakery.', 'Choose bread 1', 'does not exist'])
      assert.ok(report.out.includes(words), words);
    assert.deepEqual(state(), before);
  });

  for (const [args, message] of [
    [['dance'], /not a command/],
    [['assess'], /map is missing/],
    [['assess', 'gone', '--json'], /does not exist/],
    [['assess', '.'], /no map\.md/],
    [['assess', MAP, '--loud'], /--loud/],
    [['list', 'gone'], /not a folder/],
    [['claim', MAP], /owner is missing/],
    [['claim', MAP, '--owner', ' '], /owner’s name/],
    [['claim', MAP, '9', '--owner', 'ann', '--json'], /no ticket “9”/],
  ]) {
    it(`exits 2 with one line for: ${args.join(' ')}`, async () => {
      writeChain();
      const { code, out, err } = await run(...args);
      assert.deepEqual([code, out], [2, '']);
      assert.match(err, /^wayfinder: .+\n$/);
      assert.match(err, message);
    });
  }

  it('exits 1 when the ticket is not free', async () => {
    writeChain();
    const { code, outcome, reason } = await json('claim', MAP, '2', '--owner', 'ann');
    assert.deepEqual([code, outcome], [1, 'BLOCKED']);
    assert.match(reason, /Choose bread 1/);
  });

  it('gives a slow reader all of its output', async () => {
    writeEffort(3000);
    const { code, out } = await finish(start('assess', MAP, '--json'), async (stream) => {
      const chunks = [];
      for await (const chunk of stream) await sleep(50, chunks.push(chunk));
      return Buffer.concat(chunks).toString();
    });
    assert.deepEqual([code, JSON.parse(out).tickets.length], [0, 3000]);
  });

  it('is quiet when its reader has gone', async () => {
    writeChain();
    const { code, err } = await finish(start('assess', MAP, '--json'), (stream) => stream.destroy());
    assert.deepEqual([code, err], [0, '']);
  });

  for (let round = 1; round <= ROUNDS; round++) {
    it(`lets exactly one of 20 simultaneous claimants win, round ${round}`, async () => {
      writeChain();
      const replies = await Promise.all(OWNERS.map((owner) => json('claim', MAP, '1', '--owner', owner)));
      const winner = replies.findIndex(({ code }) => code === 0);
      assert.equal(replies.filter(({ code, outcome }) => code === 1 && outcome === 'BLOCKED').length, 19);
      const { handle, token } = replies[winner];
      assert.match(claimLinesIn(handle).join('\n'), new RegExp(`^Claim: ${OWNERS[winner]} \\S+ ${token}$`));
    });
  }

  it('gives 20 simultaneous claimants who name no ticket one each', async () => {
    writeEffort(20);
    const replies = await Promise.all(OWNERS.map((owner) => json('claim', MAP, '--owner', owner)));
    assert.equal(new Set(replies.map(({ handle }) => handle)).size, 20);
    for (const { handle, token } of replies) assert.ok(claimLinesIn(handle)[0].endsWith(token));
  });

  it('is held up by the effort’s lock only while its holder lives', async () => {
    writeChain();
    const holder = fork(join(__dirname, 'system/lock-holder.ts'), ['hold', join(root, MAP)], {
      execArgv: ['--require', 'tsx/cjs'],
    });
    let waiting;
    try {
      await once(holder, 'message');
      waiting = json('claim', MAP, '--owner', 'ann');
      assert.equal((await run('assess', MAP)).code, 0);
      await sleep(500);
      assert.equal(claimLinesIn('issues/1-bread.md'), null);
    } finally {
      holder.kill('SIGKILL');
    }
    const { code, handle } = await waiting;
    assert.deepEqual([code, handle], [0, 'issues/1-bread.md']);
  });
});
