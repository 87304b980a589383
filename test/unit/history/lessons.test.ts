import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { readHotspots } from '../../../src/core/learn/history/hotspots';
import { findReaddedInWorkingTree } from '../../../src/core/learn/history/working-tree';
import { shippedBy, showCommit } from '../../../src/core/observe/git/show';
import { code, repository } from './support';

const BASE = code('base');
const refs = (lesson) => lesson.evidence.map(({ label, ref }) => [label, ref]);

function started() {
  const repo = repository();
  repo.commit('Start', { 'src/a.js': BASE, 'src/b.js': BASE, 'src/c.js': BASE, 'src/d.js': BASE });
  return repo;
}

test('a revert is a landmine with what was tried, the reason, the files and both commits', async () => {
  const repo = started();
  const path = 'src/café "menu" list.js';
  const tried = repo.commit('feat: cache the menu (#4)', { [path]: code('cache') });
  const revert = repo.revert(tried, 'It served stale prices with API_TOKEN=abc123def456 set.');
  const [lesson, ...others] = (await repo.learn()).lessons;
  const reason = 'It served stale prices with API_TOKEN=[REDACTED] set.';
  assert.deepEqual(
    [lesson.title, lesson.failing, lesson.error, lesson.paths, lesson.status, refs(lesson), others],
    [
      'Cache the menu (reverted)',
      'feat: cache the menu',
      reason,
      [path],
      'active',
      [
        ['Tried', tried],
        ['Reverted', revert],
      ],
      [],
    ],
  );
  assert.equal(
    lesson.rule,
    `Do not “cache the menu”. It was reverted in ${revert.slice(0, 8)}: “It served stale prices with API_TOKEN=… set.”`,
  );

  const { root } = repo.open().store;
  for (const entry of readdirSync(root, { recursive: true, withFileTypes: true }).filter((each) => each.isFile())) {
    assert.doesNotMatch(readFileSync(join(entry.parentPath, entry.name), 'utf8'), /abc123def456/, entry.name);
  }
  assert.match(await showCommit(repo.open(), revert), /API_TOKEN=\[REDACTED\][^]*-const cache0/);
  await assert.rejects(showCommit(repo.open(), 'f'.repeat(40)), { code: 'not_found' });
  assert.deepEqual(await shippedBy(repo.open(), [tried, 'f'.repeat(40), '--all']), [
    { path, insertions: 3, deletions: 0 },
  ]);

  repo.write(path, `// again\n${code('cache')}`);
  assert.deepEqual(await findReaddedInWorkingTree(repo.open(), { unsaved: {} }), [
    { lessonId: lesson.id, line: 2, path },
  ]);
  repo.git('checkout', '--force', '-b', 'older', tried);
  assert.deepEqual(await findReaddedInWorkingTree(repo.open(), { unsaved: {} }), [], 'a branch from before the revert');
});

test('a change that landed again is resolved, and active once more when reverted again', async () => {
  const repo = started();
  const revert = repo.revert(repo.commit('Pool connections', { 'src/a.js': BASE + code('pool') }));
  repo.revert(repo.commit('Retry uploads twice', { 'src/b.js': BASE + code('retry') }));
  repo.revert(repo.commit('Batch writes', { 'src/c.js': BASE + code('batch') }));
  const again = repo.revert(revert);
  const sameSubject = repo.commit('Retry uploads twice (#9)', { 'src/b.js': BASE + code('safer') });
  const sameLines = repo.commit('Speed up saving', { 'src/c.js': code('other') + BASE + code('batch') });
  const lessons = (await repo.learn()).lessons.sort((left, right) => right.lastSeen.localeCompare(left.lastSeen));
  assert.deepEqual(
    lessons.map((lesson) => [lesson.status, refs(lesson).at(-1)]),
    [sameLines, sameSubject, again].map((hash) => ['resolved', ['Landed again', hash]]),
  );

  repo.revert(again, 'It still leaks.');
  const [first] = (await repo.learn()).lessons;
  assert.deepEqual(
    [first.id, first.status, first.occurrences, first.error],
    [lessons[2].id, 'active', 2, 'It still leaks.'],
  );
});

test('bots, version bumps and deleted files rank below an older real revert, and a renamed file is followed', async () => {
  const repo = started();
  repo.commit('Stream rows (#20)', { 'src/a.js': BASE + code('stream') });
  repo.commit('fix: revert #20', { 'src/a.js': BASE });
  repo.wait(24 * 200);
  repo.revert(
    repo.commit('Tidy', { 'src/b.js': code('bot') }, 'renovate[bot] <bot@example.com>'),
    'It broke the build.',
  );
  repo.revert(repo.commit('Bump zlib to 1.3', { 'src/c.js': code('bump') }), 'It broke the build.');
  repo.revert(repo.commit('Inline styles', { 'src/d.js': code('style') }), 'It broke the build.');
  repo.commit('Rearrange', { 'src/d.js': null, 'src/a.js': null, 'lib/a.js': BASE + code('more') });
  const { lessons } = await repo.learn();
  assert.deepEqual([lessons[0].title, lessons[0].paths], ['Stream rows (reverted)', ['lib/a.js']]);
  assert.ok(lessons[0].score > 0.2 && lessons[0].score < 1.5);
  assert.deepEqual([lessons.length, lessons[3].status, lessons[3].paths], [4, 'resolved', ['src/d.js']]);
});

