// What the evidence makes of a failure: its cure, how sure that is, and which failures are one lesson.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ROOT, edit, failed, mine, ok, onlyLesson, says, sure, times } from './fixtures';

const N = ['cart', 'order', 'user', 'stock', 'tax', 'fee'];
const rules = (...days) => sure(mine(...days).lessons).map((each) => each.rule);
const redTest = (n, command = 'npx jest') => failed(command, `FAIL src/${N[n]}.test.js\nTests: 1 failed, 40 passed`);

test('an option that makes red tests pass with no edit is the cure', () => {
  const { fix, confidence, fixRecord } = onlyLesson(
    ...times(6, (n) => [redTest(n), ok('npx jest --runInBand', 'Tests: 41 passed')]),
  );
  assert.deepEqual([fix, confidence, fixRecord], ['Pass `--runInBand` to `jest`', 'sure', { tried: 6, worked: 6 }]);
});

test('an option is no cure when a plain retry does as well', () => {
  const retried = (n) => [redTest(n % 6), ok(n < 2 ? 'npx jest --no-cache' : 'npx jest', 'Tests: 41 passed')];
  assert.deepEqual(rules(...times(6, retried)), []);
});

test('an option that fails more often than it works is no cure', () => {
  const message = 'error: the bundle could not be written';
  const calls = (n) => [failed('make site', message), n < 2 ? ok('make site -j1') : failed('make site -j1', message)];
  assert.equal(onlyLesson(...times(6, calls)).fix, null);
});

test('an option that came with another address did not cure the 404', () => {
  const calls = (n) => [
    failed(`gh api repos/a/shop/pulls/${n + 10}/notes`, 'gh: Not Found (HTTP 404)'),
    ok(`gh api repos/a/shop/issues/${n + 10}/comments --paginate`, '[]'),
  ];
  assert.equal(
    onlyLesson(...times(3, calls)).fix,
    'Use `repos/a/shop/issues/<id>/comments`, not `repos/a/shop/pulls/<id>/notes`, with `gh api`',
  );
});

test('accepting snapshots is an edit, and never the cure of a red test', () => {
  assert.deepEqual(rules(...times(6, (n) => [redTest(n), ok('npx jest -u', 'Tests: 41 passed')])), []);
});

test('the error or the agent is a second witness for a cure that was seen once', () => {
  const fails = () => [failed('make seed', 'error: the fixtures are out of date')];
  const cured = (...words) => [...fails(), ...words, ok('make fixtures'), ok('make seed', 'seeded')];
  assert.equal(onlyLesson(cured(), fails(), fails()).fix, null);
  const { fix } = onlyLesson(cured(says('They need `make fixtures` first.')), fails(), fails());
  assert.equal(fix, 'Run `make fixtures` before `make seed`');
});

test('conversations that never fail show what to do without', () => {
  const broken = () => [failed('python -c "\nimport json\nprint(1)"', 'IndentationError: unexpected indent')];
  const fine = () => [ok('python -c "print(1)"', '1')];
  const { fix, scope } = onlyLesson(broken(), fine(), fine(), broken(), fine(), broken());
  assert.deepEqual(
    [fix, scope],
    ['Put a multi-line script in a file or a heredoc instead of passing it inline to `python`', 'machine'],
  );
});

test('a mistake with no known cure is a candidate, which only states the problem', () => {
  const { confidence, doubt, rule, fix } = onlyLesson(
    ...times(4, () => [failed('make docs', 'error: the theme is broken')]),
  );
  assert.deepEqual(
    [confidence, doubt, rule, fix],
    ['candidate', 'No cure for it was seen.', '`make docs` fails with “the theme is broken”.', null],
  );
});

test('a cure that only the message names is offered with a candidate', () => {
  const message = 'error: the index is stale\nhint: run `site reindex` to rebuild it';
  const { confidence, fix } = onlyLesson(...times(3, () => [failed('site build', message)]));
  assert.deepEqual([confidence, fix], ['candidate', "Do as the message says, “run 'site reindex' to rebuild it”"]);
});

