import { onlyLooks } from './call';
import { subjectOf, type SimpleCommand } from './parse';
import { programName } from './programs';
import { isThrowaway, purposeOf } from './purpose';

/** The command of a shell line that printed `lines[index]`. `name` is what the line is about. */
export function blame(
  all: readonly SimpleCommand[],
  lines: readonly string[],
  index: number,
  { name, kind }: { name?: string; kind: string },
): SimpleCommand | undefined {
  if (all.length <= 1) return all[0];
  const line = lines[index] ?? '';
  const speaking = all.filter((command) => command.program === speakerOf(line));
  const naming = (speaking.length > 0 ? speaking : all).filter(
    (command) => name !== undefined && command.program !== 'echo' && mentions(command, name),
  );
  const named = naming.find((command) => starts(command, name)) ?? naming[0] ?? speaking[0];
  if (named) return named;

  const commands = underHeading(all, lines.slice(0, index));
  const acting = commands.filter((command) => !onlyLooks(command));
  const suspects = acting.length > 0 ? acting : commands.filter((command) => !command.incidental);
  const near = line.endsWith(':') ? line + lines[index + 1] : line;
  const end = lines.slice(-6).join();
  const suspicion = (command: SimpleCommand): number =>
    2 * Number(command.args.some((word) => word.length > 4 && near.includes(word.split('/', 2).join('/')))) +
    2 * Number(isThrowaway(command) && lines.some((each) => /<string>|<stdin>|\[eval\]/.test(each))) +
    2 *
      Number(
        (kind === 'code' ? /test|build|type/ : /^(?:lint|format)$/.test(kind) ? /lint|format/ : /^-/).test(
          purposeOf(subjectOf(command)) ?? '',
        ),
      ) -
    4 * Number(subjectOf(command) === 'git add' && /lint|format|code/.test(kind)) +
    Number(end.includes(subjectOf(command).replace(/.* /, '')));
  // An output that opens with the error comes from the first command; after other output, from a later one.
  const ordered = index === 0 ? suspects : suspects.toReversed();
  return ordered.toSorted((left, right) => suspicion(right) - suspicion(left))[0] ?? all[0];
}

/** Agents echo a heading before each part of a long line. These are the commands after the last one that was printed. */
function underHeading(commands: readonly SimpleCommand[], printed: readonly string[]): readonly SimpleCommand[] {
  const isHeading = ({ program, args }: SimpleCommand): boolean =>
    program === 'echo' && /^[^$]*\w{3}/.test(args.join());
  const last = commands.findLastIndex((each) => isHeading(each) && printed.includes(each.args.join(' ').trim()));
  const next = commands.findIndex((each, at) => at > last && isHeading(each));
  const section = commands.slice(last + 1, next < 0 ? undefined : next);
  return last >= 0 && section.some((each) => !each.incidental) ? section : commands;
}

/** The program that opens a line with its own name, as in `sed: …`. */
export function speakerOf(line: string): string | undefined {
  const speaker = /^(?:\S*:)??([\w./-]+):(?:\d+:)? /.exec(line)?.[1];
  return speaker && programName(speaker);
}

/** Whether a command has the name among its words, alone, in a list or in a cluster of short options. */
export function mentions(command: SimpleCommand, name: string): boolean {
  if (/^-\w$/.test(name)) return command.args.some((word) => /^-\w/.test(word) && word.includes(name.charAt(1)));
  return holdsWord(command.text, name);
}

export function holdsWord(text: string, word: string): boolean {
  for (let at = word ? text.indexOf(word) : -1; at >= 0; at = text.indexOf(word, at + 1)) {
    if (!/\w/.test(text.charAt(at - 1)) && !/\w/.test(text.charAt(at + word.length))) return true;
  }
  return false;
}

/** Whether the name is the command's program or one of its wrappers. */
export function starts(command: SimpleCommand, name: string | undefined): boolean {
  return [command.words[0], ...command.wrappers.map((wrapper) => wrapper.split(' ')[0])].includes(name);
}
