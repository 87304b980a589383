import assert from 'node:assert/strict';
import { test } from 'node:test';
import { scan } from '../../../src/core/app/scan/scan';
import { checkSkills } from '../../../src/core/app/skills/check';
import { readProposals } from '../../../src/core/formats/queue/records';
import { readStep } from '../../../src/core/guidance/skills/forge/steps';
import { titleOf } from '../../../src/core/learn/workflows/wording';
import { dayOf, skillProject } from './support';

const LONG = `Run \`make ship\`.\n\n${'Read each line of the output before going on.\n'.repeat(40)}`;
const codesOf = async (project) =>
  (await checkSkills(project.open())).flatMap(({ code, message }) =>
    /^skill-(?:stale|redundant)/.test(code) ? `${code} ${message.split(' ')[0]}` : [],
  );
const addUsage = (project, sprint, skillId, used) =>
  project.store.writeJson(`.forge/store/events/S${sprint}/${skillId}.json`, {
    ...{ type: 'skill_usage', skillId, retrieved: used, used },
    startTimestamp: dayOf(sprint),
  });

test('a skill is stale after three idle sprints, not two', async () => {
  const project = skillProject();
  project.addSkill('idle');
  for (const sprint of [1, 2]) addUsage(project, sprint, 'idle', false);
  assert.deepEqual(await codesOf(project), []);
  addUsage(project, 3, 'idle', false);
  assert.deepEqual(await codesOf(project), ['skill-stale idle']);
  assert.equal(project.json('skills')[0].frictions[0].subkind, 'skill_stale');
});

test('of two skills that share over 0.8 of their words, the less loaded is redundant', async () => {
  const project = skillProject();
  const describe = (words) => {
    for (const name of ['ship', 'launch'])
      project.write(`.claude/skills/${name}/SKILL.md`, `---\nname: ${name}\ndescription: ${words}\n---\n\nGo.\n`);
  };
  const eight = 'Builds signs tags uploads announces stable desktop releases';
  describe(eight);
  assert.deepEqual(await codesOf(project), []);
  describe(`${eight} nightly`);
  assert.deepEqual(await codesOf(project), ['skill-redundant ship']);
  addUsage(project, 1, 'ship', true);
  assert.deepEqual(await codesOf(project), ['skill-redundant launch']);
});

async function afterSprint(others, text = LONG) {
  const project = skillProject({ git: true });
  project.commit('Begin', { '.forge/skills/engineer-skills.md': text, 'src/old/a.ts': 'a' }, { date: dayOf(0) });
  project.git(['tag', 'v1']);
  const paths = ['src/billing/invoice.ts', 'src/billing/tax/rate.ts', 'src/lone/one.ts', ...others];
  const hash = project.commit('Add billing', Object.fromEntries(paths.map((path) => [path, path])), { date: dayOf(2) });
  project.git(['tag', 'v2']);
  await scan(project.open());
  return { hash, proposals: readProposals(project.open()) };
}

test('a sprint of six files, not five, points the layout skill at a folder that it began', async () => {
  const others = ['src/old/b.ts', 'src/old/c.ts', 'src/old/d.ts'];
  assert.deepEqual((await afterSprint(others.slice(1))).proposals, []);
  assert.deepEqual((await afterSprint(others, `${LONG}See \`src/billing\`.\n`)).proposals, []);
  const { hash, proposals } = await afterSprint(others);
  assert.deepEqual(
    proposals.map(({ effect, status, title, evidence }) => [effect, status, title, evidence.map(({ ref }) => ref)]),
    [['change', 'pending', 'Tell engineer-skills of src/billing', [hash]]],
  );
  assert.match(proposals[0].changes[0].after, /in `src\/billing\/`, follow the files there, such as `invoice\.ts`/);
});

test('a second scan takes up friction events although the history is unchanged', async () => {
  const project = skillProject({ git: true });
  project.commit('Begin', { '.forge/skills/db.md': LONG });
  await scan(project.open());
  const event = { type: 'friction', workflow: 'implement', persona: 'engineer', issue: 'skill_failed' };
  const line = JSON.stringify({ ...event, evidence: { skillId: 'db', tool_errors: ['no such table'] } });
  project.write('.forge/cache/FRICTION-implement.jsonl', `${line}\n${line}\n`);
  await scan(project.open());
  assert.deepEqual(
    readProposals(project.open()).map(({ status, title }) => [status, title]),
    [['pending', 'Teach db what went wrong in implement']],
  );
});

test('a workflow and its skill name a step alike, and neither calls vetting linting', () => {
  const commands = ['go build', 'go vet', 'golangci-lint run', 'vendor/bin/phpunit'];
  assert.equal(titleOf(commands.map((key) => ({ key, command: key }))), 'Build, vet, lint and test');
  assert.deepEqual(
    [...commands, 'kubectl get pods', 'git push', 'gh pr create'].map((command) => readStep(command).title),
    ['Build', 'Vet', 'Lint', 'Run the tests', 'Run `kubectl get`', 'Push', 'Open the pull request'],
  );
});
