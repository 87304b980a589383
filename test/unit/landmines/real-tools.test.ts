// The messages here are in the form that the real programs print them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { diagnose } from '../../../src/core/lessons/landmines/diagnose';
import { edit, failed, mine, ok, onlyLesson, times } from './fixtures';

const N = ['cart', 'order', 'user'];

function rule(name, callsOf, expected) {
  test(name, () => assert.equal(onlyLesson(...times(3, (n) => callsOf(N[n], n))).rule, expected));
}

rule(
  'a wrong branch is one mistake in a range and alone, and behind a pipe',
  (_, n) => {
    const spell = (branch) =>
      [`git diff ${branch}...HEAD`, `git log ${branch}..HEAD 2>&1 | head`, `git diff ${branch}`][n];
    const typed = spell('main').split(' ')[2];
    const message = `fatal: ambiguous argument '${typed}': unknown revision or path not in the working tree.`;
    return [(n === 1 ? ok : failed)(spell('main'), message), ok('git branch -a'), ok(spell('master'), 'a.rb | 2 +-')];
  },
  "`git diff` fails with “ambiguous argument 'main': unknown revision or path not in the working tree”. Use `master` instead of `main`, as in `git diff master`.",
);

rule(
  "an option's wrong value is replaced, not left out",
  (name) => [
    failed(`cargo test -p core ${name}`, 'error: package ID specification `core` did not match any packages'),
    ok(`cargo test -p shop-core ${name}`, 'test result: ok. 2 passed'),
  ],
  "`cargo test` fails with “package ID specification 'core' did not match any packages”. Use `shop-core` instead of `core`, as in `cargo test -p shop-core cart`.",
);

rule(
  'one operand too many is one mistake, whichever it was',
  (name) => [
    failed(`cargo test ${name}_a ${name}_b`, `error: unexpected argument '${name}_b' found`),
    ok(`cargo test ${name}_a`, 'test result: ok. 1 passed'),
  ],
  '`cargo test` rejects a further operand as an unexpected argument. Give it one at a time, as in `cargo test cart_a`.',
);

rule(
  'the path of a manifest narrows nothing',
  () => [
    failed('cargo check', 'error: could not find `Cargo.toml` in `/home/ana/shop` or any parent directory'),
    ok('cargo check --manifest-path desktop/Cargo.toml', 'Finished'),
  ],
  "`cargo check` fails with “could not find 'Cargo.toml' in '.' or any parent directory”. Add `--manifest-path desktop/Cargo.toml`, as in `cargo check --manifest-path desktop/Cargo.toml`.",
);

rule(
  'a rule that is named in a closing note takes its words from the headline',
  (name) => [
    failed(
      'cargo clippy -- -D warnings',
      `error: unneeded \`return\` statement\n --> src/${name}.rs:2:5\n  |\n2 |     return 1;\n  |\n` +
        '  = note: `-D clippy::needless-return` implied by `-D warnings`\n  = help: to override add an attribute',
    ),
    edit(`src/${name}.rs`),
    ok('cargo clippy -- -D warnings', 'Finished'),
  ],
  "`cargo clippy` keeps failing on the `clippy::needless-return` rule, which reports “unneeded 'return' statement”. Write code that satisfies it from the start.",
);

const WARNING = "  1:3  warning  Expected '===' and instead saw '=='  eqeqeq\n\n✖ 1 problem (0 errors, 1 warning)";
rule(
  'a warning that fails the run is a lint rule',
  (name) => [failed('npm run lint', WARNING), edit(`${name}.js`), ok('npm run lint')],
  "`npm run lint` keeps failing on the `eqeqeq` rule, which reports “Expected '===' and instead saw '=='”. Write code that satisfies it from the start.",
);

test('a warning that fails nothing is no lesson', () => {
  assert.deepEqual(mine(...times(6, () => [ok('npm run lint 2>&1 | tail', WARNING)])).lessons, []);
});

rule(
  'a run on nothing is a failure, though it exits with 0',
  () => [
    ok('pnpm --filter web build', 'No projects matched the filters in "/home/ana/shop"'),
    ok('pnpm --filter storefront build', 'built'),
  ],
  '`pnpm build` fails with “No projects matched the filters in "."”. Pass `--filter storefront`, as in `pnpm --filter storefront build`.',
);

test('finding nothing wrong is no complaint', () => {
  const outcomeOf = (output) => diagnose(ok('pip-audit 2>&1 | tail', output)).outcome;
  assert.deepEqual(['No known vulnerabilities found', 'No lock file found'].map(outcomeOf), ['passed', 'doubtful']);
});

