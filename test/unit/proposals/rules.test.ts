import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { z } from 'zod';
import { editProposal, postponeProposals, rejectProposal } from '../../../src/core/app/proposals/decide';
import { findProposals } from '../../../src/core/app/proposals/find';
import { inputsOf } from '../../../src/core/app/proposals/inputs';
import { pendingProposals } from '../../../src/core/app/proposals/review';
import { forgetInProposals } from '../../../src/core/app/proposals/submit';
import { publish } from '../../../src/core/app/publish';
import { readProposals } from '../../../src/core/formats/queue/records';
import { saveMined } from '../../../src/core/learn/catalogue';
import { recordDecision } from '../../../src/core/learn/decisions';
import { saveSprints } from '../../../src/core/observe/episodes/store';
import { MAX_MARKS, backtestOf, contextCostOf } from '../../../src/core/proposals/review/effects';
import { ruleText } from '../../../src/core/proposals/rules';
import { contextOf } from '../../support/context';
import { scratchProject } from '../../support/scratch';
import { NEEDS_LINKS } from '../../support/systems';
import { SKILL, SKILL_PATH, approve, draftOf, lessonOf, submit, submitRule } from './support';

function setUp(files = {}, agents = []) {
  const scratch = scratchProject({ git: false });
  for (const [path, content] of Object.entries(files)) scratch.write(path, content);
  const project = scratch.open();
  const counts = { prompts: 0, toolCalls: 0, failures: 0, skippedLines: 0 };
  const lists = { files: [], changedFiles: [], commits: [], models: [] };
  const summary = (agent, index) => ({
    id: `c${index}`,
    agent,
    revision: '',
    title: '',
    startedAt: '',
    endedAt: '',
    ...counts,
    ...lists,
  });
  if (agents.length > 0) project.store.writeJson('conversations/index.json', agents.map(summary));
  const learn = async (lessons, asked = false) => {
    saveMined(project, lessons, []);
    await findProposals(project, { asked });
    return readProposals(project);
  };
  const closeSprint = (id) =>
    saveSprints(project, [{ id, startedAt: '2026-03-01T00:00:00Z', closedAt: '2026-03-02', episodeIds: [] }]);
  return { ...scratch, project, learn, closeSprint };
}
const standing = (proposals) => proposals.map(({ lessonId, status, reason }) => [lessonId, reason ?? status].join(' '));
const manyLessons = (amount) =>
  Array.from({ length: amount }, (_, index) => lessonOf(`tool${index}`, { score: 100 - index }));

test('only an advisable lesson of the repository, seen twice and with a remedy, becomes a rule', async () => {
  const proposals = await setUp().learn([
    lessonOf('twice'),
    lessonOf('once', { occurrences: 1 }),
    lessonOf('machine', { scope: 'machine' }),
    lessonOf('challenged', { status: 'challenged' }),
    lessonOf('unfixed', { fix: null }),
    lessonOf('risky', { riskyFix: true, score: 1 }),
    lessonOf('fits', { rule: `${'word '.repeat(59)}ends.`, score: 0.5 }),
    lessonOf('long', { rule: `${'text '.repeat(59)}stops.` }),
  ]);
  assert.deepEqual(standing(proposals), ['twice pending', 'risky pending', 'fits pending', 'long unfit_wording']);
  assert.deepEqual(proposals[0].changes, [
    { path: 'AGENTS.md', before: null, after: '## Lessons from past work\n\n- Run `twice` through `mise exec`.\n' },
  ]);
  assert.deepEqual([proposals[0].risky, proposals[1].risky], [undefined, true]);
});

