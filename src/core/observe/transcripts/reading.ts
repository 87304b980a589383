import * as z from 'zod';
import { Agent, ConversationSummary, Limit, type ConversationEvent } from './conversation';

/** How many of the records that a reader did not know hold something that was said, and how many a tool call. */
export const PassedOver = z.object({ texts: z.number(), calls: z.number() });
export type PassedOver = z.infer<typeof PassedOver>;

/** The commit that was checked out when a conversation began, and the key of its repository's remote. */
export const Origin = z.object({ commit: z.string().regex(/^[0-9a-f]{40,64}$/), remote: z.string().optional() });
export type Origin = z.infer<typeof Origin>;

/** What one transcript says apart from its events. */
export const Facts = z.object({
  agent: Agent,
  /** The id of the session that it is, or that it is a subagent or fork of. */
  session: z.string().optional(),
  /** Transcripts that share a link are one conversation. */
  links: z.array(z.string()),
  startedAt: z.string().optional(),
  /** The working directory of its first record that has one. */
  startedIn: z.string().optional(),
  root: z.string().optional(),
  origin: Origin.optional(),
  /** It was read from a checkpoint ref. */
  fromGit: z.boolean().optional(),
  branch: z.string().optional(),
  branches: ConversationSummary.shape.branches,
  title: z.string().optional(),
  models: z.array(z.string()),
  /** Input, cached and output tokens, after the position of the event that they were spent on. Copies repeat both. */
  spent: z.array(z.tuple([z.number(), z.number(), z.number(), z.number()])).default([]),
  /** Each change of model, after the position in `spent` from which it counts. */
  spenders: z.array(z.tuple([z.number(), z.string()])).optional(),
  limits: z.array(Limit).optional(),
  skippedLines: z.number(),
  /** Why the first of them was skipped. */
  firstSkipped: z.object({ line: z.number(), reason: z.string() }).optional(),
  passedOver: PassedOver.optional(),
  /** Why the file is reported as skipped, though its agent is known. What could be read of it is kept. */
  unread: z.string().optional(),
});
export type Facts = z.infer<typeof Facts>;

/** Where a record stands. A record that leaves a field out has that of the one before. */
export const Place = z.object({ at: z.string().optional(), cwd: z.string().optional() });
export type Place = z.infer<typeof Place>;

/** Where a reading stopped, for going on when the file has grown. */
export const Bookmark = z.object({
  offset: z.number(),
  line: z.number(),
  seam: z.string(),
  /** The last line was unfinished. It was counted as skipped, and is read again. */
  torn: z.boolean(),
  place: Place,
  /** The reader's own. */
  state: z.unknown(),
});
export type Bookmark = z.infer<typeof Bookmark>;

/** One transcript as read. */
export interface Reading {
  facts: Facts;
  events: ConversationEvent[];
  bookmark?: Bookmark;
}
