// Agents that run an entry which was not written for them, or two entries at once.
import assert from 'node:assert/strict';
import { chmodSync, existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { readDeliveries } from '../../src/core/app/agents/deliveries';
import { hookHealth } from '../../src/core/app/agents/health';
import { buildPlugin, connect } from '../support/connect';
import { sampleProject } from '../support/sample';
import { scratchFolder } from '../support/scratch';
import { claude, clientNamed } from './clients';
import { startModel } from './model-server';

const BRIEFING = /notes on what has gone wrong/g;
const copilot = clientNamed('copilot-cli');
let model;

before(async () => (model = await startModel()));
after(() => model.close());

function scanned() {
  const project = sampleProject();
  project.json('scan');
  return project;
}

function told(project) {
  return readDeliveries(project.open()).map(({ agent, occasion, lessonId }) => `${agent} ${occasion} ${lessonId}`);
}

function assertToldOnce(project, agent) {
  const deliveries = told(project);
  assert.deepEqual(deliveries, [...new Set(deliveries)]);
  assert.deepEqual([...new Set(deliveries.map((each) => each.split(' ')[0]))], [agent]);
  assert.deepEqual(hookHealth(project.open()).errors, []);
}

test("Copilot CLI is answered through Claude Code's entry, and logged as itself", async () => {
  const project = scanned();
  await connect(project, 'claude-code', 'hooks');
  const requests = model.play([]);
  await copilot.run(project, model.url, 'Say hello');
  assert.equal(requests[0].match(BRIEFING).length, 1);
  assertToldOnce(project, 'copilot-cli');
});

test('with two entries, Copilot CLI gets each piece once: at the start, for a prompt, and in a subagent', async () => {
  const project = scanned();
  await connect(project, 'claude-code', 'hooks');
  await connect(project, 'copilot', 'hooks');
  const task = { agent_type: 'explore', name: 'look', description: 'Look', prompt: 'Look around' };
  const requests = model.play([{ tool: 'task', input: task }]);
  await copilot.run(project, model.url, 'Cache the prices in bakery/pricing.py');
  assert.equal(requests[0].match(BRIEFING).length, 1);
  assert.equal(requests[0].match(/notes that bear on this request/g).length, 1);
  assert.doesNotMatch(requests[1], /Cache the prices in/, "the second request is the subagent's");
  assert.equal(requests[1].match(BRIEFING).length, 1);
});

test('the plugin installs from its folder, and serves a project that has no entry', async () => {
  const project = scanned();
  const folder = buildPlugin(join(scratchFolder(), "Zoë's plugin"));
  assert.match(await claude(project, ['plugin', 'validate', folder], model.url), /Validation passed\s*$/);
  await claude(project, ['plugin', 'marketplace', 'add', folder], model.url);
  await claude(project, ['plugin', 'install', 'forge-reflect@forge-reflect'], model.url);
  const client = clientNamed('claude-code');
  const tool = 'mcp__plugin_forge-reflect_forge-reflect__forge_search_lessons';
  // A client does not wait for a server that is slow to start.
  const search = (request) =>
    JSON.stringify(request).includes(tool) ? { tool, input: { query: 'sqlalchemy' } } : client.shell('sleep 1');
  const requests = model.play(Array(15).fill(search), /"tool_result"[^}]*sqlalchemy/);
  await client.run(project, model.url, 'Say hello');
  assert.equal(requests[0].match(BRIEFING).length, 1);
  assert.match(requests[0], /forge-reflect:forge: Turns this project's repeated mistakes/);
  assert.match(requests.at(-1), /"tool_result"[^}]*sqlalchemy/);
  assertToldOnce(project, 'claude-code');

  await connect(project, 'claude-code', 'hooks');
  const again = model.play([]);
  await client.run(project, model.url, 'Say hello again');
  assert.equal(again[0].match(BRIEFING).length, 1, 'the plugin and the entry give one briefing');
});

test('Copilot CLI runs the plugin too, and its calls go on when the plugin has lost its programs', async () => {
  const project = scanned();
  const folder = buildPlugin(join(scratchFolder(), 'the plugin'));
  const requests = model.play([]);
  await copilot.run(project, model.url, 'Say hello', ['--plugin-dir', folder]);
  assert.equal(requests[0].match(BRIEFING).length, 1);
  assertToldOnce(project, 'copilot-cli');

  for (const part of ['programs', 'hooks/run.cmd']) rmSync(join(folder, part), { recursive: true });
  model.play([copilot.shell('touch ran')]);
  await copilot.run(project, model.url, 'Carry on', ['--plugin-dir', folder]);
  assert.ok(existsSync(join(project.root, 'ran')));
});

test("in a worktree, Codex runs the main checkout's hooks if there is a .codex folder, just as status says", async () => {
  const project = scanned();
  await connect(project, 'codex', 'hooks');
  const root = join(scratchFolder(), 'side');
  project.git(['worktree', 'add', '--quiet', root]);
  const briefings = async () => {
    const requests = model.play([]);
    await clientNamed('codex').run({ ...project, root, trusted: project.root }, model.url, 'Say hello');
    return requests[0].match(BRIEFING)?.length ?? 0;
  };
  const seen = async () => [await briefings(), hookHealth(project.open({ folder: root })).connected.length];
  assert.deepEqual(await seen(), [0, 0]);
  mkdirSync(join(root, '.codex'));
  assert.deepEqual(await seen(), [1, 1]);
  renameSync(join(project.root, '.codex/hooks.json'), join(root, '.codex/hooks.json'));
  assert.deepEqual(await seen(), [0, 0]);
});

test("a failure inside one of Codex's scripts gets its fix, also when it is slow", async () => {
  const project = scanned();
  await connect(project, 'codex', 'hooks');
  project.write('.codex/config.toml', '[features]\ncode_mode = true\ncode_mode_only = true\n');
  // The rule is loaded, so the start does not tell it.
  project.write(
    'AGENTS.md',
    project
      .json('lessons')
      .map(({ rule }) => `- ${rule}\n`)
      .join(''),
  );
  const failing = (seconds) => `sleep ${seconds}; echo "E   ModuleNotFoundError: No module named 'sqlalchemy'"; exit 4`;
  const cmd = 'PATH=bin:$PATH pytest tests -q';
  const source = `// @exec: {"yield_time_ms": 1000}\ntext(await tools.exec_command(${JSON.stringify({ cmd })}))`;
  const wait = ({ input }) => {
    const cell_id = /running with cell ID (\w+)/.exec(JSON.stringify(input))?.[1];
    return cell_id && { tool: 'wait', input: { cell_id, yield_time_ms: 30_000 } };
  };
  for (const seconds of [0, 3]) {
    chmodSync(project.write('bin/pytest', `#!/bin/sh\n${failing(seconds)}\n`), 0o755);
    const requests = model.play([{ tool: 'exec', input: source }, wait]);
    await clientNamed('codex').run(project, model.url, 'Say hello');
    assert.match(requests.at(-1), /Forge has seen that failure before[^"]*uv run/, `after ${seconds} s`);
  }
});
