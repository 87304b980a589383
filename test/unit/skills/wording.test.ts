import assert from 'node:assert/strict';
import { test } from 'node:test';
import { requestLevelUp, requestSkill } from '../../../src/core/app/skills/requests';
import { readStep } from '../../../src/core/guidance/skills/forge/steps';
import { headerOf } from '../../../src/core/guidance/skills/library';
import { lintSkill } from '../../../src/core/guidance/skills/lint';
import { judgeGate } from '../../../src/core/proposals/gates/judge';
import { contextOf } from '../../support/context';
import { approve, skillProject } from './support';

const RELEASE = {
  name: 'cut-release',
  purpose: 'Cut a release',
  steps: ['npm version {version}', 'git push --follow-tags', 'email QA when done'],
  phrases: ['ship it'],
  origin: '',
};
const YANK = {
  skill: 'cut-release',
  capability: 'Yank a release',
  guidance: 'Run `npm deprecate`.',
  phrases: ['yank it'],
  origin: '',
};
const textOf = ({ changes }) => changes[0].after;

async function released() {
  const project = skillProject();
  const proposal = await requestSkill(contextOf(project.open()), RELEASE);
  await approve(project.open(), proposal.id);
  return {
    project,
    text: textOf(proposal),
    levelUp: (fields) => requestLevelUp(contextOf(project.open()), { ...YANK, ...fields }),
  };
}

test('a skill fires only on what was asked for, and a step in words stays words', async () => {
  const { text } = await released();
  assert.equal(
    headerOf(text).description,
    'Cuts a release. Use whenever the user asks to cut a release, as in "ship it".',
  );
  assert.equal(text.match(/ACTIVE/g).length, 1);
  assert.match(text, /### Step 3: Email QA when done\n\n## /);
});

test('a step is a command only when it is set or spelt as one', () => {
  const commands = [
    'make test',
    'go vet ./...',
    './deploy prod',
    'CI=1 till check',
    'till seed --all',
    '`till seed`',
    'git commit -m "Add the thing"',
    'bin/rails db:migrate',
    'terraform plan',
  ];
  const words = [
    'email QA when done',
    'notify ops',
    'ping @sam',
    'make sure it builds',
    'go to staging',
    'git push when green',
    'smoke-test staging',
    'QA Bescheid geben',
    'wait 5 minutes',
    'find regressions',
  ];
  assert.deepEqual(
    [...commands, ...words].filter((step) => readStep(step).isCommand),
    commands,
  );
});

test('a level-up with words of its own is reached from the description, the activation and the guard', async () => {
  const { levelUp } = await released();
  const proposal = await levelUp({});
  const text = textOf(proposal);
  assert.match(headerOf(text).description, / Also use whenever the user says "yank it" \(yank a release\)\.$/);
  assert.match(
    text,
    /follow the protocol\.\n\nWhen the user says "yank it", follow the section "Yank a release" alone, and none of the usual steps\.\n\n## Context Guard/,
  );
  assert.match(
    text,
    /ACTIVE \|\n\| \*\*The user says "yank it"\*\* \| ACTIVE \|\n\| \*\*Any other work\*\* \| DORMANT/,
  );
  assert.deepEqual(lintSkill(text, proposal.changes[0].path), []);
  assert.equal(proposal.gates.find(({ gate }) => gate === 'judge').figures.axes.when_not_to_use, 5);
  assert.match(
    textOf(await levelUp({ guidance: 'Add `--tag next`.', withUsualSteps: true })),
    /first, and follow the usual steps as it varies them/,
  );
});

test('a skill with no activation gets the way to its new section below its title', async () => {
  const project = skillProject();
  project.addSkill('ship');
  const text = textOf(await requestLevelUp(contextOf(project.open()), { ...YANK, skill: 'ship' }));
  assert.match(
    text,
    /^# ship\n\nWhen the user says "yank it", follow the section "Yank a release" alone.*\n\nRead the request/m,
  );
});

test('the judge drops a bare chain of commands however often it ran, and keeps a job', () => {
  const verdict = (name, commands) => {
    const steps = commands.map((command, index) => `### Step ${index + 1}: Run\n\n\`\`\`sh\n${command}\n\`\`\`\n`);
    const limits = '## When NOT to use\n\n- The user wants only one of these steps, or only asks about them.\n';
    const after = `---\nname: ${name}\ndescription: Runs.\n---\n\n${limits}\n## Protocol\n\n${steps.join('\n')}`;
    const frictions = [1, 2, 3, 4].map((number) => ({ id: `e${number}`, episodeId: `c${number}` }));
    const changes = [{ path: `.claude/skills/${name}/SKILL.md`, before: null, after }];
    return judgeGate({ category: 'new-skill', rationale: 'Done by hand in four conversations.', frictions, changes })
      .outcome;
  };
  assert.equal(verdict('finish-work', ['make lint', 'make test', 'git commit -m "{message}"']), 'failed');
  assert.equal(verdict('run-make-seed-and-push', ['make seed', 'git push -u {branch}']), 'failed');
  assert.equal(verdict('cut-release', ['npm version {version}', 'npm publish']), 'passed');
});
