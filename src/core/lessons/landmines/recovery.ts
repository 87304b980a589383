import type { CallEvent } from '../../observe/transcripts/conversation';
import { clip } from '../../text/format';
import { subjectOf, type SimpleCommand } from '../../calls/parse';
import { commandsOf, isEditing, isGlance, showCall, toolSubject } from './calls';
import { isFinding, isRefusal, mayBeInSource } from './cause';
import { changesBetween, editOf, rewordingOf, type Pair } from './changes';
import type { Blamed, Diagnosis } from './diagnose';
import type { Change, Failure } from './failure';
import { fileFound, isNarrower, sameCommand, sameLine, sameTarget, substitute } from './intent';
import { leadIn, rewritesFiles, stepOf, stepsIn } from './steps';

/** A call of one thread with its diagnosis. */
export interface Examined extends Diagnosis {
  call: CallEvent;
  /** How many times the person had spoken before it. */
  turn: number;
}

type Sequel = Pick<Failure, 'recovery' | 'inVain' | 'wastedCalls' | 'wastedMs'>;

interface Cure {
  next: Examined;
  command: SimpleCommand | undefined;
  changes: Change[];
}

/** What the agent did between the failure and the call in hand. */
interface Meanwhile {
  steps: Change[];
  edits: CallEvent[];
}

/** Calls to look ahead for the same intent, and for another way of doing the job. */
export const REACH = 25;
const SUBSTITUTE_REACH = 4;
/** Beyond these, the calls and time before the fix are more likely other work than waste. */
const MOST_WASTED_CALLS = 6;
const MOST_WASTED_MS = 5 * 60_000;
const MOST_CHANGES = 8;
/** These say how a command is run, so they count even when it is run on something else. */
const ABOUT_LAUNCH: Change['kind'][] = [
  'escalate',
  'unwrap',
  'wrap',
  'program',
  'quote',
  'variable',
  'replace',
  'move',
];

/** What became of a failure: the next call with the same intent that worked, how it differed, and what it all cost. */
export function followUp(start: Examined, cause: Blamed, following: readonly Examined[], root?: string): Sequel {
  const calls = following.filter(({ call }) => call.status !== 'cancelled' && call.status !== 'rejected');
  const { cure, inVain, repeat } = findCure(start.call, cause, calls, root);
  // The calls after a repeat are charged to the repeat, and those after a prompt to nobody.
  const end = repeat ?? (cure?.changes[0]?.kind === 'instead' ? undefined : cure?.next);
  const spent = end?.turn === start.turn ? end : undefined;
  const elapsed = spent ? Date.parse(spent.call.at) - Date.parse(start.call.at) || 0 : 0;
  return {
    recovery: cure && {
      id: cure.next.call.id,
      at: cure.next.call.at,
      subject: cure.command ? subjectOf(cure.command) : toolSubject(cure.next.call),
      working: showCall(cure.next.call, cure.command, root),
      changes: cure.changes.slice(0, MOST_CHANGES),
    },
    inVain: inVain.slice(0, MOST_CHANGES),
    wastedCalls: spent ? Math.min(calls.indexOf(spent) + 1, MOST_WASTED_CALLS) : 1,
    wastedMs: Math.min(Math.max(start.call.durationMs ?? 0, elapsed), MOST_WASTED_MS),
  };
}

function findCure(
  failed: CallEvent,
  cause: Blamed,
  calls: readonly Examined[],
  root: string | undefined,
): { cure?: Cure; inVain: Change[]; repeat?: Examined } {
  const meanwhile: Meanwhile = { steps: [], edits: [] };
  const inVain: Change[] = [];
  let repeat: Examined | undefined;
  let detour: Cure | undefined;
  let found: Cure | undefined;
  let searched = false;
  for (const [offset, next] of calls.entries()) {
    const { call: later } = next;
    // Once the job is done another way, a later use of the same program is about something else.
    if (detour && offset >= SUBSTITUTE_REACH) break;
    if (
      later.action === 'shell' &&
      failed.action === 'shell' &&
      isGlance(later) &&
      !isEditing(later) &&
      !isGlance(failed) &&
      !isRefusal(cause.kind)
    )
      continue;

    const formatter = !persists(cause, next) && repairerOf(cause, later, meanwhile);
    const formatting = formatter && stepOf(formatter, root);
    if (formatting) return { cure: { next, command: formatter, changes: [formatting] }, inVain, repeat };

    const command = sameCommand(failed, cause, later);
    const pair: Pair = { failed, cause, later, command, root };
    if (
      command ??
      (failed.action === 'shell' ? cause.kind === 'shell' && sameLine(failed, later) : sameTarget(failed, cause, later))
    ) {
      // No other command can teach the shell to read a line.
      const steps = cause.kind === 'shell' ? [] : [...meanwhile.steps, ...leadIn(pair)];
      const changes = [...changesBetween(pair), ...steps.reverse()];
      if (persists(cause, next)) {
        if (next.causes.some((each) => each.key === cause.key)) inVain.push(...changes);
        meanwhile.steps = [];
        repeat ??= next;
        continue;
      }
      const cured = explainCure(pair, changes, meanwhile.edits);
      if (cured) return { cure: { next, command, changes: cured }, inVain, repeat };
      // Aimed at something else, it is no cure, but it may have prepared one.
      const step = command && next.outcome === 'passed' ? stepOf(command, root) : undefined;
      if (step) meanwhile.steps.push(step);
    } else if (next.outcome === 'passed' || next.outcome === 'doubtful') {
      if (isEditing(later)) meanwhile.edits.push(later);
      if (!isGlance(later)) meanwhile.steps.push(...stepsIn(pair));
      const file = offset < SUBSTITUTE_REACH && !found ? fileFound(cause, later, searched) : undefined;
      searched ||= later.action === 'search' || later.action === 'shell';
      if (file) found = { next, command: undefined, changes: [{ kind: 'replace', from: cause.name, value: file }] };
      const near = offset < SUBSTITUTE_REACH || failed.action === 'skill';
      const other =
        near && !detour && !meanwhile.edits.some((edit) => edit !== later)
          ? substitute(failed, cause, later)
          : undefined;
      if (other) {
        const change: Change = { kind: other.related ? 'instead' : 'next', value: clip(other.text, 80) };
        detour = { next, command: other.command, changes: [change] };
      }
    }
  }
  return { cure: detour ?? found, inVain, repeat };
}

