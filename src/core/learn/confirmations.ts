import * as z from 'zod';
import { ForgeError, byTime, groupBy, oneLine, unique } from '../base';
import { maskSecrets, type Project } from '../store';
import { lessonsById, type Identity } from './identity';
import { Lesson, LessonId } from './lesson';
import { landmineFrom } from './recorded';

const LOG = 'lessons/confirmations.jsonl';

/** The line that a person stands behind, with what it takes to tell it after mining has lost the lesson. */
const Line = Lesson.pick({ rule: true, kind: true, scope: true, agents: true, paths: true, riskyFix: true }).extend({
  /** They typed it. Otherwise it is Forge's, as it read when they confirmed it. */
  reworded: z.boolean(),
  /** A command without a terminal confirmed it, so nobody may have read it. */
  byScript: z.boolean().optional(),
});

/** It replaces what was said earlier under its id or its aliases. Without a `line` it takes that back. */
const Entry = z.object({
  lessonId: LessonId,
  aliases: z.array(LessonId),
  line: Line.nullable(),
  at: z.string(),
  imported: z.boolean().optional(),
});
type Entry = z.infer<typeof Entry>;
type Standing = Entry & { line: z.infer<typeof Line> };

/** Its rule only states a problem, so there is nothing to confirm until a person says what to do. */
export function lacksRule({ kind, source, fix, confidence }: Omit<Lesson, 'sightings'>): boolean {
  // A revert needs no fix, since its rule is not to repeat the change.
  return confidence === 'candidate' && kind === 'landmine' && source !== 'git' && fix === null;
}

/** Makes a lesson sure, in the words that a person `typed` or else as it reads now. The caller holds the store's lock. */
export function recordConfirmation(project: Project, lesson: Lesson, typed?: string, byScript?: true): void {
  if (lesson.shared)
    throw new ForgeError('refused', `The team shares this lesson. Edit ${lesson.shared.files[0]} to change its words.`);
  const rule = typed === undefined ? lesson.rule : oneLine(maskSecrets(typed));
  if (rule === '' || (typed === undefined && lacksRule(lesson))) {
    throw new ForgeError('wrong_call', 'Say in one line what an agent should do.');
  }
  const { kind, scope, agents, paths, riskyFix } = lesson;
  const reworded = rule !== lesson.rule || lesson.confirmed?.reworded === true;
  append(project, lesson, { rule, kind, scope, agents, paths, riskyFix, reworded, byScript });
}

/** Leaves the lesson to its evidence again. The caller holds the store's lock. */
export function recordTakingBack(project: Project, lesson: Identity): void {
  append(project, lesson, null);
}

/** Whether a person ever confirmed it, also if they took that back. */
export function wasEverConfirmed(project: Project, lesson: Identity): boolean {
  return entriesOf(project, lesson).length > 0;
}

/** The lines that a person typed for a lesson and that are not its rule now, newest first. */
export function earlierWordings(project: Project, lesson: Lesson): string[] {
  const typed = entriesOf(project, lesson).flatMap(({ line }) => (line?.reworded ? line.rule : []));
  return unique(typed.reverse()).filter((rule) => rule !== lesson.rule);
}

/** Gives confirmed lessons their lines. A line whose lesson is no longer mined stands as a lesson of its own. */
export function withConfirmations(project: Project, lessons: readonly Lesson[]): readonly Lesson[] {
  const standing = standingEntries(project);
  if (standing.length === 0) return lessons;
  const byId = lessonsById(lessons);
  const byLesson = groupBy(standing, ({ lessonId, aliases }) =>
    [lessonId, ...aliases].map((id) => byId.get(id)).find(Boolean),
  );
  const mined = lessons.map((lesson): Lesson => {
    // Of lessons that were merged, one in the person's own words outranks one that they only agreed to.
    const entries = byLesson.get(lesson) ?? [];
    const entry = entries.findLast(({ line }) => line.reworded) ?? entries.at(-1);
    if (!entry) return lesson;
    const { rule, reworded, riskyFix, byScript } = entry.line;
    return {
      ...lesson,
      confidence: 'sure',
      doubt: undefined,
      rule,
      riskyFix: lesson.riskyFix ?? riskyFix,
      confirmed: { at: entry.at, reworded, mined: lesson.rule, ...(byScript && { byScript }) },
      imported: entry.imported ?? (reworded ? undefined : lesson.imported),
    };
  });
  return [...mined, ...(byLesson.get(undefined) ?? []).map(standAlone)];
}

function standAlone({ lessonId, aliases, at, imported, line: { reworded, byScript, ...line } }: Standing): Lesson {
  const evidence = [{ ref: `store:${LOG}`, timestamp: at, excerpt: line.rule, label: 'Confirmed' }];
  const note = landmineFrom({ title: line.rule, recordedBy: 'person', evidence }, at);
  return {
    ...note,
    ...line,
    id: lessonId,
    aliases,
    confirmed: { at, reworded, ...(byScript && { byScript }) },
    ...(imported && { imported }),
  };
}

function standingEntries({ store }: Project): Standing[] {
  let standing: Standing[] = [];
  for (const { line, ...entry } of byTime(store.readLines(LOG, Entry))) {
    standing = standing.filter((earlier) => !concerns(earlier, { id: entry.lessonId, aliases: entry.aliases }));
    if (line) standing.push({ ...entry, line });
  }
  return standing;
}

function entriesOf({ store }: Project, lesson: Identity): Entry[] {
  return byTime(store.readLines(LOG, Entry)).filter((entry) => concerns(entry, lesson));
}

function concerns(entry: Entry, { id, aliases }: Identity): boolean {
  return [entry.lessonId, ...entry.aliases].some((each) => each === id || aliases.includes(each));
}

function append(project: Project, { id, aliases }: Identity, line: Entry['line']): void {
  const [now, last = ''] = [project.now().toISOString(), entriesOf(project, { id, aliases }).at(-1)?.at];
  project.store.appendLines(LOG, [{ lessonId: id, aliases, line, at: last > now ? last : now } satisfies Entry]);
}
