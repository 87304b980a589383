import assert from 'node:assert/strict';
import { linkSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { actOnApproval } from '../../src/core/app/proposals/approve';
import { readProposals } from '../../src/core/formats/queue/records';
import { requireSaved } from '../../src/core/proposals/review/unsaved';
import { scratchFolder, writeFile } from '../support/scratch';
import {
  SKILL,
  SKILL_PATH,
  approvalFor,
  approve,
  draftOf,
  recordOf,
  submit,
  submitRule,
  treeOf,
  undo,
} from '../unit/proposals/support';
import { holdBriefly, holdOpen, saveInHome, stumbling, windowsProject, withSmallDrive } from './support';

const RULES = '\ufeff# Bäckerei\r\n\r\n- Keep prices in cents.\r\n';
const RULE = 'Run `make lint` before a commit.';

function projectWith(files) {
  const scratch = windowsProject();
  for (const [path, text] of Object.entries(files)) scratch.write(path, text);
  return { ...scratch, project: scratch.open(), original: treeOf(scratch.root) };
}

/** Hands in a new file for each path through the command line, and gives what became of each. */
function propose({ json }, paths) {
  const records = paths.map((path) => ({ ...recordOf('AGENTS.md', null, SKILL), target_path: path }));
  json('propose', writeFile(join(scratchFolder(), 'queue.json'), JSON.stringify(records)));
  return json('proposals', '--all').map(({ status, reason }) => `${status} ${reason}`);
}

test('a mined rule keeps the CRLF and the mark of its file, and undo restores every byte', async () => {
  const scratch = projectWith({ 'CLAUDE.md': RULES });
  const { root, project, read, original } = scratch;
  for (const day of [1, 2, 3]) saveInHome(scratch, stumbling(root, day));
  scratch.json('scan');
  const [proposal] = scratch.json('proposals');
  assert.equal(proposal.target_path, 'CLAUDE.md');

  await approve(scratch.open({ folder: withSmallDrive(root) }), proposal);
  assert.ok(read('CLAUDE.md').startsWith(RULES));
  assert.match(read('CLAUDE.md'), /uv run/);
  assert.doesNotMatch(read('CLAUDE.md'), /(?<!\r)\n/);
  await undo(project, proposal);
  assert.deepEqual(treeOf(root), original);
});

test('a new skill is stored with forward slashes, and undo takes its folders along', async () => {
  const { root, project, read, original, json } = projectWith({});
  const proposal = await submit(project, draftOf(project, SKILL_PATH, SKILL));
  await approve(project, proposal);
  assert.equal(read(SKILL_PATH), SKILL);
  assert.deepEqual(
    json('skills').map(({ path }) => path),
    [SKILL_PATH],
  );
  await undo(project, proposal);
  assert.deepEqual(treeOf(root), original);
});

test('a file that is spelled in another case is edited under its own name', async () => {
  const { root, project, read, original } = projectWith({ 'Agents.md': RULES });
  const after = `# Bäckerei\n\n- Keep prices in cents.\n- ${RULE}\n`;
  const proposal = await submit(project, draftOf(project, 'AGENTS.md', after, { category: 'rule', author: 'person' }));
  assert.throws(() => requireSaved(root, [proposal], [join(root, 'agents.md').toLowerCase()]), { code: 'unsaved' });
  await approve(project, proposal);
  assert.deepEqual([readdirSync(root), read('Agents.md')], [['.git', 'Agents.md'], `${RULES}- ${RULE}\r\n`]);
  await undo(project, proposal);
  assert.deepEqual(treeOf(root), original);
});

test('no Windows spelling of a path leaves the project, or reaches git or a stream', () => {
  const scratch = projectWith({});
  const outside = scratchFolder();
  const paths = [
    '..\\AGENTS.md',
    '.claude\\skills\\..\\..\\..\\CLAUDE.md',
    join(outside, 'AGENTS.md'),
    `\\\\?\\${outside}\\AGENTS.md`,
    `${outside.slice(2)}\\AGENTS.md`,
    'C:AGENTS.md',
    '.GIT\\AGENTS.md',
    '.git.\\AGENTS.md',
    '.claude/skills/release/SKILL.md:hidden',
  ];
  assert.deepEqual(propose(scratch, paths), Array(paths.length).fill('dropped target_not_allowed'));
});

test('a name that Windows reserves is refused, and one that only begins like it is not', async () => {
  const { project } = projectWith({});
  for (const name of [
    'aux/SKILL.md',
    'release/NUL.txt',
    'release./SKILL.md',
    'release /SKILL.md',
    'release/what?.md',
  ]) {
    assert.throws(() => draftOf(project, `.claude/skills/${name}`, SKILL), {
      code: 'target_not_allowed',
      message: /Windows does not allow that name/,
    });
  }
  const skill = SKILL.replace('name: release', 'name: console');
  assert.equal((await submit(project, draftOf(project, '.claude/skills/console/SKILL.md', skill))).status, 'pending');
});

test('apply and undo wait for a target that another process has open', async () => {
  const { root, project, read, original } = projectWith({ 'AGENTS.md': RULES });
  const proposal = await submitRule(project, RULE);
  await holdBriefly(join(root, 'AGENTS.md'), { ms: 1200 });
  await approve(project, proposal);
  assert.match(read('AGENTS.md'), /make lint/);
  await holdBriefly(join(root, 'AGENTS.md'), { ms: 1200 });
  await undo(project, proposal);
  assert.deepEqual(treeOf(root), original);
});

test('a target that stays open is named, its batch changes nothing, and the same approval works later', async () => {
  const { root, project, read, original } = projectWith({ 'AGENTS.md': RULES });
  const proposals = [await submit(project, draftOf(project, SKILL_PATH, SKILL)), await submitRule(project, RULE)];
  const approval = approvalFor(project, ...proposals);
  const release = holdOpen(join(root, 'AGENTS.md'));
  await assert.rejects(actOnApproval(project, approval), {
    message: `Nothing was changed. ${join(root, 'AGENTS.md')}: another program has it open, or permission was denied`,
  });
  release();
  assert.deepEqual(
    [treeOf(root), readProposals(project).map(({ status }) => status)],
    [original, ['pending', 'pending']],
  );
  await actOnApproval(project, approval);
  assert.deepEqual([read(SKILL_PATH), read('AGENTS.md').includes(RULE)], [SKILL, true]);
});

test("undo succeeds while a process stands in the new skill's folder", async () => {
  const { root, project } = projectWith({});
  const proposal = await submit(project, draftOf(project, SKILL_PATH, SKILL));
  await approve(project, proposal);
  const [start, folder] = [process.cwd(), join(root, SKILL_PATH, '..')];
  process.chdir(folder);
  const { proposals } = await undo(project, proposal).finally(() => process.chdir(start));
  assert.deepEqual([proposals[0].status, readdirSync(folder)], ['pending', []]);
});

test('a file with a second name keeps it', async () => {
  const { root, project, read } = projectWith({ 'AGENTS.md': RULES });
  linkSync(join(root, 'AGENTS.md'), join(root, 'second.md'));
  await approve(project, await submitRule(project, RULE));
  assert.match(read('second.md'), /make lint/);
});
