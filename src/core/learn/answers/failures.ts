// The failures that a dossier shows: Forge's landmines, the groups that it set aside, and those that it never formed.
import { compareText, count, groupBy, rememberFor, shortHash, unique } from '../../base';
import { isEveryday, isViewer, kindNamed } from '../../calls';
import type { FailureClues } from '../landmines/clues';
import { latestOfEach, weightOf } from '../landmines/facts';
import { conversationsIn, kindOf, typicalOf, type Occurrence } from '../landmines/failure';
import { groupFailures } from '../landmines/groups';
import { OWN_TOOL } from '../landmines/judge';
import type { Found, Lesson } from '../lesson';
import { newestOf } from '../recurrence';
import { eventRef } from '../refs';
import { exampleOf, type ExampleLine } from './example';
import { joined, standingOf, type Block, type Exhibit, type Material } from './exhibit';

interface Group {
  failures: Occurrence[];
  lesson?: Lesson;
  /** Why Forge made no lesson of it. */
  aside?: keyof typeof ASIDE;
}

/** What each says in the dossier, and how much of its conversations' weight a group keeps. */
const ASIDE = {
  noise: ['set aside', 0.7],
  everyday: ['set aside', 0.35],
  printed: ['printed by runs that pass', 0.2],
  unlike: ['one program, unlike errors', 0.35],
} as const;

/** Unlike failures of one program say something only when there are this many. */
const LEAST_UNLIKE = 3;
/** A group is asked about again once this share of its conversations is new. */
const NEW_SHARE = 1 / 3;

/** Best first. Conversations are only opened for the blocks that are rendered. */
export function failureBlocks(clues: readonly Found<FailureClues>[], material: Material): Block[] {
  const { only, shown, isSettled } = material;
  const newest = newestOf(clues);
  const isNew = ({ failures }: Group): boolean =>
    conversationsIn(failures.filter((each) => !shown.has(markOf(each)))) >= conversationsIn(failures) * NEW_SHARE;
  const ranked = groupsOf(clues, material.lessons)
    .filter((group) => (only ? group.lesson === only : !(group.lesson && isSettled(group.lesson)) && isNew(group)))
    .map((group) => ({
      group,
      merit: weightOf(group.failures, newest) * (group.aside ? ASIDE[group.aside][1] : 1),
    }))
    .sort((left, right) => right.merit - left.merit);
  return ranked.map(({ group }) => ({
    marks: unique(group.failures.map(markOf)),
    render: (next) => render(group, next('F'), material),
  }));
}

/** Every failure that mining looked at, by the key of its cause. */
export const failuresByCause = rememberFor((clues: readonly Found<FailureClues>[]): Map<string, Occurrence[]> => {
  const { groups, printed, lone } = groupFailures(clues);
  return groupBy([...groups.flat(), ...printed.flat(), ...lone], ({ key }) => key);
});

/** The failures that a lesson stands for. */
export function failuresOf(lesson: Lesson, clues: readonly Found<FailureClues>[]): Occurrence[] {
  const { groups, printed } = groupFailures(clues);
  const [commonest, ...others] = lesson.trigger?.causes ?? [];
  if (commonest === undefined) return [];
  if (lesson.answered) return [commonest, ...others].flatMap((key) => failuresByCause(clues).get(key) ?? []);
  return [...groups, ...printed].find((group) => group.some(({ key }) => key === commonest)) ?? [];
}

function groupsOf(clues: readonly Found<FailureClues>[], lessons: readonly Lesson[]): Group[] {
  const { groups, printed, lone } = groupFailures(clues);
  const ofLessons = lessons
    .filter(({ kind, source }) => kind === 'landmine' && source === 'transcript')
    .map((lesson) => ({ lesson, failures: failuresOf(lesson, clues) }));
  const taken = new Set(ofLessons.flatMap(({ failures }) => failures));
  const free = (group: readonly Occurrence[]): Occurrence[] =>
    group.filter((each) => !taken.has(each) && kindNamed(each.kind).fault !== 'none');
  const odd = free(lone).filter(
    ({ kind, outcome, shape, subject }) =>
      (kind === 'lint' || kindNamed(kind).fault !== 'source') &&
      outcome !== 'suspect' &&
      !isViewer(shape.program) &&
      !OWN_TOOL.test(subject),
  );
  const all: Group[] = [
    ...ofLessons,
    ...groups.map(free).map((failures) => ({ failures, aside: isRoutine(failures) ? 'everyday' : 'noise' }) as const),
    ...printed.map(free).map((failures) => ({ failures, aside: 'printed' }) as const),
    ...[...groupBy(odd, ({ kind, noun, shape }) => (kind === 'lint' ? `${kind} ${noun}` : shape.program)).values()]
      .filter((failures) => conversationsIn(failures) >= LEAST_UNLIKE)
      .map((failures) => ({ failures, aside: 'unlike' }) as const),
  ];
  return all
    .filter(({ failures, lesson }) => conversationsIn(failures) >= (lesson ? 1 : leastFor(failures)))
    .map((group) => ({ ...group, failures: group.failures.toSorted((left, right) => compareText(left.at, right.at)) }));
}