test('two conversations are a pattern in a short history, and chance in a long one', () => {
  const slips = times(2, () => [failed('python a.py', 'zsh: command not found: python'), ok('python3 a.py')]);
  const sureAfter = (others) => onlyLesson(...times(others, () => [ok('git status')]), ...slips).confidence;
  assert.deepEqual([sureAfter(5), sureAfter(40)], ['sure', 'candidate']);
});

test('a rare wrong name is told, and not worth a line of its own', () => {
  const slips = times(3, () => [failed('make docs', "make: *** No rule to make target 'docs'."), ok('make doc')]);
  const after = (others) => onlyLesson(...times(others, () => [ok('git status')]), ...slips);
  assert.deepEqual([after(5).unproposed, after(60).confidence], [undefined, 'sure']);
  assert.match(after(60).unproposed, /explains itself/);
});

test('a failure in one language reveals the runs that hid it', () => {
  const message = 'Zugang für das Profil wurde gesperrt';
  const lesson = onlyLesson(
    [failed('ship web', message), ok('ship web --profil test', 'fertig')],
    ...times(2, () => [ok('ship web 2>&1 | tail', message), ok('ship web --profil test 2>&1 | tail', 'fertig')]),
  );
  assert.deepEqual([lesson.occurrences, lesson.fix], [3, 'Pass `--profil test` to `ship web`']);
  assert.deepEqual(mine(...times(3, () => [ok('ship web 2>&1 | tail', message)])).lessons, []);
});

test("a tool's failure counts when its result reports it", () => {
  const call = {
    ...ok('', '{"success": false, "message": "the board was archived"}'),
    tool: 'mcp__plan__add',
    action: 'other',
  };
  assert.equal(onlyLesson(...times(3, () => [call])).error, 'the board was archived');
});

test('a last line that closes several complaints joins nothing', () => {
  const reasons = ['the disk is full', 'a hook said so', 'tags cannot move', 'your key has expired'];
  const calls = (n) => [failed('publish', `error: ${reasons[n]}\nfatal: the upload could not be completed`)];
  assert.deepEqual(mine(...times(4, calls)).lessons, []);
});

test('all the rules of one linter are one lesson, with their limits', () => {
  const clues = ['E501 Line too long (104 > 100)', 'B904 Raise with `from err` here', 'F401 `os` imported but unused'];
  const calls = (n) => [
    failed('ruff check .', clues.map((each) => `shop/${N[n]}.py:3:1: ${each}`).join('\n')),
    edit(`shop/${N[n]}.py`),
    ok('ruff check .'),
  ];
  assert.deepEqual(rules(...times(4, calls)), [
    'Keep lines within 100 characters, chain exceptions with `raise … from`, and run `ruff check` before you commit; it keeps failing on `E501` and `B904`.',
  ]);
});

test('findings in files that the agent does not mend are not its habit', () => {
  const calls = (n) => [
    failed('ruff check .', 'vendor/old.py:3:1: E501 Line too long (104 > 100)'),
    edit(`shop/${N[n]}.py`),
    ok('ruff check shop'),
  ];
  assert.deepEqual(rules(...times(4, calls)), []);
});

test('a report that agents keep finding to be old is to be expected', () => {
  const calls = () => [
    failed('go vet ./...', 'disk/map.go:20:3: result of copy is ignored by its caller'),
    says('That one is pre-existing.'),
  ];
  assert.deepEqual(rules(...times(3, calls)), [
    'Fix only what `go vet` reports in files that you changed; “result of copy is ignored by its caller” in `map.go` is pre-existing.',
  ]);
});

test('a count in a test that has to be kept in step', () => {
  const calls = (n) => [
    failed('pytest', 'FAILED tests/test_tools.py::test_count\n=== 1 failed, 8 passed ==='),
    edit('tests/test_tools.py', undefined, { old: `len(TOOLS) == ${n}`, new: `len(TOOLS) == ${n + 1}` }),
    ok('pytest', '=== 9 passed ==='),
  ];
  assert.equal(onlyLesson(...times(3, calls)).fix, 'Update the count in `tests/test_tools.py` along with your change');
});

