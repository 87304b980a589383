import { chmodSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { listFolder, programPath } from '../../base';
import { shellWord } from '../../proposals';
import type { Project } from '../../store';
import { LAUNCHER_STAMP, launcherStamp } from './stamp';

const LAUNCHER = 'bin/forge-reflect';
const EDITOR_ONLY = new Set(['extension.js', 'engine.js']);

/** The command that agents' settings name. It stays the same when the extension's folder changes with an update. */
export function launcherPath({ home }: Project): string {
  return home.path(LAUNCHER);
}

/** Copies the command line into Forge's home, beside scripts that start it with the runtime that is running now. */
export async function installLauncher(project: Project): Promise<void> {
  const { home } = project;
  const bundles = dirname(programPath('cli'));
  await home.withLock(() => {
    for (const { name } of listFolder(bundles)) {
      if (!name.endsWith('.js') || EDITOR_ONLY.has(name)) continue;
      home.writeIfChanged(`bin/programs/${name}`, readFileSync(join(bundles, name), 'utf8'));
    }
    // A package.json further up, as in a home folder, could otherwise make Node read the bundles as ES modules.
    home.writeIfChanged('bin/programs/package.json', '{ "type": "commonjs" }\n');
    home.writeIfChanged(LAUNCHER, shellScript(home.root));
    chmodSync(launcherPath(project), 0o755);
    if (process.platform === 'win32') home.writeIfChanged(`${LAUNCHER}.cmd`, batchFile());
    home.writeIfChanged(LAUNCHER_STAMP, launcherStamp());
  }, 'launcher');
}

function shellScript(homeRoot: string): string {
  return `#!/bin/sh
# Written by Forge, and replaced when it updates. It runs on the editor's own runtime, or else on the PATH's node.
export FORGE_HOME=${shellWord(homeRoot)} ELECTRON_RUN_AS_NODE=1
runtime=${shellWord(process.execPath)}
[ -x "$runtime" ] || runtime=$(command -v node)
[ -n "$runtime" ] && exec "$runtime" "$FORGE_HOME/bin/programs/cli.js" "$@"
[ "$1" = hook ] && exit 0
echo 'forge-reflect: no runtime was found. Open the editor once, or put node on the PATH.' >&2
exit 1
`;
}

function batchFile(): string {
  return [
    '@echo off',
    'setlocal',
    'set "FORGE_HOME=%~dp0.."',
    'set ELECTRON_RUN_AS_NODE=1',
    `set "RUNTIME=${process.execPath.replaceAll('%', '%%')}"`,
    'if not exist "%RUNTIME%" set RUNTIME=node',
    String.raw`"%RUNTIME%" "%~dp0programs\cli.js" %*`,
    '',
  ].join('\r\n');
}
