import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { checkProposals } from '../../../src/core/app/proposals/check';
import { findProposals } from '../../../src/core/app/proposals/find';
import { readProposals } from '../../../src/core/formats/queue/records';
import { mentionsIn } from '../../../src/core/guidance/stale/mentions';
import { scratchProject } from '../../support/scratch';

const PERSONA = '.forge/personas/engineer.md';
const manifest = (scripts, rest = {}) => JSON.stringify({ scripts, ...rest }, null, 2);

async function found(scratch) {
  const project = scratch.open();
  await findProposals(project, {});
  return readProposals(project);
}

test('placeholders are filled from single sources; the rest are reported, and run-time ones left alone', async () => {
  const scratch = scratchProject();
  const keys = [
    'TEST_COMMAND',
    'BUILD_COMMAND',
    'STACK_SUMMARY',
    'KEY_DIRECTORIES',
    'ENTITY_MODEL',
    'BRANCHING_CONVENTION',
    'IMPACT_CATEGORIES',
    'OWNER',
    'TASK_ID',
  ];
  scratch.commit('Start', {
    [PERSONA]: keys.map((key) => `{{${key}}}\n`).join(''),
    'package.json': manifest({ test: 'vitest', build: 'tsc' }, { dependencies: { express: '5' } }),
    'pnpm-lock.yaml': '',
    Makefile: 'build:\n\tcc main.c\n',
    'src/models/order.ts': 'export class Order {}\nexport interface Customer {}\n',
  });
  for (const branch of ['feat/a', 'fix/b']) scratch.git(['branch', branch]);
  const [proposal, ...rest] = await found(scratch);
  assert.deepEqual(proposal.changes[0].after.split('\n'), [
    'pnpm test',
    '{{BUILD_COMMAND}}',
    'TypeScript with express',
    'src/',
    'Order, Customer',
    'branches named feat/… or fix/…, from main',
    'HTTP API, stored data, authentication, deployment',
    '{{OWNER}}',
    '{{TASK_ID}}',
    '',
  ]);
  assert.deepEqual([proposal.status, rest], ['pending', []]);
  assert.match(proposal.notes[0], /BUILD_COMMAND.*OWNER/);
  assert.equal(checkProposals(scratch.open()).filter(({ code }) => code === 'unfilled-placeholder').length, 8);
});

test('two lock files make a command ambiguous', async () => {
  const scratch = scratchProject();
  scratch.commit('Start', {
    'AGENTS.md': 'Run {{TEST_COMMAND}}.\n',
    'package.json': manifest({ test: 'jest' }),
    'yarn.lock': '',
    'package-lock.json': '',
  });
  assert.deepEqual(await found(scratch), []);
});

test('drift follows renames, takes out what was removed, and leaves examples, ignored output and history alone', async () => {
  const scratch = scratchProject();
  const kept = [
    'A page lives in a file such as `src/pages/example.ts`.',
    'The build writes `dist/app.js`.',
    '`scripts/seed.sh` was removed.',
    'Settings are in `config.ts`. Make sure to run `npm run build`.',
  ];
  const lines = (...changing) => `${[...changing, ...kept].join('\n')}\n`;
  scratch.commit('Start', {
    'AGENTS.md': lines(
      '- Routes are in `src/api.ts`; see [the guide](docs/old/intro.md) and `docs/old/`.',
      '- Run `npm run check`, not `npm run check:all`.',
      '- Start the database. Then run `./scripts/seed.sh --all`. Wait a minute.',
      '- Deploy with `make deploy`.',
      '- Format with `npx prettier .`',
    ),
    'package.json': manifest(
      { build: 'tsc', check: 'eslint .', 'check:all': 'x' },
      { devDependencies: { prettier: '3' } },
    ),
    Makefile: 'all:\n\ttrue\ndeploy:\n\tscp app host:\n',
    ...Object.fromEntries(
      ['src/api.ts', 'docs/old/intro.md', 'scripts/seed.sh', 'dist/app.js', 'config.ts'].map((path) => [
        path,
        `${path}\n`,
      ]),
    ),
  });
  const hash = scratch.commit('Tidy up', {
    ...{
      'src/api.ts': null,
      'src/routes.ts': 'src/api.ts\n',
      'scripts/seed.sh': null,
      'dist/app.js': null,
      '.gitignore': 'dist/\n',
    },
    ...{
      'docs/old/intro.md': null,
      'docs/new/intro.md': 'docs/old/intro.md\n',
      'config.ts': null,
      'src/config.ts': '',
    },
    'package.json': manifest({ build: 'tsc', lint: 'eslint .', 'check:all': 'x' }),
    Makefile: 'all:\n\ttrue\n',
  });
  scratch.git(['clean', '-fdq']);
  const [proposal, question] = await found(scratch);
  assert.match(question.rationale, /Lines 4, 5 need rewording/);
  assert.equal(
    proposal.changes[0].after,
    lines(
      '- Routes are in `src/routes.ts`; see [the guide](docs/new/intro.md) and `docs/new/`.',
      '- Run `npm run lint`, not `npm run check:all`.',
      '- Start the database. Wait a minute.',
      '- Deploy with `make deploy`.',
      '- Format with `npx prettier .`',
    ),
  );
  assert.deepEqual([...new Set(proposal.evidence.map(({ ref }) => ref))], [hash]);

  scratch.write('AGENTS.md', lines());
  assert.deepEqual(
    (await found(scratch)).map(({ reason }) => reason),
    ['out_of_date', 'out_of_date'],
  );
});

test("a script that never existed is drift in the project's instructions, but only an example in a skill", async () => {
  const scratch = scratchProject();
  const text = '# Notes\n\nRun `npm run docs`.\n';
  scratch.commit('Start', {
    'CLAUDE.md': text,
    '.claude/skills/docs/SKILL.md': text,
    'package.json': manifest({ test: 'jest' }),
  });
  assert.deepEqual(
    (await found(scratch)).map(({ title }) => title),
    ['`CLAUDE.md` still names `docs`'],
  );
});

test('every mention stands on the line it is reported for, and names no path outside the project', () => {
  const piece = fc.constantFrom('`', '```', '\n', ' ', 'npm run ', 'make ', 'a', '/', '..', '.ts', '](', ')', '-', ':');
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 40 }), (pieces) => {
      const text = pieces.join('');
      return mentionsIn(text).every(
        ({ name, line }) => text.split('\n')[line].includes(name) && !/^[/:-]|\.\./.test(name),
      );
    }),
    { seed: 6, numRuns: 1000 },
  );
});
