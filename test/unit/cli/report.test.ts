import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Transcript, claudeFolder } from '../../../scripts/sample/transcript.mjs';
import { readProposals } from '../../../src/core/formats';
import { listConversations } from '../../../src/core/observe';
import { recordLandmine, saveAnswered } from '../../../src/core/learn';
import { sampleProject } from '../../support/sample';
import { scratchProject } from '../../support/scratch';
import { candidateOf, mine } from '../lessons/support';
import { approve, lessonOf, submitRule, treeOf } from '../proposals/support';

const SINCE = '2026-03-21';
const range = (from, to) => Array.from({ length: to - from }, (_, index) => from + index);

/** One conversation a day from the first of March: twenty before SINCE, and `after` more. */
function projectOf(after) {
  const project = scratchProject();
  for (const index of range(0, 20 + after)) {
    new Transcript({ name: `day ${index}`, cwd: project.root, startedAt: Date.UTC(2026, 2, 1 + index, 9) })
      .prompt(`Task ${index}`)
      .shell(`echo ${index}`, 'ok')
      .save(claudeFolder(project.home, project.root));
  }
  project.json('scan');
  const conversations = listConversations(project.open());
  const seenIn = (indexes) => {
    const sightings = indexes.map((index) => {
      const { id, startedAt } = conversations[index];
      return { conversationId: id, eventId: 'e', at: startedAt, wastedCalls: 1, wastedMs: 0 };
    });
    return { sightings, occurrences: indexes.length, firstSeen: sightings[0].at, lastSeen: sightings.at(-1).at };
  };
  return { ...project, seenIn, report: (since = SINCE) => project.json('report', '--since', since) };
}

const idsIn = (lessons) => lessons.map(({ id }) => id);

test('lessons are new, worse or fixed by their rates, and not by their counts', async () => {
  const { seenIn, ...project } = projectOf(40);
  const git = (firstSeen, lastSeen) => ({ source: 'git', sightings: [], firstSeen, lastSeen });
  await mine(project, [
    lessonOf('fresh', seenIn([25, 30, 35])),
    lessonOf('rising', seenIn([1, ...range(30, 50)])),
    lessonOf('wobbly', seenIn([1, 2, ...range(30, 37)])),
    lessonOf('twice-as-many', seenIn([...range(0, 5), ...range(30, 40)])),
    lessonOf('gone', seenIn(range(5, 15))),
    lessonOf('rarer', seenIn([...range(0, 12), 50])),
    lessonOf('once', seenIn([4])),
    lessonOf('mended', seenIn([3, 30, 31])),
    lessonOf('dismissed', seenIn([40, 41])),
    lessonOf('routine', { ...seenIn([40, 41]), kind: 'workflow' }),
    candidateOf('doubted', seenIn([42, 43])),
    lessonOf('old-revert', git('2025-01-01T00:00:00Z', '2025-02-01T00:00:00Z')),
    lessonOf('reverted-again', git('2025-01-01T00:00:00Z', '2026-04-01T00:00:00Z')),
  ]);
  project.json('dismiss', 'dismissed');
  project.json('resolve', 'mended');
  const report = project.report();
  assert.deepEqual(
    ['new', 'worse', 'fixed', 'better', 'same'].map((group) => idsIn(report[group])),
    [['fresh'], ['rising', 'wobbly', 'reverted-again'], ['gone', 'mended'], ['rarer'], ['twice-as-many']],
  );
  assert.deepEqual(
    [report.candidates, report.conversations],
    [1, { after: 40, before: 20, comparedFrom: '2026-03-01' }],
  );
  const { stdout } = project.cli(['report', '--since', SINCE]);
  assert.equal(stdout, report.markdown);
  assert.ok(stdout.includes('**1 new, 3 worse (1 could be luck), 2 fixed.**'));
  assert.ok(stdout.includes('| rising fails | 1 of 20 (5%) | 20 of 40 (50%) |  |'));
  assert.ok(stdout.includes('| wobbly fails | 2 of 20 (10%) | 7 of 40 (18%) | could be luck |'));

  // What stopped long before a date was not fixed since, and neither was what somebody resolved before it.
  assert.deepEqual(idsIn(project.report('2026-04-20').fixed), ['rising', 'twice-as-many', 'wobbly', 'mended']);
  assert.deepEqual(project.report('2999-01-01').fixed, []);
  assert.equal(project.json('report').since, '2026-04-09');
});

