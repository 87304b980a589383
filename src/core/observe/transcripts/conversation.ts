import * as z from 'zod';

export const Agent = z.enum([
  'claude-code',
  'codex',
  'copilot-chat',
  'copilot-cli',
  'gemini',
  'cursor',
  'opencode',
  'pi',
]);
export type Agent = z.infer<typeof Agent>;

const common = {
  /** The same in every copy of the record, so a call that a fork or resume repeats counts once. Holds no `#`. */
  id: z.string(),
  /** An ISO timestamp in UTC. */
  at: z.string(),
  /** The subagent that did this; absent in the main thread. */
  subagent: z.string().optional(),
};

/** Something a person typed. What agents write to each other is a `task`. */
export const PromptEvent = z.object({
  ...common,
  type: z.literal('prompt'),
  text: z.string(),
  /** `rejection` is typed while refusing a call, `answer` replies to the agent's question, `command` is a slash or shell command. */
  via: z.enum(['typed', 'queued', 'rejection', 'answer', 'command']),
});
export type PromptEvent = z.infer<typeof PromptEvent>;

export const CallEvent = z.object({
  ...common,
  type: z.literal('call'),
  /** The agent's own name for the tool. */
  tool: z.string(),
  action: z.enum(['shell', 'read', 'edit', 'write', 'search', 'skill', 'agent', 'web', 'other']),
  /** The command line, or else the main argument: a path, pattern, skill name or address. */
  input: z.string(),
  /** Other arguments that can make the difference, clipped: a sandbox escalation, a timeout, an edit's `old` and `new` text. */
  args: z.record(z.string(), z.string()).optional(),
  /** Files read or changed, with forward slashes, relative to the project when inside it. */
  paths: z.array(z.string()),
  /** Where it ran, relative to the project when inside it. Absent at the project's root. */
  cwd: z.string().optional(),
  /** As the agent reported it: a failure hidden by a pipe is `ok`. A person `rejected`; a permission rule or hook `denied`. */
  status: z.enum(['ok', 'failed', 'rejected', 'denied', 'cancelled', 'unknown']),
  exitCode: z.number().optional(),
  /** Condensed output, with that of its polls. Empty for a successful read or search. */
  output: z.string(),
  durationMs: z.number().optional(),
});
export type CallEvent = z.infer<typeof CallEvent>;

export const ConversationEvent = z.discriminatedUnion('type', [
  PromptEvent,
  CallEvent,
  /** What the agent said, clipped in the middle. */
  z.object({ ...common, type: z.literal('reply'), text: z.string() }),
  /** A plan or brief that an agent wrote for itself or another agent. */
  z.object({ ...common, type: z.literal('task'), text: z.string() }),
  z.object({ ...common, type: z.literal('interruption') }),
  z.object({ ...common, type: z.literal('skills-offered'), names: z.array(z.string()) }),
  z.object({ ...common, type: z.literal('skill-loaded'), name: z.string(), by: z.enum(['agent', 'person']) }),
  /** Context that a hook injected, such as Forge's own advice. It proves delivery and is never mined. */
  z.object({ ...common, type: z.literal('advice'), text: z.string() }),
]);
export type ConversationEvent = z.infer<typeof ConversationEvent>;

/** `inputTokens` excludes `cachedTokens`. */
export const Usage = z.object({ inputTokens: z.number(), cachedTokens: z.number(), outputTokens: z.number() });
export type Usage = z.infer<typeof Usage>;

/**
 * The model's provider refused a request: for coming too fast (`rate`), or because the plan was used up (`usage`).
 * It says nothing of the project, so it is no event, and no miner meets it.
 */
export const Limit = z.object({ at: z.string(), kind: z.enum(['rate', 'usage']), subagent: common.subagent });
export type Limit = z.infer<typeof Limit>;

export const ConversationSummary = z.object({
  /** The agent's session id, made safe for a file name. */
  id: z.string(),
  agent: Agent,
  /** Changes whenever the events do. */
  revision: z.string(),
  title: z.string(),
  /** The transcripts it was read from, which may be gone by now. */
  files: z.array(z.string()),
  /**
   * It is known from checkpoint refs alone, or went on there. So its words may be anybody's, and it may have run on any
   * machine. One that was also read on this machine is this person's own.
   */
  fromGit: z.boolean().optional(),
  /** The project's root as the transcript spells it. */
  root: z.string().optional(),
  /** The branch that it ended on. */
  branch: z.string().optional(),
  /** Each branch with the time from which it was checked out, when there were several. */
  branches: z.array(z.object({ at: z.string(), name: z.string() })).optional(),
  startedAt: z.string(),
  endedAt: z.string(),
  prompts: z.number(),
  toolCalls: z.number(),
  /** Calls that the agent reported as failed. */
  failures: z.number(),
  skippedLines: z.number(),
  /** Project files that it edited or wrote. */
  changedFiles: z.array(z.string()),
  /** Commits that its own commands made. The hash is often abbreviated, and missing when git printed none. */
  commits: z.array(
    z.object({
      at: z.string(),
      hash: z.string().optional(),
      subject: z.string().optional(),
      branch: z.string().optional(),
    }),
  ),
  /** The pull requests that its own commands opened. */
  pullRequests: z.array(z.object({ at: z.string(), number: z.number() })).optional(),
  /** Absent when the format does not reveal it. */
  usage: Usage.optional(),
  /** The part of `usage` whose model is known. */
  usageByModel: z.record(z.string(), Usage).optional(),
  models: z.array(z.string()),
  /** Oldest first. */
  limits: z.array(Limit).optional(),
});
export type ConversationSummary = z.infer<typeof ConversationSummary>;

/** One transcript with its subagents and resumed copies, in time order, with its secrets masked. */
export const Conversation = ConversationSummary.extend({ events: z.array(ConversationEvent) });
export type Conversation = z.infer<typeof Conversation>;
