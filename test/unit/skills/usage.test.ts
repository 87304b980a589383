import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { findSkillProposals } from '../../../src/core/app/proposals/find';
import { reviseSkills } from '../../../src/core/app/skills/revise';
import { readProposals } from '../../../src/core/formats/queue/records';
import { readStoredEvents } from '../../../src/core/formats/skills/events';
import { readGaps } from '../../../src/core/formats/skills/gap-file';
import { saveConversationUse } from '../../../src/core/formats/skills/usage-file';
import { landmineFrom } from '../../../src/core/learn/recorded';
import { findSkillUse } from '../../../src/core/learn/skill-use';
import { conversation, prompt, reply, shell } from '../../support/events';
import { approve, dayOf, skillProject, undo } from './support';

const loaded = (name) => ({ type: 'skill-loaded', name, by: 'agent' });
const outcomes = (...events) =>
  findSkillUse(conversation(0, events)).spans.map(({ name, outcome }) => `${name} ${outcome}`);
const TWIN = 'Writes release notes from merged pull requests, grouped by label, whenever a version is tagged.';
const LONG = `Run \`make ship\`.\n\n${'Read each line of the output before going on.\n'.repeat(40)}`;

test('a skill is loaded, used or failed according to what follows it', () => {
  const failed = shell('make', { status: 'failed' });
  assert.deepEqual(outcomes(loaded('a'), prompt('Now the docs'), failed), ['a loaded']);
  assert.deepEqual(outcomes(loaded('a'), failed, shell('make'), reply('Done'), prompt('Now the docs'), failed), [
    'a succeeded',
  ]);
  assert.deepEqual(outcomes(loaded('a'), shell('make'), failed), ['a failed']);
  assert.deepEqual(outcomes(loaded('a'), shell('make'), { type: 'interruption' }), ['a failed']);
  assert.deepEqual(
    outcomes(loaded('a'), shell('npm i'), reply('Done'), prompt("No, that's wrong. Don't use npm, use pnpm instead.")),
    ['a failed'],
  );
  assert.deepEqual(outcomes(shell('b', { action: 'skill', status: 'failed', output: 'Unknown skill: b' })), [
    'b missing',
  ]);
  assert.deepEqual(outcomes(shell('Review', { action: 'agent', args: { subagent_type: 'critic' } })), [
    'critic succeeded',
  ]);
});

function saveLessons(project, ...lessons) {
  project.store.writeText('lessons/mined.jsonl', lessons.map((lesson) => `${JSON.stringify(lesson)}\n`).join(''));
}

function minedLesson(title, occurrences, more = {}) {
  const numbers = Array.from({ length: occurrences }, (_, number) => number);
  return {
    ...landmineFrom(
      { title, rule: 'Run `make tags` before `make ship`.', fix: 'make tags', recordedBy: 'person' },
      dayOf(0),
    ),
    source: 'transcript',
    occurrences,
    sightings: numbers.map((number) => ({
      conversationId: `c${number}`,
      eventId: `e${number}`,
      at: dayOf(number),
      wastedCalls: 1,
      wastedMs: 1,
    })),
    evidence: numbers
      .slice(-5)
      .map((number) => ({ ref: `c${number}#e${number}`, timestamp: dayOf(number), excerpt: `excerpt ${number}` })),
    ...more,
  };
}

async function taught({ inSkill, inAll, kind = 'skill', name = 'ship' }) {
  const project = skillProject();
  project.addSkill('ship', LONG);
  project.write('.claude/agents/critic.md', LONG);
  saveLessons(project, minedLesson('Shipping fails without tags', inAll));
  const span = (at) => ({ name, kind, eventId: 'load', at, until: at, outcome: 'succeeded' });
  saveConversationUse(
    project.store,
    Array.from({ length: inSkill }, (_, number) => ({
      conversationId: `c${number}`,
      sprintId: 's',
      at: dayOf(number),
      offered: [],
      spans: [span(dayOf(number))],
    })),
  );
  return findSkillProposals(project.open());
}

