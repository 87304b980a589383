import * as z from 'zod';
import type { Project } from '../project/project';
import { holdsMask } from '../store/redact';
import { compareText } from '../text/format';
import { withHandwritten } from './cartographer/handwritten';
import { applyDecisions } from './decisions';
import { inheritIds } from './identity';
import { Lesson, Suppressed } from './lesson';
import { readRecorded } from './recorded';

const MINED = 'lessons/mined.jsonl';
const SUPPRESSED = 'lessons/suppressed.json';

/** Every lesson with what people decided about it, best first. */
export function readLessons(project: Project): Lesson[] {
  const stored = [...readMined(project), ...readRecorded(project)];
  return rankLessons(applyDecisions(project, withHandwritten(project, stored)));
}

export function findLesson(lessons: readonly Lesson[], id: string): Lesson | undefined {
  return lessons.find((lesson) => lesson.id === id) ?? lessons.find((lesson) => lesson.aliases.includes(id));
}

/** Neither resolved nor dismissed. */
export function isOpen(lesson: Lesson): boolean {
  return lesson.status === 'active' || lesson.status === 'challenged';
}

/** Whether a lesson may be put in front of an agent, or proposed as a rule. */
export function isAdvisable(lesson: Lesson): boolean {
  if (lesson.confidence === 'candidate' || holdsMask(lesson.rule)) return false;
  return lesson.status === 'active' && (lesson.recordedBy !== 'agent' || lesson.seen === true);
}

export function rankLessons(lessons: readonly Lesson[]): Lesson[] {
  const standing = (lesson: Lesson): number =>
    2 * Lesson.shape.status.options.indexOf(lesson.status) + Number(lesson.confidence === 'candidate');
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
