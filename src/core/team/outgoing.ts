// What may leave the machine of one conversation's failures.
import { day, distinct, sha256, shortHash } from '../base';
import { isInProject, kindNamed } from '../calls';
import { callKey, type Change, type Failure, type FailureClues, type Found } from '../learn';
import type { Findings, PooledFailure } from './findings';
import type { Screen } from './screen';

/** The input of these tools is a path or a skill's name. That of any other may be a query or a task in words. */
const TAKES_NAME = /^(?:read|edit|write|skill)$/;
/** Changes that are a command, or the front of one. The others are a word or two of it. */
const WHOLE_COMMAND = /^(?:step|instead|wrap|unwrap|program|variable)$/;
/** The value of these changes names a command, a variable or a setting. */
const NO_OPERAND = /^(?:step|instead|wrap|unwrap|program|variable|setting|copy)$/;
/** With these the source was wrong, or nothing was learned. */
const TEACHES_NOTHING = /^(?:edit|reword|retry)$/;

export function fingerprintOf(key: string): string {
  return shortHash('cause', key);
}

/** The same for a conversation wherever it is known, so that it counts once. */
export function pooledId(conversationId: string): string {
  return shortHash('conversation', conversationId);
}

/** `recurring` holds the causes that the person's own lessons and candidates are about. */
export function findingsOf(
  { conversation, found }: Found<FailureClues>,
  screen: Screen,
  recurring: ReadonlySet<string>,
): Findings {
  // Such a failure is a person's refusal, or a tool's own precondition, and so are the other lines of its output.
  const harmless = new Set(found.failures.filter(({ kind }) => kindNamed(kind).fault === 'none').map(({ id }) => id));
  const worked = found.worked.flatMap(({ program, marks, at }): Findings['worked'] => {
    const [name, ...shape] = shapeOf({ program, marks: marks.split('\n') }, screen, false);
    return name ? [[day(at), name, ...shape]] : [];
  });
  return {
    agent: conversation.agent as Findings['agent'],
    day: day(conversation.endedAt),
    failures: found.failures
      .filter(({ id }) => !harmless.has(id))
      .map((failure) => pooled(failure, screen, recurring.has(failure.key))),
    worked: distinct(worked, (shape) => shape.join('\n')),
  };
}

function pooled(failure: Failure, screen: Screen, recurs: boolean): PooledFailure {
  const { at, outcome, key, shape, paths, excused, recovery, inVain, wastedCalls, wastedMs } = failure;
  const cause = causeOf(failure, screen, recurs);
  const commandOf = (text: string, subject: string): string | undefined => {
    if (!cause) return undefined;
    const isShell = subject === 'shell' || shape.marks.some((mark) => !/^(?:with|word):/.test(mark));
    return screen.command(isShell ? text : text.split(' ', TAKES_NAME.test(subject) ? 2 : 1).join(' '));
  };
  const changesOf = (changes: Change[]): Change[] => {
    // A move names the folders of a replaced path, without the slash that shows them to be a machine's.
    const isOutside = changes.some(
      ({ kind, from = '', value }) => kind === 'replace' && !(isInProject(from) && isInProject(value)),
    );
    return changes.flatMap((change) =>
      isOutside && change.kind === 'move' ? [] : changeOf(change, screen, cause !== undefined),
    );
  };
  const files = cause ? paths.filter((path) => isInProject(path) && screen.command(path) === path) : [];
  return {
    call: sha256(callKey(failure)).slice(0, 16),
    day: day(at),
    outcome,
    fingerprint: fingerprintOf(key),
    cause,
    subject: screen.name(failure.subject),
    command: commandOf(failure.failing, failure.subject),
    shape: shapeOf(shape, screen, cause !== undefined),
    paths: files.length > 0 ? files : undefined,
    excused,
    cure: recovery && {
      subject: screen.name(recovery.subject),
      command: commandOf(recovery.working, recovery.subject),
      changes: changesOf(recovery.changes),
    },
    inVain: inVain.length > 0 ? changesOf(inVain) : undefined,
    lostCalls: wastedCalls,
    lostSeconds: Math.round(wastedMs / 1000),
  };
}

/**
 * The words of a cause, unless they could be anything. A line of no known kind, or an error in the code, is often a
 * piece of the source or of the data. It is given only when it plainly failed the call, and either `recurs` or has a cure
 * that no edit explains.
 */
function causeOf(failure: Failure, screen: Screen, recurs: boolean): PooledFailure['cause'] {
  const { kind, key, line, name, noun, hint, outcome, recovery } = failure;
  const changes = recovery?.changes.map((change) => change.kind) ?? [];
  const isCured =
    changes.some((change) => !TEACHES_NOTHING.test(change)) && (kind !== 'code' || !changes.includes('edit'));
  const isOpenEnded = kind === 'code' || kind === 'other';
  const hasFailed = outcome === 'failed' || outcome === 'hidden';
  if (outcome === 'suspect' || (isOpenEnded && !(hasFailed && (isCured || recurs)))) return undefined;
  const said = screen.line(kind === 'edit' ? line.replace(/(?<=[.:]) .*/, '') : line);
  if (said === undefined || screen.text(key) !== key.trim() || screen.quotesPrompt(key)) return undefined;
  return {
    kind,
    key,
    line: said,
    name: name && screen.command(name),
    noun: noun && /^[\w .+-]{1,30}$/.test(noun) ? noun : undefined,
    hint: hint && screen.command(hint),
  };
}

function changeOf(change: Change, screen: Screen, isWorded: boolean): Change[] {
  const { kind, stated } = change;
  if (kind === 'reword' || (kind === 'edit' && !isWorded)) return [{ kind, value: '' }];
  if (!isWorded) {
    const isName = NO_OPERAND.test(kind) || /^(?:-[\w-]*)?$/.test(change.value);
    const value = change.value && screen.name(change.value);
    return isName && value === change.value ? [{ kind, value, stated }] : [{ kind: 'reword', value: '' }];
  }
  const [value, from, text] = [change.value, change.from, change.text].map((part) =>
    part && (WHOLE_COMMAND.test(kind) || part.split(' ').length <= 3) ? screen.command(part) : part && undefined,
  );
  // Unlike values that were replaced by one placeholder would pass for the same cure.
  return value === change.value.trim()
    ? [{ kind, value: change.value, from, text, stated }]
    : [{ kind: 'reword', value: '' }];
}

/** Operands and folders tell what a person worked on, so they are spelled out only beside a cause. */
function shapeOf({ program, marks }: Failure['shape'], screen: Screen, isWorded: boolean): string[] {
  const spelled = (mark: string): string | undefined =>
    isWorded || !/^word:(?!-)|^in:(?!\.$)/.test(mark) ? screen.mark(mark) : undefined;
  return [screen.name(program), ...marks.filter(Boolean).map((mark) => spelled(mark) ?? hashedMark(mark))];
}

/** Short enough to give nothing away, and it still meets the same mark in somebody's failure. */
export function hashedMark(mark: string): string {
  return `#${shortHash('mark', mark).slice(0, 5)}`;
}
