// What a call runs. Hooks load this folder, so nothing that it imports may load zod.
import { posix } from 'node:path';
import { oneLine, remember, rememberFor, truncate } from '../base';
import { parseCommand, subjectOf, type SimpleCommand } from './parse';
import { relativeTo } from './paths';
import { isIncidental, isViewer } from './programs';

/** A call as a digest holds it, or as little of one as a hook knows. */
export interface Call {
  tool: string;
  action: string;
  input: string;
  paths: string[];
  args?: Record<string, string>;
  cwd?: string;
  status?: string;
  exitCode?: number;
  output?: string;
  durationMs?: number;
}

const LOOKS =
  /(?:^| )(?:status|diff|log|logs|show|blame|grep|rg|list|ls|view|read|cat|find|branch|ls-files|rev-parse|ps|info|inspect|version|describe|checks)(?: |$)/;
/** Arguments that describe a call or carry its content, and so cannot be what made it work. */
const CONTENT =
  /^(?:old|new|content|description|justification|prompt|prefix_rule|workdir|cwd|yield_time_ms|max_output_tokens)$/;

/** Every command of a shell call, each followed by its filters. A call always gives the same objects. */
export const commandsOf = rememberFor((call: Call): readonly SimpleCommand[] =>
  call.action === 'shell' ? parseCommand(call.input).flatMap((command) => [command, ...command.filters]) : [],
);

/** Whether a shell call only looks at things. Most do, and telling so without parsing them is what keeps a scan fast. */
export function isGlance({ input }: Pick<Call, 'input'>): boolean {
  return outlineOf(input) !== undefined;
}

/** It changes nothing and prints what others wrote. */
export const onlyLooks = rememberFor(
  (command: SimpleCommand): boolean =>
    command.incidental ||
    isViewer(command.program) ||
    LOOKS.test(subjectOf(command)) ||
    command.args.includes('--help'),
);

/** A line that only looks at things, cut down to its programs and options. Undefined for any other line, and for one too intricate to tell without parsing. */
export const outlineOf = remember((line): string | undefined => {
  const bare = line.replace(/'[^']*'|"(?:[^"\\$`]|\\.|\$(?!\())*"|\\./gs, '_').replace(/\d?>&\d|2> ?\/dev\/null/g, '');
  if (/[<>`(){}'"]/.test(bare)) return undefined;
  const outline: string[] = [];
  for (const part of bare.split(/[|;&\n]+/)) {
    const [program = '', ...words] = part.trim().split(/\s+/);
    if (program === '' || isIncidental(program)) continue;
    if (program === 'env' && words.length > 0) return undefined;
    const verb = isViewer(program) ? [] : words.slice(0, 1);
    if (!isViewer(program) && !(program === 'git' && LOOKS.test(verb.join()))) return undefined;
    outline.push([program, ...verb, ...words.filter((word) => /^--?[A-Za-z]/.test(word))].join(' '));
  }
  return outline.join(' && ');
});

/** A line that was written down, to be read as if an agent had run it. */
export function shellCall(input: string): Call {
  return { tool: 'Bash', action: 'shell', input, paths: [] };
}

/** A call of the agent's own tool for editing or writing a file. */
export function isFileEdit({ action }: Pick<Call, 'action'>): boolean {
  return action === 'edit' || action === 'write';
}

/** Whether a call changes files: through an editing tool, a stream editor, a script written on the spot or by accepting snapshots. */
export function isEditing({ action, input }: Call): boolean {
  if (action !== 'shell') return isFileEdit({ action });
  return /\b(?:sed|perl) -\w*i|\bcat >(?!>? ?["']?(?:\/tmp|\/private|\$))|\b(?:python3?|node|ruby) (?:- )?<<|\bgit (?:apply|restore|stash|checkout --)|\binsta accept|--(?:accept|bless|update-?[sS]napshots?|snapshot-update)\b|\b(?:INSTA_UPDATE|UPDATE_[A-Z]+)=|(?:jest|vitest|test)\b.* -u(?:pdate)?\b/.test(
    input,
  );
}

/** A command or a tool by the name that people know. Agents name their basic tools differently, so those go by what they do. */
export function nameOf(call: Call, command?: SimpleCommand): string {
  return command ? subjectOf(command) : call.action === 'other' ? call.tool : call.action;
}

/** Where a command ran, from the project's root. */
export function directoryOf(call: Call, { directory = '.' }: SimpleCommand, root?: string): string {
  if (/show-toplevel|PROJECT_DIR/.test(directory)) return '.';
  const path = directory.replaceAll('\\', '/');
  const absolute = /^(?:[/~$]|[A-Za-z]:)/.test(path);
  return (absolute ? relativeTo(root, path) : posix.join(call.cwd ?? '.', path)).replace(/(?<=.)\/$/, '');
}

/** The arguments beside the main one that set how a tool runs. */
export function settingsOf(call: Call): [name: string, value: string][] {
  return Object.entries(call.args ?? {}).filter(([name, value]) => !CONTENT.test(name) && value !== 'false');
}

/** A call, or one command of it, as a person would quote it: on one line, with long messages and scripts left out. */
export function showCall(call: Call, command: SimpleCommand | undefined, root?: string): string {
  let text = command?.text ?? (call.action === 'shell' ? call.input : `${call.tool} ${call.input}`);
  for (const word of command?.words ?? []) {
    if (word.includes('\n') || (word.length > 70 && word.includes(' '))) text = text.replace(word, '"…"');
  }
  const exported = (command?.variables ?? [])
    .filter((variable) => !text.includes(variable))
    .map((variable) => (command?.powershell ? `$env:${variable};` : variable));
  return truncate(oneLine(relativeTo(root, [...exported, text].join(' '))), 160);
}
