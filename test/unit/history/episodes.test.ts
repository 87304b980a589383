import assert from 'node:assert/strict';
import { appendFileSync, chmodSync, rmSync } from 'node:fs';
import { test } from 'node:test';
import fc from 'fast-check';
import { Transcript, claudeFolder } from '../../../scripts/sample/transcript.mjs';
import { appendChronicleEvent, readSignals, updateSignal } from '../../../src/core/observe/chronicle/signals';
import { renderSummary } from '../../../src/core/observe/chronicle/summary';
import { commitsMadeIn } from '../../../src/core/observe/episodes/join';
import { assignSprints, closeSprint } from '../../../src/core/observe/episodes/sprints';
import { addImported, readEpisodes, readSprints } from '../../../src/core/observe/episodes/store';
import { noteUncommitted } from '../../../src/core/observe/git/discards';
import { scan } from '../../../src/core/app/scan/scan';
import { NEEDS_SH } from '../../support/systems';
import { code, repository } from './support';

const signalsOf = (repo) => readSignals(repo.open());
const logOf = (repo) => repo.open().store.readText('chronicle/signals.jsonl');

test('an amend, a rebase, a merge and a pull of 200 commits leave one signal, with no commit text', async () => {
  const repo = repository();
  repo.commit('Start', { 'a.js': code('a') }, 'Other <other@example.com>');
  repo.git('checkout', '-b', 'topic');
  repo.commit('Secret plan', { 'b.js': code('b') });
  await repo.learn();
  const [{ episode }] = signalsOf(repo);

  repo.git('commit', '--amend', '--reset-author', '-m', 'Reworded plan');
  await repo.learn();
  const before = logOf(repo);
  repo.git('checkout', 'main');
  repo.receive(200);
  await Promise.all([scan(repo.open()), scan(repo.open())]);
  assert.equal(logOf(repo), before);

  repo.git('rebase', 'main', 'topic');
  const rebased = repo.git('rev-parse', 'HEAD');
  repo.git('checkout', 'main');
  repo.git('merge', 'topic');
  await repo.learn();
  assert.deepEqual(
    signalsOf(repo).map((signal) => [
      signal.episode,
      signal.branch,
      signal.outcome,
      signal.files_touched,
      signal.metrics,
    ]),
    [[episode, 'topic', 'success', ['b.js'], { commits: 1, frictions: 0, amends: 1, rebases: 1, merges: 1 }]],
  );
  assert.deepEqual(readEpisodes(repo.open()).find(({ id }) => id === episode).commits, [
    { hash: rebased, subject: 'Reworded plan' },
  ]);
  assert.doesNotMatch(logOf(repo), /plan/);
});

test('a reset and a deleted branch discard commits, and a squash does not', async () => {
  const repo = repository();
  repo.commit('Start', { 'a.js': code('a') });
  for (const name of ['squashed', 'dropped', 'reset']) {
    repo.git('checkout', '-b', name, 'main');
    repo.commit(`Begin ${name}`, { [`${name}.js`]: code('first') });
    repo.commit(`End ${name}`, { [`${name}.js`]: code(name) });
  }
  await repo.learn();
  repo.git('reset', '--hard', 'HEAD~1');
  repo.git('checkout', 'main');
  repo.git('merge', '--squash', 'squashed');
  repo.commit('All of it');
  repo.git('branch', '-D', 'squashed', 'dropped');
  await repo.learn();
  assert.deepEqual(
    Object.fromEntries(
      signalsOf(repo).map(({ branch, outcome, metrics }) => [
        branch,
        [outcome, metrics.commits, metrics.discarded_commits],
      ]),
    ),
    {
      main: ['success', 1, undefined],
      squashed: ['success', 1, undefined],
      dropped: ['failure', 0, 2],
      reset: ['partial', 1, 1],
    },
  );
});

test('a dropped stash and restored files are discards, while a popped stash and a commit are not', async () => {
  const repo = repository();
  const discards = async () => {
    await repo.learn();
    return signalsOf(repo).map(({ metrics }) => [metrics.dropped_stashes ?? 0, metrics.discarded_changes ?? 0]);
  };
  const save = (name) => repo.write('a b.js', code(name)) && noteUncommitted(repo.open(), {});
  repo.commit('Start', { 'a b.js': code('a') });
  await repo.learn();
  await save('one');
  for (const step of [['stash'], ['stash', 'pop'], ['commit', '-am', 'Keep']]) {
    repo.git(...step);
    assert.deepEqual(await discards(), [[0, 0]], step.join(' '));
  }
  await save('two');
  repo.git('stash');
  await repo.learn();
  repo.git('stash', 'drop');
  assert.deepEqual(await discards(), [[1, 0]]);
  await save('three');
  repo.git('reset', '--hard');
  assert.deepEqual(await discards(), [[1, 1]]);
});

