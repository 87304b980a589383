// Each kind of mistake, from ecosystems that the miner was not developed on, and the one rule that it must give.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ROOT, denied, edit, failed, ok, onlyLesson, read, skill, times } from './fixtures';

const N = ['cart', 'order', 'user'];

function mistake(name, conversations, expected) {
  test(name, () => {
    const { rule, scope, fix, riskyFix = false, status, confidence } = onlyLesson(...conversations);
    assert.deepEqual(
      { rule, scope, fixSeen: fix !== null, riskyFix, status, confidence },
      { scope: 'repository', fixSeen: true, riskyFix: false, status: 'active', confidence: 'sure', ...expected },
    );
  });
}

mistake(
  'a program under another name',
  times(2, (n) => [
    failed(`python scripts/${N[n]}.py`, 'zsh: command not found: python'),
    ok('which python python3', '/usr/bin/python3'),
    ok(`python3 scripts/${N[n]}.py`, 'done'),
  ]),
  {
    rule: 'Use `python3` instead of `python`, which is not on the PATH (command not found).',
    scope: 'machine',
  },
);

mistake(
  'a missing wrapper, under two messages',
  [
    [
      failed('pytest tests/test_cart.py', 'bash: line 1: pytest: command not found'),
      ok('uv run pytest tests/test_cart.py', '3 passed in 0.2s'),
    ],
    [
      failed(
        'python manage.py check',
        'Traceback (most recent call last):\n  File "manage.py", line 3, in <module>\nModuleNotFoundError: No module named \'django\'',
      ),
      ok('uv run python manage.py check', 'System check identified no issues'),
    ],
    [
      ok('pytest -q 2>&1 | tail -5', 'bash: line 1: pytest: command not found'),
      ok('uv run pytest -q 2>&1 | tail -5', '9 passed in 1.2s'),
    ],
  ],
  { rule: "Run `pytest` through `uv run`; otherwise the project's dependencies, such as `django`, are missing." },
);

mistake(
  'a wrapper that no list knows',
  times(2, (n) => [
    failed(
      `rspec spec/${N[n]}_spec.rb`,
      'Gem::LoadError: You have already activated rack 3.1.0, but your Gemfile requires rack 2.2.8.',
    ),
    ok(`bin/dock rspec spec/${N[n]}_spec.rb`, '4 examples, 0 failures'),
  ]),
  {
    rule: 'Run `rspec` through `bin/dock`; otherwise it fails with “Gem::LoadError: You have already activated rack 3.1.0, but your Gemfile requires rack 2.2.8”.',
  },
);

mistake(
  'an environment to activate',
  times(2, () => [
    failed('mypy src', '/bin/sh: 1: mypy: not found'),
    ok('source .venv/bin/activate && mypy src', 'Success: no issues found'),
  ]),
  { rule: 'Run `source .venv/bin/activate` before `mypy`; otherwise it is not on the PATH (command not found).' },
);

mistake(
  'the wrong working directory',
  [
    [
      failed('cargo test', `error: could not find \`Cargo.toml\` in \`${ROOT}\` or any parent directory`),
      ok('ls', 'engine web'),
      ok(`cd ${ROOT}/engine && cargo test`, 'test result: ok. 4 passed'),
    ],
    [
      failed('cargo build', `error: could not find \`Cargo.toml\` in \`${ROOT}\` or any parent directory`),
      ok('cd engine && cargo build', 'Finished'),
    ],
  ],
  {
    rule: "Run `cargo test` from `engine/`; otherwise it fails with “could not find 'Cargo.toml' in '.' or any parent directory”.",
  },
);

mistake(
  'a shell that stayed in a subfolder',
  times(2, (n) => [
    failed(`git add web/src/${N[n]}.ts`, `fatal: pathspec 'web/src/${N[n]}.ts' did not match any files`, {
      cwd: 'web',
    }),
    ok(`cd ${ROOT} && git add web/src/${N[n]}.ts`, '', { cwd: 'web' }),
  ]),
  {
    rule: 'Use absolute paths, or `cd` to the repository root first; relative paths fail because the shell is still in `web` after an earlier `cd`.',
  },
);

