// What a call runs, in the terms that diagnosis, comparison and matching share.
import { posix } from 'node:path';
import { clip, oneLine } from '../../text/format';
import { parseCommand, subjectOf, type SimpleCommand } from '../../calls/parse';
import { isIncidental, isViewer } from '../../calls/programs';
import { remember, rememberFor } from '../../text/remember';
import type { Call } from './cause';
import { relativeTo } from './masking';

const LOOKS =
  /(?:^| )(?:status|diff|log|logs|show|blame|grep|list|ls|view|read|cat|find|branch|ls-files|rev-parse|ps|info|inspect|version|describe)(?: |$)/;
/** Arguments that describe a call or carry its content, and so cannot be what made it work. */
const CONTENT =
  /^(?:old|new|content|description|justification|prompt|prefix_rule|workdir|cwd|yield_time_ms|max_output_tokens)$/;

/** Every command of a shell call, each followed by its filters. A call always gives the same objects. */
export const commandsOf = rememberFor((call: Call): readonly SimpleCommand[] =>
  call.action === 'shell' ? parseCommand(call.input).flatMap((command) => [command, ...command.filters]) : [],
);

/** Whether a shell call only looks at things. Most do, and telling so without parsing them is what keeps a scan fast. */
export function isGlance(call: Call): boolean {
  return outlineOf(call.input) !== undefined;
}

/** It changes nothing and prints what others wrote. */
export const onlyLooks = rememberFor(
  (command: SimpleCommand): boolean =>
    command.incidental || isViewer(command.program) || LOOKS.test(subjectOf(command)),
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

/** Whether a call changes files, through an editing tool, a stream editor or a script written on the spot. */
export function isEditing({ action, input }: Call): boolean {
  if (action !== 'shell') return action === 'edit' || action === 'write';
  return /\b(?:sed|perl) -\w*i|\bcat >|\b(?:python3?|node|ruby) (?:- )?<<|\bgit (?:apply|restore|stash|checkout --)/.test(
    input,
  );
}

/** A tool's name for people. Agents name their basic tools differently, so those go by what they do. */
export function toolSubject(call: Call): string {
  return call.action === 'other' ? call.tool : call.action;
}

/** Where a command ran, from the project's root. */
export function directoryOf(call: Call, command: SimpleCommand, root?: string): string {
  const { directory = '.' } = command;
  if (/^(?:[/~$]|[A-Za-z]:)/.test(directory)) {
    return /show-toplevel|PROJECT_DIR/.test(directory) ? '.' : tidy(relativeTo(root, directory));
  }
  return tidy(posix.join(call.cwd ?? '.', directory.replaceAll('\\', '/')));
}

/** The arguments beside the main one that set how a tool runs. */
export function settingsOf(call: Call): [name: string, value: string][] {
  return Object.entries(call.args ?? {}).filter(([name, value]) => !CONTENT.test(name) && value !== 'false');
}

/** A command as a person would quote it: short, on one line, with long messages and scripts left out. */
export function showCommand(command: SimpleCommand, root?: string): string {
  let { text } = command;
  for (const word of command.words) {
    if (word.includes('\n') || (word.length > 70 && word.includes(' '))) text = text.replace(word, '"…"');
  }
  const exported = command.variables
    .filter((variable) => !text.includes(variable))
    .map((variable) => spellVariable(command, variable) + (command.powershell ? ';' : ''));
  return clip(oneLine(relativeTo(root, [...exported, text].join(' '))), 160);
}

/** `NAME=value` in the words of the shell that ran the command. */
export function spellVariable({ powershell }: SimpleCommand, variable: string): string {
  return powershell ? `$env:${variable}` : variable;
}

/** A call, or one command of it, as a person would quote it. */
export function showCall(call: Call, command: SimpleCommand | undefined, root?: string): string {
  if (command) return showCommand(command, root);
  const input = relativeTo(root, call.input);
  return clip(oneLine(call.action === 'shell' ? input : `${call.tool} ${input}`), 160);
}

function tidy(directory: string): string {
  return directory.replaceAll('\\', '/').replace(/(?<=.)\/$/, '');
}
