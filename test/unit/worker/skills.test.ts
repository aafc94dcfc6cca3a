import assert from 'node:assert/strict';
import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { initRepository, makeScratchFolder, removeFolder } from '../../../scripts/lib/scratch.mjs';
import { findMissingSkills } from '../../../src/agents/skills';
import { git } from '../paseo/daemon';
import { writeFiles } from './site';

const HOME = process.platform === 'win32' ? 'USERPROFILE' : 'HOME';

describe('finding a worker’s skills', () => {
  let root, checkout, home;

  beforeEach(() => {
    root = makeScratchFolder();
    checkout = join(root, 'shop');
    home = process.env[HOME];
    process.env[HOME] = join(root, 'home');
  });

  afterEach(() => {
    if (home === undefined) delete process.env[HOME];
    else process.env[HOME] = home;
    removeFolder(root);
  });

  const addSkill = (folder) => writeFiles(root, { [`${folder}/rye/SKILL.md`]: 'Bake.' });
  const isFound = async (agent) => (await findMissingSkills(['rye'], agent, checkout)).length === 0;

  it('finds the user’s own, in the folders that the agent reads', async () => {
    initRepository(checkout);
    addSkill('home/.codex/skills');
    assert.deepEqual(
      [await isFound('codex'), await isFound('claude'), await isFound('toString')],
      [true, false, false],
    );
  });

  it('follows the variable that moves an agent’s own folder', async () => {
    initRepository(checkout);
    addSkill('elsewhere/skills');
    const before = process.env.CODEX_HOME;
    process.env.CODEX_HOME = join(root, 'elsewhere');
    try {
      assert.deepEqual([await isFound('codex'), await isFound('claude')], [true, false]);
    } finally {
      if (before === undefined) delete process.env.CODEX_HOME;
      else process.env.CODEX_HOME = before;
    }
  });

  it('finds the repository’s only once committed, whatever is on disk', async () => {
    addSkill('shop/.claude/skills');
    assert.equal(await isFound('claude'), false);
    initRepository(checkout);
    removeFolder(join(checkout, '.claude'));
    addSkill('shop/.agents/skills');
    git(checkout, 'add', '.agents');
    assert.deepEqual([await isFound('claude'), await isFound('codex')], [true, false]);
  });

  for (const [link, target, skills, expected] of [
    ['.claude/skills', '../skills', 'shop/skills', true],
    ['.claude/skills/rye', '../../skills/rye', 'shop/skills', true],
    ['.claude', 'agent', 'shop/agent/skills', true],
    ['.claude/skills', '../ignored', 'shop/ignored', false],
    ['.claude/skills', '../../beside', 'beside', false],
    ['.claude/skills', '/beside', 'beside', true],
    ['.claude/skills', '/beside', 'beside/other', false],
  ]) {
    it(`agrees with a real worktree when ${link} links to ${target} and the skill is in ${skills}`, async function () {
      if (process.platform === 'win32') this.skip();
      addSkill(skills);
      writeFiles(checkout, { '.gitignore': 'ignored/' });
      mkdirSync(dirname(join(checkout, link)), { recursive: true });
      symlinkSync(target.startsWith('/') ? root + target : target, join(checkout, link));
      const worktree = join(root, 'worktrees/one');
      git(initRepository(checkout), 'worktree', 'add', worktree);
      const isThere = existsSync(join(worktree, '.claude/skills/rye/SKILL.md'));
      assert.deepEqual([await isFound('claude'), isThere], [expected, expected]);
    });
  }
});
