import assert from 'node:assert/strict';
import { test } from 'node:test';
import { addLandmine, briefFor, decideOnLesson, readLessons, runAgentTool } from '../../../src/core/app';
import { scratchProject } from '../../support/scratch';

const NOTE = { title: 'Seeding twice duplicates the admin', rule: 'Reset the database first.', paths: ['seed.py'] };
const DEAD_END = { title: 'Seeding in parallel', tried: 'Four workers', reason: 'They deadlock', files: ['seed.py'] };

function started() {
  const project = scratchProject();
  const context = () => ({ project: project.open() });
  const standing = () => [
    readLessons(project.open()).map(({ status }) => status),
    briefFor(context(), { files: ['seed.py'] }).warnings.length,
  ];
  return {
    context,
    standing,
    record: () => runAgentTool(context(), { name: 'forge_record_dead_end', input: DEAD_END }),
  };
}

for (const decision of ['resolved', 'dismissed']) {
  test(`a person who adds a ${decision} landmine again reopens it`, async () => {
    const { context, standing } = started();
    const lessonId = await addLandmine(context(), NOTE);
    await decideOnLesson(context(), { lessonId, decision });
    assert.deepEqual(standing(), [[decision], 0]);
    assert.equal(await addLandmine(context(), NOTE), lessonId);
    assert.deepEqual(standing(), [['active'], 1]);
  });

  test(`an agent that records a ${decision} dead end again changes nothing, and is told so`, async () => {
    const { context, standing, record } = started();
    await record();
    const [{ id: lessonId }] = readLessons(context().project);
    await decideOnLesson(context(), { lessonId, decision: 'seen' });
    assert.equal(await record(), `Already recorded as ${lessonId}, and a person has seen it.`);
    await decideOnLesson(context(), { lessonId, decision });
    assert.match(await record(), new RegExp(`^Already recorded as ${lessonId}, which a person has ${decision}\\.`));
    assert.deepEqual(standing(), [[decision], 0]);
  });
}

test("a person who adds the words of an agent's unread record has read them", async () => {
  const { context, standing, record } = started();
  await record();
  assert.deepEqual(standing(), [['active'], 0]);
  const [{ title, rule, paths }] = readLessons(context().project);
  await addLandmine(context(), { title, rule, paths });
  assert.deepEqual(standing(), [['active'], 1]);
});
