import type { Lesson } from '../learn';

/** Less than this of a command would be found in unrelated calls. */
export const SHORTEST_COMMAND = 5;

/** What a guard on this lesson would ask before. Undefined when nothing in a call foretells the mistake. */
export function guardedAct(lesson: Lesson, knowsLines = false): string | undefined {
  if (lesson.kind === 'workflow') return undefined;
  if (lesson.shared?.commands.length) return 'making this call';
  if (lesson.trigger) return lesson.trigger.attempts.length > 0 ? 'making this call' : undefined;
  if (knowsLines) return 'adding the reverted code back';
  if (lesson.paths.length > 0) return 'changing its files';
  return lesson.source === 'manual' && (lesson.failing?.length ?? 0) >= SHORTEST_COMMAND
    ? 'running its command'
    : undefined;
}
