import type { Lesson } from '../learn';

/** A lesson's rule as it may be written where agents read it, which a fix that no person has reviewed may not. */
export function adviceOf(lesson: Lesson): string {
  return lesson.riskyFix
    ? 'The fix that was seen destroys something or skips a check, so ask the user how to proceed.'
    : lesson.rule;
}
