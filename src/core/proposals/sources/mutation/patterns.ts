import { count, groupBy, jaccard, tally, terms, unique } from '../../../base';
import { weakensSafety } from '../../../calls';
import { findSkill, type Skill } from '../../../guidance';
import type { DeviationType, Retrospective } from '../../../reflect';

type Deviation = Exclude<DeviationType, 'none'>;

/** A deviation that recurs, with what to say against it and where. */
export interface Recurrence {
  type: Deviation;
  /** The skill in use in most of them. Without one, the guidance goes to the instruction file. */
  skill?: Skill;
  supporting: Retrospective[];
  /** One imperative line, in which only code spans are markdown. */
  guidance: string;
  /** The recurring lesson that the guidance repeats, if any. */
  lessonId?: string;
  confidence: 'low' | 'medium' | 'high';
}

export interface Watched {
  type: Deviation;
  count: number;
  reason: string;
}

export const MIN_ALIKE = 3;
const MAX_PROPOSALS = 5;
const MIN_FOR_SKILL = 2;
const ALIKE_WORDS = 0.3;

/** For when the retrospectives agree on the kind of mistake but draw different lessons from it. */
const COUNTERMEASURES: Record<Deviation, string> = {
  'wrong-assumption': 'Before building on how a command, API or file behaves, confirm it by reading or running it.',
  'missed-edge-case':
    'Before finishing, list the empty, huge and malformed inputs that the change can meet, and test each.',
  'misread-intent':
    'When a request can be read in two ways, say which reading is being followed before changing anything.',
  'rabbit-hole':
    'After three failed attempts at one problem, stop, write down what is known, and change approach or ask.',
  'over-engineering':
    'Make the smallest change that meets the request, and add no option or layer that it does not need.',
  'under-scoping':
    'Before starting, list every part of the request and every caller it affects, and tick each off at the end.',
  'scope-creep': 'Change only what the request needs, and report other findings instead of acting on them.',
};

/** The deviations worth a proposal, commonest first, and those that are only watched. */
export function findRecurrences(
  retrospectives: readonly Retrospective[],
  skills: readonly Skill[],
): { recurrences: Recurrence[]; watching: Watched[] } {
  const groups = [...groupBy(retrospectives, ({ deviationType }) => deviationType)]
    .filter((group): group is [Deviation, Retrospective[]] => group[0] !== 'none')
    .sort((left, right) => right[1].length - left[1].length);
  const recurring = groups.filter(([, alike]) => alike.length >= MIN_ALIKE).slice(0, MAX_PROPOSALS);
  return {
    recurrences: recurring.map(([type, alike]) => recurrenceOf(type, alike, skills)),
    watching: groups.slice(recurring.length).map(([type, { length }]) => ({
      type,
      count: length,
      reason:
        length < MIN_ALIKE
          ? `needs ${count(MIN_ALIKE - length, 'more retrospective')}`
          : `one run makes at most ${MAX_PROPOSALS} proposals`,
    })),
  };
}

function recurrenceOf(type: Deviation, alike: Retrospective[], skills: readonly Skill[]): Recurrence {
  const skillsOf = ({ skillsUsed }: Retrospective): Skill[] =>
    unique(skillsUsed.flatMap((name) => findSkill(skills, name) ?? []));
  const [commonest, uses = 0] = tally(alike.flatMap(skillsOf))[0] ?? [];
  const skill = uses >= MIN_FOR_SKILL && uses * 2 >= alike.length ? commonest : undefined;
  const supporting = skill ? alike.filter((each) => skillsOf(each).includes(skill)) : alike;
  const agreed = agreeing(supporting);
  const [lessonId, met = 0] = tally(agreed.flatMap(({ lessonIds }) => lessonIds.slice(0, 1)))[0] ?? [];
  return {
    type,
    skill,
    supporting,
    guidance: agreed[0]?.lesson ?? COUNTERMEASURES[type],
    lessonId: met * 2 > agreed.length ? lessonId : undefined,
    confidence: supporting.length >= 5 ? 'high' : supporting.length >= 3 ? 'medium' : 'low',
  };
}

/** The retrospective whose lesson the most others share, followed by those. Empty when no two agree. */
function agreeing(retrospectives: readonly Retrospective[]): Retrospective[] {
  // Only the latest are compared in pairs, which keeps a store of thousands quick.
  const usable = retrospectives
    .filter(({ lesson }) => lesson !== '' && !weakensSafety(lesson))
    .slice(-200)
    .reverse()
    .map((retrospective) => ({ retrospective, words: terms(retrospective.lesson) }));
  const [best = []] = usable
    .map((one) => [one, ...usable.filter((other) => other !== one && jaccard(one.words, other.words) >= ALIKE_WORDS)])
    .sort((left, right) => right.length - left.length);
  return best.length > 1 ? best.map(({ retrospective }) => retrospective) : [];
}
