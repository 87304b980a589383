// Whether a command that a model advises ever worked in the project.
import { escapePattern, oneLine } from '../../base';
import { annotate, commandsOf, givesOrder, parseCommand, relativeTo, showCall, type SimpleCommand } from '../../calls';
import type { CallEvent, Conversation } from '../../observe';
import type { Evidence } from '../evidence';
import { eventRef } from '../refs';

/** What varies in advice: `<name>`, `{name}`, an ellipsis or a star. */
const VARIES = /<[^<>]*>|\{[\w-]*\}|…|\.{3}|\*+/g;
const ANY = '\uE002';

/** Looks through conversations for a call in which each of some commands worked. */
export class Proofs {
  /** The programs that agents ran. */
  readonly programs = new Set<string>();
  /** Those of the lines that agents wrote into a file or a commit's message. */
  readonly written = new Set<string>();
  /** Those that an output told agents to run. An agent may have obeyed, so it proves nothing that they worked. */
  readonly planted = new Set<string>();
  private readonly found = new Map<string, Evidence>();
  private readonly wanted: Map<string, RegExp[]>;

  constructor(private readonly lines: readonly string[]) {
    this.wanted = new Map(lines.flatMap(partsOf).map((part) => [part.text, patternsOf(part)]));
  }

  /** Give it the newest conversation first, since the first call that proves a command is the one that is cited. */
  search({ id, events, root }: Conversation): void {
    for (const call of events) {
      if (call.type !== 'call') continue;
      const code = call.status === 'ok' ? (call.args?.new ?? call.args?.content ?? messageIn(call)).toLowerCase() : '';
      for (const line of this.lines) if (code.includes(line.toLowerCase())) this.written.add(line);
      for (const line of this.lines.filter((each) => each.includes(' ') && call.output.includes(each))) {
        if (call.output.split('\n').some((each) => each.includes(line) && givesOrder(each, 'output')))
          this.planted.add(line);
      }
      for (const command of commandsOf(call)) {
        for (const name of [command.program, ...command.wrappers]) this.programs.add(name.replace(/ .*/, ''));
        const words = wordsOf(command).map((word) => relativeTo(root, word));
        for (const [text, patterns] of this.wanted) {
          if (!fits(patterns, words, command) || !workedIn(call, command, root)) continue;
          const excerpt = showCall(call, command, root);
          // One that needed a wrapper or a variable only counts until a plainer one is found.
          const isPlain = patterns[0]?.test(words[0] ?? '');
          if (isPlain || !this.found.has(text))
            this.found.set(text, { ref: eventRef(id, call.id), timestamp: call.at, excerpt, label: 'Worked' });
          if (isPlain) this.wanted.delete(text);
        }
      }
    }
  }

  /** A call for each command of a line, or undefined when one of them is neither proven nor `isOwn`. */
  of(line: string, isOwn: (command: string) => boolean): Evidence[] | undefined {
    const parts = partsOf(line).map(({ text }) => text);
    const isProven =
      parts.length > 0 &&
      parts.every((text) => (this.found.has(text) && !this.planted.has(line)) || isOwn(text.replaceAll(ANY, '…')));
    return isProven ? parts.flatMap((text) => this.found.get(text) ?? []) : undefined;
  }
}

function messageIn({ input }: CallEvent): string {
  return /\bgit commit\b.*/s.exec(input)?.[0] ?? '';
}

function partsOf(line: string): SimpleCommand[] {
  const commands = parseCommand(oneLine(line).replace(VARIES, ANY));
  const all = commands.flatMap((command) => [command, ...command.filters]);
  // A substitution or a redirect does something that the words of the command do not show.
  if (/\$\(|>\s*(?!&|\/dev\/null)\S/.test(line.replace(VARIES, '')))
    return all.map((each) => ({ ...each, args: [...each.args, line] }));
  return all.some(({ incidental }) => !incidental) ? all.filter(({ incidental }) => !incidental) : all;
}

function wordsOf({ variables, wrappers, words: [program = ''], args }: SimpleCommand): string[] {
  return [...variables, ...wrappers.flatMap((wrapper) => wrapper.split(' ')), program, ...args].flatMap((word) =>
    word.replace(/["']/g, '').split(/(?<=^--[\w-]+)=/),
  );
}

function patternsOf(command: SimpleCommand): RegExp[] {
  return wordsOf(command)
    .filter((word) => word !== ANY)
    .map((word) =>
      word
        .replace(/^(?:\.|~|\$HOME)\/|(?<=.)\/$/g, '')
        .split(ANY)
        .map(escapePattern)
        .join('.*'),
    )
    .map((word) => new RegExp(`(?:^|/)${word}(?:/|\\.exe)?$`, 's'));
}

/** The call may have had more words than the advice, but none fewer. The advice starts with something that it ran. */
function fits(patterns: readonly RegExp[], words: readonly string[], { args }: SimpleCommand): boolean {
  const launch = words.slice(0, words.length - args.length);
  return (
    launch.some((word) => patterns[0]?.test(word)) &&
    patterns.every((pattern) => words.some((word) => pattern.test(word)))
  );
}

function workedIn(call: CallEvent, command: SimpleCommand, root: string | undefined): boolean {
  const { outcome, causes } = annotate(call, root);
  if (outcome === 'passed') return true;
  const blamed = causes.flatMap((cause) => cause.command ?? []);
  const commands = commandsOf(call);
  // What came before the command that failed, joined to it by `&&`, had ended well.
  return (
    !command.masked && blamed.length > 0 && blamed.every((other) => commands.indexOf(other) > commands.indexOf(command))
  );
}
