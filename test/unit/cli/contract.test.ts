import assert from 'node:assert/strict';
import { existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { contentsOf } from '../../support/contents';
import { sampleProject } from '../../support/sample';
import { scratchFolder, scratchProject } from '../../support/scratch';

/** Scripts depend on these fields. More may be added; none may go. */
const FIELDS = {
  scan: 'commits conversations skipped notes',
  lessons: 'id kind source status title failing error fix occurrences paths evidence rule scope',
  'brief pytest': 'warnings markdown',
  episodes: 'id title endedAt reflected',
  proposals: 'id op target_path diff_body status reason',
  replay: 'conversations repeats warned lessons',
  status: 'project root store scannedAt commits conversations lastConversationAt lastSignalAt skipped hooks',
};

const sample = sampleProject();
const filesBefore = contentsOf(sample.root);

for (const [command, fields] of Object.entries(FIELDS)) {
  test(`${command} prints its fields, and only JSON`, () => {
    const [record] = [sample.json(...command.split(' '))].flat();
    assert.deepEqual(
      fields.split(' ').filter((field) => !(field in record)),
      [],
    );
  });
}

test("the sample's first lesson is its commonest mistake, and no command changed the project", () => {
  const [{ failing, error, fix, occurrences }] = sample.json('lessons');
  assert.deepEqual([failing, occurrences], ['pytest tests -q', 6]);
  assert.match(error, /No module named 'sqlalchemy'/);
  assert.match(fix, /uv run/);
  assert.deepEqual(contentsOf(sample.root), filesBefore);
  assert.deepEqual(sample.json('check'), []);
});

test('the same input gives the same lessons in another store, and without the cache or the transcripts', () => {
  const lessons = sample.json('lessons', '--all');
  const store = scratchFolder();
  sample.json('scan', '--store', store);
  assert.deepEqual(sample.json('lessons', '--all', '--store', store), lessons);

  for (const path of [join(store, 'cache'), join(store, 'scan.json'), sample.transcripts])
    rmSync(path, { recursive: true });
  sample.json('scan', '--store', store);
  assert.deepEqual(sample.json('lessons', '--all', '--store', store), lessons);
});

test('a wrong call exits with 2 and names its cause', () => {
  const project = scratchProject();
  const calls = [
    [['polish'], /unknown command 'polish'/],
    [['scan', '--fast'], /unknown option '--fast'/],
    [['scan', '--repo', 'nowhere'], /nowhere does not exist/],
    [['scan', '--transcripts', 'nowhere'], /nowhere/],
    [['import'], /missing required argument/],
    [[], /Usage:/],
  ];
  for (const [args, cause] of calls) {
    const { status, stdout, stderr } = project.cli(args);
    assert.deepEqual([status, stdout], [2, ''], args.join(' '));
    assert.match(stderr, cause);
  }
});

test('before the first scan, reading commands give empty answers and create nothing', () => {
  const project = scratchProject();
  for (const command of ['lessons', 'episodes', 'proposals', 'skills', 'check'])
    assert.deepEqual(project.json(command), []);
  assert.deepEqual(project.json('brief', 'anything').warnings, []);
  assert.equal(project.json('replay').conversations, 0);
  assert.equal(project.json('status').scannedAt, null);
  assert.equal(existsSync(join(project.home, '.forge-reflect')), false);
});

test('a damaged record is named by check and status, and costs only itself', () => {
  const project = sampleProject();
  project.json('scan');
  const { store } = project.open();
  const known = project.json('lessons').length;
  store.writeText('lessons/recorded/torn.json', '{"id":');

  assert.equal(project.json('lessons').length, known);
  const { status, stdout } = project.cli(['check', '--json']);
  assert.deepEqual(
    [status, JSON.parse(stdout).map(({ level, file }) => [level, file])],
    [1, [['error', store.path('lessons/recorded/torn.json')]]],
  );
  assert.deepEqual(
    project.json('status').skipped.map(({ file }) => file),
    [store.path('lessons/recorded/torn.json')],
  );
});

test('a moved repository is offered its old store, and a clone beside the original is not', () => {
  const project = sampleProject();
  project.json('scan');
  const [clone, moved] = ['clone', 'moved'].map((name) => join(scratchFolder(), name));
  project.git(['clone', '--quiet', '.', clone]);
  const scan = (cwd, ...flags) => JSON.parse(project.cli(['scan', '--json', ...flags], { cwd }).stdout);
  assert.deepEqual(scan(clone).notes, []);

  renameSync(project.root, moved);
  const offered = scan(moved);
  assert.equal(offered.conversations, 0);
  assert.match(offered.notes.join(), /seems to have moved.*scan --adopt/);
  assert.equal(scan(moved, '--adopt').conversations, 9);
});
