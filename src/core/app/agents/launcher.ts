import { chmodSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { listFolder, programPath } from '../../base';
import type { Launcher } from '../../hooks';
import type { Project } from '../../store';
import { batchFile, shellScript } from './launcher-scripts';
import { lastingRuntime } from './runtime';
import { LAUNCHER_STAMP, launcherStamp } from './stamp';

const LAUNCHER = 'bin/forge-reflect';
const PROGRAMS = 'bin/programs';
const EDITOR_ONLY = new Set(['extension.js', 'engine.js']);

/** Code that several programs load. Its name changes with its content. */
const isShared = (name: string): boolean => name.startsWith('shared-');

/** The command that agents' settings name. It stays the same when the extension's folder changes with an update. */
export function launcherOf({ home }: Project): Launcher {
  return { path: home.path(LAUNCHER), isWindows: process.platform === 'win32' };
}

/** Copies the command line into Forge's home, beside scripts that start it with the runtime that is running now. */
export async function installLauncher(project: Project): Promise<void> {
  const { home } = project;
  const { path, isWindows } = launcherOf(project);
  await home.withLock(() => {
    const programs = new Map(commandLinePrograms());
    for (const [name, text] of programs) home.writeIfChanged(`${PROGRAMS}/${name}`, text);
    for (const { name } of listFolder(home.path(PROGRAMS))) {
      if (isShared(name) && !programs.has(name)) home.remove(`${PROGRAMS}/${name}`);
    }
    home.writeIfChanged(LAUNCHER, shellScript(home.root, lastingRuntime(process.execPath, process.env)));
    chmodSync(path, 0o755);
    if (isWindows) home.writeIfChanged(`${LAUNCHER}.cmd`, batchFile(dirname(path), process.execPath));
    home.writeIfChanged(LAUNCHER_STAMP, launcherStamp());
  }, 'launcher');
}

/** The files, by name, that make a folder in which the command line runs. Shared code comes before what loads it. */
export function commandLinePrograms(): [name: string, text: string][] {
  const bundles = dirname(programPath('cli'));
  const names = listFolder(bundles).flatMap(({ name }) => (name.endsWith('.js') && !EDITOR_ONLY.has(name) ? name : []));
  const ordered = [...names.filter(isShared), ...names.filter((name) => !isShared(name)), 'NOTICES.txt'];
  return [
    ...ordered.map((name): [string, string] => [name, readFileSync(join(bundles, name), 'utf8')]),
    // A package.json further up, as in a home folder, could otherwise make Node read the bundles as ES modules.
    ['package.json', '{ "type": "commonjs" }\n'],
  ];
}
