import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { restoreLedger, resumeBinding } from '../../../src/dispatch/actions';
import { Ledger, LEDGER_VERSION, LedgerNotSaved, LedgerUnusable } from '../../../src/dispatch/ledger';
import { ledgerFile } from '../../../src/dispatch/ledger-file';
import { runTick } from '../../../src/dispatch/tick';
import { isReminder } from '../../support/simulation/invariants';
import { MemoryMap } from '../../support/simulation/memory-map';
import { OUTSIDE_WRITES, startProcess } from '../../support/simulation/process';
import { temporaryFolder } from '../../support/simulation/real-maps';
import { CHECKOUT, createSetting } from '../../support/simulation/setting';

const USER_VERSION_OFFSET = 60;

describe('the ledger', () => {
  let folder, current, previous, map, setting, ledger;
  const tick = (hooks) => runTick(startProcess(setting, hooks), CHECKOUT);
  const unusable = (pattern, canRestore) => (error) =>
    error instanceof LedgerUnusable && pattern.test(error.message) && error.canRestore === canRestore;

  beforeEach(() => {
    folder = temporaryFolder();
    [current, previous] = [join(folder, 'bindings.sqlite'), join(folder, 'bindings.previous.sqlite')];
    map = new MemoryMap(false, [[], [], []]);
    setting = createSetting(map.source, { storage: ledgerFile(folder) });
    ledger = setting.ledger;
  });
  afterEach(() => rmSync(folder, { recursive: true }));

  for (const column of ['dispatchId', 'workspaceId', 'agentId']) {
    it(`refuses two bindings with one ${column}, and stays usable`, async () => {
      await tick();
      const [first, second] = await ledger.bindings();
      await ledger.open(async (locked) => {
        await assert.rejects(locked.save(second, { [column]: first[column] }), /already belongs to another ticket/);
        await locked.save(second, { diagnostic: 'Noted.' });
      });
      assert.deepEqual(await ledger.bindings(), [first, { ...second, diagnostic: 'Noted.' }]);
    });
  }

  it('loses no change when many holders contend, since each reloads inside the lock', async () => {
    await tick();
    const [binding] = await ledger.bindings();
    const count = (locked) => locked.save(binding, { deliveries: locked.get(binding).deliveries + 1 });
    await Promise.all(Array.from({ length: 12 }, () => new Ledger(ledgerFile(folder)).open(count)));
    assert.equal((await ledger.bindings())[0].deliveries, 12);
  });

  it('starts each ticket once, within the cap, when ticks contend', async () => {
    const reports = await Promise.all([tick(), tick(), tick(), tick()]);
    assert.deepEqual(reports.flatMap(({ started }) => started).sort(), ['1', '2']);
    assert.equal(setting.daemon.agents.length, 2);
  });

  for (const failing of [1, 2, 3, 4, 5, 6, 7]) {
    it(`makes no outside write, for any ticket, once save ${failing} has failed`, async () => {
      let saves = 0;
      const late = [];
      const hooks = {
        before: (step) => (step === 'save' && ++saves === failing ? 'failure' : undefined),
        effect: (step) => saves >= failing && OUTSIDE_WRITES.includes(step) && late.push(step),
      };
      await assert.rejects(tick(hooks), LedgerNotSaved);
      assert.deepEqual(late, []);
    });
  }

  it('does not let a later save carry in a change whose own save failed', async () => {
    await tick();
    const before = await ledger.bindings();
    let saves = 0;
    const failing = startProcess(setting, { before: (step) => (step === 'save' && !saves++ ? 'failure' : undefined) });
    await failing.ledger.open(async (locked) => {
      await assert.rejects(locked.remove(before[0]), LedgerNotSaved);
      await assert.rejects(locked.save(before[1], { diagnostic: 'Noted.' }), LedgerNotSaved);
    });
    assert.deepEqual(await ledger.bindings(), before);
  });

  const damages = {
    empty: () => Buffer.alloc(0),
    'not a database': () => Buffer.from('Not a database at all.'),
    'cut short': (bytes) => bytes.subarray(0, bytes.length / 2),
    'zeroed past its first page': (bytes) => bytes.fill(0, 4096),
  };
  for (const [name, damage] of Object.entries(damages)) {
    it(`refuses a file that is ${name}, leaves it as it is, and keeps it on restoring`, async () => {
      await tick();
      const [damaged, kept] = [damage(readFileSync(current)), readFileSync(previous)];
      writeFileSync(current, damaged);
      setting.config.capacity = 3;
      await assert.rejects(tick(), unusable(/is damaged/, true));
      assert.deepEqual([readFileSync(current), readFileSync(previous)], [damaged, kept]);
      assert.equal(setting.daemon.agents.length, 2);

      await restoreLedger(setting);
      const aside = readdirSync(folder).find((file) => file.endsWith('.replaced'));
      assert.deepEqual(readFileSync(join(folder, aside)), damaged);
      assert.equal((await ledger.bindings()).length, 2);
    });
  }

  it('refuses a missing file while a previous copy exists, and makes no new one', async () => {
    await tick();
    rmSync(current);
    await assert.rejects(tick(), unusable(/is missing/, true));
    assert.equal(existsSync(current), false);
  });

  it('refuses a newer file, and will not restore over it', async () => {
    await tick();
    const newer = readFileSync(current);
    newer.writeUInt32BE(LEDGER_VERSION + 1, USER_VERSION_OFFSET);
    writeFileSync(current, newer);
    await assert.rejects(tick(), unusable(/newer Wayfinder/, false));
    await assert.rejects(ledger.restore(), unusable(/newer Wayfinder/, false));
    assert.deepEqual(readFileSync(current), newer);
  });

  it('changes nothing when the previous copy is damaged too, or absent', async () => {
    await tick();
    for (const file of [current, previous]) writeFileSync(file, 'Spoiled.');
    await assert.rejects(ledger.restore(), /previous copy is damaged/);
    rmSync(previous);
    await assert.rejects(ledger.restore(), unusable(/no previous copy/, false));
    assert.equal(readFileSync(current, 'utf8'), 'Spoiled.');
  });

  it('turns dispatch off on restoring, and marks only the unfinished bindings', async () => {
    await tick();
    map.setResolved(map.ticket('1'), true);
    setting.daemon.agents[0].state = 'idle';
    await tick();
    rmSync(current);
    await restoreLedger(setting);
    assert.equal((await tick()).state, 'off');
    assert.deepEqual(
      (await ledger.bindings()).map(({ phase, trouble }) => `${phase} ${trouble}`),
      ['closed null', 'needs-recovery restored', 'needs-recovery restored'],
    );
  });

  for (const write of OUTSIDE_WRITES) {
    it(`does not repeat a ${write} that the restored copy lacks`, async () => {
      map.tickets.length = 1;
      const { daemon, config } = setting;
      const rest = () => daemon.agents.forEach((agent) => (agent.state = 'idle'));
      if (write === 'send') {
        await tick();
        rest();
        map.ticket('1').question = 'Gas or wood?';
      }
      await assert.rejects(tick({ before: (step) => (step === write ? 'crash after' : undefined) }), /is dead/);
      rmSync(current);
      await restoreLedger(setting);

      config.enabled = true;
      for (let round = 0; round < 4; round++) {
        rest();
        await tick();
        const [binding] = await ledger.bindings();
        if (binding.phase === 'needs-recovery') await resumeBinding(startProcess(setting), CHECKOUT, binding);
      }
      assert.equal((await ledger.bindings())[0].phase, 'active');
      assert.deepEqual([map.ticket('1').claims.length, daemon.worktrees.length, daemon.agents.length], [1, 1, 1]);
      assert.deepEqual(
        daemon.agents[0].prompts.map(isReminder),
        write === 'send' ? [false, false, true] : [false, true],
      );
    });
  }

  it('starts nothing twice even when both copies are lost and the claims are released', async () => {
    map.tickets.length = 2;
    await tick();
    for (const file of [current, previous]) rmSync(file);
    for (const ticket of map.tickets) ticket.claims = [];
    setting.daemon.agents[0].state = 'idle';
    setting.daemon.agents[1].state = 'archived';
    await tick();
    assert.deepEqual([setting.daemon.worktrees.length, setting.daemon.agents.length], [2, 2]);
  });
});
