import assert from 'node:assert/strict';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { parse } from 'yaml';
import { editProposal } from '../../../src/core/app/proposals/decide';
import { inputsOf } from '../../../src/core/app/proposals/inputs';
import { checkSkills } from '../../../src/core/app/skills/check';
import { dismissSkillGap, forgeGap, recordGap } from '../../../src/core/app/skills/gaps';
import { requestLevelUp, requestSkill, stageSkillFiles } from '../../../src/core/app/skills/requests';
import { readProposals, requireProposal } from '../../../src/core/formats/queue/records';
import { readGaps } from '../../../src/core/formats/skills/gap-file';
import { readForged, readRelations } from '../../../src/core/formats/skills/registry';
import { readValidations } from '../../../src/core/formats/skills/validation';
import { readStep } from '../../../src/core/guidance/skills/forge/steps';
import { renderSkill, summaryOf } from '../../../src/core/guidance/skills/forge/template';
import { headerOf } from '../../../src/core/guidance/skills/library';
import { lintSkill } from '../../../src/core/guidance/skills/lint';
import { obstaclesTo } from '../../../src/core/proposals/review/obstacles';
import { draftNewSkill } from '../../../src/core/proposals/skills/drafts';
import { contextOf } from '../../support/context';
import { writeFile } from '../../support/scratch';
import { WRITTEN, jobProject } from './job';
import { SEED, approve, skillProject, skillText, undo } from './support';

const RELEASE = {
  name: 'cut-release',
  purpose: 'Cut a release',
  steps: ['npm test', 'npm version {version}'],
  phrases: ['ship it'],
  origin: '',
};

async function readyGap(project) {
  const sighting = {
    name: RELEASE.name,
    description: RELEASE.purpose,
    steps: RELEASE.steps,
    phrase: 'ship it',
    by: 'person',
  };
  await recordGap(project.open(), sighting);
  return (await recordGap(project.open(), sighting)).id;
}

test('a job that is asked for becomes a gap, a written and approved skill, a validated one, and is levelled up', async () => {
  const project = jobProject();
  const { converse, folder, rescan } = project;
  [1, 2].forEach(project.askForJob);
  await rescan();
  assert.deepEqual(readGaps(project.open()), []);

  project.askForJob(3);
  await rescan();
  assert.deepEqual([readProposals(project.open()), project.unmet()], [[], ['text']]);
  await project.answer({ skills: [WRITTEN] });
  const [proposal, ...others] = readProposals(project.open());
  const name = 'address-review-comments';
  const path = `.claude/skills/${name}/SKILL.md`;
  assert.deepEqual(
    [others, proposal.status, proposal.changes[0].path, proposal.evidence.length],
    [[], 'pending', path, 3],
  );
  assert.deepEqual(
    proposal.gates.filter(({ outcome }) => outcome !== 'passed'),
    [],
  );
  assert.equal(existsSync(join(project.root, '.claude')), false);

  const { lines } = await approve(project.open(), proposal.id);
  assert.match(lines[0], /^Forged address-review-comments at Lv\.1/);
  assert.deepEqual(lintSkill(project.read(path), path), []);
  assert.deepEqual(parse(project.store.readText('world/forged-skills.yaml')).skills[name], {
    parent: null,
    type: 'utility',
    forged_date: '2026-06-01',
    forged_by: 'forge-reflect',
    gap_ref: 'gap-001',
    triggers: ['address the review comments'],
    path,
  });
  assert.deepEqual(
    readGaps(project.open()).map((gap) => [gap.status, gap.forged_into]),
    [['forged', name]],
  );
  assert.equal(JSON.parse(project.store.readText('world/board/general.jsonl')).id, 'msg-20260601-120000-forge-001');
  assert.deepEqual(
    (await checkSkills(project.open())).map(({ code }) => code),
    ['skill-untracked'],
  );
  await stageSkillFiles(contextOf(project.open()), proposal.id);
  assert.deepEqual(await checkSkills(project.open()), []);

  const use = (number, exitCode = 0) =>
    converse(number)
      .prompt('go through the notes')
      .call('Skill', { skill: name }, `Launching skill: ${name}`)
      .shell('make test', 'x', exitCode)
      .save(folder);
  // Day 100 is before the skill was approved.
  [100, 200, 201].forEach((number) => use(number));
  use(202, 1);
  await rescan();
  assert.deepEqual(readValidations(project.open().store).get(name), { uses: 2, complete: false });
  use(203);
  await rescan();
  assert.deepEqual(readValidations(project.open().store).get(name), { uses: 3, complete: true });

  const request = {
    skill: name,
    capability: 'Signing',
    guidance: 'Pass `-S`.',
    phrases: ['sign it'],
    origin: 'an unsigned commit',
  };
  const levelled = await approve(project.open(), (await requestLevelUp(contextOf(project.open()), request)).id);
  assert.deepEqual(levelled.lines, [`${name} is now Lv.2.`]);
  assert.match(
    project.read(path),
    /## Signing\n\nPass `-S`\.\n\n## Level History\n\n- \*\*Lv\.1.*\n- \*\*Lv\.2\*\* -- Signing\. \(Origin: an unsigned commit\)\n$/,
  );
  const [listed] = project.json('skills');
  assert.deepEqual([listed.level, listed.problems, listed.usage.used, listed.usage.failed], [2, [], 5, 1]);
  assert.match(listed.description, /Also use whenever the user says "sign it" \(signing\)\.$/);
});

