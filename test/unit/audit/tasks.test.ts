import assert from 'node:assert/strict';
import { test } from 'node:test';
import { handOverTask, listTasks } from '../../../src/core/app/audit/tasks';
import { audited, manifest, pending } from './support';

const unformatted = (talk) =>
  talk
    .edit('cart.py')
    .shell('black --check .', 'would reformat cart.py', 1)
    .shell('black .', 'reformatted cart.py')
    .shell('black --check .', 'All done!');

test('a formatter, a broken configuration and a permission each give a task with its evidence', async () => {
  const project = audited({ 'pyproject.toml': '[tool.black]\n', plotrc: 'colour: #fff\n' });
  project.talk(4, unformatted);
  project.talk(4, (talk) => talk.shell('python draw.py', "Warning: bad value in file 'plotrc', line 1\nsaved"), 50);
  project.talk(
    4,
    (talk) => talk.call('Bash', { command: 'docker compose up' }, 'This command requires approval', true),
    40,
  );
  const [rule] = pending(await project.scan());
  const tasks = project.json('tasks');
  assert.deepEqual(tasks.map(({ kind }) => kind).sort(), ['config', 'hook', 'permission']);
  const { prompt } = tasks.find(({ kind }) => kind === 'hook');
  assert.match(
    prompt,
    /^Add a hook that runs `black \.` after an agent edits a file.*\n\nAgents ran into this in 4 conversations.*\n\n- Failed: “black --check \. → would reformat cart\.py”/,
  );
  assert.match(rule.notes.join(), /A rule only works around this/);
});

test('once a missing script is added, the scorecard of its task shows that the mistake stopped', async () => {
  const project = audited({ 'package.json': manifest({ test: 'vitest' }), 'tsconfig.json': 'typescript' });
  project.talk(3, (talk) =>
    talk.shell('npm run typecheck', 'npm error Missing script: "typecheck"', 1).shell('npx tsc --noEmit', 'ok'),
  );
  await project.scan();
  const [{ lessonId, text, score }] = listTasks(project.context());
  assert.deepEqual(
    [text, score],
    ['Add a `typecheck` script, since agents keep calling it. What works today is `npx tsc --noEmit`.', undefined],
  );

  await handOverTask(project.context({ now: () => new Date(Date.now() - 30 * 86_400_000) }), lessonId);
  project.commit('Add it', { 'package.json': manifest({ test: 'vitest', typecheck: 'tsc' }) });
  project.talk(2, (talk) => talk.shell('npm run typecheck', 'ok'), 20);
  await project.scan();
  assert.equal(
    listTasks(project.context())[0].score.summary,
    'It happened in 3 of 3 conversations before the task. It has stopped: 0 of 2 conversations since.',
  );
});

test('no task adds a script that exists under another name, or allows a risky command', async () => {
  const project = audited({ 'package.json': manifest({ typecheck: 'tsc' }) });
  project.talk(4, (talk) =>
    talk
      .shell('npm run type-check', 'npm error Missing script: "type-check"', 1)
      .shell('npm run typecheck', 'ok')
      .call('Bash', { command: 'git push --force origin main' }, 'This command requires approval', true),
  );
  await project.scan();
  assert.deepEqual(
    [project.json('lessons').filter(({ kind }) => kind === 'landmine').length, project.json('tasks')],
    [2, []],
  );
});
