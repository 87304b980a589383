import { compareText, groupBy, shortHash } from '../../base';
import { NO_CHECKOUT, type Checkout } from '../checkout';
import type { Found, Lesson, Suppressed } from '../lesson';
import { newestOf } from '../recurrence';
import type { FailureClues } from './clues';
import { factsOf, failedEvidence, latestOfEach } from './facts';
import { conversationsIn, kindOf, typicalOf, type Change } from './failure';
import { indexSuccesses } from './foresee';
import { groupFailures } from './groups';
import { SCATTERED, judge, type Accepted, type History } from './judge';
import { storyOf } from './story';
import { taskFor } from './task';
import { wordLesson } from './wording';
import { whyUnproposed } from './worth';

const MOST_SUPPRESSED = 40;

/** The mistakes that recur across conversations, best first, and the frequent failures that are not mistakes. */
export function mineLandmines(
  clues: Found<FailureClues>[],
  checkout: Checkout = NO_CHECKOUT,
): { lessons: Lesson[]; suppressed: Suppressed[] } {
  const { groups, printed, scattered } = groupFailures(clues);
  const bySubject = groupBy([...groups, ...scattered].flat(), (each) => each.subject);
  const history = {
    conversations: clues.length,
    failuresOf: (subject: string) => bySubject.get(subject) ?? [],
    successes: indexSuccesses(clues),
    checkout,
  };
  const verdicts = [
    ...groups.map((group) => ({ group, verdict: judge(group, history, false) })),
    ...printed.map((group) => ({ group, verdict: judge(group, history, true) })),
    ...scattered.map((group) => ({ group, verdict: SCATTERED[kindOf(group).name] ?? '' })),
  ];
  const accepted = verdicts.flatMap(({ verdict }) => (typeof verdict === 'string' ? [] : verdict));
  // One line about a command's old reports is enough.
  const distinct = groupBy(
    accepted.sort((left, right) => conversationsIn(right.group) - conversationsIn(left.group)),
    (each) => (each.cure?.change.kind === 'expect' ? typicalOf(each.group).subject : each),
  );
  const newest = newestOf(clues);
  return {
    lessons: [...distinct.values()]
      .flatMap(([first]) => (first ? lessonOf(first, newest, history) : []))
      .sort((left, right) => right.score - left.score || compareText(left.id, right.id)),
    suppressed: verdicts
      .flatMap(({ group, verdict }) =>
        typeof verdict === 'string' ? { group, reason: verdict, conversations: conversationsIn(group) } : [],
      )
      .sort((left, right) => right.conversations - left.conversations)
      .slice(0, MOST_SUPPRESSED)
      .map(({ group, ...why }) => ({
        title: kindOf(group).problem(storyOf(group)),
        ...why,
        evidence: latestOfEach(group, 2).map(failedEvidence),
      })),
  };
}

function lessonOf(accepted: Accepted, newest: number, history: History): Lesson {
  const { group, cure, scope, attempts, challenge } = accepted;
  const wording = wordLesson(accepted);
  const doubt = wording.riskyFix ? 'The cure that was seen destroys something or skips a check.' : accepted.doubt;
  const unproposed = whyUnproposed(accepted, wording.fix ?? '', history);
  const task = taskFor(accepted, history.checkout);
  return {
    id: `mine-${shortHash(typicalOf(group).key)}`,
    aliases: [],
    kind: 'landmine',
    source: 'transcript',
    status: challenge ? 'challenged' : 'active',
    ...(challenge ? { statusReason: challenge } : {}),
    ...(doubt ? { confidence: 'candidate', doubt } : { confidence: 'sure' }),
    ...(unproposed && wording.fix ? { unproposed } : {}),
    ...wording,
    ...(cure?.cured.length ? { fixRecord: { tried: cure.tried, worked: cure.worked } } : {}),
    ...(cure && !wording.riskyFix ? { cure: typedCure(cure.change) } : {}),
    ...(task ? { task } : {}),
    scope,
    ...factsOf(group, newest, { cure, attempts }),
  };
}

function typedCure({ kind, value, text = value, from }: Change): Lesson['cure'] {
  return { kind, text, ...(from === undefined ? {} : { from }) };
}
