import assert from 'node:assert/strict';
import { test } from 'node:test';
import { findFailures } from '../../../src/core/learn/landmines/clues';
import { conversation, edit, failed, ok, read, times } from './fixtures';

const frictionsOf = (calls) =>
  findFailures(conversation(0, calls)).frictions.map(({ kind, summary, count, resolution }) => [
    kind,
    summary,
    count,
    resolution,
  ]);

test('a failure says what cleared it', () => {
  assert.deepEqual(frictionsOf([failed('rake', 'zsh: command not found: rake'), ok('bundle exec rake', 'done')]), [
    ['failure', '`rake` is not on the PATH (command not found)', 1, 'Run `rake` through `bundle exec`'],
  ]);
});

test('three failures in a row are a wedge, with what unblocked it', () => {
  const red = (name) => [
    failed('mvn test', `[ERROR] /src/A.java:[3,9] cannot find symbol ${name}`),
    edit('src/A.java'),
  ];
  assert.deepEqual(frictionsOf([...red('a'), ...red('b'), ...red('c'), ok('mvn test', 'BUILD SUCCESS')]), [
    ['failure', '`mvn test` fails with “/src/A.java:[3,9] cannot find symbol a”', 3, 'Edit `src/A.java`'],
    ['wedge', '`mvn test` failed 3 times in a row', 3, 'Edit `src/A.java`'],
  ]);
});

test('a wedge that was never cleared has no resolution', () => {
  const [, wedge] = frictionsOf(times(4, () => failed('make up', 'Cannot connect to the Docker daemon')));
  assert.deepEqual(wedge, ['wedge', '`make up` failed 4 times in a row', 4, undefined]);
});

test('a wedge that ends in a pass of the same command is cleared, though not by the retry', () => {
  const down = times(3, () => failed('make up', 'Cannot connect to the Docker daemon'));
  const [, wedge] = frictionsOf([...down, ok('make up', 'started')]);
  assert.deepEqual(wedge, [
    'wedge',
    '`make up` failed 3 times in a row',
    3,
    'later work, after which `make up` passed',
  ]);
});

test('failures with successes between them are no wedge', () => {
  const calls = times(3, () => [failed('make', 'a.c:1:2: error: expected ;;x'), edit('a.c'), ok('make')]).flat();
  assert.deepEqual(
    frictionsOf(calls).map(([kind]) => kind),
    ['failure'],
  );
});

test('the same call three times is a repeat, unless something changed between', () => {
  assert.deepEqual(frictionsOf(times(3, () => ok('cargo test', 'test result: ok'))), [
    ['repeat', '`cargo test` ran 3 times with no edit in between', 3, undefined],
  ]);
  assert.deepEqual(frictionsOf(times(3, () => [edit('a.rs'), ok('cargo test')]).flat()), []);
  assert.deepEqual(frictionsOf(times(3, (n) => read('a.rs', undefined, { offset: `${n}00` }))), []);
});

test('probes and cancelled calls are no friction', () => {
  assert.deepEqual(frictionsOf([failed('grep x a'), { ...failed('make'), status: 'cancelled' }]), []);
});
