import assert from 'node:assert/strict';
import { test } from 'node:test';
import { scan } from '../../../src/core/app/scan/scan';
import { skillRunsOf } from '../../../src/core/app/scan/trouble';
import { readSignals } from '../../../src/core/observe/chronicle/signals';
import { metricsOf } from '../../../src/core/reflect/metrics';
import { sampleProject } from '../../support/sample';
import { account, episodeAbout, reflectAutomatically } from '../reflect/support';

const minute = (number) => new Date(Date.UTC(2026, 0, 1, 9, number)).toISOString();
const span = (name, from, to, outcome = 'succeeded', kind = 'skill') => ({
  name,
  kind,
  outcome,
  at: minute(from),
  until: minute(to),
});

test('each top-level use of a skill is a run, with the frictions that fell within it', () => {
  const spans = [
    span('build', 0, 10, 'failed'),
    span('gate', 4, 10),
    span('ship', 10, 12),
    span('glance', 20, 20, 'loaded'),
    span('critic', 30, 35, 'succeeded', 'persona'),
    span('timeless', 40, 40),
  ];
  const frictions = [5, 10, 31].map((at) => ({ kind: at === 5 ? 'wedge' : 'correction', timestamp: minute(at) }));
  assert.deepEqual(skillRunsOf(spans, frictions), [
    { skill: 'build', outcome: 'failure', duration_m: 10, metrics: { frictions: 2, stagnation: true } },
    { skill: 'ship', outcome: 'success', duration_m: 2, metrics: { frictions: 0, stagnation: false } },
    { skill: 'timeless', outcome: 'success', duration_m: null, metrics: {} },
  ]);
});

test("a scan puts a skill's runs in the signal and the summary, and a reflection keeps them", async () => {
  const sample = sampleProject();
  sample
    .converse('glaze')
    .prompt('Glaze the buns')
    .call('Skill', { skill: 'glaze' }, 'Launching skill: glaze')
    .edit('bakery/glaze.py')
    .shell('make glaze', 'done')
    .save(sample.transcripts);
  await scan(sample.open());
  const episode = episodeAbout(sample.open(), 'Glaze the buns');
  const seen = () => {
    const { skill, skill_runs: runs } = readSignals(sample.open()).find((signal) => signal.episode === episode.id);
    return [skill, runs.map((run) => `${run.skill} ${run.outcome}`)];
  };
  assert.deepEqual(seen(), ['claude-code', ['glaze success']]);
  await reflectAutomatically(sample.open(), episode);
  assert.deepEqual(seen(), ['build', ['glaze success']]);
  assert.match(
    sample.open().store.readText('chronicle/summary.md'),
    /\| Skill in charge \| Runs [^]*\| glaze \| 1 \|.* 100% \|\n[^]*\| Skill or agent \|/,
  );
});

test('tasks and findings are counted where a manifest and a journal give them, and are otherwise left out', () => {
  const bag = (manifest, rounds) => {
    const all = metricsOf(account(), { deviationType: 'none' }, manifest, rounds);
    return Object.fromEntries(Object.entries(all).filter(([key]) => /^(?:tasks|qg|fatals|findings|subag)/.test(key)));
  };
  const manifest = [
    { seq: 1, task: null, status: 'completed' },
    { seq: 2, task: 1, status: 'failed' },
    { seq: 2, task: 1, status: 'completed' },
    { seq: 3, task: 2, status: 'completed' },
    { seq: 4, task: 2, status: 'dispatched' },
    { seq: 5, task: 3, status: 'skipped' },
  ];
  const [leak, typo] = [
    { finding: 'A leak', fatal: true },
    { finding: 'A typo', fatal: false },
  ];
  assert.deepEqual(bag(manifest, [{ verdicts: [leak, typo] }, { verdicts: [typo] }]), {
    tasks: 2,
    tasks_passed: 1,
    qg_rounds: 2,
    fatals_found: 1,
    findings_count: 2,
    findings_by_severity: { fatal: 1, significant: 1 },
  });
  assert.deepEqual(bag(manifest.slice(0, 1), [{ verdicts: [] }]), { qg_rounds: 1 });
  assert.deepEqual(bag([], []), {});
});
