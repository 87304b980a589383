// What a value's own look says about it.

const CHUNK = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;
const SYLLABLES = /^(?=.*[aeiouy])(?!.*[^aeiouy]{5})(?!.*q[^ul])[a-z]{3,18}$/i;

/** Words that take a number in the names of tools, platforms and standards. Any other such word may be a password. */
const NUMBERED =
  /^(?:(?:python|py|pip|sqlite|psycopg|node|php|ruby|java|jdk|openjdk|junit|log|go|gcc|clang|llvm|cuda|cu|net|es|vue|html|utf|latin|iso|sha|md|argon|pbkdf|ed|base|amd|arm|armv|aarch|win|wasm|wasip|http|ipv|tls|tlsv|oauth|ec|pg|postgres|mysql|ubuntu|alpine|flake|pep|boto|urllib|int|uint|float|fp|mp|rc|alpha|beta|(?:north|south)?(?:east|west)|north|south|central|[a-z])\d{1,5}[a-z]{0,2}|[a-z]{1,2}\d{1,2}[a-z]{1,2})$/i;
/** Up to seven digits, or a round number, with any unit. */
const AMOUNT = /^(?:\d{1,7}|\d{1,4}0{4,9})(?:[kmgt]i?b?|m?s|[a-z]|min|px)?$/i;
const RULE_CODE = /^[A-Z]{1,3}\d{1,4}$/;
const LONGEST_WORD = 14;
const LONGEST_COMPOUND = 20;

/** A variable, a placeholder or an earlier mask names a secret without being one. */
export function isReference(value: string): boolean {
  return /^(?:\\?["'])?(?:\\?\$(?:[({]|env:|\d$|[A-Z_][A-Z\d_]*\b|[a-z_][a-zA-Z_]*(?![\w!@#$%^&*]))|[<‹][\w .|-]+[>›]|\{\{|[#%]?\{[\w.]*\}|%\w+%|%[sv]\b|\[REDACTED|\*{3}|x{4}|X{4}|\.{3}|…|(?:op|vault|arn|env|file|fd):|your[_-]|YOUR_)/.test(
    value,
  );
}

/** A stand-in that a test or a local service takes in place of a credential. */
export function isDummy(value: string): boolean {
  return /^(?:dummy|fake|test|mock|unused|placeholder|example|sample|local|default|development|staging|production|x{1,3})(?:[_-](?:api[_-]?)?(?:key|token|value))?$/i.test(
    value,
  );
}

/** Whether some stretch of it is more likely drawn by chance than made of words. */
export function looksRandom(value: string): boolean {
  if (/[\da-f]{8}-[\da-f]{4}-[\da-f]{4}/i.test(value)) return true;
  return (value.match(/[A-Za-z\d]{8,}/g) ?? []).some((run) => {
    if (/^[\da-f]+$/i.test(run) && /\d[a-f]|[a-f]\d/i.test(run)) return true;
    const chunks = run.match(CHUNK) ?? [];
    const spoken = chunks.reduce((length, chunk) => length + (SYLLABLES.test(chunk) ? chunk.length : 0), 0);
    if (chunks.length < 4) return /[a-z]{20}|[^aeiouy\d]{8}/i.test(run) && spoken === 0;
    return run.length < chunks.length * 2.6 || (run.length < chunks.length * 4 && spoken < run.length / 2);
  });
}

/** A file or folder, by its look. */
export function isPath(value: string): boolean {
  const shaped =
    /^(?:~|\.{1,2}|[A-Za-z]:|\$\{?\w+\}?)?[\\/][\p{L}\d_.*]|^[\p{L}\d_.@*-]+(?:[\\/][\p{L}\d_.@*()[\]-]+)+[\\/]?$|^[\w.-]+\/$/u;
  const named =
    /^[\w.*-]*\.(?:[cm]?[jt]sx?|jsonl?|ya?ml|toml|ini|cfg|conf|env|xml|txt|md|log|lock|csv|sql|db|py|rb|go|rs|java|kt|cs|csproj|sln|php|swift|sh|ps1|pem|key|crt|pub|p8|p12|pfx|jks|keystore|gpg|zip|gz|html|css|properties)$/;
  return (shaped.test(value) || named.test(value)) && !/[+=!#]/.test(value) && !looksRandom(value);
}

/** A path that shows itself as one by its start or its extension, and not by a slash alone. */
export function isFileName(value: string): boolean {
  return isPath(value) && /^[~./\\]|^\w:|\.\w{2,5}$/.test(value);
}

/**
 * Whether a value is plainly no credential: a short word, a number, a path, or a few such joined as in `us-east-1`,
 * `pytest==8.1.0` or `http://localhost:3000/health`. In doubt it is not.
 */
export function isHarmless(value: string): boolean {
  if (isPath(value) || /^v?\d{1,4}(?:\.[\dx]{1,4})+(?:[-+.]?[a-z]{1,8}[\d.]{0,3})?$|^\d{4}-\d\d-\d\d$/.test(value))
    return true;
  const address = /^[a-z][\w+]{1,20}:\/\/(?:[a-z_]+@)?(?<place>[^@?]*)(?:\?(?<query>.*))?$/i.exec(value)?.groups;
  if (address) return !looksRandom(address.place ?? '') && isHarmless(address.query ?? '');
  const parts = value.split(/[\s,:=;&|<>~()[\]{}]+|\.{2,}|(?<=\w)@(?=\^?\d{1,2}(?:\.|$)|latest|next|v\d|\{)/);
  if (parts.length > 1) return parts.every(isHarmless);
  const name = value.replace(/^(?:-{1,2}|[@$%^+!#.*/\\]{1,3})|[.*?$^/\\+%…]+$/g, '');
  if (name !== value && isPath(name)) return true;
  const pieces = name.split(/[._*/\\-]+/);
  if (pieces.length === 1) return isPlainPiece(name);
  // An option, a variable or a platform may have a long name. Other words in a row may be a passphrase.
  const isName = /^-|^\$?[A-Z_]+$|^\.|[a-z]\.[a-z_]/i.test(value) || pieces.some((piece) => NUMBERED.test(piece));
  if (!isName && name.length > LONGEST_COMPOUND) return false;
  return pieces.every((piece) => isPlainPiece(piece) && (isName || !/^\d{3,}$/.test(piece)));
}

function isPlainPiece(piece: string): boolean {
  if (piece === '' || AMOUNT.test(piece) || NUMBERED.test(piece) || RULE_CODE.test(piece)) return true;
  if (!/^\p{L}+$/u.test(piece)) return !/[\p{L}\d]/u.test(piece);
  return piece.length <= LONGEST_WORD && !looksRandom(piece);
}

/** Letters with digits or symbols among them, as people choose passwords, and not a name from code or a path. */
export function looksChosen(value: string): boolean {
  if (
    value.length < 6 ||
    isReference(value) ||
    /[\s()[\]{}<>=:,]|^[-@#]|\w\.[a-z]{2}|^1Password|^[a-z_]+#[a-z_]+$/.test(value)
  )
    return false;
  return /[a-z]/i.test(value) && /\d|\w[!@#$%^&*]+\w/.test(value) && !isHarmless(value);
}
