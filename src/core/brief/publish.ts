import type { Lesson } from '../lessons/lesson';
import type { Project } from '../project/project';

/** Replaces the small index that hooks read. */
export function publishAdvice(project: Project, lessons: readonly Lesson[]): void {
  project.store.writeJson('advice/index.json', lessons.length);
}
