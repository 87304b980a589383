import { join } from 'node:path';
import { loadConversation } from '../../../src/core/observe/transcripts/digests';
import { inspectTranscripts } from '../../../src/core/observe/transcripts/inspect';
import { ingestAndMine } from '../../../src/core/app/scan/digest-pool';
import { scratchFolder, writeFile } from '../../support/scratch';

export const jsonl = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');
export const second = (number) => new Date(Date.UTC(2026, 2, 1, 9, 0, number)).toISOString();

/** Builds Claude Code records, with their keys in the client's order. Each is a second after the last. */
export function claude(sessionId, cwd = '/work/app', { start = 0, ...envelope } = {}) {
  let count = 0;
  const record = (body, more = {}) => ({
    parentUuid: null,
    isSidechain: false,
    ...body,
    uuid: `${envelope.agentId ?? sessionId}-${++count}`,
    timestamp: second(start + count),
    ...more,
    cwd: more.cwd ?? cwd,
    sessionId,
    gitBranch: 'main',
    ...envelope,
  });
  const user = (content, more?) => record({ type: 'user', message: { role: 'user', content } }, more);
  const assistant = (block, { id = `message-${count}`, usage = undefined, ...more } = {}) =>
    record({ message: { model: 'model-1', id, type: 'message', content: [block], usage }, type: 'assistant' }, more);
  const use = (id, name, input, more?) => assistant({ type: 'tool_use', id, name, input }, more);
  const result = (id, content, { error = false, copy = { stdout: content }, ...more } = {}) =>
    user([{ tool_use_id: id, type: 'tool_result', content, ...(error && { is_error: true }) }], {
      toolUseResult: copy,
      sourceToolAssistantUUID: 'call',
      ...more,
    });
  return {
    record,
    user,
    assistant,
    use,
    result,
    say: (text, more?) => assistant({ type: 'text', text }, more),
    attach: (attachment) => record({ attachment, type: 'attachment' }),
    bash: (id, command, output = '', more = {}) => [
      use(id, 'Bash', { command }, { cwd: more.cwd }),
      result(id, output, more),
    ],
  };
}

/** Builds Codex records, each a second after the last. */
export function codex({ start = 0 } = {}) {
  let count = 0;
  const record = (type, payload) => ({ timestamp: second(start + ++count), type, payload });
  const item = (payload) => record('response_item', payload);
  const event = (payload) => record('event_msg', payload);
  const message = (role, text) => item({ type: 'message', role, content: [{ type: 'input_text', text }] });
  const call = (id, name, input) =>
    item({ type: 'function_call', name, arguments: JSON.stringify(input), call_id: id });
  const output = (id, text) => item({ type: 'function_call_output', call_id: id, output: text });
  return {
    record,
    item,
    event,
    message,
    call,
    output,
    meta: (id, cwd = '/work/app', more = {}) => record('session_meta', { id, cwd, ...more }),
    prompt: (text) => [message('user', text), event({ type: 'user_message', message: text })],
    exec: (id, cmd, code = 0, text = '') => [call(id, 'exec_command', { cmd }), output(id, exited(code, text))],
  };
}

/** Builds OpenCode's export, each message a second after the last. */
export function opencode() {
  let count = 0;
  const message =
    (role) =>
    (parts, more = {}) => ({ info: { role, time: { created: Date.parse(second(++count)) }, ...more }, parts });
  const tool = (name, input, state = {}) => ({
    type: 'tool',
    tool: name,
    callID: 'call',
    state: { status: 'completed', input, ...state },
  });
  return {
    tool,
    user: message('user'),
    reply: message('assistant'),
    text: (text, more = {}) => ({ type: 'text', text, ...more }),
    bash: (command, exit, output) => tool('bash', { command }, { output, metadata: { exit } }),
    session: (id, messages, more = {}) => ({ info: { id, directory: '/work/app', ...more }, messages }),
  };
}

/** Builds Pi's entries, each a second after the last. */
export function pi() {
  let count = 0;
  const message = (body) => ({ type: 'message', id: `e${++count}`, timestamp: second(count), message: body });
  return {
    message,
    header: (id, cwd = '/work/app') => ({ type: 'session', version: 3, id, timestamp: second(0), cwd }),
    call: (id, name, input, text, isError = false) => [
      message({ role: 'assistant', content: [{ type: 'toolCall', id, name, arguments: input }] }),
      message({ role: 'toolResult', toolCallId: id, content: [{ type: 'text', text }], isError }),
    ],
  };
}

export const exited = (code, text) =>
  `Chunk ID: a1\nWall time: 0.1 seconds\nProcess exited with code ${code}\nOutput:\n${text}`;
export const running = (id, text) =>
  `Chunk ID: a1\nWall time: 1 seconds\nProcess running with session ID ${id}\nOutput:\n${text}`;

/** Reads one file of the given records, text or bytes, as `inspect` does. */
export async function read(content, name = 'session.jsonl') {
  const file = writeFile(join(scratchFolder(), name), Array.isArray(content) ? jsonl(content.flat()) : content);
  for await (const found of inspectTranscripts([file])) return { ...found, ...found.conversation };
}

/** Runs the transcripts' part of a scan, and gives the digests and the ids of those that were read. */
export async function ingest(scratch, folders?, options = {}) {
  const project = scratch.open(options);
  const { conversations, skipped, fresh } = await ingestAndMine(project, { folders });
  return { all: conversations.map(({ id }) => loadConversation(project, id)), skipped, changed: [...fresh.keys()] };
}

export function claudeFile(scratch, cwd, name, records) {
  return writeFile(
    join(scratch.home, '.claude/projects', cwd.replace(/[^a-z0-9]/gi, '-'), name),
    jsonl(records.flat()),
  );
}

/** Each event as one short line. */
export function outline({ events }) {
  return events.map((event) => {
    const who = event.subagent ? `(${event.subagent}) ` : '';
    if (event.type === 'call') {
      const code = event.exitCode ? ` ${event.exitCode}` : '';
      return `${who}${event.action} ${event.input}: ${event.status}${code}${event.output && ` <${event.output}>`}`;
    }
    const detail = event.text ?? event.names?.join() ?? event.name;
    return `${who}${event.via ?? event.type}${event.by ? ` by ${event.by}` : ''}${detail ? `: ${detail}` : ''}`;
  });
}
