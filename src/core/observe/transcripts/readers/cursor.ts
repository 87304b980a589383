import { basename, dirname, join } from 'node:path';
import * as z from 'zod';
import { listFolder } from '../../../base';
import { CallEvent } from '../conversation';
import { ownerOfResults } from '../hook-results';
import type { RecordedCall, Recorder } from '../recorder';
import {
  fieldsOf,
  isFields,
  listOf,
  stringOf,
  tagged,
  textOf,
  type Fields,
  type ReaderSession,
  type TranscriptReader,
} from './reader';
import { describeCall, workedIn } from './tools';

const Message = z.object({ content: z.union([z.array(z.unknown()), z.string()]) });

const Result = z.object({
  recordedCall: CallEvent.omit({ type: true, at: true, subagent: true }),
  session: z.string(),
  at: z.string(),
});

interface Turn {
  role: 'user' | 'assistant';
  text: string;
  calls: RecordedCall[];
}

export const cursor: TranscriptReader = {
  agent: 'cursor',
  homes({ userHome }, roots) {
    const projects = join(userHome, '.cursor', 'projects');
    return listFolder(projects).flatMap(({ name }) => {
      const cwd = roots.find((root) => slugOf(root) === slugOf(name));
      // A longer name may be a subfolder's or a namesake's. The files that a conversation touched decide.
      if (cwd === undefined && !roots.some((root) => slugOf(name).startsWith(`${slugOf(root)}-`))) return [];
      return {
        folder: join(projects, name, 'agent-transcripts'),
        pattern: /\.jsonl$/,
        cwd,
        unlikely: cwd === undefined,
      };
    });
  },
  recognises: ({ role, message, type, recordedCall }) =>
    ((role === 'user' || role === 'assistant') && isFields(message) && type === undefined) || isFields(recordedCall),
  open: (recorder, file) =>
    ownerOfResults(file) ? { read: (record) => readResult(recorder, record) } : new CursorSession(recorder, file),
};

/** A line of what Forge's hooks kept. With two entries, a call is there twice. */
function readResult(recorder: Recorder, record: Fields): void {
  const { recordedCall, session, at } = Result.parse(record);
  const { id, status, exitCode, output, durationMs, ...call } = recordedCall;
  recorder.enter({ id, at });
  recorder.session(session);
  if (recorder.find(id)) return;
  recorder.call(id, call);
  recorder.settle(id, { status, exitCode, output, durationMs });
}

/** Cursor records no ids, working directory or results, so every call's status is unknown. */
class CursorSession implements ReaderSession {
  private readonly turns: Turn[] = [];

  constructor(
    private readonly recorder: Recorder,
    private readonly file: string,
  ) {}

  read(record: Fields): void {
    const { role, message } = record;
    if (role !== 'user' && role !== 'assistant') return this.recorder.passOver(record);
    const { content } = Message.parse(message);
    const uses = listOf(content)
      .map(fieldsOf)
      .filter(({ type }) => type === 'tool_use');
    this.turns.push({
      role,
      text: textOf(content),
      calls: uses.map(({ name, input }) => describeCall(stringOf(name) ?? 'unknown', input)),
    });
  }

  finish(): void {
    const { recorder, file, turns } = this;
    const name = basename(file, '.jsonl');
    const subagent = basename(dirname(file)) === 'subagents' ? name : undefined;
    const cwd = recorder.place.cwd ?? workedIn(turns.flatMap(({ calls }) => calls));
    recorder.session(subagent ? basename(dirname(dirname(file))) : name);
    // Hooks know a subagent by its own id.
    recorder.link(name);
    for (const [position, { role, text, calls }] of turns.entries()) {
      const id = `${name}-${position + 1}`;
      recorder.enter({ id, at: role === 'user' ? timeIn(text) : undefined, cwd, subagent });
      // Cursor leaves this mark where it withheld the model's reasoning.
      if (role === 'assistant') recorder.say('reply', text.replace(/\[REDACTED\]\s*$/, ''));
      else if (subagent) recorder.say('task', queryIn(text));
      else recorder.prompt(queryIn(text));
      calls.forEach((call, index) => recorder.call(`${id}-call-${index + 1}`, call));
    }
  }
}

function slugOf(path: string): string {
  return (path.toLowerCase().match(/[a-z0-9]+/g) ?? []).join('-');
}

function queryIn(text: string): string {
  return tagged(text, 'user_query') ?? (/^\s*<\w+>/.test(text) ? '' : text);
}

/** Such as `Tuesday, Jun 2, 2026, 9:15 AM (UTC-4)`. */
function timeIn(text: string): string | undefined {
  return tagged(text, 'timestamp')?.replace(
    /\(UTC(?:([+-])(\d\d?)(?::(\d\d))?)?\)/,
    (_, sign = '+', hours = '0', minutes = '00') => `GMT${sign}${hours.padStart(2, '0')}${minutes}`,
  );
}
