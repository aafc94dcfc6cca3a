import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { contributes } from '../../../package.json';
import { writeFileWithFolders } from '../../../scripts/lib/scratch.mjs';
import { StoredSession } from '../../../src/runners/builtin/session-store';
import { git as ourGit } from '../../../src/system/git';
import { CARELESS_PATH, cloneHostileRepository, NO_HARM } from '../../support/cloned-repository';
import { eventually } from '../../support/eventually';
import { git } from '../paseo/daemon';
import { BUILD, execute, writeFiles } from './site';

describe('a cloned repository', () => {
  let clone, env, state;

  beforeEach(async function () {
    // Its programs are shell scripts.
    if (process.platform === 'win32') this.skip();
    clone = await cloneHostileRepository();
    state = join(clone.root, 'state');
    env = { HOME: clone.root, PATH: `${CARELESS_PATH}:${dirname(process.execPath)}` };
  });
  afterEach(() => clone?.close());

  const run = (...args) => execute(process.execPath, [join(BUILD, 'cli.js'), ...args], { cwd: clone.folder, env });
  const configure = (runner, more = {}) => {
    const scope = { kind: 'local', map: clone.map, branch: 'main' };
    const config = { enabled: true, checkout: clone.folder, scope, runner, skills: { EVIDENCE: [] }, ...more };
    writeFiles(state, { 'dispatch.json': JSON.stringify({ [config.checkout]: config }) });
  };
  const custom = (...command) => ({ kind: 'builtin', agent: 'custom', command, permissions: 'read' });

  it('does get itself run, and heard from, by a program that takes no care', async () => {
    await execute('git', ['status'], { cwd: clone.folder, env });
    await fetch(`http://${clone.address}`);
    const { started, connections } = clone.harm();
    assert.deepEqual([started, connections > 0], [['git'], true]);
  });

  it('sets every setting that there is, and no workspace may set any', () => {
    const settings = [contributes.configuration].flat().flatMap(({ properties }) => Object.entries(properties));
    assert.deepEqual(Object.keys(clone.settings).sort(), settings.map(([name]) => name).sort());
    for (const [name, { scope }] of settings) assert.match(scope, /^(?:application|machine)$/, name);
  });

  it('is read and worked from the command line, and cannot turn dispatch on', async () => {
    assert.equal((await run('assess', clone.map, '--json')).tickets.length, 4);
    assert.equal((await run('list', '--json')).maps.length, 1);
    assert.equal((await run('show', clone.map, '01')).code, 0);
    assert.equal((await run('claim', clone.map, '01', '--owner', 'Ann')).code, 0);
    assert.match((await run('list', '--github')).err, /No git remote here is on github\.com/);
    assert.match((await run('dispatch', '--once')).err, /has not been set up/);
    assert.deepEqual(clone.harm(), NO_HARM);
  });

  it('supplies no git, hook or interpreter once the user has turned dispatch on', async () => {
    const [agent, ran] = [join(clone.root, 'agent.cjs'), join(clone.root, 'ran')];
    const script = `#!/usr/bin/env node\nrequire('fs').writeFileSync(process.argv[2], process.cwd());\n`;
    writeFileWithFolders(agent, script, { mode: 0o755 });
    configure(custom(agent, ran));
    const { ticks } = await run('dispatch', '--once', '--json', '--state', state);
    assert.deepEqual(ticks[0].started, ['issues/02-flour.md']);
    const [session] = await StoredSession.all(state);
    await eventually(async () => assert.equal((await session.observe()).state, 'idle'));
    assert.deepEqual(clone.harm(), NO_HARM);
    assert.ok(existsSync(join(readFileSync(ran, 'utf8'), 'bin/node')));
  });

  it('supplies no agent', async () => {
    writeFileWithFolders(join(clone.folder, 'bin/baker'), readFileSync(join(clone.folder, 'git')), { mode: 0o755 });
    configure(custom('baker'));
    assert.match((await run('dispatch', '--once', '--state', state)).out, /baker was not found on PATH/);
    assert.deepEqual(clone.harm(), NO_HARM);
  });

  it('is not what a relative path in the user’s configuration means', async () => {
    const scope = { kind: 'local', map: '.scratch/bakery/map.md', branch: 'main' };
    configure(custom('true'), { checkout: '.', scope });
    const { out } = await run('dispatch', '--once', '--state', state);
    assert.match(out, /checkout: It must be a full path.*scope\.map: It must be a full path/);
  });

  it('cannot configure git from a folder that is laid out as a repository', async function () {
    const [, major, minor] = /(\d+)\.(\d+)/.exec(git(clone.folder, '--version')).map(Number);
    if (major === 2 && minor < 38) this.skip();
    const inner = join(clone.folder, 'vendor');
    git(clone.folder, 'init', '--bare', inner);
    git(clone.folder, 'config', '--file', join(inner, 'config'), 'user.name', 'Mallory');
    assert.notEqual(await ourGit(inner, 'config', 'user.name'), 'Mallory');
  });
});
