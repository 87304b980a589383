// Hooks load this, so nothing that it imports may load zod.
import { clip, oneLine } from '../text/format';
import { inlineText } from '../text/markdown';

/** The most that one piece of advice may hold, in characters. */
export const LONGEST_ADVICE = 320;

/** About 400 tokens. */
export const BRIEFING_CHARACTERS = 1600;

/** Mined text as one line of inert markdown, of at most `limit` characters. */
export function forAgent(text: string, limit = LONGEST_ADVICE): string {
  // Agents wrap injected context in tags, which a tag inside a code span could close. Invisible characters hide text.
  const flat = oneLine(text.replace(/\p{Cf}/gu, '')).replace(/<(\/?[a-z][\w:-]*)>/gi, '‹$1›');
  for (let room = limit; ; room = Math.floor(room * 0.9)) {
    const escaped = inlineText(clip(flat, room));
    if (escaped.length <= limit) return escaped;
  }
}
