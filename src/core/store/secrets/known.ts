// Once a value is known for a secret in one place, it is one wherever it stands.
import { escapePattern } from '../../base';
import { isHarmless } from './values';

/** A credential, with the word and the sign that stood before it, such as `-a ` or `TOKEN=`. */
export interface Secret {
  lead: string;
  value: string;
}

/** A shorter value would be found inside other words. */
const SHORTEST_DISTINCT = 6;
/** A longer one is a block of text, whose lines are found again by their own look. */
const LONGEST = 400;

/** Whether a value is too odd to turn up by chance. A plain word such as `postgres` can be a password and a program. */
export function isDistinct(value: string): boolean {
  return value.length >= SHORTEST_DISTINCT && !isHarmless(value) && !value.includes('…');
}

/** Finds the distinct secrets anywhere, and the others after their lead. Undefined when there is nothing to find. */
export function patternOfKnown(secrets: readonly Secret[]): RegExp | undefined {
  const sources = secrets
    .filter(({ lead, value }) => value !== '' && value.length <= LONGEST && (isDistinct(value) || /[\w<]/.test(lead)))
    .sort((left, right) => right.value.length - left.value.length)
    .map(({ lead, value }) =>
      isDistinct(value)
        ? escapePattern(value)
        : `${escapePattern(value)}(?<=(?<![\\w-])${escapePattern(lead)}["']?${escapePattern(value)})(?![\\w-])`,
    );
  return sources.length > 0 ? new RegExp([...new Set(sources)].join('|'), 'g') : undefined;
}
