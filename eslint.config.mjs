import js from '@eslint/js';
import { createNodeResolver, importX } from 'eslint-plugin-import-x';
import globals from 'globals';
import tseslint from 'typescript-eslint';

/** Each core folder may import only those before it, which rules out cycles between folders. */
const CORE_LAYERS = [
  'text',
  'store',
  'calls',
  'project',
  'analyst',
  'observe',
  'lessons',
  'skills',
  'proposals',
  'reflect',
  'brief',
  'proof',
  'forget',
  'scan',
  'upkeep',
];

const zones = [
  ...CORE_LAYERS.slice(0, -1).map((layer, index) => ({
    target: `./src/core/${layer}`,
    from: CORE_LAYERS.slice(index + 1).map((later) => `./src/core/${later}`),
    message: 'A core folder imports only the folders listed before it in eslint.config.mjs.',
  })),
  { target: './src/core', from: ['./src/extension', './src/cli'], message: 'The core knows nothing of its callers.' },
  { target: './src/cli', from: './src/extension', message: 'The command line runs without the editor.' },
];

export default tseslint.config(
  { ignores: ['dist', '.cache', '.vscode-test', 'test/fixtures'] },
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
