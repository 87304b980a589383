import { groupBy, tally } from '../../text/collections';
import { clip } from '../../text/format';
import { shortHash } from '../../text/hash';
import { sharedCount, terms } from '../../text/terms';
import { isRisky } from '../../calls/risk';
import type { Found, Lesson } from '../lesson';
import { recencyCounter, recurrenceOf, type Occasion } from '../recurrence';
import { eventRef } from '../refs';
import type { Done, WorkflowFindings } from './findings';
import { findPatterns, type Pattern } from './patterns';
import { STAGING, commandOf, fileOf, showKey } from './steps';
import { templateOf } from './template';
import { ruleOf, titleOf } from './wording';

const SHOWN = 5;

/** The procedures that were carried through in three or more conversations. */
export function mineWorkflows(findings: Found<WorkflowFindings>[]): Lesson[] {
  const runs = findings.flatMap(({ conversation, found }) => found.runs.map((run) => ({ ...run, conversation })));
  const countRecent = recencyCounter(findings);
  const lessons = findPatterns(runs).map((pattern) => ({ pattern, lesson: lessonOf(pattern, countRecent) }));
  const titles = new Map(tally(lessons.map(({ lesson }) => lesson.title)));
  // The two halves of one repository can each have their own "Lint and test".
  return lessons.map(({ pattern, lesson }) =>
    titles.get(lesson.title) === 1 ? lesson : { ...lesson, title: `${lesson.title} (${showKey(pattern.anchor)})` },
  );
}

function lessonOf({ anchor, keys, runs }: Pattern, countRecent: (occasions: Occasion[]) => number): Lesson {
  // One run for each conversation, so that a long one cannot outvote the others.
  const latest = [...new Map(runs.map((run) => [run.conversation.id, run])).values()];
  const performances = latest.map((run) => ({ ...run, steps: run.steps.filter(({ key }) => keys.includes(key)) }));
  const done = performances.flatMap(({ steps }) => steps);
  const steps = keys.map((key) => ({ key, command: templateOf(done.filter((step) => step.key === key)) }));
  const occasions = performances.flatMap(({ conversation, steps }) =>
    steps.filter(({ key }) => key === anchor).map(({ eventId, at }) => ({ conversation, eventId, at, steps })),
  );
  const title = titleOf(steps);
  const staged = latest.flatMap((run) => run.steps.filter(({ key }) => key === STAGING));
  const commands = steps.flatMap(({ key, command }) =>
    key === 'git commit' && staged.length > 0 ? [templateOf(staged), command] : [command],
  );
  return {
    id: `workflow-${shortHash(anchor)}`,
    aliases: [],
    confidence: 'sure',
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
