import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parseCommand, subjectOf } from '../../../src/core/calls/parse';
import { isRisky } from '../../../src/core/calls/risk';

const subjects = (line) => parseCommand(line).map(subjectOf);

test('wrappers, variables, folders and filters are set aside and kept', () => {
  const [, { filters, ...command }] = parseCommand('cd api && CI=1 timeout 60 uv run pytest -k "a b" 2>&1 | tail -3');
  assert.deepEqual(command, {
    text: 'CI=1 timeout 60 uv run pytest -k "a b"',
    program: 'pytest',
    args: ['-k', 'a b'],
    words: ['pytest', '-k', '"a b"'],
    wrappers: ['timeout 60', 'uv run'],
    variables: ['CI=1'],
    powershell: false,
    directory: 'api',
    masked: true,
    incidental: false,
  });
  assert.deepEqual(
    filters.map((each) => each.text),
    ['tail -3'],
  );
});

test('an exit code is masked by a pipe, `||`, `;` and `&`, and not by `&&`', () => {
  const lines = ['a | b', 'a || b', 'a; b', 'a &', 'a && b', 'a'];
  assert.deepEqual(
    lines.map((line) => parseCommand(line)[0].masked),
    [true, true, true, true, false, false],
  );
});

test('commands are found in loops, subshells, substitutions and inner shells, and not in heredocs', () => {
  assert.deepEqual(subjects('for f in *.rb; do ruby -c $f; done; (cd a; make)'), ['ruby', 'cd', 'make']);
  assert.deepEqual(subjects('v=$(cargo pkgid) && bash -lc "cargo publish"'), ['cargo pkgid', 'cargo publish']);
  assert.deepEqual(subjects("cat > x <<'END'\nrm -rf /\nEND"), ['cat']);
});

test('a PowerShell line keeps its variable and its path', () => {
  const [{ program, variables, args }] = parseCommand('$env:CI="1"; .\\gradlew.bat test src\\A.java');
  assert.deepEqual(
    { program, variables, args },
    { program: 'gradlew', variables: ['CI="1"'], args: ['test', 'src\\A.java'] },
  );
});

test('a subject holds subcommands, and no operands or values of options', () => {
  assert.deepEqual(
    [
      'git -C a push origin main',
      'pnpm --filter web run build',
      'docker compose up db',
      'git --no-pager log',
      'rm tmp',
    ].flatMap(subjects),
    ['git push', 'pnpm run build', 'docker compose up', 'git log', 'rm'],
  );
});

test('destructive and check-skipping commands are risky', () => {
  const risky = [
    'rm -rf build',
    'make && /bin/rm x',
    'git push -f',
    'git push --force-with-lease',
    'git commit -nm x',
    'git reset --hard',
    'git checkout -- .',
    'HUSKY=0 git commit',
    'SKIP=mypy git commit',
    'sudo make',
    'lsof -ti:3000 | xargs kill',
    'find . -delete',
    'Remove-Item -Recurse bin',
    'psql -c "DROP TABLE a"',
    'mvn install -DskipTests',
    'curl -sk https://a',
    'docker compose down -v',
  ];
  assert.deepEqual(
    risky.filter((line) => !isRisky(line)),
    [],
  );
});

test('ordinary commands are not', () => {
  const safe = [
    'git push -u origin fix',
    'git commit -am "x"',
    'docker run --rm a',
    'cargo fmt',
    'git checkout -b a',
    'npm run format',
    'cat skill.md',
    'GOFLAGS=-mod=mod go test ./...',
  ];
  assert.deepEqual(safe.filter(isRisky), []);
});
