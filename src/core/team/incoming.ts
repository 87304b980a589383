// A colleague's findings as the miner takes them. They are data, so they pass the same masking as a transcript.
import { parseJson, remember, visibleText } from '../base';
import { withoutLiterals, type Change, type Failure } from '../learn';
import { maskSecrets } from '../store';
import { Findings, type PooledFailure } from './findings';
import { fingerprintOf } from './outgoing';

/** A failure without words has an empty `key`, until another with its `fingerprint` gives them. */
export interface TheirFailure extends Failure {
  fingerprint: string;
}

export interface TheirConversation {
  agent: string;
  day: string;
  failures: TheirFailure[];
  /** A shape is a program, and its marks on the following lines. */
  worked: [day: string, shape: string][];
}

/** Throws when the file is malformed. `latest` is the last day that can have come. */
export function takeIn(text: string, file: string, latest: string): TheirConversation {
  const findings = parseJson(text, Findings, file);
  // One wrong clock would make all other evidence look old.
  const dayOf = (day: string): string => (day > latest ? latest : day);
  return {
    agent: findings.agent,
    day: dayOf(findings.day),
    failures: findings.failures.map((failure, index) => failureOf(failure, timeOf(dayOf(failure.day), index))),
    worked: findings.worked.map(([day, ...shape]) => [dayOf(day), shape.map(clean).join('\n')]),
  };
}

function timeOf(day: string, order: number): string {
  return new Date(Date.parse(`${day}T12:00:00Z`) + order).toISOString();
}

/** Most texts come up in conversation after conversation. */
const clean = remember((text) => maskSecrets(visibleText(text)), 50_000);

function failureOf(pooled: PooledFailure, at: string): TheirFailure {
  const { call, outcome, cause, subject, command = subject, shape, paths = [], excused, cure, inVain = [] } = pooled;
  const [program = '', ...marks] = shape.map(clean);
  const change = ({ kind, value, from, text, stated }: Change): Change => ({
    ...{ kind, value: clean(value), stated },
    ...{ from: from && clean(from), text: text && clean(text) },
  });
  const key = cause ? clean(cause.key) + (cause.key.endsWith(' ') ? ' ' : '') : '';
  const failure = withoutLiterals({
    ...{ id: call, at, outcome, kind: cause?.kind ?? 'other', key, line: clean(cause?.line ?? '') },
    ...{ name: cause?.name && clean(cause.name), noun: cause?.noun, hint: cause?.hint && clean(cause.hint) },
    ...{
      subject: clean(subject),
      failing: clean(command),
      shape: { program, marks },
      paths: paths.map(clean),
      excused,
    },
    recovery: cure && {
      ...{ id: `${call}-cure`, at, subject: clean(cure.subject), working: clean(cure.command ?? cure.subject) },
      changes: cure.changes.map(change),
    },
    inVain: inVain.map(change),
    wastedCalls: Math.min(pooled.lostCalls, 100),
    wastedMs: Math.min(pooled.lostSeconds, 3600) * 1000,
  });
  // Words are lent by their fingerprint, so it must be theirs.
  return { ...failure, fingerprint: cause ? fingerprintOf(key) : pooled.fingerprint };
}
