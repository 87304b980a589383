// Hooks load this, so nothing that it imports may load zod.
import { clip, oneLine } from './format';
import { inlineCode, splitSpans } from '../markdown/inline';

/** Every double quotation mark but the plain one, with the characters that are drawn like them. */
const MARKS = /[“”„‟«»″‶〃〝-〟＂❝❞⹂ʺ˝ˮ「-』🙶-🙸]/gu;
/** Plain marks that could pass for the closing one, unless they are a pair around one word. */
const CLOSERS = /((?<![^\s(=:])"[^\s"`]+")|["`]|['‘’]{2,}/g;

/**
 * Somebody else's words between quotation marks that nothing in them can close, with at most `limit` characters
 * inside. Code spans stay as they are, so that a command keeps its own quotes.
 */
export function quotation(words: string, limit: number): string {
  const flat = visibleText(words).replace(MARKS, "'");
  const spans = splitSpans(clip(flat, limit));
  // A lone backtick could open a code span that swallows the closing mark, and a backslash could escape it.
  const inner = spans.map(({ code, text }) =>
    code ? inlineCode(text) : text.replace(CLOSERS, (_, name?: string) => name ?? "'"),
  );
  return `“${inner.join('').replace(/\\+$/, '')}”`;
}

/** One line, without the characters that hide text from a reader or reorder it. */
export function visibleText(text: string): string {
  return oneLine(text.replace(/\p{Cf}/gu, ''));
}

/** Clips text that holds quotations, and closes the one that the cut falls in. */
export function clipQuoting(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const clipped = clip(text, limit - 1);
  return clipped.lastIndexOf('“') > clipped.lastIndexOf('”') ? `${clipped}”` : clip(text, limit);
}
