import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const CODE_SERVER = 'code-server=4.114.0';
const INSTALLED = fileURLToPath(new URL('../.cache/code-server', import.meta.url));
const WANTS_DESKTOP = process.env.FORGE_EDITOR === 'desktop';

/** The first of the programs that is on the PATH. */
export function onPath(...names) {
  const suffixes = process.platform === 'win32' ? ['.cmd', '.exe'] : [''];
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return names
    .flatMap((name) => folders.flatMap((folder) => suffixes.map((suffix) => join(folder, name + suffix))))
    .find((path) => existsSync(path));
}

/** code-server and a browser to show it in, or undefined when the tests must use desktop VS Code. */
export function findBrowserEditor() {
  if (WANTS_DESKTOP) return undefined;
  const chromium = process.env.FORGE_CHROMIUM ?? onPath('chromium', 'chromium-browser', 'google-chrome');
  const own = join(INSTALLED, 'bin', 'code-server');
  const codeServer = process.env.FORGE_CODE_SERVER ?? (existsSync(own) ? own : onPath('code-server'));
  return chromium && codeServer ? { chromium, codeServer } : undefined;
}

/** Installs code-server from conda-forge when that is all that is missing and it can be done. */
export function installCodeServer() {
  const installer = onPath('micromamba', 'mamba', 'conda');
  if (WANTS_DESKTOP || findBrowserEditor() || !installer || !onPath('chromium', 'chromium-browser', 'google-chrome'))
    return;
  console.log('Installing code-server for the editor tests…');
  spawnSync(installer, ['create', '--yes', '--quiet', '--prefix', INSTALLED, '--channel', 'conda-forge', CODE_SERVER], {
    stdio: 'inherit',
  });
}
