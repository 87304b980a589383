// Hooks load this, so nothing that it imports may load zod.
import { PACKAGE_MANAGERS, escapePattern } from '../base';
import { commandsOf, type Call } from './call';
import { parseCommand, subjectOf, type SimpleCommand } from './parse';
import { isInterpreter, programName } from './programs';

const RUNS_SCRIPT = new RegExp(`^(?:${PACKAGE_MANAGERS})$`);

/**
 * Whether a call runs a command as a person names it, such as `npm test`, `git push --force` or `make deploy-*`. Its
 * words must open the command, after any wrapper that it leaves out, and its options may stand anywhere.
 */
export function runsCommand(call: Call, pattern: string): boolean {
  // Most calls are told apart without the parser.
  if (
    call.action !== 'shell' ||
    (!/^\S*[=*]/.test(pattern) && !call.input.includes(unversioned(programName(pattern.split(' ', 1)[0] ?? ''))))
  )
    return false;
  const wanted = parseCommand(pattern.replace(/ \*$/, ''));
  return wanted.length > 0 && wanted.every((each) => commandsOf(call).some((command) => fits(each, command)));
}

function fits(pattern: SimpleCommand, command: SimpleCommand): boolean {
  const [wanted, { program, args }] = [wordsOf(pattern, 0), command];
  const readings = [
    ...[...command.wrappers, ''].map((_, skipped) => wordsOf(command, skipped)),
    // This one leaves out the values of options, as in `git -C web push`.
    subjectOf(command).split(' '),
    // So does this, further on, as in `docker compose -f test.yml up`.
    [program, ...args.filter((_, at) => !isOption(args[at - 1] ?? ''))],
    isInterpreter(program) ? [programName(args[0] ?? ''), ...args.slice(1)] : [],
  ];
  const options = (readings[0] ?? []).flatMap((word) => (isOption(word) ? [word, word.replace(/=.*/, '')] : []));
  const variables = command.variables.map(nameOfVariable);
  return (
    readings.map(plain).some((words) => plain(wanted).every((word, at) => isLike(word, words[at]))) &&
    wanted.filter(isOption).every((option) => options.some((each) => isLike(option, each))) &&
    pattern.variables.every((variable) => variables.includes(nameOfVariable(variable)))
  );
}

function wordsOf({ wrappers, program, args }: SimpleCommand, skipped: number): string[] {
  return [...wrappers.slice(skipped).flatMap((wrapper) => wrapper.split(' ')), program, ...args];
}

/** Without options, with `npm run test` as `npm test`, and with any Python as `python`. */
function plain(words: string[]): string[] {
  const [program = '', ...rest] = words
    .filter((word) => !isOption(word))
    .map((word) => word.replace(/^\.\/(?=\w)/, ''));
  return [unversioned(program), ...(RUNS_SCRIPT.test(program) && rest[0] === 'run' && rest[1] ? rest.slice(1) : rest)];
}

function unversioned(program: string): string {
  return program.replace(/(?<=^(?:python|pip))[\d.]+$/, '');
}

function isOption(word: string): boolean {
  return word.startsWith('-');
}

function nameOfVariable(setting: string): string {
  return setting.replace(/=.*/s, '');
}

function isLike(pattern: string, word: string | undefined): boolean {
  if (word === undefined || !pattern.includes('*')) return pattern === word;
  return new RegExp(`^${pattern.split(/\*+/).map(escapePattern).join('.*')}$`).test(word);
}
