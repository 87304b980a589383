import * as z from 'zod';
import { Evidence } from './evidence';
import { Trigger } from './landmines/trigger';

/** One time that a lesson came up in a conversation. */
export const Sighting = z.object({
  conversationId: z.string(),
  eventId: z.string(),
  at: z.string(),
  wastedCalls: z.number(),
  wastedMs: z.number(),
});
export type Sighting = z.infer<typeof Sighting>;

/** Ids go into file names and markdown as they are, and a file of lessons may come from anybody. */
export const LessonId = z.string().regex(/^[\w-]+$/, 'it is not the id of a lesson');

/** Friction that recurs, or a recorded dead end. Text fields are plain text in which only code spans are markdown. */
export const Lesson = z.object({
  id: LessonId,
  /** Ids of lessons that were merged into this one. */
  aliases: z.array(LessonId).default([]),
  kind: z.enum(['landmine', 'correction', 'workflow']),
  source: z.enum(['git', 'transcript', 'manual']),
  /** `challenged`: what used to fail has worked since, so it is listed but not advised or proposed. */
  status: z.enum(['active', 'challenged', 'resolved', 'dismissed']),
  statusReason: z.string().optional(),
  /** Of a lesson from git: what was taken out is in the code again. */
  cameBack: z.boolean().optional(),
  /** It came back while Forge was warning of it. It is `challenged` until a person reopens or closes it. */
  awaitsDecision: z.boolean().optional(),
  /** `sure`: the evidence shows the cause and the cure, or a person or a checked answer confirmed it. Only those are proposed or told unasked. */
  confidence: z.enum(['sure', 'candidate']).default('sure'),
  /** Why it is only a candidate, in a sentence. */
  doubt: z.string().optional(),
  /** A person made it sure, and `rule` is the line that they confirmed or typed. `mined` is the miner's, while it has one. */
  confirmed: z
    .object({ at: z.string(), reworded: z.boolean(), mined: z.string().optional(), byScript: z.boolean().optional() })
    .optional(),
  /** A model judged or worded it, in that item of that answer. Its words reach agents once a person has `seen` them. */
  answered: z
    .object({ answerId: z.string(), itemId: z.string(), by: z.string(), at: z.string(), seen: z.boolean() })
    .optional(),
  /** In what agents read: the answered lesson that a person sees in its place. */
  replacedBy: z.string().optional(),
  /** Why it is told to agents and yet not proposed for an instruction file, in a sentence. */
  unproposed: z.string().optional(),
  title: z.string(),
  /** One imperative line, fit for an instruction file. */
  rule: z.string(),
  /** The command or change. */
  failing: z.string().nullable(),
  /** The line that names the cause, or a revert's stated reason. */
  error: z.string().nullable(),
  /** Null when none was seen. */
  fix: z.string().nullable(),
  /** A real command that worked, to show beside the failing one. */
  working: z.string().optional(),
  /** The fix as a change to the call: its kind, as mining names those, what is typed, and what that replaces. */
  cure: z.object({ kind: z.string(), text: z.string(), from: z.string().optional() }).optional(),
  /** What would remove the cause, when that is work in the repository or in an agent's settings and no rule. */
  task: z.object({ kind: z.enum(['script', 'config', 'hook', 'permission']), text: z.string() }).optional(),
  /** In how many conversations the fix was tried, and in how many it worked. */
  fixRecord: z.object({ tried: z.number(), worked: z.number() }).optional(),
  /** The fix destroys something or skips a check, so it reaches no agent until a person has approved it. */
  riskyFix: z.boolean().optional(),
  scope: z.enum(['repository', 'machine', 'sandbox']),
  /** Distinct conversations, or commits. */
  occurrences: z.number(),
  /** Distinct days. */
  days: z.number(),
  firstSeen: z.string(),
  lastSeen: z.string(),
  agents: z.array(z.string()),
  /** Higher is more worth knowing. Roughly the number of recent conversations that it would have helped. */
  score: z.number(),
  paths: z.array(z.string()),
  /** The most telling excerpts. */
  evidence: z.array(Evidence),
  /** Every occurrence in a conversation, oldest first. */
  sightings: z.array(Sighting),
  /** How to recognise the mistake in a call. */
  trigger: Trigger.optional(),
  /** A workflow's commands, with the parts that vary written as `{name}`. */
  steps: z.array(z.string()).optional(),
  /** For a job that people ask for: a few words to call it by. */
  name: z.string().optional(),
  /** What people typed when they asked for the workflow or made the correction. */
  phrases: z.array(z.string()).optional(),
  /** Who recorded a manual lesson. An agent's record is served to no agent until `seen` by a person. */
  recordedBy: z.enum(['person', 'agent', 'reflection']).optional(),
  seen: z.boolean().optional(),
  /** Its words came from another store, and are neither Forge's nor the person's. */
  imported: z.boolean().optional(),
  /**
   * With pooled findings: how many `people` met it `of` all, `among` how many conversations were mined, and a ref into
   * each colleague's conversation that `met` it. Those count in `occurrences`, and are not among the `sightings`.
   */
  team: z.object({ people: z.number(), of: z.number(), among: z.number(), met: z.array(z.string()) }).optional(),
  /** The team's files that hold it, of which the first gives its words, and what they say of the calls that it applies to. */
  shared: z
    .object({
      files: z.array(z.string()),
      commands: z.array(z.string()),
      attempts: Trigger.shape.attempts,
      errors: z.array(z.string()),
    })
    .optional(),
  /** For a dead end: approaches that were ruled out, and the steps that found the cause. */
  deadEnds: z.array(z.string()).optional(),
  diagnosticPath: z.string().optional(),
  module: z.string().optional(),
  severity: z.enum(['high', 'medium']).optional(),
});
export type Lesson = z.infer<typeof Lesson>;

/** A frequent failure that was judged not to be a lesson. */
export const Suppressed = z.object({
  title: z.string(),
  reason: z.string(),
  conversations: z.number(),
  evidence: z.array(Evidence),
});
export type Suppressed = z.infer<typeof Suppressed>;

/** What one analysis found in one conversation. */
export interface Found<T> {
  conversation: { id: string; agent: string; startedAt: string; endedAt: string; fromGit?: boolean };
  found: T;
}
