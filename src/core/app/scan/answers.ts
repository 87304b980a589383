import { readAnswered } from '../../analyst';
import { verdictsOf } from '../../brief';
import { readProposals } from '../../formats';
import {
  Verdict,
  answeredLessons,
  findLesson,
  readLessons,
  readMinedLessons,
  saveAnswered,
  type Clues,
  type Lesson,
} from '../../learn';
import { isPersonal } from '../../proposals';
import type { Project } from '../../store';
import { guardedIds } from '../agents/guard-log';

/** Makes the lessons of the stored answers, from today's evidence. The caller holds the scan lock. */
export function learnFromAnswers(project: Project, clues: readonly Clues[]): void {
  const items = readAnswered(project.store, 'lessons', Verdict);
  if (items.length === 0) return saveAnswered(project.store, []);
  const lessons = readLessons(project);
  const personal = lessons.filter(touchedByPerson(project, lessons));
  // An answer may have come from another store, or while the person was deciding.
  const valid = items.filter(({ value }) => value.verdict !== 'dismissed' || !findLesson(personal, value.id));
  saveAnswered(project.store, answeredLessons(valid, clues, readMinedLessons(project)));
}

/** Whether a person has confirmed or guarded a lesson, or has worded, approved or rejected its rule. */
export function touchedByPerson(project: Project, lessons: readonly Lesson[]): (lesson: Lesson) => boolean {
  const proposals = readProposals(project);
  const worded = proposals.flatMap((proposal) => (isPersonal(proposal) && proposal.lessonId) || []);
  const ids = new Set([...verdictsOf(proposals).keys(), ...worded, ...guardedIds(project.store, lessons)]);
  return ({ id, aliases, confirmed }) => confirmed !== undefined || [id, ...aliases].some((each) => ids.has(each));
}
