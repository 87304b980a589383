import assert from 'node:assert/strict';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { auditGuidance } from '../../../src/core/app/audit/audit';
import { pathWithin } from '../../../src/core/base';
import { readSkills } from '../../../src/core/guidance';
import { audited, manifest, pending } from './support';

const messages = async (project) => (await project.findings()).map(({ line, message }) => `${line} ${message}`);

test('a task that its runner does not define is stale, and one that it does is not', async () => {
  const calls = [
    ['npm run build', 'npm run docs'],
    ['pnpm test:unit', 'pnpm test:smoke'],
    ['make image-web', 'make deploy'],
    ['just t', 'just bench'],
    ['mise run lint:go', 'mise run lint:full'],
    ['mise run f', 'mise run fresh'],
    ['cargo xtest', 'cargo xlint'],
    ['bundle exec rake data:load', 'bundle exec rake data:purge'],
    ['poe check', 'poe serve'],
    ['uv run shop', 'uv run shopctl'],
    ['cargo nextest run', 'composer run dev'],
  ];
  const project = audited({
    'AGENTS.md': calls.map(([kept, gone]) => `- \`${kept}\` and \`${gone}\`\n`).join(''),
    'package.json': manifest({ build: 'tsc' }),
    'web/package.json': manifest({ 'test:unit': 'vitest' }),
    'composer.json': manifest({ test: ['phpunit'] }),
    Makefile: 'image-%:\n\tdocker build $*\n',
    justfile: 'alias t := test\n\ntest filter="":\n  cargo test\n',
    'mise.toml': '[tasks.fmt]\nalias = "f"\nrun = "gofmt"\n',
    'mise-tasks/lint/go.sh': '#!/bin/sh\n',
    '.cargo/config.toml': '[alias]\nxtest = "test --all"\n',
    'lib/tasks/data.rake': 'namespace :data do\n  task :load do\n  end\nend\n',
    'pyproject.toml': '[project.scripts]\nshop = "shop:main"\n[tool.poe.tasks]\ncheck = "ruff check"\n',
  });
  assert.deepEqual(await messages(project), [
    '1 The script `docs` does not exist.',
    '2 The script `test:smoke` does not exist.',
    '3 The make target `deploy` does not exist.',
    '4 The recipe `bench` does not exist.',
    '5 The mise task `lint:full` does not exist.',
    '6 The mise task `fresh` does not exist.',
    '7 The cargo alias `xlint` does not exist.',
    '8 The rake task `data:purge` does not exist.',
    '9 The poe task `serve` does not exist.',
    '10 The script `shopctl` does not exist.',
    '11 The Composer script `dev` does not exist.',
  ]);
});

test('an example, a generated path, a file to be made and another repository’s file are no findings', async () => {
  const lines = [
    'Name tests after their module, e.g. `src/cart.test.ts`.',
    'Create `src/routes/orders.ts` for the next route.',
    'The bundle is `src/bundle.js`.',
    'The server keeps its state in `src/state.json`.',
    'The protocol is in the upstream repository, at `src/wire/frames.rs`.',
    'Read `docs/plan.md` if it exists.',
    'Run one test with `pytest tests/test_cart.py`.',
    'Branches are called `docs/short-title`, and the types are `application/json`.',
    'Do not add `src/utils.ts`.',
    'Try `src/my-feature/index.ts`.',
    '```ts\nimport "src/missing.ts";\n```',
    '<example>\n\nSee `src/nothing.ts`, and run `npm run nothing`.\n\n</example>',
    '```\nfix: retry\n\n- Updated src/limits.ts with the cap\n```',
    'Install `cargo install cargo-crap`, and run `cargo crap`.',
  ];
  const project = audited({
    'AGENTS.md': `${lines.join('\n\n')}\n`,
    '.gitignore': 'src/bundle.js\n',
    'src/main.ts': "write('src/state.json');\n",
    'docs/index.md': '',
    'tests/test_main.py': '',
    'package.json': manifest({}),
    '.cargo/config.toml': '[alias]\nx = "run"\n',
    'test/fixtures/shop/AGENTS.md': 'See `src/gone.ts`.\n',
    'plugin/AGENTS.md': '- `projects/` - where users keep their own\n',
    'projects/one.md': '',
    'src/limits.ts': '',
  });
  project.commit('Tidy', { 'projects/one.md': null, 'src/limits.ts': null });
  rmSync(join(project.root, 'projects'), { recursive: true, force: true });
  assert.deepEqual(await project.found(), []);
});

