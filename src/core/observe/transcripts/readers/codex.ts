import { join } from 'node:path';
import * as z from 'zod';
import type { Recorder } from '../recorder';
import { answersInReply, isReply, requestIn } from './codex-answers';
import { CallState, CodexCalls } from './codex-calls';
import {
  Amount,
  AnyFields,
  RequiredText,
  Text,
  fieldsOf,
  isFields,
  listOf,
  maybe,
  stringOf,
  tagged,
  textOf,
  type Fields,
  type ReaderSession,
  type TranscriptReader,
} from './reader';
import { limitIn } from './refusals';

const Meta = z.object({
  id: z.string(),
  cwd: Text,
  forked_from_id: Text,
  parent_thread_id: Text,
  source: z.unknown().optional(),
  originator: Text,
  thread_source: Text,
  history_mode: Text,
  git: maybe(z.object({ branch: Text, commit_hash: Text, repository_url: Text })),
});

const Tokens = z.compile(
  z.object({ input_tokens: z.number(), cached_input_tokens: Amount, output_tokens: z.number() }),
);

const State = z.object({
  thread: z.string().optional(),
  isSubagent: z.boolean().default(false),
  /** A script, a schedule or another agent started it. */
  headless: z.boolean().default(false),
  /** A fork starts with a copy of its parent's records, all stamped with this time or just after. */
  inheritedAt: z.number().optional(),
  turn: z.string().optional(),
  /** Prompts come as events, so the user-role items beside them are copies or the client's own. */
  hasPromptEvents: z.boolean().default(false),
  /** Prompts taken from items since the agent last acted, in case their events follow. */
  provisional: z.array(z.string()).default([]),
  /** A reply comes both as an event and as an item. This is the last one's position and length. */
  lastReply: z.tuple([z.number(), z.number()]).optional(),
  /** The running totals of input, cached and output tokens. */
  totals: z.tuple([z.number(), z.number(), z.number()]).default([0, 0, 0]),
  calls: CallState.prefault({}),
});

const WRAPPERS = new Set(['session_meta', 'turn_context', 'response_item', 'event_msg']);
const HEAD =
  /^\{"timestamp":"[^"]+",(?:"ordinal":\d+,)?"type":"(\w+)","payload":\{(?:"type":"(\w+)"(?:,"call_id":"([^"]+)")?)?/;
const UNUSED = /^(?:compacted|world_state|token_usage_record|reasoning|agent_reasoning\w*|collab_\w+|web_search_end)$/;
/** Further kinds that say nothing of the conversation, or repeat it. */
const UNREAD =
  /^(?:additional_tools|task_started|thread_\w+|tool_search_\w+|mcp_tool_call_end|Plan|Reasoning|WebSearch)$/;
