import { isRisky } from '../../calls';
import { findLesson, isAdvisable, type Lesson } from '../../learn';
import { adviceOf } from '../advice';
import type { Judgement } from '../session';
import type { DeviationType, Outcome } from '../vocabulary';
import type { Account } from './account';
import { isObjection, isStuck } from './reading';

/** What a person's correction says went wrong. The first that matches counts. */
const COMPLAINTS: [DeviationType, RegExp][] = [
  [
    'over-engineering',
    /\b(?:too (?:complex|complicated|much|verbose)|overkill|over-?engineer|simpl(?:er|ify)|unnecessary|no need|don'?t need)/i,
  ],
  [
    'scope-creep',
    /\b(?:didn'?t ask|not ask(?:ed)? for|out of scope|unrelated|(?:don'?t|do not|shouldn'?t) (?:touch|change|modify))\b/i,
  ],
  ['under-scoping', /\b(?:forg[oe]t|you missed|also need|what about|left out|didn'?t (?:update|add|include))\b/i],
  [
    'missed-edge-case',
    /\b(?:still|again|errors?|fail\w*|broken?|crash\w*|bug|(?:not|n'?t) (?:work|show|display|appear|see)\w*)\b/i,
  ],
  [
    'misread-intent',
    /\b(?:not what|I (?:meant|said|asked|wanted|was talking)|instead|rather|why (?:are|did|do|is)|revert|undo|wrong|(?:don'?t|do not|not sure I) (?:like|want))\b|"no\b/i,
  ],
];
/** Fewer failures in a row, when they end in a pass, are the compiler listing what is left to do. */
const RABBIT_HOLE = 5;

/** The outcome, deviation and lesson that the facts suggest. A person can change each. */
export function suggestJudgement(account: Account, lessons: readonly Lesson[]): Judgement {
  const met = account.roadblocks
    .flatMap(({ lessonId }) => (lessonId && findLesson(lessons, lessonId)) || [])
    .filter(isAdvisable);
  const known = met.find((lesson) => lesson.fix !== null && !lesson.riskyFix) ?? met[0];
  return { outcome: outcomeOf(account), ...deviationOf(account, known), lesson: lessonOf(account, known) };
}

export function outcomeOf({
  files,
  commits,
  lost,
  verdict,
  completed,
  acceptance,
  roadblocks,
  divergences,
}: Account): Outcome {
  if (lost === 'all') return 'failure';
  const delivered = files.length + commits > 0;
  const stuck = roadblocks.some(isStuck);
  if (!delivered) return stuck || acceptance === 'rejected' ? 'failure' : completed ? 'success' : 'partial';
  const dropped = divergences.some(({ kind }) => kind === 'dropped');
  if (lost || acceptance === 'rejected' || (verdict && !verdict.passed) || dropped) return 'partial';
  return commits > 0 || (completed && !stuck) ? 'success' : 'partial';
}

function deviationOf(
  { roadblocks, divergences, diagnostics }: Account,
  known: Lesson | undefined,
): Pick<Judgement, 'deviationType' | 'deviation'> {
  const wedge = roadblocks.find(
    ({ kind, count, resolution }) => kind === 'wedge' && (count >= RABBIT_HOLE || !resolution),
  );
  const complaints = roadblocks
    .filter(isObjection)
    .flatMap(({ text }) =>
      COMPLAINTS.filter(([, cue]) => cue.test(text.replace(/`[^`]*`/g, ''))).map(([type]): [DeviationType, string] => [
        type,
        text,
      ]),
    );
  const repeated = known?.kind === 'landmine' ? `A known mistake was made again: ${known.title}` : undefined;
  const candidates: [DeviationType, string | undefined][] = [
    ['rabbit-hole', wedge?.text ?? diagnostics.find(({ deadEnds }) => deadEnds.length >= 2)?.title],
    ...complaints,
    ['wrong-assumption', roadblocks.find(({ kind }) => kind === 'revert')?.text ?? repeated ?? diagnostics[0]?.title],
    ['scope-creep', divergences.find(({ kind }) => kind === 'extra')?.text],
    ['under-scoping', divergences.find(({ kind }) => kind === 'dropped')?.text],
  ];
  const [deviationType = 'none', deviation = 'None was seen.'] = candidates.find(([, why]) => why !== undefined) ?? [];
  return { deviationType, deviation };
}

/** Nothing is suggested unless the episode shows what to do differently. What a person said comes first. */
function lessonOf({ diagnostics, roadblocks, verdict }: Account, known: Lesson | undefined): string {
  const said = roadblocks.find(({ advice }) => advice && !isRisky(advice))?.advice;
  if (said) return said;
  if (known) return adviceOf(known);
  const [diagnostic] = diagnostics;
  if (diagnostic) return `When ${diagnostic.title}, start with what worked: ${diagnostic.fix}.`;
  const revert = roadblocks.find(({ kind }) => kind === 'revert');
  if (revert && revert.text !== revert.label)
    return `Do not bring this back without dealing with the cause. ${revert.text}`;
  return verdict && !verdict.passed ? `Do not finish on a failing check. ${verdict.text}` : '';
}
