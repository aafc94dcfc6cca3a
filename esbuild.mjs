// Builds into dist/, or into the folder that is named.
import { spawnSync } from 'node:child_process';
import { copyFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join, relative, resolve } from 'node:path';
import * as esbuild from 'esbuild';
import assessOnly from './scripts/launcher/assess-only.cjs';
import { bundledFiles, NOTICES_FILE, noticesFor } from './scripts/lib/notices.mjs';

const dist = join(import.meta.dirname, 'dist');
const out = process.argv[2] ? resolve(process.argv[2]) : dist;

const shared = { bundle: true, minify: true, logLevel: 'warning', absWorkingDir: import.meta.dirname };
const forNode = {
  ...shared,
  platform: 'node',
  target: 'node20',
  format: 'cjs',
  // `import()` becomes a `require` that is put off until it is reached.
  supported: { 'dynamic-import': false },
};

/** Every file that is in the output, for the notices. */
const shipped = [];

async function build(options) {
  const { metafile, outputFiles } = await esbuild.build({ ...options, metafile: true });
  shipped.push(...bundledFiles(metafile));
  return outputFiles;
}

const libraries = new Set();
const fileFor = (library) => library.replace(/^@/, '').replace(/\.js$/, '').replaceAll('/', '-');

/** Each library gets a file of its own, so that start-up does not even parse one that is not needed. */
const librariesApart = {
  name: 'libraries-apart',
  setup(bundler) {
    bundler.onResolve({ filter: /^[^./]/ }, ({ path, kind }) => {
      if (kind === 'entry-point') return undefined;
      if (path === 'vscode' || isBuiltin(path)) return { path, external: true, sideEffects: false };
      libraries.add(path);
      return { path: `./lib/${fileFor(path)}.js`, external: true, sideEffects: false };
    });
  },
};

/** Leaves out all that is behind `import()`, so that assessing a local map does not pay for it. */
const withoutLazyModules = {
  name: 'without-lazy-modules',
  setup(bundler) {
    bundler.onResolve({ filter: /^\./ }, ({ kind }) =>
      kind === 'dynamic-import' ? { path: assessOnly.LEFT_OUT, external: true } : undefined,
    );
  },
};

/** Modules share a part when the same entry points reach them, so each `import()` is made to reach all of start-up. */
const startUpInOnePart = {
  name: 'start-up-in-one-part',
  setup(bundler) {
    bundler.onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) =>
      kind === 'dynamic-import'
        ? { path: relative(import.meta.dirname, join(resolveDir, path)), namespace: 'later' }
        : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'later' }, ({ path }) => ({
      contents: `import './src/extension'; export * from ${JSON.stringify(`./${path}`)};`,
      resolveDir: import.meta.dirname,
    }));
  },
};

if (out === dist) rmSync(dist, { recursive: true, force: true });

// Stack traces in the log stay readable.
const ownCode = { ...forNode, outdir: out, minify: false, minifyWhitespace: true };

await build({ ...ownCode, entryPoints: { 'cli-main': 'src/cli.ts' }, plugins: [librariesApart] });

// Activation parses only the part that it needs. esbuild splits only ES modules, so each part is converted after.
const parts = await build({
  ...ownCode,
  entryPoints: { extension: 'src/extension.ts' },
  plugins: [startUpInOnePart, librariesApart],
  format: 'esm',
  supported: {},
  splitting: true,
  chunkNames: 'part-[name]-[hash]',
  write: false,
});
for (const { path, text } of parts) {
  const { platform, target, format, supported } = forNode;
  const { code } = await esbuild.transform(text, { platform, target, format, supported, minifyWhitespace: true });
  // Each import of the editor's API would otherwise copy its hundreds of members.
  writeFileSync(path, code.replaceAll('__toESM(require("vscode"))', 'require("vscode")'));
}

await build({
  ...ownCode,
  entryPoints: { 'cli-assess': 'src/cli.ts' },
  banner: { js: '(function (module, require, __filename, __dirname, directOutput, setImmediate) {' },
  footer: { js: '})' },
  define: { 'process.stdout': 'directOutput' },
  plugins: [withoutLazyModules, librariesApart],
});
await build({ ...ownCode, entryPoints: { cli: 'scripts/launcher/cli.cjs' }, external: ['./cli-main.js'] });

// Its default build finds its own files in a way that a bundler cannot follow.
const alias = { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' };
for (const library of libraries) {
  const stdin = { contents: `module.exports = require(${JSON.stringify(library)});`, resolveDir: import.meta.dirname };
  await build({ ...forNode, alias, stdin, outfile: join(out, 'lib', `${fileFor(library)}.js`) });
}

// Node would otherwise parse the whole manifest at every start of the command, or take a copy in the state
// folder for ES modules because of a package.json above it.
writeFileSync(join(out, 'package.json'), '{ "type": "commonjs" }\n');

// sql.js looks for its WebAssembly beside itself.
const wasm = join(import.meta.dirname, 'node_modules/sql.js/dist/sql-wasm.wasm');
copyFileSync(wasm, join(out, 'lib', 'sql-wasm.wasm'));
shipped.push(wasm);

// The command line works without its code cache, only more slowly.
const maker = join(import.meta.dirname, 'scripts/launcher/make-cache.cjs');
const { status } = spawnSync(process.execPath, [maker, out], { stdio: ['ignore', 'ignore', 'inherit'] });
if (status !== 0) console.warn('The code cache for the command line could not be made.');

const pages = readdirSync(join(import.meta.dirname, 'webview'), { withFileTypes: true })
  .filter((entry) => entry.isDirectory() && entry.name !== 'shared')
  .map(({ name }) => name);
await build({
  ...shared,
  entryPoints: Object.fromEntries(pages.map((page) => [page, `webview/${page}/main.tsx`])),
  outdir: join(out, 'webview'),
  target: 'es2022',
  loader: { '.ttf': 'file' },
});

writeFileSync(join(out, NOTICES_FILE), noticesFor(shipped));
