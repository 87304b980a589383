// Whether a group of failures is a sure lesson, a candidate or noise.
import { count, day, inlineCode } from '../../base';
import { HARMLESS, isEveryday, isInProject, isLeftover, purposeOf } from '../../calls';
import type { Checkout } from '../checkout';
import type { Lesson } from '../lesson';
import { ownCure, whatIsMissing, whyOver } from './checkout';
import { curedBy, type Cure } from './cure';
import { conversationsIn, kindOf, typicalOf, type Occurrence } from './failure';
import { foresee, type Foresight, type Successes } from './foresee';
import { habitsIn, linterCommand } from './linter';
import { oldReport, remedyFor, unseen, usualHint } from './remedy';
import { scopeOf } from './scope';
import { storyOf } from './story';

/** What a group is held against. */
export interface History {
  conversations: number;
  /** All failures of a command. */
  failuresOf: (subject: string) => readonly Occurrence[];
  successes: Successes;
  checkout: Checkout;
}

export interface Accepted extends Foresight {
  group: readonly Occurrence[];
  cure: Cure | undefined;
  scope: Lesson['scope'];
  /** Why it is only a candidate. */
  doubt?: string;
  /** Of a linter: the findings that are the agents' own, the project's script for it, and whether its instructions name that. */
  habits?: Occurrence[];
  ownCommand?: string;
  isPrescribed?: boolean;
}

/** Why the failures of a kind are no lesson when they have nothing else in common. */
export const SCATTERED: Record<string, string> = {
  code: 'Ordinary development: everyday errors that editing the source clears.',
  lint: 'Assorted findings and leftovers of unfinished edits: the linter doing its job.',
  path: 'Guesses at different paths, with no pattern to them.',
  size: 'Large files outside the project, such as saved output.',
};

/** The subjects of calls to an agent's own file tools. */
export const OWN_TOOL = /^(?:read|edit|write|search)$/;

/** The conversations that make a pattern. One fewer does in a short history, and a long one needs one more. */
const PATTERN = 3;
const [SHORT_HISTORY, LONG_HISTORY] = [20, 200];
/** The share of conversations from which a trouble that every project has is worth a line, and a linter's findings are. */
const [OFTEN, OFTEN_FOR_LINT] = [0.15, 0.1];

/** `printed` says that runs print the text without failing. A string says why the group is no lesson. */
export function judge(group: readonly Occurrence[], history: History, printed: boolean): Accepted | string {
  const { checkout, successes } = history;
  const kind = kindOf(group);
  const { noun = '', subject } = typicalOf(group);
  if (kind.fault === 'none') return HARMLESS[noun]?.[1] ?? '';

  let cure = printed ? oldReport(group) : ownCure(group, currentCure(group, history), history);
  const missing = cure && whatIsMissing(group, cure.change, checkout);
  const outdated = missing && `The cure needs ${inlineCode(missing)}, which the checkout does not have.`;
  const foresight = foresee(group, cure?.change, successes, scopeOf(group, cure?.change, checkout) === 'sandbox');
  const trait = /^script:(.*)/.exec(foresight.condition ?? '')?.[1];
  if (trait && (!cure || cure.change.value === '-c')) cure = unseen({ kind: 'avoid', value: trait }, 0);
  const isAdvised = cure !== undefined || Boolean(kind.advice?.(storyOf(group)));
  const noise = printed && !cure ? whyPrinted(group, checkout) : whyNoise(group, cure, isAdvised);
  if (noise) return noise;

  const habits = kind.name === 'lint' ? habitsIn(group, Math.min(PATTERN, patternIn(history))) : undefined;
  const ownCommand = habits && linterCommand(group, history);
  const hint = isAdvised ? undefined : usualHint(group);
  const lacking = hint ? 'The message names a cure, which was not seen to work.' : 'No cure for it was seen.';
  return {
    group,
    cure: cure ?? hint,
    scope: scopeOf(group, cure?.change, checkout),
    ...foresight,
    ...(habits && { habits, ownCommand, isPrescribed: checkout.instructions.includes(ownCommand ?? subject) }),
    challenge: whyOver(group, checkout) ?? outdated ?? foresight.challenge,
    doubt: outdated ?? (isAdvised ? whyDoubted(group, cure, { ...foresight, habits }, history) : lacking),
  };
}

/** A cure that the checkout no longer has gives way to what cured the other failures. */
function currentCure(group: readonly Occurrence[], { failuresOf, checkout }: History): Cure | undefined {
  const peers = failuresOf(typicalOf(group).subject);
  const cure = remedyFor(group, peers);
  if (!cure || !whatIsMissing(group, cure.change, checkout)) return cure;
  const cured = new Set(cure.cured);
  const others = group.filter((each) => !cured.has(each));
  return (others.length > 0 && remedyFor(others, peers)) || cure;
}

/** In how many conversations a mistake must come up to be more than chance. */
export function patternIn({ conversations }: Pick<History, 'conversations'>): number {
  return PATTERN - Number(conversations <= SHORT_HISTORY) + Number(conversations > LONG_HISTORY);
}

/** The first of some reasons that applies. */
function firstOf(reasons: [applies: unknown, reason: string | undefined][]): string | undefined {
  return reasons.find(([applies]) => applies)?.[1];
}

