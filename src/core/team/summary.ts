import { compareText, groupBy, sum, unique } from '../base';
import { stepsIn } from '../learn';
import type { Findings } from './findings';

/** Findings in the form that a person can read through: each cause once, commonest first. */
export interface Summary {
  days: [first: string, last: string] | undefined;
  causes: { lines: string[]; failed: string[]; worked: string[]; conversations: number }[];
  /** Failures that go as a hash of their cause, with the name of the command and the kind of change that followed. */
  fingerprints: number;
  /** The commands of those, and of the calls that worked, by name. */
  commands: string[];
}

export function summarise(all: readonly Findings[]): Summary {
  const failures = all.flatMap(({ failures: each }, conversation) =>
    each.map((failure) => ({ ...failure, conversation })),
  );
  const days = [...all, ...failures].map(({ day }) => day).sort(compareText);
  const worded = groupBy(
    failures.filter(({ cause }) => cause),
    ({ fingerprint }) => fingerprint,
  );
  const causes = [...worded.values()].map((same) => ({
    lines: unique(same.flatMap(({ cause }) => cause?.line ?? [])),
    failed: unique(same.map(({ command, subject }) => command ?? subject)),
    worked: unique(same.flatMap(({ cure }) => (cure ? [...stepsIn(cure.changes), cure.command ?? cure.subject] : []))),
    conversations: unique(same.map(({ conversation }) => conversation)).length,
  }));
  const named = all.flatMap(({ worked }) =>
    worked.map(([, ...shape]) => shape.find((mark) => mark.startsWith('does:'))?.slice(5) ?? shape[0] ?? ''),
  );
  return {
    days: days[0] ? [days[0], days.at(-1) ?? days[0]] : undefined,
    causes: causes.sort((left, right) => right.conversations - left.conversations),
    fingerprints: failures.length - sum([...worded.values()].map((same) => same.length)),
    commands: unique([...named, ...failures.flatMap(({ cause, subject }) => (cause ? [] : subject))])
      .filter(Boolean)
      .sort(compareText),
  };
}