test('undoing a skill reopens its gap and leaves the records consistent, and it can be approved again', async () => {
  const project = skillProject();
  const { id } = await forgeGap(contextOf(project.open()), { gapId: await readyGap(project) });
  const gaps = project.store.readText('meta/skill-gaps.yaml');
  await approve(project.open(), id);
  await undo(project.open(), id);
  assert.deepEqual(
    [readForged(project.open().store), readValidations(project.open().store).size, await checkSkills(project.open())],
    [[], 0, []],
  );
  assert.equal(project.store.readText('meta/skill-gaps.yaml'), gaps);
  await approve(project.open(), id);
  assert.deepEqual(
    [readGaps(project.open())[0].status, [...readValidations(project.open().store).keys()]],
    ['forged', ['cut-release']],
  );
});

test('dismissing a gap withdraws its proposal', async () => {
  const project = skillProject();
  const gapId = await readyGap(project);
  const { id } = await forgeGap(contextOf(project.open()), { gapId });
  await dismissSkillGap(contextOf(project.open()), { id: gapId, reason: '' });
  assert.equal(requireProposal(project.open(), id).reason, 'gap_closed');
});

test('an edit may not drop the forged tag or rewrite the level history, and a broken registry blocks approval', async () => {
  const project = skillProject();
  const edited = async ({ id, changes: [change] }, from, to) =>
    obstaclesTo(
      inputsOf(project.open()),
      await editProposal(project.open(), id, { files: [{ ...change, after: change.after.replace(from, to) }] }),
    );
  const proposal = await requestSkill(contextOf(project.open()), RELEASE);
  assert.match((await edited(proposal, 'forged: true\n', '')).join(), /must keep "forged: true"/);
  assert.deepEqual(await edited(proposal, 'Step 1', 'Step one'), []);
  project.store.writeText('world/forged-skills.yaml', 'skills: [');
  await assert.rejects(approve(project.open(), proposal.id), /forged-skills\.yaml:1: not valid YAML/);
  project.store.remove('world/forged-skills.yaml');
  await approve(project.open(), proposal.id);
  const levelUp = await requestLevelUp(contextOf(project.open()), {
    skill: 'cut-release',
    capability: 'Tags',
    guidance: 'Tag it.',
    phrases: [],
    origin: '',
  });
  assert.match((await edited(levelUp, '-- Base.', '-- First.')).join(), /level history only grows/);
});

