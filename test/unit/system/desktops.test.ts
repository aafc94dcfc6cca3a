import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { makeScratchFolder, removeFolder, writeFileWithFolders } from '../../../scripts/lib/scratch.mjs';
import { renameFolder } from '../../../src/system/atomic-write';
import { dataFolder } from '../../../src/system/data-folder';
import { descendantsIn } from '../../../src/system/descendants';
import { findGit, preferGit, withGitOnPath } from '../../../src/system/find-git';

describe('on a desktop', () => {
  let root;
  beforeEach(() => (root = makeScratchFolder()));
  afterEach(() => {
    preferGit(() => []);
    removeFolder(root);
  });
  const program = (path) => {
    writeFileWithFolders(join(root, path), '', { mode: 0o755 });
    return join(root, path);
  };
  const GIT = process.platform === 'win32' ? 'git.exe' : 'git';

  it('the data folder is the platform’s, unless the user names a lasting one', () => {
    assert.equal(dataFolder({ XDG_DATA_HOME: root }, 'darwin'), join(root, 'wayfinder'));
    assert.equal(dataFolder({ LOCALAPPDATA: root }, 'win32'), join(root, 'wayfinder'));
    assert.equal(dataFolder({}, 'darwin'), join(homedir(), 'Library/Application Support/wayfinder'));
    for (const env of [{ XDG_DATA_HOME: 'data' }, { XDG_DATA_HOME: join(root, 'share'), SNAP_USER_DATA: root }])
      assert.equal(dataFolder(env, 'linux'), join(homedir(), '.local/share/wayfinder'));
  });

  it('git is the editor’s, then that on PATH, then that in Program Files', async () => {
    const [editors, onPath, installed] = [`portable/${GIT}`, `bin/${GIT}`, 'Git/cmd/git.exe'].map(program);
    const [withPath, bare] = [{ PATH: join(root, 'bin'), ProgramFiles: root }, { PATH: join(root, 'none') }];
    assert.equal(await findGit(withPath, 'win32'), onPath);
    assert.equal(await findGit({ ...bare, ProgramFiles: root }, 'win32'), installed);
    await assert.rejects(findGit(bare), /set git\.path/);
    preferGit(() => [join(root, 'gone'), `./portable/${GIT}`, editors]);
    assert.equal(await findGit(withPath), editors);
    const inherited = withGitOnPath(bare);
    preferGit(() => []);
    assert.equal(await findGit(inherited), editors);
  });

  it('a folder is renamed once another program lets go of it', async () => {
    const [from, to] = [join(root, 'partial'), join(root, 'whole')];
    mkdirSync(from);
    const holder = spawn(process.execPath, ['-e', 'console.log(); setTimeout(() => {}, 500)'], { cwd: from });
    const closed = once(holder, 'close');
    await once(holder.stdout, 'data');
    await renameFolder(from, to);
    await closed;
    assert.deepEqual([from, to].map(existsSync), [false, true]);
  });

  it('a process’s descendants on Windows are not those of another that had its id', () => {
    const fileTime = (ms) => String((BigInt(ms) + 11_644_473_600_000n) * 10_000n);
    const rows = { earlier: [11, 10, 500], child: [12, 10, 2000], grandchild: [13, 12, 9000], later: [14, 10, 7000] };
    const table = Object.values(rows).map(([pid, parent, at]) => `${pid} ${parent} ${fileTime(at)}`);
    assert.deepEqual(descendantsIn(table.join('\r\n'), { pid: 10, started: fileTime(1000) }, 5000), [12, 13]);
  });
});
