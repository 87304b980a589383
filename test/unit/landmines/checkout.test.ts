import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readCheckout } from '../../../src/core/app/checkout';
import { scratchProject } from '../../support/scratch';
import { conversation, edit, failed, mineAll, ok, read, times } from './fixtures';

const scripts = (table) => ({ 'package.json': JSON.stringify({ scripts: table }) });

async function lessonIn(files, calls, others = []) {
  const scratch = scratchProject();
  for (const [path, text] of Object.entries(files)) scratch.write(path, text);
  const project = await scratch.open();
  const days = [...times(3, () => calls), ...times(2, () => others)];
  const { lessons } = mineAll(
    days.map((each, day) => conversation(day, each)),
    readCheckout(project),
  );
  assert.equal(lessons.length, 1);
  return lessons[0];
}

const guess = [read('conf/app.yml', 'File does not exist.'), read('conf/app.yaml')];

test('a missing file that exists today is over, and so is a cure whose file is gone', async () => {
  const standing = async (path) => {
    const { status, confidence, statusReason, doubt } = await lessonIn({ [path]: 'a: 1' }, guess);
    return [status, confidence, statusReason ?? doubt];
  };
  assert.deepEqual(await standing('conf/app.yaml'), ['active', 'sure', undefined]);
  assert.deepEqual(await standing('conf/app.yml'), ['challenged', 'candidate', '`conf/app.yml` exists now.']);
  assert.deepEqual(await standing('conf/app.toml'), [
    'challenged',
    'candidate',
    'The cure needs `conf/app.yaml`, which the checkout does not have.',
  ]);
});

test('a script is looked up in the manifest', async () => {
  const calls = [failed('npm run typecheck', 'npm error Missing script: "typecheck"'), ok('npm run type-check')];
  const standing = async (name) => {
    const { status, confidence } = await lessonIn(scripts({ [name]: 'tsc' }), calls);
    return `${status} ${confidence}`;
  };
  assert.equal(await standing('type-check'), 'active sure');
  assert.equal(await standing('check'), 'challenged candidate');
  assert.match(await standing('typecheck'), /^challenged/);
});

test('a tool that the project does not depend on is not advised', async () => {
  const calls = [failed('npm run lint', 'npm error Missing script: "lint"'), ok('npx eslint .')];
  const confidenceWith = async (name) =>
    (await lessonIn({ 'package.json': JSON.stringify({ devDependencies: { [name]: '1' } }) }, calls)).confidence;
  assert.deepEqual([await confidenceWith('eslint'), await confidenceWith('oxlint')], ['sure', 'candidate']);
});

test('a file that was split is no longer too large', async () => {
  const calls = [read('db/schema.rb', 'File content (41200 tokens) exceeds maximum allowed tokens (25000).')];
  const statusAt = async (size) => (await lessonIn({ 'db/schema.rb': 'x'.repeat(size) }, calls)).status;
  assert.deepEqual([await statusAt(150_000), await statusAt(900)], ['active', 'challenged']);
});

test("the project's own formatter takes the place of a bare one", async () => {
  const calls = [failed('cargo fmt --check', 'Diff in src/a.rs:3:'), ok('cargo fmt')];
  const { fix } = await lessonIn({ Makefile: 'format:\n\tcargo fmt\n\ttaplo fmt\n' }, calls, [ok('make format')]);
  assert.equal(fix, 'Run `make format` after editing, before you check or commit');
});

test('a script that supplies what the failing command lacks is its cure, once it has worked', async () => {
  const files = scripts({ test: 'vitest run', 'test:env': 'dotenv -e .env.test -- npm run test' });
  const calls = [failed('npm run test', 'Error: Missing SHOP_URL')];
  assert.equal((await lessonIn(files, calls)).fix, null);
  const { fix } = await lessonIn(files, calls, [ok('npm run test:env', '3 passed')]);
  assert.equal(fix, 'Use `npm run test:env`, which supplies `SHOP_URL`');
});

test('no line is proposed where the instructions say it already', async () => {
  const formats = [failed('cargo fmt --check', 'Diff in src/a.rs:3:'), ok('cargo fmt')];
  const reason = async (text, calls) => (await lessonIn({ 'AGENTS.md': text, 'conf/app.yaml': '' }, calls)).unproposed;
  assert.equal(await reason('Run `cargo fmt` before each commit.', formats), 'The instruction files say so already.');
  assert.equal(await reason('    cargo fmt    # formats', formats), undefined);
  assert.equal(await reason('A shop.', guess), undefined);
});