test('a path that never existed is stale in any file that agents are given, and its twin is put in', async () => {
  const project = audited({
    'CLAUDE.md': '@docs/rules.md\n@docs/lost.md\n\nSee `.lint.yml` before writing code. Run `npm run type-check`.\n',
    'docs/rules.md': 'Routes are listed in `src/routes.ts`.\n',
    'apps/web/AGENTS.md': '- `pages/admin/`: the back office\n',
    '.claude/rules/api.md': 'Read [the guide](docs/api.md).\n',
    '.lint.yaml': '',
    'src/main.ts': '',
    'apps/web/pages/index.tsx': '',
    'package.json': manifest({ typecheck: 'tsc' }),
  });
  assert.deepEqual(await project.found(), [
    'stale .claude/rules/api.md:1',
    'stale CLAUDE.md:2',
    'stale CLAUDE.md:4',
    'stale CLAUDE.md:4',
    'stale apps/web/AGENTS.md:1',
    'stale docs/rules.md:1',
  ]);
  const repair = pending(await project.scan()).find(({ changes: [{ before, after }] }) => before !== after);
  assert.match(repair.changes[0].after, /See `\.lint\.yaml` before writing code\. Run `npm run typecheck`\./);
});

test('the command needs no scan, no git and no store, whatever way the file was saved', () => {
  const text = '# Shop\n\nRun `npm run docs`.\n';
  for (const saved of [text, text.replaceAll('\n', '\r\n'), Buffer.from(`\ufeff${text}`, 'utf16le')]) {
    const project = audited({ 'AGENTS.md': saved, 'package.json': manifest({}) }, { git: false });
    const [{ code, file, line, message }, ...others] = project.json('audit');
    assert.deepEqual(
      [code, file, line, message, others],
      ['stale', 'AGENTS.md', 3, 'The script `docs` does not exist.', []],
    );
    assert.equal(existsSync(join(project.home, '.forge-reflect/projects')), false);
  }
  assert.equal(audited({ 'a.txt': '' }).cli(['audit', '--budget', 'lots']).status, 2);
});

test('ordinary phrasing is read for what it claims', async () => {
  const claims = [
    'Run `pnpm lint`.',
    'Run `make -j4 docs`.',
    'Run `npm run -s check`.',
    'Read `ARCHITECTURE.md` first.',
    'It is in `docs/übersicht.md`.',
    'Mind @docs/missing.md too.',
    'The build config is in `src/config.ts`.',
    'If tests fail, run `make reset`.',
    'Run `npm run deploy` from the main branch.',
  ];
  const others = [
    'Modelos, por ejemplo `src/usuario.ts`.',
    'Например, `src/user.ts`.',
    'In the `acme/backend` repo, see `src/server.go`.',
    '`src/index.ts` is absent on purpose.',
    '`.lint.yml` gibt es nicht.',
    'The linter reads `.lint.yaml`, whereas editors suggest `.lint.yml`.',
    'Run `uv run django-admin check`, `npm run env` or `pnpm install`.',
  ];
  const project = audited({
    'AGENTS.md': [...claims, ...others].map((line) => `- ${line}\n`).join(''),
    ...{ 'src/main.ts': '', 'docs/a.md': '', '.lint.yaml': '', Makefile: 'all:\n', 'package.json': manifest({}) },
    'pyproject.toml': '[project.scripts]\nshop = "shop:main"\n',
  });
  assert.deepEqual(
    await project.found(),
    claims.map((_, index) => `stale AGENTS.md:${index + 1}`),
  );
});

