export const REDACTED = '[REDACTED]';

const SECRET_WORD = String.raw`(?:secret|token|passw(?:or)?d|passphrase|credentials?|(?:api|access|private|auth|signing|encryption|secret|account)[_-]?key|secret_key_base|[_-]pass|[_-]pwd|(?<=[A-Z]_)KEY)`;
const VALUE = String.raw`(?:"[^"\n]{1,4096}"|'[^'\n]{1,4096}'|[^\s"'\x60,;&|)}\]]{1,4096})`;

/** Credentials that their shape gives away, wherever they stand. */
const SHAPES = new RegExp(
  [
    String.raw`-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----[\s\S]*?(?:-----END [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----|$)`,
    String.raw`\b(?:gh[pousr]_|github_pat_|glpat-|npm_|hf_|pypi-AgE|dop_v1_|shpat_|whsec_)(?=[\w-]{0,60}[A-Z0-9])[\w-]{20,}`,
    String.raw`\b(?:sk-(?=[\w-]{0,80}[A-Z0-9])[\w-]{20,}|[sr]k_(?:live|test)_\w{16,}|xox[abeprs]-[\w-]{10,}|AIza[\w-]{30,}|ya29\.[\w-]{20,})`,
    String.raw`\b(?:AKIA|ASIA)[A-Z0-9]{16}\b`,
    String.raw`\bSG\.[\w-]{16,}\.[\w-]{16,}`,
    String.raw`(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*`,
    String.raw`hooks\.slack\.com/services/[\w/]{20,}`,
  ].join('|'),
  'g',
);

/** Credentials that their place gives away. The first group is kept and the second is the value. */
const PLACES = [
  /(:\/\/[^\s/:@]{0,256}:)([^\s/]{1,512})(?=@)/g,
  /(\bauthorization["']?[ \t]*[:=][ \t]*["']?(?:(?:bearer|basic|token)[ \t]+)?)((?!bearer|basic|token)[\w.~+/=-]{8,})/gi,
  /(\bbearer[ \t]+)((?=[a-z]{0,60}[\d._-])[\w.~+/=-]{12,})/gi,
  /(\bcurl\b[^\n]{0,200}? (?:-u|--user) ["']?[^\s:]{1,256}:)([^\s"']{1,512})/g,
  /(\bmysql\w{0,8} [^\n]{0,200}?(?<= )-p)([^\s]{1,512})/g,
  /(\b(?:password|passphrase|token|secret|api key) is )((?=\S{0,60}\d)[^\s`'"]{6,512})/gi,
  new RegExp(String.raw`(--[\w-]{0,40}(?:secret|token|password|api-?key) +)((?!-)${VALUE})`, 'gi'),
];
const ASSIGNMENT = new RegExp(
  String.raw`(${SECRET_WORD}(?:\\?["'])?[ \t]{0,4}(?::=|=>?|:)[ \t]{0,4}\\?)(${VALUE})`,
  'gi',
);

/** Most text has none of these, and one search for them is much cheaper than all the patterns. */
const HINT = /secret|token|pass|pwd|credential|key|bearer|authorization|:\/\/|curl|mysql/i;

/**
 * Masks credentials and leaves the rest, so that a command can still be read and reused:
 * `GOCACHE=/tmp/go-build` stays, while `API_TOKEN=abc123` loses its value.
 */
export function maskSecrets(text: string): string {
  const masked = text.replace(SHAPES, REDACTED);
  if (!HINT.test(masked)) return masked;
  const secrets = [
    ...PLACES.flatMap((place) => valuesAt(place, masked)),
    ...valuesAt(ASSIGNMENT, masked, looksAssigned),
  ];
  let result = '';
  let copied = 0;
  for (const [start, end] of secrets.sort((left, right) => left[0] - right[0])) {
    if (start >= copied) result += masked.slice(copied, start) + REDACTED;
    copied = Math.max(copied, end);
  }
  return result + masked.slice(copied);
}

function valuesAt(
  place: RegExp,
  text: string,
  accept?: (lead: string, value: string) => boolean,
): [start: number, end: number][] {
  const ranges: [number, number][] = [];
  place.lastIndex = 0;
  for (let match = place.exec(text); match; match = place.exec(text)) {
    const [, lead = '', value = ''] = match;
    // The search goes on inside the value, which can be the name of the next secret.
    const start = (place.lastIndex = match.index + lead.length);
    if (!isReference(value) && (accept?.(lead, value) ?? true)) ranges.push([start, start + value.length]);
  }
  return ranges;
}

/** A variable, a placeholder or an earlier mask names a secret without being one. */
function isReference(value: string): boolean {
  return /^["']?(?:\$[A-Za-z_({]|[<{]|%\w+%|\[REDACTED|\*{3})/.test(value);
}

/** Tells `password: hunter2` from prose and code, such as "unexpected token: else" or `token = read()`. */
function looksAssigned(lead: string, value: string): boolean {
  if (/^["']?(?:true|false|null|nil|none|undefined|string|[=:].*|[^\p{L}\p{N}]*)["']?$/iu.test(value)) return false;
  if (/^KEY/i.test(lead) && !lead.startsWith('KEY')) return false;
  if (/\S=\\?$/.test(lead)) return true;
  if (value.includes('(') && !/^["']/.test(value)) return false;
  if (/^token/.test(lead)) return value.length >= 8 && /\d/.test(value);
  return /^["']/.test(value) || /\d/.test(value) || /^[_-]?pass|^[A-Z_]{3}/.test(lead);
}

/** A replacer for `JSON.stringify` that masks each string by itself, since masking the whole text could break the JSON. */
export function maskValue(key: string, value: unknown): unknown {
  if (typeof value !== 'string') return value;
  const field = `"${key}": "${value.replace(/["\n]/g, ' ').slice(0, 256)}"`;
  return maskSecrets(field) === `"${key}": ${REDACTED}` ? REDACTED : maskSecrets(value);
}
