import * as z from 'zod';
import { Episode } from '../../observe';

/** One concrete statement, with the evidence that it rests on. Its text is plain, and only code spans are markdown. */
export const Observation = z.object({ text: z.string(), ref: z.string().optional() });
export type Observation = z.infer<typeof Observation>;

/** `label` names it in a few words that stay the same from one episode to the next. */
export const Repeat = Observation.extend({ label: z.string(), count: z.number() });
export type Repeat = z.infer<typeof Repeat>;

export const Roadblock = Repeat.extend({
  kind: z.enum(['failure', 'correction', 'rejection', 'revert', 'wedge']),
  /** What cleared it. Absent when nothing was seen to. */
  resolution: z.string().optional(),
  /** The instruction that a person gave with a correction. */
  advice: z.string().optional(),
  /** The recurring lesson that it is a sighting of. */
  lessonId: z.string().optional(),
  /** The skill that was in charge when it happened. */
  skill: z.string().optional(),
});
export type Roadblock = z.infer<typeof Roadblock>;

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

export const Cost = z.object({
  wallMs: z.number(),
  /** Without the pauses. */
  activeMs: z.number(),
  prompts: z.number(),
  calls: z.number(),
  failedCalls: z.number(),
  subagents: z.number(),
  tokens: z.object({ input: z.number(), cached: z.number(), output: z.number() }).optional(),
  /** Dollars for each phase, which only an imported cycle's log reveals. */
  dollars: z.record(z.string(), z.number()).optional(),
  dollarsBySkill: z.record(z.string(), z.number()).optional(),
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
  activity: z.enum(['build', 'debugging', 'investigation']),
  intent: Observation,
  shipped: Observation,
  /** The files that changed, most changed first. */
  files: z.array(z.string()),
  commits: z.number(),
  lost: Episode.shape.lost,
  /** Where what shipped differs from what was stated. */
  divergences: z.array(Observation.extend({ kind: z.enum(['dropped', 'extra', 'status']) })),
  repeats: z.array(Repeat),
  /** Worst first. */
  roadblocks: z.array(Roadblock),
  worked: z.array(Observation),
  /** The last test, lint or build after the last edit. */
  verdict: Observation.extend({ passed: z.boolean() }).optional(),
  checkRuns: z.number(),
  /** The longest sequence of distinct commands that it carried through. */
  procedure: z.object({ name: z.string(), steps: z.array(z.string()) }).optional(),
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
