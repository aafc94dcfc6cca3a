// Builds into dist/, or into the folder that is named.
import { copyFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join, resolve } from 'node:path';
import { build } from 'esbuild';
import { bundledFiles, NOTICES_FILE, noticesFor } from './scripts/lib/notices.mjs';

const root = import.meta.dirname;
const out = process.argv[2] ? resolve(process.argv[2]) : join(root, 'dist');
if (!process.argv[2]) rmSync(out, { recursive: true, force: true });

const shared = { bundle: true, minify: true, metafile: true, logLevel: 'warning', absWorkingDir: root, outdir: out };
const forNode = { ...shared, platform: 'node', target: 'node20', format: 'cjs' };

/** Each library that the source imports, by the name of its file in the output. */
const libraries = {};

/** A library gets a file of its own, so that it is not even parsed until the code that needs it runs. */
const librariesApart = {
  name: 'libraries-apart',
  setup(bundler) {
    bundler.onResolve({ filter: /^[^./]/ }, ({ path, kind }) => {
      if (kind === 'entry-point') return undefined;
      if (path === 'vscode' || isBuiltin(path)) return { path, external: true, sideEffects: false };
      const file = `lib/${path.replace(/^@|\.js$/g, '').replaceAll('/', '-')}`;
      libraries[file] = path;
      return { path: `./${file}.js`, external: true, sideEffects: false };
    });
  },
};

/** esbuild copies the hundreds of members of the editor's API for each file that imports it, so only one file does. */
const editorApiOnce = {
  name: 'editor-api-once',
  setup(bundler) {
    bundler.onResolve({ filter: /^vscode$/, namespace: 'file' }, ({ path }) => ({ path, namespace: 'editor' }));
    bundler.onLoad({ filter: /^vscode$/, namespace: 'editor' }, () => ({ contents: "export * from 'vscode';" }));
  },
};

// A module that is reached only through `import()` is in the same file, but does not run until then.
const ownCode = { ...forNode, plugins: [editorApiOnce, librariesApart], supported: { 'dynamic-import': false } };
await Promise.all([
  build({ ...ownCode, entryPoints: ['src/cli.ts'] }),
  // Names stay, so that a stack trace in the editor's log is readable.
  build({ ...ownCode, entryPoints: ['src/extension.ts'], minify: false, minifyWhitespace: true }),
]);

const pages = readdirSync(join(root, 'webview'), { withFileTypes: true })
  .filter((entry) => entry.isDirectory() && entry.name !== 'shared')
  .map(({ name }) => ({ in: `webview/${name}/main.tsx`, out: name }));
const forPages = {
  ...shared,
  outdir: join(out, 'webview'),
  target: 'es2022',
  format: 'esm',
  loader: { '.ttf': 'file' },
};
const isPicture = (page) => page.out === 'map';
const results = await Promise.all([
  // The default build of jsonc-parser finds its own files in a way that a bundler cannot follow.
  build({ ...forNode, entryPoints: libraries, alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' } }),
  // The pages share one copy of their libraries. The picture needs none of the large ones, and is drawn sooner alone.
  build({ ...forPages, entryPoints: pages.filter((page) => !isPicture(page)), splitting: true }),
  build({ ...forPages, entryPoints: pages.filter(isPicture) }),
]);

// sql.js looks for its WebAssembly beside itself.
copyFileSync(join(root, 'node_modules/sql.js/dist/sql-wasm.wasm'), join(out, 'lib', 'sql-wasm.wasm'));
// Node would otherwise take a copy of the build for ES modules, if a package.json above it says so.
writeFileSync(join(out, 'package.json'), '{ "type": "commonjs" }\n');
writeFileSync(join(out, NOTICES_FILE), noticesFor(results.flatMap(({ metafile }) => bundledFiles(metafile))));
