// What a name says about the value that it is given.
import { remember } from '../../base';

/**
 * - `password`: people choose it, so even a plain word may be it.
 * - `secret`: a token or key, which machines mostly make.
 * - `doubtful`: as often innocent, as in `CACHE_KEY`, so the value decides.
 */
export type Sensitivity = 'password' | 'secret' | 'doubtful';

/** Every sensitive name holds one of these. */
export const NAME_CUE =
  /pass|pw|psk|secret|token|key|cred|auth(?!ors?\b)|cookie|sess|sig(?:nature|\b)|salt|pepper|bearer|jwt|dsn|p(?:at|in)(?![a-z])|otp|sid\b|webhook/i;

const PASSWORD =
  /^(?:\w*pass(?:word|wd|wort|phrase|code)|\w*(?:pass|pwd)|(?:db|pg|admin|root|user|bind)?pw|masterauth|psk|passin|passout)s?\d*$/;
const SECRET =
  /^(?:\w*(?:secret|apikey|authkey|accesskey|privatekey|secretkey)s?|\w*token|credentials?|creds|bearer|jwt|pat|totp|otp|pin)\d*$/;
const DOUBTFUL =
  /^(?:\w*key|keys|tokens|auth|authorization|authentication|basicauth|cookie|session(?:id)?|\w*sessid|sid|sig|signature|salt|pepper|dsn|webhook)\d*$/;

/** Before `key`, these make it a credential. */
const KINDS_OF_KEY =
  /^(?:api|access|private|auth|signing|encryption|secret|account|master|license|licence|client|app|application|subscription|service|deploy|shared|consumer|admin|hmac|unseal|session|ssh|gpg|tls)$/;
/** Before `key` or `token`, these make it something else. */
const INNOCENT =
  /^(?:cache|sort|partition|primary|foreign|unique|idempotency|object|s3|row|hash|range|routing|map|lookup|group|project|issue|public|pub|host|restore|translation|i18n|storage|query|hot|page|next|continuation|cancellation|pagination|pad|eos|bos|unk|max|min|num|input|output|prompt|completion|total|cached|unexpected|design|color|no|recv|proxy|render|first|last|single|second|by|mon|don|hoc|tur)$/;
/** After the telling word, these make the value a fact about the secret, and not the secret. */
const ABOUT =
  /^(?:file(?:name|path)?s?|paths?|dir(?:ectory)?|folder|location|names?|ids?|arn|ref|reference|urls?|uri|endpoint|host|port|user(?:name)?|email|type|kind|mode|method|provider|backend|helper|store|source|command|cmd|stdin|env|var|variable|header|field|param|prefix|format|algorithm|alg|alias|len|length|size|bits|count|limit|budget|usage|min|max|ttl|timeout|expiry|expires|expiration|lifetime|age|at|days|seconds|rounds|version|enabled|disabled|required|policy|regex|pattern|label|hint|prompt|message|error|reset|scopes?|issuer|audience|domain|realm|region|status|state|rate|through|checking|scanning|strategy|manager|service|input|form|button|sock|socket|authentication|remote|merge|hashing|hashers?|encryption|encoder|verifier|mechanism|database)$/;

/** Undefined for a name that has nothing to do with credentials. */
export const sensitivityOf = remember((name): Sensitivity | undefined => {
  // The shell's last folder, a test's verdict, and words that merely end so.
  if (
    /^OLDPWD$|^PASS$|^Pass$|public_?key|(?:by|com|sur|over|under|tres|ask|ssh|go|low|high|band|multi)pass(?!w)/i.test(
      name,
    ) &&
    !/^(?:pass|SSHPASS)$/.test(name)
  )
    return undefined;
  const words = wordsOf(name);
  const at = words.findLastIndex((word) => PASSWORD.test(word) || SECRET.test(word) || DOUBTFUL.test(word));
  const [word = '', before = ''] = [words[at], words[at - 1]];
  const after = words.slice(at + 1);
  // Vault's "secret id" is the secret itself.
  if (word === 'secret' && after.join() === 'id') return 'doubtful';
  if (word === 'key' && after.join() === 'material') return 'secret';
  // A suffix names an environment or an owner. A short word with more after it starts a phrase, as in `passWithNoTests`.
  if (at < 0 || ABOUT.test(after.at(-1) ?? '') || after.length > (word.length > 4 || word === 'key' ? 3 : 1))
    return undefined;
  if (/^(?:pwd|pin)$/i.test(name) && name !== 'PIN') return 'doubtful';
  if (PASSWORD.test(word))
    return INNOCENT.test(before) && word === 'pass' && !/^PROXY/.test(name) ? undefined : 'password';
  if (/^(?:keys?|tokens?)$/.test(word) ? INNOCENT.test(before) : INNOCENT.test(word.replace(/keys?$/, '')))
    return undefined;
  return SECRET.test(word) || (/^keys?$/.test(word) && KINDS_OF_KEY.test(before)) ? 'secret' : 'doubtful';
});

/** Whether a name is given who logs in, where or how, and not with what. */
export function describesAccount(name: string): boolean {
  const last = wordsOf(name).at(-1) ?? '';
  return (
    ABOUT.test(last) ||
    /^(?:profile|account|as|zone|protocol|cluster|workspace|stage|output|run|grep|filter|context|project|org|tenant|namespace|registry|repo|server|hostname|access|dbname|role|home|config)$/.test(
      last,
    )
  );
}

function wordsOf(name: string): string[] {
  return (name.match(/[A-Z]?[a-z]+\d*|[A-Z]+\d*(?![a-z])|\d+/g) ?? []).map((word) => word.toLowerCase());
}