/** A formatter cures a formatting failure by running. A lint rule is cured so only by the linter's own repair. */
function repairerOf({ kind, command }: Blamed, later: CallEvent, { edits }: Meanwhile): SimpleCommand | undefined {
  if (kind !== 'format' && (kind !== 'rule' || edits.length > 0)) return undefined;
  return commandsOf(later).find(
    (each) => rewritesFiles(each) && (kind === 'format' || each.program === command?.program),
  );
}

/** Failing for a new reason is progress when the call got further, as when the tests at last run and one is red. */
function persists(cause: Blamed, { outcome, causes }: Examined): boolean {
  if (outcome === 'passed') return false;
  if (causes.some((each) => each.key === cause.key)) return true;
  if (outcome === 'doubtful' || outcome === 'unknown' || isFinding(cause.kind) || cause.kind === 'denied') return false;
  if (['code', 'other', 'stray', 'edit', 'timeout'].includes(cause.kind)) return true;
  const kind = causes[0]?.kind ?? 'other';
  // An interpreter that starts but lacks the project's packages is still the wrong one.
  if (cause.kind === 'program' && kind === 'module') return true;
  return kind === cause.kind || kind === 'probe' || isRefusal(kind);
}

/** The changes that explain why a later call worked. Nothing, when its working proves nothing. */
function explainCure(pair: Pair, changes: Change[], edits: readonly CallEvent[]): Change[] | undefined {
  const { cause, later, command } = pair;
  const { kind } = cause;
  const searched = command?.filters.some((filter) => /grep|^(?:rg|wc|select-string)$/i.test(filter.program));
  const unseen = searched === true || later.args?.run_in_background === 'true';
  // The error may only have been filtered out.
  if (
    unseen &&
    kind !== 'timeout' &&
    (kind === 'stray' || mayBeInSource(kind)) &&
    edits.length === 0 &&
    !changes.some(isAboutLaunch)
  ) {
    return undefined;
  }
  // Running only the tests that pass cures nothing.
  const narrower =
    cause.command !== undefined &&
    command !== undefined &&
    isNarrower(cause.command, command) &&
    !changes.some((change) => change.kind === 'widen');
  const aimed = changes.some(
    ({ kind, value }) => kind === 'replace' || kind === 'escalate' || (kind === 'drop' && !value.startsWith('-')),
  );
  if (edits.length > 0 && !aimed && mayBeInSource(kind)) {
    const touchesError = edits.some(({ paths }) =>
      paths.some((path) => cause.line.includes(path.split('/').at(-1) ?? path)),
    );
    if (narrower && kind === 'other' && !touchesError) return undefined;
    // Agents edit all the time. Other conversations will show whether the edit or something else was the cure.
    const rivals =
      (kind === 'other' || kind === 'module') && !touchesError
        ? changes.filter((each) => each.kind === 'step' || isAboutLaunch(each))
        : [];
    return [...editOf(cause, edits), ...rivals];
  }
  if (changes.some(isAboutLaunch)) return changes.filter((change) => change.kind !== 'step');
  const answers = narrower && kind === 'other' ? changes.filter((change) => isAnswer(change, cause.line)) : [];
  if (answers.length > 0) return answers;
  if (narrower && !aimed && !isRefusal(kind) && kind !== 'path' && kind !== 'directory') return undefined;
  if (changes.length > 0 || narrower) return changes;
  return edits.length > 0 ? editOf(cause, edits) : [rewordingOf(pair) ?? { kind: 'retry', value: '' }];
}

/** An added option that shares a word with the error, as `--no-cov` does with "coverage", and does not select tests. */
function isAnswer({ kind, value }: Change, line: string): boolean {
  const words = kind === 'add' ? (value.match(/[a-z]{3,}/g) ?? []) : [];
  return words.some((word) => !/^(?:run|test)/.test(word) && line.toLowerCase().includes(word));
}

function isAboutLaunch(change: Change): boolean {
  return ABOUT_LAUNCH.includes(change.kind);
}
