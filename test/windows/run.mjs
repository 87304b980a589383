// npm run test:windows [-- FILE…] runs the named test files, or all in this folder, as Windows processes.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { ROOT, buildBundles, installPackages } from '../../scripts/setup.mjs';
import { nodeUnderWine } from './wine.mjs';

const TESTS = join(ROOT, 'test', 'windows');
/** As deep as `test/support`, whose files find the project's root from their own place. */
const BUNDLES = join('.cache', 'windows');

/** tsx cannot be used, because esbuild's Windows program does not start under Wine 8. */
async function bundle(file) {
  const { build } = await import('esbuild');
  const outfile = join(BUNDLES, `${relative(ROOT, file).replace(/[\\/]/g, '-')}.cjs`);
  await build({
    absWorkingDir: ROOT,
    entryPoints: [file],
    outfile,
    bundle: true,
    platform: 'node',
    mainFields: ['module', 'main'],
    sourcemap: true,
    logLevel: 'warning',
    banner: { js: "const BUNDLE_FOLDER = require('node:path').join(__dirname, '../../dist');" },
  });
  return outfile;
}

function ownNode(args) {
  return spawnSync(process.execPath, args, { cwd: ROOT, stdio: 'inherit' }).status === 0;
}

const asked = process.argv.slice(2);
const names = asked.length > 0 ? asked : readdirSync(TESTS).filter((name) => name.endsWith('.test.ts'));
const files = names.map((name) => [join(TESTS, name), resolve(name)].find(existsSync));
if (files.includes(undefined)) {
  console.error(`There is no test file "${names[files.indexOf(undefined)]}".`);
  process.exit(2);
}

installPackages();
const node = process.platform === 'win32' ? ownNode : nodeUnderWine();
buildBundles();
for (const name of readdirSync(TESTS)) if (name.endsWith('.program.ts')) await bundle(join(TESTS, name));
const failed = [];
for (const file of files) {
  console.log(`\n== ${relative(ROOT, file)}`);
  if (!node(['--enable-source-maps', '--test-reporter=spec', await bundle(file)])) failed.push(relative(ROOT, file));
}
console.log(failed.length > 0 ? `\nFailed: ${failed.join(', ')}` : '\nEvery file passed.');
process.exit(failed.length > 0 ? 1 : 0);