/** Any piece of work breaks the same test in two conversations. */
function leastFor(failures: readonly Occurrence[]): number {
  return failures.length > 0 && kindOf(failures).fault !== 'source' && !isRoutine(failures) ? 2 : 3;
}

/** What every project meets in the course of its work. */
function isRoutine(failures: readonly Occurrence[]): boolean {
  if (failures.length === 0) return true;
  const { noun, line } = typicalOf(failures);
  return kindOf(failures).isCommonplace === true || noun === 'run' || isEveryday(line);
}

function render({ failures, lesson, aside }: Group, id: string, { load, only }: Material): ReturnType<Block['render']> {
  const conversations = conversationsIn(failures);
  const variants = [...groupBy(failures, ({ key }) => key).values()].sort(
    (left, right) => conversationsIn(right) - conversationsIn(left),
  );
  const wanted = only ? 8 : examplesFor(conversations, lesson, aside);
  // A rare variant is shown only when the common ones leave much unexplained.
  const parts = variants
    .filter(
      (variant, rank) =>
        rank === 0 || conversationsIn(variant) > 1 || conversationsIn(variants[0] ?? []) * 2 <= conversations,
    )
    .slice(0, wanted)
    .map((variant, rank, all) => {
      const examples = telling(variant, rank === 0 ? wanted - all.length + 1 : 1).map((failure) => ({
        ref: eventRef(failure.conversationId, failure.id),
        lines: exampleOf(failure, load(failure.conversationId)),
      }));
      return { variant, examples, exhibit: exhibitOf(variant, examples) };
    });
  const { label, draft } = lesson ? standingOf(lesson) : { label: ASIDE[aside ?? 'noise'][0], draft: undefined };
  const rest = variants.filter((variant) => !parts.some((part) => part.variant === variant));
  const whole = joined([...parts.map(({ exhibit }) => exhibit), ...rest.map((variant) => exhibitOf(variant, []))]);
  const isSplit = variants.length > 1;
  const lines = parts.flatMap(({ variant, examples }, index) => [
    ...(isSplit ? [` ${id}.${index + 1} (${conversationsIn(variant)})`] : []),
    ...withoutRepeats(examples.flatMap((example) => example.lines)).map(({ label, text }) => `  ${label}: ${text}`),
  ]);
  const unshown = rest.length > 0 ? [` and ${count(rest.length, 'other message')}`] : [];
  const head = [`${id} (${count(conversations, 'conversation')}; ${label})`, ...(draft ? [` Draft: ${draft}`] : [])];
  const ofParts = isSplit ? parts.map(({ exhibit }, index) => [`${id}.${index + 1}`, exhibit]) : [];
  return {
    text: [...head, ...lines, ...unshown].join('\n'),
    exhibits: { [id]: { ...whole, lessonId: lesson?.id }, ...Object.fromEntries(ofParts) },
  };
}

/** Most go to what recurs and is still in doubt. */
function examplesFor(conversations: number, lesson: Lesson | undefined, aside: Group['aside']): number {
  if (aside === 'unlike') return 3;
  if (conversations < 3 || aside === 'printed' || aside === 'everyday') return 1;
  return 2 + Number(conversations > 4) + Number(lesson !== undefined && conversations > 9);
}

/** From different conversations, the newest first of those in which a way out was found. */
function telling(variant: readonly Occurrence[], limit: number): Occurrence[] {
  const worth = ({ recovery }: Occurrence): number =>
    recovery ? 1 + Number(recovery.changes.some(({ kind }) => kind !== 'retry' && kind !== 'reword')) : 0;
  return latestOfEach(
    variant.toSorted((left, right) => worth(left) - worth(right)),
    limit,
  );
}

function exhibitOf(variant: readonly Occurrence[], examples: { ref: string; lines: ExampleLine[] }[]): Exhibit {
  const { key, conversationId, id } = typicalOf(variant);
  const lines = examples.flatMap((example) => example.lines);
  const textOf = (isPrinted?: boolean): string =>
    lines.flatMap((line) => (line.isPrinted === isPrinted ? line.text : [])).join('\n');
  return {
    causes: [{ key, ref: examples[0]?.ref ?? eventRef(conversationId, id) }],
    said: [],
    done: textOf(undefined),
    printed: textOf(true),
    refs: examples.map(({ ref }) => ref),
  };
}

/** The same error under a second example says nothing more. */
function withoutRepeats(lines: readonly ExampleLine[]): ExampleLine[] {
  const opening = ({ text }: ExampleLine): string => text.slice(0, 70);
  return lines.filter(
    (line, index) => line.label !== 'Error' || lines.findIndex((other) => opening(other) === opening(line)) === index,
  );
}

function markOf({ key, conversationId }: Occurrence): string {
  return shortHash(key, conversationId).slice(0, 8);
}
