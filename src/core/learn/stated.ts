import type { Project } from '../store';
import { findLesson, isOpen, readLessons } from './catalogue';
import { recordDecision } from './decisions';
import { isUnread } from './describe';
import type { Lesson } from './lesson';
import { recordLandmine, type LandmineRecord } from './recorded';

/**
 * Records a landmine that a person states now, and gives it as it then stands. To state a known one again is to want it
 * told, so it is reopened and counts as read. The caller holds the store's lock.
 */
export function stateLandmine(project: Project, record: Omit<LandmineRecord, 'recordedBy'>): Lesson {
  const stored = recordLandmine(project, { ...record, recordedBy: 'person' });
  const standing = (): Lesson => findLesson(readLessons(project), stored.id) ?? stored;
  const lesson = standing();
  if (!isOpen(lesson)) recordDecision(project, { lessonId: lesson.id, decision: 'active' }, lesson.aliases);
  if (isUnread(lesson)) recordDecision(project, { lessonId: lesson.id, decision: 'seen' }, lesson.aliases);
  return standing();
}
