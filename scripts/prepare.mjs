// npm's `prepare`: builds dist/ after an install in the checkout, before packing, and for an install from a git URL.
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, buildBundles, installPackages } from './setup.mjs';

/**
 * To prepare a git URL, npm runs `npm install` in a temporary clone, and many of its versions let that inherit
 * `--global`. It then installs no packages, and replaces the folder that Forge is about to be unpacked into with a
 * link to the clone, which it deletes afterwards. This puts the folder back.
 */
function restoreGlobalFolder({
  _PACOTE_NO_PREPARE_: gitUrl,
  npm_config_global_prefix: prefix,
  npm_package_name: name,
}) {
  if (!gitUrl || !prefix) return;
  const folder = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', name);
  if (!existsSync(folder) || !lstatSync(folder).isSymbolicLink() || realpathSync(folder) !== realpathSync(ROOT)) return;
  unlinkSync(folder);
  mkdirSync(folder);
}

restoreGlobalFolder(process.env);
if (!existsSync(join(ROOT, 'node_modules', 'esbuild'))) installPackages();
buildBundles();
