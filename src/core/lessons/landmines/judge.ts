// Whether a group of failures is a sure lesson, a candidate or noise. The evidence decides, the same way for every kind.
import { speakerOf } from '../../calls/blame';
import { isEveryday } from '../../calls/causes/code';
import { HARMLESS } from '../../calls/causes/harmless';
import { isLeftover } from '../../calls/causes/lint';
import { isInProject } from '../../calls/paths';
import { isViewer } from '../../calls/programs';
import { purposeOf } from '../../calls/purpose';
import { groupBy, tally } from '../../text/collections';
import { count, day } from '../../text/format';
import { inlineCode } from '../../text/markdown';
import type { Lesson } from '../lesson';
import { ownCure, whatIsMissing, whyOver, type Checkout } from './checkout';
import { curedBy, findCure, findFileToUpdate, isMended, mendedIn, type Cure } from './cure';
import { conversationsIn, kindOf, typicalOf, type Occurrence } from './failure';
import { foresee, type Foresight, type Successes } from './foresee';
import { storyOf } from './story';

export interface Evidence {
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
}

export const SCATTERED: Record<string, string> = {
  code: 'Ordinary development: everyday errors that editing the source clears.',
  lint: 'Assorted findings and leftovers of unfinished edits: the linter doing its job.',
  path: 'Guesses at different paths, with no pattern to them.',
  size: 'Large files outside the project, such as saved output.',
};

/** The conversations that make a pattern. One fewer does in a short history, and a long one needs one more. */
const PATTERN = 3;
const [SHORT_HISTORY, LONG_HISTORY] = [20, 200];
/** The share of conversations from which a trouble that every project has is worth a line. */
const OFTEN = 0.15;

/** `printed` says that runs print the text without failing. A string says why the group is no lesson. */
export function judge(group: readonly Occurrence[], evidence: Evidence, printed: boolean): Accepted | string {
  const { checkout, successes } = evidence;
  const kind = kindOf(group);
  const typical = typicalOf(group);
  if (kind.fault === 'none') return HARMLESS[typical.noun ?? '']?.[1] ?? '';

  const peers = kind.name === 'code' ? evidence.failuresOf(typical.subject).filter((each) => each.kind === 'code') : [];
  let cure = printed ? undefined : ownCure(group, findCure(group, peers), checkout, successes);
  // Other words are a cure only for a message, and a bare retry only for a command whose trouble is not in its text.
  if (cure?.change.kind === 'reword' && (kind.name === 'format' || purposeOf(typical.subject) !== 'commit'))
    cure = undefined;
  if (
    cure?.change.kind === 'retry' &&
    (kind.fault === 'call' || kind.name === 'format' || !typical.shape.marks.some((mark) => mark.startsWith('does:')))
  )
    cure = undefined;
  cure ??= standing(group) ?? (printed ? undefined : fileToUpdate(group));
  const scope = scopeOf(group, cure, checkout);
  const foresight = foresee(group, cure?.change, successes, scope === 'sandbox');
  if ((!cure || cure.change.value === '-c') && foresight.condition?.startsWith('script:'))
    cure = {
      ...derived(group, 'avoid'),
      change: { kind: 'avoid', value: foresight.condition.slice('script:'.length) },
    };
  const isAdvised = cure !== undefined || Boolean(kind.advice?.(storyOf(group, cure, scope)));
  const noise = printed && !cure ? whyPrinted(group, checkout) : whyNoise(group, cure, isAdvised);
  if (noise) return noise;
  const hint = isAdvised ? undefined : usualHint(group);
  if (hint) cure = { ...derived([], 'obey'), change: { kind: 'obey', value: hint } };
  return {
    group,
    cure,
    scope: cure?.change.kind === 'avoid' ? 'machine' : scope,
    ...foresight,
    challenge: whyOver(group, checkout) ?? foresight.challenge,
    doubt: isAdvised
      ? whyDoubted(group, cure, foresight, evidence)
      : hint
        ? 'The message names a cure, which was not seen to work.'
        : 'No cure for it was seen.',
  };
}

