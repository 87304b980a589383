import { ForgeError } from '../../base';
import { guardedAct } from '../../brief';
import { isAdvisable, readLessons, requireLesson, type Lesson } from '../../learn';
import type { Project } from '../../store';
import type { Context } from '../context';
import { change } from '../publish';
import { revertsWithLines } from './advice';
import { guardedIds, isGuarded, logGuard } from './guard-log';
import { hookHealth } from './health';

/** The lessons that are guards, or could be. */
export function listGuards({ project }: Context): { lesson: Lesson; on: boolean }[] {
  const lessons = readLessons(project);
  const guarded = guardedIds(project.store, lessons);
  return lessons
    .map((lesson) => ({ lesson, on: guarded.has(lesson.id) }))
    .filter(({ lesson, on }) => on || (isAdvisable(lesson) && guardedAct(lesson)));
}

/** Gives what the guard now asks before, or no act when it is now off. */
export async function switchGuard({ project }: Context, lessonId: string): Promise<{ act?: string; hooked: boolean }> {
  const lesson = requireLesson(project, lessonId);
  const on = !isGuarded(project, lesson);
  await setGuard(project, lesson, on);
  // A plugin's hooks are in no file of the project, and show only by their calls.
  const { connected, lastCall } = hookHealth(project);
  return {
    act: on ? guardedAct(lesson, revertsWithLines(project).has(lesson.id)) : undefined,
    hooked: connected.some(({ via }) => via === 'hooks') || lastCall !== undefined,
  };
}

export async function setGuard(project: Project, lesson: Lesson, on: boolean): Promise<void> {
  if (on && !guardedAct(lesson)) {
    throw new ForgeError('refused', 'This lesson cannot be a guard: nothing in a call shows the mistake coming.');
  }
  await change(project, () => logGuard(project.store, { lessonId: lesson.id, on, at: project.now().toISOString() }));
}