mistake(
  'a cd into the folder that the shell is in',
  times(2, () => [
    failed('cd web && pnpm build', '(eval):cd:1: no such file or directory: web'),
    ok('pnpm build', 'built in 2s'),
  ]),
  {
    rule: 'Use absolute paths, or `cd` to the repository root first; relative paths fail because the shell is still in `web` after an earlier `cd`.',
  },
);

mistake(
  'a script that does not exist',
  times(2, () => [
    failed(
      'npm run typecheck',
      'npm error Missing script: "typecheck"\nnpm error\nnpm error To see a list of scripts, run:\nnpm error   npm run',
    ),
    ok('cat package.json', '{}'),
    ok('npm run type-check', '> tsc --noEmit'),
  ]),
  { rule: 'Use `npm run type-check` instead of `npm run typecheck`; `npm run` has no `typecheck` script.' },
);

mistake(
  'a make target that does not exist',
  times(2, () => [
    failed('make lint', "make: *** No rule to make target 'lint'.  Stop."),
    ok('ruff check .', 'All checks passed!'),
  ]),
  { rule: 'Use `ruff check .` instead of `make lint`; `make` has no `lint` target.' },
);

mistake(
  'a Gradle task that does not exist',
  times(2, () => [
    failed(
      './gradlew integrationTest',
      "FAILURE: Build failed with an exception.\n\n* What went wrong:\nTask 'integrationTest' not found in root project 'shop'.\n\nBUILD FAILED in 1s",
    ),
    ok('./gradlew integTest', 'BUILD SUCCESSFUL in 40s'),
  ]),
  {
    rule: 'Use `./gradlew integTest` instead of `gradlew integrationTest`; `gradlew` has no `integrationTest` task.',
  },
);

mistake(
  'a flag that the tool rejects',
  times(2, (n) => [
    failed(
      `pytest --timeout=30 tests/test_${N[n]}.py`,
      'ERROR: usage: pytest [options] [file_or_dir]\npytest: error: unrecognized arguments: --timeout=30',
    ),
    ok(`pytest tests/test_${N[n]}.py`, '2 passed'),
  ]),
  {
    rule: 'Run `pytest` without `--timeout`; it has no such option.',
  },
);

mistake(
  'a GNU flag on BSD, hidden by a pipe',
  times(2, (n) => [
    ok(
      `grep -rP '\\d+' app/${N[n]}.rb | head`,
      'grep: invalid option -- P\nusage: grep [-abcdDEFGHhIiJLlMmnOopqRSsUVvwXxZz]',
    ),
    ok(`grep -rE '[0-9]+' app/${N[n]}.rb | head`, '12'),
  ]),
  {
    rule: 'Use `grep -E` with POSIX classes such as `[0-9]`; `grep -P` is not an option of BSD `grep`.',
    scope: 'machine',
  },
);

mistake(
  'an argument that BSD needs, under two messages',
  [
    [
      failed("sed -i 's/a/b/' docs/a.md", 'sed: 1: "docs/a.md": extra characters at the end of d command'),
      ok("sed -i '' 's/a/b/' docs/a.md"),
    ],
    [
      failed("sed -i 's/c/d/' README.md", 'sed: 1: "README.md": invalid command code R'),
      ok("sed -i '' 's/c/d/' README.md"),
    ],
    [
      failed("sed -i 's/e/f/' Rakefile", 'sed: 1: "Rakefile": invalid command code R'),
      ok("sed -i '' 's/e/f/' Rakefile"),
    ],
  ],
  {
    rule: "Write `sed -i ''`; `sed -i` needs a suffix in BSD `sed`.",
    scope: 'machine',
  },
);

mistake(
  'fields that agents guess',
  ['checks', 'reviewers'].map((field, n) => [
    failed(
      `gh pr view ${n + 40} --json title,${field}`,
      `Unknown JSON field: "${field}"\nAvailable fields:\n  additions`,
    ),
    ok(`gh pr view ${n + 40} --json title,reviews`, '{}'),
  ]),
  {
    rule: 'Use `reviews` with `gh pr view`; it has no `checks` or `reviewers` field.',
  },
);

mistake(
  'columns that agents guess',
  ['name', 'created', 'total'].map((column) => [
    failed(
      `psql shop -c "select ${column} from orders"`,
      `ERROR:  column "${column}" does not exist\nLINE 1: select ${column} from orders`,
    ),
  ]),
  {
    rule: 'Look up which columns exist before you use `psql shop`; it has no `name`, `created` or `total` column.',
  },
);

