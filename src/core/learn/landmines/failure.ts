import { rememberFor, tally } from '../../base';
import { kindNamed, type Kind } from '../../calls';

/** The ways in which a call that worked can differ from one that failed, the most telling first. */
export const CHANGE_KINDS = [
  'escalate', // run outside the sandbox
  'unwrap',
  'wrap',
  'environment', // the same program from a folder such as `.venv/bin/`
  'program',
  'variable',
  'replace',
  'move', // the same file name in another folder
  'single', // one operand where there were several
  'instead', // another command or tool did the job
  'directory',
  'add',
  'drop',
  'value', // the same option with another value
  'widen', // the same command without the files that it named
  'quote',
  'step', // another command was run in between
  'setting', // an argument of the tool, such as a timeout
  'copy', // the same text with other tabs, line endings or characters
  'reword', // only a message, query or script among the arguments changed
  'edit',
  'retry',
  'avoid', // not seen as a change: calls that never fail do without something
  'expect', // not seen as a change: agents find the failure to be old, and go on
  'obey', // not seen as a change: what the message says to do
] as const;

export interface Change {
  kind: (typeof CHANGE_KINDS)[number];
  /** What stays the same when the same change is made again, such as a variable's name. */
  value: string;
  /** What it replaced. */
  from?: string;
  /** The change as it was typed, when that says more than the value. */
  text?: string;
  /** The error, the agent's next words or the person named it. */
  stated?: boolean;
}

/** One call and one of its possible causes. Which of them mattered is decided across conversations. */
export interface Failure {
  id: string;
  at: string;
  /** A `suspect` printed no known complaint, and its exit code was hidden. */
  outcome: 'failed' | 'hidden' | 'doubtful' | 'suspect' | 'unknown' | 'passed';
  kind: string;
  key: string;
  line: string;
  name?: string;
  noun?: string;
  hint?: string;
  subject: string;
  failing: string;
  shape: { program: string; marks: string[] };
  paths: string[];
  /** The agent went on to say that the failure was there before, or does not matter. */
  excused?: boolean;
  /** The next call for the same job that did not meet the cause. */
  recovery?: { id: string; at: string; subject: string; working: string; changes: Change[] };
  /** Changes after which the cause was still there. */
  inVain: Change[];
  wastedCalls: number;
  wastedMs: number;
}

/** A failure with the conversation it happened in. */
export interface Occurrence extends Failure {
  conversationId: string;
  agent: string;
}

/** Wrong guesses differ, so a replacement goes by what was right. */
export function changeKey({ kind, from = '', value }: Change): string {
  return `${kind}\n${kind === 'replace' ? '' : from}\n${value}`;
}

export function conversationsIn(occurrences: readonly { conversationId?: string }[]): number {
  const ids = new Set<string | undefined>();
  for (const { conversationId } of occurrences) ids.add(conversationId);
  return ids.size;
}

export function commonest(values: readonly string[], limit: number): string[] {
  return tally(values)
    .slice(0, limit)
    .map(([value]) => value);
}

/** The commonest kind in a group. Lint findings that the formatter also repairs are part of formatting. */
export const kindOf = rememberFor((group: readonly Failure[]): Kind => {
  const [name] = tally(group.map((each) => each.kind))[0] ?? [];
  return kindNamed(name === 'lint' && group.some((each) => each.kind === 'format') ? 'format' : name);
});

/** The failure whose cause and command are commonest, with the shortest text among equals. */
export function typicalOf<T extends Failure>(group: readonly T[]): T {
  return typicalIn(group) as T;
}

const typicalIn = rememberFor((group: readonly Failure[]): Failure => {
  const often = (pick: (each: Failure) => string | undefined): ((each: Failure) => number) => {
    const counts = new Map(tally(group.map(pick)));
    return (each) => counts.get(pick(each)) ?? 0;
  };
  const [key, name, subject] = [often((each) => each.key), often((each) => each.name), often((each) => each.subject)];
  const weight = (each: Failure): number =>
    key(each) * 1e9 + name(each) * 1e6 + subject(each) * 1e3 - each.failing.length;
  return group.reduce((best, each) => (weight(each) > weight(best) ? each : best));
});

/** A way of calling a program that worked: its marks, one a line, and when it last did. */
export interface Worked {
  program: string;
  marks: string;
  at: string;
}

/** Local models number their calls from one in every conversation, so a short id names a call only with its time. */
export function callKey({ id, at }: Failure): string {
  return id.length < 16 ? `${id} ${at}` : id;
}

/** What had to be run before the command worked, as it was typed. */
export function stepsIn(changes: readonly Change[]): string[] {
  return changes.flatMap(({ kind, text }) => (kind === 'step' && text ? [text] : []));
}
