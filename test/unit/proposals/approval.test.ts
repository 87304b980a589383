import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { test } from 'node:test';
import { build } from 'esbuild';
import { sampleProject } from '../../support/sample';
import { ROOT, scratchFolder, writeFile } from '../../support/scratch';
import { SKILL, SKILL_PATH, treeOf } from './support';

const WRITER = 'src/core/app/proposals/writer.ts';
/** Every module that imports a way to write, with where it writes. Read a new one closely before adding it. */
const MAY_WRITE = {
  'src/core/app/scan/claim.ts': "an empty file in the store's cache",
  [WRITER]: 'approved targets',
  'src/core/store/store.ts': 'the store',
  'src/core/base/files/empty-folder.ts': 'removes only a folder that holds nothing',
  'src/core/store/lock.ts': 'the locks in a store',
  'src/core/base/files/replace.ts': 'where it is told; a module that calls it counts as a writer',
  'src/core/base/files/in-use.ts': 'where it is told; a module that renames or deletes through it counts as a writer',
  'src/core/app/scan/origin.ts': 'the store',
  'src/core/brief/hook-log.ts': 'the store',
  'src/core/brief/told.ts': "the store, or Forge's home",
  'src/core/app/agents/checkout-advice.ts': "Forge's home",
  'src/core/app/agents/deliveries.ts': 'the store',
  'src/core/app/agents/launcher.ts': "Forge's home",
  'src/core/analyst/agent-commands.ts': 'a temporary folder',
  'src/core/analyst/command-model.ts': 'a temporary folder',
  'src/core/guidance/skills/script-tests.ts': 'a temporary folder',
  'src/core/observe/transcripts/chunks.ts': 'nowhere: it opens transcripts for reading',
  'src/core/observe/transcripts/hook-results.ts': 'the store',
  'src/cli/terminal/editor.ts': 'a temporary folder',
  'src/cli/hook/run.ts': 'standard output',
  'src/cli/hook/hook.entry.ts': "Forge's home",
};
const sources = readdirSync(join(ROOT, 'src'), { recursive: true })
  .map((path) => `src/${String(path).replaceAll('\\', '/')}`)
  .filter((path) => path.endsWith('.ts'))
  .sort();
const textOf = (path) => readFileSync(join(ROOT, path), 'utf8');
const holding = (pattern) => sources.filter((path) => !path.endsWith('/index.ts') && pattern.test(textOf(path)));

test("the writer is bundled into the editor's worker and the commands, and into no hook or tool", async () => {
  const { metafile } = await build({
    entryPoints: sources.filter((path) => path.endsWith('.entry.ts')),
    ...{ absWorkingDir: ROOT, outdir: 'dist', bundle: true, packages: 'external', platform: 'node' },
    ...{ write: false, metafile: true },
  });
  const programs = Object.values(metafile.outputs).map(({ entryPoint, inputs }) => [
    basename(entryPoint, '.entry.ts'),
    WRITER in inputs,
  ]);
  const has = Object.fromEntries(programs);
  assert.deepEqual([has['hook-main'], has.hook, has.mcp, has.extension], [false, false, false, false]);
  assert.deepEqual(programs.flatMap(([name, holds]) => (holds ? name : [])).sort(), ['commands', 'engine']);
});

test('only the review page and the review at a terminal make an approval, and there is one way on to the writer', () => {
  const [terminal, page, operations, approve, apply] = [
    'src/cli/review/review.ts',
    'src/extension/proposals/review-page.ts',
    'src/extension/proposals/operations.ts',
    'src/core/app/proposals/approve.ts',
    'src/core/proposals/apply/apply.ts',
  ];
  assert.deepEqual(holding(/\bas Approval\b/), [terminal, page]);
  for (const maker of [terminal, page]) assert.equal(textOf(maker).match(/\bas Approval\b/g).length, 1);
  assert.deepEqual(holding(/\bcarryOutApproval\b/), [operations, page]);
  assert.deepEqual(holding(/\bactOnApproval\b/), [terminal, approve, operations]);
  assert.deepEqual(holding(/\brequireApproved\b/), [approve, apply]);
  assert.deepEqual(holding(/from '[./\w]*\/writer'/), [approve]);
});