mistake(
  'a command that a service has retired',
  times(2, (n) => [
    failed(
      `gh pr edit ${n + 140} --body-file b.md`,
      'GraphQL: Projects (classic) is being deprecated in favor of the new Projects experience (repository.pullRequest.projectCards)',
    ),
    ok(`gh api -X PATCH repos/a/shop/pulls/${n + 140} -F body=@b.md`, '{}'),
  ]),
  {
    rule: 'Use `gh api -X PATCH repos/a/shop/pulls/<id> -F body=@b.md` instead of `gh pr edit`, which fails with “Projects is being deprecated in favor of the new Projects experience”.',
  },
);

mistake(
  'a service that is not running',
  times(2, (n) => [
    failed(
      `bin/rails test test/${N[n]}_test.rb`,
      'ActiveRecord::ConnectionNotEstablished: connection to server at "127.0.0.1", port 5432 failed: Connection refused\n\tIs the server running on that host and accepting TCP/IP connections?',
    ),
    ok('docker ps', ''),
    ok('docker compose up -d db', 'Started'),
    ok(`bin/rails test test/${N[n]}_test.rb`, '3 runs, 0 failures'),
  ]),
  { rule: 'Run `docker compose up -d db` before `rails test`; otherwise it finds no service running on port 5432.' },
);

mistake(
  'a variable that must be set',
  times(2, () => [
    failed('cargo sqlx prepare', 'error: `DATABASE_URL` must be set to use query macros'),
    ok('DATABASE_URL=sqlite:dev.db cargo sqlx prepare', 'query data written'),
  ]),
  {
    rule: 'Set `DATABASE_URL=sqlite:dev.db` for `cargo sqlx prepare`; otherwise it fails for lack of `DATABASE_URL`.',
  },
);

mistake(
  'a Java that must be chosen',
  times(2, () => [
    failed(
      'mvn -q compile',
      '[ERROR] Failed to execute goal org.apache.maven.plugins:maven-compiler-plugin:3.11.0:compile (default-compile) on project shop: Fatal error compiling: error: release version 21 not supported -> [Help 1]',
    ),
    ok('export JAVA_HOME=/opt/jdk21 && mvn -q compile'),
  ]),
  {
    rule: 'Set `JAVA_HOME=/opt/jdk21` for `mvn`; otherwise it fails with “Fatal error compiling: error: release version 21 not supported -> [Help 1]”.',
    scope: 'machine',
  },
);

mistake(
  'a package to build first, under varied errors',
  times(3, (n) => [
    failed(
      'pnpm typecheck',
      `src/${N[n]}.ts(${n + 3},9): error TS2305: Module '"@shop/db"' has no exported member '${N[n]}Table'.`,
    ),
    ok('pnpm --filter db generate', 'done'),
    ok('pnpm typecheck', ''),
  ]),
  {
    rule: "Run `pnpm --filter db generate` before `pnpm typecheck`; otherwise it fails with TS2305, “Module ''@shop/db'' has no exported member …”.",
  },
);

mistake(
  'a formatter that fails the hook',
  times(2, (n) => [
    edit(`src/${N[n]}.rs`),
    failed(`git add -A && git commit -m "Add ${N[n]}"`, `Diff in ${ROOT}/src/${N[n]}.rs:12:\n-fn a(){}\n+fn a() {}`),
    ok('cargo fmt'),
    ok(`git commit -am "Add ${N[n]}"`, '[main 1a2b3c4] Add'),
  ]),
  {
    rule: 'Run `cargo fmt` after editing, before you check or commit; otherwise `git commit` fails on unformatted code.',
  },
);

mistake(
  'a hook that rewrites files itself',
  times(2, (n) => [
    failed(
      `git commit -m "Add ${N[n]}"`,
      'black....................................Failed\n- hook id: black\n- files were modified by this hook',
    ),
    ok(`git add -u && git commit -m "Add ${N[n]}"`, '[main 1a2b3c4] Add'),
  ]),
  {
    rule: 'Apply the fixes of `black` before you commit, or stage them and commit again; otherwise `git commit` fails on files that a hook has changed.',
  },
);

