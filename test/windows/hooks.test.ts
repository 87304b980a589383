// The entries and the launcher under cmd, and under PowerShell where there is one, which Wine lacks.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import test from 'node:test';
import { hookHealth } from '../../src/core/app/agents/health';
import { launcherOf } from '../../src/core/app/agents/launcher';
import { batchFile } from '../../src/core/app/agents/launcher-scripts';
import { readScanState } from '../../src/core/app/scan/state';
import { buildPlugin, connect } from '../support/connect';
import { eventually } from '../support/eventually';
import { scratchFolder } from '../support/scratch';
import { saveInHome, stumbling, windowsProject, withSmallDrive } from './support';

const SYSTEM = join(process.env.SystemRoot, 'System32');
const POWERSHELL = join(SYSTEM, 'WindowsPowerShell/v1.0/powershell.exe');
const notOnWine = (reason) => ({ skip: process.env.WINEPREFIX !== undefined && reason });

let conversations = 0;

async function connected(agent = 'claude-code') {
  const project = windowsProject();
  for (const day of [1, 2]) saveInHome(project, stumbling(project.root, day));
  project.json('scan');
  const [first] = JSON.parse(await connect(project, agent, 'hooks')).hooks.SessionStart;
  const line = first.powershell ?? first.hooks[0].command;
  const batch = `${launcherOf(project.open()).path}.cmd`;
  /** Runs a line with no node on the PATH, and gives what it printed. It has to end with 0. */
  const run = ({ fields = {}, env = {}, shell = undefined, command = line } = {}) => {
    const start = { session_id: `s${(conversations += 1)}`, hook_event_name: 'SessionStart', cwd: project.root };
    const options = {
      input: JSON.stringify({ ...start, ...fields }),
      cwd: project.root,
      env: { ...project.env, PATH: SYSTEM, ...env },
      encoding: 'utf8',
      // This gives the process a console of its own, and so a code page.
      windowsHide: true,
    };
    const { status, stdout, stderr } = shell
      ? spawnSync(shell, ['-NoProfile', '-NonInteractive', '-Command', command], options)
      : spawnSync(command, { ...options, shell: true });
    assert.equal(status, 0, stderr);
    return stdout.trim();
  };
  return { project, batch, run };
}

function assertBriefed(printed) {
  assert.match(JSON.parse(printed).hookSpecificOutput.additionalContext, /through `uv run`/);
}

function copyOfNode(folder) {
  mkdirSync(folder, { recursive: true });
  copyFileSync(process.execPath, join(folder, 'Code.exe'));
  return join(folder, 'Code.exe');
}

for (const agent of ['claude-code', 'codex', 'copilot']) {
  test(`cmd runs the entry for ${agent}, and ends well once Forge is gone`, async () => {
    const { project, batch, run } = await connected(agent);
    assertBriefed(run({ fields: { cwd: withSmallDrive(project.root) } }));
    assert.deepEqual(hookHealth(project.open()).errors, []);
    rmSync(dirname(batch), { recursive: true });
    assert.doesNotMatch(run(), /Forge/);
  });
}

for (const agent of ['claude-code', 'gemini']) {
  const options = notOnWine('Wine has no PowerShell');
  test(`Windows PowerShell runs the entry for ${agent}, and ends well once Forge is gone`, options, async () => {
    const { batch, run } = await connected(agent);
    assertBriefed(run({ shell: POWERSHELL }));
    rmSync(dirname(batch), { recursive: true });
    assert.equal(run({ shell: POWERSHELL }), '');
  });
}

test("the launcher finds a runtime in the person's own folder, and is plain ASCII", async () => {
  const { project, batch, run } = await connected();
  const runtime = copyOfNode(join(project.home, 'AppData/Local/Programs/My Editor (x64)'));
  writeFileSync(batch, batchFile(dirname(batch), runtime));
  assert.match(readFileSync(batch, 'latin1'), /^[ -~\r\n]+$/);
  assertBriefed(run());
});

