// Bundles every `src/**/NAME.entry.ts` to `dist/NAME.js`, and every `webview-ui/PAGE/main.tsx` to `dist/pages/PAGE.js`.
import { chmodSync, existsSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { builtinModules } from 'node:module';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { noticesFor } from './notices.mjs';
import { buildSharing } from './shared-code.mjs';
import { versionsOf } from './versions.mjs';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const debug = process.argv.includes('--debug');
const shared = { bundle: true, minify: !debug, sourcemap: debug, metafile: true, logLevel: 'warning' };

/** For each `import * as vscode`, esbuild would copy the editor's whole API at start-up, which took most of activation. */
const shareEditorApi = {
  name: 'share-editor-api',
  setup(bundler) {
    bundler.onLoad({ filter: /src[\\/]extension[\\/].*\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace(
        "import * as vscode from 'vscode'",
        "import { vscode } from 'editor-api'",
      ),
      loader: 'ts',
    }));
    bundler.onResolve({ filter: /^editor-api$/ }, ({ path }) => ({ path, namespace: 'editor' }));
    bundler.onLoad({ filter: /./, namespace: 'editor' }, () => ({
      contents: "export const vscode = require('vscode');",
    }));
  },
};

const programs = readdirSync('src', { recursive: true })
  .filter((file) => file.endsWith('.entry.ts'))
  .map((file) => ({ in: join('src', file), out: basename(file, '.entry.ts') }));
const pages = readdirSync('webview-ui')
  .map((page) => ({ in: join('webview-ui', page, 'main.tsx'), out: page }))
  .filter((page) => existsSync(page.in));

/** These hold most of the core. The others stay whole, since activation and the hook must load as little as they can. */
const SHARING = ['commands', 'mcp', 'engine', 'digest-worker'];
const isSharing = ({ out }) => SHARING.includes(out);
const forNode = {
  ...shared,
  outdir: 'dist',
  platform: 'node',
  target: 'node20',
  // Some packages' CommonJS builds load their parts in ways that a bundler cannot follow.
  mainFields: ['module', 'main'],
  external: ['vscode'],
  plugins: [shareEditorApi],
  define: { BUNDLE_FOLDER: '__dirname', VERSIONS: JSON.stringify(await versionsOf(process.cwd())) },
};

rmSync('dist', { recursive: true, force: true });
mkdirSync('dist');
const results = await Promise.all([
  build({ ...forNode, entryPoints: programs.filter((program) => !isSharing(program)) }),
  (debug ? build : buildSharing)({ ...forNode, entryPoints: programs.filter(isSharing) }),
  // Through the core's entry file a page can reach Node's modules, though all that it uses is plain functions.
  build({
    ...shared,
    entryPoints: pages,
    outdir: 'dist/pages',
    target: 'es2022',
    external: ['node:*', ...builtinModules],
  }),
]);
for (const [page, { imports }] of Object.entries(results.at(-1).metafile.outputs)) {
  const fromNode = imports.find(({ kind }) => kind !== 'url-token');
  if (fromNode) throw new Error(`${page} uses a part of the core that needs ${fromNode.path}.`);
}
chmodSync('dist/cli.js', 0o755);
writeFileSync(
  'dist/NOTICES.txt',
  noticesFor(
    process.cwd(),
    results.flatMap(({ metafile }) => Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs))),
  ),
);