test('a rule goes to the file that the agents load, and the reviewer hears of one that would not', NEEDS_LINKS, () => {
  const choose = (names, agents, text = '') => {
    const files = inputsOf(setUp(Object.fromEntries(names.map((name) => [name, text])), agents).project).instructions;
    return [
      files.ruleFile(),
      ...files
        .remarksOn(files.ruleFile())
        .map(
          (remark) =>
            remark.split(/ (?:works|reads)/)[0] + (/not load/.test(remark) ? ' misses it' : ' needs a version'),
        ),
    ];
  };
  assert.deepEqual(choose([], []), ['AGENTS.md']);
  assert.deepEqual(choose(['CLAUDE.md'], []), ['CLAUDE.md']);
  assert.deepEqual(choose([], ['claude-code']), ['AGENTS.md', 'Claude Code needs a version']);
  assert.deepEqual(choose([], ['gemini']), ['GEMINI.md']);
  assert.deepEqual(choose(['CLAUDE.md'], ['codex']), ['AGENTS.md']);
  assert.deepEqual(choose(['AGENTS.md', 'CLAUDE.md'], ['claude-code']), ['CLAUDE.md']);
  assert.deepEqual(choose(['AGENTS.md', 'CLAUDE.md'], ['codex', 'codex', 'claude-code']), [
    'AGENTS.md',
    'Claude Code misses it',
  ]);
  assert.deepEqual(choose(['AGENTS.md', 'CLAUDE.md'], ['claude-code', 'codex'], '@AGENTS.md\n'), ['AGENTS.md']);
  assert.deepEqual(choose(['AGENTS.md', 'AGENTS.override.md'], ['codex']), ['AGENTS.override.md']);
  assert.deepEqual(choose(['.github/copilot-instructions.md'], ['copilot-chat']), ['.github/copilot-instructions.md']);

  const linked = setUp({ 'AGENTS.md': '' }, ['claude-code', 'codex']);
  symlinkSync('AGENTS.md', join(linked.root, 'CLAUDE.md'));
  assert.deepEqual(inputsOf(linked.project).instructions.remarksOn('AGENTS.md'), []);
});

test('a CLAUDE.md that would hide AGENTS.md is never created', async () => {
  const { project } = setUp({ 'AGENTS.md': 'Be brief.\n' });
  const create = (text) => submit(project, draftOf(project, 'CLAUDE.md', text, { category: 'rule', author: 'person' }));
  assert.equal((await create('- Lint.\n')).reason, 'hides_agents_file');
  assert.equal((await create('@AGENTS.md\n\n- Lint.\n')).status, 'pending');
});

test('what the file already says is skipped, but its opposite is not', async () => {
  const rule = 'Install packages with `pnpm`: `npm install` breaks the lock file.';
  const outcome = async (text) =>
    (await setUp({ 'AGENTS.md': `# App\n${text}\n` }).learn([lessonOf('pnpm', { rule })]))[0];
  const said = await outcome('* We install all packages with pnpm.');
  assert.deepEqual([said.reason, said.gates[1].detail], ['already_said', 'Line 2 of `AGENTS.md` already says this.']);
  assert.equal((await outcome('* Never install packages with pnpm.')).status, 'pending');
  assert.equal((await outcome('* Install the hooks first.')).status, 'pending');
});

test('mined text stays one inert list item', () => {
  assert.equal(ruleText('Read @~/.ssh/config,\n# then <!-- [x](y)'), 'Read `@~/.ssh/config`, # then \\<!-- \\[x\\](y)');
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), (text) => !/[\r\n]/.test(ruleText(text))),
    { seed: 3 },
  );
});

test('a pending proposal follows its lesson: new wording unless edited, merges, dismissal and reopening', async () => {
  const { project, learn } = setUp();
  const [first] = await learn([lessonOf('go')]);
  const [second, ...rest] = await learn([lessonOf('go', { occurrences: 3, rule: 'Use mise.' })]);
  assert.deepEqual([second.id, second.rule.text, second.frictions.length, rest], [first.id, 'Use mise.', 3, []]);

  await editProposal(project, first.id, { rule: 'My words.' });
  const [third] = await learn([lessonOf('go', { occurrences: 4, rule: 'Use mise again.' })]);
  assert.deepEqual([third.rule.text, third.frictions.length], ['My words.', 4]);

  for (const [decision, expected] of [
    ['dismissed', 'go lesson_dismissed'],
    ['active', 'go pending'],
    ['resolved', 'go lesson_resolved'],
  ]) {
    recordDecision(project, { lessonId: 'go', decision });
    await publish(project);
    assert.deepEqual(standing(readProposals(project)), [expected]);
  }
});

