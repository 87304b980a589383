// Mistakes as they come in real work: with wrong guesses before the fix, edits in between and fixes worded anew each time.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { matchesAttempt } from '../../../src/core/learn/landmines/match';
import { ROOT, edit, failed, mine, ok, onlyLesson, read, sure, times } from './fixtures';

const N = ['cart', 'order', 'user', 'stock', 'tax', 'fee'];

function gives(name, count, callsOf, field, expected) {
  test(name, () => {
    const { lessons } = mine(...times(count, callsOf));
    const listed = lessons.length > 1 ? sure(lessons) : lessons;
    assert.deepEqual(
      listed.map((each) => each[field]),
      [expected],
    );
  });
}

function givesNothing(name, count, callsOf) {
  test(name, () => assert.deepEqual(sure(mine(...times(count, callsOf)).lessons), []));
}

gives(
  'the words of a commit message are no subcommand',
  3,
  (n) => [
    failed(`git commit -m "Sort ${N[n]}"`, '✖   type may not be empty [type-empty]'),
    ok('git commit -m "feat: add sorting"'),
  ],
  'fix',
  'Write commit subjects as `type: summary`',
);

gives(
  'a folder in parentheses stays in its path',
  2,
  (n) => [
    failed(`git add app/(shop)/${N[n]}.tsx`, `zsh: no matches found: app/(shop)/${N[n]}.tsx`),
    ok(`git add 'app/(shop)/${N[n]}.tsx'`),
  ],
  'fix',
  'Quote globs that are meant for the program, and use `find` for files that may not exist',
);

gives(
  'a dollar sign in a file name needs quotes',
  2,
  () => [
    failed('git add routes/$id.tsx', "fatal: pathspec 'routes/.tsx' did not match any files"),
    ok("git add 'routes/$id.tsx'"),
  ],
  'fix',
  'Put paths that contain `$` in single quotes',
);

gives(
  'a backslash that the shell put before an exclamation mark',
  2,
  (n) => [failed(`python3 -c 'print(${N[n]} != 1)'`, `print(${N[n]} \\!= 1)\nSyntaxError: unexpected character`)],
  'title',
  '`!` in an inline script reaches the program as `\\!`',
);

gives(
  'a run that ran nothing is no pass, and the line with advice names its cause',
  2,
  () => [
    ok('rspec | tail', 'Schema is stale. To fix this, run:\nrake db:load\nNo examples found.\n0 examples, 0 failures'),
    ok('rake db:load'),
    ok('rspec | tail', '9 examples, 0 failures'),
  ],
  'rule',
  'Run `rake db:load` before `rspec`; otherwise it runs nothing (“No examples found”).',
);

gives(
  'the last of a chain of causes',
  3,
  () => [failed('./gradlew lint', "> Failed to apply plugin 'app'.\n   > The plugin requires Java 17 to run.")],
  'title',
  '`gradlew lint` fails with “The plugin requires Java 17 to run”',
);

gives(
  'one message in the singular and the plural',
  4,
  (n) => [failed('make serve', `ConfigError: ${n % 2 ? '2 bad values' : '1 bad value'} in the settings`)],
  'occurrences',
  4,
);

gives(
  'one message about several packages',
  4,
  (n) => [failed('rake', `LoadError: activated ${n % 2 ? 'json 2.7.1' : 'rack 3.0.0'}, against the lock file`)],
  'occurrences',
  4,
);

gives(
  'a message with a name that is not quoted',
  3,
  (n) => [failed('deploy', `error: no credentials were issued for ${N[n]}`), ok('deploy --profile dev')],
  'fix',
  'Pass `--profile dev` to `deploy`',
);

gives(
  'a guess that fails for want of packages is not the fix',
  2,
  (n) => [
    failed('python sync.py', 'zsh: command not found: python'),
    failed('python3 sync.py', `ModuleNotFoundError: No module named '${N[n]}'`),
    ok('poetry run python sync.py'),
  ],
  'rule',
  "Run `python` and `python3` through `poetry run`; otherwise the project's dependencies, such as `cart`, are missing.",
);

gives(
  'one of two wrappers dropped',
  2,
  (n) => [failed(`timeout ${n + 5} uv run pytest`, 'zsh: command not found: timeout'), ok('uv run pytest')],
  'fix',
  'Run `pytest` without the `timeout` prefix',
);

gives(
  'another value for an option',
  2,
  () => [failed('psql -U postgres', 'psql: error: FATAL: role "postgres" does not exist'), ok('psql -U shop')],
  'fix',
  'Use `-U shop` with `psql`',
);

gives(
  'a message that a hook quotes and refuses',
  3,
  (n) => [
    failed(`git commit -m "Sort ${N[n]}"`, `error: the message "Sort ${N[n]}" must have a ticket`),
    ok(`git commit -m "SHOP-${n} sort ${N[n]}"`),
  ],
  'fix',
  'Write the message like `SHOP-0 sort cart`',
);

