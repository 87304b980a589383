import * as z from 'zod';
import { shortHash } from '../../base';
import { RecentCommit } from '../git/activity';
import { Discard } from '../git/discards';

/** A commit that belongs to an episode. It is `gone` while no branch holds it or a copy of it. */
export const Held = RecentCommit.extend({ gone: z.boolean().optional() });
export type Held = z.infer<typeof Held>;

/** What git activity belongs to one episode. It is carried from scan to scan, which is what keeps ids stable. */
export const Assignment = z.object({
  id: z.string(),
  conversationId: z.string().optional(),
  own: z.boolean(),
  /** Where the work was done, which a later merge does not change. */
  branch: z.string(),
  /** The merged work that it was found to be part of. */
  mergedIn: z.string().optional(),
  commits: z.array(Held),
  moves: z.array(z.object({ kind: z.enum(['amend', 'rebase', 'fast-forward']), hash: z.string() })),
  discards: z.array(Discard),
});
export type Assignment = z.infer<typeof Assignment>;

/** A pause this long ends a run of commits, and a conversation's claim on the files it edited. */
export const PAUSE_SECONDS = 2 * 3600;

export function newAssignment(seed: string, fields: Pick<Assignment, 'own' | 'branch' | 'conversationId'>): Assignment {
  return { id: `ep-${shortHash(seed)}`, ...fields, commits: [], moves: [], discards: [] };
}

export function toSeconds(timestamp: string): number {
  return Math.floor(Date.parse(timestamp) / 1000);
}

/** When an entry's commits and discards happened, in seconds. */
export function timesOf({ commits, discards }: Assignment): number[] {
  return [...commits.map(({ authoredAt }) => authoredAt), ...discards.map(({ at }) => toSeconds(at))];
}
