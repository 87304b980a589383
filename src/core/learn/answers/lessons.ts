// Turns the items of answers into lessons, with Forge's own counts of the evidence as it is today.
import type { Answered, Finding } from '../../analyst';
import { compareText, count, groupBy, shortHash, unique } from '../../base';
import { findLesson, isSure } from '../catalogue';
import { failuresIn, partOf, type Clues } from '../clues';
import { factsOf } from '../landmines/facts';
import { typicalOf, type Occurrence } from '../landmines/failure';
import { patternIn } from '../landmines/judge';
import type { Lesson } from '../lesson';
import { newestOf, recencyCounter, recurrenceOf, type Occasion } from '../recurrence';
import { eventRef, parseRef } from '../refs';
import type { Passed } from './check';
import { failuresByCause, failuresOf } from './failures';
import type { Verdict, Wording } from './verdict';

const SHOWN = 5;
const SLIGHT = 0.6;
const RARE = 'It was asked for too seldom for a line that every conversation loads.';
/** One conversation is an incident. */
const LEAST_CONVERSATIONS = 2;

/** A lesson for each item whose evidence is still there, oldest first. Its aliases are the lessons that it replaces. */
export function answeredLessons(
  items: readonly Answered<Verdict>[],
  clues: readonly Clues[],
  mined: readonly Lesson[],
): Lesson[] {
  const made: Lesson[] = [];
  for (const { id: itemId, at, value, answer } of items) {
    const answered = { answerId: answer.id, itemId, by: answer.by, at, seen: false };
    const known = [...made.toReversed(), ...mined];
    if (value.verdict === 'dismissed') {
      const lesson = findLesson(known, value.id);
      if (lesson) made.push({ ...lesson, status: 'dismissed', statusReason: value.reason, answered });
      continue;
    }
    const lesson = lessonOf(value, clues, mined);
    if (!lesson) continue;
    // A group that has become a lesson since then is the same lesson.
    const replaced = mined.filter(
      (other) => isNamedBy(lesson, other) || (isCovered(other, [lesson]) && !isClaimed(other, items)),
    );
    const aliases = unique([...lesson.aliases, ...replaced.flatMap((other) => [other.id, ...other.aliases])]);
    // Forge's own words for a sure lesson need nobody's reading.
    const seen = replaced.some((other) => isSure(other) && other.rule === lesson.rule && other.title === lesson.title);
    made.push({
      ...lesson,
      aliases: aliases.filter((id) => id !== lesson.id),
      answered: { ...answered, seen },
      imported: answer.imported,
    });
  }
  return made;
}

/** Gives each of today's lessons that a reply covers to the item with most of its evidence, whose id it becomes. */
export function findingsOf(
  passed: readonly Passed[],
  clues: readonly Clues[],
  lessons: readonly Lesson[],
): (Finding & { value: Wording })[] {
  const drafts = passed.map(({ wording, refs }) => {
    const id = `${wording.verdict === 'landmine' ? 'mine' : 'correction'}-${shortHash(wording.rule, ...refs)}`;
    return { wording, refs, id, lesson: lessonOf({ ...wording, id, aliases: [] }, clues, lessons) };
  });
  const made = drafts.flatMap(({ lesson }) => lesson ?? []);
  const heirs = groupBy(lessons, (old) => {
    const share = ({ lesson, wording }: (typeof drafts)[number]): number =>
      Number(wording.follows.includes(old.id)) + shareOf(old, lesson ? [lesson] : []);
    const [best] = drafts.toSorted((left, right) => share(right) - share(left));
    return best && (share(best) > 1 || isCovered(old, made)) ? best : undefined;
  });
  return drafts.map((draft) => {
    const { wording, refs, lesson } = draft;
    const replaced = heirs.get(draft) ?? [];
    const [id = draft.id, ...aliases] = unique(replaced.flatMap((old) => [old.id, ...old.aliases]));
    const isPart =
      lesson !== undefined && lessons.some((old) => old.kind === 'landmine' && shareOf(lesson, [old]) > 0.5);
    return {
      change: describeChange(wording, replaced, isPart),
      text: wording.rule,
      before: replaced.map(({ rule }) => rule).filter((rule) => rule !== wording.rule),
      refs,
      value: { ...wording, id, aliases },
    };
  });
}