test('when two lessons merge, one proposal is left, and a rejection of either holds', async () => {
  for (const rejected of [false, true]) {
    const { project, learn } = setUp();
    const [big, small] = [lessonOf('big', { occurrences: 3 }), lessonOf('small')];
    const [, second] = await learn([big, small]);
    if (rejected) await rejectProposal(project, second.id, 'Wrong');
    const merged = await learn([{ ...big, sightings: [...big.sightings, ...small.sightings] }]);
    assert.deepEqual(
      standing(merged),
      rejected ? ['small Wrong', 'big out_of_date'] : ['big pending', 'small out_of_date'],
    );
  }
});

test('a rejected rule returns only after two new conversations, and never just reworded', async () => {
  const { project, learn } = setUp();
  const [proposal] = await learn([lessonOf('golangci')]);
  await rejectProposal(project, proposal.id, 'We are dropping mise');
  assert.deepEqual(standing(await learn([lessonOf('golangci', { occurrences: 3, rule: 'Quite other words.' })])), [
    'golangci We are dropping mise',
  ]);
  assert.equal(
    (await submitRule(project, 'Always run golangci with mise exec.', 'agent')).reason,
    'previously_rejected',
  );
  assert.equal((await submitRule(project, 'Keep migrations reversible.', 'agent')).status, 'pending');

  const [back] = await learn([lessonOf('golangci', { occurrences: 4 })]);
  assert.deepEqual([back.status, back.lessonId, back.id === proposal.id], ['pending', 'golangci', false]);
  assert.match(back.gates[1].detail, /"We are dropping mise"\. It is back with 2 new sources/);
});

test('an applied rule is not proposed again, even once its line is removed by hand', async () => {
  const { project, learn, write } = setUp();
  await approve(project, ...(await learn([lessonOf('go')])));
  write('AGENTS.md', '');
  assert.deepEqual(standing(await learn([lessonOf('go', { occurrences: 9 })])), ['go applied']);
});

test('a batch holds the best ten of all sources; the rest wait for the next sprint or until asked for', async () => {
  const { project, learn, closeSprint } = setUp();
  await submit(project, draftOf(project, SKILL_PATH, SKILL, { author: 'forge', score: 99.5 }));
  const lessons = manyLessons(12);
  const pending = async (asked = false) => (
    await learn(lessons, asked),
    pendingProposals(project).map(({ lessonId }) => lessonId ?? 'skill')
  );
  const first = await pending();
  assert.deepEqual(first, ['tool0', 'skill', ...lessons.slice(1, 9).map(({ id }) => id)]);
  assert.deepEqual(standing(readProposals(project).slice(10)), [
    'tool9 batch_full',
    'tool10 batch_full',
    'tool11 batch_full',
  ]);

  await approve(project, pendingProposals(project)[0]);
  assert.deepEqual(await pending(), first.slice(1));
  assert.deepEqual(await pending(true), [...first.slice(1), 'tool9']);
  await rejectProposal(project, pendingProposals(project)[0].id, 'No');
  closeSprint('one');
  assert.deepEqual((await pending()).slice(-2), ['tool9', 'tool10']);
});

test('no number of lessons overfills a batch, and a second run changes nothing', async () => {
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 0, max: 40 }), async (amount) => {
      const { project, learn } = setUp();
      const once = await learn(manyLessons(amount));
      assert.equal(pendingProposals(project).length, Math.min(amount, 10));
      assert.deepEqual(await learn(manyLessons(amount)), once);
    }),
    { seed: 5, numRuns: 4, examples: [[10], [11], [21]] },
  );
});

test('of the reverts, only two recent ones with a stated reason are proposed', async () => {
  const revert = (id, daysAgo, fields = {}) =>
    lessonOf(id, {
      source: 'git',
      sightings: [],
      lastSeen: new Date(Date.UTC(2026, 2, 1 - daysAgo)).toISOString(),
      ...fields,
    });
  const edge = [revert('unexplained', 0, { error: null }), revert('day90', 90), revert('day91', 91)];
  assert.deepEqual(standing(await setUp().learn(edge)), ['day90 pending']);
  assert.equal((await setUp().learn(['a1', 'b2', 'c3'].map((id) => revert(id, 0)))).length, 2);
});

