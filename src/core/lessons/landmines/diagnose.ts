import { clip, oneLine } from '../../text/format';
import { subjectOf, type SimpleCommand } from '../../calls/parse';
import { isViewer } from '../../calls/programs';
import { blame, mentions, speakerOf, starts } from './blame';
import { commandsOf, isGlance, onlyLooks, toolSubject } from './calls';
import { CAUSE_KINDS, isFinding, type Call, type Cause } from './cause';
import { identify } from './identify';
import { pathsIn, reasonIn, relativeTo } from './masking';
import { linesOf, withHeadline } from './output';
import { RAN_ON_NOTHING, SHELL_PREFIX, TROUBLE, isTelling, readSign, readWarning, verdictOf, type Sign } from './signs';

/** A cause, with the part of the call that met it. */
export interface Blamed extends Cause {
  command?: SimpleCommand;
}

export interface Diagnosis {
  /** `hidden` failed under a clean exit code. `doubtful` printed a complaint, and nothing says whether it mattered. */
  outcome: 'passed' | 'failed' | 'hidden' | 'doubtful' | 'unknown';
  /** Likeliest first. In a passing run, these only look like errors. */
  causes: Blamed[];
}

const MOST_OF_A_KIND = 3;
const MOST_CAUSES = 7;
/** How a program that only shows things opens a complaint of its own, as opposed to a line that it shows. */
const SIGNED = /^(?:[a-z/]{2,20}|\(eval\))(?::\w+)?(?::\d+)?: /m;
const HOOK =
  /^\W*(?:\w+:\w+ )?(?:hook (?:error|blocked|denied)|blocked\b)|blocked by (?:an? |the )?(?:\w+ )?(?:hook|policy)/i;
const EDIT_MISS =
  /(?:string|text|lines?|context)\b.{0,30}\bnot found|(?:failed to|could not) find (?:the )?(?:expected|string|context|match)|\b0 occurrences/i;
const TOOL_GUARD =
  /not been read|read it (?:first|again)|modified since|\b\d+ (?:matches|occurrences)|no changes to make|shorter than/i;

const known = new WeakMap<Call, { root: string | undefined; diagnosis: Diagnosis }>();

/** Whether a finished call failed, why, and in which of its commands. Asking twice about one call costs nothing. */
export function diagnose(call: Call, root?: string): Diagnosis {
  const earlier = known.get(call);
  if (earlier && earlier.root === root) return earlier.diagnosis;
  const diagnosis = examine(call, root);
  known.set(call, { root, diagnosis });
  return diagnosis;
}

function examine(call: Call, root: string | undefined): Diagnosis {
  const { status = 'unknown' } = call;
  const output = call.output ?? '';
  if (status === 'rejected') return { outcome: 'unknown', causes: [] };
  if (status === 'cancelled') {
    return { outcome: 'unknown', causes: [{ kind: 'cancelled', key: 'cancelled', line: linesOf(output)[0] ?? '' }] };
  }
  if (status === 'failed' || status === 'denied') return { outcome: 'failed', causes: explain(call, root) };
  const quiet = status === 'ok' ? 'passed' : 'unknown';
  if (call.action !== 'shell' || !(isGlance(call) ? SIGNED : TROUBLE).test(output))
    return { outcome: quiet, causes: [] };

  const causes = causesIn(call, root);
  const verdict = verdictOf(output);
  if (causes.length === 0 && verdict !== 'failed') return { outcome: quiet, causes };
  const commands = commandsOf(call);
  const signed = causes.filter((cause) => isSigned(cause, commands, output));
  if (signed.length > 0) return { outcome: 'hidden', causes: signed };
  const acting = commands.filter((command) => !onlyLooks(command));
  if (acting.length === 0) return { outcome: quiet, causes: [] };
  if (verdict === 'failed') return { outcome: 'hidden', causes: causes.length > 0 ? causes : explain(call, root) };
  const masked = status === 'unknown' || acting.some((command) => command.masked);
  if (RAN_ON_NOTHING.test(output)) return { outcome: 'doubtful', causes };
  if (verdict === 'passed' || !masked) return { outcome: quiet, causes };
  const showsFiles = commands.some((each) => onlyLooks(each) && !each.incidental && each.args.some(isFileName));
  return { outcome: causes[0]?.kind === 'other' || showsFiles ? 'doubtful' : 'hidden', causes };
}

