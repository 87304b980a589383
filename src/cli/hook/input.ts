import { realpathSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { ForgeError, ifPresent, pathWithin, type Call, type HookCaller, type HookEvent } from '../../core/app';

/** What Claude Code and Codex send to a hook. It is checked by hand, because loading zod would double a hook's time. */
export interface HookInput extends Omit<HookCaller, 'at'> {
  event: string;
  cwd: string;
  fields: Fields;
}

type Fields = Readonly<Record<string, unknown>>;

const ACTIONS = new Map<string, Call['action']>([
  ['Bash', 'shell'],
  ['PowerShell', 'shell'],
  ['shell', 'shell'],
  ['exec_command', 'shell'],
  ['Read', 'read'],
  ['Edit', 'edit'],
  ['MultiEdit', 'edit'],
  ['NotebookEdit', 'edit'],
  ['apply_patch', 'edit'],
  ['Write', 'write'],
  ['Grep', 'search'],
  ['Glob', 'search'],
  ['Skill', 'skill'],
  ['WebFetch', 'web'],
]);

/** How much of each end of a long output is searched for a known failure. */
const OUTPUT_END = 15_000;

export function parseInput(text: string, agent: string | undefined): HookInput {
  let fields: Fields;
  try {
    fields = fieldsOf(JSON.parse(text.replace(/^\ufeff/, '')));
  } catch {
    // The parser's own message would quote the input, which can be a prompt.
    throw new ForgeError('failed', `The hook's input is ${text.trim() ? 'not valid JSON' : 'empty'}.`);
  }
  const event = textOf(fields.hook_event_name);
  if (!event) throw new ForgeError('failed', `The hook's input has no "hook_event_name".`);
  const isCodex = 'turn_id' in fields || /rollout-[^\\/]*$/.test(textOf(fields.transcript_path));
  return {
    event,
    agent: agent ?? (isCodex ? 'codex' : 'claude-code'),
    conversationId: textOf(fields.session_id),
    subagent: textOf(fields.agent_id),
    cwd: textOf(fields.cwd),
    fields,
  };
}

/** Undefined for an event on which Forge has nothing to say. */
export function eventOf(input: HookInput, root: string): HookEvent | undefined {
  switch (input.event) {
    case 'SessionStart':
    case 'SubagentStart':
      return { type: 'start', emptied: /^(?:clear|compact)$/.test(textOf(input.fields.source)) };
    case 'UserPromptSubmit':
      return { type: 'prompt', text: textOf(input.fields.prompt) };
    case 'PreToolUse':
      return { type: 'attempt', ...callOf(input, root) };
    case 'PostToolUse':
    case 'PostToolUseFailure':
      return { type: 'result', ...callOf(input, root) };
    default:
      return undefined;
  }
}

/** The call that a tool event is about, with its paths relative to the project, and the text that it adds to each file. */
export function callOf({ event, cwd, fields }: HookInput, root: string): { call: Call; added: Map<string, string> } {
  const tool = textOf(fields.tool_name);
  const given = fieldsOf(fields.tool_input);
  const action = ACTIONS.get(tool) ?? 'other';
  // An agent may reach the project through a link, while the root has its links resolved.
  const realCwd = (cwd && ifPresent(() => realpathSync.native(cwd))) || root;
  const inProject = (path: string): string => {
    const full = resolve(realCwd, (cwd && isAbsolute(path) ? pathWithin(cwd, path) : undefined) ?? path);
    return pathWithin(root, full) ?? pathWithin(root, ifPresent(() => realpathSync.native(full)) ?? full) ?? path;
  };
  const command = commandOf(given.command ?? given.cmd ?? given.input);
  const file = textOf(given.file_path ?? given.notebook_path);
  const additions = file ? [[file, additionOf(given)] as const] : patchAdditions(command);
  const added = new Map(additions.map(([path, text]) => [inProject(path), text]));
  const paths = [...added.keys()];
  const main = action === 'shell' ? command : (paths[0] ?? textOf(given.skill ?? given.pattern ?? given.url));
  const args = Object.entries(given).flatMap(([name, value]) =>
    /sandbox/i.test(name) ? [[name, String(value)] as const] : [],
  );
  const call: Call = {
    tool,
    action,
    input: main,
    paths,
    cwd: inProject('.') || undefined,
    args: Object.fromEntries(args),
  };
  return { call: event === 'PreToolUse' ? call : { ...call, ...outcomeOf(event, action, fields) }, added };
}

function textOf(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

function outcomeOf(event: string, action: Call['action'], fields: Fields): Partial<Call> {
  const response = fieldsOf(fields.tool_response);
  // What a read or an edit returns is the file's own text, in which an error message is only source code.
  const printed = action === 'shell' ? [fields.tool_response, response.stdout, response.stderr, response.output] : [];
  const whole = [fields.error, ...printed].map(textOf).filter(Boolean).join('\n');
  const output = whole.length > 2 * OUTPUT_END ? `${whole.slice(0, OUTPUT_END)}\n${whole.slice(-OUTPUT_END)}` : whole;
  const code = /^(?:Exit code:?|Process exited with code) (\d+)/m.exec(output.slice(0, 300))?.[1];
  const exitCode = code === undefined ? undefined : Number(code);
  if (fields.is_interrupt === true) return { status: 'cancelled', output: '' };
  if (event === 'PostToolUseFailure' || exitCode) return { status: 'failed', exitCode, output };
  // Codex sends a command's output without its exit code.
  return { status: typeof fields.tool_response === 'string' && code === undefined ? 'unknown' : 'ok', output };
}

function commandOf(value: unknown): string {
  if (!Array.isArray(value)) return textOf(value);
  const words = value.map(textOf);
  return /^-l?c$/.test(words[1] ?? '') ? (words[2] ?? '') : words.join(' ');
}

/** The lines that an edit brings, without those that it only keeps. */
function additionOf(given: Fields): string {
  const edits = Array.isArray(given.edits) ? given.edits.map(fieldsOf) : [given];
  return edits
    .flatMap((edit) => {
      const kept = new Set(textOf(edit.old_string).split('\n'));
      return textOf(edit.new_string ?? edit.content ?? edit.new_source)
        .split('\n')
        .filter((line) => !kept.has(line));
    })
    .join('\n');
}

function patchAdditions(patch: string): (readonly [string, string])[] {
  const [, ...files] = patch.split(/^\*\*\* (?:Add|Update|Delete) File: /m);
  return files.map((section) => {
    const [path = '', ...lines] = section.split(/\r?\n/);
    return [path.trim(), lines.flatMap((line) => (line.startsWith('+') ? [line.slice(1)] : [])).join('\n')];
  });
}

function fieldsOf(value: unknown): Fields {
  return typeof value === 'object' && value !== null ? (value as Fields) : {};
}
