import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { version } from '../../../package.json';
import { hookHealth } from '../../../src/core/app/agents/health';
import { launcherPath } from '../../../src/core/app/agents/launcher';
import { isOutdated, launcherStamp } from '../../../src/core/app/agents/stamp';
import { draftConnection } from '../../../src/core/app/proposals/connections';
import { publish } from '../../../src/core/app/publish';
import { recordLandmine } from '../../../src/core/learn/recorded';
import { CONNECTIONS } from '../../../src/core/proposals/sources/connections/connections';
import { connect } from '../../support/connect';
import { scratchFolder, scratchProject } from '../../support/scratch';

const PATHS = { launcher: "/home/a b's/bin/forge-reflect", root: '/work/shop' };
const [CLAUDE] = CONNECTIONS;

test('every entry is added once, and its removal leaves no file behind', () => {
  for (const { entry, file } of CONNECTIONS) {
    const added = entry.add(null, file, PATHS);
    assert.equal(entry.add(added, file, PATHS), added, file);
    assert.equal(entry.remove(added, file), null, file);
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
    ['./greet', "'/home/a b'\\''s/bin/forge-reflect' hook --agent claude-code || true"],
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
      assert.equal(entry.remove(after, 'f'), before);
    }),
    { seed: 6 },
  );
});

test('settings that cannot be read are named with their line, and never rewritten', () => {
  const project = scratchProject();
  project.write(CLAUDE.file, '{\n  "hooks": {\n  oops\n}');
  assert.throws(() => draftConnection(project.open(), CLAUDE, true), /settings\.local\.json:3: not valid JSON/);
});

test('the hook runs from a home with spaces, with no node on the PATH, and after its runtime is gone', async () => {
  const project = scratchProject({ home: join(scratchFolder(), "Dev's home") });
  await recordLandmine(project.open(), { title: 'Mind the gap', recordedBy: 'person' });
  await publish(project.open());
  const { command } = JSON.parse(await connect(project, 'claude-code', 'hooks')).hooks.SessionStart[0].hooks[0];
  assert.deepEqual(
    hookHealth(project.open()).connected.map(({ agent, via }) => [agent, via]),
    [['claude-code', 'hooks']],
  );
  let calls = 0;
  const run = (PATH) => {
    const input = JSON.stringify({
      session_id: `s${(calls += 1)}`,
      hook_event_name: 'SessionStart',
      cwd: project.root,
    });
    const { status, stdout } = spawnSync('/bin/sh', ['-c', command], { input, env: { PATH }, encoding: 'utf8' });
    assert.equal(status, 0);
    return stdout;
  };
  const nowhere = scratchFolder();
  assert.match(run(nowhere), /Mind the gap/);

  const launcher = launcherPath(project.open());
  writeFileSync(launcher, readFileSync(launcher, 'utf8').replace(process.execPath, '/gone/editor'));
  assert.match(run(dirname(process.execPath)), /Mind the gap/);
  assert.equal(run(nowhere), '');
  rmSync(launcher);
  assert.equal(run(nowhere), '');
});

test('a launcher is replaced after an update, unless a newer Forge wrote it', () => {
  const stamps = [launcherStamp(), `${version}\nanother build\n`, '0.0.1\nx\n', '10.0.0\nx\n'];
  assert.deepEqual(stamps.map(isOutdated), [false, true, true, false]);
});
