import { basename, dirname, join } from 'node:path';
import * as z from 'zod';
import { listFolder, sha256 } from '../../../base';
import { lineage, normalPath } from '../paths';
import type { Recorder } from '../recorder';
import { readResult, responsesIn, withoutHookContext } from './gemini-results';
import {
  Amount,
  Text,
  fieldsOf,
  listOf,
  maybe,
  sideFile,
  stringOf,
  textOf,
  type Fields,
  type Home,
  type ReaderSession,
  type TranscriptReader,
} from './reader';
import { describeCall, workedIn } from './tools';

const Message = z.object({
  id: Text,
  type: z.string(),
  timestamp: Text,
  content: z.unknown().optional(),
  /** What was typed, when `content` has files or a command's template expanded into it. */
  displayContent: z.unknown().optional(),
  model: Text,
  tokens: maybe(z.object({ input: Amount, cached: Amount, output: Amount, thoughts: Amount })),
  toolCalls: maybe(
    z.array(
      z.object({
        id: Text,
        name: z.string(),
        args: z.unknown().optional(),
        result: z.unknown().optional(),
        status: Text,
      }),
    ),
  ),
});
type Message = z.infer<typeof Message>;

const KINDS = /^(?:user|gemini|info|error|warning)$/;
const ADDED_BY_CLIENT = /^(?:<session_context>|<state_snapshot>|This is the Gemini CLI\.|System: |\[Function Response)/;

export const gemini: TranscriptReader = {
  agent: 'gemini',
  homes({ env, userHome }, roots) {
    const home = env.GEMINI_CLI_HOME || userHome;
    // The macOS sandbox lets it write only to the second.
    return [join(home, '.gemini'), join(home, '.cache', '.gemini')].flatMap((folder) => homesIn(folder, roots));
  },
  recognises: ({ sessionId, projectHash, messages, startTime }) =>
    typeof sessionId === 'string' &&
    (typeof projectHash === 'string' || (Array.isArray(messages) && startTime !== undefined)),
  open: (recorder, file) => new GeminiSession(recorder, file),
};

/** Reads the single document of older versions and the log of newer ones, in which a message is rewritten as it grows. */
class GeminiSession implements ReaderSession {
  private readonly header: Fields = {};
  private readonly messages = new Map<string, Message>();
  /** The first response to each call that came apart from it, in the next turn or in a patch. */
  private readonly responses = new Map<unknown, Fields>();

  constructor(
    private readonly recorder: Recorder,
    private readonly file: string,
  ) {}

  /** Messages that were rewound or compacted away still happened, so they are kept. */
  read(record: Fields): void {
    if (typeof record.type === 'string') return this.keep(record);
    if (record.$patch !== undefined) return this.readPatch(fieldsOf(record.$patch));
    const { messages, sessionId, projectHash, kind, summary, ...rest } =
      record.$set === undefined ? record : fieldsOf(record.$set);
    for (const [name, value] of Object.entries({ sessionId, projectHash, kind, summary }))
      this.header[name] = value ?? this.header[name];
    if (this.header.kind === 'subagent' && basename(dirname(dirname(this.file))) === 'chats')
      this.recorder.session(basename(dirname(this.file)));
    this.recorder.session(stringOf(sessionId));
    if (record.$set === undefined && sessionId === undefined) this.recorder.passOver(rest);
    else this.recorder.passOverLists(rest);
    for (const message of listOf(messages)) this.recorder.tolerate(() => this.keep(message));
  }

  finish(): void {
    const { recorder, header } = this;
    const subagent = header.kind === 'subagent' ? stringOf(header.sessionId) : undefined;
    const cwd = recorder.place.cwd ?? this.inferRoot();
    recorder.title(stringOf(header.summary));
    for (const [id, message] of this.messages) {
      recorder.enter({ id, at: message.timestamp, cwd, subagent });
      if (message.type === 'gemini' || message.toolCalls || message.tokens) this.readReply(id, message);
      else if (message.type === 'user') this.readTurn(message, subagent !== undefined);
      else if (message.type === 'info' && textOf(message.content).startsWith('Request cancelled'))
        recorder.interruption();
    }
  }

  /** A patch brings the file into line with what the model is sent, which is often shortened. Only missing results count. */
  private readPatch(patch: Fields): void {
    for (const { content, toolCalls } of [patch, ...listOf(patch.updates)].map(fieldsOf))
      for (const parts of [content, ...listOf(toolCalls).map((call) => fieldsOf(call).result)])
        this.keepResponses(parts);
  }

  private keepResponses(parts: unknown): void {
    for (const response of responsesIn(parts))
      if (!this.responses.has(response.id)) this.responses.set(response.id, { functionResponse: response });
  }

  private readTurn({ content, displayContent }: Message, isSubagent: boolean): void {
    const { recorder } = this;
    const sent = withoutHookContext(textOf(content));
    const { text } = displayContent == null ? sent : withoutHookContext(textOf(displayContent));
    if (!ADDED_BY_CLIENT.test(text)) {
      const [typed = ''] = text.split('--- Content from referenced files ---');
      if (isSubagent) recorder.say('task', text);
      else recorder.prompt(typed, text.startsWith('/') ? 'command' : 'typed');
    }
    for (const advice of sent.advice) recorder.say('advice', advice);
  }

  private keep(record: unknown): void {
    const message = Message.parse(record);
    this.messages.set(message.id ?? `message-${this.messages.size}`, message);
    this.keepResponses(message.content);
    const { content, displayContent, thoughts, ...rest } = fieldsOf(record);
    if (!KINDS.test(message.type) || content === undefined) this.recorder.passOver(record);
    else if (!message.toolCalls) this.recorder.passOverLists(rest);
  }

  private readReply(messageId: string, { content, model, tokens, toolCalls = [] }: Message): void {
    const { recorder } = this;
    recorder.model(model);
    if (tokens) {
      const { input = 0, cached = 0, output = 0, thoughts = 0 } = tokens;
      recorder.use(Math.max(0, input - cached), cached, output + thoughts);
    }
    recorder.say('reply', textOf(content));
    for (const [position, { id = `${messageId}-${position}`, name, args, result, status }] of toolCalls.entries()) {
      const call = describeCall(name, args);
      recorder.call(id, call);
      // A rewritten result holds the responses to all the calls of its turn.
      const own = responsesIn(result).find((response) => response.id === id);
      const given = own ? { functionResponse: own } : (result ?? this.responses.get(id));
      const { advice, ...outcome } = readResult(status, given, call.action === 'shell');
      recorder.settle(id, outcome);
      for (const text of advice) recorder.say('advice', text);
    }
  }

  /** The header has only a hash of the root, which is one of the folders above the files that were touched. */
  private inferRoot(): string | undefined {
    const calls = [...this.messages.values()].flatMap(({ toolCalls = [] }) =>
      toolCalls.map(({ name, args }) => describeCall(name, args)),
    );
    const folders = calls.flatMap(({ paths = [], cwd }) =>
      [...paths, cwd].flatMap((path) => (path ? lineage(normalPath(path)) : [])),
    );
    return rootWithHash([...new Set(folders)], stringOf(this.header.projectHash)) ?? workedIn(calls);
  }
}

function homesIn(home: string, roots: string[]): Home[] {
  const named = Object.entries(fieldsOf(fieldsOf(sideFile(join(home, 'projects.json'))).projects));
  return listFolder(join(home, 'tmp')).map(({ name }) => {
    const folder = join(home, 'tmp', name);
    const cwd =
      sideFile(join(folder, '.project_root'))?.trim() ||
      named.find(([, each]) => each === name)?.[0] ||
      rootWithHash(roots, name);
    return { folder: join(folder, 'chats'), pattern: /\.jsonl?$/, cwd, unlikely: cwd === undefined };
  });
}

function rootWithHash(roots: string[], hash: string | undefined): string | undefined {
  // On Windows, VS Code's terminal spells the drive in lower case.
  const spellings = (root: string): string[] =>
    [root, root.charAt(0).toLowerCase() + root.slice(1)].flatMap((each) => [each, each.replaceAll('/', '\\')]);
  return roots.find((root) => spellings(root).some((each) => sha256(each) === hash));
}
