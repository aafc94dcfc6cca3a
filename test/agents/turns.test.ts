import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, symlinkSync, unlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { digestOf } from '../../src/model/digest';
import { Worktrees } from '../../src/runners/builtin/worktrees';
import { evidence } from '../unit/worker/site';
import { AGENT } from './agent';
import { LAST_WORDS } from './scripted-model';
import { agentTest, RENT } from './site';

describe(`the turns of a real ${AGENT}`, () => {
  const outOfCredit = { status: 402, error: { message: 'The account has no funds.', code: 'payment_required' } };
  agentTest('end at a limit when the provider says so', { script: () => outOfCredit }, async (site) => {
    site.configure();
    const { turn } = await site.turn(RENT, 'failed');
    assert.equal(turn.cause, 'limit');
    assert.match(turn.detail, /^[^{]*The account has no funds\.$/);
  });

  let isFirstTurn;
  const writesLater = {
    script: (_, calls) => (isFirstTurn ? [] : [calls.write('notes.md', 'Rye.'), calls.resolve(evidence(RENT))]),
  };
  agentTest('resume in a worktree that was moved out of the state folder', writesLater, async (site) => {
    site.configure({ permissions: 'edit' });
    isFirstTurn = true;
    // With this link, a new worktree is made where version 0.1 made it.
    const { formerHome } = new Worktrees(site.state, site.checkout);
    const home = join(site.data, 'wayfinder', 'worktrees', digestOf(formerHome).slice(0, 8));
    for (const folder of [formerHome, dirname(home)]) mkdirSync(folder, { recursive: true });
    symlinkSync(formerHome, home, 'junction');
    const first = await site.turn(RENT);
    assert.equal(dirname(first.directory), formerHome);
    unlinkSync(home);
    const directory = join(home, basename(first.directory));
    assert.equal(first.lastWords, LAST_WORDS);

    isFirstTurn = false;
    assert.deepEqual(await site.maintain(), []);
    site.edit(RENT, 'Which one?', 'Which one has a chimney?');
    const second = await site.turn(RENT);
    assert.deepEqual([second.directory, second.agentSessionId], [directory, first.agentSessionId]);
    assert.ok(site.model.lastAbout(RENT).replies.includes(LAST_WORDS));
    assert.equal(readFileSync(join(directory, 'notes.md'), 'utf8'), 'Rye.');
  });
});
