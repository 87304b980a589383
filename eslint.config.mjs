import js from '@eslint/js';
import { createNodeResolver, importX } from 'eslint-plugin-import-x';
import globals from 'globals';
import tseslint from 'typescript-eslint';

/** Each core folder may import only those before it, which rules out circles between folders. */
const CORE = [
  'base',
  'store',
  'calls',
  'hooks',
  'analyst',
  'observe',
  'learn',
  'team',
  'guidance',
  'reflect',
  'proposals',
  'brief',
  'verify',
  'formats',
  'app',
];

const zones = [
  ...CORE.slice(1).map((folder, index) => ({
    target: `./src/core/${folder}`,
    from: `./src/core`,
    except: [`./${folder}`, ...CORE.slice(0, index + 1).map((earlier) => `./${earlier}/index.ts`)],
    message: 'A core folder imports only the index.ts of the folders listed before it in eslint.config.mjs.',
  })),
  { target: './src/core/base', from: './src/core', except: ['./base'], message: 'The base imports no other folder.' },
  {
    target: ['./src/extension', './src/cli', './webview-ui'],
    from: './src/core',
    except: ['./app/index.ts'],
    message: 'Callers import only core/app.',
  },
  { target: './src/core', from: ['./src/extension', './src/cli'], message: 'The core knows nothing of its callers.' },
  { target: './src/cli', from: './src/extension', message: 'The command line runs without the editor.' },
];

export default tseslint.config(
  { ignores: ['dist', 'claude-plugin', '.cache', '.vscode-test', 'test/fixtures'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: {
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
    },
  },
  {
    files: ['src/**/*.ts', 'webview-ui/**/*.{ts,tsx}'],
    plugins: { 'import-x': importX },
    settings: {
      'import-x/extensions': ['.ts', '.tsx'],
      'import-x/parsers': { '@typescript-eslint/parser': ['.ts', '.tsx'] },
      'import-x/resolver-next': [createNodeResolver({ extensions: ['.ts', '.tsx', '.js', '.json'] })],
    },
    rules: {
      '@typescript-eslint/consistent-type-imports': 'error',
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      'no-restricted-syntax': [
        'error',
        {
          selector: "ImportDeclaration[source.value='zod'][importKind='value'] > ImportSpecifier",
          message: 'Use `import * as z`, or every bundle carries all of zod.',
        },
      ],
      '@typescript-eslint/no-non-null-assertion': 'error',
      'import-x/no-cycle': ['error', { ignoreExternal: true }],
      'import-x/no-restricted-paths': ['error', { zones }],
    },
  },
  {
    files: ['src/core/**', 'src/cli/**', 'src/extension/**/operations.ts'],
    rules: { 'no-restricted-imports': ['error', { name: 'vscode', message: 'This code runs without the editor.' }] },
  },
  {
    files: ['src/core/**', 'src/cli/**'],
    ignores: ['src/core/app/**', 'src/core/store/**'],
    rules: { 'no-restricted-properties': ['error', { property: 'withLock', message: 'Locks are taken in core/app.' }] },
  },
  {
    files: ['src/extension/**'],
    ignores: ['src/extension/shell/prompts.ts'],
    rules: {
      'no-restricted-properties': [
        'error',
        ...['showQuickPick', 'showInputBox', 'createQuickPick', 'createInputBox'].map((property) => ({
          property,
          message: 'Use shell/prompts.ts, whose prompts are not closed by a page that takes the focus.',
        })),
      ],
    },
  },
  { files: ['**/*.cjs'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  { files: ['webview-ui/**'], languageOptions: { globals: globals.browser } },
);
