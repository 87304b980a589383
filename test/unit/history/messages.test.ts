import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { dependenciesIn } from '../../../src/core/learn/history/manifests';
import { findReadded, lineHash } from '../../../src/core/learn/history/readded';
import { revertReason } from '../../../src/core/learn/history/reasons';
import { parseRevert } from '../../../src/core/learn/history/revert-message';
import { parseChanges } from '../../../src/core/observe/git/changes';
import { parseLog } from '../../../src/core/observe/git/commit';
import { parsePatches } from '../../../src/core/observe/git/patches';
import { parseReflog } from '../../../src/core/observe/git/reflog';

const SEED = { seed: 7 };
const HASH = 'a1'.repeat(20);
const line = fc.string({ unit: 'grapheme' }).filter((text) => !/[\0\n]/.test(text));

const statedReason = (subject, body, role = 'announced') => revertReason({ subject, body }, role);

test('reverts are read in the spellings that people use', () => {
  const cases = [
    ['Revert "Add cache"', `This reverts commit ${HASH}.`, { hashes: [HASH], subjects: ['Add cache'] }],
    ['fix(css)!: revert inline fonts (#12) (#15)', '', { pullRequests: ['12'] }],
    ['Revert "Inline fonts (#12)" (#15)', 'Reverts shop/web#12', { pullRequests: ['12'] }],
    ['fix: keep order, reverts #31 and #32 (#40)', '', { pullRequests: ['31', '32'] }],
    ['revert: feat: add cache', '', { subjects: ['feat: add cache'] }],
    ['[db] Reverted 12ab34c, it locks the table', '', { hashes: ['12ab34c'] }],
    ['pool: grow lazily (revert)', '', { subjects: ['pool: grow lazily'] }],
    [
      'Use one worker',
      'Partial revert of 12ab34cd #9',
      { hashes: ['12ab34cd'], pullRequests: [], partial: true, announced: false },
    ],
    ['Backed out changeset 12ab34cd56ef for failing builds', '', { hashes: ['12ab34cd56ef'] }],
    ['Roll back !77', '', { pullRequests: ['77'] }],
    ['oops, revert my previous commit', '', { previous: true, certain: true }],
  ];
  for (const [subject, body, expected] of cases) {
    const claim = parseRevert(subject, body);
    assert.deepEqual(claim, { ...claim, ...expected }, subject);
  }
});

test('talk of reverting is no revert', () => {
  const cases = [
    ['feat: revert button for drafts', ''],
    ['Add an option to revert to the old parser', ''],
    ['fix: rollback the transaction on error', ''],
    ['Retry uploads', 'This was later reverted in 12ab34cd by mistake.'],
    ['Add search (#7)', `* Add index\n\n* Revert "Add index"\n\nThis reverts commit ${HASH}.`],
  ];
  for (const [subject, body] of cases) assert.equal(parseRevert(subject, body)?.certain ?? false, false, subject);
  assert.equal(parseRevert(...cases[3]), undefined);
});

test('the stated reason leaves out boilerplate and trailers', () => {
  const reverts = `This reverts commit ${HASH}`;
  assert.equal(
    statedReason('Revert "x"', `${reverts}.\n\nIt broke\nlogins.\n\nCloses #4\nSigned-off-by: A <a@example.com>`),
    'It broke logins.',
  );
  assert.equal(statedReason('Revert "x"', `${reverts}, reversing\nchanges made to ${HASH}.`), '');
  assert.equal(statedReason('Revert "x"', `${reverts} because of a leak.`), 'because of a leak.');
  assert.equal(statedReason('Revert the pool because it deadlocks (#9)', ''), 'because it deadlocks');
  assert.equal(statedReason('Revert "Retry because of timeouts"', ''), '');
  assert.equal(
    statedReason('Revert "x"', `${reverts} as it was wrong. Icons need the space.`),
    'Icons need the space.',
  );
  assert.equal(statedReason('Revert "x"', `${reverts}.\n\nAdd a test for when the proxy fails.`), '');
  const squash = `* Fix search\n\nIt crashed on long words.\n\n* Stop pooling\n\n${reverts}`;
  assert.equal(statedReason('Revert the pool (#9)', `${squash}.`), '');
  assert.equal(statedReason('Polish (#9)', `${squash} because it leaks.`, 'passing'), 'because it leaks.');
  assert.equal(statedReason('Polish', `Search crashed on long words.\n\n${reverts}.`, 'passing'), '');
});

test('any message gives a reason of one bounded line, and cites only what it holds', () => {
  const words = fc.oneof(
    fc.constantFrom('Revert', 'reverts commit', '"', '\n\n', '```', '#12', HASH, 'because', ':'),
    fc.string(),
  );
  const text = fc.array(words, { maxLength: 120, size: 'max' }).map((parts) => parts.join(' '));
  const holds = (subject, body) => {
    assert.match(statedReason(subject, body), /^.{0,240}$/);
    for (const hash of parseRevert(subject, body)?.hashes ?? []) assert.ok(`${subject} ${body}`.includes(hash));
  };
  fc.assert(fc.property(text, text, holds), SEED);
});

