import type { CallEvent } from '../../observe/transcripts/conversation';

/** A call as a digest holds it, or as little of one as a hook knows. */
export type Call = Pick<CallEvent, 'tool' | 'action' | 'input' | 'paths'> & Partial<CallEvent>;

/** The kinds of cause. When an output shows several, the earlier kind explains the later. */
export const CAUSE_KINDS = [
  'blocked', // a hook or permission rule refused the call
  'shell', // the shell itself could not run the line
  'program', // no such program
  'usage', // no such flag, subcommand, script, field or skill
  'size', // too much to return
  'directory', // a path from the project's root, used in a subfolder
  'denied', // the system refused access
  'network',
  'service', // nothing is listening
  'variable', // an environment variable is not set
  'stray', // a tool picked up files in a scratch folder
  'module',
  'timeout',
  'path',
  'folder', // read as if it were a file
  'format',
  'rule', // one lint rule
  'edit', // the text to replace was not found
  'other',
  'code', // a compiler error or a failed test
  'guard', // a tool's own precondition, which its message explains
  'probe', // a look that found nothing
  'cancelled',
] as const;
export type CauseKind = (typeof CAUSE_KINDS)[number];

export interface Cause {
  kind: CauseKind;
  /** Equal for equal causes, whatever the conversation or wording. */
  key: string;
  /** The line that names it. */
  line: string;
  /** What it is about: the missing program, the rejected flag, the lint rule. */
  name?: string;
  /** What sort of thing the name is, such as `option` or `script`. */
  noun?: string;
}

/** Lint findings come several to a run, and none explains another. */
export function isFinding(kind: CauseKind): boolean {
  return kind === 'format' || kind === 'rule';
}

/** No mistake was made: the call was cancelled, looked for something, or met a tool's own precondition. */
export function isHarmless(kind: CauseKind): boolean {
  return kind === 'guard' || kind === 'probe' || kind === 'cancelled';
}

/** Editing the project's source could cure it, so a command that changed meanwhile proves nothing. */
export function mayBeInSource(kind: CauseKind): boolean {
  return ['code', 'other', 'rule', 'format', 'module', 'path', 'timeout'].includes(kind);
}

/** The call was turned away as written, before it did any work. */
export function isRefusal(kind: CauseKind): boolean {
  return ['blocked', 'shell', 'program', 'usage', 'size', 'folder'].includes(kind);
}
