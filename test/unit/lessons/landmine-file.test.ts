import assert from 'node:assert/strict';
import test from 'node:test';
import fc from 'fast-check';
import { LANDMINE_FILE } from '../../../src/core/learn/cartographer/entries';
import { landmineFileRoom, renderLandmineFile } from '../../../src/core/learn/cartographer/landmine-file';
import { moduleOf, readModules } from '../../../src/core/learn/cartographer/modules';
import { readLessons } from '../../../src/core/learn/catalogue';
import { recordDecision } from '../../../src/core/learn/decisions';
import { landmineFrom, recordLandmine } from '../../../src/core/learn/recorded';
import { publish } from '../../../src/core/app/publish';
import { scratchProject } from '../../support/scratch';

const HANDWRITTEN = `# Landmines

Ask before touching billing.

## Active Landmines
- **Ledger rounds twice** — lib/billing/ledger.rb rounds again on save. Module: billing. Severity: high
  - **Dead ends:** banker's rounding — ruled out because totals still drift (source: debugging)
  - **Diagnostic path:** compared totals before and after save

## Resolved Landmines
- ~~Slow export~~ — Resolved in session 2026-03-02. Added an index.

## Team notes
- Rotate the on-call list.

## Last Updated
2026-03-04
`;

const mined = (title, more = {}) => ({
  ...landmineFrom({ title, recordedBy: 'person' }, '2026-05-01T00:00:00.000Z'),
  source: 'transcript',
  ...more,
});
const lineCount = (text) => text.trimEnd().split('\n').length;

test("people's entries become lessons, and every line of theirs survives a rewrite", async () => {
  const project = scratchProject().open({ now: () => new Date('2026-06-01T00:00:00Z') });
  project.store.writeText(LANDMINE_FILE, HANDWRITTEN.replaceAll('\n', '\r\n'));
  await recordLandmine(project, { title: 'Seeds need Redis', rule: 'Start Redis first.', recordedBy: 'person' });
  await publish(project);

  const [ledger, seeds, slow] = readLessons(project);
  assert.deepEqual(
    [ledger.title, ledger.rule, ledger.paths, ledger.module, ledger.severity, ledger.diagnosticPath],
    [
      'Ledger rounds twice',
      'lib/billing/ledger.rb rounds again on save.',
      ['lib/billing/ledger.rb'],
      'billing',
      'high',
      'compared totals before and after save',
    ],
  );
  assert.deepEqual([seeds.title, slow.title, slow.status], ['Seeds need Redis', 'Slow export', 'resolved']);
  const text = project.store.readText(LANDMINE_FILE);
  assert.equal(
    text.replace(/^- \*\*Seeds need Redis\*\* — Start Redis first\..*\r\n/m, ''),
    HANDWRITTEN.replace('2026-03-04', '2026-06-01').replaceAll('\n', '\r\n'),
  );
});

test("a person's rewording of Forge's entry stays and becomes the lesson's rule", async () => {
  const project = scratchProject().open();
  const { id } = await recordLandmine(project, {
    title: 'Seeds need Redis',
    rule: 'Start Redis first.',
    recordedBy: 'person',
  });
  await publish(project);
  project.store.writeText(
    LANDMINE_FILE,
    project.store.readText(LANDMINE_FILE).replace('Start Redis first.', 'Run `bin/up` first.'),
  );
  await publish(project);

  assert.deepEqual(
    readLessons(project).map((lesson) => [lesson.id, lesson.rule]),
    [[id, 'Run `bin/up` first.']],
  );
  assert.equal(project.store.readText(LANDMINE_FILE).match(/Seeds need Redis/g).length, 1);
});

test("a resolved landmine moves down, a dismissed one goes, and an agent's record waits to be seen", async () => {
  const project = scratchProject().open();
  const record = (title, recordedBy) => recordLandmine(project, { title, recordedBy });
  const [one, two, three] = [
    await record('One', 'person'),
    await record('Two', 'person'),
    await record('Three', 'agent'),
  ];
  recordDecision(project, { lessonId: one.id, decision: 'resolved', reason: 'Fixed upstream.' });
  recordDecision(project, { lessonId: two.id, decision: 'dismissed' });
  await publish(project);
  assert.match(
    project.store.readText(LANDMINE_FILE),
    /## Active Landmines\n\n## Resolved Landmines\n- ~~One~~ — Fixed upstream\. <!--.*\n\n/,
  );

  const room = landmineFileRoom(project);
  recordDecision(project, { lessonId: three.id, decision: 'seen' });
  await publish(project);
  assert.match(project.store.readText(LANDMINE_FILE), /## Active Landmines\n- \*\*Three\*\*/);
  assert.equal(landmineFileRoom(project), room - 1);
});

test('the best entries fill the cap, and the file says how many were cut', () => {
  const text = renderLandmineFile(
    HANDWRITTEN,
    Array.from({ length: 150 }, (_, index) => mined(`Mistake ${index}`)),
    [],
  );
  assert.equal(lineCount(text), 100);
  assert.match(text, /Mistake 81\*\*.*\n- 68 lower-ranked landmines did not fit/);
});

test('for any titles and any notes, the file keeps the notes and its cap, and a second rewrite changes nothing', () => {
  const words = fc.string({
    unit: fc.constantFrom('a', ' ', '`', '*', '\n', '## ', '- ', '<!-- forge x 000000 -->', '~~', '\\'),
    maxLength: 12,
  });
  const lesson = fc.record({
    title: words,
    deadEnds: fc.array(words, { maxLength: 2 }),
    status: fc.constantFrom('active', 'resolved'),
  });
  const note = fc.constantFrom(
    '## Active Landmines',
    '## Last Updated',
    '## Mine',
    '- mine',
    '  - detail',
    'prose',
    '',
    '2026-01-01',
  );
  fc.assert(
    fc.property(fc.array(lesson, { maxLength: 120, size: 'max' }), fc.array(note, { maxLength: 12 }), (made, notes) => {
      const lessons = made.map(({ title, ...more }, index) => mined(`${index} ${title}`, more));
      const text = renderLandmineFile(notes.join('\n'), lessons, []);
      assert.ok(lineCount(text) <= 100);
      for (const line of ['- mine', '  - detail', 'prose']) {
        assert.equal(
          text.split('\n').filter((each) => each === line).length,
          notes.filter((each) => each === line).length,
        );
      }
      assert.equal(renderLandmineFile(text, lessons, []), text);
    }),
    { seed: 11, numRuns: 150 },
  );
});

test('a file belongs to the mapped module with the longest path, or else to its folder', () => {
  const project = scratchProject().open();
  project.store.writeText('cartographer/modules/lib.md', '# Lib\n**Path:** `lib/`\n');
  project.store.writeText('cartographer/modules/billing.md', '# Billing\n**Path:** lib/billing\n');
  const paths = ['lib/billing/ledger.rb', 'lib/billing_old.rb', 'app/models/deep/user.rb'];
  assert.deepEqual(
    paths.map((path) => moduleOf(readModules(project), path)),
    ['billing', 'lib', 'app/models'],
  );
});
