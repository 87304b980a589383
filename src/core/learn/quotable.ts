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
