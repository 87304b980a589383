// Whether a later call tries to do what a failed one tried.
import { posix } from 'node:path';
import { jaccard } from '../../text/terms';
import { subjectOf, type SimpleCommand } from '../../calls/parse';
import { isViewer } from '../../calls/programs';
import { commandsOf, onlyLooks } from './calls';
import { isRefusal, type Call } from './cause';
import type { Blamed } from './diagnose';
import { segmentsOf } from './masking';

const ASKS_ABOUT = /^(?:--help|-h|--version|help|install|i|add)$/i;
const LOOKS_UP = /^(?:which|type|command|whereis|man|get-command|help)$/i;
/** The path after such an option says how or where to run, and selects nothing. */
const TAKES_PATH = /^--(?:[\w-]+-)?(?:config|file|path|project|dir|directory|root|prefix|cwd)$|^-[Cf]$/;
const LONGEST_PREFIX = 6;

/** The command of a later call that repeats the failed one, perhaps in another form. */
export function sameCommand(failed: Call, cause: Blamed, later: Call): SimpleCommand | undefined {
  const { command } = cause;
  if (!command || cause.kind === 'folder') return undefined;
  if (isViewer(command.program) && cause.kind !== 'path' && !later.input.includes(command.program)) return undefined;
  const candidates = commandsOf(later).filter((each) => command.incidental || !each.incidental);
  const extended = candidates.find((each) => onlyAddsOptions(command, each));
  if (extended) return extended;
  if (isViewer(command.program) || command.incidental) {
    const operands = fileNames(command.args);
    return candidates.find(
      (each) =>
        (each.program === command.program || (cause.kind === 'path' && isViewer(each.program))) &&
        (operands.size > 0 ? overlaps(operands, fileNames(each.args)) : sharesOperand(failed, later)),
    );
  }
  const subject = subjectOf(command);
  const serious = candidates.filter((each) => asksAbout(command) || !asksAbout(each));
  return (
    serious.find((each) => subjectOf(each) === subject) ??
    serious.find((each) => prefixBefore(command, each) ?? prefixBefore(each, command)) ??
    serious.find((each) => isRespelled(cause, command, each))
  );
}

