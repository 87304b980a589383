import assert from 'node:assert/strict';
import { test } from 'node:test';
import { findProposals } from '../../../src/core/app/proposals/find';
import { RETIREMENTS } from '../../../src/core/proposals/sources/rule-changes';
import { actOnApproval } from '../../../src/core/app/proposals/approve';
import { inputsOf } from '../../../src/core/app/proposals/inputs';
import { proposeRecords } from '../../../src/core/app/proposals/queue';
import { planApply } from '../../../src/core/proposals/review/plan';
import { scratchProject } from '../../support/scratch';
import { SKILL, SKILL_PATH, approvalFor, approve, recordOf, submitRule, treeOf, undo } from './support';

const RULE = 'Keep prices in cents.';
const LATIN = Buffer.from('# Café\n', 'latin1');
const NAMED = /AGENTS\.md is not valid UTF-8 text/;

function projectWith(files) {
  const scratch = scratchProject({ git: false });
  for (const [path, content] of Object.entries(files)) scratch.write(path, content);
  return { ...scratch, project: scratch.open() };
}

test('a record for a target that is not valid UTF-8 is dropped, and the file is named', async () => {
  const { project } = projectWith({ 'AGENTS.md': LATIN });
  const [proposal] = await proposeRecords(project, [recordOf('AGENTS.md', '', `- ${RULE}\n`)], 'task');
  assert.deepEqual([proposal.status, proposal.reason], ['dropped', 'target_unreadable']);
  assert.match(proposal.gates[0].detail, NAMED);
});

test('a rule is never written to such a target, whether it was so before the draft or became so after', async () => {
  for (const first of [LATIN, '# Cafe\n']) {
    const { project, root, write } = projectWith({ 'AGENTS.md': first });
    const proposal = await submitRule(project, RULE);
    const shown = approvalFor(project, proposal);
    write('AGENTS.md', LATIN);
    const original = treeOf(root);
    assert.match(planApply(inputsOf(project), [proposal]).refused.get(proposal.id), NAMED);
    await assert.rejects(actOnApproval(project, shown));
    await assert.rejects(approve(project, proposal));
    assert.deepEqual(treeOf(root), original);
  }
});

test('Undo does not rewrite a target that has stopped being valid UTF-8', async () => {
  const { project, root, read, write } = projectWith({ 'AGENTS.md': '# Café\n' });
  const proposal = await submitRule(project, RULE);
  await approve(project, proposal);
  write('AGENTS.md', Buffer.from(read('AGENTS.md'), 'latin1'));
  const original = treeOf(root);
  await assert.rejects(async () => undo(project, proposal), { code: 'target_unreadable', message: NAMED });
  assert.deepEqual(treeOf(root), original);
});

test('a record deletes a skill with its picture, and Undo gives every byte back', async () => {
  const picture = SKILL_PATH.replace('SKILL.md', 'logo.png');
  const { project, root } = projectWith({ [SKILL_PATH]: SKILL, [picture]: Buffer.from([0x89, 0, 13, 10, 0xff]) });
  const original = treeOf(root);
  const record = { op: 'delete_skill', target_path: SKILL_PATH, diff_body: '' };
  const [proposal] = await proposeRecords(project, [record], 'task');
  await approve(project, proposal);
  assert.deepEqual(Object.keys(treeOf(root)), ['.claude', '.claude/skills']);
  await undo(project, proposal);
  assert.deepEqual(treeOf(root), original);
});

test('such a target costs a scan only its own proposals, and is named', async () => {
  const { project, write } = projectWith({ 'AGENTS.md': '# App\n' });
  const [proposal] = (await approve(project, await submitRule(project, RULE))).proposals;
  write('AGENTS.md', LATIN);
  const inputs = Object.assign(inputsOf(project), { spentRules: [{ proposal, why: 'It is idle.' }] });
  assert.deepEqual(RETIREMENTS.draft(inputs), []);
  await findProposals(project, {});
  assert.ok(project.store.problems.some(({ message }) => NAMED.test(message)));
});
