import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { forgetBinding } from '../../../src/dispatch/actions';
import { keyOf, keyText } from '../../../src/dispatch/binding';
import { LocalTracker } from '../../../src/trackers/local/local-tracker';
import { ruleOutTicket } from '../../support/operations';
import { bothTest, DONE, githubTest, gitIn, handles, localTest, put, reasons } from './rig';

describe('dispatch: admission', () => {
  bothTest('releases the foot of a diamond only when both sides have closed', async (r) => {
    const top = r.add('Top');
    const [left, right] = ['Left', 'Right'].map((title) => r.add(title, { blockedBy: [top] }));
    const foot = r.add('Foot', { blockedBy: [left, right] });
    assert.deepEqual((await r.tick()).started, handles(top));
    await r.report(top, DONE);
    assert.deepEqual((await r.tick()).started, handles(left, right));
    await r.report(left, { ...DONE, done: 'Left is laid.' });
    const half = await r.tick();
    assert.deepEqual([half.started, reasons(half)], [[], { Foot: 'not-on-frontier' }]);
    await r.report(right, { ...DONE, done: 'Right is laid.' });
    assert.deepEqual((await r.tick()).started, handles(foot));
    assert.match((await r.agent(foot)).prompts[0], /Open a bakery[^]*Keep it small[^]*Left is laid[^]*Right is laid/);
    assert.deepEqual([(await r.tick()).started, r.paseo.agents.length], [[], 4]);
  });

  localTest('never starts a build ticket, nor the planning ticket that has its number', async (r) => {
    const keys = r.add('Keys');
    put(join(keys.path, '../01-page.md'), '# Page\n\nType: AFK\n\n**What to build:** A page.\n');
    const tracker = new LocalTracker(join(keys.path, '../..'));
    const [page] = (await tracker.read()).builds;
    assert.deepEqual((await r.tick({ only: keyText(keyOf(tracker.location, page)) })).started, []);
    assert.deepEqual((await r.tick()).started, handles(keys));
  });

  bothTest('leaves readiness, unknown types and attended tickets, and previews without writing', async (r) => {
    r.add('Ready', { type: 'grilling', header: 'Gate: readiness' });
    r.add('Odd', { type: 'chore' });
    const attended = [r.add('Oven', { type: 'grilling', mode: 'AFK' }), r.add('Lease', { mode: '' })];
    const unattended = [r.add('Rents', { type: 'research' }), r.add('Keys')];
    const preview = await r.tick({ dryRun: true });
    assert.deepEqual(preview.started, handles(...unattended));
    assert.deepEqual(reasons(preview), {
      Ready: 'readiness',
      Odd: 'blocked-label',
      Oven: 'attended',
      Lease: 'attended',
    });
    const all = { ...(await r.dispatcher.configs.get(r.checkout)), enabled: false, types: 'all' };
    assert.deepEqual((await r.tick({ dryRun: all })).started, handles(...attended, ...unattended));
    assert.deepEqual([r.paseo.workspaces, existsSync(join(r.state, 'bindings.sqlite'))], [[], false]);
    assert.equal((await r.read(unattended[0])).status, 'OPEN');
  });

  bothTest('starts nothing on a map that is being charted, needs reconciling or is superseded', async (r) => {
    r.add('Keys');
    for (const status of ['CHARTING', 'RECONCILE_REQUIRED', 'SUPERSEDED']) {
      r.editMap(/^Status: .*/m, `Status: ${status}`);
      assert.deepEqual(reasons(await r.tick()), { Keys: 'map' }, status);
    }
  });

  localTest('names every ticket that is held, both of two with one id included', async (r) => {
    r.add('Lost', { blockedBy: [{ id: '77' }] });
    r.add('Vague', { blockedBy: [{ id: 'the landlord' }] });
    r.add('Circle', { blockedBy: [{ id: '03' }] });
    const twin = r.add('Twin');
    put(twin.path.replace('twin', 'other'), '# Other\n\nType: research\nStatus: open\n\n## Question\n\nWhy?\n');
    const report = await r.tick();
    assert.deepEqual(report.started, []);
    assert.deepEqual(Object.keys(reasons(report)).sort(), ['Circle', 'Lost', 'Other', 'Twin', 'Vague']);
  });

  localTest('routes each type to its skills, which must be committed', async (r) => {
    const { skills } = await r.dispatcher.configs
      .put({ ...r.config, skills: undefined })
      .then(() => r.dispatcher.configs.get(r.checkout));
    assert.deepEqual(skills, {
      DECISION: ['grilling', 'domain-modeling'],
      EVIDENCE: ['research'],
      PROTOTYPE: ['prototype'],
      PREREQUISITE: [],
    });
    const named = { DECISION: ['ask-bakers', 'name-breads'], EVIDENCE: ['find-flour'], PROTOTYPE: ['bake-one'] };
    await r.configure({ types: 'all', skills: named });
    const types = { Oven: 'grilling', Rents: 'research', Loaf: 'prototype', Keys: 'task' };
    const [oven, rents, loaf, keys] = Object.entries(types).map(([title, type]) => r.add(title, { type }));
    for (const skill of ['ask-bakers', 'name-breads', 'find-flour'])
      put(join(r.checkout, '.agents/skills', skill, 'SKILL.md'), 'Do it.');
    const first = await r.tick();
    assert.deepEqual(first.started, handles(keys));
    assert.deepEqual(reasons(first), { Oven: 'missing-skills', Rents: 'missing-skills', Loaf: 'missing-skills' });

    gitIn(r.checkout, 'add', '.agents');
    gitIn(r.checkout, 'commit', '-m', 'Add skills');
    assert.deepEqual((await r.tick()).started, handles(oven, rents));
    await r.configure({ skills: { ...named, PROTOTYPE: [] } });
    assert.deepEqual((await r.tick()).started, handles(loaf));
    assert.match((await r.agent(oven)).prompts[0], /Use these skills: ask-bakers, name-breads,/);
    assert.match((await r.agent(rents)).prompts[0], /Use these skills: find-flour,/);
    assert.match((await r.agent(loaf)).prompts[0], /Build the smallest throwaway/);
  });

  bothTest('waits for approval when a blocker finished without an answer', async (r) => {
    const oven = r.add('Oven', { type: 'grilling' });
    const flue = r.add('Flue', { blockedBy: [oven] });
    await ruleOutTicket(r.tracker, oven.handle, 'We buy bread in.');
    const report = await r.tick();
    assert.deepEqual(reasons(report), { Flue: 'needs-approval' });
    await r.approve(report.waiting[0]);
    assert.deepEqual((await r.tick()).started, handles(flue));
  });

  bothTest('waits for approval when a worker closed an attended blocker by itself', async (r) => {
    await r.configure({ types: 'all' });
    const oven = r.add('Oven', { type: 'grilling' });
    const flue = r.add('Flue', { blockedBy: [oven] });
    await r.tick();
    r.closeByHand(oven);
    const { started, waiting } = await r.tick();
    assert.deepEqual(started, []);
    assert.match(waiting[0].message, /no person’s acceptance/);
    await r.approve(waiting[0]);
    assert.deepEqual((await r.tick()).started, handles(flue));
  });

  githubTest('asks again about a second unconfirmed closing', async (r) => {
    await r.configure({ types: 'all' });
    const oven = r.add('Oven', { type: 'grilling' });
    r.add('Flue', { blockedBy: [oven] });
    await r.tick();
    oven.close();
    r.endTurns();
    await r.approve((await r.tick()).waiting[0]);
    oven.reopen();
    await r.tick();
    oven.close();
    assert.deepEqual(reasons(await r.tick()), { Flue: 'needs-approval' });
  });

  bothTest('starts the one ticket that is asked for, of any type, while dispatch is off', async (r) => {
    await r.configure({ enabled: false });
    r.add('Keys');
    const oven = r.add('Oven', { type: 'grilling' });
    const flue = r.add('Flue', { type: 'grilling', blockedBy: [oven] });
    assert.deepEqual((await r.tick({ only: await r.keyText(oven) })).started, handles(oven));
    assert.deepEqual(reasons(await r.tick({ only: await r.keyText(flue) })), { Flue: 'not-on-frontier' });
    await r.tick({ only: await r.keyText(oven) });
    assert.equal(r.paseo.agents.length, 1);
  });

  localTest('gives a requested ticket the next slot, and one session for one request', async (r) => {
    r.add('Keys');
    const oven = r.add('Oven', { type: 'grilling' });
    const stranger = r.paseo.addAgent();
    await r.configure({ capacity: 1, requested: [await r.keyText(oven)] });
    assert.deepEqual(reasons(await r.tick()), { Keys: 'capacity', Oven: 'capacity' });
    r.paseo.finishTurn(stranger);
    assert.deepEqual((await r.tick()).started, handles(oven));

    r.paseo.archive(await r.agent(oven));
    await forgetBinding(r.dispatcher, await r.key(oven));
    r.unclaimByHand(oven);
    assert.equal(reasons(await r.tick()).Oven, 'attended');
  });

  localTest('counts every busy agent of the host, and no idle one', async (r) => {
    await r.configure({ capacity: 3 });
    const [a, b, c] = ['A', 'B', 'C', 'D'].map((title) => r.add(title));
    const [running] = ['running', 'initializing', 'idle', 'error'].map((status) => r.paseo.addAgent({ status }));
    const report = await r.tick();
    assert.deepEqual([report.started, report.busy], [handles(a), 3]);
    assert.equal((await r.read(b)).status, 'OPEN');
    r.paseo.askPermission(await r.agent(a));
    r.paseo.finishTurn(running);
    assert.deepEqual((await r.tick()).started, handles(b));
    await r.skipReminders();
    r.paseo.finishTurn(await r.agent(b));
    assert.deepEqual((await r.tick()).started, handles(c));
  });

  localTest('keeps no more attended sessions waiting than its capacity', async (r) => {
    await r.configure({ capacity: 2, types: 'all' });
    const [a, b, c] = ['A', 'B', 'C'].map((title) => r.add(title, { type: 'grilling' }));
    const keys = r.add('Keys');
    assert.deepEqual((await r.tick()).started, handles(a, b));
    r.endTurns();
    const report = await r.tick();
    assert.deepEqual([report.started, reasons(report)], [handles(keys), { C: 'capacity' }]);
    r.closeByHand(a);
    assert.deepEqual((await r.tick()).started, handles(c));
  });
});
