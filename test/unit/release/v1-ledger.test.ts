import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { makeScratchFolder, removeFolder } from '../../../scripts/lib/scratch.mjs';
import { restoreLedger, resumeBinding } from '../../../src/dispatch/actions';
import { LocalTracker } from '../../../src/trackers/local/local-tracker';
import { realDispatcher } from '../../support/dispatcher';
import { startFakePaseo } from '../../support/paseo/fake-paseo';
import { isReminder } from '../../support/simulation/invariants';
import { BUILD, execute, filesUnder } from '../worker/site';
import { assertReadsAs, copyFixture, copyLedgerToWorkIn, expected } from './v1';

const KITCHEN = '.scratch/kitchen';
const USER_VERSION_OFFSET = 60;

const dispatcherIn = (stateFolder) => realDispatcher({ stateFolder, build: BUILD });
const phasesIn = async ({ ledger }) =>
  Object.fromEntries((await ledger.bindings()).map(({ title, phase }) => [title, phase]));

describe('a ledger from the first release', () => {
  let scratch;
  beforeEach(() => (scratch = makeScratchFolder()));
  afterEach(() => removeFolder(scratch));

  it('reads whole, with its configuration and its map, and reading changes nothing', async () => {
    const before = filesUnder(copyFixture('ledger', scratch));
    const { ledger, configs } = dispatcherIn(join(scratch, 'state'));
    assertReadsAs(await ledger.bindings(), expected('bindings'));
    const checkouts = await configs.checkouts();
    assertReadsAs(await Promise.all(checkouts.map((checkout) => configs.get(checkout))), expected('dispatch'));
    assertReadsAs(await new LocalTracker(join(scratch, 'shop', KITCHEN)).read(), expected('kitchen'));
    assert.deepEqual(filesUnder(scratch), before);
  });

  it('is saved as version 2 at its first change, whole, with the old file as its previous copy', async () => {
    const state = join(copyFixture('ledger', scratch), 'state');
    const bytesOf = (name) => readFileSync(join(state, `${name}.sqlite`));
    const versionOf = (name) => bytesOf(name).readUInt32BE(USER_VERSION_OFFSET);
    const { ledger } = dispatcherIn(state);
    const [old, [first, ...rest]] = [bytesOf('bindings'), await ledger.bindings()];
    assertReadsAs(first, { need: null, remindedOf: null, isRequested: 0 });

    const added = { need: 'silent', remindedOf: first.revision, isRequested: 1 };
    await ledger.open((locked) => locked.save(first, added));
    assert.deepEqual([versionOf('bindings'), versionOf('bindings.previous')], [2, 1]);
    assert.deepEqual(bytesOf('bindings.previous'), old);
    assert.deepEqual(await dispatcherIn(state).ledger.bindings(), [{ ...first, ...added }, ...rest]);
  });

  it('is restored from its previous copy', async () => {
    const dispatcher = dispatcherIn(join(copyFixture('ledger', scratch), 'state'));
    await restoreLedger(dispatcher);
    assertReadsAs(
      await dispatcher.ledger.bindings(),
      expected('bindings').map(({ dispatchId, agentId, title }) => ({
        dispatchId,
        agentId,
        phase: title === 'Measure' ? 'closed' : 'needs-recovery',
      })),
    );
  });

  describe('with its daemon still running', () => {
    let paseo, checkout, state, dispatcher;
    beforeEach(async () => {
      paseo = await startFakePaseo();
      paseo.serverId = 'srv_0123456789ab';
      ({ checkout, state } = await copyLedgerToWorkIn(scratch, paseo.url));
      dispatcher = dispatcherIn(state);
      for (const { repositoryId, issueId, dispatchId, workspaceId, branch, agentId } of await bindings()) {
        paseo.addWorkspace({ cwd: checkout, worktreeSlug: branch }, { id: workspaceId });
        const labels = { 'wayfinder.issue': `${repositoryId}:${issueId}`, 'wayfinder.dispatch': dispatchId };
        if (agentId) paseo.addAgent({ id: agentId, workspaceId, labels, status: 'idle' });
      }
    });
    afterEach(() => paseo.close());

    const bindings = () => dispatcher.ledger.bindings();
    const bindingOf = async (title) => (await bindings()).find((binding) => binding.title === title);

    async function wayfinder(args, input = undefined) {
      const command = [join(BUILD, 'cli.js'), ...args, '--json', '--state', state];
      const reply = await execute(process.execPath, command, { cwd: checkout, input: JSON.stringify(input) });
      assert.equal(reply.code, 0, reply.out + reply.err);
      return reply;
    }
    const tick = async () => (await wayfinder(['dispatch', '--once'])).ticks[0];

    it('starts nothing twice, and wakes only the unattended worker that stopped with no result', async () => {
      const others = async () => (await bindings()).filter(({ title }) => title !== 'Shelves');
      const before = await others();
      assertReadsAs(await tick(), { state: 'ran', started: [] });
      assert.deepEqual(await others(), before);
      assert.deepEqual(
        paseo.agents.flatMap(({ id, prompts }) => prompts.map((prompt) => [id, isReminder(prompt)])),
        [[(await bindingOf('Shelves')).agentId, true]],
      );
      assert.deepEqual([paseo.agents.length, paseo.workspaces.length], [4, 5]);
    });

    it('takes a worker’s result under its old dispatch id, and starts what that frees', async () => {
      const result = { kind: 'prerequisite', done: 'Nine shelves fit.', evidence: 'Counted along the wall.' };
      const reply = await wayfinder(['resolve', '--dispatch', '5821bda2-722a-482d-8e35-44c8a126fb99'], result);
      assert.equal(reply.outcome, 'TICKET_RESOLVED');
      await tick();
      assert.deepEqual(await phasesIn(dispatcher), {
        Measure: 'closed',
        Mixer: 'active',
        Drains: 'resting',
        Shelves: 'closed',
        Power: 'needs-recovery',
        Lights: 'active',
      });
      assert.equal(paseo.agents.length, 5);
      assert.match(paseo.agents[4].prompts[0], /Nine shelves fit\./);
    });

    it('resumes a resting binding in its old session, and a lost launch in its old worktree', async () => {
      for (const title of ['Drains', 'Power']) await resumeBinding(dispatcher, checkout, await bindingOf(title));
      await tick();
      assertReadsAs(await bindingOf('Drains'), { phase: 'active', agentId: 'bebb70b6-43a6-4bda-93a7-e6ecbc7126b7' });
      assertReadsAs(await bindingOf('Power'), { phase: 'active', workspaceId: 'wks_5a1500ea568a16ad' });
      assert.deepEqual([paseo.agents.length, paseo.workspaces.length], [5, 5]);
    });
  });
});