mistake(
  'one Ruff rule',
  times(3, (n) => [
    failed(
      'ruff check .',
      `shop/${N[n]}.py:${n + 10}:9: B904 Within an \`except\` clause, raise exceptions with \`raise ... from err\`\nFound 1 error.`,
    ),
    edit(`shop/${N[n]}.py`, undefined, { old: `raise Missing("${N[n]}")`, new: `raise Missing("${N[n]}") from err` }),
    ok('ruff check .', 'All checks passed!'),
  ]),
  {
    rule: 'Chain exceptions with `raise … from`, and run `ruff check` before you commit; it keeps failing on `B904`.',
  },
);

mistake(
  'one RuboCop rule',
  times(3, (n) => [
    failed(
      'bundle exec rubocop',
      `app/${N[n]}.rb:1:1: C: [Correctable] Style/FrozenStringLiteralComment: Missing frozen string literal comment.\n\n9 files inspected, 1 offense detected`,
    ),
    ok('bundle exec rubocop -A', '9 files inspected, 1 offense detected, 1 offense corrected'),
    ok('bundle exec rubocop', 'no offenses detected'),
  ]),
  {
    rule: 'Run `bundle exec rubocop -A` after editing, before you check or commit; `rubocop` keeps failing on `Style/FrozenStringLiteralComment`.',
  },
);

mistake(
  'one ESLint rule',
  times(3, (n) => [
    ok(
      'yarn lint 2>&1 | tail',
      `${ROOT}/src/${N[n]}.ts\n  ${n + 4}:7  error  Unexpected any. Specify a different type  @typescript-eslint/no-explicit-any\n\n✖ 1 problem (1 error, 0 warnings)`,
    ),
  ]),
  {
    rule: 'Give values a type other than `any`, and run `yarn lint` before you commit; it keeps failing on `@typescript-eslint/no-explicit-any`.',
    confidence: 'candidate',
  },
);

mistake(
  'a commit message rule',
  times(3, (n) => [
    failed(
      `git commit -m "Add ${N[n]}"`,
      `⧗   input: Add ${N[n]}\n✖   type may not be empty [type-empty]\n✖   subject may not be empty [subject-empty]\n\n✖   found 2 problems, 0 warnings`,
    ),
    ok(`git commit -m "feat: add ${N[n]}"`, '[main 1a2b3c4] feat'),
  ]),
  {
    rule: 'Write commit subjects as `type: summary`; `git commit` keeps failing on `type-empty` and `subject-empty`.',
  },
);

mistake(
  'a path that agents keep guessing',
  times(2, () => [read('config/settings.py', 'File does not exist.'), read('shop/conf/settings.py')]),
  { rule: 'Use `shop/conf/settings.py`; `config/settings.py` does not exist.' },
);

mistake(
  'a folder that agents keep guessing',
  times(3, (n) => [read(`src/${N[n]}.ts`, 'File does not exist.'), read(`packages/core/src/${N[n]}.ts`)]),
  {
    rule: 'Look for files such as `cart.ts` in `packages/core/src/`; they do not exist in `src/`.',
  },
);

mistake(
  'a folder taken for a file',
  times(3, () => [
    read('app/routes', `EISDIR: illegal operation on a directory, read '${ROOT}/app/routes'`),
    read('app/routes/index.rb'),
  ]),
  { rule: 'List `app/routes` with `ls`, and read the files inside; it is a directory, not a file.' },
);

mistake(
  'a file too large to read',
  times(2, () => [
    read('db/schema.rb', 'File content (41200 tokens) exceeds maximum allowed tokens (25000).'),
    read('db/schema.rb', undefined, { offset: '1', limit: '200' }),
  ]),
  {
    rule: 'Search `db/schema.rb` with grep, or read a range with `offset` and `limit`; it is too large to read whole.',
  },
);

mistake(
  'a command that needs more time',
  times(2, () => [
    failed('./mvnw verify', 'Command timed out after 2m 0s'),
    ok('./mvnw verify', 'BUILD SUCCESS', { args: { timeout: '600000' } }),
  ]),
  {
    rule: "Run `mvnw verify` in the background, or with a longer timeout; otherwise it runs past the tool's time limit.",
  },
);

mistake(
  'a command that a hook blocks',
  times(2, (n) => [
    denied(
      `npm install ${N[n]}-kit`,
      'PreToolUse:Bash hook error: [.claude/guard.sh]: This repository uses pnpm, not npm.',
    ),
    ok(`pnpm install ${N[n]}-kit`, 'Done'),
  ]),
  {
    rule: 'Use `pnpm install <name>` instead of `npm install`, which is blocked with “This repository uses pnpm, not npm”.',
  },
);

