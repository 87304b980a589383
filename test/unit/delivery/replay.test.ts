import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Transcript } from '../../../scripts/sample/transcript.mjs';
import { scratchFolder, scratchProject } from '../../support/scratch';

const HOUR = 3_600_000;
const ERROR = "E   ModuleNotFoundError: No module named 'sqlalchemy'";

const mistake = (transcript) => transcript.shell('pytest -q', ERROR, 4).shell('uv run pytest -q', '24 passed');

/** Each conversation is the hour at which it starts, and what happens in it. */
function replayOf(...conversations) {
  const project = scratchProject();
  const folder = scratchFolder();
  conversations.forEach(([hour, steps], number) => {
    const startedAt = Date.UTC(2026, 0, 1) + hour * HOUR;
    const transcript = new Transcript({ name: `c${number}`, cwd: project.root, startedAt }).prompt('Carry on');
    steps(transcript);
    transcript.save(folder);
  });
  project.json('scan', '--transcripts', folder);
  return { ...project.json('replay'), project };
}

const outcomes = ({ lessons }) => lessons.flatMap((lesson) => lesson.events.map((event) => event.outcome));

test('a repeat is counted once a conversation from the third on, and irrelevant advice is told apart', () => {
  const result = replayOf(
    [0, mistake],
    [24, mistake],
    [48, (each) => mistake(mistake(each))],
    [72, (each) => each.shell('git status', 'clean')],
    [96, (each) => each.shell('uv run pytest -q', '24 passed')],
  );
  const { conversations, repeats, warned, fixedAfter, advice, lessons, project } = result;
  assert.deepEqual([conversations, repeats, warned, fixedAfter], [5, 1, 1, 0]);
  assert.deepEqual([advice.given, advice.unneeded, advice.irrelevant], [3, 2, 1]);
  assert.equal(lessons[0].id, project.json('lessons')[0].id);
  assert.match(project.cli(['replay']).stdout, /warned of 1 of 1 repeat of sure lessons \(100%\)/);
});

test('a conversation that is still running teaches nothing', () => {
  const long = (each) => {
    mistake(each).time += 10 * HOUR;
    each.reply('Done.');
  };
  assert.deepEqual(outcomes(replayOf([0, mistake], [24, long], [25, mistake], [48, mistake])), ['missed', 'warned']);
});

test('a lesson that is learned during a conversation gives only the fix afterwards', () => {
  const late = (each) => {
    each.time += 10 * HOUR;
    mistake(each);
  };
  assert.deepEqual(outcomes(replayOf([0, mistake], [20, late], [24, mistake])), ['fixed-after']);
});

test('an empty store has nothing to replay', () => {
  const { conversations, repeats, warned, lessons } = scratchProject().json('replay');
  assert.deepEqual([conversations, repeats, warned, lessons], [0, 0, 0, []]);
});
