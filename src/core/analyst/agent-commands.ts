import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { parseJsonLines, sum } from '../base';
import type { Completion } from './analyst';

/** How to put one question to an agent's command, which reads it from standard input. */
export interface AgentCommand {
  subcommand: string[];
  /** Options, each a flag with its values, without which the agent could act or could not be understood. */
  required: string[][];
  /** Options that take more away from it, in the versions that have them. */
  optional: string[][];
  /** Writes the files that the options name into the folder where it runs. */
  prepare?(folder: string): void;
  /** Undefined when the output holds neither an answer nor an error. */
  read(stdout: string): Completion | { error: string } | undefined;
}

/** An agent's own system prompt is about coding, and would cost more of the budget than the question. */
const SYSTEM_PROMPT = 'Answer in JSON, as the message asks.';
const CLAUDE_SETTINGS = 'settings.json';
const CODEX_INSTRUCTIONS = 'instructions.md';
const CODEX_FEATURES = `shell_tool hooks multi_agent apps plugins view_image image_generation browser_use computer_use
  sleep_tool`.split(/\s+/);

export const AGENT_COMMANDS = {
  claude: {
    subcommand: [],
    required: [['--print'], ['--output-format', 'json'], ['--tools', ''], ['--strict-mcp-config']],
    // `--bare` would drop as much as `--safe-mode`, but also the user's subscription login.
    optional: [
      ['--safe-mode'],
      ['--no-session-persistence'],
      ['--disable-slash-commands'],
      ['--settings', CLAUDE_SETTINGS],
      ['--system-prompt', SYSTEM_PROMPT],
    ],
    prepare: (folder) => writeFileSync(join(folder, CLAUDE_SETTINGS), JSON.stringify({ disableAllHooks: true })),
    read: readClaude,
  },
  codex: {
    subcommand: ['exec'],
    required: [['--json'], ['--sandbox', 'read-only'], ['--skip-git-repo-check']],
    // Codex has no one switch for its tools. `--config` accepts a feature that a version does not know.
    optional: [
      ['--ephemeral'],
      ['--ignore-user-config'],
      ['--ignore-rules'],
      ['--config', 'web_search=disabled'],
      ['--config', 'skills.include_instructions=false'],
      ['--config', `model_instructions_file=${CODEX_INSTRUCTIONS}`],
      ...CODEX_FEATURES.map((feature) => ['--config', `features.${feature}=false`]),
    ],
    prepare: (folder) => writeFileSync(join(folder, CODEX_INSTRUCTIONS), SYSTEM_PROMPT),
    read: readCodex,
  },
} satisfies Record<string, AgentCommand>;

const Tokens = z.number().nonnegative().default(0);

const ClaudeResult = z.object({
  type: z.literal('result'),
  subtype: z.string(),
  is_error: z.boolean().optional(),
  result: z.string().optional(),
  usage: z
    .object({
      input_tokens: Tokens,
      cache_creation_input_tokens: Tokens,
      cache_read_input_tokens: Tokens,
      output_tokens: Tokens,
    })
    .optional(),
});

function readClaude(stdout: string): ReturnType<AgentCommand['read']> {
  // With `verbose` in the user's settings, the result is the last of an array of all the messages.
  const Output = z.preprocess((output) => (Array.isArray(output) ? output.at(-1) : output), ClaudeResult);
  const last = parseJsonLines(stdout, Output, 'claude').records.at(-1);
  if (!last) return undefined;
  if (last.is_error || last.subtype !== 'success') return { error: last.result || last.subtype };
  return { text: last.result ?? '', tokens: sum(Object.values(last.usage ?? {})) || undefined };
}

const CodexEvent = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('item.completed'),
    item: z.object({ type: z.literal('agent_message'), text: z.string() }),
  }),
  z.object({ type: z.literal('turn.completed'), usage: z.object({ input_tokens: Tokens, output_tokens: Tokens }) }),
  z.object({ type: z.literal('turn.failed'), error: z.object({ message: z.string() }) }),
  z.object({ type: z.literal('error'), message: z.string() }),
]);

function readCodex(stdout: string): ReturnType<AgentCommand['read']> {
  let text: string | undefined;
  let error: string | undefined;
  let tokens = 0;
  for (const event of parseJsonLines(stdout, CodexEvent, 'codex').records) {
    if (event.type === 'turn.failed') return { error: event.error.message };
    if (event.type === 'item.completed') text = event.item.text;
    else if (event.type === 'turn.completed') tokens += event.usage.input_tokens + event.usage.output_tokens;
    else error = event.message;
  }
  // A connection that was lost and made again is also reported as an error, so an answer outranks one.
  if (text !== undefined) return { text, tokens: tokens || undefined };
  return error === undefined ? undefined : { error };
}
