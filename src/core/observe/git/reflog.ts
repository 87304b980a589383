import * as z from 'zod';
import { groupBy, type Work } from '../../base';
import type { Project } from '../../store';
import type { Layout } from './layout';
import { runGit } from './run';

/** Something that was done in this clone, by any tool. Its message is not kept. */
export const Move = z.object({
  kind: z.enum(['commit', 'amend', 'rebase', 'fast-forward']),
  /** In seconds. */
  at: z.number(),
  /** The commit that it led to, with the author and time by which its later copies are known. */
  hash: z.string(),
  author: z.string(),
  authoredAt: z.number(),
  /** The commit that it left. */
  from: z.string().optional(),
  /** The branch that a fast-forward brought in. */
  branch: z.string().optional(),
});
export type Move = z.infer<typeof Move>;

const MAX_ENTRIES = 3000;

/** What the reflogs tell of every worktree, oldest first. They are how Forge catches up after the editor was closed. */
export async function readMoves(project: Project, { heads, tips }: Layout, { signal }: Work): Promise<Move[]> {
  const refs = [...heads, ...(tips[0]?.branch ? [`refs/heads/${tips[0].branch}`] : [])];
  if (refs.length === 0) return [];
  const args = [
    'log',
    '--walk-reflogs',
    '-z',
    '--date=unix',
    `--max-count=${MAX_ENTRIES}`,
    '--format=%gD%n%H%n%ae%n%at%n%gs',
  ];
  return parseReflog(await runGit(project, [...args, '--end-of-options', ...refs, '--'], { signal }));
}

export function parseReflog(output: string): Move[] {
  const entries = output.split('\0').flatMap((record) => {
    const fields = /^(.+)@\{(\d{1,11})\}\n([0-9a-f]+)\n(.*)\n(\d+)\n(.*)/.exec(record);
    if (!fields) return [];
    const [, ref = '', at, hash = '', author = '', authoredAt, action = ''] = fields;
    return { ref, action, at: Number(at), hash, author: author.toLowerCase(), authoredAt: Number(authoredAt) };
  });
  return [...groupBy(entries.reverse(), ({ ref }) => ref).values()]
    .flatMap((log) =>
      log.flatMap(({ ref, action, ...entry }, index) => {
        const kind = kindOf(ref, action);
        const branch = kind === 'fast-forward' ? /^merge (\S+):/.exec(action)?.[1] : undefined;
        return kind ? { kind, ...entry, from: log[index - 1]?.hash, ...(branch && { branch }) } : [];
      }),
    )
    .sort((left, right) => left.at - right.at);
}

function kindOf(ref: string, action: string): Move['kind'] | undefined {
  // The default branch's own log repeats HEAD's, and is read only to see what was merged into it.
  if (ref.startsWith('refs/heads/'))
    return /^merge (?!origin\/|upstream\/|@|refs\/remotes|FETCH_HEAD).*: Fast-forward/.test(action)
      ? 'fast-forward'
      : undefined;
  if (action.startsWith('commit (amend)')) return 'amend';
  if (/^(?:rebase|pull)\b[^:]*\(finish\)/.test(action)) return 'rebase';
  return /^(?:commit|revert)\b|^(?:merge|pull)\b.*: Merge made/.test(action) ? 'commit' : undefined;
}
