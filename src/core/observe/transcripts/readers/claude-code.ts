import { basename, dirname, join } from 'node:path';
import * as z from 'zod';
import { listFolder, shortHash } from '../../../base';
import type { Project } from '../../../store';
import { FAILED_BUDGET, condense } from '../condense';
import { CallEvent } from '../conversation';
import type { Outcome, Recorder } from '../recorder';
import { shortenClaudeLine } from './claude-code-lines';
import { readResult, readUserText, typedText } from './claude-code-user';
import {
  Amount,
  AnyFields,
  Flag,
  Text,
  fieldsOf,
  isFields,
  maybe,
  stringOf,
  textOf,
  type Fields,
  type ReaderSession,
  type TranscriptReader,
} from './reader';
import { limitIn } from './refusals';
import { describeCall } from './tools';

const Envelope = z.compile(
  z.object({
    uuid: Text,
    sessionId: Text,
    timestamp: Text,
    cwd: Text,
    gitBranch: Text,
    isSidechain: Flag,
    agentId: Text,
  }),
);

const Message = z.compile(
  z.object({
    id: Text,
    model: Text,
    content: z.union([z.array(z.unknown()), z.string()]),
    usage: maybe(
      z.object({
        input_tokens: Amount,
        cache_creation_input_tokens: Amount,
        cache_read_input_tokens: Amount,
        output_tokens: Amount,
      }),
    ),
  }),
);

const ToolUse = z.compile(z.object({ id: z.string(), name: z.string(), input: z.unknown() }));

const State = z.object({
  /** Every line of a reply repeats its usage, and the last is right. This is what was counted for the latest. */
  counted: z.tuple([z.string(), z.number(), z.number(), z.number()]).optional(),
  /** The slash command just typed, which is a skill if its body follows. */
  command: z.string().optional(),
  /** Prompts typed while the agent was busy that it has not been given yet, by the id of their event. */
  queued: z.array(z.tuple([z.string(), z.string()])).default([]),
  /** Results that were written before their calls, as happens when a tool finishes while the reply is still streaming. */
  early: z.array(z.tuple([z.string(), CallEvent.pick({ status: true, exitCode: true, output: true })])).default([]),
  /** The SDK serves scripts and editors alike. These are its turns so far, which are tasks until a person shows. */
  unclaimed: z.array(z.string()).default([]),
  attended: z.boolean().default(false),
  started: z.boolean().default(false),
  named: z.boolean().default(false),
});

const MAX_EARLY = 20;
/** A program sends its next turn at once. A person, at least now and then, takes this long to read and type. */
const READING_MS = 10_000;
const BOOKKEEPING = new Set(['summary', 'file-history-snapshot', 'queue-operation', 'permission-mode', 'last-prompt']);
/** The parts of a reply that are no call for the client to make. */
const UNCALLED_BLOCK = /^(?:text|\w*thinking|server_tool_use|\w+_tool_result)$/;
const UNUSED = /^(?:progress|api-request[\w-]*|file-history-delta|tools-used|cost-state|agent-name|pr-link)$/;

/** Where Claude Code keeps its own notes of a project. Worktrees share those of the main checkout. */
export function memoryFolders(project: Project): string[] {
  const common = project.repository?.commonDir;
  const root = common && basename(common) === '.git' ? dirname(common) : project.root;
  return [join(projectsFolderOf(project), folderNameOf(root), 'memory')];
}

function projectsFolderOf({ env, userHome }: Pick<Project, 'env' | 'userHome'>): string {
  return join(env.CLAUDE_CONFIG_DIR || join(userHome, '.claude'), 'projects');
}

function folderNameOf(root: string): string {
  return root
    .normalize()
    .replace(/[^a-z0-9]/gi, '-')
    .slice(0, 200);
}

export const claudeCode: TranscriptReader = {
  agent: 'claude-code',
  homes(place, roots) {
    const projects = projectsFolderOf(place);
    const prefixes = roots.map((root) => folderNameOf(root).toLowerCase());
    // A session can move to another folder, so the folder's name is only a hint.
    return listFolder(projects).map(({ name }) => ({
      folder: join(projects, name),
      pattern: /^(?:[^/]+\/subagents\/(?:.+\/)?(?=agent-))?[^/]+\.jsonl$/,
      unlikely: !prefixes.some((prefix) => name.toLowerCase().startsWith(prefix)),
    }));
  },
  recognises: ({ type, message, sessionId, parentUuid }) =>
    typeof type === 'string' &&
    (BOOKKEEPING.has(type) ||
      parentUuid !== undefined ||
      (typeof sessionId === 'string' && !type.includes('.')) ||
      ((type === 'user' || type === 'assistant') && isFields(message))),
  open: (recorder, file, state) => new ClaudeSession(recorder, basename(file), State.parse(state ?? {})),
};

