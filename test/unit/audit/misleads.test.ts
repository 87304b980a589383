import assert from 'node:assert/strict';
import { test } from 'node:test';
import { proposeFix } from '../../../src/core/app/audit/audit';
import { findProposals } from '../../../src/core/app/proposals/find';
import { readProposals } from '../../../src/core/formats/queue/records';
import { readLessons, saveMined } from '../../../src/core/learn/catalogue';
import { approve, lessonOf, undo } from '../proposals/support';
import { audited, guessesEnding, manifest, pending, skipsUv } from './support';

const WRONG = '- Check `.lint.yml` first.\n';
const RIGHT = '- Check `.lint.yaml` first.\n';
const COPIES = [
  'CLAUDE.md',
  'docs/style.md',
  'api/AGENTS.md',
  '.claude/commands/review.md',
  '.claude/agents/critic.md',
];
const PYTHON = { 'pyproject.toml': '', 'uv.lock': 'uv pytest' };
const BROKEN_HEADER = '---\nname: tidy\ndescription: Tidies: all\n---\n';

test('a line that teaches a mistake is corrected in every copy, gets no rule, and can be undone', async () => {
  const project = audited({
    ...Object.fromEntries(COPIES.map((path) => [path, WRONG])),
    'CLAUDE.md': `@docs/style.md\n\n${WRONG}- Never create \`.lint.yml\`.\n`,
    '.claude/skills/tidy/SKILL.md': BROKEN_HEADER + WRONG,
    'docs/unread.md': WRONG,
    '.lint.yaml': '',
  });
  project.talk(7, guessesEnding);
  const repairs = pending(await project.scan()).filter(({ lessonId }) => lessonId);
  assert.deepEqual(
    repairs.map(({ category, title }) => [category, title]),
    [['repair', 'Correct `.lint.yml` in 6 files']],
  );
  const [first] = await project.findings();
  assert.equal(
    first.message,
    'Agents looked for `.lint.yml` in 7 conversations, and it was not there. They found it at `.lint.yaml`.',
  );
  assert.equal(await proposeFix(project.context(), first.id), repairs[0].id);

  await approve(project.open(), repairs[0]);
  assert.equal(project.read('CLAUDE.md'), `@docs/style.md\n\n${RIGHT}- Never create \`.lint.yml\`.\n`);
  for (const path of COPIES.slice(1)) assert.equal(project.read(path), RIGHT);
  assert.equal(project.read('.claude/skills/tidy/SKILL.md'), BROKEN_HEADER + RIGHT);
  assert.deepEqual([project.read('docs/unread.md'), pending(await project.scan())], [WRONG, []]);

  project.write('CLAUDE.md', project.read('CLAUDE.md').replace('@docs/style.md', 'No import.'));
  await undo(project.open(), repairs[0]);
  for (const path of COPIES.slice(1)) assert.equal(project.read(path), WRONG);
});

test('a repair leads a full batch, and never waits', async () => {
  const project = audited({ 'CLAUDE.md': '# Shop\n', '.lint.yaml': '' });
  project.talk(3, guessesEnding);
  await project.scan();
  const others = Array.from({ length: 14 }, (_, index) => lessonOf(`tool${index}`, { score: 100 }));
  saveMined(
    project.open(),
    [...readLessons(project.open()).map((lesson) => ({ ...lesson, unproposed: 'Slight.' })), ...others],
    [],
  );
  await findProposals(project.open(), {});
  project.write('CLAUDE.md', `# Shop\n\n${WRONG}`);
  await findProposals(project.open(), {});
  const batch = pending(readProposals(project.open()));
  assert.deepEqual([batch.length, batch[0].category], [11, 'repair']);
});

