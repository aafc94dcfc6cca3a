import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, symlinkSync, unlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { digestOf } from '../../src/model/digest';
import { Worktrees } from '../../src/runners/builtin/worktrees';
import { StoredSession } from '../../src/runners/builtin/session-store';
import { retryTurn } from '../../src/runners/builtin/turns';
import { installedCli } from '../../src/system/launcher';
import { BUILD, evidence } from '../unit/worker/site';
import { LAST_WORDS } from '../support/agents/scripted-model';
import { agentTest, RENT } from './site';

describe('the turns of a real agent', () => {
  const outOfCredit = { status: 402, error: { message: 'The account has no funds.', code: 'payment_required' } };
  agentTest('end at a limit when the provider says so', { script: () => outOfCredit, only: /./ }, async (site) => {
    site.configure();
    const { turn } = await site.turn(RENT, 'failed');
    assert.equal(turn.cause, 'limit');
    assert.match(turn.detail, /^[^{]*The account has no funds\./);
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

  const HEADLESS_OF_V1 = {
    'opencode-1': ['run', '--format', 'json', '--title', 'Wayfinder ticket'],
    'opencode-2': ['run', '--standalone', '--format', 'json', '--title', 'Wayfinder ticket'],
    claude: ['-p', '--output-format', 'stream-json', '--verbose'],
    codex: ['exec', '--json'],
    gemini: ['--skip-trust', '--output-format', 'stream-json', '-p'],
    copilot: ['--output-format=json', '-p'],
  };
  const writes = {
    only: /./,
    script: ({ prompt }, calls, state) =>
      prompt.includes('Go on.') ? [calls.write(join(state, '..', 'shop', 'notes.md'), 'Rye.')] : [],
  };
  agentTest('resume a conversation of version 0.1, whose id is only in its log', writes, async (site) => {
    const out = await site.runAgent([...HEADLESS_OF_V1[site.key], 'Remember the rye.']);
    const session = new StoredSession(site.state, 'old');
    mkdirSync(session.folder, { recursive: true });
    writeFileSync(session.log, out);
    const models = site.agent === 'opencode' ? { EVIDENCE: 'loopback/other' } : {};
    await session.write({
      ...{ id: 'old', checkout: site.checkout, directory: site.checkout, workspaceId: '', labels: {} },
      ...{ dispatchId: randomUUID(), type: 'EVIDENCE', prompt: 'Go on.' },
      settings: { kind: 'builtin', agent: site.agent, permissions: 'read', models },
      turn: { id: randomUUID(), kind: 'headless', state: 'running', at: 0 },
    });
    const cli = await installedCli(site.state, BUILD);
    await site.asEditor(() => retryTurn(session, cli, undefined));
    const { events } = await site.ended(session, 'idle', () => true);
    assert.equal(readFileSync(join(site.checkout, 'notes.md'), 'utf8').trim(), 'Rye.');
    const { prompts, replies, model } = site.model.requests.find(({ prompt }) => prompt.includes('Go on.'));
    assert.match(prompts.join('\n'), /Remember the rye[^]*Go on/);
    assert.ok(replies.includes(LAST_WORDS));
    if (models.EVIDENCE) assert.equal(model, 'other');
    assert.equal(events.filter(({ type }) => type === 'permission').length, 1, 'It is held to today’s permissions.');
    assert.equal(events[1].type === 'text' && events[1].text, false, 'Its history is not logged again.');
  });
});