test('a change undone without the word is found, and moved or temporary code is not', async () => {
  const repo = started();
  const tried = repo.commit('Memoise totals', { 'src/a.js': BASE + code('memo') });
  repo.commit('Add tax', { 'src/a.js': code('tax') + BASE + code('memo') });
  const undo = repo.commit('Compute totals every time\n\nTotals went stale.', { 'src/a.js': code('tax') + BASE });
  repo.commit('Add helper', { 'src/b.js': BASE + code('helper') });
  repo.commit('Move helper', { 'src/b.js': BASE, 'src/c.js': BASE + code('helper') });
  repo.commit('Temporary logging', { 'src/d.js': BASE + code('log') });
  repo.commit('Remove logging', { 'src/d.js': BASE });
  assert.deepEqual(
    (await repo.learn()).lessons.map((lesson) => [lesson.title, lesson.error, refs(lesson)]),
    [
      [
        'Memoise totals (undone)',
        'Totals went stale.',
        [
          ['Tried', tried],
          ['Undone', undo],
        ],
      ],
    ],
  );
});

test('a dependency that is removed within a month is one landmine, and one that served longer is none', async () => {
  const repo = repository();
  repo.commit('Start', { 'requirements.txt': 'flask\n' });
  repo.commit('Parse YAML', { 'requirements.txt': 'flask\npyyaml\n' });
  repo.wait(24 * 29);
  repo.commit('Parse dates', { 'requirements.txt': 'flask\npyyaml\narrow==1\n' });
  repo.wait(24 * 2);
  repo.commit('Switch library\n\nArrow drops the time zone.', { 'requirements.txt': 'flask\npendulum\n' });
  assert.deepEqual(
    (await repo.learn()).lessons.map(({ title, error, fix }) => [title, error, fix]),
    [['`arrow` was replaced with `pendulum`', 'Arrow drops the time zone.', 'Use `pendulum`']],
  );
});

test('a dependency that a revert put back, and a re-landing removed, was not tried', async () => {
  const repo = repository();
  repo.commit('Start', { Gemfile: "gem 'rack'\ngem 'thin'\n" });
  repo.wait(24 * 40);
  repo.revert(repo.commit('Serve with puma', { Gemfile: "gem 'rack'\ngem 'puma'\n" }));
  repo.commit('Serve with puma', { Gemfile: "gem 'rack'\ngem 'puma'\n" });
  assert.deepEqual(
    (await repo.learn()).lessons.map(({ title, status }) => [title, status]),
    [['Serve with puma (reverted)', 'resolved']],
  );
});

test('a fix that needed fixing is a landmine, unrelated fixes are not, and together they make a hotspot', async () => {
  const repo = started();
  const first = repo.commit('Fix rounding of refunds', { 'src/a.js': `${BASE}refund = Math.round(total);\n` });
  repo.commit('Fix crash on empty basket', { 'src/a.js': `${code('guard')}${BASE}refund = Math.round(total);\n` });
  repo.commit('Fix typo in rounding of refunds', { 'src/b.js': code('typo') });
  const second = repo.commit('Fix rounding of partial refunds', {
    'src/a.js': `${code('guard')}${BASE}refund = roundToCents(total);\n`,
  });
  assert.deepEqual((await repo.learn()).lessons.map(refs), [
    [
      ['First fix', first],
      ['Fixed again', second],
    ],
  ]);
  assert.deepEqual(
    readHotspots(repo.open()).map(({ path, summary, evidence }) => [path, summary, evidence[0].ref]),
    [['src/a.js', '3 fixes in 4 recent commits', second]],
  );
  assert.match(repo.open().store.readText('chronicle/summary.md'), /- `src\/a.js`: 3 fixes/);
});

test("a long reason ends on a whole word, and a long subject keeps its lesson's id", async () => {
  const repo = started();
  const tried = repo.commit(`Cache ${'everything '.repeat(30)}`, { 'src/a.js': BASE + code('cache') });
  repo.revert(tried, `It broke ${'checkout '.repeat(30)}today.`);
  const [{ id, error }] = (await repo.learn()).lessons;
  assert.deepEqual([id, error], ['git-a81656d65726', `It broke ${'checkout '.repeat(25).trim()}…`]);
});
