import assert from 'node:assert/strict';
import { readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { adoptSession, forgetBinding, resumeBinding } from '../../../src/dispatch/actions';
import { SetupChanged } from '../../../src/dispatch/setup-changed';
import { slugFor } from '../../../src/trackers/local/dispatch-names';
import { runTick } from '../../../src/dispatch/tick';
import { bothTest, githubTest, handles, localTest, newCheckout, put, reasons } from './rig';

describe('dispatch: bindings', () => {
  bothTest('names and labels the worktree and session, with no parent and no auto-archive', async (r) => {
    await r.configure({ prefix: 'copy-trades' });
    const keys = r.add('Keys');
    await r.tick();
    const [slug, title] = r.github ? ['copy-trades-2', 'bakery/shop#2'] : ['copy-trades-bakery-01', 'bakery#01'];
    const [[workspace], [agent], binding] = [r.paseo.workspaces, r.paseo.agents, await r.binding(keys)];
    assert.deepEqual([workspace.slug, workspace.branch, binding.branch, agent.title], [slug, slug, slug, title]);
    assert.deepEqual([binding.workspaceId, binding.agentId, agent.autoArchive], [workspace.id, agent.id, false]);
    const key = r.github ? `R_${r.shop.id}:I_${keys.id}` : `${r.scope.map}:01`;
    assert.deepEqual(agent.labels, { 'wayfinder.issue': key, 'wayfinder.dispatch': binding.dispatchId });
    const request = r.paseo.requests.find(({ type }) => type === 'create_agent_request');
    assert.doesNotMatch(Object.keys({ ...request, ...request.config }).join(), /parent|caller/i);
  });

  it('keeps local slugs short, and apart where folding would join them', () => {
    const ids = ['a-b', 'a_b', 'a--b', 'a.b', 'é', 'ü', `${'x'.repeat(60)}1`, `${'x'.repeat(60)}2`];
    const tracker = { mapHandle: '.hermes/wayfinder/bakery/map.md' };
    const slugs = ids.map((id) =>
      slugFor('p'.repeat(20), { tracker, ticket: { id }, key: { repositoryId: 'map', issueId: id } }),
    );
    assert.equal(new Set(slugs).size, ids.length);
    for (const slug of slugs) assert.match(slug, /^(?=.{1,46}$)[a-z0-9]+(?:-[a-z0-9]+)*$/);
  });

  localTest('writes nothing to a local map but the claim', async (r) => {
    const keys = r.add('Keys');
    const texts = () => [r.scope.map, keys.path].map((path) => readFileSync(path, 'utf8'));
    const before = texts();
    await r.tick();
    assert.equal((await r.read(keys)).claim.token, (await r.binding(keys)).dispatchId);
    r.unclaimByHand(keys);
    assert.deepEqual(texts(), before);
  });

  bothTest('starts each ticket once when several processes tick together', async (r) => {
    const tickets = ['A', 'B'].map((title) => r.add(title));
    const reports = await Promise.all([1, 2, 3].map(() => runTick(r.newDispatcher(), r.checkout)));
    assert.deepEqual(
      reports.flatMap(({ started }) => started),
      handles(...tickets),
    );
    assert.deepEqual([r.paseo.agents.length, r.paseo.workspaces.length], [2, 2]);
  });

  localTest('finds the worktree and the session whose replies were lost', async (r) => {
    const keys = r.add('Keys');
    const standings = [];
    for (const lost of ['workspace.create.request', 'create_agent_request', undefined]) {
      if (lost) r.paseo.loseReply(lost);
      await runTick(r.newDispatcher(), r.checkout);
      standings.push(await r.standing(keys));
    }
    assert.deepEqual(standings, ['needs-recovery workspace', 'needs-recovery launch', 'active']);
    assert.deepEqual([r.paseo.agents.length, r.paseo.workspaces.length], [1, 1]);
  });

  localTest('never repeats an uncertain send, and adopting the session again acknowledges it', async (r) => {
    const keys = r.add('Keys');
    await r.tick();
    r.edit(keys, 'Which one', 'Which two');
    r.paseo.loseReply('send_agent_message_request');
    assert.deepEqual(await r.deliveries(), ['Keys']);
    assert.deepEqual([await r.deliveries(), await r.standing(keys)], [[], 'needs-recovery send']);
    await adoptSession(r.dispatcher, r.checkout, await r.key(keys), (await r.agent(keys)).id);
    assert.deepEqual([await r.deliveries(), await r.standing(keys)], [[], 'active']);
  });

  localTest('still doubts an interrupted send after its ticket has gone and come back', async (r) => {
    const keys = r.add('Keys');
    await r.tick();
    r.edit(keys, 'Which one', 'Which two');
    await r.dispatcher.ledger.open((locked) => locked.save(locked.all[0], { pendingRevision: 'sent, perhaps' }));
    renameSync(keys.path, `${keys.path}.away`);
    await r.tick();
    renameSync(`${keys.path}.away`, keys.path);
    assert.deepEqual([await r.deliveries(), await r.standing(keys)], [[], 'needs-recovery send']);
  });

  githubTest('adopts only a solely owned child’s session in a live worktree, and sends nothing', async (r) => {
    const keys = r.add('Keys', { assignees: ['ann', 'bob'] });
    const key = await r.key(keys);
    const inWorktree = (cwd) => r.paseo.addAgent({ status: 'idle', workspaceId: r.paseo.addWorkspace({ cwd }).id });
    const [session, another] = [inWorktree(r.checkout), inWorktree(r.checkout)];
    const adopt = (id, which = key) => adoptSession(r.dispatcher, r.checkout, which, id);
    await assert.rejects(adopt(session.id), /assigned to ann alone/);
    keys.touch({ assignees: ['ann'] });
    assert.deepEqual(reasons(await r.tick()), { Keys: 'not-on-frontier' });
    const stray = r.add('Stray', { parent: undefined, assignees: ['ann'] });
    await assert.rejects(adopt(session.id, { ...key, issueId: `I_${stray.id}` }), /not one ticket of the map/);
    await assert.rejects(adopt(session.title), /no session whose id/);
    await assert.rejects(adopt(inWorktree(newCheckout(join(r.root, 'other'))).id), /not in a live worktree/);
    await adopt(session.id);
    await assert.rejects(adopt(another.id), /cannot be replaced/);
    assert.deepEqual([await r.deliveries(), await r.standing(keys), r.writes()], [[], 'active', []]);
    r.edit(keys, 'Which one', 'Which two');
    assert.deepEqual(await r.deliveries(), ['Keys']);
  });

  bothTest('starts no second session after a claim vanishes, or after its binding is forgotten', async (r) => {
    const keys = r.add('Keys');
    await r.tick();
    r.unclaimByHand(keys);
    assert.deepEqual([await r.deliveries(), await r.standing(keys)], [[], 'needs-recovery claim-lost']);
    await forgetBinding(r.dispatcher, await r.key(keys));
    assert.deepEqual(reasons(await r.tick()), { Keys: 'has-session' });
    assert.deepEqual([(await r.read(keys)).status, r.paseo.agents.length], ['OPEN', 1]);
  });

  localTest('needs recovery for a renamed ticket, unless it is finished', async (r) => {
    const [keys, done] = [r.add('Keys'), r.add('Done')];
    await r.tick();
    const key = await r.key(keys);
    r.closeByHand(done);
    await r.deliveries();
    for (const { path } of [keys, done]) renameSync(path, path.replace(/\.md$/, '-again.md'));
    await r.tick();
    assert.deepEqual([await r.standing(keys), await r.standing(done)], ['needs-recovery ticket', 'closed']);
    await resumeBinding(r.dispatcher, r.checkout, key);
    await r.tick();
    assert.deepEqual([await r.standing({ handle: 'issues/01-keys-again.md' }), r.paseo.agents.length], ['active', 2]);
  });

  githubTest('keeps its bindings when the repository is renamed, and diagnoses a transferred issue', async (r) => {
    const keys = r.add('Keys');
    await r.tick();
    r.shop.rename('bakery/store');
    keys.handle = keys.url;
    assert.deepEqual([await r.deliveries(), await r.standing(keys)], [[], 'active']);
    const annex = r.github.addRepository('bakery/annex', { permissions: { ann: 'admin' } });
    keys.labels.forEach((label) => annex.addLabel(label));
    keys.touch({ assignees: [] }).transfer(annex);
    assert.deepEqual(reasons(await r.tick()), { Keys: 'other-repository' });
    assert.deepEqual([await r.standing(keys), r.paseo.agents.length], ['needs-recovery ticket', 1]);
  });

  localTest('refuses another daemon or map until its bindings are forgotten', async (r) => {
    const keys = r.add('Keys');
    await r.tick();
    const { serverId } = r.paseo;
    r.paseo.serverId = 'srv_another';
    await assert.rejects(r.tick(), SetupChanged);
    r.paseo.serverId = serverId;
    const map = join(r.checkout, '.scratch/annex/map.md');
    put(map, readFileSync(r.scope.map, 'utf8'));
    put(join(map, '../issues/01-rents.md'), '# Rents\n\nType: research\nStatus: open\n\n## Question\n\nHow high?\n');
    await r.configure({ scope: { ...r.scope, map } });
    await assert.rejects(r.tick(), /changed since “Keys” began/);
    await forgetBinding(r.dispatcher, await r.key(keys));
    assert.deepEqual((await r.tick()).started, ['issues/01-rents.md']);
  });

  githubTest('refuses another checkout of the same repository', async (r) => {
    r.add('Keys');
    await r.tick();
    r.add('Door');
    const checkout = newCheckout(join(r.root, 'clone'));
    await r.dispatcher.configs.put({ ...r.config, checkout });
    await assert.rejects(runTick(r.dispatcher, checkout), SetupChanged);
    assert.equal(r.paseo.agents.length, 1);
  });
});
