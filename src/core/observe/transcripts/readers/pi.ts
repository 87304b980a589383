import { join } from 'node:path';
import * as z from 'zod';
import type { Outcome, Recorder } from '../recorder';
import {
  Amount,
  Flag,
  Text,
  fieldsOf,
  listOf,
  maybe,
  stringOf,
  textOf,
  type Fields,
  type ReaderSession,
  type TranscriptReader,
} from './reader';
import { limitIn } from './refusals';
import { describeCall } from './tools';

const Content = z.union([z.array(z.unknown()), z.string()]);
const Reply = z.object({
  content: Content,
  model: Text,
  stopReason: Text,
  errorMessage: Text,
  usage: maybe(z.object({ input: Amount, output: Amount, cacheRead: Amount, cacheWrite: Amount })),
});
const ToolCall = z.object({ id: z.string(), name: z.string(), arguments: z.unknown() });
const ToolResult = z.object({ toolCallId: z.string(), content: Content, isError: Flag });

const UNUSED =
  /^(?:system|custom\w*|hookMessage|compaction\w*|branch_?[sS]ummary|context_edit|label|usage|\w+_change)$/;
/** Pi puts the files and the skill that a prompt names before it. */
const ATTACHED = /^<(file|skill) name="([^"\n]*)"[^>\n]*>[^]*?<\/\1>\s*/;

export const pi: TranscriptReader = {
  agent: 'pi',
  homes: ({ env, userHome }) =>
    [
      join(env.PI_CODING_AGENT_DIR || join(userHome, '.pi', 'agent'), 'sessions'),
      env.PI_CODING_AGENT_SESSION_DIR,
    ].flatMap((folder) => (folder ? { folder, pattern: /\.jsonl$/ } : [])),
  recognises: ({ type, id, cwd }) => type === 'session' && typeof id === 'string' && typeof cwd === 'string',
  open: (recorder) => new PiSession(recorder),
};

/** Entries form a tree. A branch that was left still happened, so they are read in the order of the file. */
class PiSession implements ReaderSession {
  /** Each entry stands by itself, so a reading can go on from any line. */
  readonly state = {};

  constructor(private readonly recorder: Recorder) {}

  read(record: Fields): void {
    const { recorder } = this;
    const [id, at] = [stringOf(record.id), stringOf(record.timestamp)];
    const message = fieldsOf(record.message);
    const kind = textOf(record.type === 'message' ? message.role : record.type);
    recorder.enter({ id, at, cwd: kind === 'session' ? stringOf(record.cwd) : undefined });
    if (kind === 'session') {
      // A fork's header names the file of its parent, whose name ends in its id.
      recorder.session(/_([^_/\\]+)\.jsonl$/.exec(textOf(record.parentSession))?.[1]);
      recorder.session(id);
    } else if (kind === 'session_info') recorder.title(stringOf(record.name));
    else if (kind === 'user') this.readTurn(textOf(Content.parse(message.content)));
    else if (kind === 'assistant') this.readReply(Reply.parse(message));
    else if (kind === 'bashExecution') recorder.prompt(`!${textOf(message.command)}`, 'command');
    else if (kind === 'toolResult') {
      const { toolCallId, content, isError } = ToolResult.parse(message);
      recorder.settle(toolCallId, outcomeOf(textOf(content), isError));
    } else if (!UNUSED.test(kind)) recorder.passOver(record);
  }

  private readTurn(turn: string): void {
    let text = turn;
    const skills: string[] = [];
    for (let match; (match = ATTACHED.exec(text)); text = text.slice(match[0].length))
      if (match[1] === 'skill') skills.push(match[2] ?? '');
    this.recorder.prompt(text);
    for (const name of skills) this.recorder.skillLoaded(name, 'person');
  }

  private readReply({ content, model, usage, stopReason, errorMessage }: z.infer<typeof Reply>): void {
    const { recorder } = this;
    const { input = 0, output = 0, cacheRead = 0, cacheWrite = 0 } = usage ?? {};
    recorder.model(model);
    recorder.use(input + cacheWrite, cacheRead, output);
    recorder.say('reply', textOf(content));
    for (const block of listOf(content).map(fieldsOf)) {
      if (block.type === 'toolCall') {
        const { id, name, arguments: given } = ToolCall.parse(block);
        recorder.call(id, describeCall(name, given));
      } else if (block.type !== 'text' && block.type !== 'thinking') recorder.passOver(block);
    }
    if (stopReason === 'aborted') recorder.interruption();
    const limit = limitIn(errorMessage ?? '', /^429\b/.test(errorMessage ?? ''));
    if (limit) recorder.limit(limit);
  }
}

function outcomeOf(text: string, isError: boolean | undefined): Outcome {
  const output = text.replace(/^\(no output\)/, '');
  if (!isError) return { status: 'ok', output };
  if (/(?:Command|Operation) aborted$/.test(text)) return { status: 'cancelled' };
  const [note, code] = /Command exited with code (-?\d{1,10})$/.exec(output) ?? [];
  return note
    ? { status: 'failed', exitCode: Number(code), output: output.slice(0, -note.length) }
    : { status: 'failed', output };
}
