// Writes claude-plugin/ from the built dist/: a Claude Code plugin, in a folder that is also its own marketplace.
import { cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { description, license, name, version } from '../package.json';
import { commandLinePrograms } from '../src/core/app/agents/launcher';
import { PATH_NODE } from '../src/core/app/agents/launcher-scripts';
import { claudeCode } from '../src/core/hooks/clients/claude-code';
import { listedHooks } from '../src/core/proposals/sources/connections/entries';
import { FORGE_SKILL } from '../src/core/proposals/sources/connections/skill';

const ROOT = join(__dirname, '..');
const folder = resolve(process.argv[2] ?? join(ROOT, 'claude-plugin'));
const NO_RUNTIME = 'forge-reflect: put Node 20 or later on the PATH, or run "Forge: Connect Agent" once in the editor.';

function write(path: string, content: string | object, mode = 0o644): void {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), typeof content === 'string' ? content : `${JSON.stringify(content, null, 2)}\n`, {
    mode,
  });
}

for (const part of ['.claude-plugin', 'bin', 'hooks', 'programs', 'skills'])
  rmSync(join(folder, part), { recursive: true, force: true });

const author = { name: 'Forge' };
write('.claude-plugin/plugin.json', { name, version, description, author, license });
write('.claude-plugin/marketplace.json', {
  name,
  owner: author,
  metadata: { description },
  plugins: [{ name, source: './', description }],
});
write('.mcp.json', { mcpServers: { [name]: { command: '${CLAUDE_PLUGIN_ROOT}/bin/forge-reflect', args: ['mcp'] } } });
write('skills/forge/SKILL.md', FORGE_SKILL);

for (const [file, text] of commandLinePrograms()) write(`programs/${file}`, text);
cpSync(join(ROOT, 'dist/NOTICES.txt'), join(folder, 'programs/NOTICES.txt'));
cpSync(join(ROOT, 'LICENSE'), join(folder, 'LICENSE'));

// The editor's copy comes first: two builds that took turns on one store would each read every transcript again.
write(
  'bin/forge-reflect',
  `#!/bin/sh
launcher="\${FORGE_HOME:-$HOME/.forge-reflect}/bin/forge-reflect"
[ -x "$launcher" ] && exec "$launcher" "$@"
command -v node >/dev/null && exec node "\${0%/*}/../programs/cli.js" "$@"
[ "$1" = hook ] && exit 0
echo '${NO_RUNTIME}' >&2
exit 1
`,
  0o755,
);
write(
  'bin/forge-reflect.cmd',
  String.raw`@echo off
setlocal DisableDelayedExpansion
set "LAUNCHER=%USERPROFILE%\.forge-reflect\bin\forge-reflect.cmd"
if defined FORGE_HOME set "LAUNCHER=%FORGE_HOME%\bin\forge-reflect.cmd"
if not exist "%LAUNCHER%" goto own
call "%%LAUNCHER%%" %*
exit /b %ERRORLEVEL%
:own
${PATH_NODE}
if not defined RUNTIME goto missing
"%RUNTIME%" "%~dp0..\programs\cli.js" %*
exit /b %ERRORLEVEL%
:missing
if "%~1"=="hook" exit /b 0
echo ${NO_RUNTIME} 1>&2
exit /b 1
`.replaceAll('\n', '\r\n'),
);

// One line has to serve sh, Git Bash and PowerShell, and `.` runs a quoted path in all three. To sh the file's first
// line is all there is, and to cmd that line is a label.
write(
  'hooks/run.cmd',
  String.raw`:; exec /bin/sh "$CLAUDE_PLUGIN_ROOT/bin/forge-reflect" hook --entry plugin #
@"%~dp0..\bin\forge-reflect.cmd" hook --entry plugin
`.replaceAll('\n', '\r\n'),
);
const hook = { type: 'command', command: '(. "${CLAUDE_PLUGIN_ROOT}/hooks/run.cmd") ; exit 0', timeout: 10 };
write('hooks/hooks.json', { hooks: claudeCode.settings && listedHooks(claudeCode.settings, hook) });
console.log(`Wrote the Claude Code plugin to ${folder}`);
