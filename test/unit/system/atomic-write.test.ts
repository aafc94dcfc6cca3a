import assert from 'node:assert/strict';
import fs from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { mock } from 'node:test';
import { createFile, FileChangedError, replaceFile } from '../../../src/system/atomic-write';

const bytes = (text) => Buffer.from(text);
const failWith = (code) => () => Promise.reject(Object.assign(new Error(code), { code }));
const itOnPosix = process.platform === 'win32' ? it.skip : it;

async function asOnWindows(work) {
  const { platform } = process;
  Object.defineProperty(process, 'platform', { value: 'win32' });
  try {
    return await work();
  } finally {
    Object.defineProperty(process, 'platform', { value: platform });
  }
}

describe('atomic writes', () => {
  let folder;
  let file;

  beforeEach(async () => {
    folder = await fs.mkdtemp(join(tmpdir(), 'wayfinder-write-'));
    file = join(folder, 'ticket.md');
  });

  afterEach(async () => {
    mock.restoreAll();
    await fs.rm(folder, { recursive: true });
  });

  async function assertOnlyFileHolds(text) {
    assert.deepEqual(await fs.readdir(folder), ['ticket.md']);
    assert.equal(await fs.readFile(file, 'utf8'), text);
  }

  describe('replaceFile', () => {
    beforeEach(() => fs.writeFile(file, 'old'));

    it('replaces a file that holds what was read', async () => {
      await replaceFile(file, bytes('new'), bytes('old'));
      await assertOnlyFileHolds('new');
    });

    it('keeps what another writer saved while the draft was being written', async () => {
      const { open } = fs;
      mock.method(fs, 'open', (...args) => fs.writeFile(file, 'theirs').then(() => open(...args)));
      await assert.rejects(replaceFile(file, bytes('new'), bytes('old')), FileChangedError);
      await assertOnlyFileHolds('theirs');
    });

    it('does not bring back a file deleted after it was read', async () => {
      await fs.rm(file);
      await assert.rejects(replaceFile(file, bytes('new'), bytes('old')), /it was deleted/);
      assert.deepEqual(await fs.readdir(folder), []);
    });

    it('creates a missing file when nothing is expected of it', async () => {
      await fs.rm(file);
      await replaceFile(file, bytes('new'));
      await assertOnlyFileHolds('new');
    });

    it('refuses a read-only file', async () => {
      await fs.chmod(file, 0o444);
      await assert.rejects(replaceFile(file, bytes('new')), { code: 'EACCES', message: /read-only/ });
      await assertOnlyFileHolds('old');
    });

    it('leaves the old file and no draft when the rename fails', async () => {
      mock.method(fs, 'rename', failWith('EIO'));
      await assert.rejects(replaceFile(file, bytes('new')), { code: 'EIO' });
      await assertOnlyFileHolds('old');
    });

    it('tries again when Windows says that the file is busy', async () => {
      mock.method(fs, 'rename').mock.mockImplementationOnce(failWith('EBUSY'));
      await asOnWindows(() => replaceFile(file, bytes('new'), bytes('old')));
      await assertOnlyFileHolds('new');
    });

    it('removes a draft that Windows says is busy', async () => {
      mock.method(fs, 'unlink').mock.mockImplementationOnce(failWith('EBUSY'));
      await assert.rejects(
        asOnWindows(() => replaceFile(file, bytes('new'), bytes('other'))),
        FileChangedError,
      );
      await assertOnlyFileHolds('old');
    });

    it('writes on a volume whose real paths Windows cannot give', async () => {
      mock.method(fs, 'realpath', failWith('EISDIR'));
      await replaceFile(file, bytes('new'), bytes('old'));
      await assertOnlyFileHolds('new');
    });

    itOnPosix('keeps the mode, whatever the umask', async () => {
      await fs.chmod(file, 0o662);
      await replaceFile(file, bytes('new'));
      assert.equal((await fs.stat(file)).mode & 0o777, 0o662);
    });

    itOnPosix('writes through a symbolic link', async () => {
      const link = join(folder, 'link.md');
      await fs.symlink(file, link);
      await replaceFile(link, bytes('new'), bytes('old'));
      assert.equal(await fs.readlink(link), file);
      assert.equal(await fs.readFile(file, 'utf8'), 'new');
    });

    itOnPosix('lets a reader finish the version that it opened', async () => {
      const reader = await fs.open(file);
      await replaceFile(file, bytes('new'));
      assert.equal(await reader.readFile('utf8').finally(() => reader.close()), 'old');
    });
  });

  it('creates a file whose draft is too busy to be linked', async () => {
    mock.method(fs, 'link', failWith('EBUSY'));
    await createFile(file, bytes('new'));
    await assertOnlyFileHolds('new');
  });

  for (const hardLinks of [true, false]) {
    describe(`createFile ${hardLinks ? 'with' : 'without'} hard links`, () => {
      if (!hardLinks) beforeEach(() => mock.method(fs, 'link', failWith('EPERM')));

      it('creates the folders on the way', async () => {
        await createFile(join(folder, 'a', 'b', 'map.md'), bytes('new'));
        assert.deepEqual(await fs.readdir(join(folder, 'a', 'b')), ['map.md']);
        assert.equal(await fs.readFile(join(folder, 'a', 'b', 'map.md'), 'utf8'), 'new');
      });

      it('never overwrites', async () => {
        await fs.writeFile(file, 'old');
        await assert.rejects(createFile(file, bytes('new')), { code: 'EEXIST' });
        await assertOnlyFileHolds('old');
      });

      it('has one winner among simultaneous callers', async () => {
        const create = (_, caller) => createFile(file, bytes(`caller ${caller}`)).catch((error) => error.code);
        const failures = await Promise.all(Array.from({ length: 10 }, create));
        assert.deepEqual(failures.filter(Boolean), Array(9).fill('EEXIST'));
        await assertOnlyFileHolds(`caller ${failures.indexOf(undefined)}`);
      });
    });
  }
});
