// The architecture's import rules, as an ESLint rule. docs/architecture.md gives the reasons.
import { readdirSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, resolve } from 'node:path';
import { forEachImport, projectPath } from './imports.mjs';

/** Each pure layer, and the layers that it may import. */
const PURE_LAYERS = { model: ['model'], markdown: ['markdown'], format: ['format', 'model', 'markdown'] };
const PURE_BUILTINS = /^(node:)?(assert|buffer|crypto|path|string_decoder|url|util)(\/|$)/;
const IO_PACKAGES = /^(@octokit|@modelcontextprotocol|cross-spawn|sql\.js|ws)(\/|$)/;

const anyCase = (word) => word.replace(/./g, (letter) => `[${letter}${letter.toUpperCase()}]`);
const layerOf = (path) => /^src\/([^/]+)/.exec(path ?? '')?.[1];
const ENTRY_POINTS = ['src/cli.ts', 'src/extension.ts'];
const TRACKERS = readdirSync(new URL('../../src/trackers', import.meta.url));
const trackerOf = (path) =>
  TRACKERS.find((name) => ['trackers', 'vscode'].some((layer) => `${path}/`.startsWith(`src/${layer}/${name}/`)));
const isEditorCode = (path) => /^src\/(vscode(\/|$)|extension(\.[jt]s)?$)/.test(path);

/** Each check gets the importing file, the specifier and, for a relative one, its target. It returns what is wrong. */
const CHECKS = [
  function onlyEditorCodeKnowsVscode({ file, specifier, target }) {
    const reachesVscode = specifier === 'vscode' || (file.startsWith('src/') && isEditorCode(target));
    return reachesVscode && !isEditorCode(file) && 'Only src/vscode/ and src/extension.ts may depend on vscode.';
  },

  function pureLayersDoNoIo({ file, specifier }) {
    const doesIo = isBuiltin(specifier) ? !PURE_BUILTINS.test(specifier) : IO_PACKAGES.test(specifier);
    return (
      doesIo && layerOf(file) in PURE_LAYERS && `${layerOf(file)}/ does no I/O, so it may not import ${specifier}.`
    );
  },

  function pureLayersStayBelowTheRest({ file, target }) {
    const allowed = PURE_LAYERS[layerOf(file)];
    if (!allowed || target === undefined || allowed.includes(layerOf(target))) return false;
    return `${layerOf(file)}/ may import only from ${allowed.map((layer) => `${layer}/`).join(', ')}.`;
  },

  function protocolUsesInterfaces({ file, target }) {
    const crosses = ['app', 'dispatch'].includes(layerOf(file)) && ['trackers', 'runners'].includes(layerOf(target));
    return crosses && `${layerOf(file)}/ knows ${layerOf(target)} only through their interface.`;
  },

  function trackersAreProviders({ file, target }) {
    const tracker = trackerOf(target);
    if (!tracker || !file.startsWith('src/') || ENTRY_POINTS.includes(file) || trackerOf(file) === tracker)
      return false;
    return `Only the entry points and the ${tracker} tracker's own folders may import it.`;
  },

  function toolkitHasOneImporter({ file, specifier }) {
    const importer = 'webview/shared/controls.tsx';
    const isToolkit = /^@vscode\/webview-ui-toolkit(\/|$)/.test(specifier);
    return isToolkit && file !== importer && `The toolkit is archived upstream, so only ${importer} may import it.`;
  },
];

export const layers = {
  meta: { type: 'problem', schema: [] },
  create(context) {
    const toProjectPath = projectPath(context.filename);
    const file = toProjectPath(context.filename);
    return forEachImport((node, specifier) => {
      if (specifier === undefined) {
        context.report({ node, message: 'Name the module in a plain string, so that its layer can be checked.' });
        return;
      }
      const target = specifier.startsWith('.')
        ? toProjectPath(resolve(dirname(context.filename), specifier))
        : undefined;
      const message = CHECKS.map((check) => check({ file, specifier, target })).find(Boolean);
      if (message) context.report({ node, message });
    });
  },
};

/** Refuses a tracker's name in code, strings and comments alike. */
export const namesNoTracker = {
  meta: { type: 'problem', schema: [] },
  create: (context) => ({
    Program() {
      const { sourceCode } = context;
      // camelCase and snake_case are split into words, so `isLocal` counts and `localeCompare` does not.
      const asWords = TRACKERS.map((name) => `(?<![a-z])${name}|${name[0].toUpperCase()}${anyCase(name.slice(1))}`);
      for (const found of sourceCode.text.matchAll(new RegExp(`(?:${asWords.join('|')})(?![a-z])`, 'g'))) {
        const message = `This layer names no tracker. Ask the tracker for a fact, and do not mention ${found[0]}.`;
        context.report({ loc: sourceCode.getLocFromIndex(found.index), message });
      }
    },
  }),
};

export const pureFiles = Object.keys(PURE_LAYERS).map((layer) => `src/${layer}/**`);
