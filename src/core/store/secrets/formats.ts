// Credentials that have a fixed place in an address, a header, a file's format or a query.
import { QUOTED, behind, patternOf, placesOf, unquoted, type Finder } from './place';
import { isHarmless, isReference, looksChosen, looksRandom } from './values';

const isGiven = (value: string): boolean => !isReference(value) && unquoted(value) !== '';
const isOdd = (value: string): boolean => isGiven(value) && (looksChosen(unquoted(value)) || looksRandom(value));
const LITERAL = String.raw`(?<value>${QUOTED})`;
/** The rest of a header, which a quote ends only where the header's own argument does. */
const HEADER_END = String.raw`(?:[^\n"'\x60\\]|(?<==)\\?"[^"\n]*"){1,4096}`;

function format(cue: RegExp, source: string, accept = isGiven, flags = 'i'): Finder {
  const pattern = patternOf(source, flags);
  return { cue, find: (text) => placesOf(text, pattern, accept) };
}

const KINDS: Finder[] = [
  // An address with a password, one whose user is a token, and one with a token in its query.
  format(
    /@/,
    String.raw`://[^\s/:"']{0,256}:(?!\d{2,5}[/?])(?<value>[^\s/]{1,512}|[^\s@]{1,80})(?=@[\w[$\x7b/])`,
    (value) => isGiven(value) && value !== 'x-oauth-basic',
  ),
  format(/@/, String.raw`://(?<value>[^\s/:@"']{8,512})(?::[\w-]{0,20})?@`, (user) =>
    isOdd(user) ? user.length >= 12 : /^[a-z-]{15,}$/.test(user),
  ),
  format(
    /@/,
    String.raw`(?<![\w/.+-])[\w.+-]{1,60}@[\w-]{1,60}(?:\.[a-z]{2,20}){1,3}:(?<value>[^\s"'/]{6,80})(?![^\s"'])`,
    (value) => looksChosen(value),
  ),
  format(/@tcp\(|@unix\(/, String.raw`\b\w{1,40}:(?<value>[^\s"']{1,256})@(?:tcp|unix)\(`),
  format(/jdbc:oracle/, String.raw`jdbc:oracle:\w+:\w+/(?<value>\S{1,256})@`),
  format(/&p=/, String.raw`[?&]u(?:ser)?=[^\s&]+&p=(?<value>[^\s&"']+)`),
  format(/ftp /, String.raw`\bftp [^\n]{1,200}\n\s*user \S+ (?<value>\S+)`, isGiven, ''),
  format(/\.login=/, String.raw`\.login=(?<value>[\w-]{20,})`, isOdd),
  format(/webhooks/, String.raw`/api/webhooks/\d{1,24}/(?<value>[\w-]{20,})`),
  format(/[?&]code=/, String.raw`[?&]code=(?<value>[^\s&"']{12,512})`, isOdd),

  // Whatever the scheme, all that follows it is the credential.
  format(
    /authorization/i,
    String.raw`\b(?:proxy-|http_|x-)?authorization(?:\\?["'])?\]?[ \t]*(?::|(?<=["']),|=>?)[ \t]*(?:f?\\?["'\x60])?(?:[a-z][\w-]{1,24}[ \t]+(?=\S))?(?<value>[^\s"'\x60\\=]{1,4096}(?:=${HEADER_END}|=)?)`,
    (value) =>
      isGiven(value) && value.length >= 6 && !/^[a-z]{1,9}[.,;:)]?$|[([]|^[a-z]+(?:\.[a-z]+)+\W*$/i.test(value),
  ),
  format(/bearer/i, String.raw`\bbearer[ \t]+(?<value>[\w.~+/=|-]{12,4096})`, isOdd),
  format(
    /cookie|\s-b\s/i,
    String.raw`(?:\bcookie(?:\\?["'])?[ \t]*[:=][ \t]*|(?:--cookie|\bcurl\b[^\n]{0,300}? -b)[ =])(?:\\?["'])?(?<value>[\w.%-]{1,80}=[^\s;"']*(?:; ?[\w.%-]{1,80}=[^\s;"']*){0,30})`,
    (jar) => jar.split(/; ?/).some((pair) => isCookieSecret(pair.slice(pair.indexOf('=') + 1))),
  ),
  format(/\t(?:TRUE|FALSE)\t/, String.raw`\t(?:TRUE|FALSE)\t\d+\t\S+\t(?<value>\S+)`),

  // .netrc, .pgpass, and Redis's own commands.
  format(
    /\b(?:machine|login) /,
    String.raw`\b(?:machine[ \t]+\S+\.\S+|(?:machine[ \t]+\S+|default)\s+login[ \t]+\S+)\s+password[ \t]+(?<value>${QUOTED}|[^\s"']+)`,
    isGiven,
    '',
  ),
  format(
    /:[\d*]+:/,
    String.raw`(?<=^|[\s"'])(?:[a-z*][\w.*-]*|[\d.]{7,15}):(?:\d{4,5}|\*):[a-z_*][\w*-]*:[a-z_*][\w.*@-]*:(?<value>[^\s"']+)`,
    isGiven,
    'im',
  ),
  format(
    /AUTH |SETUSER/,
    String.raw`(?:(?:^|> )AUTH (?:\S+ )?|\bSETUSER [^\n]{1,80}? \\?["']?>)(?<value>[^\s"']+)`,
    (value) => isGiven(value) && !/^[A-Z]+$/.test(value),
    'm',
  ),

  // The answer to a prompt in an `expect` script.
  format(
    /assword/,
    String.raw`assword:?\s?\\?["']\W{0,20}send(?:line)?[ (](?:-- )?\\?["'](?<value>[^"'\n]{1,256}?)(?:\\+[rn])?\\?["']`,
  ),

  // SQL, and the constructors that take a user and a password.
  format(
    /identified|password/i,
    String.raw`\b(?:identified(?: with \w+)? by(?: password)?|(?:user|role|with|encrypted|login)\b[^\n;]{0,60}? password|password for \S+ ?=|password\()[ \t]*N?${LITERAL}`,
  ),
  format(/crypt\(|hash|cookieP/i, String.raw`(?:\bcrypt|bcrypt\.\w+|hashpw|password_hash|cookieParser)\(b?${LITERAL}`),
  format(/IDENTIFIED BY/, String.raw`IDENTIFIED BY (?<value>[^\s"';]+)`, isGiven, ''),
  format(
    /auth|credential|login|getConnection|user\(/i,
    String.raw`(?:auth(?:entication)?|credentials?|login|getConnection|create_(?:super)?user)(?: ?= ?)?\((?:(?:${QUOTED}|\w+), ?){1,2}${LITERAL}\)`,
    (value) => isGiven(value) && unquoted(value).length >= 6,
  ),
  format(
    /jwt\.|hmac/i,
    String.raw`(?:jwt\.(?:sign|verify|encode|decode)\((?:\{[^}]{0,200}\}|[\w.]{1,40})|createHmac\((?:${QUOTED})), ?${LITERAL}`,
  ),
];

export const FORMATS = behind(
  /@|jdbc:|webhooks|code=|ftp |user\(|&p=|crypt\(|hash(?:pw)?\(|auth|bearer|cookie| -b |\t(?:true|false)\t|machine |login|:[\d*]+:[a-z_*]|setuser|identified|password|credential|getconnection|jwt\.|hmac/i,
  KINDS,
);

function isCookieSecret(value: string): boolean {
  return isGiven(value) && (value.length >= 10 || !isHarmless(value));
}