rule(
  'errors that go away when no file is named were not in the code',
  (name) => [
    failed(`npx tsc --noEmit ${name}.tsx`, `${name}.tsx(1,18): error TS17004: Cannot use JSX without a flag.`),
    ok('npx tsc --noEmit'),
  ],
  '`tsc` fails with “Cannot use JSX without a flag”. Run it without naming files, as in `npx tsc --noEmit`.',
);

rule(
  'a file that must be run as a module',
  (name) => [
    failed(`python shop/${name}.py`, 'ImportError: attempted relative import with no known parent package'),
    ok(`python -m shop.${name}`, 'done'),
  ],
  '`python` fails with “attempted relative import with no known parent package”. Run it through `python -m`, as in `python -m shop.cart`.',
);

rule(
  'listing the tasks is not the task',
  () => [
    failed('rake test', "rake aborted!\nDon't know how to build task 'test'"),
    ok('rake -T', 'rake spec'),
    ok('rake spec', '3 examples, 0 failures'),
  ],
  '`rake` finds no `test` task. Use `rake spec` instead.',
);

rule(
  'a cure of two steps keeps both, in order, and not the step of one occasion',
  (name, n) => [
    failed('bin/rails test', 'connection to server on socket "/tmp/.s.PGSQL.5432" failed: No such file or directory'),
    ok('docker compose up -d db'),
    ...(n === 0 ? [ok('bundle install')] : []),
    ok('bin/rails db:prepare'),
    ok('bin/rails test', '4 runs, 0 failures'),
  ],
  '`rails test` needs a service that is not running. Run `docker compose up -d db && bin/rails db:prepare` first.',
);

rule(
  "a test's name is no part of the command that a rule names",
  (name) => [
    failed(`npx vitest run ${name} --runInBand`, 'CACError: Unknown option `--runInBand`'),
    ok(`npx vitest run ${name}`, 'Tests 1 passed'),
  ],
  '`vitest run` does not accept the `--runInBand` option. Leave out `--runInBand`, as in `npx vitest run cart`.',
);

rule(
  'the file of one occasion is no part of a step',
  (name) => [
    failed('black --check .', `would reformat ${name}.py`),
    ok(`black ${name}.py`, `reformatted ${name}.py`),
    ok('black --check .', 'All done!'),
  ],
  '`black` fails on unformatted code. Run `black <file>` after editing, before you check or commit.',
);

rule(
  'an option before the subcommand is a change to the same command',
  () => [
    failed('yarn lint', 'error shop@1.0.0: The engine "node" is incompatible with this module.'),
    ok('yarn --ignore-engines lint', 'Done'),
  ],
  '`yarn lint` fails with “The engine "node" is incompatible with this module”. Add `--ignore-engines`, as in `yarn --ignore-engines lint`.',
);

const drawn = (line, message) => `ParserError: \nLine |\n   1 |  ${line}\n     |       ~~~\n     | ${message}`;
rule(
  'PowerShell gives its message below the line that it draws',
  (name) => [
    failed(`gc ${name}.cs | % { "$i: $_" }`, drawn('gc | % { "$i: $_" }', 'Variable reference is\n     | not valid.')),
    ok(`gc ${name}.cs | % { "\${i}: $_" }`, '1: using System;'),
  ],
  'The shell cannot parse some commands: “Variable reference is not valid”. Write it as in `gc cart.cs | % { "${i}: $_" }`.',
);

rule(
  'Windows PowerShell has no here-document',
  (name) => [
    failed(
      `python - <<'PY'\nprint("${name}")\nPY`,
      "At line:1 char:11\n+ python - <<'PY'\n+           ~\nMissing file specification after redirection operator.\n" +
        '    + CategoryInfo          : ParserError: (:) [], ParentContainsErrorRecordException',
    ),
  ],
  "This shell does not understand `<<`. Pipe in a here-string instead, with `@'` ending its first line and `'@` opening its last.",
);

rule(
  'a variable that PowerShell set is advised in its words',
  () => [
    failed('CI=1 dotnet test', "CI=1: The term 'CI=1' is not recognized as a name of a cmdlet, function or program."),
    ok("$env:CI='1'; dotnet test", 'Passed!'),
  ],
  "PowerShell takes `NAME=value` before a command for the name of a program. Set `$env:CI='1'`, as in `$env:CI='1'; dotnet test`.",
);