class ClaudeSession implements ReaderSession {
  readonly recordStart = Buffer.from('{"parentUuid":');

  constructor(
    private readonly recorder: Recorder,
    private readonly fileName: string,
    readonly state: z.infer<typeof State>,
  ) {}

  shorten(line: Buffer): string | null | undefined {
    return shortenClaudeLine(line, this.recorder);
  }

  read(record: Fields): void {
    // The summariser's own transcript repeats the conversation, and does nothing itself.
    if (this.fileName.startsWith('agent-acompact')) return;
    switch (record.type) {
      case 'user':
        return this.readUser(record);
      case 'assistant':
        return this.readAssistant(record);
      case 'attachment':
        return this.readAttachment(record);
      case 'queue-operation':
        return this.readQueue(record);
      case 'system':
        if (record.subtype === 'compact_boundary') this.linkCopies(record);
        else if (record.subtype === 'api_error') this.readRetry(record);
        return;
      case 'custom-title':
        this.state.named = true;
        return this.recorder.title(stringOf(record.customTitle));
      case 'ai-title':
        if (!this.state.named) this.recorder.title(stringOf(record.aiTitle));
        return;
      default:
        if (!BOOKKEEPING.has(textOf(record.type)) && !UNUSED.test(textOf(record.type))) this.recorder.passOver(record);
    }
  }

  /** Gives whether the record is a subagent's. */
  private enter(record: Fields): boolean {
    const { uuid, sessionId, timestamp, cwd, gitBranch, isSidechain, agentId } = Envelope.parse(record);
    const subagent = isSidechain ? (agentId ?? 'sidechain') : undefined;
    this.recorder.enter({ id: uuid, at: timestamp, cwd, subagent });
    this.recorder.session(sessionId);
    if (!subagent) this.recorder.branch(gitBranch);
    if (!this.state.started) this.linkCopies(record);
    this.state.started = true;
    return subagent !== undefined;
  }

  /** A resumed or forked copy starts with the original's first record, or with its last compaction. */
  private linkCopies({ uuid, timestamp, message }: Fields): void {
    if (typeof uuid !== 'string' || typeof timestamp !== 'string') return;
    this.recorder.link(shortHash(uuid, timestamp, isFields(message) ? textOf(message.content) : ''));
  }

  private readUser(record: Fields): void {
    const { content } = Message.parse(record.message);
    const inSubagent = this.enter(record);
    let results = 0;
    for (const block of typeof content === 'string' ? [] : content) {
      if (!isFields(block) || block.type !== 'tool_result') continue;
      this.settle(...readResult(this.recorder, block, record.toolUseResult));
      results++;
    }
    const text = typedText(content);
    if (text === '') return;
    const { command } = this.state;
    this.state.command = undefined;
    // A timer's prompt is queued as a person's is, and only this record tells them apart.
    this.deliver(text);
    if (record.isMeta === true) {
      if (command && !/^(?:<local-command|<system-reminder|Caveat:)/.test(text))
        this.recorder.skillLoaded(command, 'person');
    } else if (record.isCompactSummary !== true) {
      const origin = isFields(record.origin) ? record.origin.kind : undefined;
      const byMachine = inSubagent || record.promptSource === 'system' || (origin ?? 'human') !== 'human';
      this.state.command = readUserText(this.recorder, text, {
        byMachine: byMachine || record.planContent !== undefined,
        via: results > 0 ? 'queued' : 'typed',
        unclaimed: byMachine ? undefined : this.unclaimed(record),
      });
    }
  }

  /** The list that a turn joins while its session may be a script's. Once a person shows, all the turns are theirs. */
  private unclaimed({ entrypoint, origin }: Fields): string[] | undefined {
    if (typeof entrypoint !== 'string' || !entrypoint.startsWith('sdk') || this.state.attended) return undefined;
    this.state.attended = fieldsOf(origin).kind === 'human' || this.showsPerson(entrypoint);
    if (!this.state.attended) return this.state.unclaimed;
    this.recorder.attribute(this.state.unclaimed.splice(0));
    return undefined;
  }

  /** Whether somebody stopped the agent, answered it, or let it work and took a while over the turn that comes now. */
  private showsPerson(entrypoint: string): boolean {
    const { events, place } = this.recorder;
    const since = events.slice(events.findLastIndex(({ type }) => type === 'task') + 1);
    // Editors use the TypeScript SDK. A pause between two runs of `claude -p` is a script doing something else.
    const paused =
      entrypoint === 'sdk-ts' && Date.parse(place.at ?? '') - Date.parse(since.at(-1)?.at ?? '') >= READING_MS;
    return since.some(
      (event) =>
        event.type === 'interruption' ||
        (event.type === 'prompt' && (event.via === 'answer' || event.via === 'rejection')) ||
        (event.type === 'call' && (paused || event.status === 'rejected')),
    );
  }

