import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Lesson } from '../../../src/core/learn/lesson';
import { conversation, edit, failed, mine, mineAll, ok, onlyLesson, times } from './fixtures';

const noPython = () => failed('python app.py', 'zsh: command not found: python');
const withPython3 = () => [noPython(), ok('which python3', '/usr/bin/python3'), ok('python3 app.py', 'up')];
const escalated = { args: { sandbox: 'escalated' } };

test('a lesson carries its counts, cost, evidence and commands', () => {
  const lesson = onlyLesson(withPython3(), withPython3(), [
    noPython(),
    failed('python3 app.py', 'zsh: command not found: python'),
  ]);
  assert.deepEqual(Lesson.parse(lesson), lesson);
  const { failing, error, fix, working, fixRecord, occurrences, days, agents, firstSeen, lastSeen } = lesson;
  assert.deepEqual(
    { failing, error, fix, working, fixRecord, occurrences, days, agents, firstSeen, lastSeen },
    {
      failing: 'python app.py',
      error: 'zsh: command not found: python',
      fix: 'Use `python3` instead of `python`',
      working: 'python3 app.py',
      fixRecord: { tried: 3, worked: 2 },
      occurrences: 3,
      days: 3,
      agents: ['claude-code'],
      firstSeen: '2026-03-02T09:00:00.000Z',
      lastSeen: '2026-03-04T09:00:10.000Z',
    },
  );
  assert.deepEqual(lesson.sightings[0], {
    conversationId: 'c0',
    eventId: 'c0-0',
    at: firstSeen,
    wastedCalls: 2,
    wastedMs: 20_000,
  });
  assert.deepEqual(
    lesson.evidence.map(({ label, ref }) => `${label} ${ref}`),
    ['Failed c1#c1-0', 'Worked c1#c1-2', 'Failed c0#c0-0', 'Worked c0#c0-2', 'Failed c2#c2-1'],
  );
});

test('a fix seen in one conversation is not trusted', () => {
  const lesson = onlyLesson(withPython3(), [noPython()]);
  assert.deepEqual([lesson.fix, lesson.working, lesson.fixRecord], [null, undefined, undefined]);
});

test('the next success is no fix unless it has the same intent', () => {
  assert.equal(onlyLesson(...times(3, () => [noPython(), ok('git status'), ok('ls')])).fix, null);
});

test('running only the tests that pass is no fix', () => {
  const calls = () => [
    failed('pytest tests/', 'OSError: [Errno 111] Connection refused\n1 failed'),
    ok('pytest tests/unit/ -p no:db', '9 passed'),
  ];
  assert.equal(onlyLesson(...times(3, calls)).fix, null);
});

test("a subagent's call is no answer to the main agent's failure", () => {
  assert.equal(onlyLesson(...times(2, () => [noPython(), ok('python3 app.py', 'up', { subagent: 'a' })])).fix, null);
});

test('a call that a fork repeats counts once', () => {
  const original = conversation(0, withPython3());
  assert.deepEqual(mineAll([original, { ...original, id: 'fork' }]).lessons, []);
});

test('the failing part of a compound command takes the blame', () => {
  const line = 'cd api && git pull -q && bundle exec rake db:seeds 2>&1 | tail -3; echo done';
  const lesson = onlyLesson(...times(2, () => [ok(line, "Don't know how to build task 'db:seeds'\ndone")]));
  assert.equal(lesson.failing, 'bundle exec rake db:seeds');
});

test('a failure is seen behind `env` and a pipe', () => {
  const lesson = onlyLesson(
    ...times(2, () => [
      ok('env CI=1 tox | tail', "ModuleNotFoundError: No module named 'yaml'"),
      ok('uv run tox', 'OK'),
    ]),
  );
  assert.equal(lesson.working, 'uv run tox');
});

test('one sandbox is one lesson, and what a variable cures another', () => {
  const { lessons } = mine(
    ...times(2, () => [
      failed('git commit -m x', "fatal: Unable to create '.git/index.lock': Operation not permitted"),
      ok('git commit -m x', '', escalated),
      failed('rails server', 'Operation not permitted - bind(2) for "127.0.0.1" port 3000 (Errno::EPERM)'),
      ok('rails server', '', escalated),
      failed('gradle build', '/home/ana/.gradle/wrapper/a.lck (Operation not permitted)'),
      ok('GRADLE_USER_HOME=.cache/gradle gradle build', 'BUILD SUCCESSFUL'),
    ]),
  );
  assert.deepEqual(lessons.map((each) => each.title).sort(), [
    'The sandbox does not let commands write to `.git` or listen on a port',
    '`gradle build` is not permitted to write to `~/.gradle` in the sandbox',
  ]);
});

