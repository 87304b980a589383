import * as z from 'zod';
import { Friction } from '../../learn';
import { Episode, Extent } from '../../observe';

/** One concrete statement, with the evidence that it rests on. Its text is plain, and only code spans are markdown. */
export const CitedText = z.object({ text: z.string(), ref: z.string().optional() });
export type CitedText = z.infer<typeof CitedText>;

/** A roadblock or a repeated action, as an account words it. A repeated action has no `kind`. */
export const EpisodeFriction = CitedText.extend({
  /** Names it in a few words that stay the same from one episode to the next. */
  label: z.string(),
  count: Friction.shape.count,
  kind: Friction.shape.kind.optional(),
  resolution: Friction.shape.resolution,
  /** The calls that it cost, where that is known to be more than its count. */
  wastedCalls: z.number().optional(),
  /** The recurring lesson that it is a sighting of. */
  lessonId: z.string().optional(),
  /** The skill that was in charge when it happened. */
  skill: z.string().optional(),
  /** For a provider's limit, how long the work stood still. */
  lostMs: z.number().optional(),
});
export type EpisodeFriction = z.infer<typeof EpisodeFriction>;

/** Approaches that did not work, and the steps to the one that did. */
export const Diagnostic = z.object({
  title: z.string(),
  failing: z.string().optional(),
  error: z.string().optional(),
  fix: z.string(),
  deadEnds: z.array(z.string()),
  path: z.string(),
  paths: z.array(z.string()),
  severity: z.enum(['high', 'medium']),
  ref: z.string(),
});
export type Diagnostic = z.infer<typeof Diagnostic>;

/** A design choice, which is one only when something else was turned down. */
export const DesignChoice = z.object({
  choice: z.string(),
  reason: z.string(),
  alternative: z.string(),
  paths: z.array(z.string()),
  /** Where it was stated, in words. */
  evidence: z.string(),
  ref: z.string().optional(),
});
export type DesignChoice = z.infer<typeof DesignChoice>;

const Tokens = z.object({ input: z.number(), cached: z.number(), output: z.number() });
export type Tokens = z.infer<typeof Tokens>;

export const Cost = z.object({
  wallMs: z.number(),
  /** Without the pauses. */
  activeMs: z.number(),
  prompts: z.number(),
  calls: z.number(),
  failedCalls: z.number(),
  subagents: z.number(),
  tokens: Tokens.optional(),
  /** The part of `tokens` whose model is known. */
  tokensByModel: z.record(z.string(), Tokens).optional(),
  /** Dollars for each phase, which only an imported cycle's log reveals. */
  dollars: z.record(z.string(), z.number()).optional(),
  dollarsBySkill: z.record(z.string(), z.number()).optional(),
  dollarsByModel: z.record(z.string(), z.number()).optional(),
  /** For each work item of an imported cycle. */
  iterations: z.record(z.string(), z.number()).optional(),
  models: z.array(z.string()).optional(),
});
export type Cost = z.infer<typeof Cost>;

/** What Forge reads out of an episode before anyone is asked anything. */
export const Account = z.object({
  episodeId: z.string(),
  title: z.string(),
  startedAt: z.string(),
  endedAt: z.string(),
  /** How far the episode, and each part of merged work, had got when it was read. By episode id. */
  extents: z.record(z.string(), Extent).optional(),
  activity: z.enum(['build', 'debugging', 'investigation']),
  intent: CitedText,
  shipped: CitedText,
  /** The files that changed, most changed first. */
  files: z.array(z.string()),
  commits: z.number(),
  lost: Episode.shape.lost,
  /** Where what shipped differs from what was stated. */
  divergences: z.array(CitedText.extend({ kind: z.enum(['dropped', 'extra', 'status']) })),
  repeats: z.array(EpisodeFriction),
  /** Worst first. */
  roadblocks: z.array(EpisodeFriction),
  worked: z.array(CitedText),
  /** The last test, lint or build after the last edit. */
  verdict: CitedText.extend({ passed: z.boolean() }).optional(),
  checkRuns: z.number(),
  /** The rules that a person gave in it, clearest first. */
  wishes: z.array(CitedText).optional(),
  /** It reached its natural end, rather than stopping at an interruption. */
  completed: z.boolean(),
  acceptance: z.enum(['accepted', 'rejected', 'modified', 'unknown']),
  cost: Cost,
  skills: z.array(z.string()),
  phases: z.array(z.string()),
  promptHash: z.string(),
  lessonIds: z.array(z.string()),
  lowConfidence: z.array(z.string()),
  diagnostics: z.array(Diagnostic),
  decisions: z.array(DesignChoice),
  tags: z.array(z.string()),
});
export type Account = z.infer<typeof Account>;
