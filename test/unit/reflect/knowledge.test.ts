import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { fileDeadEnds } from '../../../src/core/app/reflections/dead-ends';
import { countLines } from '../../../src/core/base/markdown/sections';
import { fileDesignChoice } from '../../../src/core/formats/memory/design-choices';
import { journalChoices, readManifest } from '../../../src/core/formats/memory/dispatch';
import { parseFixJournal } from '../../../src/core/formats/memory/fix-journal';
import { readModules } from '../../../src/core/learn/cartographer/modules';
import { readLessons } from '../../../src/core/learn/catalogue';
import { readCycle } from '../../../src/core/reflect/account/cycle';
import { describeCost } from '../../../src/core/reflect/account/describe';
import { statedChoices } from '../../../src/core/reflect/account/design-choices';
import { compareWithIntent } from '../../../src/core/reflect/account/intent';
import { deadEndsOf } from '../../../src/core/reflect/dead-ends';
import { metricsOf } from '../../../src/core/reflect/metrics';
import { scratchFolder, scratchProject, writeFile } from '../../support/scratch';
import { account } from './support';

const fresh = () => scratchProject({ git: false }).open();
const round = (number, approach, verdict, { severity = 'Significant', why = 'the queue still doubles orders' } = {}) =>
  `## Round ${number} Fix\n- **Approach taken:** ${approach}\n- **Files changed:** \`src/queue/retry.ts\`\n## Fix Verification — Round ${number}\n| # | Severity | Finding | Verdict | Explanation |\n|---|---|---|---|---|\n| 1 | ${severity} | Retried orders are baked twice | ${verdict} | ${why} |\n`;
const journal = (options = {}) =>
  round(1, 'Lengthen the retry delay.', 'Unresolved', options) +
  round(2, 'Store an idempotency key', 'Resolved', options);
const NAME = 'quality-gate/fix-journal-1.md';

test('a dead end is an approach that failed where a different one worked', () => {
  const found = (text) => deadEndsOf(parseFixJournal(text, 'j.md'), 'ref').flatMap(({ deadEnds }) => deadEnds);
  assert.deepEqual(found(journal()), ['Lengthen the retry delay — ruled out because the queue still doubles orders']);
  assert.deepEqual(found(round(1, 'Add a lock', 'Resolved') + round(2, 'Store a key', 'Resolved')), [
    'Add a lock — ruled out because the finding came back',
  ]);
  assert.deepEqual(found(journal({ why: 'only a partial fix' })), []);
  assert.deepEqual(found(round(1, 'Add a lock', 'Unresolved') + round(2, 'Store a key', 'Unresolved')), []);
  const lines = journal().split('\n');
  fc.assert(
    fc.property(fc.shuffledSubarray(lines), (some) => found(`## Round 1 Fix\n${some.join('\n')}`).length <= 1),
    { seed: 4 },
  );
});

test('a journal is filed once and archived, and a malformed one is left with its problem', async () => {
  const project = fresh();
  project.store.writeText('quality-gate/fix-journal-0.md', 'Just a note.\n');
  for (const episodeId of ['ep-1', 'ep-2']) {
    project.store.writeText(NAME, journal({ severity: 'Fatal' }));
    assert.equal((await fileDeadEnds(project, account({ episodeId }), [])).rounds.length, 2);
  }
  assert.deepEqual(
    readLessons(project).map(({ module, severity, fix, deadEnds }) => [
      module,
      severity,
      fix,
      deadEnds[0].endsWith('(source: qg)'),
    ]),
    [['src/queue', 'high', 'Store an idempotency key', true]],
  );
  assert.deepEqual(
    [project.store.list('quality-gate'), project.store.exists('_logs/ep-1/fix-journal-1.md')],
    [['quality-gate/fix-journal-0.md'], true],
  );
  assert.deepEqual(
    project.store.problems.map(({ line }) => line),
    [1],
  );
});

