import assert from 'node:assert/strict';
import { existsSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { SetupChanged } from '../../../src/dispatch/setup-changed';
import { runTick } from '../../../src/dispatch/tick';
import { LocalTracker } from '../../../src/trackers/local/local-tracker';
import { reopenTicket } from '../../support/operations';
import { DONE, handles, localTest } from './rig';

async function configureAs(r, checkout) {
  const map = join(checkout, '.scratch/bakery/map.md');
  await r.dispatcher.configs.put({ ...r.config, checkout, scope: { ...r.scope, map }, prefix: 'again' });
  return () => runTick(r.dispatcher, checkout);
}

function linkTo(r) {
  symlinkSync(r.checkout, join(r.root, 'link'), 'junction');
  return join(r.root, 'link');
}

describe('dispatch: one map under two spellings', () => {
  localTest('works a checkout that is named through a link', async (r) => {
    const keys = r.add('Keys');
    r.paseo.loseReply('workspace.create.request');
    await configureAs(r, linkTo(r));
    // A daemon reports the real path, whichever it was given.
    const tick = () => runTick(r.dispatcher, join(r.root, 'link'));
    await tick();
    r.paseo.workspaces.forEach((workspace) => (workspace.projectRootPath = r.checkout));
    assert.deepEqual([(await tick()).started, r.paseo.workspaces.length], [handles(keys), 1]);
  });

  localTest('starts nothing through a link, or in another letter case, that has been started', async (r) => {
    const keys = r.add('Keys');
    await r.tick();
    r.unclaimByHand(keys);
    for (const spelling of [linkTo(r), r.checkout.toUpperCase()].filter(existsSync))
      await assert.rejects(await configureAs(r, spelling), SetupChanged);
    assert.equal(r.paseo.agents.length, 1);
  });

  localTest('knows a reopened ticket whose binding has the map’s earlier spelling', async (r) => {
    const keys = r.add('Keys');
    await r.tick();
    await r.report(keys, DONE);
    await r.deliveries();
    const moved = join(r.root, 'moved');
    renameSync(r.checkout, moved);
    symlinkSync(moved, r.checkout, 'junction');
    const tick = await configureAs(r, moved);
    assert.deepEqual((await tick()).started, []);
    await reopenTicket(new LocalTracker(r.scope.map), keys.handle);
    await assert.rejects(tick, SetupChanged);
    await assert.rejects(runTick(r.newDispatcher(), r.checkout), SetupChanged);
    assert.equal(r.paseo.agents.length, 1);
  });
});
