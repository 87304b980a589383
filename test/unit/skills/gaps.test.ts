import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { stringify } from 'yaml';
import { checkSkills } from '../../../src/core/app/skills/check';
import { dismissSkillGap, forgeGap, recordGap } from '../../../src/core/app/skills/gaps';
import { readGaps } from '../../../src/core/formats/skills/gap-file';
import { contextOf } from '../../support/context';
import { SEED, skillProject, skillText } from './support';

const FILE = 'meta/skill-gaps.yaml';
const STEPS = ['gh run list --branch {branch}', 'gh run view {run} --log-failed'];
const READY = {
  id: 'gap-001',
  procedure_name: 'fetch-ci-logs',
  status: 'registered',
  type: 'utility',
  times_encountered: 2,
  estimated_value: 'medium',
  steps: STEPS,
};
const sighting = (name, more = {}) => ({ name, description: 'Fetch the CI logs', by: 'person', ...more });

function withGap(fields = {}, files = {}) {
  const project = skillProject();
  project.store.writeText(FILE, stringify({ gaps: [{ ...READY, ...fields }] }));
  for (const [name, value] of Object.entries(files)) project.store.writeText(name, stringify(value));
  return project;
}
const unmet = (fields, files = undefined) => withGap(fields, files).unmet();

test('each criterion fails just past its boundary, and no other with it', () => {
  assert.deepEqual(unmet({}), []);
  assert.deepEqual(unmet({ times_encountered: 1 }), ['encounters']);
  assert.deepEqual(unmet({ estimated_value: 'low' }), ['value']);
  assert.deepEqual(unmet({ steps: STEPS.slice(1) }), ['steps']);
  assert.deepEqual(unmet({ status: 'deferred-to-goal' }), ['open']);
  const confident = (type, worked) => unmet({ type, times_encountered: 100, times_failed: 100 - worked });
  assert.deepEqual([confident('utility', 30), confident('utility', 29)], [[], ['confidence']]);
  assert.deepEqual([confident('analytical', 60), confident('analytical', 59)], [[], ['confidence']]);
  assert.deepEqual(confident(undefined, 59), ['confidence']);
  const config = { 'core/config/skill-gaps.yaml': { config: { forge_threshold: 3 } } };
  assert.deepEqual([unmet({ times_encountered: 3 }, config), unmet({}, config)], [[], ['encounters']]);
});

test('the hundredth skill may be forged, and the next may not', () => {
  const project = withGap();
  for (let number = 1; number < 100; number += 1) project.addSkill(`job${number}`);
  assert.deepEqual(project.unmet(), []);
  project.addSkill('job100');
  assert.deepEqual(project.unmet(), ['room']);
});

test('a curriculum decides when there is one', async () => {
  const stages = [
    { id: 'cur-01', name: 'Foundation' },
    { id: 'cur-02', name: 'Growth', unlocks: { allow_forge_skill: true } },
  ];
  const at = (stage, competence = 0.3) => ({
    'agents/kim/curriculum.yaml': { current_stage: stage, stages },
    'agents/kim/developmental-stage.yaml': { current_assessment: { average_competence: competence } },
  });
  assert.deepEqual(
    [unmet({}, at('cur-02')), unmet({}, at('cur-99')), unmet({}, at('cur-02', 0.29))],
    [[], [], ['confidence']],
  );
  const tree = { 'world/knowledge/tree/_tree.yaml': { nodes: { ci: { confidence: 0.1 } } } };
  assert.deepEqual(unmet({ category: 'ci' }, { ...at('cur-02'), ...tree }), ['confidence']);
  await assert.rejects(
    forgeGap(contextOf(withGap({ times_encountered: 1 }, at('cur-01')).open()), { gapId: 'gap-001' }),
    {
      message:
        'fetch-ci-logs cannot be forged. The curriculum blocks forging at stage Foundation. It unlocks at Growth. ' +
        'It was met 1 time, and needs 2 encounters.',
    },
  );
});

test('a gap that a skill covers cannot be forged, and one that it nearly covers levels it up', async () => {
  const project = withGap();
  project.addSkill('ci-logs', 'Run `gh run list`, then `gh run view`.\n');
  assert.deepEqual(project.unmet(), ['unique']);
  project.addSkill('ci-logs', `Run \`gh run list\` and read what it prints.\n${'Take care.\n'.repeat(200)}`);
  const { effect, status, changes } = await forgeGap(contextOf(project.open()), { gapId: 'gap-001' });
  assert.deepEqual([effect, status, changes[0].path], ['change', 'pending', '.claude/skills/ci-logs/SKILL.md']);
  assert.match(changes[0].after, /2\. Run `gh run view \{run\} --log-failed`/);
});

test('an imported gap takes its steps from the commands that its log quotes', () => {
  assert.deepEqual(
    unmet({ steps: undefined, encounter_log: ['by hand', { context: 'ran `gh run list` then `gh run view 7`' }] }),
    [],
  );
});

test('twenty gaps may be open; a dismissed one stays and makes room', async () => {
  const project = skillProject();
  project.store.writeText(
    FILE,
    stringify({ gaps: Array.from({ length: 19 }, (_, index) => ({ id: `gap-${index + 1}` })) }),
  );
  assert.equal((await recordGap(project.open(), sighting('twentieth'))).id, 'gap-020');
  await assert.rejects(recordGap(project.open(), sighting('one-more')), { code: 'too_many_gaps' });
  assert.equal((await recordGap(project.open(), sighting('Twentieth'))).times_encountered, 2);
  await dismissSkillGap(contextOf(project.open()), { id: 'gap-020', reason: 'not worth it' });
  await recordGap(project.open(), sighting('one-more'));
  const dismissed = await recordGap(project.open(), sighting('twentieth'));
  assert.deepEqual(
    [dismissed.status, dismissed.dismissed_reason, readGaps(project.open()).length],
    ['dismissed', 'not worth it', 21],
  );
});

