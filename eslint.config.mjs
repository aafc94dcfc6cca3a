import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';
import { layers, namesNoTracker, pureFiles } from './scripts/lint/layers.mjs';
import { noCycles } from './scripts/lint/no-cycles.mjs';
import { root } from './scripts/lib/project.mjs';

const ioGlobals = ['console', 'fetch', 'process', 'WebSocket'];

export default defineConfig(
  globalIgnores(['dist/', '.cache/']),
  js.configs.recommended,
  {
    files: ['{src,webview}/**/*.{ts,tsx}'],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: root } },
    plugins: { wayfinder: { rules: { layers, 'names-no-tracker': namesNoTracker, 'no-cycles': noCycles } } },
    rules: {
      'wayfinder/layers': 'error',
      'wayfinder/no-cycles': 'error',
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
      // The editor's API takes anything with a `dispose` where its types name the Disposable class.
      '@typescript-eslint/no-unsafe-class-instance-assignment': 'off',
      '@typescript-eslint/restrict-template-expressions': [
        'error',
        { allowNumber: true, allowAny: false, allowBoolean: false, allowNullish: false, allowRegExp: false },
      ],
    },
  },
  { files: ['src/{model,app,dispatch}/**'], rules: { 'wayfinder/names-no-tracker': 'error' } },
  {
    files: ['src/{cli,mcp,vscode}/**'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector:
            'MemberExpression[property.name="change"]:matches([object.name=/tracker$/i], [object.property.name=/tracker$/i])',
          message: 'A front end changes a map only through execute, which checks the operation’s rule.',
        },
        {
          selector:
            'BinaryExpression > :matches(Identifier[name="backend"], MemberExpression[property.name="backend"])',
          message: 'A backend’s name is only shown. Ask the tracker for a fact.',
        },
      ],
    },
  },
  {
    files: pureFiles,
    rules: {
      'no-restricted-globals': ['error', ...ioGlobals.map((name) => ({ name, message: 'This layer does no I/O.' }))],
    },
  },
  {
    // A heavy library is loaded on first use, and from code that cannot await that takes `require`.
    files: ['**/lazy.ts'],
    rules: { '@typescript-eslint/no-require-imports': 'off' },
  },
  {
    files: ['test/**/*.{ts,tsx}'],
    extends: [typescript.configs.recommended],
    languageOptions: { parserOptions: { tsconfigRootDir: root } },
  },
  { files: ['**/*.{js,mjs,cjs}'], languageOptions: { globals: globals.node } },
  {
    files: ['test/**/*.{ts,tsx,js,mjs,cjs}'],
    languageOptions: { globals: globals.mocha },
    rules: {
      'no-restricted-properties': [
        'error',
        ...['describe', 'it'].map((object) => ({ object, property: 'only', message: 'It hides every other test.' })),
      ],
    },
  },
);
