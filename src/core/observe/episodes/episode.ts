import * as z from 'zod';
import { Merge } from '../git/merges';

/** How far an episode has got. No amend, rebase or merge changes it. A record that has only the time is an older one. */
export const Extent = z.object({
  /** When work was last done. */
  until: z.string(),
  /** Every commit that was made, whether or not it still stands. */
  commits: z.number().optional(),
  calls: z.number().optional(),
  friction: z.number().optional(),
});
export type Extent = z.infer<typeof Extent>;

/** One unit of work. */
export const Episode = z.object({
  /** Stable, and safe as a file name. */
  id: z.string(),
  kind: z.enum(['conversation', 'commits', 'imported', 'merged']),
  title: z.string(),
  startedAt: z.string(),
  endedAt: z.string(),
  conversationId: z.string().optional(),
  branch: z.string().optional(),
  /** Oldest first, with full hashes. */
  commits: z.array(
    z.object({ hash: z.string(), subject: z.string(), undo: z.enum(['reverts', 'reverted']).optional() }),
  ),
  /** How much of its work was reverted or discarded, if any was. */
  lost: z.enum(['all', 'some']).optional(),
  /** Project-relative paths that it changed. */
  files: z.array(z.string()),
  /** How many frictions it met. */
  friction: z.number(),
  /** How many of them were a person objecting. */
  corrections: z.number().optional(),
  /** It changed files or met friction. */
  significant: z.boolean(),
  /** The user's own work, rather than commits by other people. */
  own: z.boolean(),
  sprintId: z.string(),
  extent: Extent.optional(),
  /** Of merged work: the episodes that it is made of, oldest first, and their conversations. */
  parts: z.array(z.string()).optional(),
  conversationIds: z.array(z.string()).optional(),
  merge: Merge.pick({ by: true, hash: true, base: true, pullRequest: true }).optional(),
});
export type Episode = z.infer<typeof Episode>;

export function extentOf({ extent, endedAt }: Episode): Extent {
  return extent ?? { until: endedAt };
}

/** The ids of an episode's conversations, oldest first. */
export function conversationIdsOf({ conversationId, conversationIds }: Episode): string[] {
  return conversationIds ?? (conversationId ? [conversationId] : []);
}

export const Sprint = z.object({
  id: z.string(),
  startedAt: z.string(),
  /** Absent while it is open. */
  closedAt: z.string().optional(),
  closedBy: z.enum(['merge', 'tag', 'command', 'week', 'import']).optional(),
  /** Oldest first. */
  episodeIds: z.array(z.string()),
});
export type Sprint = z.infer<typeof Sprint>;
