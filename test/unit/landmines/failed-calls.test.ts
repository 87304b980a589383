import assert from 'node:assert/strict';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { readInsights } from '../../../src/core/app';
import { describeFailedCalls, failedCallsOf } from '../../../src/core/learn';
import { conversationState } from '../../../src/extension/lessons/states';
import { contextOf } from '../../support/context';
import { conversation, shell } from '../../support/events';
import { scratchFolder, scratchProject, writeFile } from '../../support/scratch';
import { claude, jsonl } from '../transcripts/support';

const NO_SCRIPT = 'npm error Missing script: "lint"';

test('the page, Insights and inspect count the same calls, and `failures` stays what the agent reported', async () => {
  const project = scratchProject();
  const c = claude('talk', project.root);
  const records = [
    c.user('Check the shop'),
    c.bash('a', 'python app.py', 'Exit code 127\nbash: python: command not found', { error: true }),
    c.bash('b', 'npm run lint 2>&1 | tail -5', NO_SCRIPT),
    c.bash('c', 'pytest -q; echo done', 'bash: pytest: command not found\ndone'),
    c.bash('d', 'grep -r discount src', 'Exit code 1', { error: true }),
    c.bash('e', 'npm test | tail -1', 'Tests: 4 passed, 4 total'),
  ];
  const file = writeFile(join(scratchFolder(), 'talk.jsonl'), jsonl(records.flat()));
  project.json('scan', '--transcripts', dirname(file));

  const context = contextOf(project.open());
  const { facts, failed } = await conversationState(context, 'talk#a');
  assert.equal(facts.at(-1), '5 calls, 3 failed (2 shown only by their output)');
  assert.deepEqual(failed, [
    { id: 'a', shown: 'reported' },
    { id: 'b', shown: 'piped' },
    { id: 'c', shown: 'hidden' },
  ]);
  const { conversations } = await readInsights(context);
  assert.deepEqual(
    conversations.flatMap(({ frictions }) => frictions.map(({ ref }) => ref)),
    ['talk#a', 'talk#b', 'talk#c'],
  );
  const { failures, countedFailures } = project.json('inspect', file);
  assert.deepEqual([failures, countedFailures], [2, 3]);
  assert.match(project.cli(['inspect', file]).stdout, /5 tool calls, 3 failed \(2 shown only by their output\)\n/);
});

test('calls that failed alike are named as the one cause that Insights counts', () => {
  const twice = [
    shell('npm run lint', { status: 'failed', output: NO_SCRIPT }),
    shell('npm run lint 2>&1 | tail', { output: NO_SCRIPT }),
  ];
  assert.equal(
    describeFailedCalls(failedCallsOf(conversation(0, twice))),
    '2 failed (1 shown only by its output), from 1 cause',
  );
});
