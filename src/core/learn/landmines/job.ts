// Whether a later call tries to do what a failed one tried.
import { jaccard, sharedCount } from '../../base';
import {
  baseOf,
  commandsOf,
  holdsWord,
  isInterpreter,
  isThrowaway,
  isViewer,
  kindNamed,
  onlyLooks,
  purposeOf,
  subjectOf,
  type Call,
  type Cause,
  type SimpleCommand,
} from '../../calls';

/** Another go at a job: with the `same` command in some form, or in another way. */
export interface Retry {
  same: boolean;
  command?: SimpleCommand;
}

const ASKS_ABOUT = /^(?:--help|-h|--version|-T|--?list|-showdestinations|help|tasks)$/i;
const LOOKS_UP = /^(?:which|where|type|command|whereis|man|get-command|help|ls|test)$/i;
/** The path after such an option says how or where to run, and selects nothing. */
const TAKES_PATH = /^--(?:[\w-]+-)?(?:config|file|path|project|dir|directory|root|prefix|cwd)$|^-[Cfo]$/;
const SELECTS =
  /^(?:-(?:k|t|p|run)|--(?:grep|tests?|test-?name-?pattern|testPathPattern|only|skip|deselect|filter|package|exclude|ignore))(?:=|$)/i;
const LONGEST_PREFIX = 6;

export function retryIn(later: Call, failed: Call, cause: Cause): Retry | undefined {
  const { command, name = '' } = cause;
  if (failed.action === 'skill' && later.action === 'shell') {
    const named = commandsOf(later).find((each) => holdsWord(subjectOf(each), name.replace(/.*[:/]/, '')));
    return named && { same: false, command: named };
  }
  if (failed.action !== 'shell') {
    if (isSameTarget(failed, cause, later)) return { same: true };
    // After a wrong guess, the next file of that type may be the one that was meant.
    const isAlike =
      cause.kind === 'path' &&
      later.action === 'read' &&
      /\.\w+$/.exec(name)?.[0] === /\.\w+$|$/.exec(later.input)?.[0];
    return isAlike ? { same: false } : undefined;
  }
  if (!command) return isSameLine(failed, later) ? { same: true } : undefined;

  const candidates = commandsOf(later).filter(
    (each) => (command.incidental || !each.incidental) && (asksAbout(command) || !asksAbout(each)),
  );
  const same = candidates.filter((each) => isSameCommand(command, each, cause));
  const likeness = (each: SimpleCommand): number => jaccard(wordsOf(command), wordsOf(each));
  if (same.length > 0) return { same: true, command: same.sort((left, right) => likeness(right) - likeness(left))[0] };
  const known = commandsOf(failed).map(subjectOf);
  const other = candidates.find(
    (each) => !known.includes(subjectOf(each)) && isOtherWay([failed, later], command, each, cause),
  );
  return other && { same: false, command: other };
}

function isSameCommand(before: SimpleCommand, after: SimpleCommand, { kind, name = '' }: Cause): boolean {
  if (isViewer(before.program) || before.incidental) {
    const files = filesOf([before]);
    const isAlike = after.program === before.program || (kind === 'path' && isViewer(after.program));
    const stems = (names: Set<string>): Set<string> => new Set([...names].map((each) => each.replace(/\.\w+$/, '')));
    return isAlike && (files.size === 0 || sharedCount(stems(files), stems(filesOf([after]))) > 0);
  }
  if (isRespelled(before, after) && (kind === 'program' || kindNamed(kind).fault === 'setup')) return true;
  // Another script is another job, unless the interpreter was the trouble.
  const [script, next] = [before, after].map(({ program, args: [first = ''] }) =>
    isInterpreter(program) && /\.\w+$/.test(first) ? baseOf(first) : undefined,
  );
  if (script && next && script !== next && kind !== 'program' && kind !== 'module') return false;
  const [was, is] = [before, after].map((each) =>
    subjectOf(each).replace(/(?<=^[a-z]+)[\d.]+(?= |$)|(?<= i)nstall$/g, ''),
  );
  // To trade one launcher for another is another way.
  if (prefixBefore(before, after)) return after.wrappers.length === 0;
  const asModule = before.args[0]?.replace(/^\.\/|\.\w+$/g, '').replace(/[\\/]/g, '.');
  if (was === is || prefixBefore(after, before) || (after.wrappers.length > 0 && asModule === after.program))
    return true;
  if (before.program.replace(/[\d.]+$/, '') !== after.program.replace(/[\d.]+$/, '')) return false;
  // A word that the program rejected was read as a subcommand, and an option can hide one.
  const rest = before.args.filter((word) => word !== name && word !== 'run');
  return rest.length > 0 && rest.every((word) => after.args.includes(word));
}

