// Hooks load this, so nothing that it imports may load zod.
import { COMMAND_LINES } from './secrets/commands';
import { FORMATS } from './secrets/formats';
import type { Secret } from './secrets/known';
import { findAll, unquoted, type Finder, type Place } from './secrets/place';
import { SENTENCES } from './secrets/sentences';
import { SETTINGS } from './secrets/settings';
import { INSERTED_ROWS, TABLES } from './secrets/tables';
import { HEX_SETTINGS, KNOWN_TOKENS, RANDOM_RUNS, STRONG_PASSWORDS } from './secrets/tokens';

export const REDACTED = '[REDACTED]';

/** Raise this when masking finds more, and what is already stored is masked again. */
export const MASKING_VERSION = 2;

const FINDERS: Finder[] = [
  KNOWN_TOKENS,
  RANDOM_RUNS,
  HEX_SETTINGS,
  STRONG_PASSWORDS,
  SETTINGS,
  ...COMMAND_LINES,
  FORMATS,
  TABLES,
  INSERTED_ROWS,
  ...SENTENCES,
];

/** The shortest text that can hold a secret with what tells it, as in `pw=x`. */
const SHORTEST = 4;

/**
 * Masks credentials and leaves the rest, so that a command can still be read and reused:
 * `GOCACHE=/tmp/go-build` stays, while `API_TOKEN=abc123` loses its value.
 */
export function maskSecrets(text: string): string {
  return maskFrom(text, 0);
}

/** The masked text from an offset on. What comes before only shows what the rest is, as a name does for its value. */
export function maskFrom(text: string, offset: number): string {
  let result = '';
  let copied = offset;
  for (const [start, end] of placesOfSecrets(text)) {
    if (end <= offset) continue;
    result += text.slice(copied, start) + REDACTED;
    copied = end;
  }
  return result + text.slice(copied);
}

/** What {@link maskSecrets} would take out. */
export function secretsIn(text: string): Secret[] {
  return placesOfSecrets(text)
    .map(([start, end]) => ({
      lead: /[\w-]*\W{0,3}$/.exec(text.slice(Math.max(0, start - 60), start))?.[0] ?? '',
      value: unquoted(text.slice(start, end)),
    }))
    .filter(({ value }) => !holdsMask(value));
}

/** Whether text lacks something because it was masked. A clipped mask counts. */
export function holdsMask(text: string): boolean {
  return /\[REDACTED|\[R[EDACT]*…/.test(text);
}

/** A replacer for `JSON.stringify` that masks each string by itself, since masking the whole text could break the JSON. */
export function maskValue(key: string, value: unknown): unknown {
  if (typeof value !== 'string') return value;
  const field = `"${key}": "${value.replace(/["\\\n]/g, ' ').slice(0, 256)}"`;
  return maskSecrets(field) === `"${key}": ${REDACTED}` ? REDACTED : maskSecrets(value);
}

/** In order, with those that overlap joined. */
function placesOfSecrets(text: string): Place[] {
  if (text.length < SHORTEST) return [];
  const found = findAll(text, FINDERS);
  const places: Place[] = [];
  for (const [start, end] of found.sort((left, right) => left[0] - right[0])) {
    const last = places.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else if (end > start) places.push([start, end]);
  }
  return places.filter(([start, end]) => !REDACTED.includes(text.slice(start, end)) || end - start < 8);
}
