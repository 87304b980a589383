// A Claude Code plugin made from the built dist/, in a folder that is also its own marketplace.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { description, license, name, version } from '../package.json';
import { commandLinePrograms } from '../src/core/app/agents/launcher';
import { PATH_NODE } from '../src/core/app/agents/launcher-scripts';
import { programPath } from '../src/core/base';
import { claudeCode } from '../src/core/hooks/clients/claude-code';
import { listedHooks } from '../src/core/proposals/sources/connections/entries';
import { FORGE_SKILL } from '../src/core/proposals/sources/connections/skill';

const NO_RUNTIME = 'forge-reflect: put Node 20 or later on the PATH, or run "Forge: Connect Agent" once in the editor.';

/** The editor's copy comes first: two builds that took turns on one store would each read every transcript again. */
const SHELL_LAUNCHER = `#!/bin/sh
launcher="\${FORGE_HOME:-$HOME/.forge-reflect}/bin/forge-reflect"
[ -x "$launcher" ] && exec "$launcher" "$@"
command -v node >/dev/null && exec node "\${0%/*}/../programs/cli.js" "$@"
[ "$1" = hook ] && exit 0
echo '${NO_RUNTIME}' >&2
exit 1
`;

const BATCH_LAUNCHER = String.raw`@echo off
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
`;

/** One line has to serve sh, Git Bash and PowerShell, and `.` runs a quoted path in all three. */
const HOOK = { type: 'command', command: '(. "${CLAUDE_PLUGIN_ROOT}/hooks/run.cmd") ; exit 0', timeout: 10 };

/** To sh the first line is all there is, and to cmd that line is a label. */
const HOOK_SCRIPT = String.raw`:; exec /bin/sh "$CLAUDE_PLUGIN_ROOT/bin/forge-reflect" hook --entry plugin #
@"%~dp0..\bin\forge-reflect.cmd" hook --entry plugin
`;

const README = `# Forge for Claude Code

${description}

This folder is the plugin and its own marketplace. It gives every project Forge's hooks, MCP server and skill.

\`\`\`sh
claude plugin marketplace add /path/to/this/folder
claude plugin install ${name}@${name}
/path/to/this/folder/bin/${name} scan    # once, in each project
\`\`\`

Until you have scanned a project, it tells only that project's shared lessons. It needs git, and either Node 20 or later
on the PATH or the launcher that **Forge: Connect Agent** writes. \`bin/${name} --help\` lists the other commands.

Forge is under the [${license} licence](LICENSE), and the code that it bundles under [these](programs/NOTICES.txt).
`;

export function writePlugin(folder: string): void {
  const dist = dirname(programPath('cli'));
  const author = { name: 'Forge' };
  const server = { command: '${CLAUDE_PLUGIN_ROOT}/bin/forge-reflect', args: ['mcp'] };
  const files: Record<string, string | object> = {
    '.claude-plugin/plugin.json': { name, version, description, author, license },
    '.claude-plugin/marketplace.json': {
      name,
      owner: author,
      metadata: { description },
      plugins: [{ name, source: './', description }],
    },
    '.mcp.json': { mcpServers: { [name]: server } },
    'bin/forge-reflect': SHELL_LAUNCHER,
    'bin/forge-reflect.cmd': BATCH_LAUNCHER.replaceAll('\n', '\r\n'),
    'hooks/hooks.json': { hooks: claudeCode.settings && listedHooks(claudeCode.settings, HOOK) },
    'hooks/run.cmd': HOOK_SCRIPT.replaceAll('\n', '\r\n'),
    'skills/forge/SKILL.md': FORGE_SKILL,
    'README.md': README,
    LICENSE: readFileSync(join(dist, '../LICENSE'), 'utf8'),
    ...Object.fromEntries(commandLinePrograms().map(([file, text]) => [`programs/${file}`, text])),
  };
  for (const [path, content] of Object.entries(files)) {
    const text = typeof content === 'string' ? content : `${JSON.stringify(content, null, 2)}\n`;
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text, { mode: content === SHELL_LAUNCHER ? 0o755 : 0o644 });
  }
}
