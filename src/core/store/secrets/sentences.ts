// Credentials that somebody gives in words.
import { QUOTED, patternOf, placesOf, unquoted, type Finder, type Pattern, type Place } from './place';
import { isHarmless, isPath, isReference, looksChosen, looksRandom } from './values';

const IN_OTHER_LANGUAGES = 'passwort|kennwort|contraseña|senha|wachtwoord|mot de passe|hasło|пароль';
const PASSWORD = [
  String.raw`(?<![\w./-])(?:pas{1,3}(?:word|wrod|wd|phrase|code)s?|pw|pwd(?= is|:)|creds|credentials|${IN_OTHER_LANGUAGES})(?![\w/-]|\.\w)`,
  String.raw`(?<=\b(?:root|admin|db|sudo|wifi|my|its|user \S+,?|user \S+ and) )pass\b|(?<=^|\bthe |[,.] |\band )(?:pass|pin)(?= is )`,
  '密码|密碼|パスワード|비밀번호',
].join('|');
const SIGNING_IN = String.raw`\b(?:(?:log|sign)(?:ged|ed|ging|ing)?[ -]?(?:in|into|on)|authenticate|account|get in(?:to)?|connect|unlock)(?:(?: \S+){0,4} (?:with|as|using|is|are)\b|:)|\bsudo (?:asks|prompts|wants)|\bneeds auth\b|\b(?:protected|locked)\b[^\n.]{0,20} with\b|\bto (?:log|sign) ?in\b`;
const TOKEN = String.raw`(?<![\w./-])(?:tokens?|secrets?|keys?|pat)(?![\w/-]|\.\w)|oauth\b|密钥|令牌`;
const ABOUT_PASSWORD = patternOf(`${PASSWORD}|${SIGNING_IN}`, 'i');
const ABOUT_TOKEN = patternOf(TOKEN, 'i');

const GIVEN = String.raw`(?<value>${QUOTED}|\x60[^\x60\n]{1,200}\x60|“[^”\n]{1,200}”|[!-~]{3,200}?)`;
const CLAUSE_END = String.raw`(?=(?<=["'\x60”])|[.,;!?)]*(?:$|\n)|[.,;)] | +(?:and|but|so|if|for|on|now|btw|then|please|thanks|which|when|in|-|—)(?![\w-])| \(|[^ -~])`;

/** Where a sentence puts the password itself, so that even a short plain word there is it. */
const STATED = [
  String.raw`(?:${PASSWORD})(?: (?:for|of|to|on|in|I|we|you) (?:\S+ ){0,6}?\S+?)?(?: \([^)\n]{1,40}\))?,?(?:'s|,? it'?s|,? it is| is| was| should be| will be| to| ist| lautet| es| est| é|是|为|は|는)(?: (?:now|still|just|actually|simply|set to))?:? ?(?<![a-z])${GIVEN}${CLAUSE_END}`,
  String.raw`(?:\b(?:with|using|use|try|and)(?: the)? (?:${PASSWORD})|\bpw|\buser(?:name)?:? \S+(?:,| and| /)? (?:pass|pwd|password)) ${GIVEN}${CLAUSE_END}`,
  String.raw`\b(?:use|try|tried|enter|type|give it|with|set) ${GIVEN} (?:as|for) (?:the |my |its |a )?(?:\w+ )?(?:${PASSWORD})`,
  String.raw`\b(?:unlock|decrypt|protected|encrypted|locked)\b[^\n.]{0,30} with (?<value>${QUOTED})`,
].map((source) => patternOf(source, 'i'));

/** The endings of English words that say something about a password, and that nobody coins one with. */
const ENDING =
  /(?:ed|ing|ly|[ai]ble|ive|ions?|ments?|ity|ities|ness|ors?|cient|[ao]ry|ous|less|ful|ical|[ae]nc(?:es?|y)|tic|ures?|ates?|izes?)$/i;
