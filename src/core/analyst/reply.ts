import { checkShape, clip, describeCause, oneLine } from '../base';
import { maskSecrets } from '../store';
import { MAX_REPLY_CHARACTERS, type Question } from './analyst';

export type Checked<T> = { ok: true; value: T } | { ok: false; cause: string };

/** Accepts a model's reply only if it is JSON of the shape asked for, and quotes nothing that the evidence lacks. */
export function checkReply<T>(reply: string, question: Question<T>, evidence: string): Checked<T> {
  if (reply.trim() === '') return { ok: false, cause: 'its answer was empty' };
  if (reply.length > MAX_REPLY_CHARACTERS) return { ok: false, cause: 'its answer was far too long' };
  const json = findJson(reply);
  if (json === undefined) return { ok: false, cause: `it answered in prose (${excerpt(reply)})` };

  let value: T;
  try {
    value = checkShape(json, question.schema, { file: 'the answer' });
  } catch (error) {
    return { ok: false, cause: `its answer had the wrong shape (${clip(oneLine(describeCause(error)), 120)})` };
  }
  const source = comparable(evidence);
  const invented = question.quotations?.(value).find((quotation) => !occursIn(source, comparable(quotation)));
  if (invented === undefined) return { ok: true, value };
  return { ok: false, cause: `it quoted ${excerpt(invented)}, which is not in the evidence` };
}

/** Models often put a fence or a sentence around the JSON that they were asked for. */
function findJson(reply: string): unknown {
  const between = (open: string, close: string): string =>
    reply.slice(reply.indexOf(open), reply.lastIndexOf(close) + 1);
  const fenced = /^```\w*\r?\n([\s\S]*?)^```/m.exec(reply)?.[1];
  for (const candidate of [reply, fenced ?? '', between('{', '}'), between('[', ']')]) {
    try {
      return JSON.parse(candidate, (_, value: unknown) => (typeof value === 'string' ? maskSecrets(value) : value));
    } catch {
      continue;
    }
  }
  return undefined;
}

/** An empty quotation occurs in any text and so proves nothing. */
function occursIn(source: string, quotation: string): boolean {
  return quotation !== '' && source.includes(quotation);
}

/** Line breaks and the style of quotation marks may differ. Words may not. */
function comparable(text: string): string {
  return oneLine(text).replace(/[‘’]/g, "'").replace(/[“”]/g, '"');
}

function excerpt(text: string): string {
  return `"${clip(oneLine(maskSecrets(text)), 80)}"`;
}
