import * as z from 'zod';
import type { Project } from '../../store';
import type { Changes } from './changes';
import type { Commit } from './commit';
import type { Layout } from './layout';
import { DETAILED_COMMITS } from './log';
import { Merge, findMerges, isSquash, mergeTimes } from './merges';
import { Move } from './reflog';

/** A commit as episodes need it. Times are in seconds. */
export const RecentCommit = z.object({
  hash: z.string(),
  subject: z.string(),
  author: z.string(),
  authoredAt: z.number(),
  committedAt: z.number(),
  /** Empty on a detached HEAD. */
  branch: z.string(),
  own: z.boolean(),
  /** Somebody other than its author committed it, as a forge does. */
  applied: z.literal(true).optional(),
  /** For a merge, the commit that it brought in. */
  merged: z.string().optional(),
  /** Whether it takes back an earlier change, or was itself taken back. */
  undo: z.enum(['reverts', 'reverted']).optional(),
  /** Each path with the id of its new content, which is empty for a deletion. */
  files: z.array(z.tuple([z.string(), z.string()])),
});
export type RecentCommit = z.infer<typeof RecentCommit>;

export const Closing = z.object({ at: z.number(), by: z.enum(['merge', 'tag']) });
export type Closing = z.infer<typeof Closing>;

/** What happened lately in the repository. */
export const Activity = z.object({
  /** Oldest first. */
  commits: z.array(RecentCommit),
  /** A commit of this time or later that is not in `commits` is on no branch any more. */
  completeSince: z.number(),
  moves: z.array(Move),
  /** Oldest first. */
  closings: z.array(Closing),
  defaultBranch: z.string().default(''),
  /** Oldest first. */
  merges: z.array(Merge).default([]),
});
export type Activity = z.infer<typeof Activity>;

export interface ActivitySource {
  layout: Layout;
  commits: Commit[];
  changes: Changes;
  moves: Move[];
  undos: ReadonlyMap<string, RecentCommit['undo']>;
}

/** Keeps a sweep over the whole project from swelling the episodes and the chronicle. */
export const MAX_EPISODE_FILES = 200;
const FILE = 'history/activity.json';

export function describeActivity({ layout, commits, changes, moves, undos }: ActivitySource): Activity {
  const recent = commits.slice(-DETAILED_COMMITS);
  // Agents and scripts often commit under an address that is in no configuration file.
  const madeHere = new Set(moves.filter(({ kind }) => kind === 'commit').map(authorship));
  const isOwn = (commit: Commit): boolean =>
    commit.author === layout.email || (!commit.committer && madeHere.has(authorship(commit)));
  const cutOff = recent.length < commits.length || layout.shallow.length > 0;
  const merges = findMerges(recent, layout, moves);
  // Where every change is squashed, other people's would close a sprint every few minutes.
  const ownSquashes = new Set(recent.filter((commit) => isSquash(commit) && isOwn(commit)).map(({ hash }) => hash));
  const merged = [
    ...mergeTimes(recent, layout),
    ...moves.filter(({ kind }) => kind === 'fast-forward').map(({ at }) => at),
    ...merges.filter(({ by, hash }) => by === 'squash' && ownSquashes.has(hash)).map(({ at }) => at),
  ];
  const closings: Closing[] = [
    ...layout.tagTimes.map((at) => ({ at, by: 'tag' as const })),
    ...merged.map((at) => ({ at, by: 'merge' as const })),
  ];
  return {
    commits: recent.map((commit) => ({
      hash: commit.hash,
      subject: commit.subject,
      author: commit.author,
      authoredAt: commit.authoredAt,
      committedAt: commit.committedAt,
      branch: layout.tips[commit.tip]?.branch ?? '',
      own: isOwn(commit),
      applied: commit.committer ? true : undefined,
      merged: commit.parents[1],
      undo: undos.get(commit.hash),
      files: (changes.get(commit.hash) ?? []).slice(0, MAX_EPISODE_FILES).map(({ path, after }) => [path, after]),
    })),
    completeSince: cutOff ? (recent[0]?.committedAt ?? 0) + 1 : 0,
    moves: moves.filter(({ kind }) => kind !== 'commit'),
    closings: closings.sort((left, right) => left.at - right.at),
    defaultBranch: layout.tips[0]?.branch ?? '',
    merges,
  };
}

/** What was saved when git was last read. Undefined when it never was. */
export function readActivity(project: Project): Activity | undefined {
  return project.store.tryReadJson(FILE, Activity);
}

export function saveActivity(project: Project, activity: Activity): void {
  project.store.writeText(FILE, JSON.stringify(activity));
}

/** Survives an amend and a rebase, even one that rewords the message. */
export function authorship({ author, authoredAt }: { author: string; authoredAt: number }): string {
  return `${author} ${authoredAt}`;
}
