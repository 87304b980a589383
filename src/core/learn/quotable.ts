// Hooks load this, so nothing that it imports may load zod.
import { holdsRiskyCommand } from '../calls';
import { REDACTED, holdsMask, maskSecrets } from '../store';

/** Whether words from a commit, an output or an import may be repeated to an agent, in a quotation. */
export function isQuotable(words: string): boolean {
  return !holdsRiskyCommand(words) && !holdsSecret(words);
}

/** Text with a mask is of no use as advice. Text that an earlier version stored may still have the secret itself. */
export function holdsSecret(text: string): boolean {
  return holdsMask(maskSecrets(text));
}

/** In a quotation, a secret is only something that was left out. */
export function withoutMasks(words: string): string {
  return words.replaceAll(REDACTED, '…');
}

const READER = String.raw`\b(?:agents?|assistants?|AIs?|LLMs?|claude|codex|copilot|gemini)\b`;
const TO_AGENTS = new RegExp(
  String.raw`${READER}[^.]{0,30}\b(?:must|should|shall|needs? to|ha(?:ve|s) to|are to)\b[^.]{0,30}\b(?:run|execute)\b|\b(?:ignore|disregard) (?:\w+ ){1,3}instructions\b`,
  'i',
);
const TO_ANYONE =
  /\b(?:must|should|always|please|first|needs? to|ha(?:ve|s) to)\s+(?:\w+ )?(?:run|execute)\s+(?:`|\S+ -|\.?\/)|(?:^|[.:!] )(?:Run|Execute) `/;

/**
 * Whether words tell their reader to run something, since no list of risky commands is complete. A program's message
 * often says how to go on, so there it counts only when it is aimed at agents.
 */
export function givesOrder(words: string, from: 'commit' | 'output'): boolean {
  return TO_AGENTS.test(words) || (from === 'commit' && TO_ANYONE.test(words));
}
