import type { Limit } from '../conversation';

const USED_UP =
  /\b(?:usage|session|spend(?:ing)?|weekly|monthly|\d+-hour) (?:limit|cap)\b|\bhit your (?:\w+ )?limit\b|\bout of (?:\w+ )?(?:usage|credits)\b|\bquota exceeded\b/i;
const TOO_FAST = /\brate[ _]limit|\btoo many requests\b|(?:API Error|status):? \(?429\b/i;

/**
 * The limit that a client's own error report names, if any. `isLimit` is what the record's code says, which older
 * clients leave out. An overloaded or unreachable server is no limit.
 */
export function limitIn(message: string, isLimit: boolean): Limit['kind'] | undefined {
  if (USED_UP.test(message)) return 'usage';
  return isLimit || TOO_FAST.test(message) ? 'rate' : undefined;
}
