import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { importFolder } from '../../../src/core/app/import/import';
import { withdrawFromThemes, writeTheme } from '../../../src/core/app/reflections/themes';
import { scratchFolder, scratchProject, writeFile } from '../../support/scratch';
import { account } from './support';

const INDEX = 'brain/INDEX.md';
const entriesOf = (store) => store.readText(INDEX)?.match(/^- \[.*/gm);

function write(project, title, episodeId, fields = {}) {
  const draft = { brain: 'project', category: 'antipattern', title, description: title, keywords: [title], facts: [] };
  return writeTheme(project, { ...draft, note: 'seen', ...fields }, account({ episodeId }));
}

test("each brain's index follows its themes, and goes with the last", async () => {
  const project = scratchProject({ git: false }).open();
  await write(project, 'oven', 'ep-1');
  await write(project, 'flour', 'ep-2');
  await write(project, 'sandbox', 'ep-2', { brain: 'shared', category: 'decision' });
  const own = '- [projects/project: antipattern](./projects/project/antipatterns.md)';
  assert.deepEqual(entriesOf(project.store), [`${own} — 2 themes`]);
  assert.deepEqual(entriesOf(project.home), ['- [forge-dev: decision](./forge-dev/decisions.md) — 1 theme']);
  await withdrawFromThemes(project, 'ep-2');
  assert.deepEqual([entriesOf(project.store), project.home.exists(INDEX)], [[`${own} — 1 theme`], false]);
});

test('what a person wrote in the index stays, also when the project is forgotten', async () => {
  const scratch = scratchProject({ git: false });
  const project = scratch.open();
  const mine = '# Our brain\r\n\r\nStart at the profile.\r\n';
  project.store.writeText(INDEX, mine);
  await write(project, 'oven', 'ep-1');
  project.store.writeText(INDEX, project.store.readText(INDEX).replace('1 theme\r\n', '$&- Ask Kim.\r\n'));
  await write(project, 'flour', 'ep-2');
  const text = project.store.readText(INDEX);
  assert.ok(text.startsWith(mine) && text.endsWith('-->\r\n- Ask Kim.\r\n'), text);
  assert.match(text, /2 themes\r\n/);
  scratch.json('forget', '--project');
  assert.equal(project.store.readText(INDEX), `${mine}- Ask Kim.\r\n`);
});

test('an import keeps the text of its index and counts its themes, and forgetting takes both', async () => {
  const scratch = scratchProject({ git: false });
  const source = scratchFolder();
  const header = 'title: Slow\ndescription: Slow\ncategory: pattern\ncreated_at: 2026-01-01\nupdated_at: 2026-01-01';
  writeFile(join(source, 'brain/cycles/themes/slow.md'), `---\n${header}\n---\n# Slow\n`);
  writeFile(join(source, INDEX), '# Their brain\n');
  await importFolder(scratch.open(), source);
  const { store } = scratch.open();
  assert.match(store.readText(INDEX), /^# Their brain\n/);
  assert.deepEqual(entriesOf(store), ['- [cycles: pattern](./cycles/themes/) — 1 theme']);

  writeFile(join(source, INDEX), '# Another brain\n');
  const { skipped } = await importFolder(scratch.open(), source);
  assert.match(skipped[0].reason, /already has another brain\/INDEX\.md; a copy is at imported\//);
  assert.deepEqual([scratch.json('forget', '--project').left, store.exists(INDEX)], [[], false]);
});
