import assert from 'node:assert/strict';
import { test } from 'node:test';
import { buildAdvice } from '../../../src/core/brief/build-advice';
import { findRelevant } from '../../../src/core/brief/relevance';
import { lessonOf } from '../proposals/support';

const mined = (id, subjects, title, fields = {}) =>
  lessonOf(id, {
    title,
    rule: title,
    failing: subjects[0],
    trigger: { causes: [], subjects, attempts: [] },
    ...fields,
  });
const stated = (id, title, fields) => lessonOf(id, { title, rule: title, failing: null, error: null, ...fields });

const INDEX = buildAdvice([
  mined('migrate', ['make migrate'], '`make migrate` needs the database', { occurrences: 20 }),
  mined('test', ['npm test'], '`npm test` needs `REDIS_URL`', { error: 'Error: no queue is listening on port 6379' }),
  mined('push', ['git push'], '`git push` is refused on the main branch'),
  mined('commit', ['git commit'], '`git commit` is stopped by `pre-commit`'),
  mined('cat', ['cat'], '`cat` does not accept `-A`', { rule: 'Use `cat -v` to show hidden characters.' }),
  mined('black', ['black'], '`black` is not on the PATH'),
  mined('large', ['read'], '`docs/api/orders.json` is too large to read', { paths: ['docs/api/orders.json'] }),
  stated('revert', 'Cache prices in memory', { source: 'git', paths: ['shop/pricing.py'] }),
  stated('flow', 'Format, lint and build', { kind: 'workflow' }),
  stated('plans', 'Keep plans out of the repository', { kind: 'correction' }),
]);

const LONG = 'Customers say that the basket page is slow on their phones, mostly in the evening.';

const CASES = {
  'one shared word is not enough': {
    'a poem about my cat': [],
    'draw a black border': [],
    'send push notifications': [],
    'show prices in euros': [],
    'list orders by date': [],
  },
  'unless it is all that the task says': { black: ['black'], 'fix the prices': ['revert'] },
  'nor are the words in which Forge describes a mistake, or those of an address': {
    'accept large orders from the main branch office': [],
    'read https://example.com/git/push/prices/cache': [],
  },
  'a command, a compound name or an error counts wherever it is spelled out': {
    [`${LONG} Check it with \`npm test\`.`]: ['test'],
    [`${LONG} Pre-commit must stay green.`]: ['commit'],
    [`${LONG} The log ends in "Error: no queue is listening on port 6379".`]: ['test'],
    [`${LONG} Try npm testing-library.`]: [],
  },
  'a job counts where a sentence asks for it': {
    [`${LONG} Then commit and push.`]: ['commit', 'push'],
    'the basket tests are failing': ['test'],
    'run black over the new modules': ['black'],
    [`${LONG} A test of patience for them.`]: [],
  },
  'or anywhere, when many conversations make the mistake': { 'a migration for gift cards': ['migrate'] },
  'words count when they are much of the task, or stand together in it': {
    'cache the prices of bread': ['revert'],
    [`${LONG} We could hold prices in memory for an hour.`]: ['revert'],
    [`${LONG} Prices load late. Memory use is high.`]: [],
    [`${LONG} Its date format is wrong in the latest build.`]: [],
    'format and lint': ['flow'],
  },
  'a file counts by its name, and a folder does not count for its files': {
    [`${LONG} Start at pricing.py.`]: ['revert'],
    [`${LONG} See docs/api for the calls.`]: [],
  },
};

for (const [name, cases] of Object.entries(CASES)) {
  test(name, () => {
    const found = (text) => findRelevant(INDEX, { text, files: [] }).map(({ item }) => item.id);
    assert.deepEqual(Object.fromEntries(Object.keys(cases).map((text) => [text, found(text).sort()])), cases);
  });
}
