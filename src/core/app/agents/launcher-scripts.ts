import { win32 } from 'node:path';
import { shellWord } from '../../hooks';
import type { Runtime } from './runtime';

const NO_RUNTIME = 'forge-reflect: no runtime was found. Open the editor once, or put node on the PATH.';
const NOT_ASCII = /[^ -~]/;
/** Looks on the PATH alone, since cmd would run a `node` in the project first. */
export const PATH_NODE = 'for %%n in (node.exe) do set "RUNTIME=%%~$PATH:n"';

export function shellScript(homeRoot: string, { path, packaged }: Runtime): string {
  const word = (text: string): string => shellWord(process.platform === 'win32' ? text.replaceAll('\\', '/') : text);
  const attempts = [path && [path], ['node'], packaged].flatMap((words) => {
    const [program, ...rest] = words ? words.map(word) : [];
    return program ? `can_run ${program} && exec ${[program, ...rest].join(' ')} "$cli" "$@"` : [];
  });
  return `#!/bin/sh
# Written by Forge, and replaced when it updates. It runs on the editor's own runtime, or else on the PATH's node.
export FORGE_HOME=${word(homeRoot)} ELECTRON_RUN_AS_NODE=1
cli="$FORGE_HOME/bin/programs/cli.js"
can_run() { case $1 in */*) [ -x "$1" ] ;; *) command -v "$1" >/dev/null ;; esac; }
${attempts.join('\n')}
[ "$1" = hook ] && echo {} && exit 0
echo '${NO_RUNTIME}' >&2
exit 1
`;
}

/**
 * cmd reads a batch file in the console's code page. So the runtime is named from the file's own folder where that
 * leaves out the letters of a person's name, and the code page is changed only for a line that still needs it.
 */
export function batchFile(folder: string, runtime: string): string {
  const relative = win32.relative(folder, runtime);
  const isNear = NOT_ASCII.test(runtime) && !win32.isAbsolute(relative);
  const setRuntime = `set "RUNTIME=${isNear ? '%~dp0' : ''}${(isNear ? relative : runtime).replaceAll('%', '%%')}"`;
  // chcp would swallow the hook's input.
  const inUtf8 = [
    `for /f "tokens=2 delims=:." %%p in ('chcp ^<nul') do set "PAGE=%%p"`,
    'chcp 65001 <nul >nul',
    setRuntime,
    'chcp %PAGE% <nul >nul',
  ];
  return [
    '@echo off',
    'setlocal DisableDelayedExpansion',
    'set "FORGE_HOME=%~dp0.."',
    'set ELECTRON_RUN_AS_NODE=1',
    ...(NOT_ASCII.test(setRuntime) ? inUtf8 : [setRuntime]),
    `if not exist "%RUNTIME%" ${PATH_NODE}`,
    'if not defined RUNTIME goto missing',
    String.raw`"%RUNTIME%" "%~dp0programs\cli.js" %*`,
    'exit /b %ERRORLEVEL%',
    ':missing',
    'if "%~1"=="hook" echo {}',
    'if "%~1"=="hook" exit /b 0',
    `echo ${NO_RUNTIME} 1>&2`,
    'exit /b 1',
    '',
  ].join('\r\n');
}
