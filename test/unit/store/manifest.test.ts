import assert from 'node:assert/strict';
import { appendFileSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { decideOnLesson } from '../../../src/core/app/lessons';
import { declared } from '../../../src/core/store/manifest';
import { contentsOf } from '../../support/contents';
import { sampleProject } from '../../support/sample';
import { writeFile } from '../../support/scratch';

test('without its derived files, a scan gives the same lessons, ids and decisions', async () => {
  const project = sampleProject();
  const store = project.open().store.root;
  project.json('scan');
  // As if an earlier scan, of fewer conversations, had known a lesson by another key.
  const { id } = project.json('lessons').find(({ source }) => source === 'transcript');
  const mined = join(store, 'lessons/mined.jsonl');
  writeFile(mined, readFileSync(mined, 'utf8').replace(id, 'mine-0123456789ab'));
  project.json('scan');
  await decideOnLesson({ project: project.open() }, { lessonId: 'mine-0123456789ab', decision: 'dismissed' });
  project.json('reflect', project.json('episodes')[0].id, '--auto');
  project.json('scan');
  const known = () => [project.json('lessons', '--all'), project.json('proposals', '--all'), project.json('episodes')];
  const before = known();
  assert.equal(before[0].find((lesson) => lesson.id === 'mine-0123456789ab').status, 'dismissed');

  const names = Object.keys(contentsOf(store));
  assert.deepEqual(
    names.filter((name) => !declared(name)),
    [],
  );
  const derived = names.filter((name) => declared(name).class === 'derived');
  assert.ok(derived.includes('lessons/mined.jsonl') && derived.includes('conversations/index.json'));
  for (const name of derived) rmSync(join(store, name));
  rmSync(project.transcripts, { recursive: true });
  project.json('scan');
  assert.deepEqual(known(), before);
});

test('check names a damaged line in any log of the manifest', () => {
  const project = sampleProject();
  project.json('scan');
  const names = ['history/discards.jsonl', 'lessons/ids.jsonl', 'proposals/drained.jsonl'];
  const files = names.map((name) => project.open().store.path(name));
  for (const file of files) appendFileSync(file, '{"cut\n');
  const errors = JSON.parse(project.cli(['check', '--json']).stdout).filter(({ level }) => level === 'error');
  assert.deepEqual(errors.map(({ file }) => file).sort(), files);
});