function describeChange(
  { rule, verdict, follows }: Passed['wording'],
  [old, ...others]: Lesson[],
  isPart: boolean,
): string {
  if (!old) return verdict === 'correction' ? 'New preference' : isPart ? 'Split off' : 'New landmine';
  if (others.length > 0) return 'Merged';
  if (verdict === 'landmine' && follows.length === 0) return 'Narrowed';
  return old.rule === rule ? 'Confirmed' : old.fix === null ? 'Cure found' : 'Reworded';
}

function lessonOf(wording: Wording, clues: readonly Clues[], others: readonly Lesson[]): Lesson | undefined {
  const { id, aliases, verdict: kind, title, rule, scope, worked } = wording;
  const followed = unique(wording.follows.flatMap((each) => findLesson(others, each) ?? []));
  const facts =
    kind === 'landmine' ? landmineFacts(wording, clues, followed) : correctionFacts(wording, clues, followed);
  if (!facts) return undefined;
  const over = followed.length > 0 && followed.every(({ status }) => status === 'challenged') ? followed[0] : undefined;
  const pattern = patternIn({ conversations: clues.length });
  // What the model itself finds slight has to recur as often as the miner demands.
  const least = kind === 'landmine' && wording.isSlight ? pattern : LEAST_CONVERSATIONS;
  const doubt =
    facts.occurrences < least ? `It came up in only ${count(facts.occurrences, 'conversation')}.` : wording.doubt;
  const isRare = kind === 'correction' && facts.occurrences < pattern;
  // The miner has read the whole of the instruction files, and the model only some lines.
  const unproposed = wording.unproposed ?? followed.find(isSure)?.unproposed ?? (isRare ? RARE : undefined);
  const same = followed.find((lesson) => lesson.rule === rule);
  return {
    ...{
      id,
      aliases,
      kind,
      source: 'transcript',
      status: over ? 'challenged' : 'active',
      statusReason: over?.statusReason,
    },
    ...(doubt ? { confidence: 'candidate', doubt } : { confidence: 'sure' }),
    ...{ unproposed, title, rule, scope, ...facts },
    score: Number((facts.score * (wording.isSlight ? SLIGHT : 1)).toFixed(2)),
    ...(same
      ? { fix: same.fix, working: same.working, fixRecord: same.fixRecord }
      : { fix: rule, working: worked[0]?.excerpt ?? followed.find(isSure)?.working }),
  };
}

type Facts = Omit<Lesson, keyof Wording | 'kind' | 'source' | 'status' | 'confidence' | 'fix'>;

function landmineFacts(
  { causes, worked }: Wording,
  clues: readonly Clues[],
  followed: readonly Lesson[],
): Facts | undefined {
  const failures = failuresIn(clues);
  const byCause = failuresByCause(failures);
  const keyAt = (ref: string): string =>
    [...byCause].find(([, same]) => same.some(({ conversationId, id }) => eventRef(conversationId, id) === ref))?.[0] ??
    '';
  const group: Occurrence[] = unique([
    ...causes.flatMap(({ key, ref }) => byCause.get(key) ?? byCause.get(keyAt(ref)) ?? []),
    ...followed.flatMap((lesson) => failuresOf(lesson, failures)),
  ]).sort((left, right) => compareText(left.at, right.at));
  if (group.length === 0) return undefined;
  // Only a cure that Forge was sure of says which calls are about to go wrong.
  const proven = followed.filter(isSure);
  const facts = factsOf(group, newestOf(failures), {
    attempts: proven.flatMap(({ trigger }) => trigger?.attempts ?? []),
  });
  const { failing, error } = followed[0] ?? { failing: typicalOf(group).failing, error: typicalOf(group).line };
  const evidence = [...(proven[0] ?? facts).evidence, ...worked];
  const [cure, task] = [proven[0]?.cure, followed.find((lesson) => lesson.task)?.task];
  return {
    ...facts,
    failing,
    error,
    cure,
    task,
    evidence: [...new Map(evidence.map((each) => [each.ref, each])).values()],
  };
}