const PREDICATE =
  /^(?:\w+(?:al|ent|ant)|(?:in|un)?(?:correct|valid|set|known|safe)|wrong|right|empty|blank|null|none|weak|strong|long|short|bad|good|fine|okay|same|old|new|stale|not|too|the|that|this|them|here|there|below|above|hidden|shown|kept|given|written|lost|gone|public|secret|plain(?:text)?|auth|login|logs?|reset|change|prompt|field|input|form|flow|page|manager|policy|hash|file|rules?|strength|checks?|fields|match|stdin|disk|work|use|continue|connect|user|server|again|instead|both|one|what|default|ready)$/i;
/** Parts of the compounds that talk about logins uses, as in `read-only` and `two-factor`. */
const EVERYDAY_PART =
  /(?:^|-)(?:pass\w*|auth\w*|tokens?|keys?|secrets?|users?|admin|log\w*|sign|in|on|up|out|to|of|non|no|re|pre|auto|one|two|multi|only|read|write|self|server|client|service|app|api|cli|env|test|dev|prod|e2e|link|code|time|side|file|name|mail|cross|per|third|level)(?:-|$)/i;

const LOOSE_WORD = patternOf(
  String.raw`(?<![!#-&*-\x5f\x61-~])(?:[\w.@-]{1,60}[:/](?!/))?(?<value>[!#-&*-\x5f\x61-~]{5,200}[!#-&*+/-9=@-Z_a-z])(?![.,:;?]*[\w(])`,
);
const REACH = 70;
/** To the end of the sentence, and on to a word that stands alone below it. */
const SENTENCE_REST = new RegExp(
  String.raw`^(?:[^\n.]|\.(?=\S)){0,${REACH}}\S*(?:(?<=: ?|below\W?)\s+\S+(?=[ \t]*(?:\n|$)))?`,
);
const SHOWN_FILE = patternOf(
  String.raw`(?:\b(?:cat|type|less|more|head|tail|Get-Content)|==>|#) \S*(?:secret|passw|token|credential|userlist|\.key\b)(?![\w-]*\.(?:[jt]sx?|go|py|rs|rb|java|cs|md)\b)\S*(?: <==)?\r?\n(?<value>(?:[^$\n][^\n]{0,300}(?:\n|$)){1,20})`,
  'i',
);

export const SENTENCES: Finder[] = [
  {
    cue: /pas+w|pass(?:ph|co|\b)|pw|cred[se]|(?:log|sign)\w{0,4}[ -]?[io]n|needs auth|authenticate|account|get in|connect |unlock|decrypt|ed with|sudo [apw]|pin is|kennwort|contrase|senha|wachtwoord|hasło|пароль|密|パスワード|비밀번호/i,
    find: (text) =>
      text.search(ABOUT_PASSWORD()) < 0
        ? []
        : [
            ...STATED.flatMap((pattern) => placesOf(text, pattern, isStated)),
            ...near(text, ABOUT_PASSWORD, isPasswordNearby),
          ],
  },
  { cue: /token|secret|key|oauth|pat\b|密钥|令牌/i, find: (text) => near(text, ABOUT_TOKEN, isTokenNearby) },
  // A pasted terminal, in which a file of credentials is printed.
  {
    cue: /\$ (?:cat|type|less|more|head|tail) |> (?:type|Get-Content) |==> |# [/~]/,
    find: (text) =>
      placesOf(text, SHOWN_FILE).flatMap(([start, end]) =>
        shifted(
          start,
          placesOf(
            text.slice(start, end),
            LOOSE_WORD,
            (word) => (looksChosen(word) || looksCoined(word)) && !isPath(word),
          ),
        ),
      ),
  },
];