test('a removed name is no finding where it is a package, a person’s own file, a prohibition or in a shipped skill', async () => {
  const gone = ['shop.js', '.claude/settings.local.json', 'src/log.ts', 'conf/shop.toml'];
  const project = audited({
    'AGENTS.md':
      '- Run `npm i -g shop.js`.\n- Copy `.claude/settings.local.json` over.\n- Do not use `src/log.ts`.\n- Logging is in `src/log.ts`.\n',
    'skills/rules-setup/SKILL.md': 'Read `conf/shop.toml`.\n',
    ...Object.fromEntries(gone.map((path) => [path, '{}'])),
  });
  project.commit('Tidy', Object.fromEntries(gone.map((path) => [path, null])));
  assert.deepEqual(await project.found(), ['stale AGENTS.md:4']);
});

for (const [name, lineEnd] of Object.entries({ LF: '\n', CRLF: '\r\n' })) {
  test(`a make target counts where its rule is indented or goes on over lines, with ${name}`, async () => {
    const rules = [
      'PORTS = 80 \\',
      '  deploy:443',
      'build \\',
      '  lint: main.o \\',
      '  util.o',
      '\tcc main.o',
      'ifdef CI',
      '  cover:',
      '\t  echo bench: done',
      '  pack:',
      'endif',
    ];
    const calls = ['build', 'lint', 'cover', 'pack', 'deploy', 'bench'].map((target) => `- \`make ${target}\`\n`);
    const project = audited({ 'AGENTS.md': calls.join(''), Makefile: rules.join(lineEnd) });
    assert.deepEqual(await messages(project), [
      '5 The make target `deploy` does not exist.',
      '6 The make target `bench` does not exist.',
    ]);
  });
}

test('an indented include may define a target that the project uses', async () => {
  const project = audited({
    'AGENTS.md': '- `make lint`\n- `make deploy`\n',
    'ci.sh': 'make lint\n',
    Makefile: 'ifdef TOOLS\n  include $(TOOLS)/rules\nendif\nbuild:\n\tcc main.c\n',
  });
  assert.deepEqual(await messages(project), ['2 The make target `deploy` does not exist.']);
});

test('a file that the audit cannot read is named once with its cause, and the rest are audited', async () => {
  const project = audited({
    'AGENTS.md': '- `npm run docs`\n- `poe serve`\n- `make deploy`\n',
    'package.json': '{\n  "scripts": { "build" "tsc" }\n}\n',
    'web/package.json': '{',
    'pyproject.toml': '[tool.poe.tasks]\n\ncheck = ruff check\n',
    Makefile: 'build:\n\tcc main.c\n',
  });
  for (const path of ['CLAUDE.md', '.claude/rules/menu.md', '.claude/skills/brew/SKILL.md', 'web/AGENTS.md'])
    project.write(path, Buffer.from('The café opens at nine.\n', 'latin1'));
  const context = project.context();
  const findings = await auditGuidance(context);
  assert.deepEqual(
    findings.map(({ message }) => message),
    ['The make target `deploy` does not exist.'],
  );
  readSkills(context.project);
  const named = context.project.store.problems.map(
    ({ file, line, message }) => `${pathWithin(project.root, file)} ${line ?? '-'} ${/not valid \S*\w/.exec(message)}`,
  );
  assert.deepEqual(named.sort(), [
    '.claude/rules/menu.md - not valid UTF-8',
    '.claude/skills/brew/SKILL.md - not valid UTF-8',
    'CLAUDE.md - not valid UTF-8',
    'package.json 2 not valid JSON',
    'pyproject.toml 3 not valid TOML',
    'web/AGENTS.md - not valid UTF-8',
  ]);
});

test('a name among ignore patterns, or in a folder of another project, is not stale', async () => {
  const project = audited({
    'AGENTS.md': [
      '- Keep `*.tmp`, `notes/scratch/` and `*.swp` out of commits.',
      '- Run `scripts/allow.sh` in `contracts/`.',
      '- Run `scripts/seed.sh` in `server/`.',
      '- Drafts of `*.md` files are in `notes/scratch/`.',
    ].join('\n'),
    'notes/scratch/a.md': '',
    'scripts/build.sh': '',
    'server/main.go': '',
  });
  rmSync(join(project.root, 'notes'), { recursive: true });
  project.commit('Drop the notes');
  assert.deepEqual(await project.found(), ['stale AGENTS.md:3', 'stale AGENTS.md:4']);
});
