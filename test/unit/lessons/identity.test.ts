import assert from 'node:assert/strict';
import test from 'node:test';
import { shortHash } from '../../../src/core/base/hash';
import { readLessons, saveMined } from '../../../src/core/learn/catalogue';
import { recordDecision } from '../../../src/core/learn/decisions';
import { landmineFrom } from '../../../src/core/learn/recorded';
import { scratchProject } from '../../support/scratch';

/** A mined lesson seen on the given days of January. */
const mined = (id, ...days) => ({
  ...landmineFrom({ title: id, recordedBy: 'person' }, '2026-01-01T00:00:00.000Z'),
  id,
  source: 'transcript',
  score: days.length,
  sightings: days.map((day) => ({
    conversationId: `c${day}`,
    eventId: `e${day}`,
    at: `2026-01-${day}T00:00:00.000Z`,
    wastedCalls: 1,
    wastedMs: 0,
  })),
});

function after(project, ...lessons) {
  saveMined(project, lessons, []);
  return readLessons(project).map(({ title, id, aliases, status }) => [title, id, aliases, status]);
}

test('a lesson keeps its id when its key changes, scan after scan', () => {
  const project = scratchProject().open();
  after(project, mined('old', 10, 11));
  for (let scan = 0; scan < 2; scan += 1)
    assert.deepEqual(after(project, mined('new', 10, 11, 12)), [['new', 'old', [], 'active']]);
});

test('when clusters merge, a dismissal follows the alias', async () => {
  const project = scratchProject().open();
  after(project, mined('big', 10, 11, 12), mined('small', 13, 14));
  recordDecision(project, { lessonId: 'small', decision: 'dismissed' });
  assert.deepEqual(after(project, mined('both', 10, 11, 12, 13, 14)), [['both', 'big', ['small'], 'dismissed']]);
});

test('when a cluster splits, the larger part keeps the id and the other gets its own', () => {
  const project = scratchProject().open();
  after(project, mined('whole', 10, 11, 12, 13, 14));
  const expected = [
    ['larger', 'whole', [], 'active'],
    ['whole', `whole-${shortHash('landmine e13').slice(0, 4)}`, [], 'active'],
  ];
  for (let scan = 0; scan < 2; scan += 1)
    assert.deepEqual(after(project, mined('larger', 10, 11, 12), mined('whole', 13, 14)), expected);
});

test('a resolved lesson reopens only when the mistake happens again', async () => {
  const project = scratchProject().open({ now: () => new Date('2026-01-15T00:00:00Z') });
  after(project, mined('a', 10, 11));
  recordDecision(project, { lessonId: 'a', decision: 'resolved' });
  assert.equal(after(project, mined('a', 10, 11, 14))[0][3], 'resolved');
  assert.equal(after(project, mined('a', 10, 11, 14, 16))[0][3], 'active');
});

test('an inherited id comes back after the mined lessons were deleted', () => {
  const project = scratchProject().open();
  after(project, mined('big', 10, 11, 12), mined('small', 13, 14));
  after(project, mined('both', 10, 11, 12, 13, 14));
  project.store.remove('lessons/mined.jsonl');
  assert.deepEqual(after(project, mined('both', 10, 11, 12, 13, 14)), [['both', 'big', ['small'], 'active']]);
});

test('decisions apply by their time, and a new one also counts when the clock is behind', () => {
  const project = scratchProject().open({ now: () => new Date('2026-01-15T00:00:00Z') });
  project.store.appendLines('lessons/decisions.jsonl', [
    { lessonId: 'a', decision: 'dismissed', at: '2026-03-01T00:00:00.000Z' },
    { lessonId: 'a', decision: 'active', at: '2026-02-01T00:00:00.000Z' },
  ]);
  assert.equal(after(project, mined('a', 10, 11))[0][3], 'dismissed');
  recordDecision(project, { lessonId: 'a', decision: 'active' });
  assert.equal(after(project, mined('a', 10, 11))[0][3], 'active');
});

test('an id that is noted for one lesson is not given to another as well', () => {
  const project = scratchProject().open();
  after(project, mined('a', 10, 11));
  after(project, mined('b', 10, 11));
  project.store.remove('lessons/mined.jsonl');
  const ids = after(project, mined('a', 13, 14, 15), mined('b', 10, 11)).map(([, id]) => id);
  assert.deepEqual(ids, [`a-${shortHash('landmine e13').slice(0, 4)}`, 'a']);
});
