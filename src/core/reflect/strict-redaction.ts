import { basename } from 'node:path';
import { Script } from 'node:vm';
import { ForgeError, escapePattern, fromHome } from '../base';
import { REDACTED, maskSecrets } from '../store';

/** The folders whose paths would give away the machine or its user. */
export interface Place {
  root: string;
  userHome: string;
}

/** Far longer than a sound pattern needs for a few short fields. */
const PATTERN_TIMEOUT_MS = 1000;

/** Stricter than the rest of the store: every assignment loses its value, whatever its name. */
const SECRETS = [
  /(?<=(?:key|token|secret|api)[\w-]{0,20}[\s"':=]{0,6})(?<![\w-])[\w-]{20,}/gi,
  /(?<=key|token|secret|api)[\w-]{20,}/gi,
  /\b[a-z][a-z\d+.-]{0,30}:\/\/[^\s/@]{1,512}@\S*/gi,
  /\b[A-Za-z_]\w{0,100}=(?:"[^"]*"|'[^']*'|\S+)/g,
  /\bbearer\s+\S+/gi,
  /(?<![\w-])[\w-]{10,}\.[\w-]{10,}\.[\w-]{10,}/g,
];

// A script can be stopped in the middle of a match, which a plain call cannot. The patterns are passed as data.
const APPLY = new Script('texts.map((text) => text.replace(new RegExp(source, "g"), (found) => found && mask))');

/** Redacts the fields of a trajectory. Throws when one of the user's patterns is broken or too slow, so nothing is written. */
export function redactStrictly(texts: readonly string[], patterns: readonly string[], project: Place): string[] {
  let redacted = texts.map((text) =>
    SECRETS.reduce((result, secret) => result.replace(secret, REDACTED), maskSecrets(normalisePaths(text, project))),
  );
  for (const [index, source] of patterns.entries()) {
    try {
      const context = { texts: redacted, source, mask: REDACTED };
      redacted = [...(APPLY.runInNewContext(context, { timeout: PATTERN_TIMEOUT_MS }) as string[])];
    } catch (error) {
      // The pattern itself may spell out the secret, so it is named by its number.
      const timedOut = /timed out/.test(String(error));
      const fault = timedOut ? 'takes too long to match' : 'is not a valid regular expression';
      throw new ForgeError('redaction_failed', `pattern ${index + 1} of "additional_redact_patterns" ${fault}`);
    }
  }
  return redacted;
}

function normalisePaths(text: string, { root, userHome }: Place): string {
  const literal = (path: string): string => path.split(/[\\/]/).map(escapePattern).join('[\\\\/]');
  const user = basename(userHome);
  const relative = fromHome(
    text
      .replace(new RegExp(`${literal(root)}(?:[\\\\/]|(?![\\w.-]))`, 'gi'), (found) =>
        /[\\/]$/.test(found) ? '' : '.',
      )
      .replace(new RegExp(`${literal(userHome)}(?![\\w.-])`, 'gi'), '~'),
    { alone: true },
  );
  return user
    ? relative.replace(
        new RegExp(`(?<=[\\\\/])${literal(user)}(?![\\w.-])|(?<![\\w.-])${literal(user)}(?=[\\\\/@])`, 'gi'),
        '[user]',
      )
    : relative;
}
