import { checkpoint, errorCode, hasCode, type Work } from '../../base';
import { TranscriptFile } from './chunks';
import { skippedFile, type TranscriptPath } from './discover';
import { normalPath } from './paths';
import { NotATranscript, readTranscript } from './read';
import { fieldsOf, stringOf } from './readers/reader';
import type { Facts } from './reading';
import type { Stray } from './removed-worktrees';
import type { RootFinder } from './scope';

/** What a first look at a file showed. It holds until the file's stamp changes. */
export interface Survey {
  stamp: string;
  /** Absent when the file is another project's, or no transcript. */
  head?: Pick<Facts, 'session' | 'links' | 'startedIn'> & { at: string };
  /** How far another project's file has been searched for a visit to this one. */
  searched?: { offset: number; seam: string };
  /** It names a repository, and may turn out to be the project's once its checkout is gone. */
  stray?: Stray;
  /** The removed worktree in which it ran, when that has been found to be the project's. */
  root?: string;
  /** Why the file is reported as skipped. */
  problem?: string;
  /** The problem may pass without the file changing, so the next scan looks again. */
  retry?: boolean;
}

const NO_FOLDER = 'it does not say in which folder it ran. The agent may have changed its format';
const CWD_KEY = Buffer.from('"cwd":');
/** More than a path, so that one which two chunks share is found whole. */
const OVERLAP_BYTES = 8192;

/** Finds out which conversation a file is part of. With `findRoot`, also whether any of it happened in the project. */
export async function surveyFile(
  path: TranscriptPath,
  findRoot: RootFinder | undefined,
  before: Survey | undefined,
  work: Work,
): Promise<Survey> {
  const { file, stamp, cwd, stored, inGit } = path;
  try {
    const { facts, events } = await readTranscript(file, {
      ...work,
      cwd,
      stored,
      inGit,
      headOnly: true,
      everything: true,
      findRoot: () => undefined,
    });
    const { session, links, startedIn, origin } = facts;
    const head = { session, links, startedIn, at: facts.startedAt ?? events[0]?.at ?? '' };
    if (!findRoot || (startedIn !== undefined && findRoot(startedIn) !== undefined)) return { stamp, head };
    const searched = await searchForVisit(file, findRoot, before?.searched, work);
    if (!searched) return { stamp, head };
    if (startedIn !== undefined) return { stamp, searched, stray: origin && { ...origin, folder: startedIn } };
    // It says of no folder that it ran there, so it may well be the project's.
    const shouldSay = events.length > 0 && (path.unlikely === false || origin !== undefined);
    return {
      stamp,
      searched,
      problem: path.unlikely ? undefined : (facts.unread ?? (shouldSay ? NO_FOLDER : undefined)),
    };
  } catch (error) {
    work.signal?.throwIfAborted();
    if (errorCode(error) === 'ENOENT') return { stamp, retry: true };
    const problem = isExpectedStranger(path, error) || path.unlikely ? undefined : skippedFile(file, error).reason;
    return { stamp, problem, retry: !hasCode(error, 'malformed_file') };
  }
}

/** Nobody needs to be told of empty files, or of the settings that lie beside transcripts in a named folder. */
export function isExpectedStranger({ file, size, named, amongOthers }: TranscriptPath, error: unknown): boolean {
  return error instanceof NotATranscript && !named && ((amongOthers === true && file.endsWith('.json')) || size === 0);
}

/**
 * A session that started elsewhere may have moved into the project. This looks at nothing but working directories,
 * and parses no record. It gives how far it got without finding one of the project's, or undefined when it found one.
 */
async function searchForVisit(
  file: string,
  findRoot: RootFinder,
  before: Survey['searched'],
  work: Work,
): Promise<Survey['searched']> {
  const source = new TranscriptFile(file);
  try {
    const grown =
      before && source.seekable && source.size > before.offset && source.seam(before.offset) === before.seam;
    const seen = new Set<string>();
    const visits = (bytes: Buffer): boolean => {
      for (let at = bytes.indexOf(CWD_KEY); at >= 0; at = bytes.indexOf(CWD_KEY, at + CWD_KEY.length)) {
        const end = bytes.indexOf(0x22, at + CWD_KEY.length + 2);
        const member = end < 0 ? '' : bytes.toString('utf8', at, end + 1);
        if (seen.has(member)) continue;
        seen.add(member);
        const folder = stringOf(fieldsOf(`{${member}}`).cwd);
        if (folder && findRoot(normalPath(folder)) !== undefined) return true;
      }
      return false;
    };
    let tail = Buffer.alloc(0);
    for (const chunk of source.chunks(grown ? Math.max(0, before.offset - OVERLAP_BYTES) : 0)) {
      if (visits(Buffer.concat([tail, chunk.subarray(0, OVERLAP_BYTES)])) || visits(chunk)) return undefined;
      tail = Buffer.from(chunk.subarray(-OVERLAP_BYTES));
      await checkpoint(work);
    }
    return { offset: source.size, seam: source.seam(source.size) };
  } finally {
    source.close();
  }
}
