import assert from 'node:assert/strict';
import { copyFileSync, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import JSZip from 'jszip';
import { version } from '../../package.json';
import { makeScratchFolder, removeFolder, writeFileWithFolders } from '../../scripts/lib/scratch.mjs';
import { assertNotices, cleanCheckout, installGlobally, installInProject, namingThisMachine, npm, run } from './places';
import { assertWorks } from './working-command';

const REPOSITORY = 'https://github.com/example/wayfinder';
const LARGEST_VSIX = 2_500_000;
const BELONGS_IN_VSIX = [
  /^(package\.json|readme\.md|LICENSE\.txt|docs\/[\w-]+\.md)$/,
  /^dist\/.*\.(js|css|ttf|wasm)$|^dist\/(THIRD-PARTY-NOTICES\.txt|package\.json)$/,
  /^media\/.*\.(png|svg|md)$/,
];

async function extensionFilesIn(vsix) {
  const entries = (await JSZip.loadAsync(readFileSync(vsix))).file(/^extension\//);
  const read = async (entry) => [entry.name.slice('extension/'.length), await entry.async('nodebuffer')];
  return Object.fromEntries(await Promise.all(entries.map(read)));
}

describe('what is packed from a clean checkout', () => {
  let scratch, checkout, tarball, vsix, listedVsix, afterInstall;

  // The checkout is gone before anything is tried, so nothing can reach back to it.
  before(() => {
    scratch = makeScratchFolder();
    checkout = cleanCheckout(scratch);
    tarball = join(scratch, npm(checkout, 'pack', '--pack-destination', scratch).trim().split('\n').at(-1));
    [vsix, listedVsix] = [[], ['--publisher', 'example', '--repository', REPOSITORY]].map((args) => {
      npm(checkout, 'run', 'package', '--', ...args);
      const kept = join(scratch, `${args.length}.vsix`);
      copyFileSync(join(checkout, 'wayfinder.vsix'), kept);
      return kept;
    });
    const changes = run(checkout, 'git', ['status', '--porcelain']);
    removeFolder(join(checkout, 'dist'));
    npm(checkout, 'install', '--include=dev');
    afterInstall = { changes, isBuilt: existsSync(join(checkout, 'dist')) };
    removeFolder(checkout);
  });
  after(() => removeFolder(scratch));

  it('leaves the checkout unchanged, where installing the dependencies builds nothing', () => {
    assert.deepEqual(afterInstall, { changes: '', isBuilt: false });
  });

  describe('the tarball', () => {
    it('gives a working command globally', () => assertWorks(installGlobally(join(scratch, 'global'), tarball)));

    it('gives a working command in a project, with the licences and no dependency', async () => {
      const project = join(scratch, 'project');
      await assertWorks(installInProject(project, tarball));
      const installed = readdirSync(join(project, 'node_modules')).filter((name) => !name.startsWith('.'));
      assert.deepEqual(installed, ['wayfinder']);

      const folder = join(project, 'node_modules', 'wayfinder');
      const files = Object.fromEntries(
        readdirSync(folder, { recursive: true })
          .filter((name) => statSync(join(folder, name)).isFile())
          .map((name) => [name.replaceAll('\\', '/'), readFileSync(join(folder, name))]),
      );
      assert.match(String(files.LICENSE), /^MIT License/);
      assertNotices(String(files['dist/THIRD-PARTY-NOTICES.txt']));
      assert.deepEqual(namingThisMachine(files, checkout), []);
    });
  });

  describe('the VSIX', () => {
    let files, manifest;
    before(async () => {
      files = await extensionFilesIn(vsix);
      manifest = JSON.parse(files['package.json']);
    });

    it('is under 2.5 MB, with nothing needless and no path of this machine', () => {
      assert.ok(statSync(vsix).size < LARGEST_VSIX, `It has ${statSync(vsix).size} bytes.`);
      assert.deepEqual(
        Object.keys(files).filter((name) => !BELONGS_IN_VSIX.some((pattern) => pattern.test(name))),
        [],
      );
      assert.deepEqual(namingThisMachine(files, checkout), []);
    });

    it('holds the licences, the example, and every file that its manifest names', () => {
      assert.equal(manifest.version, version);
      assert.match(String(files['LICENSE.txt']), /^MIT License/);
      assertNotices(String(files['dist/THIRD-PARTY-NOTICES.txt']));
      const named = JSON.stringify(manifest).match(/(?<="(\.\/)?)(dist|media)\/[^"]+/g);
      assert.ok(named.includes('dist/extension.js') && named.includes('media/map.png'));
      assert.deepEqual(
        [...named, 'media/example/.scratch/offline-sync/map.md'].filter((name) => !files[name]),
        [],
      );
    });

    it('holds a working command', async () => {
      const folder = join(scratch, 'extension');
      for (const [name, bytes] of Object.entries(files)) writeFileWithFolders(join(folder, name), bytes);
      await assertWorks(process.execPath, join(folder, 'dist', 'cli.js'));
    });

    it('takes a publisher and a repository, to which the README’s pictures and links then lead', async () => {
      const listed = await extensionFilesIn(listedVsix);
      const { publisher, repository } = JSON.parse(listed['package.json']);
      assert.deepEqual([publisher, repository.url], ['example', REPOSITORY]);
      const targets = String(listed['readme.md']).match(/(?<=\]\()[^)]+/g);
      assert.ok(targets.includes(`${REPOSITORY}/raw/HEAD/media/map.png`));
      assert.ok(targets.includes(`${REPOSITORY}/blob/HEAD/docs/workflow.md`));
      assert.deepEqual(
        targets.filter((target) => !/^(https:\/\/|#)/.test(target)),
        [],
      );
    });
  });
});
