import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { inputsOf } from '../../../src/core/app/proposals/inputs';
import { requireProposal } from '../../../src/core/formats/queue/records';
import { planUndo } from '../../../src/core/proposals/review/plan-undo';
import { draftRuleChange } from '../../../src/core/proposals/rules';
import { draftSkillUpdate } from '../../../src/core/proposals/skills/drafts';
import { scratchFolder, scratchProject } from '../../support/scratch';
import { SKILL, SKILL_PATH, approve, draftOf, submit, submitRule, treeOf, undo } from './support';

const RULE = 'Run `make lint` before you push a branch.';

function projectWith(files = {}) {
  const scratch = scratchProject({ git: false });
  for (const [path, content] of Object.entries(files)) scratch.write(path, content);
  const project = scratch.open();
  const apply = async (draft) => (await approve(project, await submit(project, draft))).proposals[0];
  return {
    ...scratch,
    project,
    apply,
    addRule: async (rule) => (await approve(project, await submitRule(project, rule))).proposals[0],
    levelUp: (capability) =>
      apply(
        draftSkillUpdate(inputsOf(project), {
          ...{ skill: 'release', capability, addition: `- Mind the ${capability}.` },
          ...{ origin: 'a request', author: 'person', evidence: [] },
        }),
      ),
    /** Undo is refused with the message, and neither the files nor the record change. */
    async refuses(proposal, message) {
      const files = treeOf(scratch.root);
      await assert.rejects(async () => undo(project, proposal), { code: 'undo_blocked', message });
      assert.deepEqual([treeOf(scratch.root), requireProposal(project, proposal.id).status], [files, 'applied']);
    },
  };
}

test('a rule that was changed by hand stays applied, and the person is told which line is in the way', async () => {
  for (const [line, edit] of [
    [5, (text) => text.replace('before you push a branch', 'before pushing')],
    [5, (text) => text.replace(RULE, 'The linter comes first.')],
    [2, (text) => text.replace(`- ${RULE}\n`, '').replace('\n', '\nAlways run `make lint` before a push.\n')],
    [5, (text) => text.replace(RULE, `${RULE}\n  Unless it is a draft.`)],
    [5, (text) => text.replace(RULE, `${RULE}\n  - It takes a minute.`)],
  ]) {
    const { project, read, write, addRule, refuses } = projectWith({ 'AGENTS.md': '# App\n' });
    const rule = await addRule(RULE);
    await addRule('Keep prices in cents.');
    const approved = read('AGENTS.md');
    write('AGENTS.md', edit(approved));
    await refuses(rule, new RegExp(`changed by hand, and line ${line} of \`AGENTS.md\` now reads .* delete it there`));
    write('AGENTS.md', approved);
    await undo(project, rule);
    assert.equal(read('AGENTS.md'), approved.replace(`- ${RULE}\n`, ''));
  }
});

test('a rule that was only wrapped or moved is taken out whole, and one that was deleted needs no change', async () => {
  for (const [edited, undone] of [
    [`# App\n\n* ${RULE.replace(' you', '\n  you')}\n* Mine.\n`, '# App\n\n* Mine.\n'],
    ['# App\n', '# App\n'],
  ]) {
    const { project, read, write, addRule } = projectWith({ 'AGENTS.md': '# App\n' });
    const rule = await addRule(RULE);
    write('AGENTS.md', edited);
    assert.equal((await undo(project, rule)).proposals[0].status, 'pending');
    assert.equal(read('AGENTS.md'), undone);
  }
});

test('a rule that Forge reworded or retired is undone after that change', async () => {
  for (const replacement of ['Lint first.', null]) {
    const { project, read, apply, addRule, refuses } = projectWith({ 'AGENTS.md': '# App\n' });
    const rule = await addRule(RULE);
    const change = await apply(draftRuleChange(project.root, rule, replacement));
    await refuses(rule, /^"(Reword|Retire) the rule: .*" changed `AGENTS.md` afterwards.* Undo that first\.$/);
    await undo(project, change);
    await undo(project, rule);
    assert.equal(read('AGENTS.md'), '# App\n');
  }
});

test('a new skill and its level-ups are undone last first, and can then be approved again', async () => {
  const { root, project, read, apply, levelUp, refuses } = projectWith();
  const skill = await apply(draftOf(project, SKILL_PATH, SKILL));
  const [second, third] = [await levelUp('Notes'), await levelUp('Tags')];
  await refuses(skill, /^"Level up release to Lv\.3: Tags"/);
  await refuses(second, /^"Level up release to Lv\.3: Tags"/);
  await undo(project, third);
  await refuses(skill, /^"Level up release to Lv\.2: Notes"/);
  await undo(project, second);
  await undo(project, skill);
  assert.deepEqual(treeOf(root), {});
  await approve(project, skill);
  assert.equal(read(SKILL_PATH), SKILL);
});

test('undoing a level-up does not bring back a skill that is gone', async () => {
  const { root, project, apply, levelUp, refuses } = projectWith({ [SKILL_PATH]: SKILL });
  const level = await levelUp('Notes');
  const deletion = await apply(draftOf(project, SKILL_PATH, null));
  await refuses(level, /Undo that first/);
  await undo(project, deletion);
  rmSync(join(root, '.claude'), { recursive: true });
  assert.match(planUndo(inputsOf(project), requireProposal(project, level.id)).warnings[0], /stays removed/);
  await undo(project, level);
  assert.deepEqual(treeOf(root), {});
});

test('changes that do not build on each other are undone in any order, and none is lost with another', async () => {
  const { project, read, write, apply, refuses } = projectWith({ [SKILL_PATH]: SKILL });
  const replace = (from, to) => apply(draftOf(project, SKILL_PATH, read(SKILL_PATH).replace(from, to)));
  const [first, second] = [await replace('make test', 'make check'), await replace('a build', 'a preview')];
  const both = read(SKILL_PATH);
  write(SKILL_PATH, both.replace('make check', 'make mine'));
  await refuses(first, /Undo that first/);
  write(SKILL_PATH, both);
  await undo(project, first);
  assert.equal(read(SKILL_PATH), SKILL.replace('a build', 'a preview'));
  await undo(project, second);
  assert.equal(read(SKILL_PATH), SKILL);
});

test('an added line that was moved by hand is not passed off as undone', async () => {
  const { project, write, apply, refuses } = projectWith({ [SKILL_PATH]: SKILL });
  const update = await apply(draftOf(project, SKILL_PATH, `${SKILL}Tag the commit.\n`));
  write(SKILL_PATH, SKILL.replace('# Release\n', '# Release\nTag the commit.\n'));
  await refuses(update, /was moved, and line 7 of .* now reads `Tag the commit\.`/);
});

test('a rule that was applied in another worktree is undone there', async () => {
  const scratch = scratchProject();
  scratch.commit('Start', { 'AGENTS.md': '# App\n' });
  const folder = join(scratchFolder(), 'other');
  scratch.git(['worktree', 'add', '--quiet', folder]);
  const [rule] = (await approve(scratch.open(), await submitRule(scratch.open(), RULE))).proposals;
  assert.throws(() => planUndo(inputsOf(scratch.open({ folder })), rule), /applied in another checkout/);
  await undo(scratch.open(), rule);
  assert.equal(scratch.read('AGENTS.md'), '# App\n');
});