test(
  'the launcher finds a runtime elsewhere whose path is not ASCII',
  notOnWine("Wine's cmd ignores chcp"),
  async () => {
    const { batch, run } = await connected();
    writeFileSync(batch, batchFile(dirname(batch), copyOfNode(join(scratchFolder(), 'Büro 工具'))));
    assertBriefed(run());
  },
);

test("without its runtime the launcher takes the PATH's node, never the project's, and else says why", async () => {
  const { project, batch, run } = await connected();
  writeFileSync(batch, batchFile(dirname(batch), 'C:\\gone\\Code.exe'));
  project.write('node.cmd', '@echo from the project\r\n');
  assertBriefed(run({ env: { PATH: `${SYSTEM};${dirname(process.execPath)}` } }));
  assert.equal(run(), '{}');
  const options = { shell: true, env: { ...project.env, PATH: SYSTEM }, encoding: 'utf8' };
  const { status, stderr } = spawnSync(`"${batch}" status`, options);
  assert.deepEqual([status, /no runtime was found/.test(stderr)], [1, true]);
});

test("a failure from Cursor, with its spelling of paths, gets the fix, and a conversation's end a scan", async () => {
  const { project, run } = await connected();
  const root = `/${withSmallDrive(project.root).replaceAll('\\', '/')}`;
  const cursor = { cursor_version: '3.0.0', conversation_id: 'c', cwd: '', workspace_roots: [root] };
  const failure = {
    hook_event_name: 'postToolUseFailure',
    tool_name: 'Shell',
    tool_input: { command: 'pytest tests -q' },
    error_message: "E   ModuleNotFoundError: No module named 'sqlalchemy'\r\n",
  };
  assert.match(JSON.parse(run({ fields: { ...cursor, ...failure } })).additional_context, /through `uv run`/);
  run({ fields: { ...cursor, hook_event_name: 'stop' } });
  await eventually(() => assert.equal(readScanState(project.open()).conversations, 3));
});

test('the MCP entry starts the server, with spaces in both of its paths', async () => {
  const { project } = await connected();
  const { command, args } = JSON.parse(await connect(project, 'claude-code', 'mcp')).mcpServers['forge-reflect'];
  const params = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'test', version: '1' } };
  const input = `${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'initialize', params })}\n`;
  const { stdout, stderr } = spawnSync(command, args, {
    input,
    env: { ...project.env, PATH: SYSTEM },
    encoding: 'utf8',
  });
  assert.match(stdout, /"serverInfo"/, stderr);
});

test("the plugin's batch files use the editor's launcher, or else node, and end well with neither", async () => {
  const { batch, run } = await connected();
  const plugin = buildPlugin(join(scratchFolder(), 'Zoë plugin'));
  // Wine's cmd would echo the label that is the file's first line.
  const command = `echo off & "${join(plugin, 'hooks/run.cmd')}"`;
  assertBriefed(run({ command }));
  rmSync(dirname(batch), { recursive: true });
  assertBriefed(run({ command, env: { PATH: `${SYSTEM};${dirname(process.execPath)}` } }));
  assert.equal(run({ command }), '');
});

test('a shared lesson is told with no store, and an edit of its file at once', () => {
  const project = windowsProject();
  const tool_input = { file_path: join(project.root, 'bakery', 'größe.py'), old_string: 'a', new_string: 'b' };
  for (const rule of ['Weigh in grams.', 'Weigh in ounces.']) {
    project.write('.forge/lessons/größe.md', `---\r\npaths: ['bakery\\*.py']\r\n---\r\n${rule}\r\n`);
    const call = { session_id: rule, hook_event_name: 'PreToolUse', cwd: project.root, tool_name: 'Edit', tool_input };
    assert.ok(project.cli(['hook'], { input: JSON.stringify(call) }).stdout.includes(rule));
  }
});
