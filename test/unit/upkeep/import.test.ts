import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import test from 'node:test';
import { readThemes } from '../../../src/core/app/reflections/themes';
import { recordGap } from '../../../src/core/app/skills/gaps';
import { readRetrospectives } from '../../../src/core/formats/memory/retrospectives';
import { readGaps } from '../../../src/core/formats/skills/gap-file';
import { readSprints } from '../../../src/core/observe/episodes/store';
import { contentsOf } from '../../support/contents';
import { scratchFolder, scratchProject, writeFile } from '../../support/scratch';
import { NEEDS_LINKS } from '../../support/systems';

const lines = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');
const event = (more) => ({
  event_id: 'EV_1',
  cycle_id: 'cycle-7',
  initiative_id: 'INIT-pdf',
  event_type: 'log',
  ...more,
});
const THEME = `---\ntitle: Fonts load late\ndescription: PDFs render before fonts arrive.\ncategory: antipattern\ncreated_at: 2026-02-03\nupdated_at: 2026-02-03\n---\n# Fonts load late\n`;

const OTHER_SYSTEMS = {
  'memory/chronicle/signals.jsonl': `${lines({ v: 1, ts: '2026-02-01T10:00:00Z', skill: 'build', outcome: 'success' })}{"v":1,"ts\n`,
  'memory/cartographer/landmines.md':
    '# Landmines\n## Active Landmines\n- **Queue drops jobs** — app/jobs/mail.rb needs REDIS_TOKEN=abc123 set. Severity: high\n',
  'memory/forge/retrospectives/2026-02-01-100000-mail.md':
    '---\ntimestamp: 2026-02-01T10:00:00Z\ntask: Send mail\ndeviation_type: rabbit-hole\noutcome: partial\n---\n## Lesson Learned\nRead the logs first.\n',
  'memory/forge/retrospectives/broken.md': '---\ntask: [\n---\n',
  'memory/trajectory-config.json': '{ "enabled": true, "max_entries": 9 }',
  '.forge/store/sprints/S1.json': JSON.stringify({
    sprintId: 'S1',
    status: 'done',
    taskIds: ['S1-T1'],
    createdAt: '2026-01-05T00:00:00Z',
    completedAt: '2026-01-12T00:00:00Z',
  }),
  '.forge/store/tasks/S1-T1.json': JSON.stringify({ taskId: 'S1-T1', sprintId: 'S1', title: 'Add invoices' }),
  '.forge/store/events/S1/a.json': JSON.stringify({
    eventId: '2026-01-06T09:00_a',
    sprintId: 'S1',
    taskId: 'S1-T1',
    startTimestamp: '2026-01-06T09:00:00Z',
    api_key: 'k9k9k9',
  }),
  '.forge/enhancement-proposals/queue/S1/T1-1.json': JSON.stringify([
    { target_path: '.forge/skills/tips.md', diff_body: 'Be careful.' },
  ]),
  'meta/skill-gaps.yaml':
    'gaps:\n  - {id: gap-001, procedure_name: rotate-keys, status: dismissed, times_encountered: 4}\n',
  '_logs/cycle-7/events.jsonl': lines(
    event({ started_at: '2026-02-03T08:00:00Z' }),
    event({ started_at: '2026-02-03T09:00:00Z', event_type: 'error' }),
  ),
  'loose/fonts-load-late.md': THEME,
  'plugins/ops/skills/tail-logs/SKILL.md':
    '---\nname: tail-logs\ndescription: Shows logs.\n---\n# Tail logs\n\n## Level History\n- **Lv.1** -- Base.\n- **Lv.2** -- Filters.\n',
  'notes.txt': 'Nothing of ours.',
};

function source(files) {
  const folder = scratchFolder();
  for (const [path, text] of Object.entries(files)) writeFile(join(folder, path), text);
  return folder;
}

test('every system is taken in, the source is untouched, and a second import changes nothing', async () => {
  const project = scratchProject();
  await recordGap(project.open(), { name: 'seed-database', description: 'Seeds it.', by: 'person' });
  project.json('scan');
  const folder = source(OTHER_SYSTEMS);
  const [sourceBefore, projectBefore] = [contentsOf(folder), contentsOf(project.root)];
  const { imported, skipped } = project.json('import', folder);

  assert.equal(imported.length, 12);
  assert.deepEqual(
    skipped.map(({ file, reason }) => [basename(file), reason.replace(/ \(.*/, '')]),
    [
      ['signals.jsonl', 'line 2: not valid JSON'],
      ['broken.md', 'line 2: not valid YAML'],
      ['notes.txt', 'it is nothing that Forge keeps'],
    ],
  );
  const opened = project.open();
  assert.deepEqual(
    project.json('lessons').map(({ title, paths }) => [title, paths]),
    [['Queue drops jobs', ['app/jobs/mail.rb']]],
  );
  assert.deepEqual(
    project.json('episodes').map(({ id, title }) => [id, title]),
    [
      ['cycle-7', 'INIT-pdf'],
      ['S1-T1', 'Add invoices'],
    ],
  );
  assert.deepEqual(readSprints(opened)[0].episodeIds, ['S1-T1']);
  assert.deepEqual(
    readRetrospectives(opened).map(({ lesson }) => lesson),
    ['Read the logs first.'],
  );
  assert.deepEqual(
    readThemes(opened).map(({ slug }) => slug),
    ['fonts-load-late'],
  );
  assert.deepEqual(
    readGaps(opened).map(({ name }) => name),
    ['seed-database', 'rotate-keys'],
  );
  assert.equal(new Set(readGaps(opened).map(({ id }) => id)).size, 2);
  assert.deepEqual(JSON.parse(opened.store.readText('trajectory-config.json')), { enabled: false, max_entries: 9 });
  const proposals = project.json('proposals', '--all');
  assert.equal(proposals.find(({ target_path }) => target_path.endsWith('/tail-logs/SKILL.md')).status, 'pending');
  assert.equal(proposals.find(({ target_path }) => target_path === '.forge/skills/tips.md').status, 'dropped');

  const stored = contentsOf(opened.store.root);
  assert.doesNotMatch(JSON.stringify(stored), /abc123|k9k9k9/);
  assert.deepEqual(project.json('import', folder).imported, []);
  assert.deepEqual(
    [contentsOf(opened.store.root), contentsOf(folder), contentsOf(project.root)],
    [stored, sourceBefore, projectBefore],
  );
});

test('a file that clashes with one in the store is kept beside it, and a link is not followed', NEEDS_LINKS, () => {
  const project = scratchProject();
  project.json('import', source({ 'fonts.md': THEME }));
  const second = source({ 'fonts.md': `${THEME}\nMore.\n` });
  symlinkSync(source({ 'other.md': THEME }), join(second, 'link'));
  const [link, clash] = project.json('import', second).skipped;

  assert.equal(link.reason, 'it is a link');
  const { store } = project.open();
  assert.equal(store.readText(/a copy is at (.*)/.exec(clash.reason)[1]), `${THEME}\nMore.\n`);
  assert.equal(store.readText('brain/projects/project/themes/fonts.md'), THEME);
});

test('a missing folder and the store itself are wrong calls', () => {
  const project = scratchProject();
  project.json('scan');
  for (const [folder, cause] of [
    ['nowhere', /does not exist/],
    [project.open().store.root, /own store/],
  ]) {
    const { status, stderr } = project.cli(['import', folder]);
    assert.equal(status, 2);
    assert.match(stderr, cause);
  }
});
