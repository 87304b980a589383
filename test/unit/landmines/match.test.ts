import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { buildSync } from 'esbuild';
import { triggerHints } from '../../../src/core/learn/landmines/hints';
import { isOpportunity, matchesAttempt, matchesFailure } from '../../../src/core/learn/landmines/match';
import { ROOT as SOURCES } from '../../support/scratch';
import { ROOT, failed, ok, onlyLesson, read, times } from './fixtures';

const triggerOf = (calls) => onlyLesson(...times(2, () => calls)).trigger;
const about = (input, more = {}) => ({ tool: 'Bash', action: 'shell', input, paths: [], ...more });
const NOT_FOUND = 'bash: line 1: pytest: command not found';
const wrapper = triggerOf([failed('pytest -q', NOT_FOUND), ok('uv run pytest -q', '3 passed')]);

test('a known failure is recognised, also behind a pipe', () => {
  assert.equal(matchesFailure(wrapper, failed('cd a && pytest tests/x.py', NOT_FOUND)), true);
  assert.equal(matchesFailure(wrapper, ok('pytest 2>&1 | tail', NOT_FOUND)), true);
  assert.equal(matchesFailure(wrapper, failed('pytest', '1 failed')), false);
  assert.equal(matchesFailure(wrapper, ok('cat pytest.log', NOT_FOUND)), false);
});

test('an attempt is foreseen, and the fixed form is only an opportunity', () => {
  const judged = (input) => [matchesAttempt(wrapper, about(input)), isOpportunity(wrapper, about(input))];
  assert.deepEqual(judged('git pull && pytest -x | tail'), [true, true]);
  assert.deepEqual(judged('uv run pytest'), [false, true]);
  assert.deepEqual(judged('.venv/bin/pytest'), [false, true]);
  assert.deepEqual(judged('echo pytest'), [false, false]);
});

test('a rejected option is foreseen in a cluster and in a filter', () => {
  const trigger = triggerOf([failed('grep -P a b.txt', 'grep: invalid option -- P')]);
  assert.deepEqual(
    ['ls | grep -oP x', 'grep -E x y'].map((input) => matchesAttempt(trigger, about(input))),
    [true, false],
  );
});

test('a variable clears an attempt', () => {
  const trigger = triggerOf([failed('rake seed', 'KeyError: key not found: "SHOP_URL"'), ok('SHOP_URL=x rake seed')]);
  assert.deepEqual(
    ['rake seed', 'export SHOP_URL=y; rake seed'].map((input) => matchesAttempt(trigger, about(input))),
    [true, false],
  );
});

test('nothing is foreseen of a command that mostly works', () => {
  const erring = [failed('make lint', "make: *** No rule to make target 'lint'.  Stop."), ok('cd api && make lint')];
  const { trigger } = onlyLesson(erring, ...times(4, () => [ok('make lint', 'clean')]), erring);
  assert.deepEqual(trigger.attempts, []);
});

test('a guessed path is recognised by a caller that does not know the root', () => {
  const trigger = triggerOf([read('conf/app.yml', 'File does not exist.'), read('config/app.yml')]);
  assert.equal(matchesAttempt(trigger, read('conf/app.yml')), true);
  assert.equal(matchesFailure(trigger, read(`${ROOT}/conf/app.yml`, 'File does not exist.')), true);
  assert.equal(matchesFailure(trigger, read('conf/db.yml', 'File does not exist.')), false);
});

test('hints name the programs, or nothing when any call may match', () => {
  assert.deepEqual(triggerHints(wrapper), ['pytest']);
  assert.deepEqual(triggerHints(triggerOf([failed('status=1', 'zsh: read-only variable: status')])), []);
});

test('the hook, which matches calls, loads neither zod nor the markdown parser', () => {
  const entryPoints = [join(SOURCES, 'src/cli/hook/hook-main.entry.ts')];
  const { metafile } = buildSync({ entryPoints, bundle: true, platform: 'node', write: false, metafile: true });
  const bundled = Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs));
  assert.ok(bundled.some((file) => file.endsWith('landmines/match.ts')));
  assert.deepEqual(
    bundled.filter((file) => /\/(?:zod|micromark|yaml)\//.test(file)),
    [],
  );
});
