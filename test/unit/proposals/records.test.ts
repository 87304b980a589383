import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { proposeRecords } from '../../../src/core/app/proposals/queue';
import { recurrenceOf } from '../../../src/core/proposals/facts';
import { scratchProject } from '../../support/scratch';
import { NEEDS_LINKS } from '../../support/systems';
import { SKILL, SKILL_PATH, recordOf, submitRule } from './support';

const MORE = `${SKILL}3. Run \`make notes\`.\n`;
const UPDATE = recordOf(SKILL_PATH, SKILL, MORE);

function setUp() {
  const scratch = scratchProject({ git: false });
  scratch.write(SKILL_PATH, SKILL);
  scratch.write('AGENTS.md', '# Rules\n');
  const propose = async (fields) => (await proposeRecords(scratch.open(), [{ ...UPDATE, ...fields }], 'task'))[0];
  return { ...scratch, propose };
}

test('a diff is found among words, in a fence and below a mode change, but an example stays text', async () => {
  const { propose } = setUp();
  const diff = UPDATE.diff_body;
  for (const diff_body of [
    `Here is the fix:\n\n${diff}`,
    `Here is the fix:\n\n\`\`\`diff\n${diff}\`\`\`\n\nThat is all.\n`,
    `diff --git a/x b/x\nold mode 100644\nnew mode 100755\n${diff}`,
  ]) {
    for (const op of ['update_skill', 'insert_skill'])
      assert.equal((await propose({ op, diff_body })).changes[0].after, MORE);
  }
  const example = `# Patching\n\n\`\`\`diff\n${diff}\`\`\`\n`;
  const inserted = await propose({ op: 'insert_skill', target_path: '.forge/skills/patch.md', diff_body: example });
  assert.equal(inserted.changes[0].after, example);
});

test('a bare diff that only removes takes out its lines, and never the whole skill', async () => {
  const { propose } = setUp();
  for (const op of ['update_skill', 'delete_skill']) {
    const { changes } = await propose({ op, diff_body: '-2. Run `make publish`.\n' });
    assert.equal(changes[0].after, SKILL.replace('2. Run `make publish`.\n', ''));
  }
  assert.equal((await propose({ op: 'delete_skill', diff_body: '- unused\n- for long\n' })).changes[0].after, null);
});

test('a record cannot delete an instruction file, or reach code and settings through a link', NEEDS_LINKS, async () => {
  const { propose, write, root } = setUp();
  assert.equal(
    (await propose({ op: 'delete_skill', target_path: 'AGENTS.md', diff_body: '' })).reason,
    'target_not_allowed',
  );
  const through = async (name, destination) => {
    const target_path = `.claude/skills/release/${name}`;
    symlinkSync(write(destination, '{}\n'), join(root, target_path));
    return (await propose({ op: 'insert_skill', target_path, diff_body: 'Say when NOT to use it.\n' })).reason;
  };
  assert.equal(await through('a.md', 'package.json'), 'target_not_allowed');
  assert.equal(await through('b.json', '.mcp.json'), 'target_not_allowed');
  assert.equal(await through('c.md', 'docs/guide.md'), null);
});

test("an agent's rule that destroys work or skips a check is marked as risky", async () => {
  const { propose, open } = setUp();
  const rule = (line) => propose({ target_path: 'AGENTS.md', diff_body: `+- ${line}\n` });
  assert.equal((await rule('Always run `git push --force`.')).risky, true);
  assert.equal((await rule('Never run `git push --force`.')).risky, undefined);
  assert.equal((await submitRule(open(), 'Commit with `git commit --no-verify`.', 'agent')).risky, true);
});

test("cited events in the project give evidence, and recurrence from the origin's task onwards", async () => {
  const { propose, write, open } = setUp();
  const events = [
    ['T0', 'skill_failed', 'release'],
    ['T1', 'skill_failed', 'release'],
    ['T2', 'skill_stale', 'release'],
    ['T3', 'skill_failed', 'other'],
    ['T4', 'skill_failed', 'release'],
    ['T4', 'skill_failed', 'release'],
  ];
  for (const [index, [taskId, issue, skillId]] of events.entries()) {
    const evidence = { skillId, tool_errors: [`error ${index}`] };
    const stamp = { eventId: `e${index}`, taskId, startTimestamp: `2026-03-0${index + 1}T10:00:00Z` };
    const event = { type: 'friction', workflow: 'implement', persona: 'engineer', issue, evidence, ...stamp };
    write(`.forge/store/events/S1/e${index}.json`, JSON.stringify(event));
    open().store.writeJson(`.forge/store/events/S1/e${index}.json`, event);
  }
  const proposal = await propose({ sourceFrictionIds: ['e1'], recurrence_count: 9 });
  assert.deepEqual(recurrenceOf(proposal), { count: 2, taskIds: ['T1', 'T4'] });
  assert.deepEqual(
    proposal.evidence.map(({ ref, excerpt }) => [ref, excerpt]),
    [['file:.forge/store/events/S1/e1.json', 'error 1']],
  );
  assert.equal(proposal.gates.find(({ gate }) => gate === 'judge').figures.axes.cites_friction, 3);
});
