import { clip, oneLine } from '../base';
import { blame, mentions, speakerOf, starts } from './blame';
import { commandsOf, isGlance, nameOf, onlyLooks, type Call } from './call';
import { KINDS, kindNamed, signsIn } from './causes/all';
import type { Kind, Reading, Sign } from './causes/kind';
import { SHELL_PREFIX, hintIn, isComplaint, isTelling, isWarning, linesOf, verdictOf } from './output';
import type { SimpleCommand } from './parse';
import { relativeTo } from './paths';
import { isViewer } from './programs';

/** Why a call failed, with the part of it that did. */
export interface Cause extends Reading {
  kind: string;
  line: string;
  /** The lines of the output from there on, which may say what to do about it. */
  sequel: readonly string[];
}

export interface Annotation {
  /** `hidden` failed under a clean exit code. `doubtful` may have, and only other conversations can tell. */
  outcome: 'passed' | 'failed' | 'hidden' | 'doubtful' | 'unknown';
  /** Likeliest first. In a passing run, these only look like errors. */
  causes: Cause[];
}

const MOST_OF_A_KIND = 4;
const MOST_CAUSES = 8;
/** How a program that only shows things opens a complaint of its own, as opposed to a line that it shows. */
export const SIGNED = /^(?:[a-z/]{2,20}|\(eval\))(?::\w+)?(?::\d+)?: /m;
/** How a tool that always succeeds reports a failure in its result. */
const REPORTED = /^\W*(?:Result\W*)?(?:Error\b|"?(?:success|ok)"?: ?false|"?(?:isError"?: ?true|error"?: ?["{]))/;

const known = new WeakMap<Call, { root: string | undefined; annotation: Annotation }>();

/** Whether a finished call failed, why, and in which of its commands. Asking twice about one call costs nothing. */
export function annotate(call: Call, root?: string): Annotation {
  const earlier = known.get(call);
  if (earlier && earlier.root === root) return earlier.annotation;
  const annotation = examine(call, root);
  known.set(call, { root, annotation });
  return annotation;
}

/** A cause as it stands once the agent or the person has `said` what happened. */
export function explainedBy(said: string, cause: Cause): Cause {
  const kind = KINDS.find(({ told }) => told?.[0].test(cause.line) && told[1].test(said))?.name;
  return kind ? { ...cause, kind, key: `${kind}:`, name: undefined, noun: undefined } : cause;
}

/** Whether something went wrong, which it has not when a search finds nothing or a check is still pending. */
export function wentWrong({ outcome, causes: [cause] }: Annotation): boolean {
  return (outcome === 'failed' || outcome === 'hidden') && kindNamed(cause?.kind).fault !== 'none';
}

