import type { Project } from '../../store';
import { findLesson, isSure, readLessons, readMinedLessons } from '../catalogue';
import { recordDecision } from '../decisions';
import type { Lesson } from '../lesson';

/**
 * Puts a question to the person for each warning whose change has just come back: only they know whether it was mended
 * or the mistake was made again. What came back before Forge warned of it is old history, and is resolved unasked, as
 * is a candidate. Call it before the newly `mined` lessons are saved.
 */
export function askAboutReturns(project: Project, mined: readonly Lesson[]): void {
  const standing = readMinedLessons(project).filter(({ source, status }) => source === 'git' && status === 'active');
  const returned = mined.filter(({ id, cameBack }) => cameBack && findLesson(standing, id));
  const known = returned.length > 0 ? readLessons(project) : [];
  for (const { id, statusReason } of returned) {
    const lesson = findLesson(known, id);
    if (lesson?.status !== 'active' || !isSure(lesson)) continue;
    recordDecision(project, { lessonId: id, decision: 'resolved', asks: true, reason: statusReason }, lesson.aliases);
  }
}
