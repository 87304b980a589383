import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { MAX_OWN_EVENTS, emitEvents, readEvents } from '../../../src/core/formats/cycles/events';
import { readPatterns, suggestsMutation, updatePatterns } from '../../../src/core/app/reflections/patterns';
import { countLines, joinSections, splitSections } from '../../../src/core/base/markdown/sections';
import { oneLine } from '../../../src/core/base/text/format';
import { mergeFeedback, parseFeedback } from '../../../src/core/formats/cycles/feedback';
import { parsePatterns } from '../../../src/core/formats/memory/patterns';
import { parseRetrospective, renderRetrospective } from '../../../src/core/formats/memory/retrospectives';
import { askQuestions } from '../../../src/core/reflect/questions';
import { DEVIATION_TYPES } from '../../../src/core/reflect/vocabulary';
import { scratchProject } from '../../support/scratch';
import { account, retrospective } from './support';

const RUNS = { seed: 4, numRuns: 200 };
const markup = fc
  .array(
    fc.constantFrom(
      '## ',
      '### ',
      '# ',
      '\n',
      '```',
      '~~~',
      '- ',
      '---',
      '**',
      '\\',
      '[a](b)',
      ': ',
      'word',
      ' ',
      'é',
      '_',
      '|',
    ),
    { maxLength: 12 },
  )
  .map((parts) => parts.join(''));

function withRetrospectives(all, project = scratchProject({ git: false }).open()) {
  for (const each of all) project.store.writeText(each.name, renderRetrospective(each), { rebuildable: true });
  updatePatterns(project);
  return project;
}
const numbered = (length, fieldsOf) =>
  Array.from({ length }, (_, index) => retrospective(index + 1, fieldsOf(index + 1)));

test('sections join back into the text that they were split from', () => {
  fc.assert(
    fc.property(markup, (text) => joinSections(splitSections(text)) === `${text.trimEnd()}\n`),
    RUNS,
  );
});

test('a heading in a fence opens no section, and a fence that never closes hides none', () => {
  const headings = (text) => splitSections(text).flatMap(({ heading }) => heading ?? []);
  assert.deepEqual(headings('## One\n```\n## Shown\n```\n## Two\n~~~\n## Three\n'), ['One', 'Two', 'Three']);
  assert.deepEqual(headings('## One\nA line\n---\n<!--\n## Two\n'), ['One', 'Two']);
});

test("an episode's log keeps Forge's newest events, and all of anybody else's", () => {
  const { store } = scratchProject({ git: false }).open();
  const theirs = '{"event_type":"log","skill":"developer","message":"gate.pass"}\nA note.\n';
  store.writeText('_logs/e/events.jsonl', theirs);
  for (let second = 0; second < 30; second += 1)
    emitEvents(store, 'e', new Date(second * 1000), Array(10).fill({ name: 'start' }));
  const [, ...own] = readEvents(store, 'e');
  assert.deepEqual([own.length, own[0].started_at], [MAX_OWN_EVENTS, new Date(10_000).toISOString()]);
  assert.ok(store.readText('_logs/e/events.jsonl').startsWith(theirs));
});

test('a retrospective stays under 40 lines and reads back, whatever its text', () => {
  const list = fc.array(markup, { maxLength: 30 });
  fc.assert(
    fc.property(markup, markup, list, (task, lesson, items) => {
      const text = renderRetrospective(
        retrospective(1, {
          task,
          lesson,
          planned: task,
          worked: items,
          wentWrong: items,
          lowConfidence: items,
          pattern: task,
          patternSummary: task,
          lessonIds: ['a'],
          episodeId: 'e',
        }),
      );
      assert.ok(countLines(text) < 40);
      assert.equal(splitSections(text).length, 6);
      const read = parseRetrospective(text, 'r.md');
      assert.equal(read.task, oneLine(task));
      if (!lesson.includes('`')) assert.equal(read.lesson, oneLine(lesson));
    }),
    RUNS,
  );
});

test("another tool's retrospective is read, and a wrong field is named with its line", () => {
  const text =
    '---\r\ntimestamp: 2026-02-03 10:00\r\ntask: 42\r\nskills_used: plan, ship\r\ndeviation_type: scope-creep\r\noutcome: partial\r\n---\r\n## What Worked\r\n* Small\r\n  steps\r\n## Tags\r\n[menu, prices]\r\n';
  const { timestamp, task, skillsUsed, worked, tags, episodeId } = parseRetrospective(text, 'r.md');
  assert.deepEqual(
    [timestamp, task, skillsUsed, worked, tags, episodeId],
    ['2026-02-03T10:00:00.000Z', '42', ['plan', 'ship'], ['Small steps'], ['menu', 'prices'], undefined],
  );
  assert.throws(() => parseRetrospective(text.replace('scope-creep', 'drift'), 'r.md'), /r\.md:5: "deviation_type"/);
});

