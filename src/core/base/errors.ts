/** Why something failed. Add one only when a caller or a test has to tell it from the others. */
export type ErrorCode =
  // The call
  | 'wrong_call'
  | 'no_folder'
  | 'not_found'
  | 'refused'
  | 'restricted'
  | 'cancelled'
  | 'failed'
  // Files, and other programs. With `not_started`, nothing was sent to the program or model.
  | 'malformed_file'
  | 'write_failed'
  | 'read_only_store'
  | 'store_busy'
  | 'redaction_failed'
  | 'git_failed'
  | 'git_refused'
  | 'not_started'
  // Skills and review
  | 'too_many_gaps'
  | 'user_skill'
  | 'scripts_changed'
  | 'changed_since_shown'
  | 'unsaved'
  | 'undo_blocked'
  // These become the `reason` of a dropped proposal, which scripts read.
  | 'target_not_allowed'
  | 'target_unreadable'
  | 'target_exists'
  | 'diff_does_not_apply'
  | 'hides_agents_file'
  | `broken_${'json' | 'toml' | 'front_matter'}`;

/** A failure whose message is written for the user, with a code that callers can switch on. */
export class ForgeError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** Something wrong with one file or record, which cost nothing else. */
export interface Problem {
  file: string;
  /** One-based. */
  line?: number;
  message: string;
}

/** A file that cannot be read as what it should be. */
export class MalformedFile extends ForgeError {
  constructor(readonly problem: Problem) {
    super('malformed_file', describeProblem(problem));
  }
}

/** One result of an audit. Errors make `check` exit with 1. */
export interface CheckProblem extends Problem {
  level: 'error' | 'warning';
  code: string;
}

const SYSTEM_CAUSES: Record<string, string> = {
  EACCES: 'permission was denied',
  EPERM: 'permission was denied',
  EBUSY: 'another program is using it',
  ENOTEMPTY: 'it is a folder that is not empty',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'the file is larger than the system allows',
  EROFS: 'the disk is read-only',
  ENOENT: 'it does not exist',
  EISDIR: 'it is a folder',
  ENOTDIR: 'a part of its path is not a folder',
  EEXIST: 'a file is in the way',
  ELOOP: 'its links form a loop',
};

export function describeProblem({ file, line, message }: Problem): string {
  return `${file}${line === undefined ? '' : `:${line}`}: ${message}`;
}

export function hasCode(error: unknown, ...codes: ErrorCode[]): boolean {
  return error instanceof ForgeError && codes.includes(error.code);
}

/** The code that Node or a library gave an error, such as `ENOENT`. */
export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

/** Windows says that permission was denied also of a file that is open elsewhere, or deleted and not yet closed. */
export function mayBeInUse(error: unknown): boolean {
  const code = errorCode(error);
  return code === 'EBUSY' || (process.platform === 'win32' && (code === 'EPERM' || code === 'EACCES'));
}

/** The cause of any thrown value in words, without the file it concerns. */
export function describeCause(error: unknown): string {
  if (error instanceof MalformedFile) return error.problem.message;
  const code = errorCode(error) ?? '';
  if (code !== 'EBUSY' && mayBeInUse(error)) return 'another program has it open, or permission was denied';
  return SYSTEM_CAUSES[code] ?? (error instanceof Error ? error.message : String(error));
}

/** Any thrown value as a message for the user, naming the file when there is one. */
export function describeError(error: unknown): string {
  if (error instanceof ForgeError) return error.message;
  const path = error instanceof Error && 'path' in error ? error.path : undefined;
  return typeof path === 'string' ? `${path}: ${describeCause(error)}` : describeCause(error);
}

export function problemOf(file: string, error: unknown): Problem {
  return error instanceof MalformedFile ? error.problem : { file, message: describeCause(error) };
}