/** The causes of a call that is known to have failed. There is always one. */
function explain(call: Call, root: string | undefined): Blamed[] {
  const lines = linesOf(relativeTo(root, call.output ?? ''));
  const commands = commandsOf(call);
  const [first = ''] = lines;
  const from = (sign: Sign, line: string): Blamed[] => [locate(call, sign, line, root)];
  if (call.status === 'denied' || HOOK.test(first)) return from({ kind: 'blocked' }, lines.slice(0, 2).join(' '));
  if (call.action === 'edit' && EDIT_MISS.test(first)) return from({ kind: 'edit' }, first);
  if (/^(?:read|edit|write|search)$/.test(call.action) && TOOL_GUARD.test(first)) return from({ kind: 'guard' }, first);

  const causes = causesIn(call, root);
  if (causes.length > 0) return causes;
  // With no error in sight, it is a linter's warnings that failed the run.
  const warned = lines.flatMap((line) => {
    const sign = readWarning(line);
    return sign ? from(sign, line) : [];
  });
  if (warned.length > 0) return [...new Map(warned.map((each) => [each.key, each])).values()].slice(0, MOST_CAUSES);
  if (call.exitCode === 124) return from({ kind: 'timeout' }, 'The command timed out.');
  const last = commands.findLast((command) => !command.incidental);
  const telling = lines.filter(isTelling);
  // `grep`, `diff` and `test` answer "no" with exit code 1.
  if (last && (isViewer(last.program) || (onlyLooks(last) && telling.length === 0))) {
    if (!telling.some((line) => speakerOf(line) === last.program)) return from({ kind: 'probe' }, first);
  }
  if (verdictOf(call.output ?? '') === 'failed' && lines.length > 4)
    return from({ kind: 'code', noun: 'run' }, lines.at(-1) ?? '');
  const line = telling.find((each) => TROUBLE.test(each)) ?? (telling.length > 6 ? telling.at(-1) : telling[0]);
  if (line === undefined) return from({ kind: 'code', noun: 'run' }, lines.at(-1) ?? 'It failed without a message.');
  return [locate(call, { kind: 'other' }, line, root, lines[lines.indexOf(line) + 1])];
}

function causesIn(call: Call, root: string | undefined): Blamed[] {
  const lines = linesOf(relativeTo(root, call.output ?? ''));
  const mangled = mangledLine(call, lines);
  if (mangled) return [locate(call, { kind: 'shell', noun: 'exclamation' }, mangled, root)];
  const found = new Map<string, Blamed>();
  const counts = new Map<string, number>();
  for (const [index, line] of lines.entries()) {
    const sign = TROUBLE.test(line) ? readSign(line) : undefined;
    const seen = sign ? (counts.get(sign.kind) ?? 0) : 0;
    if (!sign || seen >= (isFinding(sign.kind) ? MOST_CAUSES : MOST_OF_A_KIND)) continue;
    if (sign.kind === 'other' && isExplainedBy(line, lines[index + 1])) continue;
    const whole = sign.kind === 'rule' ? withHeadline(lines, index, sign.name ?? '') : undefined;
    const cause = whole ? locate(call, sign, whole, root) : locate(call, sign, line, root, lines[index + 1]);
    if (found.has(cause.key)) continue;
    found.set(cause.key, cause);
    counts.set(sign.kind, seen + 1);
  }
  return [...found.values()]
    .sort((left, right) => CAUSE_KINDS.indexOf(left.kind) - CAUSE_KINDS.indexOf(right.kind))
    .slice(0, MOST_CAUSES);
}

function locate(call: Call, sign: Sign, opening: string, root: string | undefined, next?: string): Blamed {
  const line = withSequel(opening, next, sign);
  const commands = commandsOf(call);
  const command = blame(commands, sign, line, call.output ?? '');
  const subject = command ? subjectOf(command) : toolSubject(call);
  // What follows a whole sentence is its particulars, which differ each time.
  const keyed =
    sign.kind === 'other' && reasonIn(opening).split(' ').length > 5 && pathsIn(next ?? '').length === 0
      ? opening
      : line;
  const identity = identify({ call, command, subject, sign, line: keyed, root });
  // A `cd` that fails is the trouble of the command that it was for.
  const purpose =
    identity.kind === 'directory' && command?.incidental ? commands.find((each) => !each.incidental) : undefined;
  return { ...identity, line: clip(oneLine(line), 240), command: purpose ?? command };
}

/** The shell, or a program of this very line, complains in its own name or about one of the line's words. */
function isSigned({ kind, line, name, command }: Blamed, commands: readonly SimpleCommand[], output: string): boolean {
  if (!command || kind === 'code' || isFinding(kind)) return false;
  if (kind === 'program') return starts(command, name);
  if (SHELL_PREFIX.test(line) || line.startsWith('cd:'))
    return kind === 'shell' || kind === 'directory' || (name !== undefined && mentions(command, name));
  if (kind === 'usage' && output.length < 600 && /^error\b/i.test(line)) return true;
  // Git never gives its name.
  const speaker = output.startsWith('fatal: ') && line.startsWith('fatal: ') ? 'git' : speakerOf(line);
  return commands.some((each) => each.program === speaker && (each.masked || kind === 'usage'));
}

/** A line goes on in the next when it ends in a colon, or names a lint rule without saying what the rule wants. */
function withSequel(line: string, next: string | undefined, { kind }: Sign): string {
  const unfinished = kind === 'rule' ? !/[a-z]{2} [a-z]+ [a-z]{2}/i.test(line) : kind === 'other' && line.endsWith(':');
  return unfinished && next && isTelling(next) ? `${line} ${next}` : line;
}

/** In a chain of causes, each on its own line after the same mark, the last says most. */
function isExplainedBy(line: string, next = ''): boolean {
  return line.startsWith('> ') && next.startsWith('> ') && readSign(next) !== undefined;
}

/** Some agents' shells put a backslash before `!`, which the script then quotes in its complaint. */
function mangledLine({ input, output = '' }: Call, lines: readonly string[]): string | undefined {
  const mangled = output.includes('\\!') && input.includes('!') && !input.includes('\\!');
  return mangled && /error/i.test(output) ? lines.find((line) => /error/i.test(line)) : undefined;
}

function isFileName(word: string): boolean {
  return /^[^\s|]*\w\.[a-z]{1,5}$/.test(word);
}
