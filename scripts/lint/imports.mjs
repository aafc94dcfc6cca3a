import { existsSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';

/** ESLint listeners for every way to name a module. The specifier is undefined when it is computed. */
export function forEachImport(visit) {
  const report = (node) => node && visit(node, typeof node.value === 'string' ? node.value : undefined);
  return {
    'ImportDeclaration, ImportExpression, ExportAllDeclaration, ExportNamedDeclaration, TSImportType': (node) =>
      report(node.source),
    TSExternalModuleReference: (node) => report(node.expression),
    'CallExpression[callee.name="require"]': (node) => report(node.arguments[0]),
  };
}

/** A function that gives paths from the root of the package that holds `file`, with forward slashes. */
export function projectPath(file) {
  let root = dirname(file);
  while (!existsSync(join(root, 'package.json')) && root !== dirname(root)) root = dirname(root);
  return (path) => relative(root, path).replaceAll(sep, '/');
}
