import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { map, yaml } from './samples';

const DIST = join(__dirname, '../../../dist');

describe('the launcher', () => {
  let root: string;
  const built = (name: string) => join(root, 'dist', name);
  const cache = () => built(readdirSync(built('.')).find((name) => name.endsWith('.cache')) ?? 'no cache was built');
  const assess = (entry = 'cli.js', ...flags: string[]) =>
    execFileSync(process.execPath, [...flags, built(entry), 'assess', root, '--json'], { encoding: 'utf8' });

  beforeEach(() => {
    root = mkdtempSync(join(tmpdir(), 'wayfinder-launcher-'));
    cpSync(DIST, built('.'), { recursive: true });
    mkdirSync(join(root, 'issues'));
    writeFileSync(join(root, 'map.md'), map());
    // A folded value takes the YAML parser, which is in a file of its own.
    writeFileSync(join(root, 'issues/01-oven.md'), yaml('status: >\n  open'));
  });
  afterEach(() => rmSync(root, { recursive: true }));

  it('reports what the whole program does', () => {
    assert.deepEqual(JSON.parse(assess()).frontier, ['issues/01-oven.md']);
    assert.equal(assess(), assess('cli-main.js'));
  });

  it('reports the same on a map that is large enough to change the engine’s flags midway', () => {
    for (let number = 2; number <= 3000; number++)
      writeFileSync(join(root, `issues/${number}-rye.md`), yaml(`blocked_by: [${number - 1}]`));
    const [launched, whole] = ['cli.js', 'cli-main.js'].map((entry) =>
      spawnSync(process.execPath, [built(entry), 'assess', root, '--json'], { encoding: 'utf8', maxBuffer: 2 ** 24 }),
    );
    assert.deepEqual([launched.status, launched.stderr], [0, '']);
    assert.equal(JSON.parse(launched.stdout).tickets.length, 3000);
    assert.equal(launched.stdout, whole.stdout);
  });

  it('does without a cache that is rejected, cut short or missing, and writes none', () => {
    const expected = assess();
    assert.equal(assess('cli.js', '--no-opt'), expected);
    writeFileSync(cache(), readFileSync(cache()).subarray(0, 1000));
    assert.equal(assess(), expected);
    rmSync(cache());
    const files = readdirSync(built('.'));
    assert.equal(assess(), expected);
    assert.deepEqual(readdirSync(built('.')), files);
  });

  it('starts the whole program, once, on reaching modules that were left out', () => {
    const expected = assess();
    rmSync(cache());
    const reach = "Promise.resolve().then(() => require('wayfinder:left-out')).then(() => console.log('went on'));";
    writeFileSync(built('cli-assess.js'), `(function (module, require) { ${reach} ${reach} })`);
    assert.equal(assess(), expected);
  });
});
