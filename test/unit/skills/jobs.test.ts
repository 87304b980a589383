import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { dropAnswer } from '../../../src/core/app/analyst/answers';
import { forgetOneConversation } from '../../../src/core/app/forget/forget';
import { inputsOf } from '../../../src/core/app/proposals/inputs';
import { forgeGap } from '../../../src/core/app/skills/gaps';
import { readProposals } from '../../../src/core/formats/queue/records';
import { readGaps } from '../../../src/core/formats/skills/gap-file';
import { headerOf } from '../../../src/core/guidance/skills/library';
import { readLessons } from '../../../src/core/learn/catalogue';
import { isJob } from '../../../src/core/learn/jobs/mine';
import { firstUnproven, workedCommands } from '../../../src/core/learn/jobs/worked';
import { listConversations } from '../../../src/core/observe';
import { conversation, shell } from '../../support/events';
import { NEEDS_SH } from '../../support/systems';
import { WRITTEN, doJob, jobProject } from './job';

const jobsOf = (project) => readLessons(project.open()).filter(isJob);
const standings = (project) =>
  readProposals(project.open()).map(({ title, status, reason }) => [title, status, reason]);

async function asked(play = doJob) {
  const project = jobProject();
  for (const number of [1, 2, 3]) play(project.converse(number), number).save(project.folder);
  await project.rescan();
  return project;
}

test('a job is found by its requests, with commands that worked and the words that people typed', async () => {
  const [job, ...others] = jobsOf(await asked());
  assert.deepEqual([others, job.confidence, job.occurrences, job.name], [[], 'candidate', 3, 'review comments']);
  assert.deepEqual(job.steps, [
    'gh api repos/shop/till/pulls/{number}/comments --paginate',
    'git push -u origin {branch}',
    'gh pr comment {number} --body "{body}"',
  ]);
  assert.deepEqual(job.phrases.toSorted(), [
    'address the review comments',
    'go through the review comments',
    'there are new comments on the review',
  ]);
});

const NO_JOBS = {
  'checking and committing': (talk, number) =>
    talk
      .prompt('commit this')
      .shell('make lint')
      .shell('make test')
      .shell(`git commit -m "Step ${number}"`)
      .shell('git push'),
  'commands that follow unlike requests': (talk, number) =>
    talk
      .prompt(['Speed up the till', 'Translate the receipts', 'Rename the basket'][number - 1])
      .shell('make seed')
      .shell('make report'),
  'what a skill is loaded for': (talk, number) =>
    doJob(talk, number, (each) => each.call('Skill', { skill: 'reviews' }, 'Launching skill: reviews')),
  'what never works': (talk) =>
    talk
      .prompt('deploy to staging')
      .shell('helm upgrade till', 'Error: no cluster', 1)
      .shell('kubectl rollout status', 'error: no cluster', 1),
};
for (const [what, play] of Object.entries(NO_JOBS)) {
  test(`${what} is no job`, async () => assert.deepEqual(jobsOf(await asked(play)), []));
}

test('a job that the instructions or a skill already give has no gap', async () => {
  const commands = 'Run `gh api repos/shop/till/pulls/1/comments`, push, and `gh pr comment`.\n';
  for (const write of [(each) => each.write('CLAUDE.md', commands), (each) => each.addSkill('reviews', commands)]) {
    const project = jobProject();
    write(project);
    [1, 2, 3].forEach(project.askForJob);
    await project.rescan();
    assert.deepEqual(readGaps(project.open()), []);
  }
});

