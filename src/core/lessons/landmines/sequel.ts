// What became of a failure in its own conversation.
import type { Annotation, Cause } from '../../calls/annotate';
import { holdsWord } from '../../calls/blame';
import { commandsOf, directoryOf, isEditing, isGlance, nameOf, onlyLooks, showCall } from '../../calls/call';
import { kindNamed } from '../../calls/causes';
import { subjectOf, type SimpleCommand } from '../../calls/parse';
import { baseOf, isInProject, placeOf, relativeTo } from '../../calls/paths';
import { prepares, rewritesFiles } from '../../calls/purpose';
import type { CallEvent } from '../../observe/transcripts/conversation';
import { changesBetween, rewordingOf, type Pair } from './changes';
import type { Change, Failure } from './failure';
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
const ABOUT_LAUNCH = /^(?:escalate|unwrap|wrap|program|variable|replace|move|widen)$/;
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
  const words = `${cause.hint ?? ''} ${cause.name ? '' : cause.line} ${start.said}`;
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
  const { fault } = kindNamed(cause.kind);
  const editsMatter = fault === 'source' || fault === 'unclear' || cause.kind === 'path';
  const inVain: Change[] = [];
  let [steps, edited]: [Change[], Change[]] = [[], []];
  let repeat: Examined | undefined;
  let detour: Recovery | undefined;
  let since = 0;
  for (const next of calls) {
    const { call: later } = next;
    // Once the job is done another way, a later use of the same program is about something else.
    if (detour && since >= DETOUR_REACH) break;
    if (later.action === 'shell' && fault !== 'call' && isGlance(later) && !isEditing(later) && !isGlance(failed))
      continue;
    since += Number(fault === 'call' || later.action === 'shell');
    // A formatter cures unformatted code by running. A lint finding is cured so only by the linter's own repair.
    const repair = commandsOf(later).find(
      (each) =>
        rewritesFiles(each) &&
        (cause.kind === 'format' ||
          (cause.kind === 'lint' && edited.length === 0 && each.program === cause.command?.program)),
    );
    const retry = retryIn(later, failed, cause);
    const pair: Pair = { failed, cause, later, root, same: false, ...retry };
    if (repair && !persists(cause, next))
      return { found: { next, command: repair, changes: [stepOf(repair, pair)] }, inVain, repeat };

    if (!retry || (!retry.same && since > (fault === 'call' ? DETOUR_REACH : NEXT_MOVE))) {
      if (next.outcome === 'failed' || next.outcome === 'hidden') continue;
      if (editsMatter && isEditing(later)) edited = [...edited, ...editOf(later)];
      if (!isGlance(later)) steps.unshift(...stepsIn({ ...pair, command: undefined }));
      continue;
    }
    const isNamed = ({ value }: Change): number => Number(value !== '' && cause.line.includes(baseOf(value)));
    const all = editsMatter && isEditing(later) && !isEditing(failed) ? [...edited, ...editOf(later)] : edited;
    const edits = [...new Map(all.map((each) => [each.value, each])).values()].sort(
      (left, right) => isNamed(right) - isNamed(left),
    );
    const ownSteps = commandsOf(failed)
      .filter(prepares)
      .map((each) => stepOf(each, pair).value);
    const leadIn = retry.command ? stepsIn(pair).filter(({ value }) => !ownSteps.includes(value)) : [];
    // No other command can teach the shell to read a line, or a program to take an option.
    const prepared =
      retry.same && !cause.command?.incidental && !/^(?:shell|usage|dialect)$/.test(cause.kind)
        ? [...leadIn, ...steps]
        : [];
    const made = [...changesBetween(pair), ...edits.slice(0, 3), ...prepared];
    const isRepeat = commandsOf(later).every(
      (each) => onlyLooks(each) || commandsOf(failed).some(({ text }) => text === each.text),
    );
    const changes = made.length > 0 ? made : [rewordingOf(pair) ?? { kind: isRepeat ? 'retry' : 'reword', value: '' }];
    if (persists(cause, next)) {
      if (!retry.same) continue;
      if (next.causes.some(({ key }) => key === cause.key)) inVain.push(...changes);
      [steps, edited, since, repeat] = [[], [], 0, repeat ?? next];
      if (fault !== 'call') detour = undefined;
    } else if (!proves(pair, changes)) {
      if (next.outcome === 'passed' && retry.command && prepares(retry.command))
        steps.unshift(stepOf(retry.command, pair));
    } else if (retry.same && !(detour && changes.every(({ kind }) => kind === 'reword' || kind === 'drop'))) {
      return { found: { next, command: retry.command, changes }, inVain, repeat };
    } else detour ??= { next, command: retry.command, changes };
  }
  return { found: detour, inVain, repeat };
}

/** Failing for a new reason is progress when the call got further, as when the tests at last run and one is red. */
function persists(cause: Cause, { call, outcome, causes }: Examined): boolean {
  if (causes.some(({ key }) => key === cause.key) || (cause.kind === 'other' && call.output.includes(cause.line)))
    return true;
  if (outcome !== 'failed' && outcome !== 'hidden') return false;
  const [was, is] = [kindNamed(cause.kind), kindNamed(causes[0]?.kind)];
  if (/lint|format|denied/.test(was.name)) return is.fault === 'call';
  return is.fault !== 'source' || was.fault === 'source' || /^(?:stray|other|timeout)$/.test(was.name);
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

/** The commands of a call that may have cured a failure, up to the one that repeats it, latest first. */
function stepsIn(pair: Pair): Change[] {
  const { cause, later, command } = pair;
  const commands = commandsOf(later);
  const aboutHistory = cause.kind === 'other' && /^(?:git (?!commit)|gh )/.test(nameOf(pair.failed, cause.command));
  return commands
    .slice(0, command && commands.indexOf(command))
    .filter((each) => prepares(each) && (aboutHistory || !VERSION_CONTROL.test(subjectOf(each))))
    .filter((each) => !rewritesFiles(each) || /^(?:lint|format|other)$/.test(cause.kind))
    .map((each) => stepOf(each, pair))
    .reverse();
}

/** An edit of the project. One that only changes a number keeps a count in step. */
function editOf({ paths: [value = ''], args: { old = '', new: now = '' } = {} }: CallEvent): Change[] {
  const isCount = old !== now && old.replace(/\d+/g, '') === now.replace(/\d+/g, '');
  return isInProject(value) ? [{ kind: 'edit', value, ...(isCount ? { from: 'count' } : {}) }] : [];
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
