// The messages here are in the form that the real programs print them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { annotate } from '../../../src/core/calls/annotate';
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
  'Use `master`, not `main`, with `git diff`; otherwise it fails with “ambiguous argument …: unknown revision or path not in the working tree”.',
);

rule(
  "an option's wrong value is replaced, not left out",
  (name) => [
    failed(`cargo test -p core ${name}`, 'error: package ID specification `core` did not match any packages'),
    ok(`cargo test -p shop-core ${name}`, 'test result: ok. 2 passed'),
  ],
  "Use `-p shop-core` with `cargo test`; otherwise it fails with “package ID specification 'core' did not match any packages”.",
);

rule(
  'one operand too many is one mistake, whichever it was',
  (name) => [
    failed(`cargo test ${name}_a ${name}_b`, `error: unexpected argument '${name}_b' found`),
    ok(`cargo test ${name}_a`, 'test result: ok. 1 passed'),
  ],
  'Give `cargo test` one test filter at a time; it rejects a second test filter as an unexpected argument.',
);

rule(
  'the path of a manifest narrows nothing',
  () => [
    failed('cargo check', 'error: could not find `Cargo.toml` in `/home/ana/shop` or any parent directory'),
    ok('cargo check --manifest-path desktop/Cargo.toml', 'Finished'),
  ],
  "Pass `--manifest-path desktop/Cargo.toml` to `cargo check`; otherwise it fails with “could not find 'Cargo.toml' in '.' or any parent directory”.",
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
  "Heed “unneeded 'return' statement”, and run `cargo clippy` before you commit; it keeps failing on `needless_return`.",
);

const WARNING = "  1:3  warning  Expected '===' and instead saw '=='  eqeqeq\n\n✖ 1 problem (0 errors, 1 warning)";
rule(
  'a warning that fails the run is a lint rule',
  (name) => [failed('npm run lint', WARNING), edit(`${name}.js`), ok('npm run lint')],
  "Heed “Expected '===' and instead saw '=='”, and run `npm run lint` before you commit; it keeps failing on `eqeqeq`.",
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
  'Pass `--filter storefront` to `pnpm build`; otherwise it runs nothing (“No projects matched the filters in "."”).',
);

test('finding nothing wrong is no complaint', () => {
  const outcomeOf = (output) => annotate(ok('pip-audit 2>&1 | tail', output)).outcome;
  assert.deepEqual(['No known vulnerabilities found', 'No lock file found'].map(outcomeOf), ['passed', 'doubtful']);
});

rule(
  'errors that go away when no file is named were not in the code',
  (name) => [
    failed(`npx tsc --noEmit ${name}.tsx`, `${name}.tsx(1,18): error TS17004: Cannot use JSX without a flag.`),
    ok('npx tsc --noEmit'),
  ],
  'Run `tsc` without naming files when it fails with “Cannot use JSX without a flag”.',
);

rule(
  'a file that must be run as a module',
  (name) => [
    failed(`python shop/${name}.py`, 'ImportError: attempted relative import with no known parent package'),
    ok(`python -m shop.${name}`, 'done'),
  ],
  'Run scripts as modules, with `python -m`; otherwise `python` fails with “attempted relative import with no known parent package”.',
);

rule(
  'listing the tasks is not the task',
  () => [
    failed('rake test', "rake aborted!\nDon't know how to build task 'test'"),
    ok('rake -T', 'rake spec'),
    ok('rake spec', '3 examples, 0 failures'),
  ],
  'Use `rake spec` instead of `rake test`; `rake` has no `test` task.',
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
  'Run `docker compose up -d db && bin/rails db:prepare` before `rails test`; otherwise it finds no service running.',
);

rule(
  "a test's name is no part of the command that a rule names",
  (name) => [
    failed(`npx vitest run ${name} --runInBand`, 'CACError: Unknown option `--runInBand`'),
    ok(`npx vitest run ${name}`, 'Tests 1 passed'),
  ],
  'Run `vitest run` without `--runInBand`; it has no such option.',
);

rule(
  'the file of one occasion is no part of a step',
  (name) => [
    failed('black --check .', `would reformat ${name}.py`),
    ok(`black ${name}.py`, `reformatted ${name}.py`),
    ok('black --check .', 'All done!'),
  ],
  'Run `black <file>` after editing, before you check or commit; otherwise `black` fails on unformatted code.',
);

rule(
  'an option before the subcommand is a change to the same command',
  () => [
    failed('yarn lint', 'error shop@1.0.0: The engine "node" is incompatible with this module.'),
    ok('yarn --ignore-engines lint', 'Done'),
  ],
  'Pass `--ignore-engines` to `yarn lint`; otherwise it fails with “The engine "node" is incompatible with this module”.',
);

const drawn = (line, message) => `ParserError: \nLine |\n   1 |  ${line}\n     |       ~~~\n     | ${message}`;
rule(
  'PowerShell gives its message below the line that it draws',
  (name) => [
    failed(`gc ${name}.cs | % { "$i: $_" }`, drawn('gc | % { "$i: $_" }', 'Variable reference is\n     | not valid.')),
    ok(`gc ${name}.cs | % { "\${i}: $_" }`, '1: using System;'),
  ],
  'The shell cannot parse some commands: “Variable reference is not valid”.',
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
  "Pipe in a here-string (`@'` … `'@`), or write a script file; PowerShell has no `<<` here-documents.",
);

rule(
  'a variable that PowerShell set is advised in its words',
  () => [
    failed('CI=1 dotnet test', "CI=1: The term 'CI=1' is not recognized as a name of a cmdlet, function or program."),
    ok("$env:CI='1'; dotnet test", 'Passed!'),
  ],
  "Set variables as `$env:NAME='value';` in PowerShell; PowerShell takes `NAME=value` for a program.",
);
