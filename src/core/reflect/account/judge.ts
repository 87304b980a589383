import { splitSpans } from '../../base';
import { isRisky } from '../../calls';
import { findLesson, isAdvisable, isObjection, isStuck, type Lesson } from '../../learn';
import { adviceOf } from '../advice';
import type { Judgement } from '../session';
import type { DeviationType, Outcome } from '../vocabulary';
import type { Account } from './account';
import { knownMistakeIn } from './reading';

/** Corrections that say in so many words what kind of thing went wrong. The first that matches counts. */
const COMPLAINTS: [DeviationType, RegExp][] = [
  ['over-engineering', /\b(?:too (?:complex|complicated|much|verbose)|overkill|over-?engineer|unn?ecessary)/i],
  [
    'scope-creep',
    /\b(?:didn'?t ask|not ask(?:ed)? for|out of scope|unrelated|(?:don'?t|do not|shouldn'?t) (?:touch|change|modify))\b/i,
  ],
  ['under-scoping', /\b(?:you forg[oe]t|you missed|left out|didn'?t (?:update|add|include))\b/i],
  [
    'missed-edge-case',
    /\b(?:still (?:fail|brok|crash|not|see|get|an issue)\w*|broken?|crash\w*|(?:not|n'?t) (?:work|show|display|appear)\w*)\b/i,
  ],
  ['misread-intent', /\b(?:not what I|I (?:meant|said|asked|wanted|was talking))\b/i],
];
const UNJUDGED = 'Not judged: the user stepped in, and their words do not say what kind of fault it was.';
/** Fewer failures in a row, when they end in a pass, are the compiler listing what is left to do. */
const RABBIT_HOLE = 5;

/** The outcome, deviation and lesson that the facts suggest. A person can change each. */
export function suggestJudgement(account: Account, lessons: readonly Lesson[]): Judgement {
  const lesson = findLesson(lessons, knownMistakeIn(account)?.lessonId ?? '');
  const known = lesson?.kind === 'landmine' && isAdvisable(lesson) ? lesson : undefined;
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
  const repeated = known ? `A known mistake was made again: ${known.title}` : undefined;
  const candidates: [DeviationType, string | undefined][] = [
    ['rabbit-hole', wedge?.text ?? diagnostics.find(({ deadEnds }) => deadEnds.length >= 2)?.title],
    ...complaints,
    ['wrong-assumption', roadblocks.find(({ kind }) => kind === 'revert')?.text ?? repeated ?? diagnostics[0]?.title],
    ['scope-creep', divergences.find(({ kind }) => kind === 'extra')?.text],
    ['under-scoping', divergences.find(({ kind }) => kind === 'dropped')?.text],
  ];
  const [deviationType = 'none', deviation = roadblocks.some(isObjection) ? UNJUDGED : 'None was seen.'] =
    candidates.find(([, why]) => why !== undefined) ?? [];
  return { deviationType, deviation };
}

/** Nothing is suggested unless the episode itself shows what to do differently. A rule that a person gave comes first. */
function lessonOf({ wishes = [], diagnostics, roadblocks }: Account, known: Lesson | undefined): string {
  const said = wishes.find(({ text }) => !isRisky(text))?.text;
  if (said) return said;
  // A rule's examples may come from other episodes.
  const isOwn = (examples: string): boolean =>
    splitSpans(examples).every(({ code, text }) => !code || roadblocks[0]?.text.includes(text));
  if (known?.fix) return adviceOf(known).replace(/ \(`[^)]*`\)/g, (examples) => (isOwn(examples) ? examples : ''));
  const [diagnostic] = diagnostics;
  if (diagnostic) return `When ${diagnostic.title}, start with what worked: ${diagnostic.fix}.`;
  const revert = roadblocks.find(({ kind }) => kind === 'revert');
  const hasReason = revert && revert.text !== revert.label;
  return hasReason ? `Do not bring this back without dealing with the cause. ${revert.text}` : '';
}
