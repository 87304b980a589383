import { basename, dirname, join } from 'node:path';
import * as z from 'zod';
import { listFolder, sha256 } from '../../../base';
import { lineage, normalPath } from '../paths';
import type { Outcome, Recorder } from '../recorder';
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

const ADDED_BY_CLIENT = /^(?:<session_context>|<state_snapshot>|This is the Gemini CLI\.|System: |\[Function Response)/;

export const gemini: TranscriptReader = {
  agent: 'gemini',
  homes({ env, userHome }, roots) {
    const home = join(env.GEMINI_CLI_HOME || userHome, '.gemini');
    const named = Object.entries(fieldsOf(fieldsOf(sideFile(join(home, 'projects.json'))).projects));
    return listFolder(join(home, 'tmp')).map(({ name }) => {
      const folder = join(home, 'tmp', name);
      const cwd =
        sideFile(join(folder, '.project_root'))?.trim() ||
        named.find(([, each]) => each === name)?.[0] ||
        rootWithHash(roots, name);
      return { folder: join(folder, 'chats'), pattern: /\.jsonl?$/, cwd, unlikely: cwd === undefined };
    });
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

  constructor(
    private readonly recorder: Recorder,
    private readonly file: string,
  ) {}

  /** Messages that were rewound or compacted away still happened, so they are kept. */
  read(record: Fields): void {
    if (typeof record.type === 'string') return this.keep(record);
    const { messages, sessionId, projectHash, kind, summary } =
      record.$set === undefined ? record : fieldsOf(record.$set);
    for (const [name, value] of Object.entries({ sessionId, projectHash, kind, summary }))
      this.header[name] = value ?? this.header[name];
    if (this.header.kind === 'subagent' && basename(dirname(dirname(this.file))) === 'chats')
      this.recorder.session(basename(dirname(this.file)));
    this.recorder.session(stringOf(sessionId));
    for (const message of listOf(messages)) this.recorder.tolerate(() => this.keep(message));
  }

  finish(): void {
    const { recorder, header } = this;
    const subagent = header.kind === 'subagent' ? stringOf(header.sessionId) : undefined;
    const cwd = recorder.place.cwd ?? this.inferRoot();
    recorder.title(stringOf(header.summary));
    for (const [id, message] of this.messages) {
      recorder.enter({ id, at: message.timestamp, cwd, subagent });
      const text = textOf(message.displayContent ?? message.content);
      if (message.type === 'gemini' || message.toolCalls || message.tokens) this.readReply(id, message);
      else if (message.type === 'info' && text.startsWith('Request cancelled')) recorder.interruption();
      else if (message.type !== 'user' || ADDED_BY_CLIENT.test(text)) continue;
      else if (subagent) recorder.say('task', text);
      else
        recorder.prompt(
          text.split('--- Content from referenced files ---')[0] ?? '',
          text.startsWith('/') ? 'command' : 'typed',
        );
    }
  }

  private keep(record: unknown): void {
    const message = Message.parse(record);
    this.messages.set(message.id ?? `message-${this.messages.size}`, message);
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
      recorder.settle(id, outcomeOf(status, result, call.action === 'shell'));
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

function rootWithHash(roots: string[], hash: string | undefined): string | undefined {
  return roots.find((root) => sha256(root) === hash || sha256(root.replaceAll('/', '\\')) === hash);
}

function outcomeOf(status: string | undefined, result: unknown, isShell: boolean): Outcome {
  const responses = (Array.isArray(result) ? result : [result])
    .map((part) => fieldsOf(fieldsOf(part).functionResponse).response)
    .map(fieldsOf);
  const text =
    responses
      .map(({ error, output }) => textOf(error ?? output))
      .join('\n')
      .trim() || textOf(result);
  if (status === 'cancelled') return { status: /User (?:denied|did not allow)/.test(text) ? 'rejected' : 'cancelled' };
  if (status === 'error') return { status: /denied by policy/.test(text) ? 'denied' : 'failed', output: text };
  if (status !== 'success') return { status: 'unknown' };
  if (!isShell) return { status: 'ok', output: text };
  // A command's output stands among labelled lines. Newer versions leave out an exit code of 0.
  const code = [...text.matchAll(/^Exit Code: (-?\d{1,10})$/gm)].at(-1)?.[1];
  const output = text
    .slice(Math.max(0, text.search(/^(?:Output|Stdout): /m)))
    .replace(
      /^(?:(?:Exit Code|Signal|Background PIDs|Process Group PGID): .*\n?|(?:Output|Stdout|Stderr|Error): (?:\((?:none|empty)\)\n?)?)/gm,
      '',
    );
  return {
    status: Number(code ?? 0) === 0 ? 'ok' : 'failed',
    exitCode: code === undefined ? undefined : Number(code),
    output,
  };
}