test('a commit made while a scan runs is not taken for a discard', NEEDS_SH, async () => {
  const repo = repository();
  repo.commit('Start', { 'a.js': code('a') });
  await repo.learn();
  repo.write('a.js', code('b'));
  await noteUncommitted(repo.open(), {});
  repo.git('add', 'a.js');
  const gitPath = repo.write(
    '.git/racing',
    '#!/bin/sh\ncase "$*" in *status*) git commit -qm Keep;; esac\nexec git "$@"\n',
  );
  chmodSync(gitPath, 0o755);
  await repo.learn(undefined, { gitPath });
  assert.equal((await repo.learn()).commits, 2);
  assert.deepEqual(
    signalsOf(repo).filter(({ metrics }) => metrics.discarded_changes),
    [],
  );
});

test('a conversation is an episode without git, and takes the commit of its edits, even from an earlier run', async () => {
  const repo = repository({ git: false });
  const converse = (name, path) =>
    new Transcript({ name, cwd: repo.root, startedAt: Date.parse(repo.tick()) })
      .prompt(name)
      .edit(path)
      .save(claudeFolder(repo.home, repo.root));
  converse('Add the basket', 'basket.js');
  await scan(repo.open());
  const [first] = readEpisodes(repo.open());
  assert.deepEqual(
    [first.kind, first.title, first.files, first.commits],
    ['conversation', 'Add the basket', ['basket.js'], []],
  );

  repo.git('init');
  const basket = repo.commit('Basket', { 'basket.js': code('basket') });
  const tax = repo.commit('Tax', { 'tax.js': code('tax') });
  await scan(repo.open());
  repo.wait(-2 / 60);
  converse('Add tax', 'tax.js');
  await scan(repo.open());
  const episodes = readEpisodes(repo.open());
  assert.deepEqual(
    episodes.map(({ title, commits }) => [title, commits.map(({ hash }) => hash)]),
    [
      ['Add tax', [tax]],
      ['Add the basket', [basket]],
    ],
  );
  assert.deepEqual(
    signalsOf(repo).map(({ episode }) => episode),
    [first.id, episodes[0].id],
  );
});

test("a conversation's commits are known by hash, by subject after a rebase, and by time when git was quiet", () => {
  const at = (seconds) => new Date(seconds * 1000).toISOString();
  const commit = (hash, subject, authoredAt, own = true) => ({ hash, subject, authoredAt, own });
  const commits = [
    commit('aaaaaaa1', 'A', 0),
    commit('bbbbbbb1', 'B', 1000),
    commit('ccccccc1', 'C', 2000),
    commit('ddddddd1', 'D', 2001, false),
    commit('eeeeeee1', 'B', 9000),
  ];
  const calls = [
    { at: at(5000), hash: 'aaaaaaa' },
    { at: at(1030), hash: 'fffffff', subject: 'B' },
    { at: at(2001) },
    { at: at(7000), subject: 'B' },
  ];
  assert.deepEqual(
    [...commitsMadeIn([{ id: 'one', commits: calls }], commits).keys()],
    ['aaaaaaa1', 'bbbbbbb1', 'ccccccc1'],
  );
});

test('foreign lines and what a reflection added survive later scans', async () => {
  const repo = repository();
  const foreign = '{"v":1,"ts":"2020-01-01T00:00:00Z","skill":"build","outcome":"stagnation","own":1}\nnot json\n';
  repo.open().store.writeText('chronicle/signals.jsonl', foreign);
  repo.commit('Start', { 'a.js': code('a') });
  await repo.learn();
  const [episode] = readEpisodes(repo.open());
  await updateSignal(repo.open(), episode.id, { outcome: 'partial', skill: 'debugging', metrics: { hypotheses: 3 } });
  await appendChronicleEvent(repo.open(), { event: 'dead_end_cap_skip' });
  appendFileSync(repo.open().store.path('chronicle/signals.jsonl'), '{"torn');
  rmSync(repo.open().store.path('cache'), { recursive: true });
  repo.git('commit', '--amend', '--no-edit');
  repo.commit('Next', { 'b.js': code('b') });
  await repo.learn();
  assert.ok(logOf(repo).startsWith(foreign));
  assert.deepEqual(
    signalsOf(repo).map(({ skill, outcome, metrics }) => [skill, outcome, metrics.hypotheses, metrics.amends]),
    [
      ['build', 'stagnation', undefined, undefined],
      ['debugging', 'partial', 3, 1],
      ['git', 'success', undefined, undefined],
    ],
  );

  const imported = { ...episode, id: 'cycle-1', kind: 'imported' };
  await addImported(repo.open(), [imported, imported], []);
  await addImported(repo.open(), [imported], []);
  assert.equal(readEpisodes(repo.open()).length, 3);
});

test('a sprint is closed by a tag, a merge, a week and the command', async () => {
  const repo = repository();
  repo.commit('One', { 'a.js': code('a') });
  repo.git('tag', 'v1');
  repo.git('checkout', '-b', 'topic');
  repo.commit('Two', { 'b.js': code('b') });
  repo.git('checkout', 'main');
  repo.git('merge', '--no-ff', 'topic');
  repo.commit('Three', { 'c.js': code('c') });
  repo.wait(24 * 8);
  repo.commit('Four', { 'd.js': code('d') });
  await repo.learn();
  assert.equal((await closeSprint(repo.open())).episodeIds.length, 1);
  assert.equal(await closeSprint(repo.open()), undefined);
  repo.commit('Five', { 'e.js': code('e') });
  await repo.learn();
  const sprints = readSprints(repo.open());
  assert.deepEqual(
    sprints.map(({ closedBy }) => closedBy),
    ['tag', 'merge', 'week', 'command', undefined],
  );
  assert.deepEqual(
    readEpisodes(repo.open())
      .map(({ sprintId }) => sprintId)
      .reverse(),
    sprints.map(({ id }) => id),
  );
});