const INJECTED = /^(?:<[\w-]+(?: [^>\n]*)?>[^]*<\/[\w -]+>$|# AGENTS\.md|<\/?image\b|Warning: )/;
const TIME_ORDERED_ID = /^[0-9a-f]{8}-[0-9a-f]{4}-7/;
const COPYING_MS = 1000;

export const codex: TranscriptReader = {
  agent: 'codex',
  homes: ({ env, userHome }) =>
    ['sessions', 'archived_sessions'].map((name) => ({
      folder: join(env.CODEX_HOME || join(userHome, '.codex'), name),
      pattern: /\.jsonl(?:\.zst)?$/,
    })),
  recognises: (record) =>
    (WRAPPERS.has(stringOf(record.type) ?? '') && isFields(record.payload)) ||
    record.record_type === 'state' ||
    isBareHeader(record),
  open: (recorder, _file, state) => new CodexSession(recorder, State.parse(state ?? {})),
};

class CodexSession implements ReaderSession {
  readonly recordStart = Buffer.from('{"timestamp":"');
  private readonly calls: CodexCalls;

  constructor(
    private readonly recorder: Recorder,
    private readonly memory: z.infer<typeof State>,
  ) {
    this.calls = new CodexCalls(recorder, memory.calls);
  }

  get state(): unknown {
    return this.calls.scripts.isResumable ? this.memory : undefined;
  }

  shorten(line: Buffer): string | null | undefined {
    const [, wrapper = '', type = '', callId = ''] = HEAD.exec(line.toString('latin1', 0, 200)) ?? [];
    if (UNUSED.test(wrapper) || UNUSED.test(type)) return null;
    // What these leave out comes again with the call's result, or is of no use.
    if (type === 'token_count') return without(line, ',"last_token_usage":', undefined, '}}}');
    if (!this.calls.awaitsOutput(callId)) return undefined;
    if (type === 'exec_command_end') return without(line, ',"command":', ',"exit_code":');
    return type === 'patch_apply_end' ? without(line, ',"changes":', ',"status":') : undefined;
  }

  read(record: Fields): void {
    const type = stringOf(record.type) ?? '';
    // The earliest rollouts have no wrapper around their items.
    const payload = WRAPPERS.has(type) ? AnyFields.parse(record.payload) : record;
    const at = stringOf(record.timestamp);
    if (type === 'session_meta' || isBareHeader(record)) return this.readMeta(payload, at, type === 'session_meta');
    if (type === 'turn_context' || payload.type === 'task_started')
      this.memory.turn = stringOf(payload.turn_id) ?? this.memory.turn;
    if (this.memory.inheritedAt !== undefined && this.isOwn(at, this.memory.inheritedAt))
      this.memory.inheritedAt = undefined;
    this.enter(at, type === 'turn_context' ? stringOf(payload.cwd) : undefined);
    if (type === 'turn_context') this.recorder.model(stringOf(payload.model));
    else if (type === 'event_msg') this.readEvent(payload);
    else if (payload.type === 'message') this.readMessage(payload, at);
    else if (this.calls.readItem(payload)) this.memory.provisional = [];
    else this.passOver(payload);
  }

  finish(): void {
    this.calls.scripts.finish();
  }

  private get inSubagent(): boolean {
    return this.memory.isSubagent && this.memory.inheritedAt === undefined;
  }

  private enter(at: string | undefined, cwd?: string): void {
    this.recorder.enter({
      at,
      cwd,
      turn: this.memory.turn,
      subagent: this.inSubagent ? this.memory.thread : undefined,
    });
  }

  private readMeta(payload: Fields, at: string | undefined, namesFolder: boolean): void {
    const meta = Meta.parse(payload);
    if (this.memory.thread === undefined) {
      const { subagent } = fieldsOf(meta.source);
      const spawner = stringOf(fieldsOf(fieldsOf(subagent).thread_spawn).parent_thread_id);
      this.memory.thread = meta.id;
      this.memory.isSubagent = subagent !== undefined;
      this.memory.headless =
        meta.source === 'exec' ||
        meta.source === 'mcp' ||
        /^codex_(?:exec|sdk)/.test(meta.originator ?? '') ||
        meta.thread_source === 'automation';
      this.memory.calls.scripts.itemised = meta.history_mode === 'paginated';
      for (const id of [meta.parent_thread_id, spawner, meta.forked_from_id, meta.id]) this.recorder.session(id);
      this.enter(at, meta.cwd);
      this.recorder.branch(meta.git?.branch);
      if (namesFolder) this.recorder.origin(meta.git?.commit_hash, meta.git?.repository_url);
    } else if (meta.id !== this.memory.thread) {
      this.recorder.session(meta.id);
      this.memory.inheritedAt = Date.parse(at ?? '') || 0;
    }
  }

  /** Whether a fork's copy of its parent has ended. Ids of threads and turns sort by time, where there are any. */
  private isOwn(at: string | undefined, inheritedAt: number): boolean {
    const { turn = '', thread = '' } = this.memory;
    if (TIME_ORDERED_ID.test(turn) && TIME_ORDERED_ID.test(thread) && turn > thread) return true;
    return this.memory.calls.spawned || Date.parse(at ?? '') > inheritedAt + COPYING_MS;
  }

  private readEvent(event: Fields): void {
    switch (event.type) {
      case 'user_message':
        return this.promptEvent(RequiredText.parse(event.message));
      case 'agent_message':
        return this.reply(textOf(event.message));
      case 'turn_aborted':
        this.memory.calls.idle = true;
        if ((event.reason ?? 'interrupted') === 'interrupted' && !this.inSubagent) this.recorder.interruption();
        return;
      case 'token_count':
        return this.countTokens(fieldsOf(event.info).total_token_usage);
      case 'error':
      case 'stream_error':
        return this.readError(event);
      case 'task_complete':
        this.memory.calls.idle = true;
        return this.readError(fieldsOf(event.error));
      case 'thread_name_updated':
        return this.recorder.title(stringOf(event.thread_name));
      case 'item_completed': {
        const item = AnyFields.parse(event.item);
        if (item.type === 'UserMessage') return this.promptEvent(textOf(item.content));
        if (item.type === 'AgentMessage') return this.reply(textOf(item.content));
        return this.calls.readEnd(item) ? undefined : this.passOver(item);
      }
      default:
        if (!this.calls.readEnd(event)) this.passOver(event);
    }
  }

  private passOver(payload: Fields): void {
    const type = textOf(payload.type);
    if (!UNUSED.test(type) && !UNREAD.test(type)) this.recorder.passOver(payload);
  }

  private readError({ message, codex_error_info: info }: Fields): void {
    const isRefused = Object.values(fieldsOf(info)).some((cause) => fieldsOf(cause).http_status_code === 429);
    const limit = info === 'usage_limit_exceeded' ? 'usage' : limitIn(stringOf(message) ?? '', isRefused);
    if (limit && this.memory.inheritedAt === undefined) this.recorder.limit(limit);
  }

  private readMessage(message: Fields, at: string | undefined): void {
    const { role, content } = message;
    if (content === undefined || !/^(?:user|assistant|developer|system)$/.test(textOf(role)))
      return this.recorder.passOver(message);
    if (role === 'assistant') return this.reply(textOf(content));
    const typed: string[] = [];
    const kinds = listOf(fieldsOf(message.internal_chat_message_metadata_passthrough).content_item_kinds);
    for (const [position, block] of (Array.isArray(content) ? content : [content]).entries()) {
      const text = textOf(block).trim();
      // Versions that do not say which text is a hook's leave only Forge's own advice recognisable.
      if (kinds[position] === 'hooks.additional_context' || (role === 'developer' && /^Forge\b/.test(text))) {
        this.recorder.say('advice', text);
      } else if (text.startsWith('<environment_context>')) {
        this.enter(at, tagged(text, 'cwd') ?? /^Current working directory: (.+)$/m.exec(text)?.[1]);
      } else if (text.startsWith('<skill>')) this.recorder.skillLoaded(tagged(text, 'name') ?? '', 'person');
      else if (text.includes('SKILL.md)')) this.recorder.skillsOffered(offeredSkills(text));
      else if (role === 'user' && !this.memory.hasPromptEvents && (isReply(text) || !INJECTED.test(text)))
        typed.push(text);
    }
    const id = this.prompt(typed.join('\n'));
    if (id) this.memory.provisional.push(id);
  }

  private promptEvent(text: string): void {
    if (/^<(?:environment_context|user_instructions|subagent_notification|turn_aborted)>/.test(text)) return;
    this.recorder.retract(this.memory.provisional.splice(0));
    this.memory.hasPromptEvents = true;
    this.prompt(text);
  }

  private prompt(message: string): string | undefined {
    if (this.inSubagent || this.memory.headless) return this.recorder.say('task', message);
    const request = requestIn(message);
    return isReply(request)
      ? this.recorder.prompt(answersInReply(request, this.memory.calls.options), 'answer')
      : this.recorder.prompt(request);
  }

  private reply(text: string): void {
    this.memory.provisional = [];
    const { length } = text.trim();
    if (length !== this.memory.lastReply?.[1] || this.recorder.events.length !== this.memory.lastReply[0])
      this.recorder.say('reply', text);
    this.memory.lastReply = [this.recorder.events.length, length];
  }

  private countTokens(total: unknown): void {
    if (!isFields(total)) return;
    const { input_tokens: input, cached_input_tokens: cached = 0, output_tokens: output } = Tokens.parse(total);
    // The totals start again when a thread is resumed in a new process.
    const before = input < this.memory.totals[0] ? ([0, 0, 0] as const) : this.memory.totals;
    this.memory.totals = [input, cached, output];
    if (this.memory.inheritedAt !== undefined) return;
    this.recorder.use(input - before[0] - (cached - before[1]), cached - before[1], output - before[2]);
  }
}

/** A line from its start to the first `from`, and then from the last `to` or else `ending`. */
function without(line: Buffer, from: string, to: string | undefined, ending = ''): string | undefined {
  const start = line.indexOf(from);
  const end = to === undefined ? line.length : line.lastIndexOf(to);
  return start > 0 && end > start
    ? line.subarray(0, start).toString() + line.subarray(end).toString() + ending
    : undefined;
}

function isBareHeader(record: Fields): boolean {
  return (
    typeof record.id === 'string' &&
    record.type === undefined &&
    'timestamp' in record &&
    ('instructions' in record || 'git' in record)
  );
}

function offeredSkills(text: string): string[] {
  return text
    .split('\n')
    .flatMap((line) => (line.endsWith('SKILL.md)') ? (/^- ([\w.:-]+): /.exec(line)?.[1] ?? []) : []));
}
