// Each kind of mistake, from ecosystems that the miner was not developed on, and the one rule that it must give.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ROOT, denied, edit, failed, ok, onlyLesson, read, skill, times } from './fixtures';

const N = ['cart', 'order', 'user'];

function mistake(name, conversations, expected) {
  test(name, () => {
    const { rule, scope, fix, riskyFix = false, status } = onlyLesson(...conversations);
    assert.deepEqual(
      { rule, scope, fixSeen: fix !== null, riskyFix, status },
      { scope: 'repository', fixSeen: true, riskyFix: false, status: 'active', ...expected },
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
    rule: '`python` is not on the PATH (command not found). Use `python3` instead of `python`, as in `python3 scripts/cart.py`.',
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
  { rule: '`pytest` is not on the PATH (command not found). Run it through `uv run`, as in `uv run pytest -q`.' },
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
    rule: '`rspec` fails with “Gem::LoadError: You have already activated rack 3.1.0, but your Gemfile requires rack 2.2.8”. Run it through `bin/dock`, as in `bin/dock rspec spec/cart_spec.rb`.',
  },
);

mistake(
  'an environment to activate',
  times(2, () => [
    failed('mypy src', '/bin/sh: 1: mypy: not found'),
    ok('source .venv/bin/activate && mypy src', 'Success: no issues found'),
  ]),
  { rule: '`mypy` is not on the PATH (command not found). Run `source .venv/bin/activate` first.' },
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
    rule: '`cargo test` fails in the wrong working directory. Run it from the `engine` directory, as in `cd engine && cargo test`.',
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
    rule: 'Relative paths fail because the shell is still in `web` after an earlier `cd`. Use absolute paths, or `cd` to the repository root first.',
  },
);

mistake(
  'a cd into the folder that the shell is in',
  times(2, () => [
    failed('cd web && pnpm build', '(eval):cd:1: no such file or directory: web'),
    ok('pnpm build', 'built in 2s'),
  ]),
  {
    rule: 'Relative paths fail because the shell is still in another directory after an earlier `cd`. Use absolute paths, or `cd` to the repository root first.',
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
  { rule: '`npm` finds no `typecheck` script. Use `type-check` instead of `typecheck`, as in `npm run type-check`.' },
);

mistake(
  'a make target that does not exist',
  times(2, () => [
    failed('make lint', "make: *** No rule to make target 'lint'.  Stop."),
    ok('ruff check .', 'All checks passed!'),
  ]),
  { rule: '`make` finds no `lint` target. Use `ruff check` instead, as in `ruff check .`.' },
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
    rule: '`gradlew` finds no `integrationTest` task. Use `integTest` instead of `integrationTest`, as in `./gradlew integTest`.',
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
    rule: '`pytest` does not accept the `--timeout` option. Leave out `--timeout`, as in `pytest tests/test_cart.py`.',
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
    rule: "`grep` does not accept the `-P` option. Use `-rE` instead of `-rP`, as in `grep -rE '[0-9]+' app/cart.rb`.",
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
    rule: "`sed` fails with “invalid command code R”. Add `''`, as in `sed -i '' 's/e/f/' Rakefile`.",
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
    rule: '`gh pr view` does not accept the `checks` or `reviewers` field. Ask only for fields that exist, as in `gh pr view 40 --json title,reviews`.',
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
    rule: 'Queries through `psql` guess at a column that does not exist, such as `name`, `created` or `total`. Check which columns exist instead of guessing.',
    fixSeen: false,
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
    rule: '`gh pr edit` fails with “Projects is being deprecated in favor of the new Projects experience”. Use `gh api` instead, as in `gh api -X PATCH repos/a/shop/pulls/140 -F body=@b.md`.',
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
  { rule: '`rails test` needs a service that is not running (port 5432). Run `docker compose up -d db` first.' },
);

mistake(
  'a variable that must be set',
  times(2, () => [
    failed('cargo sqlx prepare', 'error: `DATABASE_URL` must be set to use query macros'),
    ok('DATABASE_URL=sqlite:dev.db cargo sqlx prepare', 'query data written'),
  ]),
  {
    rule: '`cargo sqlx prepare` needs the `DATABASE_URL` environment variable. Set `DATABASE_URL=sqlite:dev.db`, as in `DATABASE_URL=sqlite:dev.db cargo sqlx prepare`.',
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
    rule: '`mvn` fails with “Fatal error compiling: error: release version 21 not supported -> [Help 1]”. Set `JAVA_HOME=/opt/jdk21`, as in `JAVA_HOME=/opt/jdk21 mvn -q compile`.',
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
  { rule: '`pnpm typecheck` fails until `pnpm --filter db generate` has run. Run `pnpm --filter db generate` first.' },
);

mistake(
  'a formatter that fails the hook',
  times(2, (n) => [
    edit(`src/${N[n]}.rs`),
    failed(`git add -A && git commit -m "Add ${N[n]}"`, `Diff in ${ROOT}/src/${N[n]}.rs:12:\n-fn a(){}\n+fn a() {}`),
    ok('cargo fmt'),
    ok(`git commit -am "Add ${N[n]}"`, '[main 1a2b3c4] Add'),
  ]),
  { rule: '`git commit` fails on unformatted code. Run `cargo fmt` after editing, before you check or commit.' },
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
    rule: '`git commit` fails on unformatted code. The check rewrites the files itself, so `git add` them again and repeat it.',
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
    rule: "`ruff check` keeps failing on the `B904` rule, which reports “Within an 'except' clause, raise exceptions with 'raise ... from err'”. Write code that satisfies it from the start.",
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
    rule: '`rubocop` keeps failing on the `Style/FrozenStringLiteralComment` rule, which reports “Missing frozen string literal comment”. Run `bundle exec rubocop -A` after editing, before you check or commit.',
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
    rule: '`yarn lint` keeps failing on the `@typescript-eslint/no-explicit-any` rule, which reports “Unexpected any. Specify a different type”. Write code that satisfies it from the start.',
    fixSeen: false,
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
    rule: '`git commit` keeps failing on the `type-empty` rule, which reports “type may not be empty”. Write a message that satisfies it, as in `feat: add cart`.',
  },
);

mistake(
  'a path that agents keep guessing',
  times(2, () => [read('config/settings.py', 'File does not exist.'), read('shop/conf/settings.py')]),
  { rule: '`config/settings.py` does not exist. Use `shop/conf/settings.py` instead.' },
);

mistake(
  'a folder that agents keep guessing',
  times(3, (n) => [read(`src/${N[n]}.ts`, 'File does not exist.'), read(`packages/core/src/${N[n]}.ts`)]),
  {
    rule: '`src/cart.ts`, `src/order.ts` and `src/user.ts` do not exist. Look in `packages/core/src/` instead of `src/`, as in `packages/core/src/cart.ts`.',
  },
);

mistake(
  'a folder taken for a file',
  times(3, () => [
    read('app/routes', `EISDIR: illegal operation on a directory, read '${ROOT}/app/routes'`),
    read('app/routes/index.rb'),
  ]),
  { rule: '`app/routes` is a directory, not a file. Use `app/routes/index.rb` instead.' },
);

mistake(
  'a file too large to read',
  times(2, () => [
    read('db/schema.rb', 'File content (41200 tokens) exceeds maximum allowed tokens (25000).'),
    read('db/schema.rb', undefined, { offset: '1', limit: '200' }),
  ]),
  {
    rule: '`db/schema.rb` is too large to read whole. Read in parts with `offset` and `limit`, or search with grep.',
  },
);

mistake(
  'a command that needs more time',
  times(2, () => [
    failed('./mvnw verify', 'Command timed out after 2m 0s'),
    ok('./mvnw verify', 'BUILD SUCCESS', { args: { timeout: '600000' } }),
  ]),
  { rule: "`mvnw verify` runs past the tool's time limit. Pass `timeout: 600000` to the tool." },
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
    rule: '`npm install` is blocked by a hook or permission rule, which says “This repository uses pnpm, not npm”. Use `pnpm` instead of `npm`, as in `pnpm install cart-kit`.',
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
    rule: '`sleep` is blocked by a hook or permission rule, which says “sleep 30 followed by: gh run view 900. Run it in the background instead”. Do not run `sleep 30`.',
    fixSeen: false,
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
    rule: '`pip download` cannot reach the network inside the sandbox. Ask for escalated permissions to run it outside the sandbox.',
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
    rule: '`uv sync` is denied access to `~/.cache/uv` inside the sandbox. Set `UV_CACHE_DIR=/tmp/uv`, as in `UV_CACHE_DIR=/tmp/uv uv sync`.',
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
    rule: 'zsh skips a command with an unquoted glob, such as `app/[slug]/cart.tsx`. Quote the pattern, as in `git add "app/[slug]/cart.tsx"`.',
    scope: 'machine',
  },
);

mistake(
  'a variable that zsh reserves',
  times(2, () => [
    failed('status=$(curl -s localhost:3000/health); echo $status', 'zsh:1: read-only variable: status'),
    ok('health=$(curl -s localhost:3000/health); echo $health', 'up'),
  ]),
  { rule: '`status` is a read-only variable in this shell. Give the variable another name.', scope: 'machine' },
);

mistake(
  'backticks in a quoted message',
  times(2, (n) => [
    ok(`gh pr create --title T --body "Renames \`${N[n]}\`"`, `zsh:1: command not found: ${N[n]}`),
    ok('gh pr create --title T --body-file /tmp/b.md', 'created'),
  ]),
  {
    rule: 'The shell runs text between backticks in the double-quoted arguments of `gh pr create`. Add `--body-file /tmp/b.md`, as in `gh pr create --title T --body-file /tmp/b.md`.',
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
  { rule: 'This shell does not understand `&&`. Write it as in `cd cart; dotnet build`.', scope: 'machine' },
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
    rule: '`grep` is not on the PATH (command not found). Use `Select-String -Pattern` instead, as in `Select-String -Pattern Total src\\cart.cs`.',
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
    rule: '`ls` does not accept the `-la` option. Use `-Force` instead of `-la`, as in `ls -Force cart`.',
    scope: 'machine',
  },
);

mistake(
  'a skill that does not exist',
  times(2, () => [skill('deploy', 'Unknown skill: deploy'), ok('git status'), ok('make deploy', 'done')]),
  { rule: 'There is no `deploy` skill. Use `make deploy` instead.' },
);

mistake(
  'edits that miss on indentation',
  times(3, (n) => [
    edit(`${N[n]}.mk`, 'String to replace not found in file.', { old: '    cc -o shop main.c' }),
    read(`${N[n]}.mk`),
    edit(`${N[n]}.mk`, undefined, { old: '\tcc -o shop main.c' }),
  ]),
  {
    rule: "Edits miss when their indentation differs from the file's tabs. Copy the indentation exactly from the file, which uses tabs, or match one short line without its leading whitespace.",
  },
);

mistake(
  'edits that miss on line endings',
  times(3, (n) => [
    edit(`${N[n]}.cs`, 'String to replace not found in file.', { old: 'int a;\nint b;' }),
    edit(`${N[n]}.cs`, undefined, { old: 'int a;\r\nint b;' }),
  ]),
  {
    rule: "Edits miss when their line endings differ from the file's. Copy the line endings exactly from the file, or match one short line of plain text.",
  },
);

mistake(
  'tests picked up from a scratch folder',
  times(2, (n) => [
    failed('npx jest', `FAIL .claude/worktrees/${N[n]}/src/a.test.js\nTests: 1 failed, 40 passed`),
    ok('npx jest --testPathIgnorePatterns worktrees', 'Tests: 40 passed'),
  ]),
  {
    rule: '`jest` fails on leftover files in `.claude/worktrees`. Add `--testPathIgnorePatterns worktrees`, as in `npx jest --testPathIgnorePatterns worktrees`.',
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
    rule: '`git add` fails with “The following paths are ignored by one of your .gitignore files: public/assets”. Leave out `public/assets`, as in `git add src/cart.rb`.',
  },
);

mistake(
  'a push that needs a pull',
  times(2, () => [
    failed(
      'git push',
      " ! [rejected]        main -> main (fetch first)\nerror: failed to push some refs to 'example.com:shop.git'",
    ),
    ok('git pull --rebase', 'Rebased'),
    ok('git push', 'main -> main'),
  ]),
  { rule: '`git push` fails with “main -> main (fetch first)”. Run `git pull --rebase` first.' },
);

mistake(
  'the wrong test runner',
  times(3, (n) => [
    failed(`deno test src/${N[n]}.test.ts`, `TypeError: vi.${N[n]} is not a function\n 0 passed | 1 failed`),
    ok(`npx vitest run src/${N[n]}.test.ts`, '3 passed'),
  ]),
  {
    rule: '`deno test` fails with errors in the code. Use `npx vitest` instead of `deno`, as in `npx vitest run src/cart.test.ts`.',
  },
);

mistake(
  'a flaky test',
  times(3, () => [
    failed('pytest', 'FAILED tests/test_feed.py::test_order - assert 2 == 1\n=== 1 failed, 80 passed in 4.1s ==='),
    ok('pytest', '=== 81 passed in 4.0s ==='),
  ]),
  {
    rule: '`pytest` fails with “FAILED tests/test_feed.py::test_order - assert 2 == 1”. It is flaky, so run it again before you look for a cause.',
  },
);

mistake(
  'a file to keep in step',
  times(3, (n) => [
    failed('make check', `error: ${N[n]}.py is not listed in the manifest`),
    edit('MANIFEST.in'),
    ok('make check'),
  ]),
  { rule: '`make check` fails with “cart.py is not listed in the manifest”. Edit `MANIFEST.in`.' },
);

mistake(
  'a port that a stale server holds',
  times(2, (n) => [
    failed('npm run dev', 'Error: listen EADDRINUSE: address already in use :::3000'),
    ok(`kill ${4100 + n}`),
    ok('npm run dev', 'ready'),
  ]),
  {
    rule: '`npm run dev` fails with “listen EADDRINUSE: address already in use :::3000”. Ask before working around this, since the known fix is destructive or skips a check.',
    riskyFix: true,
  },
);
