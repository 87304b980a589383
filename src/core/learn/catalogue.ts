import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { ForgeError, compareText } from '../base';
import { holdsMask, type Project } from '../store';
import { withAnswers, type Reader } from './answers/overlay';
import { withHandwritten } from './cartographer/handwritten';
import { withConfirmations } from './confirmations';
import { applyDecisions } from './decisions';
import { isUnread } from './describe';
import { inheritIds } from './identity';
import { withImportedMarked } from './imported';
import { Lesson, LessonId, Suppressed } from './lesson';
import { readRecorded } from './recorded';
import { readShared } from './shared/read';
import { withShared } from './shared/twins';

const MINED = 'lessons/mined.jsonl';
const SUPPRESSED = 'lessons/suppressed.json';
/** A lesson's id can be one that it inherited, which mining alone would not find again. The last line for each counts. */
const IDS = 'lessons/ids.jsonl';
const NotedId = z.object({ mined: z.string(), id: LessonId, aliases: z.array(LessonId) });

/** Every lesson, those that the team shares in this checkout included, with what the person decided about it, best first. */
export function readLessons(project: Project, reader: Reader = 'person'): Lesson[] {
  const [own, shared] = [undecidedLessons(project, reader), readShared(project)];
  return rankLessons(applyDecisions(project, shared.length > 0 ? withShared(rankLessons(own), shared) : own));
}

/** Without the shared ones, for what is kept in the store: its worktrees may each have others. */
export function readOwnLessons(project: Project, reader: Reader = 'person'): Lesson[] {
  return rankLessons(applyDecisions(project, undecidedLessons(project, reader)));
}

function undecidedLessons(project: Project, reader: Reader): Lesson[] {
  const mined = withImportedMarked(project.store, withAnswers(project, readMinedLessons(project), reader));
  // An imported record gives way once its evidence is mined here.
  const recorded = readRecorded(project).filter(({ id, imported }) => !imported || !findLesson(mined, id));
  const stored = withConfirmations(project, [...mined, ...recorded]);
  return withHandwritten(project, stored);
}

export function findLesson(lessons: readonly Lesson[], id: string): Lesson | undefined {
  return lessons.find((lesson) => lesson.id === id) ?? lessons.find((lesson) => lesson.aliases.includes(id));
}

export function requireLesson(project: Project, id: string): Lesson {
  return requireAmong(readLessons(project), id);
}

export function requireAmong(lessons: readonly Lesson[], id: string): Lesson {
  const lesson = findLesson(lessons, id);
  if (lesson) return lesson;
  throw new ForgeError('not_found', 'Forge no longer holds this lesson. Its evidence may have been forgotten.');
}

/** Neither resolved nor dismissed. */
export function isOpen(lesson: Lesson): boolean {
  return lesson.status === 'active' || lesson.status === 'challenged';
}

export function isSure({ confidence }: Pick<Lesson, 'confidence'>): boolean {
  return confidence !== 'candidate';
}

/** Whether a lesson may be put in front of an agent. */
export function isAdvisable(lesson: Lesson): boolean {
  return isProposable(lesson) && !isUnread(lesson);
}

/** Whether a lesson may be proposed as a rule. The review is where a person sees a model's words. */
export function isProposable(lesson: Lesson): boolean {
  if (!isSure(lesson) || holdsMask(lesson.rule)) return false;
  return lesson.status === 'active' && (lesson.answered !== undefined || !isUnread(lesson));
}

/** Sure lessons, then candidates, then what is closed, each by score. */
export function rankLessons(lessons: readonly Lesson[]): Lesson[] {
  const statuses = Lesson.shape.status.options;
  const standing = (lesson: Lesson): number =>
    (isOpen(lesson) && isSure(lesson) ? 0 : statuses.length) + statuses.indexOf(lesson.status);
  return lessons.toSorted(
    (left, right) => standing(left) - standing(right) || right.score - left.score || compareText(left.id, right.id),
  );
}

export function hasMined(project: Project): boolean {
  return project.store.exists(MINED);
}

export function readSuppressed(project: Project): Suppressed[] {
  return project.store.tryReadJson(SUPPRESSED, z.array(Suppressed)) ?? [];
}

interface Saving {
  /** Stored lessons that were not mined again, and stay as they are. */
  kept?: readonly Lesson[];
  /** Another store's lessons, whose ids are to lead to these. */
  imported?: readonly Lesson[];
}

/** Replaces the mined lessons, keeping the ids that they had. The caller holds the scan lock. */
export function saveMined(
  project: Project,
  lessons: readonly Lesson[],
  suppressed: readonly Suppressed[] | undefined,
  { kept = [], imported = [] }: Saving = {},
): void {
  const { store } = project;
  const staying = new Set(kept);
  const earlier = readMinedLessons(project).filter((lesson) => !staying.has(lesson));
  const noted = new Map(store.readLines(IDS, NotedId).map((each) => [each.mined, each]));
  const mined = rankLessons(lessons);
  const named = inheritIds(mined, [...earlier, ...imported], noted);
  const notes = new Map(named.map(({ id, aliases }, index) => [mined[index]?.id ?? id, { id, aliases }]));
  store.appendLines(
    IDS,
    [...notes].flatMap(([own, { id, aliases }]) => {
      const before = noted.get(own) ?? { id: own, aliases: [] };
      return before.id === id && before.aliases.join() === aliases.join() ? [] : { mined: own, id, aliases };
    }),
  );
  const isSame = kept.length > 0 && isDeepStrictEqual(JSON.parse(JSON.stringify(named)), earlier);
  if (!isSame) store.writeLines(MINED, kept.length > 0 ? rankLessons([...kept, ...named]) : named);
  if (suppressed) store.writeJson(SUPPRESSED, suppressed);
}

/** As mining left them, without what people decided. */
export function readMinedLessons({ store }: Pick<Project, 'store'>): Lesson[] {
  return store.readOnce(MINED, () => store.readLines(MINED, Lesson));
}