test('two level-ups approved together get a level each', async () => {
  const project = skillProject();
  project.addSkill('ship');
  const ask = async (capability) =>
    (
      await requestLevelUp(contextOf(project.open()), {
        skill: 'ship',
        capability,
        guidance: `Mind the ${capability}.`,
        phrases: [],
        origin: '',
      })
    ).id;
  await approve(project.open(), await ask('tags'), await ask('notes'));
  const text = project.read('.claude/skills/ship/SKILL.md');
  assert.deepEqual(text.match(/^## .*|Lv\.\d\*\* -- \w+/gm), [
    '## tags',
    '## notes',
    '## Level History',
    'Lv.1** -- Base',
    'Lv.2** -- tags',
    'Lv.3** -- notes',
  ]);
});

test("the diff holds the skill's entries in its plugin's manifest and in master-memory.md", async () => {
  const project = skillProject();
  project.addSkill('deploy', undefined, 'plugins/tools/skills');
  project.write('plugins/tools/.claude-plugin/plugin.json', '{\n\t"name": "tools"\n}\n');
  project.write('master-memory.md', '# Memory\n\n## Skills\n\n- `deploy` -- deploys\n\n## People\n');
  await approve(project.open(), (await requestSkill(contextOf(project.open()), RELEASE)).id);
  assert.equal(
    project.read('plugins/tools/.claude-plugin/plugin.json'),
    '{\n\t"name": "tools",\n\t"skills": [\n\t\t"./skills/deploy",\n\t\t"./skills/cut-release"\n\t]\n}\n',
  );
  const request = { skill: 'cut-release', capability: 'Tags', guidance: 'Tag it.', phrases: [], origin: '' };
  await approve(project.open(), (await requestLevelUp(contextOf(project.open()), request)).id);
  assert.match(project.read('master-memory.md'), /deploys\n- `cut-release` \(Lv\.2\) -- cuts a release\n\n## People/);
});

test('the diff notes a forge and a level-up in session memory, however the agent rewrites that meanwhile', async () => {
  const project = skillProject();
  const path = 'main/current-session.md';
  project.write(path, '# Session\n\n- **Topic**: releases\n');
  const forged = await requestSkill(contextOf(project.open()), RELEASE);
  assert.equal(project.read(path), '# Session\n\n- **Topic**: releases\n');
  project.write(path, '# Today\n\nTags.\n');
  await approve(project.open(), forged.id);
  const noted = '# Today\n\nTags.\n\n**Forge:** Forged the skill `cut-release` (Lv.1), which cuts a release.\n';
  assert.equal(project.read(path), noted);

  const request = { skill: 'cut-release', capability: 'Tags', guidance: 'Tag it.', phrases: [], origin: '' };
  const levelled = await requestLevelUp(contextOf(project.open()), request);
  await approve(project.open(), levelled.id);
  assert.equal(project.read(path), `${noted}\n**Forge:** Levelled up the skill \`cut-release\` to Lv.2.\n`);
  project.write(path, `${project.read(path)}\nMore.\n`);
  await undo(project.open(), levelled.id);
  assert.equal(project.read(path), `${noted}\nMore.\n`);
  project.write(path, '# Tomorrow\n');
  await undo(project.open(), forged.id);
  assert.equal(project.read(path), '# Tomorrow\n');
});

test('a skill is applied although the agent has deleted its session memory', async () => {
  const project = skillProject();
  project.write('current-session.md', '# Session\n');
  const { id } = await requestSkill(contextOf(project.open()), RELEASE);
  rmSync(join(project.root, 'current-session.md'));
  await approve(project.open(), id);
  assert.match(project.read('.claude/skills/cut-release/SKILL.md'), /^name: cut-release$/m);
});

test('staging a forged skill leaves out the session memory', async () => {
  const project = skillProject({ git: true });
  project.commit('Start', { '.gitignore': 'main/\n', 'main/current-session.md': '# Session\n' });
  const { id } = await requestSkill(contextOf(project.open()), RELEASE);
  await approve(project.open(), id);
  await stageSkillFiles(contextOf(project.open()), id);
  assert.match(project.read('main/current-session.md'), /Forged the skill/);
  assert.match(project.git(['diff', '--cached', '--name-only']), /^(?:\.claude\/skills\/cut-release\/.*\n?)+$/);
});

test("a skill like one of the user's own is related to it, and theirs is never changed", async () => {
  const project = skillProject();
  writeFile(join(project.home, '.claude/skills/release/SKILL.md'), skillText('release', 'Run `npm version`.\n'));
  const { id } = await requestSkill(contextOf(project.open()), RELEASE);
  await approve(project.open(), id);
  assert.deepEqual(readRelations(project.open().store), [
    { source: 'cut-release', target: 'release', type: 'compose_with' },
  ]);
  await undo(project.open(), id);
  assert.deepEqual(readRelations(project.open().store), []);
  assert.throws(
    () =>
      requestLevelUp(contextOf(project.open()), {
        skill: 'release',
        capability: 'a',
        guidance: 'b',
        phrases: [],
        origin: '',
      }),
    { code: 'user_skill' },
  );
});

test('only a sub-skill is hidden from the user and ends with a Return Protocol', () => {
  const project = skillProject();
  const text = (parent) =>
    draftNewSkill(inputsOf(project.open()), { ...RELEASE, evidence: [], parent }).changes[0].after;
  assert.doesNotMatch(text(undefined), /user-invocable|Return Protocol/);
  assert.match(text('deploy'), /^user-invocable: false$[^]*\n## Return Protocol\n\n[^#]*$/m);
});

test('commands are told from instructions, and purposes are put in the third person', () => {
  const commands = [
    'make test',
    'CI=1 npm test',
    './run.sh {x}',
    '`edit x`',
    'git commit -m "fix the thing"',
    '(cd web && npm test)',
    'find . -name x',
  ];
  const instructions = ['Run the tests', 'edit CHANGELOG.md', 'Edit `CHANGELOG.md`', 'ping the team'];
  assert.deepEqual(
    [...commands, ...instructions].filter((step) => readStep(step).isCommand),
    commands,
  );
  assert.deepEqual(readStep('git log @{upstream} ${HOME} {{x}} {count}').parameters, ['count']);
  assert.deepEqual(
    [
      'Test, lint and commit',
      'Run the build and test jobs',
      'I need to fetch my logs.',
      'Verifies a tag',
      'Weekly report',
    ].map((purpose) => summaryOf({ purpose, name: 'x' })),
    [
      'tests, lints and commits',
      'runs the build and test jobs',
      'fetches the logs',
      'verifies a tag',
      'carries out this procedure: Weekly report',
    ],
  );
});

test('whatever text was mined, the skill is valid and has only its own sections', () => {
  const hostile = fc
    .array(
      fc.oneof(
        fc.constantFrom('<b>', '"', '\n## Evil\n', '```', '\n---\n', 'x'.repeat(700), '|', '$&', ': '),
        fc.string(),
      ),
    )
    .map((parts) => parts.join(''));
  fc.assert(
    fc.property(hostile, fc.array(hostile), hostile, (purpose, phrases, step) => {
      const steps = ['make test', `make ${step}`, `Then ${step}`].map(readStep);
      const blueprint = {
        name: 'job',
        purpose,
        phrases,
        steps,
        origin: purpose,
        date: '2026-01-01',
        folder: 'skills/job',
        composesWith: [],
        pitfalls: [step],
        examples: [],
      };
      const [{ text, path }] = renderSkill(blueprint);
      assert.deepEqual(
        lintSkill(text, path).filter(({ level }) => level === 'error'),
        [],
      );
      assert.match(headerOf(text).description, /Use whenever .*\.$/);
      assert.doesNotMatch(text.replace(/^(`{3,})sh\n[^]*?\n\1$/gm, ''), /^## Evil/m);
    }),
    SEED,
  );
});
