import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { chmodSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { stringify } from 'yaml';
import { editProposal } from '../../../src/core/app/proposals/decide';
import { inputsOf } from '../../../src/core/app/proposals/inputs';
import { submitProposals } from '../../../src/core/app/proposals/submit';
import { runSkillScripts } from '../../../src/core/app/skills/scripts';
import { requireProposal } from '../../../src/core/formats/queue/records';
import { companionsOf } from '../../../src/core/guidance/skills/forge/companions';
import { readStep } from '../../../src/core/guidance/skills/forge/steps';
import { lintSkill } from '../../../src/core/guidance/skills/lint';
import { testScript } from '../../../src/core/guidance/skills/script-tests';
import { obstaclesTo } from '../../../src/core/proposals/review/obstacles';
import { draftNewSkill } from '../../../src/core/proposals/skills/drafts';
import { scriptsOf } from '../../../src/core/proposals/skills/scripts';
import { contextOf } from '../../support/context';
import { scratchFolder, writeFile } from '../../support/scratch';
import { NEEDS_SH } from '../../support/systems';
import { approve, skillProject } from './support';

const request = {
  name: 'verify-change',
  purpose: 'Verify a change',
  phrases: ['verify'],
  evidence: [],
  author: 'person',
};
const propose = async (project, more) =>
  (await submitProposals(project.open(), [draftNewSkill(inputsOf(project.open()), { ...request, ...more })]))[0];
const run = (project, { id }, shown = requireProposal(project.open(), id)) =>
  runSkillScripts(contextOf(project.open()), { id, hash: scriptsOf(project.root, shown).hash });

test('a verifying script blocks approval until that very text has passed its test', NEEDS_SH, async () => {
  const project = skillProject();
  const proposal = await propose(project, { steps: ['make lint', 'make test'], scriptChecks: true });
  const script = proposal.changes.find(({ path }) => path.endsWith('checks-run.sh'));
  assert.deepEqual(lintSkill(proposal.changes[0].after, proposal.changes[0].path), []);
  await assert.rejects(approve(project.open(), proposal.id), /checks-run\.sh is untested/);
  assert.deepEqual(await run(project, proposal), [{ script: script.path, failures: [] }]);
  assert.deepEqual([obstaclesTo(inputsOf(project.open()), proposal), readdirSync(project.root)], [[], []]);

  const vacuous = await editProposal(project.open(), proposal.id, {
    files: [{ ...script, after: script.after.replace('set -eu\n', '') }],
  });
  assert.match(obstaclesTo(inputsOf(project.open()), vacuous)[0], /untested/);
  await assert.rejects(run(project, vacuous, proposal), {
    code: 'scripts_changed',
  });
  await run(project, vacuous);
  assert.match(obstaclesTo(inputsOf(project.open()), vacuous)[0], /same verdict on its pass and fail fixtures/);

  await editProposal(project.open(), proposal.id, { files: [script] });
  await approve(project.open(), proposal.id);
  assert.ok(statSync(join(project.root, script.path)).mode & 0o100);
});

test('a wrapper that only reads needs no test, and one that changes something does', NEEDS_SH, async () => {
  const project = skillProject();
  const proposal = await propose(project, {
    steps: ['kubectl logs {pod}', 'kubectl rollout restart deploy/{name} --token "$KUBE_TOKEN"'],
  });
  const { tested, exempt } = scriptsOf(project.root, proposal);
  assert.deepEqual(
    [tested, exempt].map((paths) => paths.map((path) => path.split('/').at(-1))),
    [['kubectl-rollout-restart-change.sh'], ['kubectl-logs-read.sh']],
  );
  assert.match(proposal.changes[0].after, /MUST use \[scripts\/kubectl-logs-read\.sh\].*never raw `kubectl logs`/);
  assert.deepEqual((await run(project, proposal))[0].failures, []);
});

test('a wrapper passes a value on as one word, and a compound command gets no wrapper', NEEDS_SH, () => {
  const folder = scratchFolder();
  chmodSync(writeFile(join(folder, 'kubectl'), '#!/bin/sh\nprintf "%s\\n" "$@"\n'), 0o755);
  const [{ text }] = companionsOf([readStep(`kubectl get {pod} "a {pod}" 'b {pod}'`)], false);
  const output = execFileSync('/bin/sh', [writeFile(join(folder, 'run.sh'), text), 'x; $(y) *'], {
    env: { PATH: folder },
    encoding: 'utf8',
  });
  assert.equal(output, 'get\nx; $(y) *\na x; $(y) *\nb x; $(y) *\n');
  const compound = [
    'kubectl get a; touch b',
    'kubectl get "$(touch b)"',
    'kubectl get a > b',
    'kubectl get "a',
    'kubectl get a | sort',
  ];
  assert.deepEqual(companionsOf(compound.map(readStep), true), []);
});

async function failuresOf(script, fixtures, name = 's.sh') {
  const files = { [name]: script, ...(fixtures && { 's.fixtures.yaml': stringify(fixtures) }) };
  return (await testScript(skillProject().open().env, files, name)).failures;
}

test('a script that changes state must leave exactly what its fixtures expect', NEEDS_SH, async () => {
  const fixtures = { pass: { files: { old: 'x' }, expect: { files: { old: null, new: 'x' } } }, fail: {} };
  assert.deepEqual(await failuresOf('mv old new', fixtures), []);
  assert.deepEqual(await failuresOf('touch lock; mv old new && rm lock', fixtures), [
    'On the fail fixture it left lock other than expected.',
  ]);
  assert.deepEqual(await failuresOf('cp old new', fixtures), ['On the pass fixture it left old other than expected.']);
});

test('a computation is judged by its values, including the edge case', NEEDS_SH, async () => {
  const gives = (argument, output) => ({ args: [argument], expect: { output } });
  const fixtures = { pass: gives(2, 4), fail: gives(3, 6), edge: gives(0, 0) };
  assert.deepEqual(await failuresOf('console.log(process.argv[2] * 2)', fixtures, 's.js'), []);
  assert.deepEqual(await failuresOf('#!/usr/bin/env sh\necho $(($1 * 2 + ($1 == 0)))', fixtures), [
    'On the edge fixture it printed "1" instead of "0".',
  ]);
});

test('missing, malformed and escaping fixtures are failures with a cause', async () => {
  assert.match((await failuresOf('true', undefined))[0], /no fixtures\. Add s\.fixtures\.yaml/);
  assert.match((await failuresOf('true', { pass: {} }))[0], /s\.fixtures\.yaml: "fail"/);
  assert.match(
    (await failuresOf('true', { pass: { files: { '../x': '' } }, fail: {} }))[0],
    /outside the scratch folder/,
  );
});