test('feedback reads back as it was typed, and merging it again changes nothing', () => {
  fc.assert(
    fc.property(markup, markup, markup, (answer, first, second) => {
      const added = { answers: [{ question: 'How big?', answer }], freeForm: first };
      const once = mergeFeedback(undefined, 'e', added);
      assert.deepEqual(parseFeedback(once), {
        answers: answer.trim() ? [{ question: 'How big?', answer: answer.trim() }] : [],
        freeForm: first.trim(),
      });
      assert.deepEqual(parseFeedback(mergeFeedback(once, 'e', added)), parseFeedback(once));
      const later = parseFeedback(mergeFeedback(once, 'e', { answers: [], freeForm: second }));
      assert.ok(later.freeForm.includes(first.trim()) && later.freeForm.includes(second.trim()));
    }),
    RUNS,
  );
});

test('hand-written feedback is kept whole, and answers questions that it only paraphrases', () => {
  const text =
    '# Mine\n\n## Answers\n\n### Was the decomposition sensible?\n\nYes.\n\n## Aside\n\nThe oven was down.\n';
  const merged = mergeFeedback(text, 'e', { answers: [{ question: 'Why?', answer: 'Because.' }], freeForm: '' });
  assert.equal(merged.replace('### Why?\n\nBecause.\n\n', ''), text);
  assert.deepEqual(
    askQuestions(account(), parseFeedback(text), []).map(({ id }) => id),
    ['intent'],
  );
  assert.deepEqual(askQuestions(account({ files: [], commits: 0 }), parseFeedback(''), []), []);
});

test('a warning needs two occurrences, is pruned after ten quiet retrospectives, and the counts remain', () => {
  const warned = (length, times) => {
    const project = withRetrospectives(
      numbered(length, (number) => ({
        deviationType: number <= times ? 'rabbit-hole' : 'none',
        lesson: `Lesson ${number}`,
      })),
    );
    const { warnings, deviations } = readPatterns(project);
    return [
      warnings.map(({ count, action }) => [count, action]),
      deviations.find(({ type }) => type === 'rabbit-hole').trend,
      suggestsMutation(project),
    ];
  };
  assert.deepEqual(warned(1, 1), [[], 'too early to say', false]);
  assert.deepEqual(warned(9, 3), [[[3, 'Lesson 3']], 'falling', false]);
  assert.deepEqual(warned(10, 2), [[[2, 'Lesson 2']], 'falling', false]);
  assert.deepEqual(warned(12, 3), [[[3, 'Lesson 3']], 'falling', true]);
  assert.deepEqual(warned(13, 3), [[], 'falling', true]);
});

test('sections, lines and rewordings that people add to patterns.md survive every rewrite', () => {
  const drifting = (length) => numbered(length, (number) => ({ deviationType: number <= 3 ? 'scope-creep' : 'none' }));
  const project = withRetrospectives(drifting(2));
  const text = () => project.store.readText('forge/patterns.md');
  const own = '## Team Habits\n\n```\n## Active Warnings\n```\nWe pair on Fridays.\n';
  const byHand = '- **Bake test** (count: 4, last seen: 2026-01-02): Bake one first.\n  - Status: accepted\n';
  const edited = text()
    .replace(/- Action: .*/, '- Action: Ask Kim.')
    .replace('## Positive Patterns\n', '$&- Small commits\n')
    .replace('## Skill-Worthy Patterns\n', `$&${byHand}`);
  project.store.writeText('forge/patterns.md', `${edited}\n${own}`);

  withRetrospectives(drifting(3), project);
  const once = text();
  updatePatterns(project);
  assert.equal(text(), once);
  assert.ok(once.includes(own) && once.endsWith('## Notes\n\n- Small commits\n'));
  const { warnings, skillWorthy } = readPatterns(project);
  assert.deepEqual(
    [warnings.map(({ count, action }) => [count, action]), skillWorthy.map(({ name, status }) => [name, status])],
    [[[3, 'Ask Kim.']], [['Bake test', 'accepted']]],
  );

  withRetrospectives(drifting(14), project);
  assert.deepEqual([readPatterns(project).warnings, readPatterns(project).skillWorthy], [[], []]);
  assert.ok(text().includes('Ask Kim.'));
});

test("patterns.md stays under 200 lines beside a person's own, and any text parses", () => {
  const fields = fc.record({
    deviationType: fc.constantFrom(...DEVIATION_TYPES),
    lesson: markup,
    tags: fc.array(markup),
    pattern: markup,
    patternSummary: markup,
  });
  const many = Array.from({ length: 30 }, (_, index) => `area${index}`);
  fc.assert(
    fc.property(
      fc.array(fields, { minLength: 15, maxLength: 25 }),
      fc.integer({ min: 100, max: 135 }),
      (all, ownLines) => {
        const project = scratchProject({ git: false }).open();
        const own = `## Ours\n${'- a note\n'.repeat(ownLines)}`;
        project.store.writeText('forge/patterns.md', own);
        withRetrospectives(
          numbered(all.length, (number) => ({ ...all[number - 1], lowConfidence: many, worked: many })),
          project,
        );
        const text = project.store.readText('forge/patterns.md');
        assert.ok(countLines(text) < 200 && text.includes(own));
        assert.equal(readPatterns(project).total, all.length);
      },
    ),
    { seed: 4, numRuns: 6 },
  );
  fc.assert(
    fc.property(markup, (text) => parsePatterns(text).total === 0),
    RUNS,
  );
});