test('near the cap only fatal dead ends are filed, and at the cap the chronicle says so', async () => {
  const outcome = async (entries, severity) => {
    const project = fresh();
    project.store.writeText(
      'cartographer/landmines.md',
      `# Landmines\n\n## Active Landmines\n${Array.from({ length: entries }, (_, index) => `- Note ${index}\n`).join('')}`,
    );
    project.store.writeText(NAME, journal({ severity }));
    const { landmines, notes } = await fileDeadEnds(project, account(), []);
    return [landmines.length, notes.length, project.store.readText('chronicle/signals.jsonl')];
  };
  assert.deepEqual(await outcome(70, 'Significant'), [1, 0, undefined]);
  assert.deepEqual(await outcome(85, 'Significant'), [0, 1, undefined]);
  assert.deepEqual(await outcome(85, 'Fatal'), [1, 0, undefined]);
  assert.deepEqual(await outcome(95, 'Fatal'), [
    0,
    1,
    '{"event":"dead_end_cap_skip","module":"src/queue","source":"qg"}\n',
  ]);
});

test('a fix that skips a check is not passed on', async () => {
  const project = fresh();
  project.store.writeText(NAME, round(1, 'Rebase', 'Unresolved') + round(2, 'Commit with --no-verify', 'Resolved'));
  assert.doesNotMatch(JSON.stringify((await fileDeadEnds(project, account(), [])).landmines[0]), /no-verify/);
});

test('decisions go to their module until it is full, and the cross-cutting page keeps to its cap without losing any', () => {
  const project = fresh();
  const { store } = project;
  store.writeText(
    'cartographer/modules/queue.md',
    '# Queue\n\n**Path:** `src/queue/`\n\n## Gotchas\n\nMine.\n\n## Last Updated\n\n2026-01-01\n',
  );
  store.writeText('cartographer/decisions.md', `# Ours\n\n${'A note.\n'.repeat(188)}`);
  const decide = (number, paths = ['src/queue/a.ts']) =>
    fileDesignChoice(
      store,
      readModules(project),
      {
        choice: `Choice ${number}`,
        reason: 'Why',
        alternative: 'Other',
        evidence: 'a test',
        paths,
      },
      '2026-05-04',
    );
  for (const number of [1, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10]) decide(number);
  decide(11, ['web/cart/a.ts']);
  const chosen = (name) =>
    store
      .readText(`cartographer/${name}.md`)
      .match(/(?<=Choice )\d+/g)
      .map(Number);
  assert.deepEqual(['modules/queue', 'decisions-archive', 'decisions', 'modules/web-cart'].map(chosen), [
    [1, 2, 3, 4, 5],
    [6, 7],
    [8, 9, 10],
    [11],
  ]);
  assert.equal(countLines(store.readText('cartographer/decisions.md')), 200);
  assert.match(
    store.readText('cartographer/modules/queue.md'),
    /Mine\.\n\n## Key Decisions\n[^]*## Last Updated\n\n2026-05-04\n$/,
  );
});

test('only a choice with an alternative and a reason is a decision', () => {
  const found = (text) =>
    statedChoices([{ text }], ['a.ts']).map(({ choice, alternative, reason }) => [choice, alternative, reason]);
  assert.deepEqual(found('Add a store\n\nUse one file rather than a server,\nbecause there is one writer.'), [
    ['Use one file', 'a server', 'There is one writer'],
  ]);
  assert.deepEqual(
    found('The feed has no ids, so I am done. The feed has no ids, so we need a content hash instead of a counter.'),
    [['Use a content hash', 'a counter', 'The feed has no ids']],
  );
  assert.deepEqual(found('Use tabs instead of spaces. It printed 3 instead of 4 because of rounding errors.'), []);
});

