import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { version } from '../../../package.json';
import { isOutdated, launcherStamp } from '../../../src/core/app/agents/stamp';
import { draftConnection } from '../../../src/core/app/proposals/connections';
import { CONNECTIONS } from '../../../src/core/proposals/sources/connections/connections';
import { connect } from '../../support/connect';
import { scratchFolder, scratchProject } from '../../support/scratch';
import { approve, submit } from '../proposals/support';

const PATHS = { launcher: { path: "/home/a b's/bin/forge-reflect", isWindows: false }, root: '/work/shop' };
const WINDOWS = { launcher: { path: 'C:\\Users\\Zoë $M\\bin\\forge-reflect', isWindows: true }, root: 'C:\\shop' };
const [CLAUDE] = CONNECTIONS;

test('every entry is added once, and its removal leaves no file behind', () => {
  for (const { entry, file } of CONNECTIONS) {
    for (const paths of [PATHS, WINDOWS]) {
      const added = entry.add(null, file, paths);
      assert.equal(entry.add(added, file, paths), added, file);
      assert.equal(entry.remove(added, file), null, file);
    }
  }
});

test('comments, indentation and other hooks survive connecting and disconnecting', () => {
  const before = `{
\t// Ours.
\t"permissions": { "allow": ["Bash(ls)"] },
\t"hooks": {
\t\t"SessionStart": [
\t\t\t{
\t\t\t\t"hooks": [{ "type": "command", "command": "./greet" }]
\t\t\t}
\t\t]
\t}
}
`;
  const after = CLAUDE.entry.add(before, 'settings.json', PATHS);
  assert.deepEqual(
    parse(after).hooks.SessionStart.map((group) => group.hooks[0].command),
    [
      './greet',
      `/bin/sh -c '"$0" "$@" 2>/dev/null || echo {}' /home/"a b's"/bin/forge-reflect hook --agent claude-code`,
    ],
  );
  assert.equal(CLAUDE.entry.remove(after, 'settings.json'), before);

  const toml = CONNECTIONS.find(({ file }) => file.endsWith('.toml')).entry;
  const config = '# Ours.\nmodel = "m"\n\n[mcp_servers.other]\ncommand = "x"\n';
  assert.equal(
    toml.remove(`${toml.add(config, 'c.toml', PATHS)}\n[later]\na = 1\n`, 'c.toml'),
    `${config}\n[later]\na = 1\n`,
  );
});

test('whatever the settings hold and however they are laid out, disconnecting gives them back', () => {
  const group = fc.record({ hooks: fc.array(fc.record({ command: fc.string() }), { minLength: 1, maxLength: 2 }) });
  const events = fc.constantFrom('SessionStart', 'PreToolUse', 'Stop');
  const settings = fc.record(
    {
      model: fc.string(),
      hooks: fc.dictionary(events, fc.array(group, { minLength: 1, maxLength: 2 }), { minKeys: 1 }),
      mcpServers: fc.dictionary(fc.constantFrom('a', 'b'), fc.string(), { minKeys: 1 }),
    },
    { requiredKeys: ['model'] },
  );
  const entries = fc.constantFrom(
    ...CONNECTIONS.filter(({ file }) => file.endsWith('.json')).map(({ entry }) => entry),
  );
  fc.assert(
    fc.property(settings, fc.constantFrom(0, 2, 4, '\t'), entries, (value, indent, entry) => {
      const before = JSON.stringify(value, null, indent);
      const after = entry.add(before, 'f', PATHS);
      assert.match(JSON.stringify(JSON.parse(after)), /forge-reflect/);
      assert.equal(entry.remove(after, 'f', before), before);
    }),
    { seed: 6 },
  );
});

test('settings that cannot be read are named with their line, and never rewritten', () => {
  const project = scratchProject();
  project.write(CLAUDE.file, '{\n  "hooks": {\n  oops\n}');
  assert.throws(() => draftConnection(project.open(), CLAUDE, true), /settings\.local\.json:3: not valid JSON/);
});

test("Gemini's hooks and server share a file, and each comes and goes alone", async () => {
  const project = scratchProject();
  const [hooks, server] = CONNECTIONS.filter(({ agent }) => agent === 'gemini');
  const draft = (connection, on) => submit(project.open(), draftConnection(project.open(), connection, on));
  const keys = () => Object.keys(JSON.parse(project.read(hooks.file)));
  // Both are drafted against a file that does not exist.
  const both = [await draft(hooks, true), await draft(server, true)];
  for (const each of both) await approve(project.open(), each);
  assert.deepEqual(keys(), ['hooks', 'mcpServers']);
  await approve(project.open(), await draft(hooks, false));
  assert.deepEqual(keys(), ['mcpServers']);
  await approve(project.open(), await draft(server, false));
  assert.equal(existsSync(join(project.root, hooks.file)), false);
});

test("Gemini's list of disabled hooks, and the hooks in Cursor's file, stay as they are", () => {
  for (const [agent, before] of [
    ['gemini', '{ "hooks": { "enabled": true, "disabled": ["lint"] } }'],
    ['cursor', '{ "version": 1, "hooks": { "stop": [{ "command": "./notify" }] } }'],
    ['cursor', '{ "hooks": {} }'],
  ]) {
    const { entry } = CONNECTIONS.find((each) => each.agent === agent);
    const after = entry.add(before, 'f', PATHS);
    assert.equal(JSON.parse(after).version, agent === 'cursor' ? 1 : undefined);
    assert.equal(entry.remove(after, 'f', before), before);
  }
});

test("the first release's entry is reported, and connecting again replaces it", async () => {
  for (const launcher of ['/home/dev/.forge-reflect/bin/forge-reflect', "'C:/Users/O'\\''Neil/bin/forge-reflect'"]) {
    const project = scratchProject();
    const hook = { type: 'command', command: `${launcher} hook --agent claude-code || true`, timeout: 3 };
    project.write(CLAUDE.file, JSON.stringify({ hooks: { SessionStart: [{ hooks: [hook] }] } }));
    assert.match(project.cli(['status']).stdout, /Needs an update.*settings\.local\.json\. Connect it again/);
    const { hooks } = JSON.parse(await connect(project, 'claude-code', 'hooks'));
    assert.equal(hooks.SessionStart.length, 1);
    assert.deepEqual(
      project.json('status').hooks.connected.map(({ label, outdated }) => [label, outdated]),
      [['Claude Code (hooks)', false]],
    );
  }
});

test("in a worktree, Codex's hooks are refused with the way to connect them", () => {
  const project = scratchProject();
  project.commit('Start');
  const folder = join(scratchFolder(), 'side');
  project.git(['worktree', 'add', '--quiet', folder]);
  const codex = CONNECTIONS.find(({ agent }) => agent === 'codex');
  assert.throws(
    () => draftConnection(project.open({ folder }), codex, true),
    ({ message }) => message.includes(`not from a worktree. Open ${project.root} and connect it there`),
  );
  assert.match(draftConnection(project.open(), codex, true).rationale, /trusted the project.*`\/hooks`/);
  assert.ok(draftConnection(project.open({ folder }), CLAUDE, true));
});

test('a launcher is replaced after an update, unless a newer Forge wrote it', () => {
  const stamps = [launcherStamp(), `${version}\nanother build\n`, '0.0.1\nx\n', '10.0.0\nx\n'];
  assert.deepEqual(stamps.map(isOutdated), [false, true, true, false]);
});
