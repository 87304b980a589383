import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { recordTrajectory, setTrajectoryCapture, takeCaptureNotice } from '../../../src/core/app/reflections/capture';
import { checkReflections } from '../../../src/core/app/reflections/check';
import { scan } from '../../../src/core/app/scan/scan';
import { FAILED, SUCCEEDED, readFailedTrajectories } from '../../../src/core/formats/memory/trajectories';
import { readEpisodes } from '../../../src/core/observe/episodes/store';
import { redactStrictly } from '../../../src/core/reflect/strict-redaction';
import { Trajectory } from '../../../src/core/reflect/trajectories';
import { scratchProject } from '../../support/scratch';
import { account, answer, reflectAutomatically } from './support';

const PLACE = { root: '/home/kim/work/shop', userHome: '/home/kim' };
const GOOD = { outcome: 'success', deviationType: 'none', tags: [] };
const entries = (project, name) => project.store.readLines(name, Trajectory);

function configured(config) {
  const project = scratchProject({ git: false }).open();
  project.store.writeJson('trajectory-config.json', { enabled: true, ...config });
  return project;
}

test('every redaction rule applies, in order', () => {
  const cases = [
    ['/home/kim/work/shop/src/a.py', 'src/a.py'],
    ['/home/kim/work/shopping and /Users/lee/x', '~/work/shopping and ~/x'],
    ['/srv/kim/data as kim@host, kimchi', '/srv/[user]/data as [user]@host, kimchi'],
    [`api key ${'a'.repeat(24)}`, 'api key [REDACTED]'],
    ['postgres://kim:pw@db/shop', '[REDACTED]'],
    ['GOCACHE=/tmp/x go test', '[REDACTED] go test'],
    ['Bearer abc', '[REDACTED]'],
    ['aaaaaaaaaaaa.bbbbbbbbbbbb.cccccccccccc', '[REDACTED]'],
    ['for ACME-12 and ACME-7', 'for [REDACTED] and [REDACTED]'],
  ];
  assert.deepEqual(
    redactStrictly(
      cases.map(([text]) => text),
      ['ACME-\\d+', 'z*'],
      PLACE,
    ),
    cases.map(([, redacted]) => redacted),
  );
  const secret = fc.stringMatching(/^[A-Za-z0-9]{20,40}$/);
  const lead = fc.constantFrom('token ', 'secret: ', 'X=', 'Bearer ', 'api_key=', 'mysql://u:');
  fc.assert(
    fc.property(
      lead,
      secret,
      (before, value) => !redactStrictly([`see ${before}${value}@db`], [], PLACE)[0].includes(value),
    ),
    { seed: 4 },
  );
});

test('a broken or slow pattern, or a malformed configuration, writes nothing and does not hang', () => {
  const failing = [
    [{ additional_redact_patterns: ['ok', '(hunter2'] }, /json:3: pattern 2 .* is not a valid regular expression/],
    [{ additional_redact_patterns: ['(a+)+b'] }, /pattern 1 .* takes too long/],
    [{ max_entries: 'many' }, /"max_entries"/],
  ];
  for (const [config, message] of failing) {
    const project = configured(config);
    assert.throws(() => recordTrajectory(project, account(), { ...GOOD, tags: ['a'.repeat(60)] }), message);
    assert.equal(project.store.exists('trajectories'), false);
  }
  assert.deepEqual(
    checkReflections(configured(failing[0][0])).map(({ code }) => code),
    ['trajectory-config-malformed'],
  );
});

test('each file keeps its newest max_entries, and failures are read newest first', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 4 }), fc.array(fc.boolean(), { maxLength: 9 }), (most, successes) => {
      const project = configured({ max_entries: most, include_prompt_summary: false });
      successes.forEach((completed, index) =>
        recordTrajectory(
          project,
          account({ episodeId: `e${index}`, startedAt: `2026-05-0${index + 1}`, completed }),
          GOOD,
        ),
      );
      const days = (wanted) =>
        successes.flatMap((each, index) => (each === wanted ? `2026-05-0${index + 1}` : [])).slice(-most);
      assert.deepEqual(
        entries(project, SUCCEEDED).map(({ timestamp, prompt_summary }) => timestamp + prompt_summary),
        days(true).map((day) => `${day}[omitted]`),
      );
      assert.deepEqual(
        readFailedTrajectories(project.store)
          .slice(0, 2)
          .map(({ timestamp }) => timestamp),
        days(false).reverse().slice(0, 2),
      );
    }),
    { seed: 4, numRuns: 15 },
  );
});

test('the notice is given once for each time that the file turns capture on, and the switch keeps comments', async () => {
  const project = configured({});
  assert.match(await takeCaptureNotice(project), /now on[^]*Prompts are never stored/);
  assert.equal(await takeCaptureNotice(project), undefined);
  project.store.writeText('trajectory-config.json', '{ "enabled": false } // ours\n');
  assert.equal(await takeCaptureNotice(project), undefined);
  project.store.writeText('trajectory-config.json', '{ "enabled": true } // ours\n');
  assert.ok(await takeCaptureNotice(project));
  await setTrajectoryCapture({ project }, false);
  assert.equal(project.store.readText('trajectory-config.json'), '{ "enabled": false } // ours\n');
});

test('nothing is captured until opting in; then a scan writes a minimal entry, which a reflection replaces', async () => {
  const scratch = scratchProject();
  scratch.commit('Start', { 'a.py': '1' }, { date: '2026-01-01T10:00:00Z' });
  const project = scratch.open();
  await scan(project);
  await reflectAutomatically(project, readEpisodes(project)[0]);
  assert.equal(project.store.exists('trajectories'), false);

  await setTrajectoryCapture({ project }, true);
  scratch.commit('Add billing for Acme Corp', { 'billing/acme.py': '1' });
  await scan(project);
  const [minimal, ...others] = entries(project, SUCCEEDED);
  assert.deepEqual(
    [minimal.deviation_type, minimal.tags, minimal.redacted, minimal.prompt_summary, others],
    ['unknown', [], true, 'Make a change in 1 file, mostly .py', []],
  );
  assert.match(`${minimal.trajectory_id} ${minimal.prompt_hash}`, /^\w{8}(-\w{4}){3}-\w{12} \w{64}$/);

  await answer(project, readEpisodes(project)[0], { outcome: 'failure', deviationType: 'scope-creep' });
  assert.deepEqual(entries(project, SUCCEEDED), []);
  assert.deepEqual(
    entries(project, FAILED).map((each) => [each.trajectory_id, each.deviation_type, each.tags]),
    [[minimal.trajectory_id, 'scope-creep', ['billing']]],
  );
  assert.doesNotMatch(project.store.readText(FAILED), /acme/i);
});