gives(
  'a related program with another verb',
  2,
  (n) => [ok(`npm i ${N[n]} | tail`, 'npm error Unsupported URL Type "workspace:"'), ok(`pnpm add ${N[n]}`)],
  'fix',
  'Use `pnpm add <name>` instead of `npm i`',
);

gives(
  'a protected branch, whatever the new one was called',
  2,
  (n) => [
    failed('git push', 'remote: error: Protected branch update failed for refs/heads/main.'),
    ok(`git switch -c fix/${N[n]}`),
    ok(`git push origin fix/${N[n]}`),
  ],
  'fix',
  'Create a new branch before you start, and open a pull request from it',
);

gives(
  'a step keeps its directory, and counts although an edit came between',
  2,
  (n) => [
    failed('pnpm test', "Error: Cannot find module '@shop/db'"),
    ok('cd packages/db && pnpm build'),
    ...(n ? [edit('src/cart.ts')] : []),
    ok('pnpm test'),
  ],
  'fix',
  'Run `(cd packages/db && pnpm build)` before `pnpm test`',
);

gives(
  'a step keeps the command that feeds it',
  2,
  (n) => [
    failed('npm start', 'Error: address already in use :::3000'),
    ok(n ? 'lsof -ti:3000 | xargs kill' : 'lsof -ti:3000 | xargs kill -9'),
    ok('npm start'),
  ],
  'fix',
  'Check whether the server is already running before you start it. What worked: `lsof -ti:3000 | xargs kill`',
);

gives(
  'a guessed file that has another name',
  2,
  () => [read('app/config.py', 'File does not exist.'), ok('grep -rl Settings app'), read('app/core/settings.py')],
  'fix',
  'Use `app/core/settings.py`',
);

gives(
  'checks and wrong guesses on the way to a fix are no sure lessons of their own',
  3,
  () => [
    failed('rspec', 'could not connect to server on port 5433: Connection refused'),
    failed('brew services start postgresql', 'Error: Formula `postgresql` is not installed.'),
    ok('docker compose up -d'),
    ok('rspec'),
  ],
  'fix',
  'Run `docker compose up -d` before `rspec`',
);

gives(
  'a shell left in a subfolder is one lesson, whatever it breaks',
  4,
  (n) =>
    n % 2
      ? [failed('make lint', "make: *** No rule to make target 'lint'.", { cwd: 'web' }), ok(`cd ${ROOT} && make lint`)]
      : [failed('git add web/a.ts', "fatal: pathspec 'web/a.ts' did not match any files", { cwd: 'web' })],
  'occurrences',
  4,
);

gives(
  'an option that answers the error, on other files',
  2,
  (n) => [
    failed(`pytest tests/${N[n]}.py`, 'ERROR: Coverage failure: total of 20 is less than 85'),
    ok('pytest tests/all.py --no-cov'),
  ],
  'fix',
  'Pass `--no-cov` to `pytest`',
);

gives(
  'a workspace that is named like a verb',
  2,
  () => [failed('pnpm --filter api test --serial', 'Error: Unknown option `--serial`')],
  'title',
  '`pnpm test` has no `--serial` option',
);

givesNothing('a step that only ever came with an edit', 3, (n) => [
  failed('make e2e', 'Error: the page did not render'),
  edit(`src/${N[n]}.ts`),
  ok('make bundle'),
  ok('make e2e'),
]);

givesNothing('type errors that carry a name like a lint rule', 5, (n) => [
  failed('mypy src', `src/${N[n]}.py:4: error: Incompatible return value type (got "None")  [return-value]`),
  edit(`src/${N[n]}.py`),
  ok('mypy src'),
]);

givesNothing('imports left unused by an edit', 5, (n) => [
  failed('ruff check .', `src/${N[n]}.py:1:8: F401 'os' imported but unused`),
]);

givesNothing('several folders taken for files', 9, (n) => [read(N[n % 3], 'EISDIR: illegal operation on a directory')]);

test('a lint rule is worded without source text', () => {
  const { rule } = onlyLesson(
    ...times(3, (n) => [
      failed('make lint', `${N[n]}.go:4:2: Result of \`${N[n]}.Close\` is not checked (errcheck)`),
      edit(`${N[n]}.go`, undefined, { old: 'f.Close()', new: 'if err := f.Close(); err != nil {' }),
      ok('make lint'),
    ]),
  );
  assert.equal(
    rule,
    'Handle every returned error, and run `make lint` before you commit; it keeps failing on `errcheck`.',
  );
});

test('a variable that only the failing calls set is a condition of the rule and of its trigger', () => {
  const { title, trigger } = onlyLesson(
    ...times(3, (n) => [
      ok('CI=1 cargo test'),
      failed('CI=1 TARGET=wasm cargo test', 'error: could not execute the test binary'),
      ...(n ? [ok('CI=1 TARGET=wasm cargo test --no-run')] : []),
    ]),
  );
  assert.equal(title, '`cargo test` fails with “could not execute the test binary” when `TARGET=wasm` is set');
  assert.ok(matchesAttempt(trigger, ok('TARGET=wasm cargo test')));
  assert.ok(!matchesAttempt(trigger, ok('cargo test')));
});