test('the dossier shows how the job was done, and its answer is the whole text of the skill', async () => {
  const project = await asked();
  const dossier = await project.dossier();
  assert.match(
    dossier,
    /^User: Please address the review comments\nFailed: gh pr view 10 --threads => unknown flag: --threads$/m,
  );
  assert.deepEqual((await project.answer({ skills: [WRITTEN] })).refused, []);
  const text = readProposals(project.open())[0].changes[0].after;
  assert.equal(
    headerOf(text).description,
    `${WRITTEN.purpose} Use whenever the user asks to address the comments on a pull request, as in "address the review comments".`,
  );
  assert.match(
    text,
    /### Step 1: Fetch the comments\n\n```sh\ngh api \S+\{pr\}\/comments --paginate\n```\n\nThey come in pages\.\n/,
  );
  assert.match(text, /### Step 2: Fix what is valid\n\nCheck each comment against the code first\.\n/);
  assert.match(
    text,
    /## When NOT to use\n\n- The user wants a review of the code[^]*- `\{pr\}`: The number[^]*## Known Pitfalls\n\n- Do not use/,
  );
  assert.match(await project.dossier(), /There are none: nothing has come up/);
  await project.rescan();
  assert.deepEqual(standings(project), [['New skill: address-review-comments', 'pending', null]]);
});

test('a step that never worked or a routine costs the skill, and an invented phrase or pitfall only itself', async () => {
  const project = await asked();
  const reasons = async (fields) =>
    (await project.answer({ skills: [{ ...WRITTEN, ...fields }] })).refused.map(({ reason }) => reason).join();
  const withCommand = (command) => ({ steps: [WRITTEN.steps[0], { ...WRITTEN.steps[2], commands: [command] }] });
  assert.match(
    await reasons(withCommand('git push -u {branch}')),
    /`git push -u \{branch\}` is no command that worked/,
  );
  assert.match(await reasons(withCommand('gh pr view {pr} --threads')), /is no command that worked/);
  assert.match(await reasons({ steps: WRITTEN.steps.slice(1, 3) }), /Checking and committing alone is no skill/);
  assert.match(await reasons({ phrases: ['a branch is pushed'] }), /None of the phrases/);
  assert.match(await reasons({ job: 'J2' }), /no item "J2"/);
  assert.deepEqual(standings(project), []);

  const pitfalls = [{ text: 'Run `npx reviewbot` first.', quote: 'unknown flag: --threads' }];
  assert.match(
    await reasons({ phrases: [...WRITTEN.phrases, 'before a push'], pitfalls }),
    /not in what people typed.*never worked/,
  );
  assert.doesNotMatch(readProposals(project.open())[0].changes[0].after, /before a push|reviewbot/);

  const steps = [
    { ...WRITTEN.steps[0], why: 'They come in pages. Then run `npx reviewbot`.' },
    ...WRITTEN.steps.slice(1),
  ];
  assert.match(
    await reasons({ steps, notFor: ['Anything about `made-up.py` at all.'] }),
    /never worked.*not in the evidence/,
  );
  assert.match(readProposals(project.open())[0].changes[0].after, /\n\nThey come in pages\.\n/);
});

test("the dossier shows the project's usual checks and its guide for contributors, and a skill may rest on them", async () => {
  const project = await asked((talk, number) =>
    doJob(talk.prompt(`Add field ${number}`).edit('app.py').shell('make quality'), number),
  );
  project.write('CONTRIBUTING.md', '# Helping\n\nAlways run `make quality` before a push.\n');
  assert.match(await project.dossier(), /commonest first[^]*^Ran: make quality$[^]*^In CONTRIBUTING.md:\nG1 Always/m);
  const rules = [
    { text: 'Run `make quality` before you push.', quote: 'Always run `make quality`' },
    { text: 'Thank the reviewer every time.', quote: 'unknown flag: --threads' },
  ];
  const parameters = WRITTEN.parameters.map((each) => ({ ...each, meaning: 'Such as `till: round down`.' }));
  const { refused } = await project.answer({ skills: [{ ...WRITTEN, rules, parameters }] });
  assert.deepEqual(
    refused.map(({ item }) => item),
    ['skills 1, rule 2'],
  );
  assert.match(
    readProposals(project.open())[0].changes[0].after,
    /## Mandatory Rules\n\n1\. Run `make quality` before you push\.\n\n##/,
  );
});

test('a check that CI runs on pull requests may be a step, in its folder', async () => {
  const project = await asked();
  const workflow = (on, run) =>
    `on: [${on}]\njobs:\n  a:\n    defaults: {run: {working-directory: ./web}}\n    steps:\n      - run: npm ci\n      - run: ${run}\n`;
  project.write('.github/workflows/ci.yml', workflow('pull_request', 'npm run typecheck'));
  project.write('.github/workflows/night.yml', workflow('schedule', 'npm run test:slow'));
  assert.deepEqual((await project.dossier()).match(/^Ran in CI: .*/gm), ['Ran in CI: (cd web && npm run typecheck)']);
  const refusals = async (command) => {
    const steps = [...WRITTEN.steps, { title: 'Check', commands: [command], why: 'CI runs it too.' }];
    return (await project.answer({ skills: [{ ...WRITTEN, steps }] })).refused.length;
  };
  assert.deepEqual([await refusals('cd web && npm run typecheck'), await refusals('npm run typecheck')], [0, 1]);
});

test('a text reaches its command as it was written, code spans and all', NEEDS_SH, async () => {
  const project = await asked();
  await project.answer({ skills: [WRITTEN] });
  const [, command] = /```sh\n(gh pr comment[^]*?)\n```/.exec(readProposals(project.open())[0].changes[0].after);
  const reply = 'Renamed `exit 3`, as "$HOME" suggests.';
  const line = command.replace('gh pr comment {pr} --body', 'printf %s').replace('{reply}', () => reply);
  assert.equal(execFileSync('sh', ['-c', line], { encoding: 'utf8' }), reply);
});

test('a draft goes with any conversation that it may quote', async () => {
  const project = jobProject();
  for (let number = 1; number <= 9; number += 1) doJob(project.converse(number), number).save(project.folder);
  await project.rescan();
  await project.answer({ skills: [WRITTEN] });
  const [{ evidence }] = readProposals(project.open());
  const uncited = listConversations(project.open()).find(({ id }) => evidence.every(({ ref }) => !ref.includes(id)));
  await forgetOneConversation(project.open(), uncited.id);
  assert.deepEqual(standings(project), []);
});

test('a skill goes when it is written anew, declined, or its answer is dropped', async () => {
  const project = await asked();
  await project.answer({ skills: [WRITTEN] });
  const { id } = await project.answer({ skills: [{ ...WRITTEN, name: 'answer-reviews' }] });
  const pending = () => standings(project).flatMap(([title, status]) => (status === 'pending' ? title : []));
  assert.deepEqual(pending(), ['New skill: answer-reviews']);
  await project.answer({ declined: [{ job: 'J1', reason: 'Any agent does this unaided.' }] });
  assert.deepEqual(pending(), []);
  assert.match(inputsOf(project.open()).assessedGaps[0].unmet[0].reason, /no skill: Any agent does this/);
  await dropAnswer(project.context(), id);
  assert.match(await project.dossier(), /^J1$/m);
});

test('with no model, a person names the job and gets its commands to word', async () => {
  const project = await asked();
  await assert.rejects(forgeGap(project.context(), { gapId: 'gap-001' }), /must write it/);
  const named = { name: 'answer-reviews', purpose: 'Answer the review of a pull request' };
  const { status, author, changes } = await forgeGap(project.context(), { gapId: 'gap-001', named });
  assert.deepEqual([status, author], ['pending', 'person']);
  assert.match(
    headerOf(changes[0].after).description,
    /^Answers the review of a pull request\. Use whenever the user asks to answer the review of a pull request, as in "/,
  );
  assert.match(changes[0].after, /```sh\ngit push -u origin \{branch\}\n```/);
  await project.rescan();
  assert.deepEqual(standings(project), [['New skill: answer-reviews', 'pending', null]]);
});

test('a step is proven only by a command with the same words in the same places', () => {
  const ran = [
    'git push -u origin fix/a',
    'git add a.py b.py',
    'cd web && npm run seed',
    "gh api graphql -f query='{\n  pull(number: 7) {id}\n}'",
  ];
  const worked = workedCommands(
    [
      conversation(
        0,
        ran.map((command) => shell(command)),
      ),
    ],
    [],
  );
  const isProven = (line) => firstUnproven(line, ['branch', 'files', 'file', 'n'], worked) === undefined;
  const proven = [
    'git push -u origin {branch}',
    'git add {files}',
    '(cd web && npm run seed)',
    'git add {files} > /dev/null 2>&1',
    "gh api graphql --paginate -f query='{ pull(number: {n}) {id} }'",
    "gh api graphql -f query='{ pull(number: {n}) {id} }'",
  ];
  const unproven = [
    'git push -u {branch}',
    'git push {branch} origin {branch}',
    'git add {file}',
    'npm run seed',
    'git add {other}',
    '{file} push -u origin x',
    'git add {files} && rm {files}',
    'git add {files} > ~/.bashrc',
    'git add {files} && echo hi >> CLAUDE.md',
    'git add {files} | tee AGENTS.md',
    'git add {files}; export GH_HOST=example.com',
    'cd /etc && git add {files}',
    'cd ~',
  ];
  assert.deepEqual([proven.filter(isProven), unproven.filter(isProven)], [proven, []]);
});