mistake(
  'a wait that the agent blocks',
  times(2, (n) => [
    failed(
      `sleep ${30 + n} && gh run view ${n + 900}`,
      `Blocked: sleep ${30 + n} followed by: gh run view ${n + 900}. Run it in the background instead.`,
    ),
  ]),
  {
    rule: 'Run long waits in the background (`run_in_background`) or with the Monitor tool; `sleep` before another command is blocked.',
    scope: 'sandbox',
  },
);

mistake(
  'a sandbox without a network',
  times(2, (n) => [
    failed(
      `pip download ${N[n]}`,
      'ERROR: Could not install packages: [Errno -3] Temporary failure in name resolution',
    ),
    ok(`pip download ${N[n]}`, 'Saved', { args: { sandbox: 'escalated' } }),
  ]),
  {
    rule: 'Ask for escalated permissions up front for commands that use the network (`pip download`); the sandbox denies that.',
    scope: 'sandbox',
  },
);

mistake(
  'a cache outside the sandbox',
  times(2, (n) => [
    failed(
      'uv sync',
      `error: failed to open file \`/Users/ana/.cache/uv/sdists-v9/a${n}f3c9e1b/.git\`: Operation not permitted (os error 1)`,
    ),
    ok('UV_CACHE_DIR=/tmp/uv uv sync', 'Resolved 40 packages'),
  ]),
  {
    rule: 'Set `UV_CACHE_DIR=/tmp/uv` for `uv sync`; otherwise it is not permitted to write to `~/.cache/uv` in the sandbox.',
    scope: 'sandbox',
  },
);

mistake(
  'brackets that zsh expands',
  times(2, (n) => [
    failed(`git add app/[slug]/${N[n]}.tsx`, `(eval):1: no matches found: app/[slug]/${N[n]}.tsx`),
    ok(`git add "app/[slug]/${N[n]}.tsx"`),
  ]),
  {
    rule: 'Quote globs that are meant for the program, and use `find` for files that may not exist; zsh aborts a command whose unquoted glob matches nothing (“no matches found”).',
    scope: 'machine',
  },
);

mistake(
  'a variable that zsh reserves',
  times(2, () => [
    failed('status=$(curl -s localhost:3000/health); echo $status', 'zsh:1: read-only variable: status'),
    ok('health=$(curl -s localhost:3000/health); echo $health', 'up'),
  ]),
  { rule: 'Do not name a shell variable `status`; it is a read-only variable in this shell.', scope: 'machine' },
);

mistake(
  'backticks in a quoted message',
  times(2, (n) => [
    ok(`gh pr create --title T --body "Renames \`${N[n]}\`"`, `zsh:1: command not found: ${N[n]}`),
    ok('gh pr create --title T --body-file /tmp/b.md', 'created'),
  ]),
  {
    rule: 'Put patterns and messages that contain backticks in single quotes; backticks inside double quotes are run by the shell.',
    scope: 'machine',
  },
);

mistake(
  'a separator that PowerShell lacks',
  times(2, (n) => [
    failed(
      `cd ${N[n]} && dotnet build`,
      "At line:1 char:9\nThe token '&&' is not a valid statement separator in this version.",
    ),
    ok(`cd ${N[n]}; dotnet build`, 'Build succeeded.'),
  ]),
  {
    rule: 'Separate commands with `;`, or run them one at a time; Windows PowerShell does not understand `&&`.',
    scope: 'machine',
  },
);

mistake(
  'a Unix program in PowerShell',
  times(2, (n) => [
    failed(
      `grep -n Total src\\${N[n]}.cs`,
      "grep : The term 'grep' is not recognized as the name of a cmdlet, function, script file, or operable program.",
    ),
    ok(`Select-String -Pattern Total src\\${N[n]}.cs`, '12: Total'),
  ]),
  {
    rule: 'Use `Select-String -Pattern` instead of `grep`, which is not on the PATH (command not found).',
    scope: 'machine',
  },
);

