import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { EFFORT, evidence } from '../unit/worker/site';
import { LAST_WORDS } from '../support/agents/scripted-model';
import { agentTest, RENT, SITE } from './site';

const reportsRent = { script: ({ ticket }, calls) => (ticket === RENT ? [calls.resolve(evidence(RENT))] : []) };

describe('dispatch with a real opencode', () => {
  agentTest('takes a finding from proposal to the dependent, and an edit to its session', reportsRent, async (site) => {
    site.configure();
    const first = await site.turn(RENT);
    assert.deepEqual(first.started, [RENT]);
    assert.ok(!existsSync(join(first.directory, EFFORT)), 'The map is uncommitted, so the worktree has no copy.');
    assert.match(site.model.lastAbout(RENT).results[0], /kept as a proposal/);
    assert.match(site.read(RENT), /Status: claimed[^]*Proposed resolution[^]*Rent is 900/);
    assert.doesNotMatch(site.read('map.md'), /Find the rent/);
    assert.deepEqual((await site.tick()).started, []);

    await site.accept(RENT);
    assert.match(site.read(RENT), /Status: resolved/);
    assert.match(site.read('map.md'), /Find the rent.*Rent is 900/);

    const dependent = await site.turn(SITE);
    assert.deepEqual(dependent.started, [SITE]);
    assert.notEqual(dependent.agentSessionId, first.agentSessionId);
    const opening = site.model.lastAbout(SITE);
    assert.deepEqual([opening.prompts.length, opening.replies], [1, []]);
    assert.match(opening.prompt, /Rent is 900/);

    site.edit(SITE, 'Which one?', 'Which one has a chimney?');
    const updated = await site.turn(SITE);
    assert.deepEqual([updated.id, updated.agentSessionId], [dependent.id, dependent.agentSessionId]);
    const update = site.model.lastAbout(SITE);
    assert.match(update.prompt, /has changed[^]*Which one has a chimney\?/);
    assert.deepEqual([update.prompts, update.replies], [[opening.prompt, update.prompt], [LAST_WORDS]]);
    assert.ok(update.tools.includes(site.calls.resolve({})[0]), 'A resumed session can still report.');

    const reminded = await site.turn(SITE);
    assert.notEqual(reminded.turn.id, updated.turn.id, 'A worker that reported nothing is reminded.');
    assert.equal((await site.turn(SITE)).turn.id, reminded.turn.id, 'An unchanged ticket gets no further turn.');
  });

  agentTest('needs no one when research closes itself', { ...reportsRent, only: /opencode-2/ }, async (site) => {
    site.configure({ researchClosesItself: true });
    await site.turn(RENT);
    assert.match(site.model.lastAbout(RENT).results[0], /TICKET_RESOLVED/);
    assert.match(site.read(RENT), /Status: resolved[^]*self-verified/);
    assert.match(site.read('map.md'), /Find the rent.*Rent is 900/);
    assert.deepEqual((await site.turn(SITE)).started, [SITE]);
    assert.match(site.model.lastAbout(SITE).prompt, /Rent is 900/);
  });
});
