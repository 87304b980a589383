import { clip, groupBy, inlineCode, splitSpans, sum } from '../../base';
import { eventRef, frictionsOf, type Clues, type Friction, type Lesson } from '../../learn';
import type { EpisodeFriction } from './account';
import { matters } from './reading';
import type { WorkCall } from './work';

const MAX_ROADBLOCKS = 8;
const MAX_REPEATS = 5;
/** Fewer than these are the ordinary rhythm of editing and checking. */
const LEAST = { checkRuns: 4, returns: 3, reads: 4 };
const GRAVITY = { wedge: 4, revert: 4, rejection: 3, correction: 3, failure: 1, repeat: 0 };

/** What stood in a conversation's way. `met` are the recurring lessons that were sighted in the episode. */
export function findRoadblocks(clues: Clues, met: readonly Lesson[], work: readonly WorkCall[]): EpisodeFriction[] {
  const { id } = clues.conversation;
  const sighted = new Map(
    met.flatMap((lesson) =>
      lesson.kind === 'workflow'
        ? []
        : lesson.sightings.map((each) => [eventRef(each.conversationId, each.eventId), lesson] as const),
    ),
  );
  const skillAt = (at: string): string | undefined =>
    clues.skills.spans.findLast((span) => span.kind === 'skill' && span.at <= at && at <= span.until)?.name;
  const frictions = frictionsOf(clues);
  const wasteOf = (lesson: Lesson | undefined): number | undefined =>
    sum(lesson?.sightings.flatMap((each) => (each.conversationId === id ? each.wastedCalls : [])) ?? []) || undefined;
  const laterPass = (ref: string, { working }: Pick<Lesson, 'working'> = {}): string | undefined => {
    const at = work.findIndex((act) => act.ref === ref);
    // Some fixes can be told from unrelated work only by comparing conversations, which the lesson has done.
    if (working && work.slice(at + 1).some(({ call, failed }) => !failed && call.input.includes(working))) {
      return inlineCode(working);
    }
    const name = work[at]?.runs.find(({ failed }) => failed)?.name;
    const passed = work.slice(at + 1).some(({ runs }) => runs.some((run) => run.name === name && !run.failed));
    return name && passed ? `later work, after which ${inlineCode(name)} passed` : undefined;
  };
  const seen = frictions.flatMap(({ kind, summary, count, resolution, ref, timestamp }): EpisodeFriction[] => {
    if (
      kind === 'repeat' ||
      (kind === 'failure' &&
        frictions.some((other) => other.kind === 'wedge' && other.ref === ref && other.count >= count))
    )
      return [];
    const lesson = sighted.get(ref);
    // In one conversation, what came before a pass cannot be told from what caused it. Code fails until it is edited.
    const isCure = work.find((act) => act.ref === ref)?.cause?.kind !== 'code' || resolution?.startsWith('Edit `');
    const label = shorten(lesson?.title ?? summary.replace(/ \d+ times in a row$/, ' repeatedly'));
    return [
      {
        kind,
        label,
        text: summary,
        count,
        resolution: (isCure && resolution) || laterPass(ref, lesson),
        wastedCalls: wasteOf(lesson),
        ref,
        lessonId: lesson?.id,
        skill: skillAt(timestamp),
      },
    ];
  });
  // A lesson can be sighted in a call whose friction goes by another cause, or in a remark that corrected nothing.
  const unseen = met.flatMap((lesson): EpisodeFriction[] => {
    const sightings = lesson.sightings.filter(({ conversationId }) => conversationId === id);
    const [first] = sightings;
    if (!first || lesson.kind !== 'landmine' || seen.some(({ lessonId }) => lessonId === lesson.id)) return [];

    const ref = eventRef(id, first.eventId);
    return [
      {
        kind: 'failure',
        label: shorten(lesson.title),
        text: lesson.title,
        count: sightings.length,
        ref,
        resolution: laterPass(ref, lesson),
        wastedCalls: wasteOf(lesson),
        lessonId: lesson.id,
        skill: skillAt(first.at),
      },
    ];
  });
  return joinAlike([...seen, ...unseen], ({ text }) => text);
}