test("the project's own command for a linter is the one to run", async () => {
  const calls = [failed('eslint .', '4:7  error  Unexpected any  no-explicit-any'), edit('a.ts'), ok('eslint .')];
  const { fix } = await lessonIn(scripts({ lint: 'eslint --cache .' }), calls, [ok('npm run lint')]);
  assert.equal(fix, 'Give values a type other than `any`, and run `npm run lint` before you commit');
});

test("a tool that the project nowhere names is one person's", async () => {
  const calls = [failed('wrapup .', 'error: a summary is required'), ok('wrapup . --summary notes')];
  const scopeWith = async (text) => (await lessonIn({ 'README.md': text }, calls)).scope;
  assert.deepEqual([await scopeWith('End with `wrapup`.'), await scopeWith('A shop.')], ['repository', 'machine']);
});

test("a linter's lesson names the project's script that repairs", async () => {
  const files = scripts({ lint: 'eslint .', 'lint:fix': 'eslint --fix .' });
  const finding =
    'src/cart.js\n  3:7  error  Unexpected any. Specify a different type  @typescript-eslint/no-explicit-any';
  const calls = [failed('npm run lint', finding), edit('src/cart.js'), ok('npm run lint')];
  assert.equal(
    (await lessonIn(files, calls, [ok('npm run lint:fix')])).fix,
    'Give values a type other than `any`, and run `npm run lint:fix` before you commit',
  );
});

test('a cure whose script was renamed gives way to the one that works today', async () => {
  const scratch = scratchProject();
  scratch.write('composer.json', JSON.stringify({ scripts: { 'db:fill': ['php fill.php'] } }));
  const run = (step) => [failed('phpunit', 'error: the database is empty'), ok(`composer ${step}`), ok('phpunit')];
  const days = [...times(4, () => run('fill-test')), ...times(3, () => run('db:fill'))];
  const { lessons } = mineAll(
    days.map((each, day) => conversation(day, each)),
    readCheckout(await scratch.open()),
  );
  assert.deepEqual(
    lessons.map(({ status, fix }) => [status, fix]),
    [['active', 'Run `composer db:fill` before `phpunit`']],
  );
});

test('a path in a folder that the checkout lacks is told, and not proposed', async () => {
  const calls = [read('_kit/a/start.md', 'File does not exist.'), read('_kit/a/start.mdx')];
  const unproposedWith = async (path) => (await lessonIn({ 'README.md': 'Shop', [path]: 'x' }, calls)).unproposed;
  assert.equal(await unproposedWith('_kit/a/start.mdx'), undefined);
  assert.equal(await unproposedWith('src/a.js'), '`_kit` is not in the checkout, so others may not have it.');
});

test('instructions that name the virtual environment get no second line about it', async () => {
  const calls = [failed('pytest', "ModuleNotFoundError: No module named 'yaml'"), ok('.venv/bin/pytest')];
  const unproposedWith = async (text) => (await lessonIn({ 'AGENTS.md': text }, calls)).unproposed;
  assert.deepEqual(
    [await unproposedWith('Be brief.'), await unproposedWith('Activate the venv first.')],
    [undefined, 'The instruction files say so already.'],
  );
});

test("a prefix that the project nowhere names is one person's", async () => {
  const calls = [failed('trim npm test', "error: unrecognized subcommand 'npm'"), ok('npm test')];
  const scopeWith = async (text) => (await lessonIn({ 'README.md': text }, calls)).scope;
  assert.deepEqual([await scopeWith('Shop'), await scopeWith('Install trim.')], ['machine', 'repository']);
});

test("a linter's lesson names the recipe that runs it, unless the instructions already do", async () => {
  const finding = 'shop/cart.py:3:1: E501 Line too long (104 > 100)';
  const calls = [failed('ruff check .', finding), edit('shop/cart.py'), ok('ruff check .')];
  const fixWith = async (text) =>
    (await lessonIn({ Makefile: 'lint-py:\n\truff check .\n', 'AGENTS.md': text }, calls)).fix;
  assert.deepEqual(
    [await fixWith('Be brief.'), await fixWith('Run `make lint-py`.')],
    ['Keep lines within 100 characters, and run `make lint-py` before you commit', 'Keep lines within 100 characters'],
  );
});
