import assert from 'node:assert/strict';
import { test } from 'node:test';
import { checkProposals } from '../../../src/core/app/proposals/check';
import { editProposal, rejectProposal } from '../../../src/core/app/proposals/decide';
import { findProposals } from '../../../src/core/app/proposals/find';
import { inputsOf } from '../../../src/core/app/proposals/inputs';
import { readProposals } from '../../../src/core/formats/queue/records';
import { planApply } from '../../../src/core/proposals/review/plan';
import { DRIFT } from '../../../src/core/proposals/sources/drift/drift';
import { scratchProject } from '../../support/scratch';
import { approve } from './support';

/** `src/old.ts`, `src/gone.ts` and `make seed` were removed, and `src/was.ts` became `src/now.ts` in two steps. */
function drifted(files = {}) {
  const scratch = scratchProject();
  const names = ['a', 'b', 'c', 'old', 'gone', 'was'];
  scratch.commit('Start', {
    ...Object.fromEntries(names.map((name) => [`src/${name}.ts`, `${name}\n`])),
    Makefile: 'all:\n\ttrue\nseed:\n\t./seed\n',
    ...files,
  });
  const removed = { 'src/old.ts': null, 'src/gone.ts': null, Makefile: 'all:\n\ttrue\n' };
  scratch.commit('Tidy up', { ...removed, 'src/was.ts': null, 'src/between.ts': 'was\n' });
  scratch.commit('Rename again', { 'src/between.ts': null, 'src/now.ts': 'was\n' });
  return scratch;
}

const shared = drifted();
function draftsFor(text) {
  shared.write('AGENTS.md', text);
  return DRIFT.draft(inputsOf(shared.open()));
}

/** The repaired text, and the lines that the person is asked about. */
async function outcomeOf(text) {
  const drafts = await draftsFor(text);
  const [repair, question] = [false, true].map((asks) =>
    drafts.find(({ changes: [{ before, after }] }) => (before === after) === asks),
  );
  const asked = question?.evidence.flatMap(({ ref }) => /^file:AGENTS\.md:(\d+)$/.exec(ref)?.[1] ?? []) ?? [];
  return { text: repair?.changes[0].after ?? text, asked: asked.map(Number) };
}

const REPAIRED = [
  ['- Never log in `src/was.ts`, e.g. tokens.\n', '- Never log in `src/now.ts`, e.g. tokens.\n'],
  [
    'Read [was.ts](src/was.ts#top).\n\n~~~\nnode src/was.ts\n~~~\n',
    'Read [now.ts](src/now.ts#top).\n\n~~~\nnode src/now.ts\n~~~\n',
  ],
  ['Keep handlers thin (e.g. `src/old.ts`). Test them.\n', 'Keep handlers thin. Test them.\n'],
  ['Keep handlers thin (e.g. `src/old.ts`, `src/a.ts`).\n', 'Keep handlers thin (e.g. `src/a.ts`).\n'],
  ['Keep handlers thin (see\n`src/old.ts`) and small.\n', 'Keep handlers thin and small.\n'],
  ['- Never edit `src/a.ts`, `src/old.ts` or `src/b.ts`.\n', '- Never edit `src/a.ts` or `src/b.ts`.\n'],
  ['- Never edit `src/a.ts`, `src/b.ts`, or `src/old.ts`.\n', '- Never edit `src/a.ts` or `src/b.ts`.\n'],
  ['Lint `src/a.ts`, `src/b.ts`, `src/c.ts`, and `src/old.ts`.\n', 'Lint `src/a.ts`, `src/b.ts`, and `src/c.ts`.\n'],
  ['Lint `src/old.ts`, `src/a.ts`,\n`src/gone.ts` and `src/b.ts`.\n', 'Lint `src/a.ts` and `src/b.ts`.\n'],
  ['We use v1.2 of Node.js. See `src/old.ts` for\ndetails. Be brief.\n', 'We use v1.2 of Node.js. Be brief.\n'],
  ['- Start the database.\n  Run `make seed`.\n  Be brief.\n', '- Start the database.\n  Be brief.\n'],
  ['Files:\n\n- `src/old.ts`\n- `src/a.ts` - routes\n', 'Files:\n\n- `src/a.ts` - routes\n'],
  ['- Code\n  - `src/a.ts`\n  - **`src/old.ts`**\n- Docs\n', '- Code\n  - `src/a.ts`\n- Docs\n'],
  ['- One\n\n- Run `make seed`.\n\nEnd.\n', '- One\n\nEnd.\n'],
  ['- One\n- [old.ts](src/old.ts)\n\nEnd.\n', '- One\n\nEnd.\n'],
  ['Be brief.\n\nSee `src/old.ts`.\n\n## Next\n', 'Be brief.\n\n## Next\n'],
  ['<rules>\n- Be brief.\n- See `src/old.ts`.\n</rules>\n', '<rules>\n- Be brief.\n</rules>\n'],
  [
    '| File | Job |\n|---|---|\n| `src/old.ts` | |\n| `src/a.ts` | Models |\n',
    '| File | Job |\n|---|---|\n| `src/a.ts` | Models |\n',
  ],
];

test('a rename changes the name, and only what says nothing beyond a removed name is taken out', async () => {
  for (const [before, text] of REPAIRED) assert.deepEqual(await outcomeOf(before), { text, asked: [] }, before);
});

