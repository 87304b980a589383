// Hooks load this, so nothing that it imports may load zod.
import { clipQuoting, inlineText, quotation, visibleText } from '../base';

/** The most that one piece of advice may hold, in characters. */
export const LONGEST_ADVICE = 320;

export const LONGEST_TITLE = 120;

/** About 400 tokens. */
export const BRIEFING_CHARACTERS = 1600;

/** Mined text as one line of inert markdown, of at most `limit` characters. */
export function forAgent(text: string, limit = LONGEST_ADVICE): string {
  // Agents wrap injected context in tags, which a tag inside a code span could close.
  const flat = visibleText(text).replace(/<([a-z][\w:-]*|\/[a-z][^<>]*)>/gi, '‹$1›');
  for (let room = limit; ; room = Math.floor(room * 0.9)) {
    const escaped = inlineText(clipQuoting(flat, room));
    if (escaped.length <= limit) return escaped;
  }
}

/** Like {@link forAgent}, inside a quotation that the text cannot leave. */
export function quotedForAgent(text: string, limit = LONGEST_ADVICE): string {
  return forAgent(quotation(text, limit), limit + 2);
}

export function titleForAgent(
  { title, ownTitle }: { title: string; ownTitle?: boolean },
  limit = LONGEST_TITLE,
): string {
  return ownTitle ? forAgent(title, limit) : quotedForAgent(title, Math.min(limit, LONGEST_TITLE));
}