/** What a line can be to {@link annotate}, whatever the call. A digest keeps such lines of a long output. */
export function kindOfLine(line: string): string | undefined {
  const [[kind] = []] = signsIn(line);
  if (kind) return kind.name;
  if (isComplaint(line)) return 'other';
  return isWarning(line) ? 'warning' : /clippy(?:::|\S*#)|hook id: /.test(line) || hintIn([line]) ? 'note' : undefined;
}

function examine(call: Call, root: string | undefined): Annotation {
  const { status = 'unknown', output = '' } = call;
  if (status === 'rejected') return { outcome: 'unknown', causes: [] };
  if (status === 'cancelled') return { outcome: 'unknown', causes: causesOf(call, root, true) };
  if (status === 'failed' || status === 'denied') return { outcome: 'failed', causes: causesOf(call, root, true) };
  if (call.action === 'other' && REPORTED.test(output))
    return { outcome: 'hidden', causes: causesOf(call, root, true) };
  const quiet = status === 'ok' ? 'passed' : 'unknown';
  if (call.action !== 'shell' || output === '' || (isGlance(call) && !SIGNED.test(output)))
    return { outcome: quiet, causes: [] };

  const commands = commandsOf(call);
  // Forge's own output quotes the errors of other calls.
  if (commands.some(({ program }) => program === 'forge-reflect')) return { outcome: quiet, causes: [] };
  const causes = causesOf(call, root, false);
  const signed = causes.filter((cause) => isSigned(cause, commands, output));
  if (signed.length > 0) return { outcome: 'hidden', causes: signed };
  const acting = commands.filter((command) => !onlyLooks(command));
  if (acting.length === 0) return { outcome: quiet, causes: [] };
  const verdict = verdictOf(output);
  if (verdict === 'failed') return { outcome: 'hidden', causes: causesOf(call, root, true) };
  const masked = status === 'unknown' || acting.some((command) => command.masked);
  const [first] = causes.filter((cause) => cause.noun !== 'warning');
  if (verdict === 'passed' || !first) return { outcome: quiet, causes };
  // A wrapper may exit with 0 whatever happened, and then the complaint is the last that is heard.
  if (!masked) return { outcome: linesOf(output).slice(-2).includes(first.line) ? 'doubtful' : quiet, causes };
  const showsFiles = commands.some((each) => onlyLooks(each) && !each.incidental && each.args.some(isFileName));
  return { outcome: first.kind === 'other' || showsFiles ? 'doubtful' : 'hidden', causes };
}

/** The causes that an output names. A call that is known to have `failed` always has one. */
export function causesOf(call: Call, root: string | undefined, failed: boolean): Cause[] {
  const lines = linesOf(relativeTo(root, call.output ?? ''));
  const read = (kind: Kind, { name, noun, index = 0 }: Sign): Cause[] => {
    const line = lines[index] ?? 'It failed without a message.';
    const command = blame(commandsOf(call), lines, index, {
      name: kind.fault === 'call' ? name : undefined,
      kind: kind.name,
    });
    const subject = nameOf(call, command);
    const reading = kind.read({ call, command, subject, failed, line, lines, index, name, noun, root });
    if (!reading) return [];
    const cause = { name, noun, command, line, ...reading, kind: kind.name, key: `${kind.name}:${reading.key}` };
    return [{ ...cause, line: clip(oneLine(cause.line), 240), sequel: lines.slice(index, index + 8) }];
  };
  for (const kind of KINDS) {
    const sign = kind.sees?.(call, lines, failed);
    const whole = sign ? read(kind, sign) : [];
    if (whole.length > 0) return whole;
  }

  const [other, found] = [kindNamed('other'), new Map<string, Cause>()];
  const add = ([cause]: Cause[]): boolean => {
    if (cause && !found.has(cause.key)) found.set(cause.key, cause);
    return cause !== undefined;
  };
  for (const [index, line] of lines.entries()) {
    if (signsIn(line).some(([kind, sign]) => add(read(kind, { ...sign, index })))) continue;
    if (isComplaint(line)) add(read(other, { index }));
    else if (isWarning(line)) add(read(other, { index, noun: 'warning' }));
  }
  if (failed && [...found.values()].every((cause) => cause.noun === 'warning')) {
    const last = commandsOf(call).findLast((command) => !command.incidental);
    const telling = [...lines.keys()].filter((index) => isTelling(lines[index] ?? ''));
    const spoke = lines.findIndex((line) => speakerOf(line) === last?.program);
    // `grep`, `diff` and `test` answer "no" with exit code 1.
    if (
      last &&
      call.status === 'failed' &&
      spoke < 0 &&
      (isViewer(last.program) || (onlyLooks(last) && (telling.length === 0 || last.args[0] === 'grep')))
    )
      return read(kindNamed('harmless'), { noun: 'probe' });
    if (telling.length === 0 || (verdictOf(call.output ?? '') === 'failed' && lines.length > 4))
      add(read(kindNamed('code'), { noun: 'run', index: lines.length - 1 }));
    else add(read(other, { index: spoke >= 0 ? spoke : telling.length > 6 ? telling.at(-1) : telling[0] }));
  }
  const rank = ({ kind, noun }: Cause): number => KINDS.indexOf(kindNamed(kind)) + (noun === 'warning' ? 99 : 0);
  return [...found.values()]
    .sort((left, right) => rank(left) - rank(right))
    .filter((cause, at, all) => cause.kind === 'lint' || all[at - MOST_OF_A_KIND]?.kind !== cause.kind)
    .slice(0, MOST_CAUSES);
}

/** The shell, or a program of this very line, complains in its own name or about one of the line's words. */
function isSigned({ kind, line, name, command }: Cause, commands: readonly SimpleCommand[], output: string): boolean {
  const { fault, isPlain } = kindNamed(kind);
  if (!command || fault === 'source' || isWarning(line)) return false;
  if (kind === 'program') return starts(command, name);
  if (isPlain && (SHELL_PREFIX.test(line) || !onlyLooks(command))) return true;
  if (SHELL_PREFIX.test(line) || line.startsWith('cd:')) return name !== undefined && mentions(command, name);
  if (kind === 'usage' && (output.length < 600 || !onlyLooks(command))) return true;
  // Git never gives its name.
  const speaker = output.startsWith('fatal: ') && line.startsWith('fatal: ') ? 'git' : speakerOf(line);
  return commands.some((each) => each.program === speaker && each.masked);
}

function isFileName(word: string): boolean {
  return /^[^\s|]*\w\.[a-z]{1,5}$/.test(word);
}
