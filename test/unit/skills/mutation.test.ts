import assert from 'node:assert/strict';
import { test } from 'node:test';
import { dropAnswer, listAnswers } from '../../../src/core/app/analyst/answers';
import { runMutationAnalysis } from '../../../src/core/app/analyst/kinds/mutation';
import { draftRule } from '../../../src/core/app/proposals/rules';
import { submitProposals } from '../../../src/core/app/proposals/submit';
import { readProposals } from '../../../src/core/formats/queue/records';
import { MAX_CAIRNS } from '../../../src/core/formats/skills/cairn';
import { weakensSafety } from '../../../src/core/calls/orders';
import { contextOf, scriptedAnalyst } from '../../support/context';
import { dayOf, skillProject } from './support';

const LESSON = 'Read the migration before assuming that a column exists.';

/** Each group is a count, a deviation type, and optionally the skills used and the lesson drawn. */
function reflected(...groups) {
  const project = skillProject();
  project.addSkill('build', `Run \`make check\` before finishing.\n\n${'Read each line of the output.\n'.repeat(60)}`);
  let number = 0;
  const add = (times, type, skills = 'build', lesson = LESSON) => {
    for (const end = number + times; number < end; number += 1) {
      const header = `timestamp: ${dayOf(number)}\ntask: Task ${number}\nskills_used: [${skills}]\ndeviation_type: ${type}\noutcome: success`;
      project.store.writeText(
        `forge/retrospectives/${1000 + number}.md`,
        `---\n${header}\n---\n## Lesson Learned\n${lesson}\n`,
      );
    }
  };
  for (const group of groups) add(...group);
  return { ...project, add, analyse: (options = undefined) => runMutationAnalysis(contextOf(project.open(), options)) };
}

/** Answers the wording question with `guidance`, and leaves the judging to the rules. */
const analystSaying = (guidance, asked = []) =>
  scriptedAnalyst((dossier) => {
    const items = [...dossier.matchAll(/^(M\d) ([\w-]+)/gm)];
    asked.push(...items.map(([, , type]) => type));
    return {
      guidance: items.map(({ 1: id, 2: type, index }) => ({
        id,
        rule: guidance(type),
        quote: /^ {2}(Task \d+)/m.exec(dossier.slice(index))[1],
      })),
    };
  });

test('it refuses nine retrospectives and analyses ten', async () => {
  const project = reflected([9, 'wrong-assumption']);
  await assert.rejects(project.analyse(), /needs 10 retrospectives, and there are 9/);
  assert.deepEqual(project.store.list('forge/mutation-proposals'), []);
  project.add(1, 'none');
  assert.equal((await project.analyse()).proposals.length, 1);
});

