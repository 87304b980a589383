// Runs before any package is installed, so it imports only Node's own modules.
import { spawnSync } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));
export const CLI = join(ROOT, 'dist', 'cli.js');
const { name, version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
export const VSIX = join(ROOT, `${name}-${version}.vsix`);

/** Runs a program in the project's root, and ends this script with its exit code when it fails. */
export function run(program, args, options = {}) {
  // On Windows, npm and the editors' launchers are batch files, which only a shell can start.
  const shell = process.platform === 'win32' && program !== process.execPath;
  const quote = (word) => (shell && /\s/.test(word) ? `"${word}"` : word);
  const { status, error } = spawnSync(quote(program), args.map(quote), {
    cwd: ROOT,
    stdio: 'inherit',
    shell,
    ...options,
  });
  if (error) console.error(`Could not run ${program}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

/** Installs the packages when they are missing or older than the lockfile. It builds nothing, as `prepare` would. */
export function installPackages() {
  const modified = (path) => statSync(join(ROOT, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (modified('node_modules/.package-lock.json') >= modified('package-lock.json')) return;
  // Within `npm install --global` or `npm pack --dry-run`, those settings are inherited.
  const here = ['--global=false', '--location=project', '--dry-run=false'];
  run('npm', ['ci', ...here, '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error']);
}

/** Builds `dist/`. */
export function buildBundles() {
  run(process.execPath, [join('scripts', 'build.mjs')]);
}

/** Builds `dist/` and the .vsix. */
export function packageExtension() {
  run('npm', ['run', '--silent', 'package'], { stdio: ['ignore', 'ignore', 'inherit'] });
}
