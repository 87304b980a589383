import assert from 'node:assert/strict';
import test from 'node:test';
import { agentsReached, proposeConnection } from '../../../src/core/app';
import { skipsUv } from '../audit/support';
import { hook } from '../delivery/support';
import { shop } from './support';

const HOOKS = 'Claude Code (hooks)';

async function scanned() {
  const project = shop();
  project.talk(3, skipsUv);
  await project.scan();
  return {
    ...project,
    claude: () => agentsReached(project.open())[0],
    connect: async (label, connect = true) =>
      project.approve((await proposeConnection(project.context(), { label, connect })).id),
    start: (session) => hook(project, session, 'SessionStart', { source: 'startup' }),
  };
}

test('a connection counts as working only once its hooks call, and says what they told', async () => {
  const project = await scanned();
  assert.deepEqual([project.claude().standing, project.claude().conversations], ['absent', 3]);
  await project.connect('Claude Code (MCP server)');
  assert.deepEqual([project.claude().standing, project.claude().canAsk], ['absent', true]);
  await project.connect(HOOKS);
  assert.equal(project.claude().standing, 'waiting');

  project.start('one');
  project.start('two');
  const { standing, told } = project.claude();
  assert.deepEqual([standing, told.lessons, told.conversations], ['calling', 1, 2]);
  await project.connect(HOOKS, false);
  assert.equal(project.claude().standing, 'absent');
});

test('an agent that works without calling is not taken for connected', async () => {
  const project = await scanned();
  await project.connect(HOOKS);
  project.start('one');
  // Its first record is written a moment after the hook has run.
  project.talk(1, skipsUv, 0);
  await project.scan();
  assert.equal(project.claude().standing, 'calling');
  project.talk(1, skipsUv, -0.1);
  await project.scan();
  assert.equal(project.claude().standing, 'silent');
});

test("a plugin's hooks show by calling", async () => {
  const project = await scanned();
  project.start('one');
  assert.equal(project.claude().standing, 'calling');
});

test("one agent's calls say nothing of another's", async () => {
  const project = await scanned();
  hook(project, 'one', 'PreToolUse', { tool_name: 'Bash', tool_input: { command: 'ls' } });
  hook(project, 'two', 'PreToolUse', { tool_name: 'Bash', tool_input: { command: 'ls' } }, ['--agent', 'codex']);
  assert.deepEqual(
    agentsReached(project.open()).map(({ name, standing, told }) => [name, standing, told.lessons]),
    [
      ['Claude Code', 'calling', 0],
      ['Codex', 'calling', 0],
    ],
  );
});
