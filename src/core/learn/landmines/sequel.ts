// What became of a failure in its own conversation.
import {
  baseOf,
  commandsOf,
  directoryOf,
  hintIn,
  holdsWord,
  isEditing,
  isGlance,
  isInProject,
  kindNamed,
  nameOf,
  onlyLooks,
  placeOf,
  prepares,
  relativeTo,
  rewritesFiles,
  showCall,
  subjectOf,
  wentWrong,
  type Annotation,
  type Cause,
  type SimpleCommand,
} from '../../calls';
import type { CallEvent } from '../../observe';
import { changesBetween, rewordingOf, type Pair } from './changes';
import { changeKey, type Change, type Failure } from './failure';
import { isNarrower, retryIn } from './job';

/** A call of one thread with its annotation. */
export interface Examined extends Annotation {
  call: CallEvent;
  /** How many times the person had spoken before it. */
  turn: number;
  /** What the agent or the person said next. */
  said: string;
}

interface Recovery {
  next: Examined;
  command?: SimpleCommand;
  changes: Change[];
}

/** Calls to look ahead for the same command, and for another way of doing the job. */
export const REACH = 25;
const DETOUR_REACH = 5;
/** Where the call itself may be right, a like command that comes later than this is only the next task. */
const NEXT_MOVE = 2;
/** Beyond these, the calls and time before the fix are more likely other work than waste. */
const MOST_WASTED_CALLS = 6;
const MOST_WASTED_MS = 5 * 60_000;
const MOST_CHANGES = 8;
/** These say how a command is run, so they count even when it is run on something else. */
const ABOUT_LAUNCH = /^(?:escalate|unwrap|wrap|environment|program|variable|replace|move|widen)$/;
/** These record work or set it aside, which can only cure the failure of another such command. */
const VERSION_CONTROL = /^git (?:add|commit|push|stash|switch|checkout)/;

/** The next call for the same job that worked, how it differed, what was tried in vain, and what it all cost. */
export function followUp(
  start: Examined,
  cause: Cause,
  following: readonly Examined[],
  root?: string,
): Pick<Failure, 'recovery' | 'inVain' | 'wastedCalls' | 'wastedMs'> {
  const calls = following.filter(({ call }) => call.status !== 'cancelled' && call.status !== 'rejected');
  const { found, inVain, repeat } = search(start.call, cause, calls, root);
  // The calls after a repeat are charged to the repeat, and those after a prompt to nobody.
  const end = repeat ?? found?.next;
  const spent = end?.turn === start.turn ? end : undefined;
  const elapsed = spent ? Date.parse(spent.call.at) - Date.parse(start.call.at) || 0 : 0;
  const words = `${hintIn(cause.sequel) ?? ''} ${cause.name ? '' : cause.line} ${start.said}`;
  const isStated = ({ kind, value }: Change): boolean =>
    kind !== 'edit' &&
    (kind !== 'drop' || value.startsWith('--')) &&
    value.length > 1 &&
    holdsWord(words, value.replace(/^--(?=\w{4})/, ''));
  return {
    recovery: found && {
      id: found.next.call.id,
      at: found.next.call.at,
      subject: nameOf(found.next.call, found.command),
      working: showCall(found.next.call, found.command, root),
      changes: found.changes.slice(0, MOST_CHANGES).map((each) => (isStated(each) ? { ...each, stated: true } : each)),
    },
    inVain: inVain.slice(0, MOST_CHANGES),
    wastedCalls: spent ? Math.min(calls.indexOf(spent) + 1, MOST_WASTED_CALLS) : 1,
    wastedMs: Math.min(Math.max(start.call.durationMs ?? 0, elapsed), MOST_WASTED_MS),
  };
}