function correctionFacts({ said }: Wording, clues: readonly Clues[], followed: readonly Lesson[]): Facts | undefined {
  const conversations = new Map(clues.map(({ conversation }) => [conversation.id, conversation]));
  const occasionAt = (ref: string, at: string): Occasion[] => {
    const place = parseRef(ref);
    const conversation = place.kind === 'conversation' && conversations.get(place.conversationId);
    return conversation ? [{ conversation, eventId: place.eventId ?? '', at }] : [];
  };
  // A candidate holds all that was said on its subject, which is not all the same wish.
  const repeated = followed.filter(isSure).flatMap(({ sightings }) => sightings);
  const times = new Map([
    ...repeated.map(({ conversationId, eventId, at }) => [eventRef(conversationId, eventId), at] as const),
    ...said.map(({ ref, timestamp }) => [ref, timestamp] as const),
  ]);
  const occasions = [...times].flatMap(([ref, at]) => occasionAt(ref, at));
  if (occasions.length === 0) return undefined;
  const wordings = groupBy(
    said.filter(({ ref }) => occasionAt(ref, '').length > 0),
    ({ excerpt }) => excerpt,
  );
  const evidence = [...wordings.values()].flatMap((same) => same.slice(-1)).slice(0, SHOWN);
  return {
    ...recurrenceOf(occasions),
    failing: null,
    error: null,
    score: Number(recencyCounter(partOf(clues, 'corrections'))(occasions).toFixed(2)),
    paths: unique(followed.flatMap(({ paths }) => paths)),
    evidence,
    phrases: evidence.map(({ excerpt }) => excerpt),
  };
}

function isNamedBy({ id, aliases }: Pick<Lesson, 'id' | 'aliases'>, other: Lesson): boolean {
  return [id, ...aliases].some((each) => findLesson([other], each));
}

function isClaimed(lesson: Lesson, items: readonly Answered<Verdict>[]): boolean {
  return items.some(({ value }) => isNamedBy({ aliases: [], ...value }, lesson));
}

function isCovered(lesson: Lesson, by: readonly Lesson[]): boolean {
  return shareOf(lesson, by) > 0.5;
}

/** How much of a lesson's evidence other lessons hold. One call can have two causes, and one prompt two wishes. */
function shareOf(lesson: Lesson, others: readonly Lesson[]): number {
  const kin = others.filter(({ kind }) => kind === lesson.kind);
  if (lesson.source !== 'transcript' || lesson.sightings.length === 0) return 0;
  if (lesson.kind === 'correction') {
    const isHeld = ({ ref, excerpt }: Lesson['evidence'][number]): boolean =>
      kin.some(
        ({ sightings, phrases = [] }) =>
          sightings.some((each) => eventRef(each.conversationId, each.eventId) === ref) &&
          phrases.some((phrase) => phrase.includes(excerpt.slice(0, 40))),
      );
    return lesson.evidence.filter(isHeld).length / lesson.evidence.length;
  }
  const related = kin.filter(({ trigger }) => trigger?.causes.some((key) => lesson.trigger?.causes.includes(key)));
  const held = new Set(related.flatMap(({ sightings }) => sightings.map(({ eventId }) => eventId)));
  return lesson.sightings.filter(({ eventId }) => held.has(eventId)).length / lesson.sightings.length;
}