test('a lesson goes to the skill in use when two conversations, and most, met it there', async () => {
  const [{ effect, status, changes }] = await taught({ inSkill: 2, inAll: 3 });
  assert.deepEqual([effect, status], ['change', 'pending']);
  assert.match(changes[0].after, /## Known Pitfalls\n\n- Run `make tags` before `make ship`\.\n[^]*Lv\.2/);
  assert.deepEqual([await taught({ inSkill: 1, inAll: 1 }), await taught({ inSkill: 2, inAll: 4 })], [[], []]);
  assert.deepEqual(await taught({ inSkill: 2, inAll: 2, name: 'someones-plugin:ship' }), []);
});

test('a lesson met by a persona goes to its file, which has no levels', async () => {
  const [{ status, changes }] = await taught({ inSkill: 2, inAll: 2, kind: 'persona', name: 'critic' });
  assert.deepEqual(
    [status, changes[0].path, changes[0].after.includes('Lv.')],
    ['pending', '.claude/agents/critic.md', false],
  );
});

function addEvent(project, number, sprint, fields) {
  const event = {
    eventId: `e${number}`,
    sprintId: `S${sprint}`,
    taskId: `T${number}`,
    startTimestamp: dayOf(number),
    ...fields,
  };
  project.store.writeJson(`.forge/store/events/S${sprint}/e${number}-${fields.skillId ?? fields.issue}.json`, event);
}
const friction = (issue, evidence = undefined) => ({
  type: 'friction',
  workflow: 'implement',
  persona: 'engineer',
  issue,
  evidence,
});
const usage = (skillId, used = false) => ({ type: 'skill_usage', skillId, retrieved: used, used });

test('stored friction events become updates and inserts; a bad event costs only itself', async () => {
  const project = skillProject();
  project.write('.forge/skills/db.md', LONG);
  project.write('.forge/personas/engineer.md', LONG);
  project.store.writeText('.forge/store/events/S1/torn.json', '{"type": "fric');
  const addPair = (number) => {
    addEvent(project, number, 1, friction('skill_failed', { skillId: 'db', tool_errors: ['no such table: users'] }));
    addEvent(project, number + 10, 1, friction('skill_missing', { tool_errors: ['unknown route /v2'] }));
  };
  addPair(1);
  assert.deepEqual(await findSkillProposals(project.open()), []);
  addPair(2);
  const opened = project.open();
  const proposals = await findSkillProposals(opened);
  assert.deepEqual(
    proposals.map(({ effect, status, changes }) => [effect, status, changes[0].path]),
    [
      ['change', 'pending', '.forge/skills/db.md'],
      ['add', 'pending', '.forge/personas/engineer.md'],
    ],
  );
  assert.match(proposals[0].changes[0].after, /`no such table: users`/);
  assert.match(opened.store.problems[0].file, /torn\.json$/);
});

async function deletions(observations, event = usage('idle'), files = {}) {
  const project = skillProject();
  for (const [path, text] of Object.entries(files)) project.write(path, text);
  project.addSkill('idle');
  project.write('.claude/skills/idle/references/notes.md', 'Notes\n');
  for (const [day, sprint, fields = event] of observations) addEvent(project, day, sprint, fields);
  return {
    project,
    proposals: await findSkillProposals(project.open()),
    unused: () => project.json('skills')[0].unused,
  };
}

test('deletion needs three sprints over thirty days; a shorter history is only advice', async () => {
  const short = await deletions([
    [0, 1],
    [15, 2],
    [29, 3],
  ]);
  assert.deepEqual([short.proposals, short.unused()], [[], { sprints: 3, days: 29, advisory: true }]);
  assert.deepEqual(
    (
      await deletions([
        [0, 1],
        [90, 2],
      ])
    ).proposals,
    [],
  );
  assert.deepEqual(
    (
      await deletions([
        [0, 1],
        [15, 2, usage('idle', true)],
        [60, 3],
      ])
    ).proposals,
    [],
  );
  const unseen = [[0, 1], [15, 2], [30, 3], ...[4, 5, 6].map((sprint) => [sprint * 10, sprint, usage('other')])];
  assert.deepEqual((await deletions(unseen)).proposals, []);
  const stale = await deletions(
    [
      [0, 1],
      [15, 2],
      [30, 3],
    ],
    friction('skill_stale', { skillId: 'idle' }),
  );
  assert.match(stale.proposals[0].rationale, /Friction events call it stale/);
});

test('a stale or redundant skill is an event once a sprint, which is no evidence against it', async () => {
  const { project } = await deletions([
    [0, 1],
    [10, 2],
    [20, 3],
  ]);
  const twin = (name) => `---\nname: ${name}\ndescription: ${TWIN}\n---\nRun it.\n`;
  for (const name of ['notes', 'release-notes']) project.write(`.claude/skills/${name}/SKILL.md`, twin(name));
  const events = (sprint) =>
    project.store.list(`.forge/store/events/${sprint}`).map((name) => JSON.parse(project.store.readText(name)));
  await findSkillProposals(project.open());
  const first = events('first');
  assert.deepEqual(
    first.map(({ type, subkind, evidence }) => [type, subkind, evidence.skillId]),
    [
      ['friction', 'skill_redundant', 'release-notes'],
      ['friction', 'skill_stale', 'idle'],
    ],
  );
  // Counted as a sighting, the event would stretch twenty idle days past the thirty that a deletion needs.
  assert.deepEqual(await findSkillProposals(project.open(dayOf(200))), []);
  assert.deepEqual(events('first'), first);

  const closed = { id: 'sp-1', startedAt: dayOf(0), closedAt: dayOf(1), closedBy: 'command', episodeIds: [] };
  project.store.writeLines('episodes/sprints.jsonl', [closed]);
  await findSkillProposals(project.open());
  assert.equal(events('after-sp-1').length, 2);

  project.store.writeJson('.forge/store/events/first/theirs.json', { ...first[1], eventId: 'theirs' });
  assert.deepEqual(
    readStoredEvents(project.store, project.root).frictions.map(({ id, skill }) => [id, skill]),
    [['theirs', 'idle']],
  );
  project.json('forget', '--project');
  assert.deepEqual([events('first').map(({ eventId }) => eventId), events('after-sp-1')], [['theirs'], []]);
});

test('a deletion archives the skill, can be undone, and is withdrawn when the skill is used', async () => {
  const { project, proposals } = await deletions([
    [0, 1],
    [15, 2],
    [30, 3],
  ]);
  const [{ id, effect, status }] = proposals;
  assert.deepEqual([effect, status], ['remove', 'pending']);
  await approve(project.open(), id);
  assert.equal(existsSync(join(project.root, '.claude/skills/idle/SKILL.md')), false);
  assert.equal(
    project.store.readText('.forge/archive/skills/2026-06-01-idle/.claude/skills/idle/references/notes.md'),
    'Notes\n',
  );
  await undo(project.open(), id);
  addEvent(project, 31, 3, usage('idle', true));
  await findSkillProposals(project.open());
  assert.equal(readProposals(project.open())[0].reason, 'out_of_date');
});

const IDLE_SPRINTS = [
  [0, 1],
  [15, 2],
  [30, 3],
];

test('a skill that any instruction file names is not proposed for deletion', async () => {
  const offered = async (files) => (await deletions(IDLE_SPRINTS, undefined, files)).proposals.length;
  for (const files of [
    { 'AGENTS.md': 'Use the `idle` skill once a year.\n' },
    { 'packages/a/b/c/d/e/CLAUDE.local.md': 'Run /idle.\n' },
    { 'apps/web/.cursor/rules/style.mdc': 'See .claude/skills/idle/SKILL.md\n' },
    { '.github/instructions/go.instructions.md': 'Use $idle.\n' },
    { '.claude/agents/x.md': '---\nname: x\nskills: idle\n---\n' },
    { '.claude/commands/ship.md': 'Use idle.\n' },
    { '.gemini/commands/ship.toml': 'prompt = "Use idle."\n' },
    { '.agents/skills/ship/SKILL.md': '---\nname: ship\ndescription: Ships.\n---\nUse idle first.\n' },
    { '.windsurfrules': 'Use idle.\n' },
    { '.clinerules': 'Use idle.\n' },
    { 'web/.clinerules/style.md': 'Use idle.\n' },
    { 'CLAUDE.md': '@docs/a.md\n', 'docs/a.md': '@../CLAUDE.md and @b.txt\n', 'docs/b.txt': 'Use _idle_.\n' },
  ]) {
    assert.equal(await offered(files), 0, JSON.stringify(files));
  }
  const unrelated = {
    'AGENTS.md': 'Set `idle-timeout`.\n',
    'README.md': 'idle',
    'node_modules/a/AGENTS.md': 'idle',
    '.github/workflows/ci.yml': 'idle',
    '.claude/memory/report.md': 'idle',
  };
  assert.equal(await offered(unrelated), 1);
});

test('a deletion is blocked and withdrawn once the skill is named, and one from the queue is dropped', async () => {
  const { project, proposals } = await deletions(IDLE_SPRINTS);
  project.write('AGENTS.md', '# App\n\nUse the idle skill.\n');
  await assert.rejects(approve(project.open(), proposals[0].id), /Line 3 of `AGENTS.md` names the skill idle/);
  await findSkillProposals(project.open());
  assert.equal(readProposals(project.open())[0].reason, 'out_of_date');
  const record = { op: 'delete_skill', target_path: '.claude/skills/idle/SKILL.md', diff_body: 'Unused.' };
  const [queued] = project.json('propose', project.write('queue.json', JSON.stringify([record])));
  assert.deepEqual([queued.status, queued.reason], ['dropped', 'skill_named']);
});

function job(name, occurrences) {
  const steps = [`${name} plan`, `${name} apply`];
  return minedLesson(name, occurrences, { id: `job-${name}`, name, kind: 'workflow', steps, score: occurrences });
}

test('a scan registers four new gaps, values them by their repeats, and drafts none that is not written', async () => {
  const project = skillProject();
  const jobs = Object.entries({ alpha: 10, beta: 9, gamma: 8, delta: 4, omega: 3 });
  saveLessons(project, ...jobs.map(([name, times]) => job(name, times)), { ...job('chain', 20), id: 'workflow-1' });
  const values = () =>
    readGaps(project.open()).map((gap) => `${gap.name} ${gap.estimated_value} ${gap.times_encountered}`);
  assert.deepEqual(await findSkillProposals(project.open()), []);
  assert.deepEqual(values(), ['alpha high 10', 'beta medium 9', 'gamma medium 8', 'delta medium 4']);
  await findSkillProposals(project.open());
  assert.deepEqual(values().slice(4), ['omega medium 3']);
});

test('a forgotten conversation leaves the gap log', async () => {
  const project = skillProject();
  saveLessons(project, job('alpha', 3));
  await findSkillProposals(project.open());
  saveLessons(project);
  const known = ['c0', 'c2'].map((id) => ({
    conversation: { id, startedAt: dayOf(0) },
    skills: { offered: [], spans: [] },
  }));
  await reviseSkills(project.open(), known, {});
  assert.deepEqual(
    readGaps(project.open())[0]
      .encounter_log.map(({ note }) => note)
      .sort(),
    ['excerpt 0', 'excerpt 2'],
  );
});
