import assert from 'node:assert/strict';
import { cpSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { addLandmine, decideOnLesson } from '../../../src/core/app/lessons';
import { readLessons } from '../../../src/core/learn/catalogue';
import { recordConfirmation } from '../../../src/core/learn/confirmations';
import { readProposals } from '../../../src/core/formats/queue/records';
import { contentsOf, filesHolding } from '../../support/contents';
import { addSecretConversation, sampleProject } from '../../support/sample';
import { scratchFolder, scratchProject, writeFile } from '../../support/scratch';

/** A scanned project, and an empty second store of it on a machine without the transcripts. */
function twoStores(project = sampleProject()) {
  project.json('scan');
  rmSync(project.transcripts, { recursive: true });
  const store = scratchFolder();
  return {
    project,
    source: project.open().store.root,
    store,
    here: (...args) => project.json(...args, '--store', store),
  };
}

const outline = (lessons) => lessons.map(({ id, rule, status, confidence }) => [id, rule, status, confidence]);

for (const when of ['before', 'after']) {
  test(`another Forge store gives its lessons and decisions ${when} the first scan`, async () => {
    const { project, source, store, here } = twoStores();
    const mined = join(source, 'lessons/mined.jsonl');
    const [first, second] = readLessons(project.open()).filter((lesson) => lesson.source === 'transcript');
    writeFile(mined, readFileSync(mined, 'utf8').replace(first.id, 'mine-0123456789ab'));
    await decideOnLesson({ project: project.open() }, { lessonId: 'mine-0123456789ab', decision: 'dismissed' });
    recordConfirmation(project.open(), second, 'Ask before you do this.');
    await addLandmine({ project: project.open() }, { title: 'The oven timer drifts' });
    const theirs = contentsOf(source);
    if (when === 'after') here('scan');

    const { imported, skipped } = here('import', source);
    assert.equal(imported.filter(({ kind }) => kind === 'conversation').length, 9);
    assert.deepEqual(
      skipped.filter(({ file }) => /cache|lessons|conversations/.test(file.slice(source.length))),
      [],
    );
    const expected = outline(project.json('lessons', '--all'));
    assert.deepEqual(outline(here('lessons', '--all')), expected);
    const borrowed = readLessons(project.open({ storePath: store })).filter(
      ({ imported, kind }) => imported && kind !== 'correction',
    );
    assert.deepEqual(borrowed.map(({ rule }) => rule).sort(), ['Ask before you do this.', 'The oven timer drifts']);

    here('scan');
    assert.deepEqual(here('import', source).imported, []);
    assert.deepEqual(outline(here('lessons', '--all')), expected);
    assert.deepEqual(contentsOf(source), theirs);
    assert.deepEqual(
      here('forget', '--project').left.filter(({ file }) => file.startsWith(store)),
      [],
    );
  });
}

test('lessons whose evidence did not come along are candidates', () => {
  const { project, source } = twoStores();
  rmSync(join(source, 'conversations'), { recursive: true });
  const other = scratchProject();
  other.json('import', source);
  const ids = (lessons) => lessons.map(({ id }) => id).sort();
  const lessons = other.json('lessons', '--all');
  assert.deepEqual(ids(lessons), ids(project.json('lessons', '--all')));
  assert.deepEqual([...new Set(lessons.map(({ confidence }) => confidence))], ['candidate']);
});

test('a conversation that was forgotten here does not come back with an import', () => {
  const project = sampleProject();
  const { secret } = addSecretConversation(project);
  const store = scratchFolder();
  project.json('scan', '--store', store);
  project.json('forget', secret.id, '--store', store);
  const { source } = twoStores(project);
  project.json('reflect', project.json('episodes').find(({ title }) => title.includes('Zanzibar')).id, '--auto');
  const { skipped } = project.json('import', source, '--store', store);
  assert.equal(skipped.find(({ file }) => file.includes(secret.id)).reason, 'this conversation was forgotten here');
  assert.deepEqual(filesHolding(store, 'anzibar'), []);
});

test('the store of a newer Forge is refused', () => {
  const folder = scratchFolder();
  writeFile(join(folder, 'store.json'), '{ "format": 99 }');
  const { status, stderr } = scratchProject().cli(['import', folder]);
  assert.deepEqual([status, /newer Forge \(format 99\)/.test(stderr)], [1, true]);
});

test("corrections that were made in another store are marked as somebody else's, and its proposals stay there", () => {
  const { project, source, store, here } = twoStores();
  here('import', source);
  const corrections = readLessons(project.open({ storePath: store })).filter(({ kind }) => kind === 'correction');
  assert.deepEqual([...new Set(corrections.map(({ imported }) => imported))], [true]);
  assert.deepEqual(
    readProposals(project.open({ storePath: store })).filter((each) => each.source === 'queue'),
    [],
  );
});

test('an id that is not one is refused, and an alias takes no decision from a lesson that is here', async () => {
  const { project, source, store, here } = twoStores();
  const own = project.open({ storePath: store });
  const id = await addLandmine({ project: own }, { title: 'The oven timer drifts' });
  await decideOnLesson({ project: own }, { lessonId: id, decision: 'dismissed' });
  const [first, second] = readLessons(project.open()).filter((lesson) => lesson.source === 'transcript');
  const forged = [
    { ...first, id: 'x -->\n- INJECTED\n<!-- y' },
    { ...second, aliases: [id] },
  ];
  rmSync(join(source, 'conversations'), { recursive: true });
  project.open().store.writeLines('lessons/mined.jsonl', forged);
  const { skipped } = here('import', source);
  assert.match(skipped.find(({ file }) => file.endsWith('mined.jsonl')).reason, /^line 1: "id": it is not the id/);
  assert.deepEqual(filesHolding(store, 'INJECTED'), []);
  const statusOf = (wanted) => here('lessons', '--all').find((lesson) => lesson.id === wanted).status;
  assert.deepEqual([statusOf(id), statusOf(second.id)], ['dismissed', 'active']);
});

test('forgetting an imported conversation takes its reflection and the lessons that came without it', () => {
  const project = sampleProject();
  const { secret } = addSecretConversation(project);
  const { source, store, here } = twoStores(project);
  project.json('reflect', project.json('episodes').find(({ title }) => title.includes('Zanzibar')).id, '--auto');
  const bare = scratchFolder();
  for (const name of ['store.json', 'lessons']) cpSync(join(source, name), join(bare, name), { recursive: true });
  here('import', bare);
  here('import', source);
  assert.ok(filesHolding(store, 'anzibar').some((name) => name.startsWith('lessons/recorded/')));
  here('forget', secret.id);
  assert.deepEqual(filesHolding(store, 'anzibar'), []);
  assert.deepEqual(
    here('forget', '--project').left.filter(({ file }) => !existsSync(file)),
    [],
  );
});
