// Clients, hooks, schedulers and other agents all write into the turn that is meant for a person.
import type { ConversationEvent } from './conversation';

/** Context that a client wraps around what was typed, such as `<system_instruction>`. */
const CLIENT_TAG = /^\s*<(system[_-][\w-]+|[\w-]+[_-](?:instructions?|context))>/;
const CLIENT_BLOCK = new RegExp(String.raw`${CLIENT_TAG.source}[^]*?</\1>`);
/** A message in an envelope that names its sender or occasion. The client may put a line before it, and more after. */
const ENVELOPE =
  /^(?:[^\n<]{0,200}\n\s*)?<(?!command-)(?:[\w-]+[_-](?:message|notification|event)|scheduled[_-][\w-]+|heartbeat|automation|channel)[ >]/;
const BRIEF = new RegExp(
  `^(?:${[
    '(?:please )?implement (?:this|the following) plan:',
    'implement the plan as specified, it is attached',
    'automation: .*\\nautomation id:',
    '\\[(?:scheduled|cron|automated)\\b',
    '# autonomous loop',
    '# dossier d-[0-9a-f]{12}',
    'operation stopped by hook:',
    'the user wants to clarify these questions',
    'the beginning of the above subagent result',
    'briefly inform the user about the task result',
    'if the available mcp tools do not fully support',
    'tool loaded\\.$',
  ].join('|')})`,
  'i',
);
const MOST_BLOCKS = 10;

/** What a person typed of a user turn, in any agent's format. Empty when a machine wrote it all. */
export function typedPart(turn: string): string {
  let text = turn;
  for (let blocks = 0; blocks < MOST_BLOCKS && CLIENT_BLOCK.test(text); blocks++) text = text.replace(CLIENT_BLOCK, '');
  text = text.trim();
  return ENVELOPE.test(text) || BRIEF.test(text) ? '' : text;
}

/** Whether an event asks for something. A turn that holds only a client's standing context does not. */
export function isRequest<T extends ConversationEvent>(event: T): event is Extract<T, { type: 'prompt' | 'task' }> {
  return event.type === 'prompt' || (event.type === 'task' && !CLIENT_TAG.test(event.text));
}
