import assert from 'node:assert/strict';
import { test } from 'node:test';
import { recordDecision } from '../../../src/core/learn/decisions';
import { code, repository } from './support';

const BASE = code('base');
const CACHE = 'const priceCache = new Map();\nfunction cachedPrice(sku) { return priceCache.get(sku); }\n';
const REASON = 'Cached prices went stale.';
const manifest = (...names) => JSON.stringify({ dependencies: Object.fromEntries(names.map((name) => [name, '1'])) });

/** What the only lesson says, with hashes as #. */
async function told(repo) {
  const [lesson, ...others] = (await repo.learn()).lessons;
  assert.deepEqual(others, []);
  const standing =
    lesson.status === 'active' ? (lesson.doubt ?? lesson.confidence) : `Resolved. ${lesson.statusReason}`;
  const [rule, verdict] = [lesson.rule, standing].map((text) => text.replace(/\b[0-9a-f]{8}\b/g, '#'));
  assert.equal(lesson.confidence === 'candidate', lesson.doubt !== undefined);
  return { ...lesson, rule, verdict };
}

function reverted({ subject = 'Cache prices in memory', reason = REASON, files = { 'src/a.js': BASE + CACHE } } = {}) {
  const repo = repository();
  repo.commit('Start', { 'src/a.js': BASE, 'src/b.js': BASE, 'test/a.js': BASE });
  repo.revert(repo.commit(subject, files), reason);
  return repo;
}

function dropped(message, files = {}) {
  const repo = repository();
  repo.commit('Start', { 'web/package.json': manifest(), 'api/package.json': manifest() });
  repo.commit('Show dates', { 'web/package.json': manifest('moment'), 'web/a.js': "import moment from 'moment';\n" });
  repo.commit(message, { 'web/package.json': manifest(), 'web/a.js': BASE, ...files });
  return repo;
}

test('a revert is sure only when it says what went wrong', async () => {
  const cases = [
    [REASON, 'sure'],
    ['缓存的价格不会更新。', 'sure'],
    ['', 'No commit says why it was taken back.'],
    ['This resolves #12', 'No commit says why it was taken back.'],
    ['That did not work properly.', 'The revert does not say what went wrong.'],
    ['The price feed is not ready yet.', 'It may only have been put off, or no longer needed.'],
    ['Pushed to main by mistake.', 'It takes back a slip or a change of version.'],
  ];
  for (const [reason, verdict] of cases) assert.equal((await told(reverted({ reason }))).verdict, verdict, reason);
});

test('a rule forbids the means but not the goal of a fix, and never cuts a subject', async () => {
  const rules = [];
  for (const subject of [
    'perf: cache prices',
    'fix: use the right price',
    `Cache ${'the many prices, '.repeat(7)}too`,
  ]) {
    const { title, rule } = await told(reverted({ subject }));
    rules.push([title, rule.replace(`: “${REASON}”`, '')]);
  }
  assert.deepEqual(rules, [
    ['Cache prices (reverted)', 'Do not “cache prices” in `src/a.js`. It was reverted in #'],
    ['Use the right price (reverted)', 'Do not redo “use the right price” in `src/a.js`. It was reverted in #'],
    ['`src/a.js`: a change (reverted)', 'Do not bring back what # took out in `src/a.js`'],
  ]);
});

test('a revert follows what later commits do to its files', async () => {
  const cases = [
    ['Add tax', { 'src/a.js': BASE + code('tax') }, 'sure'],
    ['Cache prices for each shop', { 'src/b.js': BASE + code('shop') }, 'sure'],
    [
      'Cache prices for each shop',
      { 'src/a.js': BASE + code('shop') },
      'It may have been redone in another form, in #.',
    ],
    [
      'Speed up the basket',
      {
        'src/a.js': `${BASE}let priceCache = new Map([]);\nconst cachedPrice = (shop, sku) => priceCache.get(shop + sku);\n`,
      },
      'Resolved. It was redone in another form: most of the names that it brought are in its files again.',
    ],
    ['Tidy up', { 'src/a.js': null }, 'Resolved. `src/a.js` has since been deleted.'],
  ];
  for (const [subject, files, verdict] of cases) {
    const repo = reverted({ files: { 'src/a.js': BASE + CACHE, 'test/a.js': BASE + code('check') } });
    assert.equal((await told(repo)).verdict, 'sure');
    repo.commit(subject, files);
    assert.equal((await told(repo)).verdict, verdict, subject);
  }
});

test('a rule names no file that is gone, and ends when a deleted file or a restored line does', async () => {
  const added = reverted({ files: { 'src/a.js': BASE + code('call'), 'src/cache.js': CACHE } });
  assert.match((await told(added)).rule, /memory” in `src\/a.js`\. /);
  added.commit('Remember totals', { 'src/cache.js': code('other') });
  assert.equal((await told(added)).verdict, 'Resolved. `src/cache.js`, which the revert deleted, exists again.');

  const removed = reverted({ subject: 'Drop the fallback', files: { 'src/a.js': code('base', 1) } });
  assert.equal((await told(removed)).verdict, 'sure');
  removed.commit('Tidy up', { 'src/a.js': code('base', 1) + code('next') });
  assert.equal((await told(removed)).verdict, 'Resolved. The lines that the revert put back are gone again.');
});

