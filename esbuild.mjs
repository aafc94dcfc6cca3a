import { readdirSync, rmSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { build } from 'esbuild';

const shared = { bundle: true, minify: true, logLevel: 'warning', absWorkingDir: import.meta.dirname };
const forNode = {
  ...shared,
  platform: 'node',
  target: 'node20',
  format: 'cjs',
  // `import()` becomes a `require` that is put off until it is reached.
  supported: { 'dynamic-import': false },
};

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

rmSync(new URL('dist', import.meta.url), { recursive: true, force: true });

await build({
  ...forNode,
  entryPoints: { cli: 'src/cli.ts', extension: 'src/extension.ts' },
  outdir: 'dist',
  // Stack traces in the log stay readable.
  minify: false,
  minifyWhitespace: true,
  plugins: [librariesApart],
});

for (const library of libraries) {
  const stdin = { contents: `module.exports = require(${JSON.stringify(library)});`, resolveDir: import.meta.dirname };
  await build({ ...forNode, stdin, outfile: `dist/lib/${fileFor(library)}.js` });
}

const pages = readdirSync(new URL('webview', import.meta.url)).filter((name) => name !== 'shared');
await build({
  ...shared,
  entryPoints: Object.fromEntries(pages.map((page) => [page, `webview/${page}/main.tsx`])),
  outdir: 'dist/webview',
  target: 'es2022',
  loader: { '.ttf': 'file' },
});
