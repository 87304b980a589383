import { lstatSync, readFileSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, posix, resolve } from 'node:path';
import { ForgeError, decoderFor, describeCause, ifPresent, pathWithin, whenFree, type Problem } from '../../base';
import { asSaved, normaliseText } from './text';
import type { Worktree } from './worktree';

/** No instruction file or skill comes near this, and a review could not show one that did. */
export const MAX_TARGET_BYTES = 4 * 1024 * 1024;

const KINDS = {
  lesson: [/^\.forge\/lessons\/.+\.md$/],
  instructions: [
    /^(?!.*\b(?:skills|personas)\/)(?:.+\/)?(?:AGENTS(?:\.override)?|CLAUDE(?:\.local)?|GEMINI)\.md$/,
    // Where letter case does not count, as on most Macs, these load too.
    /^(?:agents|gemini|(?:\.claude\/)?claude(?:\.local)?)\.md$/i,
    /^\.github\/(?:copilot-instructions|instructions\/.+\.instructions)\.md$/,
    /^(?:\.claude\/rules\/.+\.md|\.cursor\/rules\/.+\.mdc|\.cursorrules)$/,
  ],
  skill: [
    /^(?:\.(?:claude|agents|github|gemini|cursor|codex|forge)|forge|plugins\/[^/]+)\/skills\/.+$/,
    /^skills\/[^/]+\/.+$/,
    /^(?:\.?forge\/personas|\.(?:claude|cursor|gemini|github)\/(?:agents|commands|prompts)|\.forge\/(?:workflows|templates))\/.+\.md$/,
  ],
  index: [
    /^(?:plugins\/[^/]+\/)?(?:\.claude-plugin\/)?plugin\.json$/,
    /^(?:[^/]+\/)?master-memory\.md$/,
    /^(?:main\/)?current-session\.md$/,
  ],
  settings: [
    /^(?:\.claude\/settings\.local|\.mcp|\.codex\/hooks|\.cursor\/(?:mcp|hooks)|\.gemini\/settings)\.json$/,
    /^\.github\/hooks\/forge-reflect\.json$/,
    /^\.codex\/config\.toml$/,
  ],
};
type TargetKind = keyof typeof KINDS;

/** Node can make such a file on Windows, but git, Explorer and most agents there can neither open nor delete it. */
const NOT_A_WINDOWS_NAME = /[<>"|?*]|[. ](?:\/|$)|(?:^|\/)(?:con|prn|aux|nul|com\d|lpt\d) *(?:[./]|$)/i;

/** A file's bytes and permissions. */
export interface FileState {
  bytes: Buffer;
  mode: number;
}

/**
 * A file's text as a change's `before` holds it: with LF line endings and no byte order mark, both of which are
 * put back when the change is applied. Null when it does not exist. Throws when the path leaves the project, or the
 * file is not text.
 */
export function readTarget(root: string, path: string): string | null {
  const state = readState(root, locateTarget(root, path));
  return state && normaliseText(asSaved(state.bytes, path));
}

/** Like {@link readTarget}, for a file that is to be deleted. That may be any file, since its snapshot keeps the bytes. */
export function readForDeletion(root: string, path: string): string | null {
  return textIn(readState(root, locateTarget(root, path)));
}

/** For showing and comparing: a byte that is not text becomes `�`. */
export function textIn(state: FileState | null): string | null {
  return state && normaliseText(decoderFor(state.bytes).decode(state.bytes));
}

/** Like {@link readTarget}, but a file that cannot be read is reported and taken as missing. */
export function tryReadTarget(tree: Worktree, path: string): string | null {
  try {
    return readTarget(tree.root, path);
  } catch (error) {
    tree.report(problemOfTarget(tree.root, path, error));
    return null;
  }
}

/** Why {@link readTarget} threw, in the words of any other reader of that file, so that it is reported once. */
export function problemOfTarget(root: string, path: string, error: unknown): Problem {
  return { file: join(root, path), message: describeCause((error instanceof ForgeError && error.cause) || error) };
}

export function normalisePath(path: string): string {
  return posix.normalize(path.trim().replaceAll('\\', '/'));
}

/** Undefined for a path that Forge never writes. */
export function kindOfTarget(path: string): TargetKind | undefined {
  if (path !== normalisePath(path) || /^\/|\/$|(?:^|\/)(?:\.\.|\.git|node_modules)(?:\/|$)|[:\p{Cc}]/iu.test(path)) {
    return undefined;
  }
  return (Object.keys(KINDS) as TargetKind[]).find((kind) => KINDS[kind].some((pattern) => pattern.test(path)));
}

/** The project-relative path that is really read and written for `path`, once links are followed. */
export function locateTarget(root: string, path: string): string {
  const real = readable(path, () => pathWithin(root, followLinks(resolve(root, path))));
  if (real === undefined) throw refusedTarget(path, 'it leads outside the project');
  if (/(?:^|\/)\.git(?:\/|$)/i.test(real)) throw refusedTarget(path, "it leads into git's own folder");
  if (process.platform === 'win32' && NOT_A_WINDOWS_NAME.test(real))
    throw refusedTarget(path, 'Windows does not allow that name');
  return real;
}

/** Reads a path given by {@link locateTarget}. */
export function readState(root: string, real: string): FileState | null {
  return readable(real, () => {
    const file = join(root, real);
    const stats = ifPresent(() => statSync(file));
    if (!stats) return null;
    if (!stats.isFile()) throw new Error('it is not a regular file');
    if (stats.size > MAX_TARGET_BYTES) throw new Error(`it is larger than ${MAX_TARGET_BYTES / 2 ** 20} MB`);
    return { bytes: whenFree(() => readFileSync(file)), mode: stats.mode & 0o7777 };
  });
}

/** Unlike `realpath`, this also follows a link whose destination does not exist yet. */
export function followLinks(file: string, hops = 0): string {
  const real = ifPresent(() => realpathSync.native(file));
  if (real !== undefined || dirname(file) === file) return real ?? file;
  if (hops > 40) throw new Error('its links form a loop');
  const placed = join(followLinks(dirname(file), hops), basename(file));
  if (!ifPresent(() => lstatSync(placed))?.isSymbolicLink()) return placed;
  return followLinks(resolve(dirname(placed), readlinkSync(placed)), hops + 1);
}

function readable<T>(path: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw new ForgeError('target_unreadable', `${path} cannot be read: ${describeCause(error)}.`, { cause: error });
  }
}

export function refusedTarget(path: string, cause: string): ForgeError {
  return new ForgeError('target_not_allowed', `Forge does not change ${path}: ${cause}.`);
}