test('dependencies are read from the manifests of each ecosystem', () => {
  const cases = [
    [
      'web/package.json',
      '{"dependencies":{"a":"1"},"devDependencies":{"@b/c":"2"},"scripts":{"d":"e"}}',
      ['a', '@b/c'],
    ],
    ['package.json', '{ torn', undefined],
    ['requirements-dev.txt', '# tools\n-r base.txt\nPy_Test>=8\nruff\n', ['py-test', 'ruff']],
    [
      'pyproject.toml',
      '[project]\nname = "x"\ndependencies = [\n  "httpx[h2]>=1", # why\n  "attrs",\n]\n[dependency-groups]\ndev = ["mypy"]\n',
      ['httpx', 'attrs', 'mypy'],
    ],
    [
      'Cargo.toml',
      '[package]\nname = "x"\n[dependencies]\nserde = "1"\n[dev-dependencies.tokio]\nversion = "1"\n',
      ['serde', 'tokio'],
    ],
    [
      'go.mod',
      'module m\nrequire (\n\tex.com/a v1.0.0\n\tex.com/b v1.0.0 // indirect\n)\nrequire ex.com/c v2.0.0\n',
      ['ex.com/a', 'ex.com/c'],
    ],
    ['Gemfile', "gem 'rack', '~> 3'\n# gem 'old'\n", ['rack']],
    [
      'pom.xml',
      '<artifactId>me</artifactId><dependency><groupId>g</groupId><artifactId>guava</artifactId></dependency>',
      ['guava'],
    ],
    ['build.gradle.kts', 'testImplementation("org.a:b:1.0")', ['org.a:b']],
    ['App.csproj', '<PackageReference Include="Polly" Version="8" />', ['Polly']],
  ];
  for (const [path, text, names] of cases) assert.deepEqual(dependenciesIn(path, text), names, path);
  const paths = fc.constantFrom(...cases.map(([path]) => path));
  const pieces = fc.array(fc.oneof(fc.constantFrom(...cases.flatMap(([, text]) => text.split('\n'))), fc.string()));
  fc.assert(
    fc.property(paths, pieces, (path, parts) =>
      (dependenciesIn(path, parts.join('\n')) ?? []).every((name) => /^\S+$/.test(name)),
    ),
    SEED,
  );
});

test('no file content passes for a header of a patch', () => {
  const lines = fc.array(fc.oneof(line, fc.constantFrom('++ b/other', '-- a/other', HASH, 'diff --git a/x b/x', '@@')));
  const holds = (added, removed) => {
    const hunk = [...removed.map((each) => `-${each}`), ...added.map((each) => `+${each}`)];
    const output = [HASH, 'diff --git x', '--- /dev/null', '+++ "b/a \\"é\\".txt"\t', '@@ -1 +1 @@', ...hunk].join(
      '\n',
    );
    assert.deepEqual([...parsePatches(output)], [[HASH, [{ path: 'a "é".txt', added, removed }]]]);
  };
  fc.assert(fc.property(lines, lines, holds), SEED);
});

test('any path, message and reflog entry survives parsing', () => {
  const holds = (text) => {
    const changes = parseChanges(`${HASH}\0:000000 100644 ${'0'.repeat(40)} ${HASH} A\0:${text}\0`);
    assert.deepEqual(changes.get(HASH), [{ path: `:${text}`, before: '', after: HASH.slice(0, 14) }]);
    const [commit, ...others] = parseLog(
      `${HASH}\n\n${text}\nA@b\nA@b\n5\n${'9'.repeat(20)}\n${text.repeat(60)}\n\n${text.repeat(900)}\0`,
      () => true,
    );
    assert.deepEqual([commit.author, commit.authoredAt, others], ['a@b', 5, []]);
    assert.ok(
      commit.subject.length <= 300 && commit.body.length <= 4000 && new Date(commit.committedAt * 1000).toISOString(),
    );
    assert.deepEqual(
      parseReflog(`HEAD@{9}\n${HASH}\na@b\n5\ncommit (amend): ${text}\0`).map(({ kind, at }) => [kind, at]),
      [['amend', 9]],
    );
  };
  fc.assert(fc.property(line, holds), SEED);
});

test('reverted lines are known whatever their indentation, once enough of them are back', () => {
  const lines = ['cache = Cache(500)', 'cache.warm(prices)', 'return cache.get(id)'];
  const index = new Map([['a.py', [{ lessonId: 'git-1', lines: lines.map(lineHash), needed: 2 }]]]);
  assert.deepEqual(findReadded(index, 'a.py', `x\r\n\t${lines[0]}\r\n  ${lines[2]}`), [{ lessonId: 'git-1', line: 2 }]);
  assert.deepEqual(findReadded(index, 'a.py', `${lines[0]}\n${lines[0]}`), []);
  assert.deepEqual(findReadded(index, 'a.py', lines.map((each) => `# ${each}`).join('\n')), []);
  assert.deepEqual(findReadded(index, 'b.py', lines.join('\n')), []);
});
