import { ForgeError, fieldsOf, stringOrEmpty, type Fields } from '../base';
import type { HookAnswer, HookClient, HookKind, Speaker } from './client';
import { HOOK_CLIENTS } from './clients/all';
import { claudeCode } from './clients/claude-code';

export interface HookInput extends Speaker {
  client: HookClient;
  agent: string;
  /** The agent's name for what happened. */
  event: string;
  /** Undefined for an event on which Forge has nothing to say. */
  kind: HookKind | undefined;
  /** The context was cleared or compacted, and what the agent was told went with it. */
  emptied: boolean;
  prompt: string;
  /** Empty where the agent gives a call no id. */
  callId: string;
  fields: Fields;
}

/** `named` is the agent that the entry was written for. Others run Claude Code's entry too, so that name proves nothing. */
export function parseHookInput(text: string, named?: string): HookInput {
  let fields: Fields;
  try {
    fields = fieldsOf(JSON.parse(text.replace(/^\ufeff+/, '')));
  } catch {
    // The parser's own message would quote the input, which can be a prompt.
    throw new ForgeError('failed', `The hook's input is ${text.trim() ? 'not valid JSON' : 'empty'}.`);
  }
  const client = clientOf(fields, named);
  const event = stringOrEmpty(fields.hook_event_name) || client.eventOf?.(fields);
  if (!event) throw new ForgeError('failed', `The hook's input has no "hook_event_name".`);
  return {
    client,
    agent: client === claudeCode ? (named ?? client.agent) : client.agent,
    event,
    kind: Object.hasOwn(client.events, event) ? client.events[event] : undefined,
    emptied: /^(?:clear|compact)$/.test(stringOrEmpty(fields.source)),
    prompt: client.promptOf?.(fields) ?? stringOrEmpty(fields.prompt),
    callId: stringOrEmpty(fields.tool_use_id),
    conversationId: stringOrEmpty(fields.session_id),
    subagent: stringOrEmpty(fields.agent_id),
    cwd: stringOrEmpty(fields.cwd),
    ...client.speakerOf?.(fields),
    fields,
  };
}

/** The same for every entry that an agent calls with one event. */
export function identityOf({ event, callId, prompt, fields }: HookInput): string {
  return JSON.stringify([event, callId || fields.tool_input, prompt, fields.timestamp, fields.source]);
}

/** What to print. It is plain ASCII, because Windows PowerShell passes output on in the console's code page. */
export function replyTo({ client, event }: HookInput, answer: HookAnswer | undefined): string {
  const reply = answer ? client.reply(answer, event) : client.silence;
  const escape = (letter: string): string => `\\u${letter.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return reply ? `${JSON.stringify(reply).replace(/[^ -~]/g, escape)}\n` : '';
}

/** What to print when the input could not be read. Some agents need a reply all the same. */
export function replyToUnread(text: string, named?: string): string {
  const names = Object.fromEntries([...text.matchAll(/"(\w+)":/g)].map(([, name]) => [name, null]));
  const { silence } = clientOf(names, named);
  return silence ? `${JSON.stringify(silence)}\n` : '';
}

function clientOf(fields: Fields, named: string | undefined): HookClient {
  return (
    HOOK_CLIENTS.find((each) => each.agent === named && each !== claudeCode) ??
    HOOK_CLIENTS.find((each) => each.recognises(fields)) ??
    claudeCode
  );
}