function onlyAddsOptions(before: SimpleCommand, after: SimpleCommand): boolean {
  if (before.program !== after.program || before.args.length === 0 || asksAbout(after)) return false;
  const added = after.args.filter((word) => !before.args.includes(word));
  return (
    added.length > 0 &&
    added.every((word) => word.startsWith('-')) &&
    before.args.every((word) => after.args.includes(word))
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

/** Whether a later use of the same tool is about the same thing. */
export function sameTarget(failed: Call, cause: Blamed, later: Call): boolean {
  if (later.action !== failed.action || (failed.action === 'other' && later.tool !== failed.tool)) return false;
  const [before = failed.input, after = later.input] = [failed.paths[0], later.paths[0]];
  if (failed.action === 'other' || before === after) return true;
  if (cause.kind === 'usage') return isAlike(before, after);
  if (cause.kind !== 'path' && cause.kind !== 'folder') return false;
  const stem = (path: string): string => (segmentsOf(path).at(-1) ?? '').replace(/\.\w+$/, '').toLowerCase();
  return stem(before) === stem(after) || after.startsWith(`${before.replace(/\.\w+$/, '')}/`);
}

/** Another way of doing a job. It is `related` when it shares an operand or a name with the failed call. */
interface Substitute {
  text: string;
  command?: SimpleCommand;
  related: boolean;
}

/** What a later call of another kind used to do the job, such as `od -c` or `Grep`. */
export function substitute(failed: Call, cause: Blamed, later: Call): Substitute | undefined {
  const { kind, command, name } = cause;
  if (kind === 'shell' ? cause.noun !== 'glob' : !isRefusal(kind) && kind !== 'other' && kind !== 'module')
    return undefined;
  const looking = command ? onlyLooks(command) : failed.action === 'read';
  const shared = sharesOperand(failed, later);
  if (later.action !== 'shell') {
    const fitting = (looking && later.action === 'search') || (kind === 'blocked' && later.tool !== failed.tool);
    return fitting && shared ? { text: later.tool, related: true } : undefined;
  }
  const known = new Set(commandsOf(failed).map(subjectOf));
  const fresh = commandsOf(later).filter(
    (each) =>
      !each.incidental &&
      !asksAbout(each) &&
      !known.has(subjectOf(each)) &&
      (looking || !(onlyLooks(each) || listsChoices(each, command))),
  );
  const purpose =
    kind === 'usage' && !name?.startsWith('-')
      ? name?.split(/[:/]/).at(-1)
      : command && subjectOf(command).split(' ').at(-1);
  const named = fresh.find((each) =>
    subjectOf(each)
      .split(' ')
      .some((word) => word !== 'run' && isAlike(word, purpose ?? '')),
  );
  const found = named ?? (shared || (command && isRefusal(kind)) ? fresh[0] : undefined);
  const related = named !== undefined || shared;
  if (!found || (!related && found.program === 'git')) return undefined;
  const options =
    isViewer(found.program) && kind !== 'folder' ? found.words.slice(1, 2).filter((each) => /^-[a-z]/i.test(each)) : [];
  return { text: [...found.wrappers, subjectOf(found), ...options].join(' '), command: found, related };
}

/** The file that an agent went on to read after guessing a path, when it is of the same name or, after a search, type. */
export function fileFound({ kind, name = '' }: Blamed, later: Call, searched: boolean): string | undefined {
  const [path] = later.paths;
  if (kind !== 'path' || later.action !== 'read' || !path || path === name) return undefined;
  const [guessed, found] = [posix.parse(name), posix.parse(path)];
  return guessed.base === found.base || (searched && guessed.ext !== '' && guessed.ext === found.ext)
    ? path
    : undefined;
}

/** Whether a later command works on less than, or something other than, the failed one did. A branch is no such thing. */
export function isNarrower(before: SimpleCommand, after: SimpleCommand): boolean {
  if (/^git (?:push|pull|fetch|rebase|merge|checkout|switch)|^gh /.test(subjectOf(before))) return false;
  const selects = ({ args }: SimpleCommand): boolean =>
    args.some((word) => /^--?(?:k|t|run|grep|filter|tests?)\b/.test(word));
  const [wanted, given] = [targetsOf(before), targetsOf(after)];
  if (selects(after) && !selects(before)) return true;
  // After a `cd`, the same file goes by a shorter path.
  const isKept = (word: string): boolean =>
    after.args.some((each) => each === word || `${after.directory}/${each}` === word);
  return wanted.length === 0 ? given.length > 0 : !wanted.every(isKept);
}

/** Two lines that are mostly the same words, for errors that belong to the line and to none of its commands. */
export function sameLine(failed: Call, later: Call): boolean {
  const wordsOf = (call: Call): Set<string> => new Set(call.input.slice(0, 2000).match(/[\w./-]+/g));
  return later.action === 'shell' && jaccard(wordsOf(failed), wordsOf(later)) >= 0.6;
}

/** Another program with the same arguments, or the same program with another spelling of the word it rejected. */
function isRespelled({ kind, name = '' }: Blamed, before: SimpleCommand, after: SimpleCommand): boolean {
  const plain = (command: SimpleCommand): Set<string> => new Set(command.args.filter((word) => word !== 'run'));
  if (before.program === after.program) {
    if (kind !== 'usage') {
      const nearly =
        kind === 'other' && before.args[0] === after.args[0] && jaccard(plain(before), plain(after)) >= 0.7;
      return nearly || [...plain(before)].join() === [...plain(after)].join();
    }
    const rest = before.args.filter((word) => word !== name);
    if (name.startsWith('-')) return subjectOf(after).startsWith(subjectOf({ program: before.program, args: rest }));
    return after.args.some((word) => !before.args.includes(word) && isAlike(word, name));
  }
  if (kind === 'rule' || kind === 'format' || isViewer(after.program)) return false;
  return (
    isRunAsModule(before, after) ||
    (isAlike(before.program, after.program) &&
      (kind === 'program' ||
        before.args[0] === after.args[0] ||
        overlaps(fileNames(before.args), fileNames(after.args)))) ||
    jaccard(plain(before), plain(after)) >=
      (overlaps(fileNames(targetsOf(before)), fileNames(targetsOf(after))) ? 0.5 : 0.6)
  );
}

/** Whether a later command is the failed one without the files that it named. */
export function isWidened(before: SimpleCommand, after: SimpleCommand): boolean {
  return targetsOf(before).some((word) => /\.\w+$/.test(word)) && targetsOf(after).every((word) => word === '.');
}

function targetsOf({ args }: SimpleCommand): string[] {
  return args.filter((word, at) => /^[^-\s]\S*[./]\S*$|^\.$/.test(word) && !TAKES_PATH.test(args[at - 1] ?? ''));
}

function isAlike(left: string, right: string): boolean {
  const [one = '', other = ''] = [left, right].map((word) => word.toLowerCase().replace(/[^a-z]/g, ''));
  return (
    Math.min(one.length, other.length) >= 3 &&
    (one.includes(other) || other.includes(one) || one.slice(0, 4) === other.slice(0, 4))
  );
}

/** The same program with only options, as in `rake -T`, is how one finds out what it can do. */
function listsChoices(later: SimpleCommand, failed: SimpleCommand | undefined): boolean {
  return later.program === failed?.program && later.args.every((word) => /^-|^tasks$|^run$/.test(word));
}

/** Whether the later command names as a module what the earlier one gave as a file. */
export function isRunAsModule(before: SimpleCommand, after: SimpleCommand): boolean {
  const dotted = before.args[0]?.replace(/^\.\/|\.\w+$/g, '').replace(/[\\/]/g, '.');
  return after.wrappers.length > before.wrappers.length && dotted === after.program && dotted !== before.args[0];
}

function asksAbout(command: SimpleCommand): boolean {
  return LOOKS_UP.test(command.program) || command.args.slice(0, 3).some((word) => ASKS_ABOUT.test(word));
}

function sharesOperand(failed: Call, later: Call): boolean {
  const operandsOf = (call: Call): Set<string> =>
    fileNames(
      call.action === 'shell'
        ? commandsOf(call).flatMap((each) =>
            each.incidental ? [] : each.args.slice(subjectOf(each).split(' ').length - 1),
          )
        : [call.input, ...call.paths],
    );
  return overlaps(operandsOf(failed), operandsOf(later));
}

function fileNames(words: readonly string[]): Set<string> {
  return new Set(
    words.filter((word) => word.length > 2 && !word.startsWith('-')).map((word) => segmentsOf(word).at(-1) ?? word),
  );
}

function overlaps(left: ReadonlySet<string>, right: ReadonlySet<string>): boolean {
  return [...left].some((word) => right.has(word));
}
