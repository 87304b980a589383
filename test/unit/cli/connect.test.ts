import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { test } from 'node:test';
import { sampleProject } from '../../support/sample';
import { scratchProject } from '../../support/scratch';
import { NEEDS_TERMINAL, atTerminal } from '../../support/terminal';
import { treeOf } from '../proposals/support';

const SETTINGS = '.claude/settings.local.json';

test(
  'a hook that was approved at a terminal answers, on a machine that never had the editor',
  NEEDS_TERMINAL,
  async () => {
    const project = sampleProject();
    const own = '{\n  "model": "mine"\n}\n';
    project.write(SETTINGS, own);
    project.json('scan');
    const session = atTerminal(project, ['connect', 'claude']);
    assert.match(await session.answer('a'), /Connect Claude Code \(hooks\)[^]*\n\+.*SessionStart/);
    assert.match(await session.answer('s'), /MCP server/);
    await session.answer('q');
    assert.equal((await session.ended()).status, 0);

    const [{ command }] = JSON.parse(project.read(SETTINGS)).hooks.SessionStart[0].hooks;
    const input = JSON.stringify({
      session_id: 's',
      cwd: project.root,
      hook_event_name: 'SessionStart',
      source: 'startup',
    });
    const { stdout } = spawnSync('sh', ['-c', command], {
      cwd: project.root,
      env: project.env,
      input,
      encoding: 'utf8',
    });
    assert.match(JSON.parse(stdout).hookSpecificOutput.additionalContext, /uv run/);
    assert.match(
      project.cli(['connect']).stdout,
      /claude-code +hooks +\S+ +connected\n[^]*claude-code +mcp +\S+ +not connected/,
    );
    assert.deepEqual(
      project.json('disconnect').map(({ file }) => file),
      [SETTINGS],
    );

    const removal = atTerminal(project, ['connect', 'claude-code', '--remove']);
    assert.match(await removal.answer('a'), /Disconnect Claude Code \(hooks\)/);
    await removal.ended();
    assert.equal(project.read(SETTINGS), own);
  },
);

test("two entries in one agent's file are approved one after the other", NEEDS_TERMINAL, async () => {
  const project = scratchProject();
  const session = atTerminal(project, ['connect', 'Gemini CLI']);
  await session.answer('a');
  await session.answer('a');
  assert.match((await session.ended()).text, /2 applied[^]*until you run "scan"/);
  assert.deepEqual(Object.keys(JSON.parse(project.read('.gemini/settings.json'))).sort(), ['hooks', 'mcpServers']);
});

test('without a terminal it only drafts, and says to run review', () => {
  const project = scratchProject();
  const [{ proposal, file }, ...others] = project.json('connect', 'codex', '--via', 'hooks');
  assert.deepEqual([proposal.status, file, others], ['pending', '.codex/hooks.json', []]);
  assert.ok(project.cli(['connect', 'codex', '--via', 'hooks']).stdout.includes(`Run "review ${proposal.id}"`));
  assert.deepEqual(treeOf(project.root), {});
  assert.match(project.cli(['disconnect', 'cursor']).stdout, /already gone/);
});

test('an unknown agent or way is a wrong call, and a broken settings file costs only its own entry', () => {
  const project = scratchProject();
  const calls = [
    [['emacs'], /It connects claude-code, codex/],
    [['co'], /codex or copilot/],
    [['copilot-cli', '--via', 'mcp'], /only hooks/],
    [['codex', '--via', 'post'], /hooks, mcp, skill/],
  ];
  for (const [args, message] of calls) {
    const { status, stderr } = project.cli(['connect', ...args]);
    assert.deepEqual([status, message.test(stderr)], [2, true], stderr);
  }
  assert.equal(existsSync(project.open().home.root), false);

  project.write(SETTINGS, '{ "hooks": ');
  const { status, stdout } = project.cli(['connect', 'claude', '--json']);
  const [hooks, ...rest] = JSON.parse(stdout);
  assert.deepEqual([status, rest.map(({ proposal }) => proposal.status)], [1, ['pending', 'pending']]);
  assert.match(hooks.error, /settings\.local\.json/);
});

test("a command renews an older release's launcher, and leaves a newer one's alone", () => {
  const project = scratchProject();
  project.json('connect', 'cursor');
  const { home } = project.open();
  for (const [release, isKept] of [
    ['999.0.0', true],
    ['0.0.0', false],
  ]) {
    home.writeText('bin/stamp.txt', `${release}\n`);
    home.writeText('bin/programs/hook.js', 'other');
    project.json('lessons');
    assert.equal(home.readText('bin/programs/hook.js') === 'other', isKept, release);
  }
});
