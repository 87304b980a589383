import assert from 'node:assert/strict';
import { existsSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { addLandmine, proposeSharing, rejectProposal, runAgentTool, switchGuard } from '../../../src/core/app';
import { runsCommand, shellCall } from '../../../src/core/calls';
import { contextOf } from '../../support/context';
import { sampleProject } from '../../support/sample';
import { scratchFolder, scratchProject, writeFile } from '../../support/scratch';
import { hook, lesson, projectWith } from '../delivery/support';
import { approve, undo } from '../proposals/support';
import { afterFailure, beforeCommand, beforeEdit, told } from './support';

const DEPLOY = '---\ncommands: [make deploy]\n---\nRun `make plan` before you deploy.\n';

function withFiles(files, project = scratchProject()) {
  for (const [name, text] of Object.entries(files)) project.write(`.forge/lessons/${name}`, text);
  return project;
}

async function shareAndApprove(project, lessonId) {
  const [id] = await proposeSharing(contextOf(project.open()), [lessonId]);
  const { proposals } = await approve(project.open(), { id });
  return { id, path: proposals[0].changes[0].path };
}

test('a file costs no context until its command, file or error comes up, and one that names none always applies', () => {
  const project = withFiles({
    'deploy.md': DEPLOY,
    'db/migrations.md': '---\npaths: ["db/**/*.{sql,py}", ./schema]\n---\nNever change a migration that was merged.\n',
    'port.md': '---\nerror: address already in use\n---\nStop the preview server with `make down`.\n',
    'tone.md': 'Write commit subjects in the imperative.\n',
    'README.md': 'This folder holds our lessons.\n',
  });
  assert.match(
    told(project, 'SessionStart'),
    /history:\n> Write commit subjects in the imperative\. \(shared by the team\)$/,
  );
  assert.match(beforeCommand(project, 'cd infra && make deploy ENV=test', 'one'), /this command.*\n> Run `make plan`/);
  assert.equal(beforeCommand(project, 'make deploy', 'one'), '');
  assert.equal(beforeCommand(project, 'make test'), '');
  for (const path of ['db/2026/add_note.sql', 'schema/order.json'])
    assert.match(beforeEdit(project, path), /Never change/);
  assert.equal(beforeEdit(project, 'db/README.md'), '');
  assert.match(afterFailure(project, 'npm start', 'listen: address already in use'), /make down/);
  assert.equal(existsSync(project.open().store.root), false);
  assert.deepEqual(project.json('status').hooks.errors, []);
});

test('briefings, searches and the list have the files without a scan', async () => {
  const project = withFiles({ 'deploy.md': DEPLOY, 'sql.md': '---\npaths: "*.sql"\n---\nName every constraint.\n' });
  const warned = (...args) =>
    project
      .json('brief', ...args)
      .warnings.map(({ text }) => text)
      .join('\n');
  assert.match(warned('run make deploy for the shop'), /make plan/);
  assert.match(warned('tidy up', '--file', 'db/orders.sql'), /Name every constraint/);
  assert.equal(warned('write a poem about bread'), '');
  const found = await runAgentTool(contextOf(project.open()), {
    name: 'forge_search_lessons',
    input: { query: 'constraint' },
  });
  assert.match(found, /Name every constraint.*shared by the team/);
  assert.deepEqual(
    project
      .json('lessons')
      .map(({ shared }) => shared.files)
      .sort(),
    [['.forge/lessons/deploy.md'], ['.forge/lessons/sql.md']],
  );
});

test('an edit, a deletion and another worktree each show at the next call', () => {
  const project = withFiles({ 'deploy.md': DEPLOY });
  project.commit('Share a lesson');
  project.json('scan');
  const other = { ...project, root: join(scratchFolder(), 'other') };
  project.git(['worktree', 'add', '--quiet', other.root]);
  assert.match(beforeCommand(project, 'make deploy'), /make plan/);
  withFiles({ 'deploy.md': DEPLOY.replace('plan', 'diff') }, project);
  assert.match(beforeCommand(project, 'make deploy'), /make diff/);
  assert.match(beforeCommand(other, 'make deploy'), /make plan/);
  rmSync(join(project.root, '.forge'), { recursive: true });
  assert.equal(beforeCommand(project, 'make deploy'), '');
});

test('a mute is one person’s, outlasts an edit, and changes no file', () => {
  const project = withFiles({ 'deploy.md': DEPLOY });
  const [{ id }] = project.json('lessons');
  assert.match(beforeCommand(project, 'make deploy'), /make plan/);
  assert.match(project.cli(['dismiss', id]).stdout, /muted only for you/);
  assert.equal(project.read('.forge/lessons/deploy.md'), DEPLOY);
  withFiles({ 'deploy.md': DEPLOY.replace('plan', 'diff') }, project);
  assert.deepEqual([beforeCommand(project, 'make deploy'), project.json('brief', 'make deploy').warnings], ['', []]);
  project.json('reopen', id);
  assert.match(beforeCommand(project, 'make deploy'), /make diff/);
});

test('a shared lesson can be a guard', async () => {
  const project = withFiles({ 'deploy.md': DEPLOY });
  await switchGuard(contextOf(project.open()), project.json('lessons')[0].id);
  const reply = hook(project, 's', 'PreToolUse', { tool_name: 'Bash', tool_input: { command: 'make deploy' } });
  assert.equal(reply.permissionDecision, 'ask');
});

for (const [way, text] of Object.entries({
  'with a byte order mark and CRLF': `\ufeff${DEPLOY.replaceAll('\n', '\r\n')}`,
  'with no-break spaces': DEPLOY.replaceAll(' ', '\u00a0'),
  'as UTF-16': Buffer.from(`\ufeff${DEPLOY}`, 'utf16le'),
  'with one command under a singular key': DEPLOY.replace('commands: [make deploy]', 'Command: make deploy'),
  'with commands between commas': DEPLOY.replace('[make deploy]', 'make ship, make deploy'),
  'with a block list and other keys': DEPLOY.replace(' [make deploy]', '\n  - make deploy\nowner: ops\npaths:'),
  'wrapped, under a comment': DEPLOY.replace(
    'Run `make plan` before',
    '<!-- ask ops -->\n- **Run** `make plan`\n  before',
  ),
  'with the command in a fence': DEPLOY.replace('`make plan`', '\n```sh\nmake plan\n```\n'),
})) {
  test(`a file saved ${way} gives the same lesson`, () => {
    const [{ rule, shared }] = withFiles({ 'deploy.md': text }).json('lessons');
    assert.deepEqual([rule, shared.commands.at(-1)], ['Run `make plan` before you deploy.', 'make deploy']);
  });
}

test('a heading opens the rule, and a long one says where the rest is', () => {
  const project = withFiles({
    'a.md': '# Flaky oven test\n\nRun it twice.\n',
    'b.md': `${'Knead the dough well. '.repeat(30)}\n`,
  });
  const start = told(project, 'SessionStart');
  assert.match(start, /> Flaky oven test\. Run it twice\. \(shared/);
  assert.match(start, /… \(the rest is in `\.forge\/lessons\/b\.md`\)/);
  assert.deepEqual(
    project.json('check').map(({ code }) => code),
    ['shared-long'],
  );
});

test('a malformed file is named with its cause, and the rest go on', () => {
  const faults = {
    'conflict.md': ['Intro\n<<<<<<< HEAD\nOne\n=======\nOther\n>>>>>>> main\n', /^2 it holds a merge conflict/],
    'empty.md': ['---\ncommands: [ls]\n---\n', /^4 it has no rule/],
    'latin.md': [Buffer.from('Caf\xe9 first.', 'latin1'), /not valid UTF-8/],
    'map.md': ['---\ntitle: A\npaths: {a: b}\n---\nRule.', /^3 "paths": it must be a list/],
    'open.md': ['---\ncommands: [ls]\nRule.', /^1 front matter has no closing/],
    'secret.md': ['Log in with DB_PASSWORD=Tr0ub4dor-77x first.', /holds a credential/],
    'slip.md': ['---\nowner: ops\ncomands: [ls]\n---\nRule.', /^3 "comands": it should probably be "commands"/],
    'star.md': ['---\npaths: *.sql\n---\nRule.', /not valid YAML.*quotes/],
  };
  const project = withFiles({ 'deploy.md': DEPLOY });
  for (const [name, [text]] of Object.entries(faults)) withFiles({ [name]: text }, project);
  symlinkSync(writeFile(join(project.home, 'diary.md'), 'Dear diary.'), join(project.root, '.forge/lessons/z.md'));

  const { status, stdout } = project.cli(['check', '--json']);
  const problems = JSON.parse(stdout).sort((left, right) => left.file.localeCompare(right.file));
  assert.deepEqual([status, problems.length], [1, 9]);
  for (const [index, [name, [, cause]]] of [...Object.entries(faults), ['z.md', ['', /a link/]]].entries()) {
    assert.equal(problems[index].file, join(project.root, '.forge/lessons', name));
    assert.match(`${problems[index].line} ${problems[index].message}`, cause);
  }
  assert.match(project.cli(['lessons']).stderr, /Skipped .*open\.md/);
  assert.equal(told(project, 'SessionStart'), '');
  assert.match(beforeCommand(project, 'make deploy'), /make plan/);
});

test('a command is known however it is run, and not where it is only mentioned', () => {
  const cases = [
    [
      'npm test',
      ['npm run test -- -u', 'CI=1 timeout 60 npm test | tail', "bash -c 'npm test'"],
      ['echo "npm test"', 'npm install test', 'npm run test:e2e'],
    ],
    ['pytest', ['uv run pytest -q', '.venv/bin/pytest', 'python -m pytest'], ['cat pytest.ini', 'pip install pytest']],
    ['docker compose up', ['docker compose -f test.yml up'], ['docker compose -f test.yml down']],
    ['python manage.py migrate', ['python3 manage.py migrate'], ['python3 manage.py test']],
    ['uv run', ['uv run pytest'], ['uv sync']],
    ['git push --force', ['git -C web push origin main --force'], ['git push', 'git push --force-with-lease']],
    ['make deploy-*', ['make deploy-web'], ['make deploy']],
    ['./scripts/release.sh', ['scripts/release.sh 1.2', 'bash scripts/release.sh'], ['cat scripts/release.sh']],
    ['GOOS=windows go build', ['GOOS=windows go build ./...'], ['go build ./...']],
  ];
  for (const [pattern, runs, others] of cases)
    assert.deepEqual(
      [...runs, ...others].filter((line) => runsCommand(shellCall(line), pattern)),
      runs,
      pattern,
    );
});

test('sharing goes through the review, takes the place of the drafted rule, and can be undone', async () => {
  const project = sampleProject();
  project.json('scan');
  const mined = project.json('lessons').find(({ rule }) => rule.includes('uv run'));
  const ruleOf = () =>
    project.json('proposals', '--all').find(({ lessonId, category }) => lessonId === mined.id && category === 'rule');
  assert.equal(project.json('share', mined.id)[0].status, 'pending');
  assert.equal(existsSync(join(project.root, '.forge')), false);

  const { id, path } = await shareAndApprove(project, mined.id);
  assert.equal(ruleOf().reason, 'lesson_shared');
  assert.match(project.cli(['share', mined.id]).stderr, /already shared/);
  project.write(path, project.read(path).replace('Run `pytest` through', 'Always start `pytest` with'));
  project.json('scan');
  const same = project.json('lessons').filter(({ rule }) => rule.includes('uv run') && rule.includes('`pytest`'));
  assert.deepEqual(
    same.map((each) => [each.id, each.rule.slice(0, 12), each.occurrences]),
    [[mined.id, 'Always start', mined.occurrences]],
  );
  assert.equal(told(project, 'SessionStart').match(/`pytest`/g).length, 1);

  project.write(path, project.read(path).replace('Always start `pytest` with', 'Run `pytest` through'));
  await undo(project.open(), { id });
  assert.equal(existsSync(join(project.root, '.forge')), false);
  project.json('reject', id);
  project.json('scan');
  assert.equal(ruleOf().status, 'pending');
});

test('a lesson that was too narrow for the rules is told once it is shared, and a hand-written file finds its twin', async () => {
  const project = sampleProject();
  project.json('scan');
  const mined = project.json('lessons').find(({ rule }) => rule.includes('uv run'));
  await rejectProposal(
    project.open(),
    project.json('proposals').find(({ lessonId }) => lessonId === mined.id).id,
    'Too narrow',
  );
  assert.doesNotMatch(told(project, 'SessionStart'), /`pytest`/);
  withFiles({ 'tests.md': '---\ncommands: [pytest]\n---\nTests need `uv run` in front.\n' }, project);
  assert.equal(project.json('lessons').find(({ id }) => id === mined.id).rule, 'Tests need `uv run` in front.');
  assert.match(beforeCommand(project, 'pytest'), /Tests need `uv run` in front\. \(\d conversations\)$/);
});

test('of two files with one lesson, the one that a person reworded is told', async () => {
  const project = await projectWith([lesson('oven', { rule: 'Heat the oven first.', paths: [] })]);
  const { path } = await shareAndApprove(project, 'oven');
  withFiles({ 'z.md': project.read(path).replace('\nHeat the oven first.', '\nLet it cool first.') }, project);
  assert.deepEqual(
    project.json('lessons').map(({ rule }) => rule),
    ['Let it cool first.'],
  );
  assert.deepEqual(
    project.json('check').map(({ code, file }) => [code, file]),
    [['shared-twice', join(project.root, path)]],
  );
});

test('a candidate, and a lesson with a path of this machine, are not shared', async () => {
  const project = await projectWith([lesson('unsure', { confidence: 'candidate' })]);
  const own = await addLandmine(contextOf(project.open()), { title: 'Load /home/amara/fonts before printing' });
  assert.match(project.cli(['share', 'unsure']).stderr, /only a candidate/);
  assert.match(project.cli(['share', own]).stderr, /a path of this machine/);
  assert.deepEqual([project.json('proposals', '--all'), readdirSync(project.root)], [[], ['.git']]);
});

test('lists, tables, headings and fences keep their sense on one line', () => {
  const cases = [
    [
      '## Never\n- edit old migrations\n- squash\n\n## Always\n- run `alembic check`\n',
      'Never: edit old migrations; squash. Always: run `alembic check`.',
    ],
    [
      'Build it so:\n```sh\ndocker build \\\n  -t app .\ndocker push app\n```\n',
      'Build it so: `docker build -t app .`, `docker push app`',
    ],
    [
      'Keep `<!-- prettier-ignore -->` in __init__.py, as [the guide](docs/a.md) says.',
      'Keep `<!-- prettier-ignore -->` in __init__.py, as the guide (docs/a.md) says.',
    ],
    [
      '| For | Run |\n|---|---|\n| Bread | `make loaf` |\n| Cake | `make tier` |\n',
      'Bread: `make loaf`; Cake: `make tier`.',
    ],
  ];
  const project = withFiles(Object.fromEntries(cases.map(([text], index) => [`${index}.md`, text])));
  const lessons = project
    .json('lessons')
    .sort((left, right) => left.shared.files[0].localeCompare(right.shared.files[0]));
  assert.deepEqual(
    lessons.map(({ rule }) => rule),
    cases.map(([, rule]) => rule),
  );
});

test('a pattern can be anchored, and can leave files out', () => {
  const project = withFiles({
    'a.md': '---\npaths: ["src/**/*.ts", lib, "!**/*.test.ts"]\n---\nExport types.',
    'b.md': '---\npaths: ["/*.json"]\n---\nSort the keys.',
  });
  const paths = ['src/a/b.ts', 'lib/c.js', 'package.json', 'src/b.test.ts', 'README.md', 'a/b.json'];
  assert.deepEqual(
    paths.filter((path) => beforeEdit(project, path)),
    paths.slice(0, 3),
  );
});

test('one rule for two occasions is two lessons, and an agent may be named briefly', () => {
  const project = withFiles({
    'a.md': '---\ncommands: [mvn]\nagents: [codex]\n---\nAsk first.',
    'b.md': '---\ncommands: [dropdb]\nagents: claude\nerror: [ECONNREFUSED, no such host]\n---\nAsk first.',
  });
  assert.deepEqual([beforeCommand(project, 'mvn verify'), project.json('check')], ['', []]);
  assert.match(beforeCommand(project, 'dropdb shop'), /Ask first/);
  assert.match(afterFailure(project, 'psql', 'dial: no such host'), /Ask first/);
});

test('every lesson of a command or a folder is told, the rest at the next call', () => {
  const numbers = [1, 2, 3, 4, 5, 6, 7];
  const file = (number) => [
    `${number}.md`,
    `---\ncommands: [git commit]\npaths: [src]\n---\nRule ${number}. ${'Mind it. '.repeat(28)}`,
  ];
  const project = withFiles(Object.fromEntries(numbers.map(file)));
  const read = { tool_name: 'Read', tool_input: { file_path: join(project.root, 'src/a.py') } };
  for (const call of [() => beforeCommand(project, 'git commit', 'a'), () => told(project, 'PreToolUse', read, 'b')])
    assert.deepEqual(
      [call(), call(), call()].map((text) => text.match(/Rule \d/g)?.length ?? 0),
      [5, 2, 0],
    );
});

test('a hand-written file about something else does not take the place of a mined lesson', () => {
  const project = sampleProject();
  project.json('scan');
  withFiles(
    {
      'a.md': '---\nerror: No module named\n---\nIf `pillow` is missing, run `make images`.',
      'b.md': '---\ncommands: [pytest]\n---\nNever pass `--lf` in CI, also through `uv run`.',
    },
    project,
  );
  const rules = project.json('lessons').filter(({ rule }) => /pillow|--lf|`pytest` through/.test(rule));
  assert.deepEqual(rules.map(({ source }) => source).sort(), ['manual', 'manual', 'transcript']);
});

test("a draft names the commands that a colleague runs, and no stray output or machine's path", async () => {
  const trigger = {
    causes: ['lint:rs:const', 'other:wip tree check', 'lint:rs:doc'],
    subjects: ['cargo clippy', 'cargo test'],
    attempts: [],
  };
  const project = await projectWith([
    lesson('lint', {
      title: '`cargo xclippy` fails on `const`',
      rule: 'Make it `const`.',
      error: '~/Papers/Faber/a.rs: bad',
      trigger,
    }),
    lesson('ship', { kind: 'workflow', rule: 'Tag, then push.', steps: ['git tag {name}', 'git push --tags'] }),
    lesson('tidy', { kind: 'workflow', rule: 'Tidy, then build.', steps: ['(cd src && go mod tidy)', 'make'] }),
  ]);
  const [lint, ship, tidy] = project.json('share', 'lint', 'ship', 'tidy').map(({ diff_body }) => diff_body);
  assert.match(lint, /commands: \[cargo xclippy, cargo clippy\]/);
  assert.doesNotMatch(lint, /Faber|wip tree/);
  assert.match(ship, /commands: \[git tag\]/);
  assert.match(tidy, /commands: \[go mod tidy\]/);
});