function whyDoubted(
  group: readonly Occurrence[],
  cure: Cure | undefined,
  { contradicted }: Foresight,
  evidence: Evidence,
): string | undefined {
  const kind = kindOf(group);
  const { change, worked = 0 } = cure ?? {};
  // Of a linter or of large files, it is the commonest one that has to recur.
  const [[, leading = group] = []] = [...groupBy(group, (each) => each.key)].sort(
    (a, b) => conversationsIn(b[1]) - conversationsIn(a[1]),
  );
  const met = conversationsIn(!cure || kind.name === 'size' ? leading : group);
  const days = new Set(group.map((each) => day(each.at))).size;
  const needed =
    PATTERN - Number(evidence.conversations <= SHORT_HISTORY) + Number(evidence.conversations > LONG_HISTORY);
  if (met < needed) return `It came up in only ${count(met, 'conversation')}.`;
  const slips = evidence.failuresOf(typicalOf(group).subject).filter(({ noun }) => noun === 'folder');
  const isOneOfMany = typicalOf(group).noun === 'folder' && met * 2 < conversationsIn(slips);
  if (isOneOfMany || (kind.isCommonplace && conversationsIn(group) < OFTEN * evidence.conversations))
    return 'This happens now and then in every project, and no more often here.';
  const missing = change && whatIsMissing(group, change, evidence.checkout);
  if (missing) return `The cure needs ${inlineCode(missing)}, which the checkout does not have.`;
  if (change?.kind === 'reword' && kind.name !== 'lint') return 'It was cured in other words each time.';
  if (
    /^(?:retry|edit|expect)$/.test(change?.kind ?? '') &&
    (days < PATTERN || worked < PATTERN - Number(change?.kind === 'expect'))
  )
    return 'It may have been the trouble of a few days.';
  if (contradicted && !change?.stated && kind.fault !== 'call' && (cure?.alone ?? 0) < PATTERN)
    return 'The same call often works without the cure.';
  if (change?.kind === 'step' && kind.name === 'code' && !change.stated && !purposeOf(change.value))
    return 'The step may only have come before an unrelated success.';
  if (kind.name === 'lint' && !cure) {
    if (!isMended(leading) || mendedIn(leading) < Math.max(needed, met / 3))
      return 'These findings may be older than the work that met them.';
    if (conversationsIn(group) < Math.min(10, evidence.conversations / 10))
      return 'The linter seldom fails, and may only be doing its job.';
  }
  return undefined;
}

function whyNoise(group: readonly Occurrence[], cure: Cure | undefined, isAdvised: boolean): string | undefined {
  const { name: kind, fault, isCommonplace } = kindOf(group);
  const conversations = conversationsIn(group);
  const { line, name = '', noun, subject } = typicalOf(group);
  const isVaried = (tally(group.map((each) => each.key))[0]?.[1] ?? 0) * 2 < group.length;
  if (kind === 'size' && !isInProject(name)) return SCATTERED.size;
  if (cure?.change.kind === 'retry' && !/^(?:code|other|busy|format)$/.test(kind))
    return 'Passing trouble: the same call worked when it was tried again.';
  if (
    kind === 'lint' &&
    !cure &&
    (isLeftover(line) ||
      (mendedIn(group) === 0 && conversations < PATTERN) ||
      new Set(group.map((each) => each.key)).size >= group.length)
  )
    return SCATTERED.lint;
  if (kind === 'other' && /^(?:read|edit|write|search)$/.test(subject))
    return "A slip in calling the agent's own tool, which has nothing to do with this project.";
  if (isAdvised) return undefined;
  if (conversationsIn(group.filter(({ outcome }) => /failed|hidden/.test(outcome))) * 3 < conversations)
    return 'It reads like an error, but nothing shows that the command failed.';
  if (isCommonplace) return 'These failed for different reasons, with no cure in common.';
  if (kind === 'path' && isVaried) return SCATTERED.path;
  if (kind === 'path' && group.every((each) => /^(?:ls|test|stat|find|rm|du)$/.test(each.shape.program)))
    return 'A check whether a path exists, which is a question and not a mistake.';
  const isOrdinary =
    kind === 'code'
      ? isVaried || noun === 'run' || isEveryday(line) || (!name && curedBy(group, 'edit') > 0)
      : curedBy(group, 'edit') * 2 > conversations;
  if (isOrdinary && (fault === 'source' || conversations < 2 * PATTERN)) return SCATTERED.code;
  if (conversations < PATTERN && (fault !== 'call' || kind === 'path' || noun === 'permission'))
    return 'Seen in too few conversations, with no cure in common, to tell it from chance.';
  return undefined;
}