test('a fix that skips a check is marked, and kept out of the rule', () => {
  const calls = () => [
    failed('git commit -m x', 'error: the licence header is missing, so the commit cannot be made'),
    ok('git commit -m x --no-verify'),
  ];
  const { riskyFix, fix, rule } = onlyLesson(...times(2, calls));
  assert.equal(riskyFix, true);
  assert.match(fix, /--no-verify/);
  assert.doesNotMatch(rule, /--no-verify/);
});

test('a program that was installed since challenges its landmine', () => {
  const missing = () => [failed('jq . a.json', 'zsh: command not found: jq')];
  assert.equal(onlyLesson(missing(), missing(), [ok('which jq', 'jq not found')]).status, 'active');
  const lesson = onlyLesson(missing(), missing(), [ok('cat b.json | jq .name', '"shop"')]);
  assert.deepEqual(
    [lesson.status, lesson.statusReason],
    ['challenged', 'The call that used to fail has worked in 1 conversation since it last failed.'],
  );
});

test('following the fix does not challenge it', () => {
  assert.equal(
    onlyLesson(withPython3(), withPython3(), ...times(3, () => [ok('python3 app.py', 'up')])).status,
    'active',
  );
});

test("one agent's successes do not challenge another's sandbox", () => {
  const calls = [failed('cargo fetch', 'Could not resolve host: example.com'), ok('cargo fetch', '', escalated)];
  const sandboxed = [0, 1].map((day) => conversation(day, calls, { agent: 'codex' }));
  const later = (agent) => [2, 3].map((day) => conversation(day, [ok('cargo fetch', 'done')], { agent }));
  assert.equal(mineAll([...sandboxed, ...later('claude-code')]).lessons[0].status, 'active');
  assert.equal(mineAll([...sandboxed, ...later('codex')]).lessons[0].status, 'challenged');
});

test('age counts from the newest conversation, and recent mistakes rank first', () => {
  const noRuby = [failed('ruby a.rb', 'zsh: command not found: ruby')];
  const history = (start) =>
    [0, 1, 2]
      .map((day) => conversation(start + day, noRuby))
      .concat([200, 201].map((day) => conversation(start + day, [noPython()])));
  const ranked = (start) => mineAll(history(start)).lessons.map(({ failing, score }) => [failing, score]);
  assert.deepEqual(
    ranked(0).map(([failing]) => failing),
    ['python app.py', 'ruby a.rb'],
  );
  assert.deepEqual(ranked(-1000), ranked(0));
});

test('a lint rule that keeps to one file names it', () => {
  const calls = () => [
    failed('flake8', 'shop/urls.py:9:80: E501 line too long (91 > 79 characters)'),
    edit('shop/urls.py'),
    ok('flake8'),
  ];
  assert.deepEqual(onlyLesson(...times(3, calls)).paths, ['shop/urls.py']);
});

test('backticks and line breaks in a command stay inside its code span', () => {
  const calls = () => [failed('run `a`\n# x', 'zsh: command not found: run'), ok('uv run run `a`')];
  assert.equal(onlyLesson(...times(2, calls)).fix, 'Run `run` through `uv run`');
});

test('a denial is a lesson from its second conversation, whatever was edited meanwhile', () => {
  const calls = () => [
    failed('rails test', 'Errno::EPERM: Operation not permitted - bind(2)'),
    edit('a.rb'),
    ok('rails test'),
  ];
  assert.equal(
    onlyLesson(calls(), calls()).rule,
    'Ask for escalated permissions up front for commands that listen on a port (`rails test`); the sandbox denies that.',
  );
});

test('findings that the formatter repairs are one lesson about formatting', () => {
  const repaired = (output) => [failed('npm run check', output), ok('npm run check:fix'), ok('npm run check')];
  const unsorted = repaired('src/a.ts\n  1:1  error  Expected another order here  import/order');
  assert.equal(
    onlyLesson(unsorted, unsorted, repaired('[warn] Code style issues found in 1 file.')).title,
    '`npm run check` fails on unformatted code',
  );
});

test('unrelated calls that share a short id both count', () => {
  assert.equal(onlyLesson(...times(2, () => [{ ...noPython(), id: 'call_1' }])).occurrences, 2);
});