test('a hang is not cured by waiting longer', () => {
  const hung = failed('npm test', 'Command timed out after 2m 0s\nWaiting for file changes');
  assert.deepEqual(rules(...times(3, () => [hung])), [
    'Run `npm test` once, with watch mode off; otherwise it hangs in watch mode.',
  ]);
  assert.equal(
    onlyLesson(...times(3, () => [hung, ok('npm test -- --run', '3 passed')])).fix,
    'Pass `-- --run` to `npm test`',
  );
});

test('a shorter time limit than the one that ran out is no cure', () => {
  const slow = failed('go test ./...', 'Command timed out after 2m 0s', { durationMs: 120_000 });
  assert.deepEqual(
    rules(...times(3, () => [slow, ok('go test ./...', 'ok  shop', { args: { timeout: '90000' } })])),
    [],
  );
});

test('commands keep their quoting and their shell', () => {
  const moved = onlyLesson(
    ...times(3, () => [failed('npm start', 'npm error Missing script: "start"'), ok('cd "web app" && npm start')]),
  );
  assert.equal(moved.working, 'cd "web app" && npm start');
  const set = onlyLesson(
    ...times(3, () => [failed('dotnet test', 'error: SHOP_MODE must be set'), ok("$env:SHOP_MODE='ci'; dotnet test")]),
  );
  assert.equal(set.fix, "Set `$env:SHOP_MODE='ci'` for `dotnet test`");
});

test("a cure that names a place outside the project is one machine's", () => {
  const scopeWith = (python) =>
    onlyLesson(
      ...times(3, () => [failed('python a.py', "ModuleNotFoundError: No module named 'yaml'"), ok(`${python} a.py`)]),
    ).scope;
  assert.deepEqual([`${ROOT}/.venv/bin/python`, '/opt/envs/shop/bin/python'].map(scopeWith), ['repository', 'machine']);
});

test('conversations that take the step first do not challenge it, and those that need it no longer do', () => {
  const needs = () => [
    failed('npm test', "Error: Cannot find module 'vitest'"),
    ok('npm ci'),
    ok('npm test', '3 passed'),
  ];
  const statusAfter = (calls) => onlyLesson(...times(3, needs), ...times(5, () => calls)).status;
  assert.equal(statusAfter([ok('npm ci'), ok('npm test', '3 passed')]), 'active');
  assert.equal(statusAfter([ok('npm test', '3 passed')]), 'challenged');
});

test('a missing interpreter and missing packages are one environment', () => {
  const missing = [failed('python a.py', 'zsh: command not found: python'), ok('.venv/bin/python a.py')];
  const bare = [failed('pytest -q', "ModuleNotFoundError: No module named 'yaml'"), ok('.venv/bin/pytest -q')];
  assert.deepEqual(rules(missing, bare, missing, bare, bare), [
    "Run `pytest` and `python` from `.venv/bin/`; otherwise the project's dependencies, such as `yaml`, are missing.",
  ]);
});

test('an option of another script did not cure the one that failed', () => {
  const calls = () => [failed('python sync.py', 'error: the ledger is locked'), ok('python report.py --all', 'done')];
  assert.equal(onlyLesson(...times(4, calls)).fix, null);
});

test('a push that got past the protection of a branch is no failure', () => {
  const said = 'remote: - Changes must be made through a pull request.';
  const bypassed = ok('git push', `remote: Bypassed rule violations for refs/heads/main:\n${said}`);
  assert.deepEqual(mine(...times(4, () => [bypassed])).lessons, []);
  assert.equal(rules(...times(4, () => [failed('git push', said)])).length, 1);
});

test('a run that selects no tests is a lesson only with its cure', () => {
  const empty = (n) => ok(`go test -run TestSave ./${N[n]}`, `ok  \tshop/${N[n]}\t0.004s [no tests to run]`);
  const tagged = (n) => ok(`go test -tags db -run TestSave ./${N[n]}`, `ok  \tshop/${N[n]}\t1.2s`);
  assert.deepEqual(mine(...times(4, (n) => [empty(n)])).lessons, []);
  assert.equal(onlyLesson(...times(4, (n) => [empty(n), tagged(n)])).fix, 'Pass `-tags db` to `go test`');
});

