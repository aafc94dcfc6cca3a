import assert from 'node:assert/strict';
import { chmodSync, cpSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { findOnPath } from '../../../scripts/lib/programs.mjs';
import { removeFolder } from '../../../scripts/lib/scratch.mjs';
import { installLauncher } from '../../../src/system/launcher';
import { BUILD, execute, PREREQUISITE, siteTest, TICKETS, writeFiles } from './site';

describe('the launcher', () => {
  before(function () {
    // These run it as a shell script.
    if (process.platform === 'win32') this.skip();
  });

  const awkward = { tickets: [TICKETS.task], stateName: `Ann's "state" $HOME \`id\` \\ é` };
  siteTest('outlives its build, needs no node on PATH, and lives under any path', awkward, async (site) => {
    site.build = join(site.root, 'extension-1.0');
    cpSync(BUILD, site.build, { recursive: true });
    const [worker] = await site.start();
    removeFolder(site.build);
    const onlyGit = join(site.root, 'only-git');
    mkdirSync(onlyGit);
    symlinkSync(findOnPath('git'), join(onlyGit, 'git'));
    const { outcome, out, err } = await site.report(worker, PREREQUISITE, { PATH: onlyGit });
    assert.equal(outcome, 'TICKET_RESOLVED', out + err);
  });

  siteTest('runs under a package of ES modules, and with no command', {}, async (site) => {
    writeFiles(site.root, { 'package.json': '{ "type": "module" }' });
    const launcher = await installLauncher(site.state, BUILD);
    const run = (...args) => execute(launcher, args, { cwd: site.checkout, env: site.env });
    assert.match((await run()).out, /^Usage:/);
    assert.match((await run('--version')).out, /^\d+\.\d+\.\d+/);
    assert.equal((await run('assess', site.mapPath, '--json')).title, 'Bakery');
  });

  siteTest('follows updates from one path, and keeps the build before', {}, async (site) => {
    const install = (version) => {
      const build = join(site.root, version);
      writeFiles(build, { 'cli.js': `console.log("${version}")` });
      return installLauncher(site.state, build);
    };
    const launcher = await install('one');
    for (const version of ['two', 'three']) assert.equal(await install(version), launcher);
    chmodSync(launcher, 0o644);
    await install('three');
    assert.equal((await execute(launcher, [], {})).out, 'three\n');
    assert.equal(readdirSync(join(site.state, 'bin/builds')).length, 2);
  });
});