/** It works on the same things, or is for the same purpose. Only another test can stand in for a failed test, and so on. */
function isOtherWay(
  [failed, later]: [Call, Call],
  before: SimpleCommand,
  after: SimpleCommand,
  { kind, name = '', noun = '' }: Cause,
): boolean {
  const { fault } = kindNamed(kind);
  if (before.incidental || fault === 'setup' || isThrowaway(after) !== isThrowaway(before)) return false;
  // Another filter on the same source.
  const sourceOf = (call: Call, filter: SimpleCommand): string | undefined =>
    commandsOf(call).find(({ filters }) => filters.includes(filter))?.program;
  if (kind === 'program' && sourceOf(failed, before)) return sourceOf(failed, before) === sourceOf(later, after);
  if (onlyLooks(before)) {
    const shared = sharedCount(filesOf(commandsOf(failed)), filesOf(commandsOf(later)));
    return fault === 'call' && kind !== 'path' && onlyLooks(after) && shared > 0;
  }
  if (onlyLooks(after) || (after.program === 'git' && before.program !== 'git')) return false;
  const [was, is] = [before, after].map((each) => purposeOf(subjectOf(each))?.replace(/.* (?=dependencies)/, ''));
  const shared = jaccard(wordsOf(before), wordsOf(after)) >= 0.5;
  const compiles = was === 'build' && before.program === after.program && (is === 'vet' || is === 'test');
  if (fault === 'source') return shared && (compiles || (was !== undefined && was === is));
  if (was && was === is) return kind !== 'nothing' || sharedCount(wordsOf(before), wordsOf(after)) > 0;
  if (prefixBefore(before, after)) return true;
  const isScript = /script|target|task|recipe/.test(noun) && is !== 'dependencies' && !(was && is);
  const respelled =
    kind === 'usage' && (isScript || after.args.some((word) => letters(word).startsWith(letters(name).slice(0, 4))));
  const sameNumber = before.args.some((word) => /^\d{2,}$/.test(word) && holdsWord(after.text, word));
  return (
    (shared && (compiles || (fault === 'call' ? !was || !is : !was && !is))) ||
    ((respelled || sameNumber) && before.program === after.program)
  );
}

/** Another program takes the very same arguments, as `docker compose` does for `docker-compose`. */
export function isRespelled(before: SimpleCommand, after: SimpleCommand): boolean {
  if (before.program === `${after.program}-${after.args[0]}`) return true;
  const isLocal = /^[.\w]+\//.test(after.words[0] ?? '') && !isInterpreter(after.program);
  return (
    isLocal && before.program !== after.program && before.args.length > 1 && before.args.join() === after.args.join()
  );
}

/** The words that `outer` puts before what `inner` runs, when it does. This is how an unknown wrapper is learned. */
export function prefixBefore(outer: SimpleCommand, inner: SimpleCommand): string | undefined {
  const at = outer.args.indexOf(inner.program);
  if (at < 0 || at >= LONGEST_PREFIX || outer.program === inner.program || isViewer(outer.program)) return undefined;
  const [next = '', first = ''] = [outer.args[at + 1], inner.args[0]];
  return next === first || (next.startsWith('-') && first.startsWith('-'))
    ? outer.words.slice(0, at + 1).join(' ')
    : undefined;
}

function isSameTarget(failed: Call, { kind }: Cause, later: Call): boolean {
  if (later.action !== failed.action || (failed.action === 'other' && later.tool !== failed.tool)) return false;
  const [before = failed.input, after = later.input] = [failed.paths[0], later.paths[0]];
  if (failed.action === 'other' || before === after) return true;
  if (later.action === 'search' && !later.paths[0]) return false;
  const stem = (path: string): string => letters(baseOf(path).replace(/(?<=.)\.\w+$/, ''));
  if (kind === 'usage') return stem(after).includes(stem(before));
  return kind === 'path' && (stem(before) === stem(after) || after.startsWith(`${before.replace(/\.\w+$/, '')}/`));
}

/** Two lines that are mostly the same words, for errors that belong to the line and to none of its commands. */
function isSameLine(failed: Call, later: Call): boolean {
  const split = ({ input }: Call): Set<string> => new Set(input.slice(0, 2000).match(/[\w./-]+/g));
  return later.action === 'shell' && jaccard(split(failed), split(later)) >= 0.6;
}

/** Whether a later command works on less than, or something other than, the failed one did. A branch is no such thing. */
export function isNarrower(before: SimpleCommand, after: SimpleCommand): boolean {
  if (/^(?:git|gh)$/.test(before.program)) return false;
  const selection = (command: SimpleCommand): string =>
    command.args
      .flatMap((word, at) => (selects(command, word) ? (word.split('=')[1] ?? command.args[at + 1]) : []))
      .join();
  if (selection(after) && selection(after) !== selection(before)) return true;
  const [wanted, given] = [targetsOf(before), targetsOf(after)];
  // After a `cd`, the same file goes by another path.
  return wanted.length === 0 ? given.length > 0 : given.length > 0 && !wanted.every((each) => given.includes(each));
}

/** Whether an option chooses a part of the tests or packages. */
export function selects(command: SimpleCommand, option: string): boolean {
  return SELECTS.test(option) && /test|spec|build|lint|check|verify/.test(subjectOf(command));
}

export function targetsOf({ args }: SimpleCommand): string[] {
  return args
    .filter((word, at) => /^[^-\s]\S*[./]\S*$/.test(word) && !TAKES_PATH.test(args[at - 1] ?? ''))
    .map((word) => baseOf(word.replace(/\/\.\.\.$/, '')))
    .filter(Boolean);
}

function asksAbout(command: SimpleCommand): boolean {
  return LOOKS_UP.test(command.program) || command.args.some((word) => ASKS_ABOUT.test(word));
}

/** The arguments that say what a command works on. */
function wordsOf(command: SimpleCommand): Set<string> {
  const own = subjectOf(command).split(' ', 2);
  return new Set(
    command.args
      .flatMap((word) => word.split('='))
      .filter((word) => word !== '--' && !own.includes(word))
      .map(baseOf),
  );
}

function filesOf(commands: readonly SimpleCommand[]): Set<string> {
  const words = commands.flatMap((each) => (each.incidental ? [] : each.args));
  return new Set(words.filter((word) => /^[^-\s]\S*[./]\w\S*$/.test(word)).map(baseOf));
}

function letters(word: string): string {
  return word.toLowerCase().replace(/[^a-z]/g, '');
}
