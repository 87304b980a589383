// Hooks load this, so it imports nothing but the parser.
import { forEachChild, parse, type Command, type CommandArgument, type SyntaxNode } from 'unbash';
import { remember, rememberFor } from '../base';
import { innerScript, isFilter, isIncidental, programName, takesOperands, wrapperLength } from './programs';

/** One program that a command line runs. */
export interface SimpleCommand {
  /** As typed, with its own variables and wrappers, and without redirects, heredoc bodies or filters. */
  text: string;
  /** Without its folder or a Windows extension: `.venv/bin/pytest` is `pytest`. */
  program: string;
  /** The arguments, with quotes removed. */
  args: string[];
  /** The program and its arguments as typed. */
  words: string[];
  /** What runs the program, outermost first, such as `timeout 60` and `uv run`. */
  wrappers: string[];
  /** `NAME=value`, whether written before the program or exported earlier in the line. */
  variables: string[];
  /** The line sets its variables as `$env:NAME=value`. */
  powershell: boolean;
  /** Where earlier `cd`s in the line led. */
  directory?: string;
  /** What its output was piped through, such as `tail -20`. */
  filters: SimpleCommand[];
  /** The line's exit code says nothing of this command, because of a pipe, `||`, `;` or `&`. */
  masked: boolean;
  /** It only prints, waits or moves about, like `echo`, `sleep` and `cd`. */
  incidental: boolean;
}

interface Walk {
  commands: SimpleCommand[];
  exported: string[];
  powershell: boolean;
  directory?: string;
  depth: number;
}

const LONGEST_LINE = 20_000;
const DEEPEST_SHELL = 3;
const MOST_SUBSTITUTIONS = 200;
const ASSIGNMENT = /^[A-Za-z_]\w*=/;
const POWERSHELL_ASSIGNMENT = /\$env:(\w+)\s*=\s*/gi;
/** zsh reads `app/(admin)/page.tsx` as one word, where Bash's grammar ends the command. Private characters stand in. */
const FOLDER_IN_PARENTHESES = /(?<=\/)\(([\w.-]+)\)/g;
const STAND_INS = /\uE000([\w.-]+)\uE001/g;
const WINDOWS_PATH = /^(?:[A-Za-z]:|\.{1,2}|[\w.-]+)\\[\w.]/;

/**
 * The commands of a shell line, in order. A line that is not valid shell gives what could be read.
 * Callers share the commands of equal lines, and must not change them.
 */
export function parseCommand(line: string): SimpleCommand[] {
  return [...readLine(line.slice(0, LONGEST_LINE))];
}

/** The program with its subcommands, such as `git commit` or `npm run test`. */
export const subjectOf = rememberFor(({ program, args }: Pick<SimpleCommand, 'program' | 'args'>): string => {
  const parts = [program];
  const isVerb = (word = ''): boolean => word === 'run' || takesOperands([program, word]);
  for (let index = 0; index < args.length && parts.length < 3 && !takesOperands(parts); index += 1) {
    const [word = '', next = ''] = [args[index], args[index + 1]];
    if (/^:?[a-z][a-zA-Z\d]*(?:[:_-][a-zA-Z\d]+)*$/.test(word) && word.length <= 30) parts.push(word);
    else if (index === 0 && word.startsWith('+')) continue;
    else if (parts.length > 1 || !word.startsWith('-')) break;
    // Before the subcommand, the word after an option is its value, unless the option is a switch or the word a verb.
    else if (/^--?(?!no-)[\w-]+$/.test(word) && !/^(?:-|run$)/.test(next) && (!isVerb(next) || isVerb(args[index + 2])))
      index += 1;
  }
  return parts.join(' ');
});

const readLine = remember((line) => {
  const walk: Walk = { commands: [], exported: [], powershell: line.search(POWERSHELL_ASSIGNMENT) >= 0, depth: 0 };
  readScript(line, walk, false);
  return walk.commands;
});