test('a revert that the default branch lacks is a candidate until it is merged', async () => {
  const repo = repository();
  repo.commit('Start', { 'src/a.js': BASE });
  const tried = repo.commit('Cache prices', { 'src/a.js': BASE + CACHE });
  repo.git('checkout', '-b', 'topic');
  repo.revert(tried, REASON);
  assert.equal((await told(repo)).verdict, 'The default branch still has the change.');
  repo.git('branch', '--force', 'main');
  assert.equal((await told(repo)).verdict, 'sure');
});

test('a dependency is banned only while nothing lists or imports it', async () => {
  const repo = repository();
  repo.commit('Start', { 'web/package.json': manifest(), 'api/package.json': manifest('moment') });
  repo.wait(24 * 40);
  repo.commit('Show dates', { 'web/package.json': manifest('moment') });
  repo.commit('Drop moment\n\nIt doubles the bundle.', { 'web/package.json': manifest() });
  assert.equal((await told(repo)).verdict, 'Resolved. `api/package.json` lists it today.');
  repo.commit('Tidy up', { 'api/package.json': manifest(), 'api/a.js': "require('moment/locale');\n" });
  assert.equal((await told(repo)).verdict, '`api/a.js` may still use it.');
  repo.commit('Tidy more', { 'api/a.js': '// Wait a moment.\n', 'README.md': "We dropped 'moment'.\n" });
  const { verdict, rule } = await told(repo);
  assert.deepEqual(
    [verdict, rule],
    ['sure', 'Do not add `moment` as a dependency. It was tried and removed in #: “It doubles the bundle.”'],
  );
});

test('a dependency that left two manifests is advised once', async () => {
  const repo = repository();
  repo.commit('Show dates', { 'web/package.json': manifest('moment'), 'api/package.json': manifest('moment') });
  repo.commit('Tidy up', { 'web/package.json': manifest() });
  repo.commit('Drop moment\n\nIt doubles the bundle.', { 'api/package.json': manifest() });
  assert.deepEqual(
    (await repo.learn()).lessons.map(({ status, error }) => [status, error]),
    [
      ['active', 'It doubles the bundle.'],
      ['resolved', null],
    ],
  );
});

test("a dependency's reason and successor are its own, not those of other work in the commit", async () => {
  const squash = (part) => `Polish the basket (#4)\n\n* Fix login\n\nIt failed because of a stale token.\n\n* ${part}`;
  const swapped = { 'web/package.json': manifest('dayjs'), 'web/a.js': "import dayjs from 'dayjs';\n" };
  const cases = [
    [squash('Remove moment'), {}, ['candidate', null, null]],
    [squash('Remove moment\n\nIt is too large.'), {}, ['sure', 'It is too large.', null]],
    ['Remove moment because it is unused', {}, ['candidate', 'because it is unused', null]],
    ['Remove moment to fix the build', {}, ['candidate', null, null]],
    ['Replace moment with our own helpers', {}, ['sure', null, 'Use “our own helpers”']],
    [squash('Tidy up'), swapped, ['sure', null, 'Use `dayjs`']],
    [
      'Export tables',
      { 'web/package.json': manifest('csv'), 'web/b.js': "import 'csv';\n" },
      ['candidate', null, null],
    ],
  ];
  for (const [message, files, expected] of cases) {
    const { confidence, error, fix } = await told(dropped(message, files));
    assert.deepEqual([confidence, error, fix], expected, message);
  }

  const repo = dropped('Replace moment with dayjs', swapped);
  assert.equal((await told(repo)).rule, 'Use `dayjs` instead of `moment`. `moment` was tried and removed in #.');
  repo.wait(24 * 40);
  repo.commit('Tidy up', { 'web/package.json': manifest(), 'web/a.js': BASE });
  assert.doesNotMatch((await told(repo)).rule, /dayjs/);
});

test('git lessons keep the ids that the first release gave them, so dismissals hold', async () => {
  const repo = reverted({ reason: '' });
  repo.commit('List packages', { 'web/package.json': manifest(), 'api/package.json': manifest('left') });
  repo.commit('Pad names', { 'web/package.json': manifest('left', 'right') });
  repo.commit('Pad by hand', { 'web/package.json': manifest(), 'web/pad.js': BASE });
  repo.commit('Fix rounding of refunds', { 'src/b.js': 'refund = Math.round(total);\n' });
  repo.commit('Fix rounding of refunds again', { 'src/b.js': 'refund = roundToCents(total);\n' });
  const released = ['git-34e4ba37fd7d', 'git-725ea4f5c7bc', 'git-d2fd48e79482'];
  for (const lessonId of released) recordDecision(repo.open(), { lessonId, decision: 'dismissed' });
  repo.json('scan');
  assert.deepEqual(
    repo
      .json('lessons', '--all')
      .map(({ id, status }) => [id, status])
      .sort(),
    released.map((id) => [id, 'dismissed']),
  );
});
