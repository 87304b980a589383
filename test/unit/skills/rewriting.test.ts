import assert from 'node:assert/strict';
import { test } from 'node:test';
import { answerDossier, handOutDossier } from '../../../src/core/app/analyst/dossiers';
import { analyseMutations } from '../../../src/core/app/skills/mutation';
import { readProposals } from '../../../src/core/formats/queue/records';
import { MutationKey, Reworded } from '../../../src/core/proposals/sources/mutation/dossier';
import { contextOf } from '../../support/context';
import { approve, dayOf, skillProject, undo } from './support';

const SKILL = '.claude/skills/build/SKILL.md';
const VAGUE = 'Take the column names from the model.';
const GUARD = 'Run `make schema` on the **migration** before finishing.';
const BETTER = 'Take the column names from the newest migration.';
const BODY = `## When NOT to use

For questions.

## Steps

- [ ] ${VAGUE}
- [ ] ${GUARD}
- [ ] Water the plants.
- [ ] Name the column.
- [ ] Name the column.

\`\`\`
select column from migration
\`\`\`

## Level History

- **Lv.1** -- Base: reads a column.
`;

/** Ten retrospectives of one deviation, and the dossier on them. */
async function asked(skills = 'build') {
  const project = skillProject();
  project.addSkill('build', BODY);
  project.write('AGENTS.md', `# Rules\n\n- ${VAGUE}\n- Water the plants.\n`);
  for (let number = 0; number < 10; number += 1) {
    const header = `timestamp: ${dayOf(number)}\ntask: Task ${number}\nskills_used: [${skills}]\ndeviation_type: wrong-assumption\noutcome: success\ninferred: ${number === 0}`;
    const lesson = 'Read the migration before assuming that a column exists.';
    project.store.writeText(`forge/retrospectives/${number}.md`, `---\n${header}\n---\n## Lesson Learned\n${lesson}\n`);
  }
  const { text } = await handOutDossier(contextOf(project.open()), { kind: 'mutation' }, 'the command line');
  const answer = async (rule, replaces) => {
    const reply = JSON.stringify({ guidance: [{ id: 'M1', rule, replaces, quote: 'Read the migration' }] });
    const taken = await answerDossier(contextOf(project.open()), { text: reply, file: 'reply' }, 'the command line');
    return taken.refused.map(({ reason }) => reason).join();
  };
  return { project, text, answer, proposal: () => readProposals(project.open())[0] };
}

test('the dossier lists the lines that may be replaced, and marks what no person confirmed', async () => {
  const { text } = await asked();
  assert.deepEqual(text.match(/^ {2}M1\..*/gm), [`  M1.1 [ ] ${VAGUE}`, `  M1.2 (guard) [ ] ${GUARD}`]);
  assert.deepEqual(text.match(/Task \d(?=.*\(inferred\))/g), ['Task 0']);
});

test("an answer replaces a skill's line and nothing else, and the report quotes both", async () => {
  const { project, answer, proposal } = await asked();
  const before = project.read(SKILL);
  assert.equal(await answer(BETTER, 'M1.1'), '');
  assert.equal(project.read(SKILL), before);
  const { report } = await analyseMutations(project.open(), {});
  assert.match(
    project.store.readText(report),
    /Current text:\*\*\n\n> .*from the model[^]*replace it in[^]*newest migr/,
  );
  await approve(project.open(), proposal().id);
  assert.equal(project.read(SKILL), before.replace(VAGUE, BETTER));
  await undo(project.open(), proposal().id);
  assert.equal(project.read(SKILL), before);
});

test('with no skill in use, it replaces a line of the instruction file', async () => {
  const { project, answer, proposal } = await asked('');
  assert.equal(await answer(BETTER, 'M1.1'), '');
  await approve(project.open(), proposal().id);
  assert.equal(project.read('AGENTS.md'), `# Rules\n\n- ${BETTER}\n- Water the plants.\n`);
});

test('a line that asks for a check can only be extended, and an unlisted one cannot be named', async () => {
  const { project, answer, proposal } = await asked();
  const start = GUARD.slice(0, -1);
  for (const rule of [BETTER, 'Run `make schema` now and then.', `${start}, unless the change is small.`])
    assert.match(await answer(rule, 'M1.2'), /M1\.2 is a guard/);
  assert.match(await answer(BETTER, 'M1.3'), /M1 has no line "M1\.3"/);
  assert.ok(proposal().changes[0].after.includes(GUARD));
  assert.equal(await answer(`${start}, and read <all> its columns.`, 'M1.2'), '');
  assert.equal(
    proposal().changes[0].after,
    project.read(SKILL).replace(GUARD, `${start}, and read \\<all> its columns.`),
  );
});

test('the wording is added when its line has gone meanwhile', async () => {
  const { project, answer, proposal } = await asked();
  project.write(SKILL, project.read(SKILL).replace(VAGUE, 'Ask Kim.'));
  assert.equal(await answer(BETTER, 'M1.1'), '');
  assert.match(proposal().changes[0].after, /Ask Kim[^]*## Guard against wrong assumption\n\n- Take the column/);
});

test('a dossier and an answer that name no lines still read', () => {
  assert.deepEqual(MutationKey.parse([{ id: 'M1', topic: 't', draft: 'd', text: '', refs: [] }])[0].lines, []);
  assert.deepEqual(Reworded.parse({ topic: 't', guidance: 'g' }), { topic: 't', guidance: 'g' });
});
