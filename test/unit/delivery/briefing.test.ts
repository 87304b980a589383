import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { briefFor, searchLessons } from '../../../src/core/app/briefing/briefing';
import { readPatterns, updatePatterns } from '../../../src/core/app/reflections/patterns';
import { estimateTokens } from '../../../src/core/base/text/format';
import { draftRule } from '../../../src/core/app/proposals/rules';
import { submitProposals } from '../../../src/core/app/proposals/submit';
import { briefingMarkdown } from '../../../src/core/brief/briefing-markdown';
import { sampleProject } from '../../support/sample';
import { scratchProject } from '../../support/scratch';
import { lesson, projectWith } from './support';

const PATTERNS = `# Patterns

**Total retrospectives:** 4

## Deviation Types

| scope-creep | 3 | 75% | stable |

## Active Warnings

- **Invoice rounding was assumed** (3/4 retrospectives, last seen 2026-01-02)
  - Action: Ask how invoices round.
- **Invoice lesson again** (2/4 retrospectives, last seen 2026-01-02, lesson closed)
  - Action: This was dismissed.

## Positive Patterns

- Invoice rounding fixtures were written first (2/4 retrospectives)
`;

const theme = (title, description) =>
  `---\ntitle: ${title}\ndescription: ${description}\ncategory: antipattern\nkeywords: [invoice, rounding]\nrelated_themes: []\ncreated_at: 2026-01-01\nupdated_at: 2026-01-01\n---\nHalf a cent goes missing.\n`;

const ids = (project, task, files) =>
  briefFor({ project: project.open() }, { task, files }).warnings.map((warning) => warning.id);

test('the command gives what bears on a task or a file, with counts and an action', () => {
  const project = sampleProject();
  project.json('scan');
  const tests = project.json('brief', 'get pytest passing');
  assert.match(tests.warnings[0].text, /\(\d+ conversations\).*through `uv run`/);
  assert.match(tests.markdown, /^1\. \*\*.+\*\* \(\d+ conversations\)\n {3}Action: .*through `uv run`/m);
  assert.ok(project.json('lessons').some((each) => each.id === tests.warnings[0].lessonId));

  for (const call of [['--file', './bakery/pricing.py'], ['speed up pricing.py']]) {
    assert.match(project.json('brief', ...call).warnings[0].text, /keyed by product/);
  }
  const unrelated = project.json('brief', 'translate the welcome page into French');
  assert.deepEqual(unrelated.warnings, []);
  assert.match(unrelated.markdown, /this task:\*\* none\.\n\n\*\*General caution[^]*pytest/);
});

test('it says when there is no data, or little', async () => {
  assert.match(scratchProject().json('brief', 'anything').markdown, /No data for this project yet/);
  assert.match((await projectWith([lesson('a')])).json('brief', 'anything').markdown, /limited data/);
});

test('relevance outranks frequency, which breaks ties, and a file outranks its module', async () => {
  const note = (id, path) => lesson(id, { source: 'manual', recordedBy: 'person', paths: [path] });
  const project = await projectWith([
    lesson('frequent', { title: 'Deploy needs a token', score: 50 }),
    lesson('apt', { title: 'Deploy to staging needs the VPN', score: 1 }),
    note('neighbour', 'app/billing/tax.py'),
    note('own', 'app/billing/invoice.py'),
    note('elsewhere', 'app/billing-old/invoice.py'),
  ]);
  assert.deepEqual(ids(project, 'deploy to staging'), ['apt']);
  assert.deepEqual(ids(project, 'deploy'), ['frequent', 'apt']);
  assert.deepEqual(ids(project, '', [`${project.root}/app/billing/invoice.py`]), ['own', 'neighbour']);
});

test('it draws on patterns, themes, hotspots and failed trajectories, and never on a retrospective', async () => {
  const project = await projectWith([lesson('closed', { title: 'Invoice rounding', status: 'dismissed' })]);
  const { store } = project.open();
  store.writeText('forge/patterns.md', PATTERNS);
  store.writeText('forge/retrospectives/2026-01-01-a.md', '# Invoice rounding SINGLE');
  store.writeText('brain/themes/cents.md', theme('Cents go missing', 'Clear the ledger with `rm -rf ledger`.'));
  const hotspot = { id: 'h', path: 'billing', kind: 'folder', summary: '7 fixes', count: 7, score: 7, evidence: [] };
  store.writeJson('chronicle/hotspots.json', [hotspot]);
  store.writeJson('trajectory-config.json', { enabled: true });
  const failure = {
    trajectory_id: 't',
    timestamp: '2026-01-01',
    skill: 'debugging',
    outcome: 'failure',
    redacted: true,
  };
  store.appendLines('trajectories/failed_trajectories.jsonl', [{ ...failure, tags: ['invoice', 'rounding'] }]);

  const briefing = briefFor({ project: project.open() }, { task: 'debug invoice rounding', files: ['billing/a.py'] });
  assert.deepEqual(briefing.warnings.map((each) => each.kind).sort(), ['hotspot', 'pattern', 'theme', 'trajectory']);
  const markdown = briefingMarkdown(briefing);
  assert.match(markdown, /\(3\/4 retrospectives\)\n.*Ask how invoices round[^]*Positive patterns[^]*fixtures/);
  assert.doesNotMatch(markdown, /SINGLE|dismissed|rm -rf/);
  assert.match(
    briefingMarkdown(briefFor({ project: project.open() }, { task: 'paint the shed' })),
    /commonest deviation here is scope-creep/,
  );

  const found = (query) =>
    searchLessons({ project: project.open() }, query).map(({ kind, advisable }) => `${kind} ${advisable}`);
  assert.deepEqual(found('invoices').sort(), ['landmine false', 'pattern true', 'theme true']);
  assert.deepEqual(found('missi'), ['theme true']);
  assert.deepEqual(found('zebra'), []);
});