function search(
  failed: CallEvent,
  cause: Cause,
  calls: readonly Examined[],
  root: string | undefined,
): { found?: Recovery; inVain: Change[]; repeat?: Examined } {
  const isRefused = kindNamed(cause.kind).fault === 'call';
  const inVain: Change[] = [];
  /** The steps and edits since the last try, and the commands. */
  let [meanwhile, since]: [Change[], number] = [[], 0];
  let turn = calls[0]?.turn;
  let repeat: Examined | undefined;
  let detour: Recovery | undefined;
  for (const next of calls) {
    const { call: later } = next;
    // Once the job is done another way, a later use of the same program is about something else.
    if (detour && since >= DETOUR_REACH) break;
    if (later.action === 'shell' && !isRefused && isGlance(later) && !isEditing(later) && !isGlance(failed)) continue;
    // A person who spoke meanwhile may have cured it, so the steps before their words prove nothing.
    if (next.turn !== turn) [turn, meanwhile] = [next.turn, meanwhile.filter(({ kind }) => kind !== 'step')];
    since += Number(isRefused || later.action === 'shell');
    const retry = retryIn(later, failed, cause);
    const pair: Pair = { failed, cause, later, root, same: false, ...retry };
    const repair = !persists(cause, next) && repairIn(pair, meanwhile);
    if (repair) return { found: { next, command: repair, changes: [stepOf(repair, pair)] }, inVain, repeat };
    if (!retry || (!retry.same && since > (isRefused ? DETOUR_REACH : NEXT_MOVE))) {
      if (!wentWrong(next)) meanwhile.unshift(...deedsIn({ ...pair, command: undefined }));
      continue;
    }

    const changes = allChanges(pair, meanwhile);
    if (persists(cause, next)) {
      if (!retry.same) continue;
      if (next.causes.some(({ key }) => key === cause.key)) inVain.push(...changes);
      [meanwhile, since, repeat, detour] = [[], 0, repeat ?? next, isRefused ? detour : undefined];
      continue;
    }
    const isProof = proves(pair, changes);
    // To leave out what the error named may only be to look at something else.
    const isDodge = changes.every(({ kind, value }) =>
      detour ? kind === 'reword' || kind === 'drop' : kind === 'drop' && !value.startsWith('-'),
    );
    if (isProof && retry.same && !isDodge) return { found: { next, command: retry.command, changes }, inVain, repeat };
    if (isProof) detour ??= { next, command: retry.command, changes };
    // What is not the cure itself may have prepared one.
    if ((!isProof || !retry.same) && retry.command && prepares(retry.command))
      meanwhile.unshift(stepOf(retry.command, pair));
  }
  return { found: detour, inVain, repeat };
}

/** A formatter cures unformatted code by running. A lint finding is cured so only by the linter's own repair. */
function repairIn({ cause, later }: Pair, meanwhile: readonly Change[]): SimpleCommand | undefined {
  const isUntouched = cause.kind === 'lint' && meanwhile.every(({ kind }) => kind !== 'edit');
  return commandsOf(later).find(
    (each) =>
      (cause.kind === 'format' || (isUntouched && each.program === cause.command?.program)) && rewritesFiles(each),
  );
}

/** All that is different about another try: in the call, in the files, and in what was run before it. */
function allChanges(pair: Pair, meanwhile: readonly Change[]): Change[] {
  const { failed, cause, later, command, same } = pair;
  const known = deedsIn({ ...pair, later: failed, command: undefined }).map(changeKey);
  const leadIn = command ? deedsIn(pair).filter((each) => !known.includes(changeKey(each))) : [];
  const deeds = [...new Map([...leadIn, ...meanwhile].map((each) => [changeKey(each), each])).values()];
  const isNamed = ({ value }: Change): number => Number(value !== '' && cause.line.includes(baseOf(value)));
  const edits = deeds.filter(({ kind }) => kind === 'edit').sort((left, right) => isNamed(right) - isNamed(left));
  const mayPrepare = same && !cause.command?.incidental && !kindNamed(cause.kind).isInWords;
  const changes = [
    ...changesBetween(pair),
    ...edits.slice(0, 3),
    ...deeds.filter(({ kind }) => mayPrepare && kind === 'step'),
  ];
  const isRepeat = commandsOf(later).every(
    (each) => onlyLooks(each) || commandsOf(failed).some(({ text }) => text === each.text),
  );
  return changes.length > 0 ? changes : [rewordingOf(pair) ?? { kind: isRepeat ? 'retry' : 'reword', value: '' }];
}

