// What Gemini CLI wraps around prompts and results for the model's sake.
import { geminiShellOutcome, withoutUntrustedTags } from '../../../calls';
import type { Outcome } from '../recorder';
import { fieldsOf, textOf, type Fields } from './reader';

export interface Unwrapped {
  text: string;
  /** What hooks added. */
  advice: string[];
}

const OPENING = '<hook_context>';
const CLOSING = '</hook_context>';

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
  // A call that was recorded before it ran keeps that status when its result is patched in.
  const hasEnded = /^(?:success|error|cancelled)$/.test(status ?? '') || responses.length === 0;
  const ending = hasEnded ? status : responses.some(({ error }) => error !== undefined) ? 'error' : 'success';
  return { ...outcomeOf(ending, withoutUntrustedTags(text), isShell), advice };
}

function outcomeOf(status: string | undefined, text: string, isShell: boolean): Outcome {
  if (status === 'cancelled') return { status: /User (?:denied|did not allow)/.test(text) ? 'rejected' : 'cancelled' };
  if (status === 'error')
    return { status: /denied by policy|^Tool execution blocked/.test(text) ? 'denied' : 'failed', output: text };
  if (status !== 'success') return { status: 'unknown' };
  return isShell ? geminiShellOutcome(text) : { status: 'ok', output: text };
}
