import { chmodSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { listFolder, programPath } from '../../base';
import type { Launcher } from '../../hooks';
import type { Project } from '../../store';
import { batchFile, shellScript } from './launcher-scripts';
import { lastingRuntime } from './runtime';
import { LAUNCHER_STAMP, launcherStamp } from './stamp';

const LAUNCHER = 'bin/forge-reflect';
const EDITOR_ONLY = new Set(['extension.js', 'engine.js']);

/** The command that agents' settings name. It stays the same when the extension's folder changes with an update. */
export function launcherOf({ home }: Project): Launcher {
  return { path: home.path(LAUNCHER), isWindows: process.platform === 'win32' };
}

/** Copies the command line into Forge's home, beside scripts that start it with the runtime that is running now. */
export async function installLauncher(project: Project): Promise<void> {
  const { home } = project;
  const { path, isWindows } = launcherOf(project);
  await home.withLock(() => {
    for (const [name, text] of commandLinePrograms()) home.writeIfChanged(`bin/programs/${name}`, text);
    home.writeIfChanged(LAUNCHER, shellScript(home.root, lastingRuntime(process.execPath, process.env)));
    chmodSync(path, 0o755);
    if (isWindows) home.writeIfChanged(`${LAUNCHER}.cmd`, batchFile(dirname(path), process.execPath));
    home.writeIfChanged(LAUNCHER_STAMP, launcherStamp());
  }, 'launcher');
}

/** The files, by name, that make a folder in which the command line runs. */
export function commandLinePrograms(): [name: string, text: string][] {
  const bundles = dirname(programPath('cli'));
  const names = listFolder(bundles).flatMap(({ name }) => (name.endsWith('.js') && !EDITOR_ONLY.has(name) ? name : []));
  return [
    ...names.map((name): [string, string] => [name, readFileSync(join(bundles, name), 'utf8')]),
    // A package.json further up, as in a home folder, could otherwise make Node read the bundles as ES modules.
    ['package.json', '{ "type": "commonjs" }\n'],
  ];
}