function readScript(line: string, walk: Walk, masked: boolean): void {
  // The parser takes seconds over thousands of open substitutions, which no real command has.
  if (line.split('$(', MOST_SUBSTITUTIONS + 1).length > MOST_SUBSTITUTIONS) return;
  try {
    const bash = line.replace(POWERSHELL_ASSIGNMENT, 'export $1=').replace(FOLDER_IN_PARENTHESES, '\uE000$1\uE001');
    visit(parse(bash), walk, masked);
  } catch (error) {
    // Nesting deep enough to exhaust the stack leaves the commands that were read before it.
    if (!(error instanceof RangeError)) throw error;
  }
}

function visit(node: SyntaxNode, walk: Walk, masked: boolean): void {
  switch (node.type) {
    case 'Script':
    case 'CompoundList':
      return node.commands.forEach((statement, index) =>
        visit(statement.command, walk, masked || index < node.commands.length - 1 || statement.background === true),
      );
    case 'AndOr':
      return node.commands.forEach((part, index) => visit(part, walk, masked || node.operators.includes('||', index)));
    case 'Pipeline': {
      let source: SimpleCommand | undefined;
      return node.commands.forEach((part, index) => {
        const known = walk.commands.length;
        visit(part, walk, masked || index < node.commands.length - 1);
        const last = walk.commands.length > known ? walk.commands.at(-1) : undefined;
        if (source && last && part.type === 'Command' && isFilter(last.program)) {
          source.filters.push(...walk.commands.splice(-1));
        } else source = last;
      });
    }
    case 'Subshell': {
      const inner = { ...walk, exported: [...walk.exported] };
      return visit(node.body, inner, masked);
    }
    case 'BraceGroup':
      return visit(node.body, walk, masked);
    case 'Redirected':
      return visit(node.command, walk, masked);
    case 'Command':
      return readCommand(node, walk, masked);
    case 'Function':
      return;
    default:
      forEachChild(node, (child) => visit(child, walk, true));
  }
}

function readCommand(node: Command, walk: Walk, masked: boolean): void {
  const assignments = node.prefix.filter((each) => each.type === 'Assignment');
  if (!node.name) {
    // In `sha=$(git rev-parse HEAD)` the substitution is the command.
    for (const each of assignments) if (each.text.includes('$(')) visit(each, walk, masked);
    return;
  }
  const all = [node.name, ...node.args];
  const typed = all.map((word) => restore(word.text));
  const values = all.map((word) => restore(valueOf(word)));
  const variables = assignments.map((each) => restore(each.text));
  const text = [...variables, ...typed].join(' ');
  if (values[0] === 'export') {
    walk.exported.push(...typed.filter((word) => ASSIGNMENT.test(word)));
    return;
  }

  const wrappers: string[] = [];
  let start = 0;
  for (let length; (length = wrapperLength(values, start)) > 0; start += length) {
    const words = typed.slice(start, start + length);
    variables.push(...words.filter((word) => ASSIGNMENT.test(word)));
    const wrapper = words.filter((word) => !ASSIGNMENT.test(word)).join(' ');
    if (wrapper !== 'env') wrappers.push(wrapper);
  }
  const program = programName(values[start] ?? '');
  const args = values.slice(start + 1);
  const script = walk.depth < DEEPEST_SHELL ? innerScript(program, args) : undefined;
  if (script !== undefined) {
    return readScript(script, { ...walk, exported: [...walk.exported, ...variables], depth: walk.depth + 1 }, masked);
  }
  walk.commands.push({
    text,
    program,
    args,
    words: typed.slice(start),
    wrappers,
    variables: [...walk.exported, ...variables],
    powershell: walk.powershell,
    directory: walk.directory,
    filters: [],
    masked,
    incidental: isIncidental(program),
  });
  if (/^(?:cd|pushd|set-location)$/i.test(program)) walk.directory = enter(walk.directory, args.at(-1) ?? '~');
}

function restore(text: string): string {
  return text.includes('\uE000') ? text.replace(STAND_INS, '($1)') : text;
}

function valueOf(word: CommandArgument): string {
  // The parser reads the backslashes of a Windows path as escapes.
  return word.type === 'Assignment' || WINDOWS_PATH.test(word.text) ? word.text : word.value;
}

function enter(from: string | undefined, target: string): string {
  return from === undefined || /^(?:[/~$]|[A-Za-z]:)/.test(target) ? target : `${from}/${target}`;
}