/** The worst roadblocks of one or several conversations, worst first. A provider's limit is never left out. */
export function worstRoadblocks(
  found: readonly EpisodeFriction[][],
  limits: readonly EpisodeFriction[],
): EpisodeFriction[] {
  // What it cost here counts, and not how well it is known from elsewhere.
  const weight = (each: EpisodeFriction): number => {
    const { kind = 'repeat', lessonId, count, wastedCalls = count } = each;
    return (matters(each) ? 10 + GRAVITY[kind] : 0) + Math.min(wastedCalls, 12) / 4 + (lessonId ? 0.1 : 0);
  };
  const worstFirst = (list: readonly EpisodeFriction[]): EpisodeFriction[] =>
    list.toSorted((left, right) => weight(right) - weight(left));
  // One cause is worded a little differently from one conversation to the next.
  const joined = found.length > 1 ? joinAlike(found.flat(), ({ kind, label }) => `${kind} ${label}`) : found.flat();
  return worstFirst([...worstFirst(joined).slice(0, MAX_ROADBLOCKS - limits.length), ...limits]);
}

function joinAlike(frictions: readonly EpisodeFriction[], keyOf: (each: EpisodeFriction) => string): EpisodeFriction[] {
  return [...groupBy(frictions, keyOf).values()].flatMap((group) => {
    const [first] = group;
    if (!first) return [];
    const count = sum(group.map((each) => each.count));
    return {
      ...first,
      // A text may hold the count of its own conversation.
      text: group.every(({ text }) => text === first.text) ? first.text : first.label,
      count,
      wastedCalls: Math.max(...group.map(({ wastedCalls = 0 }) => wastedCalls), count),
      resolution: group.find(({ resolution }) => resolution)?.resolution,
    };
  });
}

/** What was done over and over, most often first: checks, returns to a file after a check, reads and identical calls. */
export function findRepeats(work: readonly WorkCall[], frictions: readonly Friction[]): EpisodeFriction[] {
  const over = (
    least: number,
    keyed: [key: string, act: WorkCall][],
    word: (name: string, acts: WorkCall[]) => [label: string, text: string],
  ): EpisodeFriction[] =>
    [...groupBy(keyed, ([key]) => key)].flatMap(([key, group]) => {
      const acts = group.map(([, act]) => act);
      const [label, text] = word(inlineCode(key), acts);
      return acts[0] && acts.length >= least ? { label, text, count: acts.length, ref: acts[0].ref } : [];
    });
  // Several edits in a row are one piece of writing. A file is reworked when it is edited again after a check.
  const open = new Set<string>();
  const returns = work.flatMap((act) => {
    if (act.checks.length > 0) open.clear();
    return act.edited
      .filter((path) => !open.has(path) && open.add(path))
      .map((path): [string, WorkCall] => [path, act]);
  });
  const reads = work.flatMap((act) =>
    act.call.action === 'read' && !act.failed ? act.call.paths.map((path): [string, WorkCall] => [path, act]) : [],
  );
  const runs = work.flatMap((act) =>
    [...new Set(act.checks.map(({ name }) => name))].map((name): [string, WorkCall] => [name, act]),
  );
  const counted = [
    ...over(LEAST.checkRuns, runs, (name, acts) => {
      const failures = acts.filter(({ checks }) =>
        checks.some((check) => check.failed && inlineCode(check.name) === name),
      ).length;
      return [`Rerunning ${name}`, `Ran ${name} ${acts.length} times${failures > 0 ? `, and ${failures} failed` : ''}`];
    }),
    ...over(LEAST.returns, returns, (name, acts) => [
      `Reworking ${name}`,
      `Edited ${name} in ${acts.length} separate rounds`,
    ]),
    ...over(LEAST.reads, reads, (name, acts) => [`Rereading ${name}`, `Read ${name} ${acts.length} times`]),
  ];
  const identical = frictions
    .filter(
      ({ kind, ref, paths }) =>
        kind === 'repeat' &&
        !counted.some((each) => each.ref === ref || each.label === `Rereading ${inlineCode(paths[0] ?? '')}`),
    )
    .map(({ summary, excerpt, count, ref }) => ({
      label: `Repeating ${inlineCode(clip(excerpt, 60))}`,
      text: summary,
      count,
      ref,
    }));
  return [...counted, ...joinAlike(identical, ({ label }) => label)]
    .sort((left, right) => right.count - left.count)
    .slice(0, MAX_REPEATS);
}

/** Cuts text to the length of a label without leaving a code span open. */
function shorten(text: string, limit = 110): string {
  let room = limit;
  return splitSpans(text)
    .map((span) => {
      const kept = room > 0 ? clip(span.text, Math.max(room, 12)) : '';
      room -= span.text.length;
      return span.code && kept ? inlineCode(kept) : kept;
    })
    .join('');
}