function isStated(written: string): boolean {
  const value = unquoted(written).replace(/^“|”$/g, '');
  if (isReference(value) || isPath(value) || /^[A-Z]+(?:_[A-Z]+)+$|^\W*$|^--|\(\)$|^\d{1,3}$/.test(value)) return false;
  if (value !== written || !isHarmless(value) || looksCoined(value)) return true;
  return (
    value.length >= 4 &&
    !PREDICATE.test(value) &&
    !ENDING.test(value) &&
    !(value.includes('-') && EVERYDAY_PART.test(value))
  );
}

/** Words run together or joined by hyphens, as in a passphrase. */
function looksCoined(word: string): boolean {
  if (
    !/^[a-z]{10,}$|^[A-Za-z][a-z]{2,}(?:-[A-Za-z][a-z]+)+(?:-\d+)?$/.test(word) ||
    /passw|credential|plaintext|anything|everything/.test(word)
  )
    return false;
  return (
    word.split('-').length > 2 ||
    !(ENDING.test(word) || EVERYDAY_PART.test(word) || (word.length < 12 && PREDICATE.test(word)))
  );
}

function isPasswordNearby(word: string, before: string, after: string): boolean {
  if (looksCoined(word))
    return (
      /\b(?:is|be|was|are \S+ (?:and|\/)|es|est|ist|with|using|use|try|type|enter|it'?s|password|passphrase)(?: just)? $/i.test(
        before,
      ) || /^ is (?:the|my) /.test(after)
    );
  // A log shows the short hash of a commit beside its subject, and source code has names with digits.
  if (
    /^[\da-f]{7,12}$|^[\da-f]{40}$|\\|^[a-z]+\.[A-Z]|^[A-Z]+-\d+$|_.*_|[a-z]{2}\/[a-z]{2}|^[a-z]+_[a-z]+\d$/.test(word)
  )
    return false;
  return word.length > 6 && /[\d!@]/.test(word) && looksChosen(word);
}

function isTokenNearby(word: string, before: string): boolean {
  if (/(?:key|token|secret) is $/i.test(before) && looksCoined(word)) return true;
  if (!/^[\w+/.~-]{16,}=*$/.test(word) || !/\d/.test(word) || /^[A-Za-z]{3,}-[a-z]{3,}-/.test(word)) return false;
  const random = word.split(/[/_.-]/).filter((part) => !/^[A-Za-z]?[a-z]*$|^[A-Z]+$/.test(part));
  return looksRandom(word) && random.join('').length >= word.length * 0.7;
}

/** The words that pass a test within the same sentence as a telling one, or alone on the line that it announces. */
function near(
  text: string,
  telling: Pattern,
  accept: (word: string, before: string, after: string) => boolean,
): Place[] {
  const places: Place[] = [];
  let searched = 0;
  for (const { index, 0: cue } of text.matchAll(telling())) {
    if (index + REACH / 2 < searched) continue;
    const opening =
      text
        .slice(Math.max(0, index - REACH), index)
        .split(/\n|\. /)
        .at(-1) ?? '';
    const rest = SENTENCE_REST.exec(text.slice(index + cue.length, index + cue.length + 4 * REACH))?.[0] ?? '';
    const start = index - opening.length;
    searched = index + cue.length + rest.length;
    for (const [from, to] of shifted(start, placesOf(text.slice(start, searched), LOOSE_WORD))) {
      const [before, word] = [text.slice(Math.max(0, from - 30), from), text.slice(from, to)];
      if (!isPartOfName(before, word) && accept(word, before, text.slice(to, to + 10))) places.push([from, to]);
    }
  }
  return places;
}

/** It goes on with a path, or follows a word that announces an id. In `admin/hunter2` the slash only parts the two. */
function isPartOfName(before: string, word: string): boolean {
  if (/\w\/$/.test(before)) return isPath(before.slice(-12) + word);
  return /[\w/.-]$|(?:commit|sha\d*|hash|id|request|job|version|\bin|\bat)\W{1,3}$/i.test(before);
}

function shifted(offset: number, places: Place[]): Place[] {
  return places.map(([start, end]) => [offset + start, offset + end]);
}