function whyDoubted(
  group: readonly Occurrence[],
  cure: Cure | undefined,
  { contradicted, habits }: Pick<Accepted, 'contradicted' | 'habits'>,
  history: History,
): string | undefined {
  const kind = kindOf(group);
  const { key, noun, subject } = typicalOf(group);
  const { change, worked = 0, alone = 0 } = cure ?? {};
  const all = history.conversations;
  const leading = kind.name === 'size' ? group.filter((each) => each.key === key) : group;
  const [met, conversations] = [conversationsIn(leading), conversationsIn(group)];
  const days = new Set(group.map((each) => day(each.at))).size;
  const slips = history.failuresOf(subject).filter((each) => each.noun === 'folder');
  const isUsual =
    noun === 'folder' ? met * 2 < conversationsIn(slips) : kind.isCommonplace && conversations < OFTEN * all;
  const isLint = kind.name === 'lint' && !cure;
  const isWorded = Boolean(kind.advice?.(storyOf(group, cure)));
  const isUnexplained = kind.fault !== 'call' && !change?.stated;
  return firstOf([
    [met < patternIn(history), `It came up in only ${count(met, 'conversation')}.`],
    [isUsual, 'This happens now and then in every project, and no more often here.'],
    [
      change?.kind === 'step' && !isWorded && /<(?:name|arguments)>/.test(change.text ?? ''),
      'The step was another one each time.',
    ],
    [change?.kind === 'reword' && kind.name !== 'lint', 'It was cured in other words each time.'],
    [
      change?.kind === 'replace' && !change.from && !storyOf(group).said.includes('…') && kind.fault !== 'call',
      'What was wrong differed each time.',
    ],
    [
      /^(?:retry|edit|expect)$/.test(change?.kind ?? '') &&
        (days < PATTERN || worked + Number(change?.kind === 'expect') < PATTERN),
      'It may have been the trouble of a few days.',
    ],
    [contradicted && isUnexplained && alone < PATTERN, 'The same call often works without the cure.'],
    [
      change?.kind === 'step' &&
        isUnexplained &&
        !isWorded &&
        !purposeOf(change.value) &&
        (kind.name === 'code' || alone * 2 <= conversations),
      'The step may only have come before an unrelated success.',
    ],
    [isLint && habits?.length === 0, 'These findings may be older than the work that met them.'],
    [
      isLint && conversations < Math.min(2 * PATTERN - 1, OFTEN_FOR_LINT * all),
      'The linter seldom fails, and may only be doing its job.',
    ],
  ]);
}

function whyNoise(group: readonly Occurrence[], cure: Cure | undefined, isAdvised: boolean): string | undefined {
  const { name: kind, fault, isCommonplace } = kindOf(group);
  const { key, line, name = '', noun, subject } = typicalOf(group);
  const conversations = conversationsIn(group);
  const repeats = group.filter((each) => each.key === key).length;
  const isVaried = repeats * 2 < group.length;
  const isRetried = cure?.change.kind === 'retry';
  const isAssorted =
    isLeftover(line) ||
    conversationsIn(group.filter((each) => each.key === key)) < 2 ||
    (curedBy(group, 'edit') + curedBy(group, 'reword') === 0 && conversations < PATTERN);
  const edited = curedBy(group, 'edit');
  const isOrdinary =
    kind === 'code'
      ? isVaried ||
        noun === 'run' ||
        (isEveryday(line) && (edited * 2 >= conversations || conversations <= PATTERN)) ||
        (!name && edited > 0 && conversations <= PATTERN)
      : edited * 2 > conversations && conversations < 2 * PATTERN;
  const failed = conversationsIn(group.filter(({ outcome }) => outcome === 'failed' || outcome === 'hidden'));
  return firstOf([
    [(kind === 'size' && !isInProject(name)) || (kind === 'lint' && !cure && isAssorted), SCATTERED[kind]],
    [
      isRetried && (noun === 'run' || !/^(?:code|other|busy)$/.test(kind)),
      'Passing trouble: the same call worked when it was tried again.',
    ],
    [
      kind === 'other' && OWN_TOOL.test(subject),
      "A slip in calling the agent's own tool, which has nothing to do with this project.",
    ],
    [isAdvised, undefined],
    [failed * 3 < conversations, 'It reads like an error, but nothing shows that the command failed.'],
    [
      isCommonplace || (kind === 'nothing' && noun === 'none'),
      'These failed for different reasons, with no cure in common.',
    ],
    [
      kind === 'path' && group.every((each) => /^(?:ls|test|stat|find|rm|du)$/.test(each.shape.program)),
      'A check whether a path exists, which is a question and not a mistake.',
    ],
    [isOrdinary, SCATTERED.code],
    [
      conversations < PATTERN && (fault !== 'call' || kind === 'path' || noun === 'permission'),
      'Seen in too few conversations, with no cure in common, to tell it from chance.',
    ],
  ]);
}

/** Tests print errors on purpose. A complaint about one of the project's files, on run after run, is worth a look. */
function whyPrinted(group: readonly Occurrence[], { sizeOf }: Checkout): string | undefined {
  const { line, subject } = typicalOf(group);
  const namesFile = line
    .match(/[\w./-]{5,}/g)
    ?.some((word) => /[./]|rc$/.test(word) && /small|large/.test(sizeOf(word) ?? ''));
  return namesFile && purposeOf(subject) !== 'test' && conversationsIn(group) >= PATTERN
    ? undefined
    : 'Passing runs print the same text, so it is not why anything failed.';
}