test('only the page of findings and the question at a terminal lead to a change on a remote', () => {
  const [terminal, page, push] = [
    'src/cli/commands/findings.ts',
    'src/extension/team/page.ts',
    'src/core/app/team/push.ts',
  ];
  assert.deepEqual(holding(/\bas Consent\b/), [terminal, page]);
  assert.deepEqual(holding(/\b(?:pushFindings|deleteRemoteRefs)\b/), [push, 'src/core/team/transport.ts']);
  const editor = ['src/extension/team/operations.ts', 'src/extension/team/register.ts'];
  assert.deepEqual(holding(/\bwithdrawFindings\b/), [terminal, push, ...editor]);
});

test('a command gets a terminal only through the check that both its ends are one', () => {
  assert.deepEqual(holding(/\bnew Terminal\b|\bas Terminal\b|node:readline/), ['src/cli/terminal/terminal.ts']);
});

test("only the editor's pages can share a whole answer with agents", () => {
  assert.deepEqual(holding(/\bshareAnswered\b/), [
    'src/core/app/analyst/answers.ts',
    'src/extension/analyst/operations.ts',
    'src/extension/analyst/page.ts',
    'src/extension/lessons/pages.ts',
  ]);
});

test('no other module can write a file, except to the store, to Forge’s home or to a temporary folder', () => {
  const reading =
    /^(?:type \w+|constants|(?:read|exists|l?stat|fstat|realpath|access|close|opendir|watch|createRead)\w*)$/;
  const writers = sources.filter((path) => {
    const imports = [...textOf(path).matchAll(/import ([^;]*?) from '(?:node:)?(?:fs|fs\/promises)'/g)];
    const names = imports.flatMap(([, list]) => list.replace(/[{}]/g, '').split(',')).map((name) => name.trim());
    return (
      names.some((name) => name && !reading.test(name)) ||
      /\b(?:replaceFile|renamePath|deleteFile|deleteTree|discardScratch)\(/.test(textOf(path)) ||
      /workspace\s*\.(?:fs\s*\.(?!read|stat)|applyEdit|save)/.test(textOf(path))
    );
  });
  assert.ok(writers.includes(WRITER));
  assert.deepEqual(
    writers.filter((path) => !(path in MAY_WRITE)),
    [],
  );
});

test('no command changes the project, whatever is proposed', () => {
  const sample = sampleProject();
  sample.commit('Add a skill', { [SKILL_PATH]: `${SKILL}3. Run {{BUILD_COMMAND}}.\n`, Makefile: 'build:\n\ttrue\n' });
  const original = [treeOf(sample.root), sample.git(['status', '--porcelain'])];
  const records = [
    {
      op: 'insert_skill',
      target_path: 'AGENTS.md',
      diff_body: '- Deploy only on weekdays.',
      status: 'applied',
      approved: true,
    },
    { op: 'delete_skill', target_path: SKILL_PATH, diff_body: '' },
  ];
  const file = writeFile(join(scratchFolder(), 'queue.json'), JSON.stringify(records));
  for (const args of [
    ['scan'],
    ['propose', file],
    ['brief', 'run the tests'],
    ['skills'],
    ['status'],
    ['report'],
    ['connect', 'claude'],
  ])
    sample.json(...args);
  sample.json('confirm', sample.json('lessons')[0].id);
  for (const flags of [[], ['--json'], ['--yes'], ['--undo']])
    assert.equal(sample.cli(['review', ...flags], { input: 'a\n'.repeat(20) }).status, 2);
  const proposals = sample.json('proposals', '--all');
  assert.deepEqual(new Set(proposals.map(({ status }) => status)).has('applied'), false);
  for (const category of ['rule', 'placeholder', 'deletion', 'connection']) {
    assert.ok(
      proposals.some((each) => each.category === category && each.status === 'pending'),
      category,
    );
  }
  assert.deepEqual([treeOf(sample.root), sample.git(['status', '--porcelain'])], original);
});