/** What a block of commands becomes, after agents kept following it. */
async function corrected(block, play, files = {}) {
  const project = audited({ 'CLAUDE.md': `# Shop\n\n\`\`\`sh\n${block}\n\`\`\`\n`, 'main.go': '', ...files });
  project.talk(4, play);
  const repair = pending(await project.scan()).find(({ category }) => category === 'repair');
  return repair?.changes[0].after.replace(/^[^]*sh\n|\n```\n$/g, '');
}

test('a command gets the smallest change that cured it, and its neighbours none', async () => {
  const tagged = (talk) =>
    talk
      .shell('go test ./it/...', 'package shop/it: build constraints exclude all Go files in it', 1)
      .shell('go test -tags=integration ./it/...', 'ok  shop/it 0.2s');
  assert.equal(
    await corrected('go test ./...\ngo test ./it/...', tagged),
    'go test ./...\ngo test -tags=integration ./it/...',
  );

  const unknown = (talk) =>
    talk.shell('go vet --strict ./...', 'flag provided but not defined: --strict', 2).shell('go vet ./...', 'ok');
  assert.equal(
    await corrected('go vet --strict ./...  # vets\ngo build ./...         # builds', unknown),
    'go vet ./...           # vets\ngo build ./...         # builds',
  );

  assert.equal(await corrected('pytest -q', skipsUv, PYTHON), 'uv run pytest -q');
  assert.equal(await corrected('# Wrong:\npytest -q', skipsUv, PYTHON), undefined);
  assert.equal(await corrected('pytest -q  # in an active environment\nuv run pytest -q', skipsUv, PYTHON), undefined);
});

test('a sentence that only describes a command does not mislead', async () => {
  const project = audited({
    'CLAUDE.md': 'Run `pytest` first. Slow tests are part of the normal `pytest tests/` run.\n',
    'uv.lock': 'uv pytest',
  });
  project.talk(4, (talk) =>
    talk.shell('pytest -q', "E   ModuleNotFoundError: No module named 'a'", 4).shell('uv run pytest -q', '2 passed'),
  );
  await project.scan();
  assert.deepEqual(
    (await project.findings()).map(({ message }) => message.replace(/.* say /, '')),
    ['`uv run pytest`.'],
  );
});

test('a script gives way to the one that wraps it', async () => {
  const scripts = manifest({
    test: 'vitest',
    verify: 'vault exec -- turbo lint test',
    'test:env': 'vault exec -- bun run test',
  });
  const play = (talk) =>
    talk.shell('bun run test', 'error: Missing DATABASE_URL', 1).shell('bun run verify', '4 passed');
  assert.equal(await corrected('bun run test', play, { 'package.json': scripts }), 'bun run test:env');
});

test('a generated path keeps its old spelling beside the new, since the checkout cannot tell which is right', async () => {
  const project = audited({ 'CLAUDE.md': 'Results land in `reports/run/`.\n', '.gitignore': 'reports/\n' });
  project.talk(4, (talk) =>
    talk
      .shell('cat reports/run/missed.txt', 'cat: reports/run/missed.txt: No such file or directory', 1)
      .shell('cat reports/missed.txt', '3 missed'),
  );
  const [repair] = pending(await project.scan());
  assert.equal(repair.changes[0].after, 'Results land in `reports/` or `reports/run/`.\n');
});

test('a line that goes wrong again after its repair can be repaired again', async () => {
  const project = audited({ 'CLAUDE.md': WRONG, '.lint.yaml': '' });
  project.talk(3, guessesEnding);
  await approve(project.open(), ...pending(await project.scan()));
  project.write('GEMINI.md', WRONG);
  const [{ id }] = await project.findings();
  await approve(project.open(), { id: await proposeFix(project.context(), id) });
  assert.equal(project.read('GEMINI.md'), RIGHT);
});

test('a warning about the wrong path stays, plain words are corrected, and a copy in TOML is left to the person', async () => {
  const warnings =
    '- There is no `.lint.yml`.\n- `.lint.yml` is missing, so skip it.\n- Stop looking for `.lint.yml`.\n';
  const project = audited({
    'CLAUDE.md': `${warnings}- Read **.lint.yml** first.\n`,
    '.windsurfrules': WRONG,
    '.claude/skills/tidy/references/lint.md': WRONG,
    '.gemini/commands/a.toml': 'prompt = "Check `.lint.yml`"\n',
    ...{ '.lint.yaml': '', 'web/.lint.yml': '' },
  });
  project.talk(7, guessesEnding);
  const [repair, ...others] = pending(await project.scan());
  await approve(project.open(), repair);
  assert.deepEqual(
    [others, ...['CLAUDE.md', '.windsurfrules', '.claude/skills/tidy/references/lint.md'].map(project.read)],
    [[], `${warnings}- Read **.lint.yaml** first.\n`, RIGHT, RIGHT],
  );
  assert.match(repair.rationale, /Correct what is left in `\.gemini\/commands\/a\.toml` yourself/);
});

test('a wrapper goes after the variables, whatever the arguments, and not into an active environment', async () => {
  assert.equal(
    await corrected('DEBUG=1 pytest -x\npytest', skipsUv, PYTHON),
    'DEBUG=1 uv run pytest -x\nuv run pytest',
  );
  assert.equal(await corrected('source .venv/bin/activate\npytest -q', skipsUv, PYTHON), undefined);
});