test('a step is no cure when the person spoke between it and the success', () => {
  const locked = failed('terraform plan', 'Error: Error acquiring the state lock');
  const calls = () => [
    locked,
    ok('terraform fmt'),
    { type: 'prompt', via: 'typed', text: 'it is free now' },
    ok('terraform plan'),
  ];
  assert.doesNotMatch(onlyLesson(...times(4, calls)).rule, /fmt/);
});

test('a cure that skips a check gives way to one that does not', () => {
  const refused = failed('npm install zod', 'npm error self-signed certificate in certificate chain');
  const unchecked = times(3, () => [refused, ok('npm install zod --strict-ssl=false')]);
  const trusted = times(2, () => [refused, ok('NODE_EXTRA_CA_CERTS=ca.pem npm i zod')]);
  assert.deepEqual(rules(...unchecked), []);
  assert.equal(onlyLesson(...unchecked, ...trusted).fix, 'Set `NODE_EXTRA_CA_CERTS=ca.pem` for `npm install`');
});

test('a target for another purpose does not stand in for a missing one', () => {
  const calls = () => [failed('make lint', "make: *** No rule to make target 'lint'."), ok('make build')];
  assert.equal(onlyLesson(...times(3, calls)).fix, null);
});

test('another program with the same arguments does the same job', () => {
  const fixOf = (before, message, after) => onlyLesson(...times(3, () => [failed(before, message), ok(after)])).fix;
  assert.equal(
    fixOf('docker-compose ps', 'bash: docker-compose: command not found', 'docker compose ps'),
    'Use `docker compose` instead of `docker-compose`',
  );
  assert.equal(
    fixOf('php artisan migrate', 'failure in name resolution', './vendor/bin/sail artisan migrate'),
    'Use `vendor/bin/sail` instead of `php`',
  );
  assert.equal(
    fixOf('report --all', 'error: the shell is too old', "bash -c 'report --all'"),
    'Run `report` through `bash -c`',
  );
});

test('a look at something else between a failure and its cure is passed over', () => {
  const calls = (n) => [
    failed(`psql shop -f db/${N[n]}.sql`, `psql:db/${N[n]}.sql:1: ERROR:  relation "${N[n]}" does not exist`),
    ok("psql shop -c '\\dn'", 'billing'),
    ok(`PGOPTIONS=-csearch_path=billing psql shop -f db/${N[n]}.sql`, 'INSERT 0 1'),
  ];
  assert.match(onlyLesson(...times(3, calls)).fix, /^Set `PGOPTIONS=/);
});

test('a run that ends, though red, cures a hang', () => {
  const hung = failed('playwright test', 'Command timed out after 2m 0s\nServing HTML report at http://localhost:9323');
  const calls = () => [
    hung,
    failed(
      'playwright test --reporter=line',
      '  1 failed\n    [chromium] › e2e/pay.spec.ts:9:5 › pays\n  7 passed (21.4s)',
    ),
  ];
  assert.deepEqual(rules(...times(3, calls)), [
    'Pass `--reporter=line` to `playwright test`; otherwise it hangs as a server.',
  ]);
});

test('a file that is only missing where the command ran is not said not to exist', () => {
  const lost = failed('npm run build', `npm error enoent no such file or directory, open '${ROOT}/package.json'`);
  assert.deepEqual(rules(...times(3, () => [lost, ok('cd web && npm run build')])), [
    'Run `npm run build` from `web/`; otherwise it finds no `package.json` in the folder where it is run.',
  ]);
});

test('the folder that a checker is given is not part of its name', () => {
  const lacking = failed('pytest tests -q', "ModuleNotFoundError: No module named 'sqlalchemy'");
  assert.deepEqual(rules(...times(3, () => [lacking, ok('uv run pytest tests -q')])), [
    "Run `pytest` through `uv run`; otherwise the project's dependencies, such as `sqlalchemy`, are missing.",
  ]);
});

test('a scratch file is left out of a cure, even when it was always the same one', () => {
  const refused = failed('gh pr create --fill', 'error: a description is required');
  const [rule] = rules(...times(3, () => [refused, ok('gh pr create --fill --body-file /tmp/body.md')]));
  assert.match(rule, /^Pass `--body-file <file>` to `gh pr create`/);
});
