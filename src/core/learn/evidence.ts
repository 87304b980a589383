import * as z from 'zod';

/** A redacted excerpt, with a pointer to where it came from. */
export const Evidence = z.object({
  /** A commit's full hash; `<conversation id>#<event id>`; or `store:<name>` or `file:<project path>`, with an optional `:<line>`. */
  ref: z.string(),
  timestamp: z.string(),
  excerpt: z.string(),
  /** What the excerpt shows, such as "Failed", "Worked" or "Reverted". */
  label: z.string().optional(),
});
export type Evidence = z.infer<typeof Evidence>;

/** One observed trouble in a conversation. */
export const Friction = Evidence.extend({
  /** Stable across scans. */
  id: z.string(),
  kind: z.enum(['failure', 'correction', 'rejection', 'revert', 'repeat', 'wedge']),
  /** One readable line that says what happened. */
  summary: z.string(),
  /** How often it happened in this conversation. */
  count: z.number(),
  /** What cleared it, when that was seen. */
  resolution: z.string().optional(),
  paths: z.array(z.string()),
});
export type Friction = z.infer<typeof Friction>;

/** The agent went round in circles, and nothing was seen to get it out. */
export function isStuck({ kind, resolution }: Partial<Pick<Friction, 'kind' | 'resolution'>>): boolean {
  return kind === 'wedge' && !resolution;
}

/** A person objected to what the agent did. */
export function isObjection({ kind }: Partial<Pick<Friction, 'kind'>>): boolean {
  return kind === 'correction' || kind === 'rejection';
}
