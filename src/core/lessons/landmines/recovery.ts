import type { CallEvent } from '../../observe/transcripts/conversation';
import { clip } from '../../text/format';
import { subjectOf, type SimpleCommand } from '../commands/parse';
import { commandsOf, showCall, toolSubject } from './calls';
import { isFinding, mayBeInSource } from './cause';
import { changesBetween, leadIn, rewritesFiles, stepOf, type Pair } from './changes';
import type { Blamed, Diagnosis } from './diagnose';
import type { Change, Failure } from './failure';
import { sameCommand, sameLine, sameTarget, substitute } from './intent';

/** A call of one thread with its diagnosis. */
export interface Examined extends Diagnosis {
  call: CallEvent;
  /** How many times the person had spoken before it. */
  turn: number;
}

export type Sequel = Pick<Failure, 'recovery' | 'inVain' | 'wastedCalls' | 'wastedMs'>;

/** Calls to look ahead for the same intent, and for another way of doing the job. */
const REACH = 25;
const SUBSTITUTE_REACH = 4;
/** Beyond these, the calls and time before the fix are more likely other work than waste. */
const MOST_WASTED_CALLS = 6;
const MOST_WASTED_MS = 5 * 60_000;

/** What became of a failure: the next call with the same intent that worked, and how it differed. */
export function followUp(thread: readonly Examined[], index: number, cause: Blamed, root?: string): Sequel {
  const start = thread[index];
  if (!start) throw new RangeError(`There is no call ${index}.`);
  const failed = start.call;
  const inVain: Change[] = [];
  const steps: Change[] = [];
  const edited = new Set<string>();
  let repeatedAfter: number | undefined;
  let fallback: Sequel | undefined;

  const sequel = (distance: number, next: Examined, command: SimpleCommand | undefined, changes: Change[]): Sequel => {
    const { id, at } = next.call;
    const direct = next.turn === start.turn && repeatedAfter === undefined;
    return {
      recovery: {
        id,
        at,
        subject: command ? subjectOf(command) : toolSubject(next.call),
        working: showCall(next.call, command, root),
        changes,
      },
      inVain,
      wastedCalls: Math.min(repeatedAfter ?? (direct ? distance : 1), MOST_WASTED_CALLS),
      wastedMs: Math.max(ownTime, direct ? Math.min(Date.parse(at) - Date.parse(failed.at) || 0, MOST_WASTED_MS) : 0),
    };
  };
  const ownTime = Math.min(failed.durationMs ?? 0, 2 * MOST_WASTED_MS);

  for (const [offset, next] of thread.slice(index + 1, index + 1 + REACH).entries()) {
    const { call: later } = next;
    const distance = offset + 1;
    if (later.status === 'cancelled' || later.status === 'rejected') continue;
    const command = sameCommand(failed, cause, later);
    const pair: Pair = { failed, cause, later, command, root };
    const formatter = cause.kind === 'format' && !persists(cause, next) && commandsOf(later).find(rewritesFiles);
    const formatting = formatter && stepOf(formatter, root);
    if (formatting) return sequel(distance, next, formatter, [formatting]);

    const again =
      failed.action === 'shell'
        ? command || (cause.kind === 'shell' && sameLine(failed, later))
        : sameTarget(failed, cause, later);
    if (again) {
      const changes = [...changesBetween(pair), ...steps, ...leadIn(pair).flatMap((each) => stepOf(each, root) ?? [])];
      if (!persists(cause, next)) {
        if (isBlind(cause, next, command)) continue;
        const cure = explainCure(cause, changes, edited);
        if (cure.length > 0) return sequel(distance, next, command, cure);
        const unchanged = command?.args.join() === cause.command?.args.join();
        if (unchanged) return sequel(distance, next, command, [{ kind: 'retry', value: '' }]);
        // Running only the tests that pass cures nothing.
        if (cause.kind === 'code' || cause.kind === 'stray') continue;
        return sequel(distance, next, command, []);
      }
      inVain.push(...changes.slice(0, Math.max(0, 4 - inVain.length)));
      steps.length = 0;
      repeatedAfter ??= distance;
    } else if (next.outcome === 'passed' || next.outcome === 'doubtful') {
      if (later.action === 'edit' || later.action === 'write') later.paths.forEach((path) => edited.add(path));
      steps.push(...commandsOf(later).flatMap((each) => stepOf(each, root) ?? []));
      const reach = failed.action === 'skill' ? REACH : SUBSTITUTE_REACH;
      const other = !fallback && distance <= reach && hasSubstitute(cause) && substitute(failed, cause, later);
      if (other)
        fallback = {
          ...sequel(distance, next, other.command, [{ kind: 'instead', value: clip(other.text, 80) }]),
          wastedCalls: 1,
        };
    }
    // Once the job is done another way, a later use of the same program is about something else.
    if (fallback && distance >= SUBSTITUTE_REACH) break;
  }
  return fallback ?? { inVain, wastedCalls: Math.min(repeatedAfter ?? 1, MOST_WASTED_CALLS), wastedMs: ownTime };
}

function hasSubstitute({ kind }: Blamed): boolean {
  return ['program', 'usage', 'blocked', 'shell', 'size'].includes(kind);
}

/** Failing for a new reason is progress when the call got further, as when the tests at last run and one is red. */
function persists(cause: Blamed, { outcome, causes }: Examined): boolean {
  if (outcome === 'passed') return false;
  if (causes.some((each) => each.key === cause.key)) return true;
  if (outcome === 'doubtful' || outcome === 'unknown' || isFinding(cause.kind)) return false;
  if (['code', 'other', 'stray', 'edit', 'timeout'].includes(cause.kind)) return true;
  const [first] = causes;
  return (
    first !== undefined &&
    cause.kind !== 'denied' &&
    [cause.kind, 'usage', 'program', 'shell', 'blocked', 'probe'].includes(first.kind)
  );
}

/** A rerun whose output went through a search may lack the error only because it was filtered out. */
function isBlind({ kind }: Blamed, { call }: Examined, command: SimpleCommand | undefined): boolean {
  const searched = command?.filters.some((filter) => /grep|^(?:rg|wc|select-string)$/i.test(filter.program)) ?? false;
  return (
    (searched || call.args?.background === 'true') && (kind === 'stray' || (mayBeInSource(kind) && kind !== 'timeout'))
  );
}

function explainCure(cause: Blamed, changes: Change[], edited: ReadonlySet<string>): Change[] {
  const aimed = changes.some((change) => change.kind === 'replace' || change.kind === 'escalate');
  if (edited.size > 0 && !aimed && (mayBeInSource(cause.kind) || changes.length === 0)) {
    return [...edited].slice(0, 3).map((value) => ({ kind: 'edit', value }));
  }
  // With the command itself corrected, whatever else ran in between is coincidence.
  const direct = changes.filter((change) => !['step', 'add', 'drop', 'setting', 'directory'].includes(change.kind));
  const kept = direct.length > 0 ? changes.filter((change) => change.kind !== 'step') : changes;
  return kept.slice(0, 8);
}
