// What each package holds, and that it works away from the checkout.
import assert from 'node:assert/strict';
import { cpSync, existsSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { PackageManager, listFiles } from '@vscode/vsce';
import manifest from '../../../package.json';
import { installLauncher } from '../../../src/core/app/agents/launcher';
import { buildPlugin } from '../../support/connect';
import { assertNotices, assertWorks, deadLinks, globalInstall, output } from '../../support/installed';
import { programsHolding } from '../../support/programs';
import { ROOT, scratchEnv, scratchFolder, scratchProject, writeFile } from '../../support/scratch';

/** What decides the packages' contents, without scripts, since `prepare` would rebuild dist/ under the other tests. */
function builtCopy() {
  const folder = scratchFolder();
  for (const name of ['.npmignore', '.vscodeignore', 'LICENSE', 'README.md', 'dist', 'docs', 'media', 'scripts'])
    cpSync(join(ROOT, name), join(folder, name), { recursive: true });
  writeFile(join(folder, 'package.json'), JSON.stringify({ ...manifest, scripts: {} }));
  return folder;
}

test('the npm package installs with no other package, works, and holds its manual', async () => {
  const [cwd, prefix, env] = [builtCopy(), scratchFolder(), scratchEnv(scratchFolder())];
  const tarball = output('npm', ['pack', '--silent', '--offline'], { cwd, env }).trim();
  output('npm', ['install', '--global', '--offline', '--prefix', prefix, join(cwd, tarball)], { cwd: prefix, env });
  const { command, folder } = globalInstall(prefix);
  assert.deepEqual(readdirSync(folder).sort(), ['LICENSE', 'README.md', 'dist', 'docs', 'media', 'package.json']);
  assert.equal(existsSync(join(folder, 'dist/pages')), false);
  assert.deepEqual(deadLinks(folder), []);
  assertNotices(join(folder, 'dist'));
  await assertWorks(command);
});

test('the plugin works by itself, and says how to install it', async () => {
  const folder = buildPlugin(scratchFolder());
  assert.deepEqual(deadLinks(folder), []);
  assert.match(readFileSync(join(folder, 'README.md'), 'utf8'), /plugin install forge-reflect@forge-reflect/);
  assertNotices(join(folder, 'programs'));
  await assertWorks(join(folder, 'bin/forge-reflect'));
});

test('the .vsix holds every bundle, the notices, and each file that the manifest names', async () => {
  const files = await listFiles({ cwd: builtCopy(), packageManager: PackageManager.None });
  const named = JSON.stringify(manifest).match(/(?<="(?:\.\/)?)(?:media|dist)\/[^"]+/g);
  const bundles = readdirSync(join(ROOT, 'dist'), { recursive: true })
    .filter((file) => /\.(?:js|css)$/.test(file))
    .map((file) => `dist/${file.replaceAll('\\', '/')}`);
  assert.deepEqual(
    [...named, ...bundles, 'dist/NOTICES.txt', 'LICENSE'].filter((file) => !files.includes(file)),
    [],
  );
});

test('the core ships once, and the MCP server does not load the writer with it', () => {
  const dist = join(ROOT, 'dist');
  const inCore = 'Forge finishes that before the next change';
  const copies = readdirSync(dist).filter(
    (name) => name.endsWith('.js') && readFileSync(join(dist, name)).includes(inCore),
  );
  assert.equal(copies.length, 1);
  assert.deepEqual(programsHolding(inCore), ['commands.js', 'engine.js']);
});

test("the launcher's copy drops the shared code of an earlier build", async () => {
  const project = scratchProject().open();
  project.home.writeText('bin/programs/shared-EARLIER.js', '');
  await installLauncher(project);
  const sharedIn = (folder) => readdirSync(folder).filter((file) => file.startsWith('shared-'));
  assert.deepEqual(sharedIn(project.home.path('bin/programs')), sharedIn(join(ROOT, 'dist')));
});

test('the lockfile names no registry', () => {
  assert.doesNotMatch(readFileSync(join(ROOT, 'package-lock.json'), 'utf8'), /"resolved":/);
});
