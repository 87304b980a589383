import * as z from 'zod';
import { Evidence } from '../learn';

/** One file's text before and after, with LF line endings and no byte order mark. Null means that it does not exist. */
export const FileChange = z.object({
  /** Relative to the project, with forward slashes. */
  path: z.string(),
  before: z.string().nullable(),
  after: z.string().nullable(),
  executable: z.boolean().optional(),
});
export type FileChange = z.infer<typeof FileChange>;

/** A change of one list item, which can be made wherever the item stands. Null `text` removes it. */
const RuleChange = z.object({
  text: z.string().nullable(),
  replaces: z.string().optional(),
  /** For a new rule: the heading that covers its subject. */
  under: z.string().optional(),
  /** The bytes of the file within which it must stand, since an agent reads no further. */
  within: z.number().optional(),
  /** What the file starts with, if it has to be made. */
  opening: z.string().optional(),
});
export type RuleChange = z.infer<typeof RuleChange>;

const Effect = z.enum(['add', 'change', 'remove']);
export type Effect = z.infer<typeof Effect>;

/** What a source hands to the pipeline. */
export const ProposalDraft = z.object({
  /** What it does to the guidance. A source sets it only where the category and the changes would mislead. */
  effect: Effect.optional(),
  /** Decides which gates apply. */
  category: z.enum([
    'rule',
    'new-skill',
    'skill-update',
    'deletion',
    'placeholder',
    'drift',
    'repair',
    'move',
    'connection',
    'share',
  ]),
  /** What produced it, such as `lesson`, `gap`, `mutation` or `queue`. */
  source: z.string(),
  /** `person`: written in the editor, so gates only advise. `agent`: handed in through `propose` or MCP. */
  author: z.enum(['forge', 'person', 'agent']),
  /**
   * What it is about, whatever its wording. A second draft on a topic adds evidence to the first.
   * Once a topic is applied, only a person can raise it again.
   */
  topic: z.string(),
  /** Topics that were merged into this one. */
  aliases: z.array(z.string()).optional(),
  title: z.string(),
  rationale: z.string(),
  /** The first change is the target. */
  changes: z.array(FileChange).min(1),
  evidence: z.array(Evidence),
  /** The raw frictions behind it, before duplicates are removed. */
  frictions: z.array(z.object({ id: z.string(), episodeId: z.string().optional() })),
  confidence: z.enum(['low', 'medium', 'high']).optional(),
  lessonId: z.string().optional(),
  gapId: z.string().optional(),
  /** Remarks for the reviewer, such as that the history is too short to be sure. */
  notes: z.array(z.string()).optional(),
  /** Its rank in a batch, on the scale of a lesson's score. The number of episodes behind it when left out. */
  score: z.number().optional(),
  /** It recommends a command that destroys something or skips a check, so Apply All leaves it out. */
  risky: z.boolean().optional(),
  rule: RuleChange.optional(),
  /** Where the project already says this rule, in a sentence, when its source knows. */
  said: z.string().optional(),
  /** What a queue record said, where that cannot be told from the changes. */
  queued: z
    .object({
      diffBody: z.string(),
      recurrence: z.number().optional(),
      taskIds: z.array(z.string()).optional(),
      /** Why no change could be made of it. */
      fault: z.object({ code: z.string(), detail: z.string() }).optional(),
    })
    .optional(),
});
export type ProposalDraft = z.infer<typeof ProposalDraft>;

/** What one gate found. `advice` is a failure that does not count, because a person wrote the text. */
export const GateResult = z.object({
  gate: z.enum(['input', 'repeat', 'evidence', 'wording', 'compression', 'judge', 'quality', 'batch', 'source']),
  outcome: z.enum(['passed', 'failed', 'advice']),
  code: z.string().optional(),
  detail: z.string(),
  scores: z.array(z.object({ name: z.string(), value: z.number(), of: z.number(), note: z.string() })).optional(),
  /** The figures behind the outcome, as the rejections file records them. */
  figures: z.record(z.string(), z.unknown()).optional(),
});
export type GateResult = z.infer<typeof GateResult>;

/** How one file stood before Forge wrote it. Its bytes are in the snapshot. */
export const SavedFile = z.object({
  path: z.string(),
  /** Null when the file did not exist. */
  mode: z.number().nullable(),
  /** The hash of what was written, or null when the file was removed. */
  written: z.string().nullable(),
  /** The folders that had to be made for it, deepest first. */
  madeFolders: z.array(z.string()),
});
export type SavedFile = z.infer<typeof SavedFile>;

export const Action = z.object({
  at: z.string(),
  action: z.enum(['edited', 'applied', 'undone', 'rejected', 'reopened']),
  /** `root` is the checkout whose files these are. */
  snapshot: z.object({ index: z.number().int(), files: z.array(SavedFile), root: z.string().optional() }).optional(),
});
export type Action = z.infer<typeof Action>;

export const Proposal = ProposalDraft.extend({
  id: z.string().regex(/^[\w-]+$/),
  /** A person `rejected`; a gate `dropped`. */
  status: z.enum(['pending', 'applied', 'rejected', 'dropped']),
  /** The person's reason, or the gate's code. */
  reason: z.string().nullable(),
  createdAt: z.string(),
  decidedAt: z.string().optional(),
  /** The sprint whose batch it belongs to. */
  sprintId: z.string().default(''),
  gates: z.array(GateResult).default([]),
  /** What people did with it, oldest first. */
  steps: z.array(Action).default([]),
  /** It has its place in a batch, which no later draft can take. */
  admitted: z.boolean().optional(),
  /** The sprint in which the reviewer chose Later. */
  postponedIn: z.string().optional(),
  /** The analyst's scores, which hold for as long as the text has this hash. */
  judged: z.object({ hash: z.string(), axes: z.record(z.string(), z.number()) }).optional(),
});
export type Proposal = z.infer<typeof Proposal>;