  private settle(callId: string, outcome: Outcome): void {
    if (this.recorder.find(callId)) return this.recorder.settle(callId, outcome);
    if (!this.recorder.isOurs) return;
    const output = condense(outcome.output ?? '', FAILED_BUDGET);
    this.state.early = [...this.state.early.slice(-MAX_EARLY), [callId, { ...outcome, output }]];
  }

  private readAssistant(record: Fields): void {
    const { id, model, content, usage } = Message.parse(record.message);
    this.enter(record);
    this.state.command = undefined;
    if (record.isApiErrorMessage === true) {
      const limit = limitIn(textOf(content), record.error === 'rate_limit' || record.apiErrorStatus === 429);
      return limit && this.recorder.limit(limit);
    }
    if (model === '<synthetic>') return;
    this.recorder.model(model);
    if (usage) {
      const input = (usage.input_tokens ?? 0) + (usage.cache_creation_input_tokens ?? 0);
      const { cache_read_input_tokens: cached = 0, output_tokens: output = 0 } = usage;
      const [, ...before] = id && this.state.counted?.[0] === id ? this.state.counted : (['', 0, 0, 0] as const);
      this.recorder.use(input - before[0], cached - before[1], output - before[2]);
      this.state.counted = [id ?? '', input, cached, output];
    }
    this.recorder.say('reply', textOf(content));
    for (const block of typeof content === 'string' ? [] : content) {
      if (!isFields(block) || UNCALLED_BLOCK.test(textOf(block.type))) continue;
      if (block.type !== 'tool_use') {
        this.recorder.passOver(block);
        continue;
      }
      const use = ToolUse.parse(block);
      this.recorder.call(use.id, describeCall(use.name, use.input));
      const early = this.state.early.findIndex(([callId]) => callId === use.id);
      if (early >= 0)
        for (const [callId, outcome] of this.state.early.splice(early, 1)) this.recorder.settle(callId, outcome);
    }
  }

  /** The client says so each time that it waits to send a refused request again. */
  private readRetry(record: Fields): void {
    if (fieldsOf(record.error).status !== 429) return;
    this.enter(record);
    this.recorder.limit('rate');
  }

  private readAttachment(record: Fields): void {
    const attachment = AnyFields.parse(record.attachment);
    switch (attachment.type) {
      case 'queued_command': {
        const text = textOf(attachment.prompt);
        const byMachine =
          this.enter(record) || (attachment.commandMode ?? 'prompt') !== 'prompt' || attachment.isMeta === true;
        this.deliver(text);
        readUserText(this.recorder, text, {
          byMachine,
          via: 'queued',
          unclaimed: byMachine ? undefined : this.unclaimed(record),
        });
        return;
      }
      case 'skill_listing': {
        this.enter(record);
        const listed = [...textOf(attachment.content).matchAll(/^- ([\w.:/-]*[\w])(?::\s|$)/gm)].map(
          (match) => match[1] ?? '',
        );
        return this.recorder.skillsOffered(z.array(z.string()).catch(listed).parse(attachment.names));
      }
      case 'hook_additional_context':
      case 'hook_success':
        this.enter(record);
        this.recorder.say('advice', textOf(attachment.content));
    }
  }

  /**
   * A queued prompt normally comes again when the agent is given it, and that record replaces this one.
   * Some versions write no such record, and then this is the only trace of what the person typed.
   */
  private readQueue(record: Fields): void {
    const text = textOf(record.content).trim();
    if (record.operation === 'popAll') this.recorder.retract(this.state.queued.splice(0).map(([id]) => id));
    if (record.operation !== 'enqueue' || !this.state.started || /^(?:[<{/]|$)/.test(text)) return;
    const at = stringOf(record.timestamp);
    this.recorder.enter({ at, turn: at });
    const id = this.recorder.prompt(text, 'queued');
    if (id) this.state.queued.push([id, queueKey(text)]);
  }

  private deliver(text: string): void {
    if (this.state.queued.length === 0) return;
    // Several queued prompts can be delivered as the lines of one.
    const keys = new Set(text.split('\n').map(queueKey));
    this.recorder.retract(this.state.queued.flatMap(([id, key]) => (keys.has(key) ? id : [])));
    this.state.queued = this.state.queued.filter(([, key]) => !keys.has(key));
  }
}

function queueKey(text: string): string {
  return shortHash(text.split('\n', 1)[0]?.trim() ?? '');
}
