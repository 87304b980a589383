import * as z from 'zod';
import { ForgeError } from '../base';
import { readRevertIndex, type Lesson } from '../learn';
import type { Project } from '../store';

const LOG = 'lessons/guards.jsonl';

/** Less than this of a command would be found in unrelated calls. */
export const SHORTEST_COMMAND = 5;

const Switch = z.object({ lessonId: z.string(), on: z.boolean(), at: z.string() });

type Identity = Pick<Lesson, 'id' | 'aliases'>;

/** Whether a connected agent must ask before it makes this mistake. */
export function isGuarded(project: Project, lesson: Identity): boolean {
  return guardedIds(project, [lesson]).has(lesson.id);
}

/** The last switch counts, under whichever id the lesson had then. */
export function guardedIds(project: Project, lessons: readonly Identity[]): Set<string> {
  const switches = project.store.readLines(LOG, Switch);
  const isOn = ({ id, aliases }: Identity): boolean =>
    switches.findLast(({ lessonId }) => lessonId === id || aliases.includes(lessonId))?.on === true;
  return new Set(lessons.filter(isOn).map((lesson) => lesson.id));
}

/** What a guard on this lesson would ask before. Undefined when nothing in a call foretells the mistake. */
export function guardedAct(lesson: Lesson, knowsLines = false): string | undefined {
  if (lesson.kind === 'workflow') return undefined;
  if (lesson.trigger) return lesson.trigger.attempts.length > 0 ? 'making this call' : undefined;
  if (knowsLines) return 'adding the reverted code back';
  if (lesson.paths.length > 0) return 'changing its files';
  return lesson.source === 'manual' && (lesson.failing?.length ?? 0) >= SHORTEST_COMMAND
    ? 'running its command'
    : undefined;
}

/** The reverts whose lines are known. A guard on one asks about those lines, rather than about any edit of its files. */
export function revertsWithLines(project: Project): Set<string> {
  return new Set([...readRevertIndex(project.store.root).values()].flat().map((each) => each.lessonId));
}

export async function setGuard(project: Project, lesson: Lesson, on: boolean): Promise<void> {
  if (on && !guardedAct(lesson)) {
    throw new ForgeError('refused', 'This lesson cannot be a guard: nothing in a call shows the mistake coming.');
  }
  const at = project.now().toISOString();
  await project.store.withLock(() => project.store.appendLines(LOG, [{ lessonId: lesson.id, on, at }]));
}
