/** One checkout with a map and a dispatched worker, put back as it was before each attempt to write to it. */
import assert from 'node:assert/strict';
import {
  chmodSync,
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { buildSync } from 'esbuild';
import { answer, bounded, map, ticket } from '../reader/samples';
import { BUILD, EFFORT, evidence, openSite, PREREQUISITE, TICKETS, writeFiles } from '../worker/site';
import { DOORS } from './doors';

const TOKEN = '0123456789abcdef';
const RAW_ERROR = /\bE(?:ACCES|PERM|NO[A-Z]+|LOOP|ROFS|EXIST|ISDIR|FBIG|INVAL|NAMETOOLONG)\b|\n\s+at /;

export const MAP = map({ destination: bounded, out: '- Cakes' });
export const plan = (name, titles = ['Beans', 'Cups']) =>
  JSON.stringify({ name, destination: 'Open a cafe.', tickets: titles.map((title) => ({ title })) });

/** Every kind of write: its command and input, the ticket that it changes, and what shows that it was done. */
export const WRITES = {
  chart: {
    command: 'chart',
    input: () => ({ plan: plan('Cafe'), home: '.scratch' }),
    done: { '../cafe/map.md': /Status: ACTIVE/g, '../cafe/issues/02-cups.md': /# Cups/g },
  },
  'add a ticket': {
    command: 'add-ticket',
    input: () => ({ map: EFFORT, title: 'Flour' }),
    done: { issues: /# Flour/g },
  },
  'add fog': { command: 'add-fog', input: () => ({ map: EFFORT, fog: 'Staffing' }), done: { 'map.md': /Staffing/g } },
  claim: {
    command: 'claim',
    input: () => ({ map: EFFORT, ticket: '03', owner: 'bob' }),
    ticket: 'issues/03.md',
    done: { 'issues/03.md': /Claim: bob/g },
  },
  resolve: {
    command: 'resolve',
    input: () => ({ map: EFFORT, ticket: '02', token: TOKEN, result: JSON.stringify(PREREQUISITE) }),
    ticket: 'issues/02.md',
    done: { 'issues/02.md': /Counted the shelves/g, 'map.md': /\(issues\/02\.md\)/g },
  },
  'resolve with files': {
    command: 'resolve',
    input: ({ worker }, handles = { artifact_handle: 'notes.md' }) => {
      const result = JSON.stringify(evidence('issues/01.md', handles));
      return { map: EFFORT, ticket: '01', token: worker.id, worker, result };
    },
    ticket: 'issues/01.md',
    done: { research: /Asked around/g, 'issues/01.md': /artifact_handle: research\/01\/notes/g },
  },
  reconcile: { command: 'reconcile', input: () => ({ map: EFFORT }), done: { 'map.md': /\(issues\/04\.md\)/g } },
  'hand off': {
    command: 'hand-off',
    input: () => ({ map: EFFORT, outcome: 'BLOCKED' }),
    done: { 'handoff.yaml': /outcome: BLOCKED/g, 'map.md': /Latest packet/g },
  },
};
export const EVERY_WRITE = Object.keys(WRITES);
export const ON_THE_MAP = EVERY_WRITE.filter((name) => name !== 'chart');
export const ON_A_TICKET = EVERY_WRITE.filter((name) => WRITES[name].ticket);

/** Declares tests of a shop on one of the disks. Each `test` is run once through each door. */
export function describeShop(title, openDisk, declare) {
  describe(title, () => {
    const shop = new Shop();
    before(async function () {
      const unavailable = await shop.open(openDisk);
      if (!unavailable) return;
      console.log(`    Skipped, since ${unavailable}.`);
      this.skip();
    });
    after(() => shop.close());
    declare((name, work) => {
      for (const door of Object.keys(DOORS)) it(`${name}, through ${door}`, () => work(shop.through(door)));
    }, shop);
  });
}

class Shop {
  #doors = new Map();
  #modes = [];

  async open(openDisk) {
    const site = (this.site = await openSite({ tickets: [TICKETS.research], files: { [`${EFFORT}/map.md`]: MAP } }));
    const [{ cwd }] = await site.start({ researchClosesItself: true });
    writeFiles(cwd, { 'notes.md': 'Asked around.' });
    this.worker = { cwd, id: /^Claim: .* (\S+)$/m.exec(site.read('issues/01.md'))[1] };
    this.ledger = readFileSync(join(site.state, 'bindings.sqlite'));
    const claim = `Claim: ann ${new Date().toISOString()} ${TOKEN}`;
    this.files = {
      'map.md': MAP,
      'issues/01.md': site.read('issues/01.md'),
      'issues/02.md': ticket(`Type: task\nMode: AFK\nStatus: claimed\n${claim}`, '', 'Shelves'),
      'issues/03.md': ticket(TICKETS.decision, '', 'Oven'),
      'issues/04.md': ticket('Type: grilling\nStatus: resolved', answer, 'Van'),
    };
    // Another user may be unable to reach the project's own folder.
    this.build = join(site.root, 'build');
    cpSync(BUILD, this.build, { recursive: true, filter: (path) => !path.endsWith('webview') });
    buildSync({
      stdin: { contents: 'require("./workflow-door").serve()', resolveDir: __dirname },
      outfile: join(this.build, 'workflow-door.js'),
      bundle: true,
      platform: 'node',
    });
    const plain = { wrap: [], nodeOptions: [], view: (path) => path, settle() {}, close() {} };
    this.disk = { ...plain, ...(await openDisk(site)) };
    this.disk.settle();
    return this.disk.unavailable;
  }

  async close() {
    for (const door of this.#doors.values()) await door.close();
    this.unlock();
    await this.disk?.close();
    await this.site?.close();
  }

  through(name) {
    const { checkout: cwd, env, state } = this.site;
    const start = (script, ...rest) => {
      const node = [process.execPath, ...this.disk.nodeOptions, join(this.build, script)];
      const [command, ...args] = [...this.disk.wrap, ...node, ...rest, '--state', state];
      return { command, args, cwd, env };
    };
    if (!this.#doors.has(name)) this.#doors.set(name, DOORS[name](start));
    this.door = this.#doors.get(name);
    this.reset();
    return this;
  }

  reset() {
    this.unlock();
    rmSync(this.outside(), { recursive: true, force: true });
    rmSync(this.path('../../.hermes'), { recursive: true, force: true });
    for (const name of readdirSync(this.path('..'))) rmSync(this.path(`../${name}`), { recursive: true });
    this.write(this.files);
    writeFiles(this.site.state, { 'bindings.sqlite': this.ledger });
    for (const name of ['reports.json', 'outcomes.json']) rmSync(join(this.site.state, name), { force: true });
    mkdirSync(this.outside());
  }

  /** Names are relative to the map's folder. */
  path(name) {
    return this.disk.view(join(this.site.checkout, EFFORT, name));
  }

  /** A place that is not in the checkout. */
  outside(name = '') {
    return join(this.site.root, 'elsewhere', name);
  }

  write(files) {
    writeFiles(this.path(''), files);
  }

  /** The text of a file, or of all the files in a folder. */
  read(name) {
    const path = this.path(name);
    return statSync(path).isFile() ? readFileSync(path, 'utf8') : Object.values(contentsOf(path)).join('\n');
  }

  remove(name) {
    rmSync(this.path(name), { recursive: true, force: true });
  }

  link(name, target) {
    this.remove(name);
    mkdirSync(dirname(this.path(name)), { recursive: true });
    symlinkSync(target, this.path(name));
  }

  lock(name, mode) {
    this.#modes.push({ path: this.path(name), mode });
  }

  unlock() {
    this.#modes = [];
  }

  /** Makes a call, and checks what must hold of any: plain words, no draft left, and no change outside the effort. */
  async call(command, input) {
    this.disk.settle();
    const before = this.#contents();
    // The modes hold only during the call, so that an ordinary user can compare and remove the files.
    for (const { path, mode } of this.#modes) chmodSync(path, mode);
    const reply = await this.door.call(command, input).finally(() => {
      for (const { path } of this.#modes.toReversed()) chmodSync(path, 0o755);
    });
    const after = this.#contents();
    const changed = Object.keys({ ...before, ...after }).filter((name) => before[name] !== after[name]);
    const home = command === 'chart' ? 'shop/.scratch/' : `shop/${EFFORT}/`;
    const isOwn = (name) => name.startsWith(home) && name.startsWith(`shop/${EFFORT}/`) === (command !== 'chart');
    const strays = changed.filter((name) => !isOwn(name) || name.endsWith('.tmp'));
    assert.deepEqual(strays, [], `${command} left or changed what it should not have: ${reply.text}`);
    assert.doesNotMatch(reply.text, RAW_ERROR);
    return { ...reply, changed: changed.map((name) => name.slice(home.length)) };
  }

  attempt(write, ...more) {
    return this.call(WRITES[write].command, WRITES[write].input(this, ...more));
  }

  assertDone(write) {
    for (const [name, pattern] of Object.entries(WRITES[write].done))
      assert.equal(this.read(name).match(pattern)?.length, 1, `${write}: ${pattern} in ${name}`);
  }

  /** A worker's result that its ticket did not take waits in the state folder, whole. */
  #assertKept(write, { isKept = false, text }) {
    const isWorkers = WRITES[write].input(this).worker && !this.door.hasNoDispatcher && !this.disk.storesNothing;
    assert.equal(isKept, Boolean(isWorkers) && !/is resolved, but/.test(text), `${write}: ${text}`);
    if (isKept) assert.match(readFileSync(join(this.site.state, 'reports.json'), 'utf8'), /Rent is 900/);
  }

  /** Each write, in a shop that `spoil` has been at, names the cause and changes no file. */
  async refuses(writes, cause, spoil) {
    for (const write of writes) {
      this.reset();
      spoil(WRITES[write]);
      const { ok, text, changed, isKept } = await this.attempt(write);
      this.#assertKept(write, { isKept, text });
      assert.match(text, cause, `${write}: ${text}`);
      assert.deepEqual({ write, ok, changed }, { write, ok: false, changed: [] });
    }
  }

  /** Each write names the cause. Once `mend` has run, the user's next steps finish it, with nothing lost or doubled. */
  async recovers(writes, cause, spoil, mend) {
    for (const write of writes) {
      this.reset();
      spoil(WRITES[write]);
      const { ok, text, isKept } = await this.attempt(write);
      this.#assertKept(write, { isKept, text });
      assert.match(text, cause, `${write}: ${text}`);
      assert.equal(ok, false, write);
      mend();
      await this.finish(write, text);
    }
  }

  async finish(write, refusal) {
    const { ok, text } = await this.attempt(/needs reconciling/.test(refusal) ? 'reconcile' : write);
    assert.ok(ok, `${write}, after “${refusal}”: ${text}`);
    this.assertDone(write);
  }

  #contents() {
    const skipped = /(?:^|\/)(?:\.git|build|\.filler|bindings[\w.]*\.sqlite|state\/(?:reports|outcomes)\.json)$/;
    return {
      ...contentsOf(this.disk.view(this.site.root), skipped),
      ...Object.fromEntries(
        Object.entries(contentsOf(this.worker.cwd, skipped)).map(([name, text]) => [`worktree/${name}`, text]),
      ),
    };
  }
}

/** The text of each file under `root`, and the target of each link. */
function contentsOf(root, skipped = undefined) {
  const found = {};
  const visit = (folder) => {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const path = join(folder, entry.name);
      const name = relative(root, path).replaceAll(sep, '/');
      if (skipped?.test(name)) continue;
      if (entry.isDirectory()) visit(path);
      else found[name] = entry.isSymbolicLink() ? `-> ${readlinkSync(path)}` : readFileSync(path, 'utf8');
    }
  };
  visit(root);
  return found;
}
