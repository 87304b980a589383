// Whether a step of a skill, with its parameters filled in, is a command that worked.
import { escapePattern, oneLine } from '../../base';
import {
  annotate,
  commandsOf,
  directoryOf,
  parseCommand,
  relativeTo,
  shellCall,
  type Call,
  type SimpleCommand,
} from '../../calls';
import type { Conversation } from '../../observe';

const BETWEEN = '\0';
const OUTSIDE = /^(?:[/~$]|[A-Za-z]:).*/s;

/** The commands that worked in some conversations, or that somebody recorded as steps, in a form to compare. */
export function workedCommands(conversations: readonly Conversation[], recorded: readonly string[]): string[] {
  const ran = conversations.flatMap(({ events, root }) =>
    events.flatMap((call) =>
      call.type === 'call' && annotate(call, root).outcome === 'passed'
        ? formsOf(call, root).map(({ form }) => form)
        : [],
    ),
  );
  // The last stages of a filter's own pipeline, as in `jq`, may be left off like those of the shell's.
  const shorter = ran.flatMap((form) => [...form.matchAll(/ \| /g)].map(({ index }) => form.slice(0, index)));
  return [
    ...new Set([...ran, ...shorter, ...recorded.flatMap((line) => formsOf(shellCall(line)).map(({ form }) => form))]),
  ];
}

/**
 * The first command of a line that is none of those that `worked`. Advice may leave a word of its command out, and a
 * step may not: it is run as it stands. A parameter stands for one word or a part of one, and a plural for several.
 */
export function firstUnproven(
  line: string,
  parameters: readonly string[],
  worked: readonly string[],
): string | undefined {
  const patternOf = (form: string): RegExp => {
    const parts = form.split(/\{([\w-]+)\}/).map((part, index) => {
      if (index % 2 === 0) return escapePattern(part);
      if (!parameters.includes(part)) return escapePattern(`{${part}}`);
      const word = String.raw`(?!(?<=\0)-[\w-])[^\0]+`;
      return /[^s]s$/.test(part) ? String.raw`${word}(?:\0${word})*` : word;
    });
    return new RegExp(`^${parts.join('')}$`);
  };
  const forms = formsOf(shellCall(line));
  if (parseCommand(line).length === 0 || doesMore(line)) return line;
  return forms.find(({ form, command }) => {
    const pattern = patternOf(form);
    return command.program.includes('{') || !worked.some((each) => pattern.test(each));
  })?.command.text;
}

/** What a line does between its commands: it writes a file, leaves the project, or sets a variable for later ones. */
function doesMore(line: string): boolean {
  const commands = parseCommand(line);
  const bare = line.replace(/'[^']*'|"(?:[^"\\]|\\.)*"/gs, '""');
  const carried = commands.flatMap(({ variables, incidental }) => (incidental ? [] : variables)).join(' ');
  return (
    />(?!>|&\d| *(?:\/dev\/null|\/tmp\/\w[\w.{}-]*|\{[\w-]+\})(?:[\s;&|)]|$))/.test(bare) ||
    commands.some(({ program, args }) => program === 'cd' && isElsewhere(args.at(-1) ?? '~')) ||
    [...bare.matchAll(/\bexport +(\w+)/g)].some(([, name]) => !carried.includes(`${name}=`))
  );
}

function isElsewhere(folder: string): boolean {
  return OUTSIDE.test(folder) && !/^\/tmp(?:\/|$)|show-toplevel/.test(folder);
}

function formsOf(call: Call, root?: string): { form: string; command: SimpleCommand }[] {
  return commandsOf(call)
    .flatMap((command) => [...(command.incidental ? [] : [command]), ...command.filters])
    .map((command) => {
      const { variables, wrappers, words, args } = command;
      // A folder outside the project is another checkout of it, as a rule.
      const folder = directoryOf(call, command, root).replace(OUTSIDE, '.');
      // Without this option `gh api` silently stops at its first page, which a small list does not show.
      const telling = args.filter((word) => command.program !== 'gh' || word !== '--paginate');
      const all = [folder, ...variables, ...wrappers, words[0] ?? '', ...telling];
      const form = all.map((word) => oneLine(relativeTo(root, word).replaceAll('⏎', ' '))).join(BETWEEN);
      return { command, form: form.replace('\0git\0-C\0.\0', '\0git\0') };
    });
}