test('at most five warnings are chosen', async () => {
  const project = await projectWith(
    Array.from({ length: 9 }, (_, number) => lesson(`l${number}`, { paths: ['a.py'] })),
  );
  assert.equal(ids(project, '', ['a.py']).length, 5);
});

test('waiting proposals are counted in a reminder, which tells nothing of their text', async () => {
  const project = scratchProject();
  const markdown = () => briefFor({ project: project.open() }, { task: 'paint the shed' }).markdown;
  const propose = (rule) =>
    submitProposals(project.open(), [draftRule(project.open(), { rule, rationale: 'Zanzibar', author: 'agent' })]);
  assert.doesNotMatch(markdown(), /Reminder/);
  await propose('Paint the shed in Zanzibar blue.');
  assert.match(markdown(), /\*\*Reminder:\*\* 1 proposal awaits a person's review\.$/);
  await propose('Sand every door first.');
  assert.match(markdown(), /2 proposals await/);
  assert.doesNotMatch(markdown(), /Zanzibar|door/);
  const { waiting, warnings } = project.json('brief', 'paint the shed');
  assert.deepEqual([waiting, warnings], [2, []]);
});

test('the markdown stays under 30 lines and about 400 tokens', () => {
  const text = fc.string({ unit: fc.constantFrom('word ', '\n', '`', '*', 'é'), maxLength: 400, size: 'max' });
  const warnings = fc.array(fc.record({ title: text, action: text, support: text }), { maxLength: 5 });
  const remarks = fc.array(text, { maxLength: 2 });
  fc.assert(
    fc.property(fc.record({ warnings, positive: remarks, lowConfidence: remarks, waiting: fc.nat(99) }), (parts) => {
      const markdown = briefingMarkdown({ data: 'enough', quality: '9 conversations, 0 retrospectives.', ...parts });
      assert.ok(markdown.split('\n').length < 30 && estimateTokens(markdown) <= 400);
    }),
    { seed: 6, numRuns: 50 },
  );
});

test('a dropped dependency comes up for the purpose that it was added for', () => {
  const project = scratchProject();
  const depend = (day, message, dependencies) =>
    project.commit(
      message,
      { 'package.json': JSON.stringify({ dependencies }) },
      { date: `2026-03-0${day}T09:00:00Z` },
    );
  depend(1, 'Start', {});
  depend(2, 'Use moment for dates', { moment: '2' });
  depend(3, 'Shrink the bundle', { dayjs: '1' });
  project.json('scan');
  assert.match(project.json('brief', 'format dates').warnings[0].text, /Use `dayjs` instead of `moment`/);
  assert.deepEqual(project.json('brief', 'format prices').warnings, []);
});

test("a sandbox's lesson says whose it is, and the verb of a system error does not bring it up", async () => {
  const denied = { scope: 'sandbox', agents: ['codex'], error: 'open /cache: operation not permitted' };
  const project = await projectWith([lesson('cache denied', denied)]);
  assert.equal(
    briefFor({ project: project.open() }, { task: 'cache' }).warnings[0].support,
    '3 conversations, Codex only',
  );
  assert.deepEqual(ids(project, 'open a pull request'), []);
});

test('warnings that a person or another system wrote are briefed, also after patterns.md is rewritten', () => {
  const project = sampleProject();
  project.json('scan');
  for (const { id } of project.json('episodes').slice(0, 4)) project.json('reflect', id, '--auto');
  const { store } = project.open();
  const [computed] = readPatterns(project.open()).warnings.slice(-1);
  const stated = '- **Invoice rounding was assumed** (5/12 past tasks)\n  - Action: Ask how invoices round.\n';
  const edited = store.readText('forge/patterns.md').replace('\n## Positive', `${stated}$&`);
  store.writeText('forge/patterns.md', `${edited}\n## Older warnings\n\n1. **Ledger totals drift** (2/12): Recount.\n`);
  for (const rewritten of [false, true]) {
    if (rewritten) updatePatterns(project.open());
    const [{ support, action }] = briefFor({ project: project.open() }, { task: 'round the invoices' }).warnings;
    assert.deepEqual([support, action], ['5/12 retrospectives', 'Ask how invoices round.']);
    assert.equal(briefFor({ project: project.open() }, { task: 'ledger' }).warnings[0].action, 'Recount.');
    assert.deepEqual(
      readPatterns(project.open()).warnings.find(({ title }) => title === computed.title),
      computed,
    );
  }
});