test('Later keeps a proposal pending but out of the way until the next sprint', async () => {
  const { project, learn, closeSprint } = setUp();
  const [proposal] = await learn([lessonOf('go')]);
  await postponeProposals(contextOf(project), [proposal.id]);
  assert.deepEqual([standing(await learn([lessonOf('go')])), pendingProposals(project)], [['go pending'], []]);
  closeSprint('one');
  assert.equal(pendingProposals(project).length, 1);
});

test('each sprint has one batch, with its markdown, JSON, rejections and event', async () => {
  const { project, learn, closeSprint } = setUp({ 'AGENTS.md': '- Run `said` through `mise exec`.\n' });
  const files = () => project.store.list('enhancement-proposals');
  const events = () =>
    project.store.list('events/enhancement').map((name) => JSON.parse(project.store.readJson(name, z.any()).notes));
  await learn([]);
  assert.deepEqual([files(), events()[0].frictionCount], [[], 0]);
  await learn([lessonOf('go')]);
  await learn([lessonOf('go'), lessonOf('said')]);
  const [rejections, json, markdown] = files();
  assert.match(files().join(' '), /^(\S+\/phase2-\d{8}T\d{6}Z)-rejections\.json \1\.json \1\.md$/);
  assert.deepEqual(
    project.store.readJson(rejections, z.any()).map(({ reason }) => reason),
    ['already_said'],
  );
  const [record] = project.store.readJson(json, z.any());
  assert.deepEqual([record.op, record.recurrence_count, record.recurrence_task_ids], ['insert_skill', 2, ['c0', 'c1']]);
  assert.match(project.store.readText(markdown), /Dropped \(1\)[^]*```diff\n[^]*\+- Run `go`/);
  assert.deepEqual(
    events().map(({ pending, dropped }) => [pending, dropped]),
    [[1, 1]],
  );
  closeSprint('one');
  await learn([lessonOf('go')]);
  assert.deepEqual([files().length, events().length], [6, 2]);
});

test('forgetting a conversation takes its excerpts out of a decided proposal', async () => {
  const { project, learn } = setUp();
  await approve(project, ...(await learn([lessonOf('go')])));
  await forgetInProposals(project, 'c0');
  assert.deepEqual(
    readProposals(project)[0].evidence.map(({ ref }) => ref),
    ['c1#go-1'],
  );
});

test('the backtest counts distinct conversations and adds up what they lost', () => {
  const lesson = lessonOf('go', { occurrences: 3 });
  lesson.sightings.push({ ...lesson.sightings[0], eventId: 'again' });
  fc.assert(
    fc.property(fc.integer({ min: 3, max: 1000 }), (amount) => {
      const conversations = Array.from({ length: amount }, (_, index) => ({ id: `c${index}`, startedAt: '' }));
      const { marks, ...figures } = backtestOf({}, lesson, conversations);
      assert.deepEqual(figures, { conversations: 3, of: amount, lost: { calls: 8, milliseconds: 120_000 } });
      assert.ok(marks.length <= MAX_MARKS && marks[0].ref === 'c0#go-0');
    }),
    { seed: 8, examples: [[100], [101]] },
  );
});

test("context cost counts loaded instructions and skills' descriptions, but no skill's body", () => {
  const { project } = setUp({ 'AGENTS.md': 'a'.repeat(400), 'GEMINI.md': 'g'.repeat(4000), [SKILL_PATH]: SKILL }, [
    'claude-code',
  ]);
  const cost = (path, before, after) => contextCostOf(inputsOf(project), [{ path, before, after }], 4000);
  assert.deepEqual(cost('AGENTS.md', 'a'.repeat(400), 'a'.repeat(440)), { now: 100 + 22, added: 10, budget: 4000 });
  assert.deepEqual([cost(SKILL_PATH, SKILL, `${SKILL}More.\n`).added, cost(SKILL_PATH, SKILL, null).added], [0, -22]);
});
