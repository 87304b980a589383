import { compareText, count, distinct, groupBy, inlineCode, shortHash, unique } from '../../base';
import { commandsOf, isEditing, onlyLooks, placeholdersFor, showCall, withPlaceholders, type Story } from '../../calls';
import type { Conversation } from '../../observe';
import type { Friction } from '../evidence';
import { eventRef } from '../refs';
import { kindOf, type Change, type Failure } from './failure';
import type { Examined } from './sequel';
import { storyOf } from './story';
import { describeChange } from './wording';

/** Failures of one command in a row that make a wedge, and identical calls that make a repeat. */
const WEDGE = 3;
const REPEAT = 3;
const MOST_FRICTIONS = 40;

/** The failures, wedges and repeats of a conversation, in time order. When there are too many, the most frequent stay. */
export function findFrictions(
  conversation: Conversation,
  threads: readonly Examined[][],
  failures: readonly Failure[],
): Friction[] {
  const real = countedFailures(failures);
  // One run of red-green work is one trouble, however many errors it went through.
  const byCause = groupBy(real, (failure) => (failure.kind === 'code' ? `code ${failure.subject}` : failure.key));
  const byRun = groupBy(
    real,
    (failure) => `${failure.subject} ${failure.paths[0] && failure.kind === 'edit' ? failure.paths[0] : ''}`,
  );
  return [
    ...[...byCause.values()].flatMap((group) => frictionOf(conversation, 'failure', group)),
    ...[...byRun.values()].flatMap(streaksOf).flatMap((streak) => frictionOf(conversation, 'wedge', streak)),
    ...threads.flatMap((thread) => repeatsOf(conversation, thread)),
  ]
    .sort((left, right) => right.count - left.count)
    .slice(0, MOST_FRICTIONS)
    .sort((left, right) => compareText(left.timestamp, right.timestamp));
}

/** One for each call that went wrong. A search that finds nothing did not, nor did a run whose complaint passing runs print too. */
export function countedFailures(failures: readonly Failure[]): Failure[] {
  const harmless = new Set(failures.flatMap(({ outcome, key }) => (outcome === 'passed' ? key : [])));
  return distinct(
    failures.filter(({ key }) => !harmless.has(key)),
    ({ id }) => id,
  ).filter((failure) => failure.kind !== 'harmless' && /failed|hidden/.test(failure.outcome));
}

function frictionOf(conversation: Conversation, kind: 'failure' | 'wedge', group: readonly Failure[]): Friction[] {
  const [first] = group;
  const last = group.at(-1);
  if (!first || !last) return [];
  const recovery = kind === 'wedge' ? last.recovery : group.findLast((each) => each.recovery)?.recovery;
  const change = recovery?.changes[0];
  const story = storyOf(group);
  const stuck =
    first.shape.program === 'edit' ? `Editing ${inlineCode(first.paths[0] ?? 'a file')}` : inlineCode(first.failing);
  return [
    {
      id: `${kind}-${shortHash(first.id, first.key)}`,
      kind,
      summary:
        kind === 'wedge' ? `${stuck} failed ${count(group.length, 'time')} in a row` : kindOf(group).problem(story),
      count: group.length,
      resolution: change && describeResolution(change, story, group.length),
      paths: unique(group.flatMap((each) => each.paths)).slice(0, 5),
      ref: eventRef(conversation.id, first.id),
      timestamp: first.at,
      excerpt: `${first.failing}\n${first.line}`,
      label: 'Failed',
    },
  ];
}

function describeResolution(change: Change, story: Story, failures: number): string {
  // After several failures, a pass of the same command follows from something that was not seen.
  if (change.kind === 'retry')
    return failures === 1 ? 'A second try' : `later work, after which ${inlineCode(story.subject)} passed`;
  if (change.kind === 'edit') return change.value ? `Edit ${inlineCode(change.value)}` : 'Edit the source';
  return story.subject === 'edit' && change.kind === 'reword' ? 'Match other text' : describeChange({ change }, story);
}

/** Runs of failures with no success of the same intent between them. */
function streaksOf(failures: readonly Failure[]): Failure[][] {
  const streaks: Failure[][] = [];
  for (const failure of failures) {
    const current = streaks.at(-1);
    const previous = current?.at(-1);
    const unbroken =
      previous && (previous.recovery ? previous.recovery.at >= failure.at : previous.failing === failure.failing);
    if (current && unbroken) current.push(failure);
    else streaks.push([failure]);
  }
  return streaks.filter((streak) => streak.length >= WEDGE);
}

/** The same call made again and again with nothing changed in between. Failing ones are wedges instead. */
function repeatsOf(conversation: Conversation, thread: readonly Examined[]): Friction[] {
  let edits = 0;
  const groups = groupBy(thread, ({ call, outcome, turn }) => {
    if (isEditing(call)) edits += 1;
    const counts = outcome === 'passed' && /^(?:shell|read|search|web)$/.test(call.action);
    return counts ? `${turn} ${edits} ${call.tool} ${call.input} ${call.paths.join()} ${call.args?.offset}` : undefined;
  });
  groups.delete(undefined);
  return [...groups.values()].flatMap((group): Friction[] => {
    const call = group[0]?.call;
    if (!call || group.length < REPEAT) return [];
    const commands = commandsOf(call);
    const shown = showCall(
      call,
      commands.find((each) => !onlyLooks(each)),
      conversation.root,
    );
    const general = withPlaceholders(shown, placeholdersFor(shown));
    return [
      {
        id: `repeat-${shortHash(call.id)}`,
        kind: 'repeat',
        summary: `${inlineCode(general)} ran ${count(group.length, 'time')} with no edit in between`,
        count: group.length,
        paths: call.paths.slice(0, 5),
        ref: eventRef(conversation.id, call.id),
        timestamp: call.at,
        excerpt: shown,
        label: 'Repeated',
      },
    ];
  });
}
