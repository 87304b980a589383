import type { Trigger } from './trigger';

/** Subjects that stand for every agent's tool of that kind, so that no text of the call need spell them. */
const ACTION = /^(?:shell|read|edit|write|search|skill|agent|web)$/;

/**
 * Texts of which a call's tool name or input must hold one for any function of `match.ts` to be true, so that a hook
 * can skip loading the shell parser. Empty when any call may match.
 */
export function triggerHints(trigger: Trigger): string[] {
  const programs = [
    ...trigger.subjects.map((subject) => subject.split(' ')[0] ?? ''),
    ...trigger.attempts.map((attempt) => attempt.program),
  ];
  return programs.some((program) => ACTION.test(program)) ? [] : [...new Set(programs)];
}
