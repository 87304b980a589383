import * as z from 'zod';

/** One unit of work. */
export const Episode = z.object({
  /** Stable, and safe as a file name. */
  id: z.string(),
  kind: z.enum(['conversation', 'commits', 'imported']),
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
  /** It changed files or met friction. */
  significant: z.boolean(),
  /** The user's own work, rather than commits by other people. */
  own: z.boolean(),
  sprintId: z.string(),
});
export type Episode = z.infer<typeof Episode>;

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