test('in whatever order episodes arrive, each stays in one sprint and only the last sprint is open', () => {
  const seconds = fc.integer({ min: 0, max: 120 }).map((quarterDays) => quarterDays * 21_600);
  const holds = (starts, tags) => {
    const episodes = starts.map((at, id) => ({ id: String(id), startedAt: new Date(at * 1000).toISOString() }));
    const closings = tags.sort((left, right) => left - right).map((at) => ({ at, by: 'tag' }));
    const homes = (sprints) => sprints.flatMap(({ id, episodeIds }) => episodeIds.map((member) => `${member} ${id}`));
    let sprints = [];
    for (let known = 1; known <= episodes.length; known += 1) {
      const next = assignSprints(sprints, episodes.slice(0, known), closings);
      assert.equal(homes(next).length, known);
      assert.ok(homes(sprints).every((home) => homes(next).includes(home)));
      assert.ok(next.slice(0, -1).every(({ closedAt }) => closedAt));
      assert.deepEqual(assignSprints(next, episodes.slice(0, known), closings), next);
      sprints = next;
    }
  };
  fc.assert(fc.property(fc.array(seconds), fc.array(seconds), holds), { seed: 7, numRuns: 300 });
});

test('the summary stays under 100 lines, and stored text adds no heading to it', () => {
  const text = fc.oneof(fc.string(), fc.constant('\n# x\n'.repeat(50)));
  const signal = fc.record({
    ts: text,
    skill: text,
    branch: text,
    outcome: fc.constantFrom('success', 'failure'),
    files_touched: fc.array(text),
    metrics: fc.constant({ frictions: 3, qg_rounds: 1 }),
  });
  const places = fc.array(fc.record({ path: text, summary: fc.constant('3 fixes') }), { maxLength: 40, size: 'max' });
  const holds = (signals, files, folders) => {
    const summary = renderSummary(signals, { files, folders });
    assert.ok(summary.split('\n').length < 100);
    assert.equal(summary.match(/^#/gm).length, 5);
  };
  fc.assert(fc.property(fc.array(signal, { maxLength: 80, size: 'max' }), places, places, holds), {
    seed: 7,
    numRuns: 40,
  });
});

test('a folder becomes a hotspot with its third troubled episode', async () => {
  const repo = repository();
  const troubled = {
    v: 1,
    ts: '2020-01-01T00:00:00Z',
    skill: 'debugging',
    outcome: 'success',
    files_touched: ['src/auth/token.ts'],
  };
  const summaryAfter = async (signals) => {
    repo.open().store.appendLines('chronicle/signals.jsonl', signals);
    await repo.learn();
    return repo.open().store.readText('chronicle/summary.md');
  };
  assert.match(await summaryAfter([troubled, troubled, { ...troubled, skill: 'build' }]), /None yet/);
  const elsewhere = { ...troubled, skill: 'codex', metrics: { frictions: 9 } };
  assert.match(await summaryAfter([elsewhere]), /None yet/);
  assert.match(
    await summaryAfter([{ ...elsewhere, friction_files: troubled.files_touched }]),
    /- `src\/auth`: friction in 3 of 5 episodes/,
  );
});

test('the folder that holds all the source is no hotspot', async () => {
  const repo = repository();
  const troubled = { v: 1, ts: '2020-01-01T00:00:00Z', skill: 'debugging', files_touched: ['src/a.ts', 'api/b.ts'] };
  repo.open().store.appendLines('chronicle/signals.jsonl', [troubled, troubled, troubled]);
  await repo.learn();
  assert.deepEqual(
    repo
      .open()
      .store.readText('chronicle/summary.md')
      .match(/^- `.*?`/gm),
    ['- `api`'],
  );
});

test('a revert overrules an earlier reflection, and a later reflection the revert', async () => {
  const repo = repository();
  repo.commit('Start', { 'a.js': code('a') }, 'Other <other@example.com>');
  repo.commit('Cache the prices', { 'b.js': code('b') });
  await repo.learn();
  const [{ id }] = readEpisodes(repo.open());
  const outcome = () => signalsOf(repo).find(({ episode }) => episode === id).outcome;
  await updateSignal(repo.open(), id, { outcome: 'success' });
  repo.git('revert', '--no-edit', 'HEAD');
  await repo.learn();
  assert.equal(outcome(), 'failure');

  await updateSignal(repo.open(), id, { outcome: 'partial' });
  repo.commit('Next', { 'c.js': code('c') });
  await repo.learn();
  assert.equal(outcome(), 'partial');
});
