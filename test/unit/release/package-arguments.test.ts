import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { root } from '../../../scripts/lib/project.mjs';

describe('npm run package', () => {
  for (const [args, reason] of [
    ['--publisher example', /needs both --publisher and --repository/],
    ['--repository https://github.com/example/wayfinder', /needs both --publisher and --repository/],
    ['--publisher example --repository git@github.com:example/wayfinder', /--repository must be an https/],
    ['--publisher example --repository https://me:secret@github.com/example/wayfinder', /no login in it/],
    ['--publish', /Unknown option '--publish'[^]*Usage:/],
  ]) {
    it(`refuses ${args}`, () => {
      const command = ['scripts/package.mjs', ...args.split(' ')];
      const { status, stderr } = spawnSync(process.execPath, command, { cwd: root, encoding: 'utf8' });
      assert.match(stderr, reason);
      assert.equal(status, 1);
    });
  }
});
