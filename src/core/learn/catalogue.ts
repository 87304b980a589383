import * as z from 'zod';
import { ForgeError, compareText } from '../base';
import { holdsMask, type Project } from '../store';
import { withHandwritten } from './cartographer/handwritten';
import { withConfirmations } from './confirmations';
import { applyDecisions } from './decisions';
import { inheritIds } from './identity';
import { Lesson, Suppressed } from './lesson';
import { readRecorded } from './recorded';

const MINED = 'lessons/mined.jsonl';
const SUPPRESSED = 'lessons/suppressed.json';

/** Every lesson with what people decided about it, best first. */
export function readLessons(project: Project): Lesson[] {
  const stored = withConfirmations(project, [...readMined(project), ...readRecorded(project)]);
  return rankLessons(applyDecisions(project, withHandwritten(project, stored)));
}

export function findLesson(lessons: readonly Lesson[], id: string): Lesson | undefined {
  return lessons.find((lesson) => lesson.id === id) ?? lessons.find((lesson) => lesson.aliases.includes(id));
}

export function requireLesson(project: Project, id: string): Lesson {
  const lesson = findLesson(readLessons(project), id);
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

/** Whether a lesson may be put in front of an agent, or proposed as a rule. */
export function isAdvisable(lesson: Lesson): boolean {
  if (!isSure(lesson) || holdsMask(lesson.rule)) return false;
  return lesson.status === 'active' && (lesson.recordedBy !== 'agent' || lesson.seen === true);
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

/** Replaces the mined lessons, keeping the ids that they had. The caller holds the scan lock. */
export function saveMined(project: Project, lessons: readonly Lesson[], suppressed: readonly Suppressed[]): void {
  const kept = inheritIds(rankLessons(lessons), readMined(project));
  project.store.writeIfChanged(MINED, kept.map((lesson) => `${JSON.stringify(lesson)}\n`).join(''));
  project.store.writeJson(SUPPRESSED, suppressed);
}

function readMined({ store }: Project): Lesson[] {
  return store.readOnce(MINED, () => store.readLines(MINED, Lesson));
}
