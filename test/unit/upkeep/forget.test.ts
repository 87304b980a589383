import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { contentsOf } from '../../support/contents';
import { sampleProject } from '../../support/sample';
import { scratchFolder, writeFile } from '../../support/scratch';

const filesHolding = (folder, text) =>
  Object.entries(contentsOf(folder)).flatMap(([path, content]) => (content.toLowerCase().includes(text) ? path : []));

test('a forgotten conversation leaves no word behind, and no scan brings it back', () => {
  const project = sampleProject();
  const secret = project
    .converse('secret')
    .prompt('Price the Zanzibar contract')
    .shell('pytest tests/zanzibar -q', "E   ModuleNotFoundError: No module named 'sqlalchemy'", 4)
    .shell('uv run pytest tests/zanzibar -q', '2 passed')
    .edit('bakery/zanzibar.py');
  const transcript = secret.save(project.transcripts);
  project.json('scan');
  project.json('reflect', project.json('episodes')[0].id, '--auto');
  const home = join(project.home, '.forge-reflect');
  assert.notDeepEqual(filesHolding(home, 'zanzibar'), []);
  assert.equal(project.json('lessons')[0].occurrences, 7);

  project.json('forget', secret.id);
  assert.deepEqual(filesHolding(home, 'zanzibar'), []);
  secret.prompt('More on Zanzibar').save(project.transcripts);
  assert.equal(project.json('scan').conversations, 9);
  assert.equal(project.json('lessons')[0].occurrences, 6);
  assert.ok(existsSync(transcript));
});

test("forgetting the project leaves tombstones, and the memory folder's other files", () => {
  const project = sampleProject();
  const store = scratchFolder();
  writeFile(join(store, 'MEMORY.md'), 'Mine.');
  project.json('scan', '--store', store);
  project.json('reflect', project.json('episodes', '--store', store)[0].id, '--auto', '--store', store);

  assert.deepEqual(project.json('forget', '--project', '--store', store), { conversations: 9 });
  assert.deepEqual(Object.keys(contentsOf(store)), [
    'MEMORY.md',
    'changed',
    'conversations/forgotten.jsonl',
    'conversations/index.json',
    'store.json',
  ]);
  assert.equal(project.json('status', '--store', store).scannedAt, null);
  assert.equal(project.json('scan', '--store', store).conversations, 0);
});

test('forget refuses a call that names nothing, both things, or an unknown conversation', () => {
  const project = sampleProject();
  for (const args of [[], ['abc', '--project'], ['abc']]) assert.equal(project.cli(['forget', ...args]).status, 2);
});
