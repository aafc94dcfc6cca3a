// Imports of types and lazy imports count too: they tie two files together as much for a reader.
import { readFileSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import ts from 'typescript';
import { forEachImport, projectPath } from './imports.mjs';

const SUFFIXES = ['.ts', '.tsx', '/index.ts', '/index.tsx'];
const scanned = new Map();

function resolveImport(file, specifier) {
  if (!specifier?.startsWith('.')) return undefined;
  const stem = resolve(dirname(file), specifier).replace(/\.[jt]sx?$/, '');
  return SUFFIXES.map((suffix) => resolve(stem + suffix)).find((path) => ts.sys.fileExists(path));
}

function importsOf(file) {
  // An editor keeps ESLint running while files change.
  const { mtimeMs } = statSync(file);
  if (scanned.get(file)?.mtimeMs !== mtimeMs) {
    const { importedFiles } = ts.preProcessFile(readFileSync(file, 'utf8'), true, true);
    scanned.set(file, { mtimeMs, specifiers: importedFiles.map(({ fileName }) => fileName) });
  }
  return scanned.get(file).specifiers.flatMap((specifier) => resolveImport(file, specifier) ?? []);
}

function findRoute(from, to, visited) {
  if (from === to) return [to];
  if (visited.has(from)) return undefined;
  visited.add(from);
  for (const next of importsOf(from)) {
    const rest = findRoute(next, to, visited);
    if (rest) return [from, ...rest];
  }
  return undefined;
}

export const noCycles = {
  meta: { type: 'problem', schema: [] },
  create(context) {
    const file = context.filename;
    const visited = new Set();
    return forEachImport((node, specifier) => {
      const target = resolveImport(file, specifier);
      const route = target && findRoute(target, file, visited);
      if (route)
        context.report({ node, message: `Import cycle: ${[file, ...route].map(projectPath(file)).join(' → ')}` });
    });
  },
};
