import {
  commandsOf,
  directoryOf,
  isThrowaway,
  isViewer,
  nameOf,
  relativeTo,
  settingsOf,
  subjectOf,
  type Call,
  type SimpleCommand,
} from '../../calls';
import type { Attempt } from './trigger';

/** How one program or tool was called, as marks such as `word:-A`, `via:uv run`, `set:CI` and `in:web`. */
export interface Shape {
  program: string;
  marks: string[];
}

const MOST_WORDS = 10;
/** A step that changes the PATH for the rest of the line. */
const ACTIVATES = /(?:^|[;&] ?)(?:source |\. |eval |\w+ (?:activate|use)\b)/;

/** A shape for each command of a call, and for the wrapper that starts it. */
export function shapesOf(call: Call, root?: string): Shape[] {
  if (call.action !== 'shell') return [shapeOf(call, undefined, root)];
  return commandsOf(call)
    .filter((command) => !command.incidental)
    .flatMap((command) => {
      const wrapper = command.wrappers[0]?.split(' ')[0];
      return [shapeOf(call, command, root), ...(wrapper ? [{ program: wrapper, marks: ['bare'] }] : [])];
    });
}

export function shapeOf(call: Call, command: SimpleCommand | undefined, root?: string): Shape {
  const settings = settingsOf(call).map(([name]) => `with:${name}`);
  if (!command) {
    const target = call.action === 'read' ? call.paths[0] : call.action === 'skill' ? call.input : undefined;
    return { program: nameOf(call), marks: [...(target ? [`word:${target}`] : []), ...settings] };
  }
  const viewer = isViewer(command.program);
  const words = command.args
    .filter((word) => word.length < 100 && !/\s/.test(word) && (!viewer || /^-\D/.test(word)))
    .flatMap(spellings)
    .slice(0, MOST_WORDS);
  const onPath =
    command.words[0] === command.program &&
    command.wrappers.every((wrapper) => /^(?:time|nohup)/.test(wrapper)) &&
    !command.variables.some((variable) => variable.startsWith('PATH=')) &&
    !ACTIVATES.test(call.input);
  return {
    program: command.program,
    marks: [
      ...(onPath ? ['bare'] : []),
      ...(command.words.some(isOpenGlob) ? ['glob'] : []),
      ...(isThrowaway(command) && command.args[1]?.includes('\n') ? ['script:lines'] : []),
      ...(isThrowaway(command) && command.args.length < 2 && call.input.includes('<<') ? ['script:heredoc'] : []),
      ...(viewer ? [] : [`does:${subjectOf(command)}`, `in:${directoryOf(call, command, root)}`]),
      ...words.map((word) => `word:${relativeTo(root, word)}`),
      ...command.wrappers.map((wrapper) => `via:${wrapper}`),
      ...command.variables.map((variable) => `set:${variable.split('=')[0]}`),
      ...settings,
    ],
  };
}

export function fits(attempt: Attempt, { program, marks }: Shape): boolean {
  return (
    attempt.program === program &&
    attempt.has.every((mark) => marks.includes(mark)) &&
    !attempt.lacks.some((mark) => marks.includes(mark))
  );
}

/** An option without its value, and a cluster such as `-rP` also as its letters. */
function spellings(word: string): string[] {
  if (/^-[A-Za-z]{2,3}$/.test(word)) return [word, ...[...word.slice(1)].map((letter) => `-${letter}`)];
  return [word.startsWith('-') ? word.replace(/=.*/, '') : word.replace(/^\.\/(?=\w)|(?<=\w)\/(?:\.\.\.)?$/g, '')];
}

/** A pattern meant for the program that the shell will try to expand: in an option, an address or brackets. */
function isOpenGlob(word: string): boolean {
  return !/['"\\$]/.test(word) && /^-.*\*|\w\?\w|\[[\w.]+\]/.test(word);
}
