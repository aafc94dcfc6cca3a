import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative, sep } from 'node:path';
import { findMapFiles } from '../../src/trackers/local/discover';

describe('finding maps', () => {
  let root;
  const git = (...args) =>
    execFileSync(
      'git',
      ['-c', 'user.name=Ann', '-c', 'user.email=ann@example.com', '-c', 'commit.gpgsign=false', ...args],
      { cwd: root, stdio: 'pipe' },
    );
  const write = (path, text = '## Destination\n') => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  };
  const found = async (top = '', start = top) =>
    (await findMapFiles(join(root, top), join(root, start))).map((path) => relative(root, path).replaceAll(sep, '/'));

  before(() => {
    root = mkdtempSync(join(tmpdir(), 'wayfinder-discover-'));
    write('.gitignore', '.scratch/\n');
    write('docs/MAP.md');
    git('init');
    git('add', '.');
    git('commit', '-m', 'Add a map');
    git('worktree', 'add', 'trees/copy');
    git('init', '--separate-git-dir', join(root, '.git', 'vendor'), 'vendor');
    for (const folder of ['.scratch/a', 'vendor', 'app/node_modules/x', '.git/notes']) write(`${folder}/map.md`);
    symlinkSync(root, join(root, 'loop'), 'junction');
  });

  after(() => rmSync(root, { recursive: true }));

  it('counts ignored folders and nested repositories, but not node_modules, .git, worktrees or links', async () => {
    assert.deepEqual(await found(), ['.scratch/a/map.md', 'docs/MAP.md', 'vendor/map.md']);
  });

  it('keeps to the same rules when it starts below the root', async () => {
    assert.deepEqual(await found('', '.scratch'), ['.scratch/a/map.md']);
    for (const start of ['trees/copy/docs', 'app/node_modules/x', 'gone']) assert.deepEqual(await found('', start), []);
  });

  it('does not take five sections and a mention of the label for a map', async () => {
    const sections = ['Rules', 'Labels', 'Filing', 'Fetching', 'Planning'].map(
      (name) => `## ${name}\n\nSome text.\n\n`,
    );
    write('guides/tracker.md', `# Tracker\n\n${sections.join('')}A map has the label \`wayfinder:map\`.\n`);
    write('guides/labelled.md', `# Plan\n\nLabel: wayfinder:map\n\n${sections.join('')}`);
    assert.deepEqual(await found('', 'guides'), ['guides/labelled.md']);
    rmSync(join(root, 'guides'), { recursive: true });
  });

  it('treats a worktree that was opened as an ordinary checkout', async () => {
    assert.deepEqual(await found('trees/copy'), ['trees/copy/docs/MAP.md']);
  });
});