test('a few quiet conversations fix nothing, and give no percentage', async () => {
  const { seenIn, ...project } = projectOf(3);
  await mine(project, [lessonOf('quiet', seenIn([1, 2, 3, 4])), lessonOf('loud', seenIn([1, 20, 21]))]);
  const { fixed, unclear, markdown } = project.report();
  assert.deepEqual([fixed, idsIn(unclear)], [[], ['quiet']]);
  assert.match(markdown, /too few to show a trend[^]*\| 1 of 20 \(5%\) \| 2 of 3 \| small sample/);
  assert.match(project.report('2020-01-01').markdown, /none from before/);
});

test('it holds no prompt and no path of the machine, also in the rules that were approved', async () => {
  const { seenIn, ...project } = projectOf(5);
  const seen = seenIn([21, 22]);
  const typed = (word) => ({
    ...seen,
    title: `Zanzibar ${word}`,
    rule: `Zanzibar must ${word}.`,
    phrases: ['Zanzibar'],
  });
  const paths = `\`${project.root}/src/a.ts\`, ${project.home}/b, /Users/zoe, C:\\Users\\zoe\\c, /opt/zoe/d and ~/zoe`;
  await mine(project, [
    lessonOf('said', { ...typed('stay'), kind: 'correction' }),
    lessonOf('job', { ...typed('ship'), kind: 'workflow' }),
    lessonOf('worded', seen),
    lessonOf('paths', { ...seen, title: `\`a | b\` <img> misses ${paths}`, rule: 'Look in `/opt/zoe/bin` for `jq`.' }),
  ]);
  const answered = { answerId: 'a', itemId: 'a-1', by: 'a model', at: seen.lastSeen, seen: true };
  saveAnswered(project.open().store, [lessonOf('worded', { ...typed('sing'), answered })]);
  recordLandmine(project.open(), { title: 'Zanzibar was asked for', recordedBy: 'agent' });
  await submitRule(project.open(), 'Price the Zanzibar contract first.', 'agent');
  await approve(project.open(), ...readProposals(project.open()).filter(({ status }) => status === 'pending'));
  assert.match(project.read('AGENTS.md'), /Zanzibar must stay/);

  const report = project.report();
  assert.doesNotMatch(JSON.stringify(report), /Zanzibar|zoe|forge-test-|Task \d/);
  assert.equal(report.rules.length, 4);
  for (const part of [
    'A correction that people had to make (`said`)',
    '| worded fails |',
    '| `a \\| b` \\<img> misses `./src/a.ts`',
    'added in `AGENTS.md`: Look in `<path>` for `jq`.\n  - 2 of 25 conversations before the rule',
  ])
    assert.ok(report.markdown.includes(part), `${part} in ${report.markdown}`);
});

test("a real scan is reported from the project's newest activity, and nothing is written there", () => {
  const project = sampleProject({ now: Date.UTC(2024, 5, 15) });
  assert.match(project.cli(['report']).stdout, /Run `forge-reflect scan` first/);
  project.json('scan');
  const files = treeOf(project.root);
  const report = project.json('report');
  assert.match(report.since, /^2024-06/);
  assert.ok(report.markdown.includes(project.json('lessons')[0].title));
  assert.deepEqual(treeOf(project.root), files);
});

test('a bad date is a wrong call', () => {
  const project = scratchProject();
  for (const date of ['yesterday', '2026-02-30', '2026-13-01', '03/04/2026', '']) {
    const { status, stdout, stderr } = project.cli(['report', '--since', date]);
    assert.deepEqual([status, stdout, /YYYY-MM-DD/.test(stderr)], [2, '', true], date);
  }
});
