import { z } from 'zod';
import { Evidence } from '../lessons/evidence';

/** One file's text before and after. Null means that the file does not exist. */
export const FileChange = z.object({
  /** Relative to the project, with forward slashes. */
  path: z.string(),
  before: z.string().nullable(),
  after: z.string().nullable(),
  executable: z.boolean().optional(),
});
export type FileChange = z.infer<typeof FileChange>;

/** What a source hands to the pipeline. */
export const ProposalDraft = z.object({
  op: z.enum(['insert_skill', 'update_skill', 'delete_skill']),
  /** Decides which gates apply. */
  category: z.enum(['rule', 'new-skill', 'skill-update', 'deletion', 'placeholder', 'drift', 'connection']),
  /** What produced it, such as `lesson`, `gap`, `mutation` or `queue`. */
  source: z.string(),
  /** `person`: written in the editor, so gates only advise. `agent`: handed in through `propose` or MCP. */
  author: z.enum(['forge', 'person', 'agent']),
  /** What it is about, whatever its wording. A second draft on a topic adds evidence to the first. */
  topic: z.string(),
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
});
export type ProposalDraft = z.infer<typeof ProposalDraft>;

export const Proposal = ProposalDraft.extend({
  id: z.string(),
  /** A person `rejected`; a gate `dropped`. */
  status: z.enum(['pending', 'applied', 'rejected', 'dropped']),
  /** The person's reason, or the gate's code. */
  reason: z.string().nullable(),
  createdAt: z.string(),
  decidedAt: z.string().optional(),
});
export type Proposal = z.infer<typeof Proposal>;
