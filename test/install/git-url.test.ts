// Installs the last commit from a git URL, as a user does. It needs the registry: npm run test:install
import assert from 'node:assert/strict';
import { existsSync, lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { pathToFileURL } from 'node:url';
import { assertWorks, globalInstall, output } from '../support/installed';
import { ROOT, scratchEnv, scratchFolder, writeFile } from '../support/scratch';

/** How this machine reaches the registry. */
const NETWORK = /^(?:npm_config_(?:registry|userconfig|cache)|(?:https?|no)_proxy|NODE_EXTRA_CA_CERTS)$/i;
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => NETWORK.test(name))),
  ...scratchEnv(scratchFolder()),
};
const clone = scratchFolder();
output('git', ['clone', '--quiet', ROOT, clone], { env });
const url = `git+${pathToFileURL(clone)}`;
const npm = (cwd, ...args) => output('npm', [...args, '--no-audit', '--no-fund', '--prefer-offline'], { cwd, env });

test('a global install from a git URL works, and so does one over it', async () => {
  const prefix = scratchFolder();
  const { command, folder } = globalInstall(prefix);
  for (const round of ['first', 'second']) {
    npm(prefix, 'install', '--global', '--prefix', prefix, url);
    assert.ok(lstatSync(folder).isDirectory(), round);
    assert.equal(existsSync(join(folder, 'node_modules')), false, round);
    await assertWorks(command);
  }
});

test("a project's install from a git URL works, and adds no other package", async () => {
  const project = scratchFolder();
  writeFile(join(project, 'package.json'), '{ "type": "module" }');
  npm(project, 'install', url);
  assert.deepEqual(
    readdirSync(join(project, 'node_modules')).filter((name) => !name.startsWith('.')),
    ['forge-reflect'],
  );
  await assertWorks(join(project, 'node_modules/.bin/forge-reflect'));
});

test('a fresh clone packs a working command', async () => {
  const prefix = scratchFolder();
  npm(clone, 'pack', '--pack-destination', prefix);
  npm(prefix, 'install', '--global', '--prefix', prefix, join(prefix, readdirSync(prefix)[0]));
  await assertWorks(globalInstall(prefix).command);
});