test('the log keeps the last five encounters, the count keeps them all, and any text survives', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.stringMatching(/^[a-z#:'"{[*&!|>%-]{1,8}$|^no$|^1e3$/), { minLength: 1, maxLength: 7 }),
      async (notes) => {
        const project = skillProject();
        for (const description of notes) await recordGap(project.open(), sighting('logs', { description }));
        const [gap] = readGaps(project.open());
        assert.deepEqual(
          [gap.times_encountered, gap.encounter_log.map(({ note }) => note)],
          [notes.length, notes.slice(-5)],
        );
      },
    ),
    { ...SEED, numRuns: 8, examples: [[[...'abcde']], [[...'abcdef']]] },
  );
});

test("an agent's record is marked, masked, and replaces nothing that a person wrote", async () => {
  const project = skillProject();
  const byAgent = { by: 'agent', description: 'Other words', steps: ['API_TOKEN=abc123xyz make logs', 'make report'] };
  await recordGap(project.open(), sighting('logs', { steps: STEPS }));
  const met = await recordGap(project.open(), sighting('logs', byAgent));
  assert.deepEqual(
    [met.steps, met.description, met.encounter_log.map(({ by }) => by)],
    [STEPS, 'Fetch the CI logs', ['person', 'agent']],
  );
  assert.equal((await recordGap(project.open(), sighting('report', byAgent))).recorded_by, 'agent');
  assert.doesNotMatch(project.store.readText(FILE), /abc123xyz/);
  assert.match((await forgeGap(contextOf(project.open()), { gapId: met.id })).notes[0], /An agent recorded this gap/);
});

test('an edit keeps comments, unknown keys, line endings and the record that cannot be read', async () => {
  const project = skillProject();
  const text =
    '# Ours\nowner: kim # ask first\ngaps:\n  - id: gap-007\n    times_encountered: many\n  - {id: gap-2, procedure_name: logs, colour: red}\n';
  project.store.writeText(FILE, text.replaceAll('\n', '\r\n'));
  const opened = project.open();
  assert.equal((await recordGap(opened, sighting('other'))).id, 'gap-008');
  assert.ok(project.store.readText(FILE).startsWith(text.replaceAll('\n', '\r\n')));
  assert.match(project.store.readText(FILE), /last_updated: "2026-06-01"/);
  assert.deepEqual(
    opened.store.problems.map(({ line }) => line),
    [4],
  );
});

for (const text of ['', '# Nothing yet\n', '---\n', 'last_updated: null\ngaps: []\n', 'gaps:\n']) {
  test(`a gap can be added to ${JSON.stringify(text)}`, async () => {
    const project = skillProject();
    project.store.writeText(FILE, text);
    await recordGap(project.open(), sighting('logs'));
    assert.match(project.store.readText(FILE), /^gaps:\n {2}- id: gap-001\n/m);
  });
}

for (const [text, line] of [
  ['gaps:\n  - id: a\n   b: [\n', 3],
  ['a: 1\ngaps: 7\n', 2],
  ['- id: a\n', 1],
]) {
  test(`the malformed registry ${JSON.stringify(text)} is reported with its line and left as it is`, async () => {
    const project = skillProject();
    project.store.writeText(FILE, text);
    await assert.rejects(recordGap(project.open(), sighting('logs')), new RegExp(`skill-gaps.yaml:${line}: `));
    assert.deepEqual(
      (await checkSkills(project.open())).map((each) => [each.code, each.line]),
      [['malformed-file', line]],
    );
    assert.equal(project.store.readText(FILE), text);
  });
}

test('Check audits the registry, the files, git and the gaps', async () => {
  const project = skillProject({ git: true });
  const tagged = (name) =>
    project.write(
      `.claude/skills/${name}/SKILL.md`,
      skillText(name, '## When NOT to use\n').replace(
        '\n---',
        '\nforged: true\nforged_by: kim\nforged_date: "2026-01-01"\n---',
      ),
    );
  ['sound', 'orphan'].forEach(tagged);
  project.addSkill('untagged');
  project.commit('Add skills', { '.gitignore': 'hidden/\n' });
  ['loose', 'hidden'].forEach(tagged);
  const record = { forged_by: 'kim' };
  const skills = {
    sound: {},
    untagged: record,
    loose: record,
    hidden: record,
    gone: record,
    old: { archived_date: '2026-01-01' },
  };
  const log = (length) => Array(length).fill('again');
  const gaps = [
    { id: 'a', status: 'forged' },
    { id: 'a', encounter_log: log(5) },
    { id: 'b', status: 'odd', encounter_log: log(6) },
  ];
  project.store.writeText('world/forged-skills.yaml', stringify({ skills }));
  project.store.writeText(FILE, stringify({ gaps }));
  const found = (await checkSkills(project.open())).filter(({ code }) => code !== 'goal-missing');
  assert.deepEqual(
    found.map(({ level, code }) => `${level} ${code}`),
    [
      'warning forged-by-missing',
      'error forged-tag-missing',
      'error skill-missing',
      'warning skill-unregistered',
      'warning skill-untracked',
      'warning skill-ignored',
      'error gap-unregistered',
      'error gap-duplicate',
      'error gap-status',
      'warning log-too-long',
    ],
  );
});