/** Failing for a new reason is progress when the call got further, as when the tests at last run and one is red. */
function persists(cause: Cause, { call, outcome, causes }: Examined): boolean {
  if (causes.some(({ key }) => key === cause.key) || (cause.kind === 'other' && call.output.includes(cause.line)))
    return true;
  if (outcome !== 'failed' && outcome !== 'hidden') return false;
  const [was, is] = [kindNamed(cause.kind), kindNamed(causes[0]?.kind)];
  if (was.isFinding) return is.fault === 'call';
  const isVague = /^(?:stray|other)$/.test(was.name) || (was.name === 'timeout' && !cause.noun);
  return is.fault !== 'source' || was.fault === 'source' || isVague;
}

/** Running only the tests that pass cures nothing, and neither does filtering the error out. */
function proves({ cause, later, command }: Pair, changes: readonly Change[]): boolean {
  const isRefused = kindNamed(cause.kind).fault === 'call' && cause.noun !== 'ignored';
  if (isRefused || changes.some(({ kind, from }) => ABOUT_LAUNCH.test(kind) && !from?.includes(' '))) return true;
  if (changes.some(({ kind }) => kind === 'edit')) return true;
  const filtered = command?.filters.some(({ program }) => /grep|^(?:rg|wc|select-string)$/i.test(program));
  if (cause.kind !== 'timeout' && (filtered === true || later.args?.run_in_background === 'true')) return false;
  // An option that shares a word with the error answers it, as `--no-cov` does "coverage".
  const answers = changes.some(
    ({ kind, value }) =>
      kind === 'add' && value.match(/[a-z]{3,}/g)?.some((word) => cause.line.toLowerCase().includes(word)),
  );
  return answers || !cause.command || !command || !isNarrower(cause.command, command);
}

/** The edits and commands of a call that may have cured a failure, up to the command that repeats it, latest first. */
function deedsIn(pair: Pair): Change[] {
  const { cause, later, command } = pair;
  const { name, fault, isFinding } = kindNamed(cause.kind);
  const commands = isGlance(later) ? [] : commandsOf(later).slice(0, command && commandsOf(later).indexOf(command));
  const aboutHistory = name === 'other' && /^(?:git (?!commit)|gh )/.test(nameOf(pair.failed, cause.command));
  // To a compiler or a test, a formatter is one more editor.
  const isEditor = (each: SimpleCommand): boolean => rewritesFiles(each) && !isFinding && name !== 'other';
  const steps = commands.filter(
    (each) => prepares(each) && !isEditor(each) && (aboutHistory || !VERSION_CONTROL.test(subjectOf(each))),
  );
  const [value = '', { old = '', new: now = '' } = {}] = [later.paths[0], later.args];
  const mayBeInFiles = fault === 'source' || fault === 'unclear' || name === 'path';
  const isEdit = mayBeInFiles && isInProject(value) && (isEditing(later) || commands.some(isEditor));
  // An edit that only changes a number keeps a count in step.
  const from = old !== now && old.replace(/\d+/g, '') === now.replace(/\d+/g, '') ? 'count' : undefined;
  return [
    ...(isEdit ? [{ kind: 'edit', value, from } as const] : []),
    ...steps.map((each) => stepOf(each, pair)).reverse(),
  ];
}

function stepOf(command: SimpleCommand, { cause, later, root }: Pair): Change {
  const subject = subjectOf(command);
  const operand = command.args.find((word) => !word.startsWith('-')) ?? '$';
  const byPlace = subject === command.program && !rewritesFiles(command) && !/^\W*\d|\$/.test(operand);
  const directory = directoryOf(later, command, root);
  const elsewhere = command.directory !== cause.command?.directory && directory !== '.' && isInProject(directory);
  const source = command.program === 'xargs' ? commandsOf(later)[commandsOf(later).indexOf(command) - 1] : undefined;
  const text = (source ? `${showCall(later, source, root)} | ` : '') + showCall(later, command, root);
  return {
    kind: 'step',
    value: byPlace ? `${subject} ${placeOf(relativeTo(root, operand))}` : subject,
    text: elsewhere && command.directory ? `(cd ${quoted(directory)} && ${text})` : text,
  };
}

export function quoted(path: string): string {
  return /[^\w./@+-]/.test(path) ? `"${path}"` : path;
}