/** Tests print errors on purpose. A complaint about one of the project's files, on run after run, is worth a look. */
function whyPrinted(group: readonly Occurrence[], { sizeOf }: Checkout): string | undefined {
  const { line, subject } = typicalOf(group);
  const namesFile = line.match(/[\w./-]{5,}/g)?.some((word) => /[./]|rc$/.test(word) && (sizeOf(word) ?? 0) > 0);
  return namesFile && purposeOf(subject) !== 'test' && conversationsIn(group) >= PATTERN
    ? undefined
    : 'Passing runs print the same text, so it is not why anything failed.';
}

/** The very same report, which agents keep finding to be older than their work. */
function standing(group: readonly Occurrence[]): Cure | undefined {
  const { fault } = kindOf(group);
  const { key, noun } = typicalOf(group);
  const excused = group.filter((each) => each.excused && each.key === key);
  const isOld = conversationsIn(excused) >= 2 && conversationsIn(excused) * 3 >= conversationsIn(group);
  const isReport = fault === 'source' ? noun !== 'run' && !/^(?:lint|format)/.test(key) : noun === 'warning';
  return isOld && isReport && curedBy(group, 'edit') < conversationsIn(excused)
    ? derived(excused, 'expect')
    : undefined;
}

/** Tests fail for all sorts of reasons, and only a count that has to be kept in step is a trap. */
function fileToUpdate(group: readonly Occurrence[]): Cure | undefined {
  const { key, kind } = typicalOf(group);
  const cure = group.every((each) => each.key === key) ? findFileToUpdate(group) : undefined;
  return kind === 'other' || (kind === 'code' && cure?.change.from) ? cure : undefined;
}

/** What most of the messages say to do. */
function usualHint(group: readonly Occurrence[]): string | undefined {
  const [[hint, same = []] = []] = [
    ...groupBy(
      group.filter((each) => each.hint),
      (each) => each.hint,
    ),
  ].sort((a, b) => b[1].length - a[1].length);
  return conversationsIn(same) * 2 > conversationsIn(group) ? hint : undefined;
}

function derived(cured: readonly Occurrence[], kind: 'avoid' | 'expect' | 'obey'): Cure {
  const worked = conversationsIn(cured);
  return { change: { kind, value: '' }, cured: [], tried: worked, worked, alone: worked };
}

/** Whose problem it is. Only what would also happen in a colleague's checkout belongs to the repository. */
function scopeOf(group: readonly Occurrence[], cure: Cure | undefined, checkout: Checkout): Lesson['scope'] {
  const { name = '', noun, line, shape, subject } = typicalOf(group);
  const kind = kindOf(group);
  const { kind: change = '', value = '', text = value } = cure?.change ?? {};
  if (change === 'escalate' || noun === 'harness' || (kind.name === 'denied' && noun === 'confined')) return 'sandbox';
  // A cure that names a place outside the project, or only tries again, works on one machine.
  if (
    /(?:^|[\s="'])(?:~|\/(?!dev\/null)|[A-Za-z]:[\\/]|sudo\b)/.test(text) ||
    (/^~|^\//.test(name) && change !== 'move')
  )
    return 'machine';
  if (change === 'retry' && kind.fault !== 'source') return 'machine';
  if (/\b(?:log ?in|logged|credentials?|authenticat\w+|scopes|keychain|sign(?:ing)?)\b/i.test(line)) return 'machine';
  // Git keeps a file's mode, and a hook or a wrapper of the project is the same in every checkout.
  if (noun === 'program' || (kind.name === 'blocked' && /PROJECT_DIR|(?:^|[\s[])\.\w+\/\S+\.\w+/.test(line)))
    return 'repository';
  if (kind.name === 'program' && (/^(?:wrap|directory|step)$/.test(change) || /^\.|^\w+\//.test(value)))
    return /^(?:brew|apt|nvm|export|source ~)/.test(text) ? 'machine' : 'repository';
  // A tool that the project nowhere names is one person's.
  const tool = change === 'unwrap' ? value : shape.program;
  const isPersonal = shape.marks.includes('bare') && !purposeOf(subject) && !/^(?:git|gh|python3?|node)$/.test(tool);
  if (isPersonal && kind.name !== 'path' && !kind.isCommonplace && checkout.names(tool) === false) return 'machine';
  return /^(?:usage|other)$/.test(kind.name) && isViewer(speakerOf(line) ?? shape.program) ? 'machine' : kind.scope;
}