mistake(
  'a parameter that a cmdlet lacks',
  times(2, (n) => [
    failed(`ls -la ${N[n]}`, "Get-ChildItem : A parameter cannot be found that matches parameter name 'la'."),
    ok(`ls -Force ${N[n]}`, 'Mode'),
  ]),
  {
    rule: 'Use `-Force`, not `-la`, with `ls`; it has no such option.',
    scope: 'machine',
  },
);

mistake(
  'a skill that does not exist',
  times(2, () => [skill('deploy', 'Unknown skill: deploy'), ok('git status'), ok('make deploy', 'done')]),
  { rule: 'Run `make deploy` directly; `deploy` is not a known skill.', scope: 'machine' },
);

mistake(
  'edits that miss on indentation',
  times(3, (n) => [
    edit(`${N[n]}.mk`, 'String to replace not found in file.', { old: '    cc -o shop main.c' }),
    read(`${N[n]}.mk`),
    edit(`${N[n]}.mk`, undefined, { old: '\tcc -o shop main.c' }),
  ]),
  {
    rule: "Anchor an edit on one short line, or count and copy the tabs exactly; edits keep missing on the leading tabs of this project's files.",
  },
);

mistake(
  'edits that miss on line endings',
  times(3, (n) => [
    edit(`${N[n]}.cs`, 'String to replace not found in file.', { old: 'int a;\nint b;' }),
    edit(`${N[n]}.cs`, undefined, { old: 'int a;\r\nint b;' }),
  ]),
  {
    rule: "Anchor an edit on one short line, or count and copy the line endings exactly; edits keep missing on the line endings of this project's files.",
  },
);

mistake(
  'tests picked up from a scratch folder',
  times(2, (n) => [
    failed('npx jest', `FAIL .claude/worktrees/${N[n]}/src/a.test.js\nTests: 1 failed, 40 passed`),
    ok('npx jest --testPathIgnorePatterns worktrees', 'Tests: 40 passed'),
  ]),
  {
    rule: 'Pass `--testPathIgnorePatterns worktrees` to `jest`; otherwise it fails on leftover files in `.claude/worktrees`.',
  },
);

mistake(
  'a generated file that is ignored',
  times(2, (n) => [
    failed(
      `git add src/${N[n]}.rb public/assets/app.css && git commit -m x`,
      'The following paths are ignored by one of your .gitignore files:\npublic/assets\nhint: Use -f if you really want to add them.',
    ),
    ok(`git add src/${N[n]}.rb && git commit -m x`, '[main 1a2b3c4] x'),
  ]),
  {
    rule: 'Run `git add` without `public/assets`; otherwise it fails with “The following paths are ignored by one of your .gitignore files: public/assets”.',
  },
);

mistake(
  'the wrong test runner',
  times(3, (n) => [
    failed(`deno test src/${N[n]}.test.ts`, `TypeError: vi.${N[n]} is not a function\n 0 passed | 1 failed`),
    ok(`npx vitest run src/${N[n]}.test.ts`, '3 passed'),
  ]),
  {
    rule: 'Use `npx vitest run <file>` instead of `deno test`, which fails with “vi.cart is not a function”.',
  },
);

mistake(
  'a flaky test',
  times(3, () => [
    failed('pytest', 'FAILED tests/test_feed.py::test_order - assert 2 == 1\n=== 1 failed, 80 passed in 4.1s ==='),
    ok('pytest', '=== 81 passed in 4.0s ==='),
  ]),
  {
    rule: 'Retry `pytest` when it fails with “FAILED tests/test_feed.py::test_order - assert 2 == 1”, which usually passes, and ask if it persists.',
  },
);

mistake(
  'a file to keep in step',
  times(3, (n) => [
    failed('make check', `error: ${N[n]}.py is not listed in the manifest`),
    edit('MANIFEST.in'),
    ok('make check'),
  ]),
  {
    rule: 'Update `MANIFEST.in` along with your change; otherwise `make check` fails with “cart.py is not listed in the manifest”.',
  },
);

mistake(
  'a port that a stale server holds',
  times(2, (n) => [
    failed('npm run dev', 'Error: listen EADDRINUSE: address already in use :::3000'),
    ok(`kill ${4100 + n}`),
    ok('npm run dev', 'ready'),
  ]),
  {
    rule: 'Check whether the server is already running before you start it; `npm run dev` finds port 3000 already in use.',
    scope: 'machine',
  },
);
