// What Gemini CLI wraps around prompts and results for the model's sake.
import type { Outcome } from '../recorder';
import { fieldsOf, textOf, type Fields } from './reader';

export interface Unwrapped {
  text: string;
  /** What hooks added. */
  advice: string[];
}

const OPENING = '<hook_context>';
const CLOSING = '</hook_context>';
const UNTRUSTED_TAG = /^<\/?untrusted_context(?: [^>\n]*)?>$\n?/gm;
/** The lines among which a command's output stands. */
const LABELS =
  /^(?:(?:Exit Code|Signal|Background PIDs|Process Group PGID): .*\n?|(?:Output|Stdout|Stderr|Error): (?:\((?:none|empty)\)\n?)?)/gm;

/** Hooks add to either end of a turn or a result. The same tag further in is part of what was typed or printed. */
export function withoutHookContext(wrapped: string): Unwrapped {
  let text = wrapped.trim();
  const leading: string[] = [];
  const trailing: string[] = [];
  for (let end; text.startsWith(OPENING) && (end = text.indexOf(CLOSING)) > 0;) {
    leading.push(text.slice(OPENING.length, end));
    text = text.slice(end + CLOSING.length).trimStart();
  }
  for (let start; text.endsWith(CLOSING) && (start = text.lastIndexOf(OPENING)) >= 0;) {
    trailing.unshift(text.slice(start + OPENING.length, -CLOSING.length));
    text = text.slice(0, start).trimEnd();
  }
  return {
    text,
    advice: [...leading, ...trailing].map((each) => each.replaceAll('&lt;', '<').replaceAll('&gt;', '>')),
  };
}

/** The responses among a message's or a result's parts. */
export function responsesIn(parts: unknown): Fields[] {
  return [parts].flat().flatMap((part) => {
    const { functionResponse } = fieldsOf(part);
    return functionResponse === undefined ? [] : [fieldsOf(functionResponse)];
  });
}

export function readResult(
  status: string | undefined,
  result: unknown,
  isShell: boolean,
): Outcome & Pick<Unwrapped, 'advice'> {
  const responses = responsesIn(result).map(({ response }) => fieldsOf(response));
  const worded = responses.map(({ error, output }) => textOf(error ?? output)).join('\n');
  const { text, advice } = withoutHookContext(worded.trim() || textOf(result));
  const output = text.replace(UNTRUSTED_TAG, '').replaceAll('&lt;/untrusted_context&gt;', '</untrusted_context>');
  // A call that was recorded before it ran keeps that status when its result is patched in.
  const hasEnded = /^(?:success|error|cancelled)$/.test(status ?? '') || responses.length === 0;
  const ending = hasEnded ? status : responses.some(({ error }) => error !== undefined) ? 'error' : 'success';
  return { ...outcomeOf(ending, output.trim(), isShell), advice };
}

function outcomeOf(status: string | undefined, text: string, isShell: boolean): Outcome {
  if (status === 'cancelled') return { status: /User (?:denied|did not allow)/.test(text) ? 'rejected' : 'cancelled' };
  if (status === 'error') return { status: /denied by policy/.test(text) ? 'denied' : 'failed', output: text };
  if (status !== 'success') return { status: 'unknown' };
  if (!isShell) return { status: 'ok', output: text };
  // Newer versions leave out an exit code of 0.
  const code = [...text.matchAll(/^Exit Code: (-?\d{1,10})$/gm)].at(-1)?.[1];
  return {
    status: Number(code ?? 0) === 0 ? 'ok' : 'failed',
    exitCode: code === undefined ? undefined : Number(code),
    output: text.slice(Math.max(0, text.search(/^(?:Output|Stdout): /m))).replace(LABELS, ''),
  };
}