const ASKED = [
  ...[
    'Use zod for validation: `src/old.ts`',
    'Money is integer cents: `src/old.ts`',
    '**Hash passwords**: `src/old.ts`',
    '`src/old.ts` — validate tokens server-side, hash passwords with bcrypt',
    '`src/old.ts` (generated, read-only)',
    '`src/old.ts` holds money as integer cents.',
    'Secrets live in `src/old.ts`.',
    'Hash passwords with `make seed`.',
    'Run `make seed` to migrate production safely.',
    'See `src/old.ts` for why money is integer cents.',
    '[Hash passwords with bcrypt](src/old.ts)',
    'Be brief (see [money is cents](src/old.ts)).',
  ].map((rule) => [`- ${rule}\n- Two\n`, 1]),
  ['Be brief. Money is integer cents: `src/old.ts`.\n', 1],
  ['| File | Rule |\n|---|---|\n| `src/old.ts` | Money is stored as integer cents |\n| `src/a.ts` | x |\n', 3],
  ['- Keep handlers thin (e.g. `src/old.ts` has no logic) and test them.\n', 1],
  ['- Wrap errors, i.e. `src/old.ts` style. Be brief.\n- Two\n', 1],
  ['Compare logs, dumps, etc. `src/old.ts` holds the rest.\n', 1],
  ['Mind mocks vs. `src/old.ts` fakes.\n', 1],
  ['- Never commit secrets; load them through `src/old.ts`.\n- Two\n', 1],
  ['- Run `make seed` before every commit.\n- Two\n', 1],
  ['- Validate input in `src/old.ts`.\n- Two\n', 1],
  ['- `src/old.ts`: never edit generated code by hand\n- Two\n', 1],
  ['- `src/old.ts` - routes. Write tests for new ones.\n- Two\n', 1],
  ['- Run `make seed && make all`.\n- Two\n', 1],
  ['Every request is checked by the code in\n`src/old.ts` and then logged.\n', 2],
  ['- One\n- Run `make seed`\nBefore the tests start.\n', 2],
  ['Start it. Run `make seed`. It takes a minute.\n', 1],
  ['Be brief (really. See `src/old.ts`. Thanks).\n', 1],
  ['If you change `src/a.ts`, `src/old.ts` and `src/b.ts` go stale.\n', 1],
  ['Keep in sync `src/a.ts` and `src/old.ts`.\n', 1],
  ['There are three entries: `src/a.ts`, `src/old.ts` and `src/b.ts`.\n', 1],
  ['- See `src/old.ts`.\n  - Keep functions pure.\n- Two\n', 1],
  ['1. Build.\n2. Run `make seed`.\n3. Test.\n', 2],
  ['## Seeding\n\nRun `make seed`.\n\n## Next\n', 3],
  ['Before you push:\n\n- Run `make seed`.\n\nEnd.\n', 3],
  ['| Task | How |\n|---|---|\n| Review | Ask the owner of `src/old.ts` |\n| Two | x |\n', 3],
  ['````sh\n```\ncp src/old.ts \\\n  backup\n````\n', 3],
  ['> Be brief. See `src/old.ts`.\n', 1],
];

test('where more than the name would go, nothing is cut and the person is asked about the line', async () => {
  for (const [text, line] of ASKED) assert.deepEqual(await outcomeOf(text), { text, asked: [line] }, text);
});

test('a comment, and a wrapped sentence about the past, are left alone', async () => {
  for (const text of ['<!--\nSee `src/old.ts`.\n-->\n', 'The file `src/old.ts`\nwas removed in May.\n']) {
    assert.deepEqual(await draftsFor(text), []);
  }
});

const RULE = '- Never log tokens (e.g. `src/old.ts` did).\r\n';

async function asked() {
  const scratch = drifted({ 'AGENTS.md': `- Read \`src/was.ts\`.\r\n${RULE}` });
  const pending = async () => {
    await findProposals(scratch.open(), {});
    return readProposals(scratch.open()).filter(({ status }) => status === 'pending');
  };
  const [repair, question] = await pending();
  return { ...scratch, project: scratch.open(), pending, repair, question };
}

test('a question cannot be approved until the person has worded the repair', async () => {
  const { project, read, cli, repair, question } = await asked();
  assert.match(question.rationale, /^The path `src\/old\.ts` was removed\. Line 2 needs rewording/);
  assert.match(cli(['proposals']).stdout, /AGENTS\.md · needs your wording\n.*Line 2 needs rewording/);
  assert.deepEqual(
    checkProposals(project).map(({ code }) => code),
    ['stale-guidance'],
  );
  assert.match(planApply(inputsOf(project), [repair, question]).refused.get(question.id), /Choose Edit/);
  await approve(project, repair);
  assert.equal(read('AGENTS.md'), `- Read \`src/now.ts\`.\r\n${RULE}`);

  const [{ path, before }] = question.changes;
  const edit = (after) => editProposal(project, question.id, { files: [{ path, before, after }] });
  await assert.rejects(edit(before), /The text is as it was/);
  await edit(before.replace(/ \(.*\)/, ''));
  await approve(project, question);
  assert.equal(read('AGENTS.md'), '- Read `src/now.ts`.\r\n- Never log tokens.\r\n');
});

test('a question goes once the file is mended, and rejecting it does not silence one about another name', async () => {
  const { project, write, pending, question } = await asked();
  write('AGENTS.md', '- Never log tokens.\n');
  assert.deepEqual(await pending(), []);
  write('AGENTS.md', RULE);
  await pending();
  await rejectProposal(project, question.id, 'It is history.');
  assert.deepEqual(await pending(), []);
  write('AGENTS.md', RULE.replace('old', 'gone'));
  assert.deepEqual(
    (await pending()).map(({ title }) => title),
    ['`AGENTS.md` still names `src/gone.ts`'],
  );
});
