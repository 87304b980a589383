import type { Outcome } from '../recorder';
import { fieldsOf, isFields, stringOf, textOf } from './reader';

export interface Result extends Outcome {
  /** Names a command that still runs. */
  process?: string;
}

const HEADER_START = /^(?:Command: |Chunk ID: |Wall time: |Exit code: |Process (?:exited|running) )/;
const REJECTED = /^[^\n]{0,400}?rejected by (?:the )?user|^\w+ failed[^]*Rejected\(\\*"rejected by user/;
const DENIED = /^[^\n]{0,400}?(?:blocked by (?:\w+ )?(?:policy|hook)|approval policy is)/i;
const FAILED =
  /^(?:[\w/ ]{1,40} (?:failed|error)\b|failed (?:to|in) |unsupported (?:custom tool )?call|error\b|patch rejected)/i;
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', '0': '' };

/** Codex has no error flag, so the outcome is read from a result's wording. */
export function outcomeOf(result: unknown): Result {
  const text = textOf(isFields(result) ? (result.content ?? result.output) : result);
  if (text.startsWith('{')) {
    const { output, metadata } = text.includes('"exit_code"') ? fieldsOf(text) : {};
    const { exit_code: exitCode } = fieldsOf(metadata);
    if (typeof exitCode === 'number') return exited(exitCode, stringOf(output) ?? '');
  }
  if (HEADER_START.test(text)) return fromHeader(text);
  if (/^aborted\b/.test(text)) return { status: 'cancelled' };
  if (REJECTED.test(text)) return { status: 'rejected' };
  const sandboxed = /^\w+ failed/.test(text) ? fromSandboxError(text) : undefined;
  if (sandboxed) return sandboxed;
  if (DENIED.test(text)) return { status: 'denied', output: text };
  return {
    status: FAILED.test(text) || (isFields(result) && result.success === false) ? 'failed' : 'ok',
    output: text,
  };
}

/** Undoes one level of the backslash escapes of Rust's and JavaScript's strings. */
export function unescaped(text: string): string {
  return text.replace(/\\(?:u\{([0-9a-f]{1,5})\}|([^]))/g, (_, code: string | undefined, letter: string) =>
    code ? String.fromCodePoint(parseInt(code, 16)) : (ESCAPES[letter] ?? letter),
  );
}

function fromHeader(text: string): Result {
  // The header may quote a command of many lines, which could itself hold a line that reads "Output:".
  const split = text.indexOf('\nOutput:', Math.max(0, text.indexOf('Wall time')));
  const header = split < 0 ? text : text.slice(0, split);
  const output =
    split < 0 ? '' : text.slice(split + '\nOutput:'.length).replace(/^\n?(?:Total output lines: \d+\n)?/, '');
  const code = /^(?:Process exited with code|Exit code:) (-?\d{1,10})/m.exec(header)?.[1];
  if (code !== undefined) return exited(Number(code), output);
  if (/\baborted by user/.test(text.slice(0, 200))) return { status: 'cancelled' };
  return { status: 'unknown', output, process: /^Process running with session ID (\d+)/m.exec(header)?.[1] };
}

/** A command that the sandbox stopped is reported as a Rust value, printed inside another. */
function fromSandboxError(text: string): Outcome | undefined {
  const value = text.includes('StreamOutput { text: \\"') ? unescaped(text) : text;
  const code = /ExecToolCallOutput \{ exit_code: (-?\d{1,10})/.exec(value)?.[1];
  if (code === undefined) return undefined;
  const stream = (name: string): string =>
    unescaped(value.split(`${name}: StreamOutput { text: "`)[1]?.split('", truncated_after_lines')[0] ?? '');
  const output = stream('aggregated_output') || `${stream('stdout')}\n${stream('stderr')}`;
  return { status: 'failed', exitCode: Number(code), output: output.trim() || 'The sandbox denied the command.' };
}

export function exited(exitCode: number, output: string): Outcome {
  return { status: exitCode === 0 ? 'ok' : 'failed', exitCode, output };
}
