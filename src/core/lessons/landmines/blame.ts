import { subjectOf, type SimpleCommand } from '../../calls/parse';
import { programName } from '../../calls/programs';
import { onlyLooks } from './calls';
import type { Sign } from './signs';

/** The command of a line that an error belongs to. */
export function blame(
  commands: readonly SimpleCommand[],
  sign: Sign,
  line: string,
  output: string,
): SimpleCommand | undefined {
  if (commands.length <= 1) return commands[0];
  const { name } = sign;
  const speaker = speakerOf(line);
  const speaking = commands.filter((command) => command.program === speaker);
  const pool = speaking.length > 0 ? speaking : commands;
  const naming = name
    ? pool.filter((command) => (!command.incidental || sign.kind === 'path') && mentions(command, name))
    : [];
  const named = sign.kind === 'program' ? naming.find((command) => starts(command, name)) : undefined;
  if (named ?? naming[0] ?? speaking[0]) return named ?? naming[0] ?? speaking[0];

  const forbidden = sign.kind === 'blocked' && commands.find((each) => line.split(/[^\w.-]+/).includes(each.program));
  if (forbidden) return forbidden;

  const acting = commands.filter((command) => !onlyLooks(command));
  const suspects = acting.length > 0 ? acting : commands.filter((command) => !command.incidental);
  // An output that opens with the error comes from the first command; after other output, from a later one.
  const ordered = output.indexOf(line.slice(0, 40)) < 40 ? suspects : suspects.toReversed();
  const end = output.slice(-400);
  const suspicion = (command: SimpleCommand): number => {
    const verb = subjectOf(command).split(' ').at(-1) ?? '';
    const checksStyle = /lint|fmt|format|check|commit/.test(command.text.slice(0, 80));
    return (
      2 * Number(command.args.some((word) => word.length > 4 && line.includes(word))) +
      2 * Number((sign.kind === 'format' || sign.kind === 'rule') && checksStyle) +
      Number(end.includes(verb))
    );
  };
  return ordered.toSorted((left, right) => suspicion(right) - suspicion(left))[0] ?? commands[0];
}

/** The program that opens a line with its own name, as in `sed: …`. */
export function speakerOf(line: string): string | undefined {
  const speaker = /^(?:\S*:)??([\w./-]+):(?:\d+:)? /.exec(line)?.[1];
  return speaker && programName(speaker);
}

/** Whether a command has the name among its words, alone, in a list or in a cluster of short options. */
export function mentions(command: SimpleCommand, name: string): boolean {
  if (/^-\w$/.test(name)) return command.args.some((word) => /^-\w/.test(word) && word.includes(name.charAt(1)));
  const { text } = command;
  for (let at = text.indexOf(name); at >= 0; at = text.indexOf(name, at + 1)) {
    if (!/\w/.test(text.charAt(at - 1)) && !/\w/.test(text.charAt(at + name.length))) return true;
  }
  return false;
}

/** Whether the name is the command's program or one of its wrappers. */
export function starts(command: SimpleCommand, name: string | undefined): boolean {
  return [command.words[0], ...command.wrappers.map((wrapper) => wrapper.split(' ')[0])].includes(name);
}
