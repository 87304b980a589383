import * as z from 'zod';
import { shortHash } from '../../../base';
import type { Outcome, Recorder } from '../recorder';
import { opencodeDatabase } from './opencode-database';
import { optionsOf, typedAnswers } from './questions';
import {
  Amount,
  AnyFields,
  Flag,
  Text,
  fieldsOf,
  isFields,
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

const Session = z.object({
  id: z.string(),
  directory: Text,
  title: Text,
  parentID: Text,
  permission: z.unknown().optional(),
});

const Message = z.object({
  info: z.object({
    role: z.enum(['user', 'assistant']),
    time: z.object({ created: z.number() }),
    modelID: Text,
    path: maybe(z.object({ cwd: Text })),
    /** True for the summary that replaces a long history. */
    summary: Flag,
    error: maybe(z.object({ name: Text, data: maybe(z.object({ message: Text, statusCode: Amount })) })),
    tokens: maybe(
      z.object({
        input: Amount,
        output: Amount,
        reasoning: Amount,
        cache: maybe(z.object({ read: Amount, write: Amount })),
      }),
    ),
  }),
  parts: z.array(AnyFields),
});
type Message = z.infer<typeof Message>;

const Part = z.object({ type: z.string() });

const ToolPart = z.object({
  callID: z.string(),
  tool: z.string(),
  state: z.object({
    status: z.string(),
    input: AnyFields.catch({}),
    output: Text,
    error: Text,
    metadata: AnyFields.catch({}),
    time: maybe(z.object({ start: Amount, end: Amount })),
  }),
});
type ToolState = z.infer<typeof ToolPart>['state'];

const UNUSED_PARTS = /^(?:reasoning|step-start|step-finish|patch|snapshot|file|agent|compaction|retry|subtask)$/;
const RAN_BY_USER = 'The following tool was executed by the user';
const REJECTED =
  /^(?:Error: )?The user (?:rejected permission|dismissed this question)(?:.*? with the following feedback: ([^]*))?/;
const SHELL_NOTE = /\s*<(bash|shell)_metadata>\n([^<]*)<\/\1_metadata>\s*$/;

export const opencode: TranscriptReader = {
  agent: 'opencode',
  homes: () => [],
  database: opencodeDatabase,
  recognises: ({ info }) => isFields(info) && /^ses_/.test(stringOf(info.id) ?? ''),
  open: (recorder) => new OpenCodeSession(recorder),
};

/** Reads the document of `opencode export`, which may come in several pieces. */
class OpenCodeSession implements ReaderSession {
  private subagent: string | undefined;
  private headless = false;
  private started = false;
  /** The next call is one that the person made with `!`. */
  private isUsersCall = false;

  constructor(private readonly recorder: Recorder) {}

  read({ info, messages, ...rest }: Fields): void {
    const { recorder } = this;
    const { id, directory, title, parentID, permission } = Session.parse(info);
    this.subagent = parentID && id;
    // `opencode run` has nobody to ask, and says so in the session's rules.
    this.headless = listOf(permission)
      .map(fieldsOf)
      .some((rule) => rule.permission === 'question' && rule.action === 'deny');
    recorder.enter({ cwd: directory });
    for (const each of [parentID, id]) recorder.session(each);
    if (!/^(?:New|Child) session - /.test(title ?? '')) recorder.title(title);
    for (const message of listOf(messages)) recorder.tolerate(() => this.readMessage(Message.parse(message)));
    recorder.passOverLists(rest);
  }

  private readMessage({ info, parts }: Message): void {
    const { recorder, subagent } = this;
    const { role, time, path, error, tokens } = info;
    // A fork copies messages under new ids, and keeps their times.
    const id = shortHash(subagent ?? '', role, String(time.created));
    recorder.enter({ id, at: time.created, cwd: path?.cwd, subagent });
    if (!this.started) recorder.link(shortHash(id, textOf(parts)));
    this.started = true;
    if (role === 'user') return this.readTurn(parts);
    recorder.model(info.modelID);
    if (tokens) {
      const { input = 0, output = 0, reasoning = 0, cache: { read = 0, write = 0 } = {} } = tokens;
      recorder.use(input + write, read, output + reasoning);
    }
    for (const part of info.summary ? [] : parts) recorder.tolerate(() => this.readPart(id, part));
    this.isUsersCall = false;
    if (error?.name === 'MessageAbortedError' && !subagent) recorder.interruption();
    const limit = error?.data && limitIn(error.data.message ?? '', error.data.statusCode === 429);
    if (limit) recorder.limit(limit);
  }

  private readTurn(parts: Fields[]): void {
    const texts = parts.filter((part) => this.isText(part));
    this.isUsersCall = texts.some(({ text, synthetic }) => synthetic === true && text === RAN_BY_USER);
    const typed = textOf(texts.filter(({ synthetic, ignored }) => synthetic !== true && ignored !== true));
    if (this.subagent || this.headless) this.recorder.say('task', typed);
    else this.recorder.prompt(typed);
  }

  private readPart(messageId: string, part: Fields): void {
    if (Part.parse(part).type === 'tool') this.readCall(messageId, ToolPart.parse(part));
    else if (this.isText(part) && part.synthetic !== true) this.recorder.say('reply', textOf(part));
  }

  private isText(part: Fields): boolean {
    if (part.type === 'text' && typeof part.text === 'string') return true;
    if (!UNUSED_PARTS.test(textOf(part.type))) this.recorder.passOver(part);
    return false;
  }

  private readCall(messageId: string, { callID, tool, state }: z.infer<typeof ToolPart>): void {
    const { recorder } = this;
    const { input, metadata, time: { start, end } = {} } = state;
    if (this.isUsersCall) return void recorder.prompt(`!${textOf(input.command)}`, 'command');
    // Some providers number their calls anew in each reply.
    const id = `${messageId}-${callID}`;
    const call = tool === 'invalid' ? describeCall(stringOf(input.tool) ?? tool, {}) : describeCall(tool, input);
    const outcome = tool === 'invalid' ? failed(stringOf(input.error)) : outcomeOf(state, call.action === 'shell');
    recorder.call(id, call);
    recorder.settle(id, { ...outcome, durationMs: start === undefined || end === undefined ? 0 : end - start });
    if (outcome.status === 'rejected') recorder.prompt(REJECTED.exec(state.error ?? '')?.[1] ?? '', 'rejection');
    if (tool === 'question') recorder.prompt(typedAnswers(listOf(metadata.answers).flat(), optionsOf(input)), 'answer');
  }
}

function outcomeOf({ status, output = '', error = '', metadata }: ToolState, isShell: boolean): Outcome {
  if (status === 'error') {
    if (REJECTED.test(error)) return { status: 'rejected' };
    if (metadata.interrupted === true || error === 'Tool execution aborted') return { status: 'cancelled' };
    // The rest of this message lists the user's rules.
    const denial = /^(?:Error: )?(The user has specified a rule[^.]*\.)/.exec(error)?.[1];
    return denial ? { status: 'denied', output: denial } : failed(error);
  }
  if (status !== 'completed') return { status: 'unknown' };
  if (!isShell) return { status: 'ok', output };
  // The tool completes whenever the shell ran. A command that was stopped has no exit code, and a note that says why.
  const [, , note = ''] = SHELL_NOTE.exec(output.slice(-1000)) ?? [];
  const printed = (note ? output.slice(0, output.lastIndexOf('\n<', output.length - note.length)) : output).replace(
    /^\(no output\)\s*$/,
    '',
  );
  const { exit } = metadata;
  if (note.includes('User aborted')) return { status: 'cancelled', output: printed };
  if (typeof exit === 'number') return { status: exit === 0 ? 'ok' : 'failed', exitCode: exit, output: printed };
  return { status: exit === null ? 'failed' : 'ok', output: `${printed.trimEnd()}\n${note}` };
}

function failed(output: string | undefined): Outcome {
  return { status: 'failed', output };
}