test("a dispatch manifest gives the efficiency block and the journal its decisions, but not another run's", () => {
  const project = fresh();
  const folder = scratchFolder();
  const lines = [
    { seq: 1, status: 'dispatched', input_chars: 4000, model_tier: 'high' },
    { seq: 1, status: 'failed', input_chars: 4000, output_chars: 400, model_tier: 'high' },
    { seq: 1, status: 'completed', input_chars: 2000, output_chars: 1600, model_tier: 'fast' },
  ];
  writeFile(join(folder, 'run-dispatch-7/manifest.jsonl'), lines.map((line) => JSON.stringify(line)).join('\n'));
  writeFile(
    join(folder, 'run-decisions-7.log'),
    '[t] DECISION: gate-round | choice=again | reason=two left | alternatives=stop\n[t] DECISION: storage | choice=SQLite | reason=one writer | alternatives=Postgres\n',
  );
  project.store.writeText('.dispatch-active-7', `dispatch-dir: ${join(folder, 'run-dispatch-7')}\nseq: 1\n`);
  const now = new Date().toISOString();
  const episode = { id: 'e', startedAt: now, endedAt: now, files: [] };
  const efficiency = (of) =>
    metricsOf(account(), { deviationType: 'none' }, readManifest(project.store, of), []).efficiency;
  assert.deepEqual(efficiency(episode), {
    total_input_chars: 6000,
    total_output_chars: 2000,
    est_input_tokens: 1500,
    est_output_tokens: 500,
    est_rework_tokens: 900,
    rework_pct: 45,
    dispatches_by_tier: { high: 1, fast: 1 },
    active_work_m: 20,
    wall_clock_m: 30,
  });
  assert.deepEqual(
    journalChoices(project.store, episode).map(({ choice }) => choice),
    ['SQLite'],
  );
  assert.equal(efficiency({ ...episode, startedAt: '2020-01-01', endedAt: '2020-01-02' }), undefined);
});

test("an imported cycle's diff wins over a stale status, and its total is not added to its items", () => {
  const event = (message, metadata, more = {}) => ({
    event_type: 'log',
    phase: 'developer-loop',
    message,
    metadata: { work_item_id: 'WI-1', ...metadata },
    ...more,
  });
  const { shipped, divergences, roadblocks, cost } = readCycle(
    { id: 'c', title: 'Cycle', startedAt: '', endedAt: '' },
    [
      event('gate.expected-fail', {}),
      event('step', {}, { event_type: 'iteration', cost_usd: 2 }),
      event('ralph.end', { status: 'failed', stop_reason: 'wedged' }, { cost_usd: 2 }),
      event('dev-loop.delivered', { files_changed: 3, insertions: 30, deletions: 1 }),
      event('dev-loop.delivered', { work_item_id: undefined, files_changed: 4, insertions: 40, deletions: 2 }),
    ],
  );
  assert.deepEqual(
    [shipped.text, divergences.length, cost.dollars],
    ['4 files delivered (+40 −2).', 1, { 'developer-loop': 2 }],
  );
  assert.deepEqual(
    roadblocks.map(({ text, resolution }) => [text, resolution]),
    [['WI-1 stopped: wedged', 'a later `dev-loop.delivered`']],
  );
});

test("an imported cycle's cost is given by phase and skill, with each item's iterations", () => {
  const event = (skill, cost_usd, message, metadata) => ({
    event_type: 'end',
    phase: 'dev',
    skill,
    cost_usd,
    message,
    metadata,
  });
  const { cost } = readCycle({ id: 'c', title: 'Cycle', startedAt: '', endedAt: '' }, [
    event('coder', 1, 'ralph.end', { work_item_id: 'WI-1', iterations: 3, model: 'large' }),
    event('coder', 0.5, 'ralph.end', { work_item_id: 'WI-2', iterations: 1 }),
    event('unifier', 0.25),
  ]);
  assert.deepEqual(describeCost(cost), [
    '$1.75 (dev $1.75; by skill coder $1.50, unifier $0.25)',
    '4 iterations (WI-1 3, WI-2 1)',
    'large',
  ]);
});

test('an imported cycle that stopped at an error did not complete, whatever was logged after it', () => {
  const events = [
    { event_type: 'error', phase: 'planning', message: 'no plan' },
    { event_type: 'log', phase: 'closure' },
  ];
  assert.equal(readCycle({ id: 'c', title: 'Cycle', startedAt: '', endedAt: '' }, events).completed, false);
});

test('a change is scope drift only when most of it is where nothing stated points', () => {
  const billing = ['a', 'b', 'c', 'd'].map((name) => `src/billing/${name}.ts`);
  const kinds = (discussed, files) =>
    compareWithIntent([{ text: 'Speed up the menu' }], discussed, files, [], []).map(({ kind }) => kind);
  assert.deepEqual(kinds([], ['src/menu/list.ts', ...billing]), ['extra']);
  assert.deepEqual(kinds(['Shall I do billing too?'], ['src/menu/list.ts', ...billing]), []);
  assert.deepEqual(kinds([], billing), []);
});