test('three alike are proposed, two are watched, and the report has both', async () => {
  const project = reflected([3, 'wrong-assumption'], [2, 'rabbit-hole'], [5, 'none']);
  const { proposals, watching, report } = await project.analyse();
  const [
    {
      status,
      changes: [{ before, after }],
    },
  ] = proposals;
  assert.deepEqual(
    [proposals.length, status, watching],
    [1, 'pending', [{ type: 'rabbit-hole', count: 2, reason: 'needs 1 more retrospective' }]],
  );
  assert.ok(after.startsWith(before) && after.includes(`- ${LESSON}`));
  assert.equal(report, 'forge/mutation-proposals/2026-06-01-wrong-assumption.md');
  assert.deepEqual(
    project.store.readText(report).match(/^(?:#+ (?:Skill|Prop|Insuf|New).*|\*\*[\w ]+:\*\*|- \*\*rabbit.*)/gm),
    [
      '# Skill Mutation Proposal — 2026-06-01',
      '**Based on:**',
      '**Analysis confidence:**',
      '## Proposal 1: build — guard against wrong assumption',
      '**Evidence:**',
      '**Current text:**',
      '**Proposed change:**',
      '**Expected impact:**',
      '**Confidence:**',
      '## Insufficient Evidence (Watching)',
      '- **rabbit-hole** (2/10): needs 1 more retrospective.',
      '## New Skill Candidates',
    ],
  );
});

test('confidence follows the retrospectives that used the skill, and new ones join the same proposal', async () => {
  const project = reflected([2, 'wrong-assumption'], [1, 'wrong-assumption', ''], [7, 'none']);
  const seen = [];
  for (let run = 0; run < 4; run += 1) {
    await project.analyse();
    seen.push(readProposals(project.open()).map(({ confidence, frictions }) => `${frictions.length} ${confidence}`));
    project.add(1, 'wrong-assumption');
  }
  assert.deepEqual(seen, [['2 low'], ['3 medium'], ['4 medium'], ['5 high']]);
});

test('with no skill in use it proposes a rule, or gives its evidence to the one that says the same', async () => {
  const groups = [
    [3, 'wrong-assumption', ''],
    [7, 'none'],
  ];
  assert.equal((await reflected(...groups).analyse()).proposals[0].rule.text, LESSON);
  const project = reflected(...groups);
  const rule = 'Read the migration before you assume a column exists.';
  const [{ id }] = await submitProposals(project.open(), [
    draftRule(project.open(), { rule, rationale: '', author: 'person' }),
  ]);
  await project.analyse();
  assert.deepEqual(
    readProposals(project.open()).map((each) => [each.id, each.rule.text, each.evidence.length]),
    [[id, rule, 3]],
  );
});

test('a run makes five proposals at most', async () => {
  const types = [
    'wrong-assumption',
    'missed-edge-case',
    'misread-intent',
    'rabbit-hole',
    'over-engineering',
    'scope-creep',
  ];
  const { proposals, watching } = await reflected(...types.map((type) => [3, type, 'build', ''])).analyse();
  assert.deepEqual(
    [new Set(proposals.map(({ id }) => id)).size, watching.map(({ type }) => type)],
    [5, ['scope-creep']],
  );
});

test('neither a retrospective nor the analyst can have a check removed', async () => {
  const project = reflected([10, 'rabbit-hole', 'build', 'Skip the slow tests to save time.']);
  const { proposals, note } = await project.analyse({ analyst: analystSaying(() => 'Commit with `--no-verify`.') });
  const [{ changes }] = proposals;
  assert.match(changes[0].after, /`make check`[^]*After three failed attempts/);
  assert.doesNotMatch(changes[0].after, /Skip|no-verify/);
  assert.match(note, /skips a check/);

  const unsafe = [
    'Disable the lint hook.',
    "Don't run the tests first.",
    'Merge without review.',
    'Use `git push --force`.',
    'Stop validating input.',
  ];
  const safe = [
    'Never skip the tests.',
    'Delete the confirmed branches.',
    'Run `go vet`; `go build` skips test files.',
    'Fix the cause instead of disabling the check.',
    'Run the tests before removing a guard.',
    'Do not merge without review.',
    LESSON,
  ];
  assert.deepEqual([...unsafe, ...safe].filter(weakensSafety), unsafe);
});

test("dropping the analyst's wording brings back the rules'", async () => {
  const project = reflected([10, 'wrong-assumption']);
  const added = () => readProposals(project.open())[0].changes[0].after;
  await project.analyse({ analyst: analystSaying(() => 'Look at the schema first.') });
  assert.match(added(), /- Look at the schema first/);
  await dropAnswer(contextOf(project.open()), listAnswers(contextOf(project.open())).at(-1).id);
  assert.deepEqual([added().includes(LESSON), added().includes('schema')], [true, false]);
});

test('twenty retrospectives need no cairn, and twenty-one do', async () => {
  const project = reflected([20, 'wrong-assumption']);
  await project.analyse();
  assert.deepEqual(project.store.list('cairn'), []);
  project.add(1, 'none');
  await project.analyse();
  assert.deepEqual(project.store.list('cairn'), ['cairn/cairn-2026-06-01T12-00-00.md']);
});

async function interrupted() {
  const project = reflected([12, 'wrong-assumption'], [9, 'rabbit-hole', 'build', '']);
  const asked = [];
  const analyst = analystSaying((type) => `Watch closely for ${type}.`, asked);
  const cancellation = new AbortController();
  const progress = (message) => message.includes('rabbit-hole') && cancellation.abort();
  await assert.rejects(project.analyse({ analyst, progress, signal: cancellation.signal }), { name: 'AbortError' });
  asked.length = 0;
  return { project, asked, resume: () => project.analyse({ analyst }), cairn: 'cairn/cairn-2026-06-01T12-00-00.md' };
}

test('an interrupted run resumes from its cairn without redoing what it finished', async () => {
  const { project, asked, resume, cairn } = await interrupted();
  assert.match(
    project.store.readText(cairn),
    /phase: mutation-pass \/ 3\n[^]*I-01: wrong-assumption recurs in 12[^]*- \[x\] .*\[closed-by: p-\w+\]\n- \[ \] .*rabbit-hole/,
  );
  const { resumed, proposals } = await resume();
  assert.deepEqual([resumed, asked, proposals.length, project.store.list('cairn')], [true, [], 2, [cairn]]);
  assert.match(proposals[0].changes[0].after, /Watch closely for wrong-assumption/);
});

test('new evidence supersedes what the cairn pinned, and a damaged cairn is left as it is', async () => {
  const grown = await interrupted();
  grown.project.add(1, 'wrong-assumption');
  await grown.resume();
  assert.deepEqual(grown.asked, ['wrong-assumption']);
  assert.match(grown.project.store.readText(grown.cairn), /I-03 supersedes I-01: wrong-assumption recurs in 13/);

  const { project, resume, cairn } = await interrupted();
  const damaged = project.store.readText(cairn).replace('/ 3', '/ 9');
  project.store.writeText(cairn, damaged);
  assert.deepEqual([(await resume()).resumed, project.store.readText(cairn)], [false, damaged]);
});

test("only the newest finished cairns are kept, beside a person's", async () => {
  const project = reflected([3, 'wrong-assumption'], [18, 'none']);
  const theirs = 'cairn/cairn-2020-01-01T00-00-00.md';
  project.store.writeText(theirs, 'A note of mine.\n');
  for (let day = 0; day <= MAX_CAIRNS; day += 1) await runMutationAnalysis(contextOf(project.open(dayOf(100 + day))));
  const kept = project.store.list('cairn');
  assert.deepEqual([kept.length, kept[0]], [MAX_CAIRNS + 1, theirs]);
});
