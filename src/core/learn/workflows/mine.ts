import { clip, groupBy, sharedCount, shortHash, tally, terms, unique } from '../../base';
import { isRisky } from '../../calls';
import type { Found, Lesson } from '../lesson';
import { recencyCounter, recurrenceOf, type Occasion } from '../recurrence';
import { eventRef } from '../refs';
import type { Done, WorkflowClues } from './clues';
import { doubtAbout } from './doubts';
import { findPatterns, type Pattern } from './patterns';
import { STAGING, commandOf, fileOf, isHandover, showKey } from './steps';
import { templateOf } from './template';
import { ruleOf, titleOf } from './wording';

const SHOWN = 5;
/** A step is out of every workflow when people objected to it in this share of the conversations that ran it. */
const OBJECTED = 0.2;

/** The procedures that were carried through in three or more conversations. */
export function mineWorkflows(clues: Found<WorkflowClues>[]): Lesson[] {
  const done = clues.map(({ found }) => unique(found.runs.flatMap(({ steps }) => steps.map(({ key }) => key))));
  const spreads = new Map(tally(done.flat()));
  const spread = (key: string): number => spreads.get(key) ?? 0;
  const lastDone = new Map(done.flatMap((keys, index) => keys.map((key) => [key, index])));
  const objections = clues.flatMap(({ found }, index) => found.corrected.map((key) => ({ key, index })));
  // "Don't run the tests yet" is outweighed by all the times that they were wanted. The latest word is not.
  const banned = new Set(
    [...groupBy(objections, ({ key }) => key)].flatMap(([key, all]) => {
      const stands =
        all.length >= (all.length + spread(key)) * OBJECTED ||
        all.some(({ index }) => index > (lastDone.get(key) ?? 0));
      return stands && !isHandover(key) ? key : [];
    }),
  );
  const runs = clues.flatMap(({ conversation, found }) =>
    found.runs.map(({ steps, asked }) => ({ steps: steps.filter(({ key }) => !banned.has(key)), asked, conversation })),
  );
  const countRecent = recencyCounter(clues);
  const lessons = findPatterns(runs).map((pattern) => ({ pattern, lesson: lessonOf(pattern, countRecent, spread) }));
  const titles = new Map(tally(lessons.map(({ lesson }) => lesson.title)));
  // The two halves of one repository can each have their own "Lint and test".
  return lessons.map(({ pattern, lesson }) =>
    titles.get(lesson.title) === 1 ? lesson : { ...lesson, title: `${lesson.title} (${showKey(pattern.anchor)})` },
  );
}

function lessonOf(
  pattern: Pattern,
  countRecent: (occasions: Occasion[]) => number,
  spread: (key: string) => number,
): Lesson {
  const { anchor, keys, runs } = pattern;
  // One run for each conversation, so that a long one cannot outvote the others.
  const latest = [...new Map(runs.map((run) => [run.conversation.id, run])).values()];
  const performances = latest.map((run) => ({ ...run, steps: run.steps.filter(({ key }) => keys.includes(key)) }));
  const done = performances.flatMap(({ steps }) => steps);
  const steps = keys.map((key) => ({ key, command: templateOf(done.filter((step) => step.key === key)) }));
  const occasions = performances.flatMap(({ conversation, steps }) =>
    steps.filter(({ key }) => key === anchor).map(({ eventId, at }) => ({ conversation, eventId, at, steps })),
  );
  const title = titleOf(steps);
  const doubt = doubtAbout(pattern, steps, spread);
  const staged = latest.flatMap((run) => run.steps.filter(({ key }) => key === STAGING));
  const commands = steps.flatMap(({ key, command }) =>
    key === 'git commit' && staged.length > 0 ? [templateOf(staged), command] : [command],
  );
  return {
    id: `workflow-${shortHash(anchor)}`,
    aliases: [],
    confidence: doubt ? 'candidate' : 'sure',
    doubt,
    kind: 'workflow',
    source: 'transcript',
    status: 'active',
    title,
    rule: ruleOf(steps),
    failing: null,
    error: null,
    fix: null,
    riskyFix: commands.some(isRisky) || undefined,
    scope: 'repository',
    ...recurrenceOf(occasions),
    // Agents did find the procedure each time, so knowing it saves far less than knowing a mistake of the same count.
    score: Number((Math.log2(1 + countRecent(occasions)) / 2).toFixed(2)),
    paths: keys.flatMap((key) => fileOf(key) ?? []),
    evidence: occasions
      .slice(-SHOWN)
      .reverse()
      .map(({ conversation, eventId, at, steps }) => ({
        ref: eventRef(conversation.id, eventId),
        timestamp: at,
        excerpt: excerptOf(steps),
        label: 'Worked',
      })),
    steps: commands,
    phrases: phrasesFor(title, runs),
  };
}

function excerptOf(steps: readonly Done[]): string {
  return steps.map((step) => clip(commandOf(step), 160)).join('\n');
}

/** Requests that name the procedure. Most prompts before one are about the task, and would make a skill fire on it. */
function phrasesFor(title: string, runs: Pattern['runs']): string[] {
  const named = terms(title);
  const requests = tally(runs.flatMap(({ asked }) => asked)).map(([request]) => request);
  const fitting = requests.filter((request) => {
    const said = terms(request);
    return (
      said.size > 0 && sharedCount(said, named) * 2 >= said.size && !/\b(?:is|are|was|did|does)\b| \w$/i.test(request)
    );
  });
  return [...groupBy(fitting, (request) => request.toLowerCase()).values()]
    .flatMap((same) => same.slice(0, 1))
    .slice(0, SHOWN);
}
