// Credentials that somebody gives in words.
import { QUOTED, patternOf, placesOf, unquoted, type Finder, type Pattern, type Place } from './place';
import { isHarmless, isPath, isReference, looksChosen, looksRandom } from './values';

const PASSWORD = String.raw`(?<![\w./-])(?:pass(?:word|wd|phrase|code)s?|pw|pwd(?= is|:)|creds|credentials|passwort|kennwort|contraseña|senha|wachtwoord|mot de passe|hasło|пароль)(?![\w/-]|\.\w)|密码|密碼|パスワード|비밀번호`;
const SIGNING_IN = String.raw`\b(?:(?:log|sign)(?:ged|ed|ging|ing)?[ -]?(?:in|into|on)|authenticate|account|get in(?:to)?|connect)(?:(?: \S+){0,4} (?:with|as|using|is)\b|:)|\b(?:pass|pin) (?=is )|\buser(?:name)?:? \S+(?:,| and| /)? pass\b|\bsudo (?:asks|prompts|wants)`;
const TOKEN = String.raw`(?<![\w./-])(?:tokens?|secrets?|keys?|pat)(?![\w/-]|\.\w)|oauth\b|密钥|令牌`;
const GIVEN = String.raw`(?<value>${QUOTED}|\x60[^\x60\n]{1,200}\x60|“[^”\n]{1,200}”|[!-~]{3,200}?)`;
const CLAUSE_END = String.raw`(?=[.,;!?)]*(?:$|\n)|[.,;)] | +(?:and|but|so|if|for|on|now|btw|then|please|thanks|which|when|in|-|—)(?![\w-])| \(|[^ -~])`;

/** Where a sentence puts the password itself, so that even a plain word there is it. */
const STATED = [
  String.raw`(?:${PASSWORD})(?: (?:for|of|to|on|in|I|we|you) (?:\S+ ){0,6}?\S+?)?(?: \([^)\n]{1,40}\))?,?(?:'s|,? it'?s|,? it is| is| was| should be| will be| to| ist| lautet| es| est| é|是|为|は|는)(?: (?:now|still|just|actually|simply|set to))?:? ?(?<![a-z])${GIVEN}${CLAUSE_END}`,
  String.raw`\b(?:with|using|use|try|and)(?: the)? (?:${PASSWORD}) ${GIVEN}${CLAUSE_END}`,
  String.raw`\b(?:use|try|enter|type|give it|with|set) ${GIVEN} (?:as|for) (?:the |my |its |a )?(?:\w+ )?(?:${PASSWORD})`,
  String.raw`(?:\bpw|\buser(?:name)?:? \S+(?:,| and| /)? (?:pass|pwd|password)) ${GIVEN}${CLAUSE_END}`,
  String.raw`(?:${PASSWORD}) (?=[a-z-]{10})${GIVEN}${CLAUSE_END}`,
  String.raw`(?:${PASSWORD}|\bsudo\b(?= asks| prompts| wants))[^\n.]{0,50}? (?:use|try|type|enter|give it) (?=[^\s(]{8})${GIVEN}${CLAUSE_END}`,
  String.raw`(?:\bcreds|\bcredentials|\blogin)(?: for(?: \S+){1,4})? (?:are|is) \S+ (?:and|/) ${GIVEN}${CLAUSE_END}`,
].map((source) => patternOf(source, 'i'));

/** What is said about a password, where the password could stand. */
const PREDICATE =
  /^(?:[\w-]+(?:ed|ing|ents|ants|[eo]rs?|ies|ity|ery|ness|ures?|[ae]nces?|age|ly|able|ible|ive|ory|ary|ous|less|ful|al|ent|ant|ion|ions)|(?:in|un)?(?:correct|valid|set|known|safe|secure)|wrong|right|empty|blank|null|none|weak|strong|long|short|bad|good|fine|okay|same|different|old|new|stale|not|too|the|that|this|them|here|there|below|above|hidden|shown|sent|kept|given|written|lost|gone|ready|public|private|secret|plain(?:text)?|case-sensitive|auth|login|logs?|reset|change|prompt|field|input|form|flow|page|manager|policy|hash|file|rules?|strength|checks?|fields|match|stdin|disk|work|use|continue|proceed|connect|user|server|client|again|instead|only|both|one|something|anything|what|default)$/i;

/** A long word with a rarer ending, such as `blackcurrant`, is more likely the password than said of it. */
const COMMON_ENDING = /(?:ed|ing|ly|[ai]ble|ive|ions?|ments?|ity|ness|ors?|case-sensitive|cient|ary|ory)$/;

const AROUND_PASSWORD = patternOf(`${PASSWORD}|${SIGNING_IN}`, 'i');
const AROUND_TOKEN = patternOf(TOKEN, 'i');
const LOOSE_WORD = patternOf(
  String.raw`(?<![!#-&*-\x5f\x61-~])(?:[\w.@-]{1,60}[:/](?!/))?(?<value>[!#-&*-\x5f\x61-~]{5,200}[!#-&*+/-9=@-Z_a-z])(?![.,:;?]*[\w(])`,
);
const REACH = 70;
const SENTENCE_REST = new RegExp(String.raw`^(?:[^\n.]|\.(?=\S)){0,${REACH}}\S*(?:(?<=: ?)\s+\S+(?=[ \t]*(?:\n|$)))?`);

const SHOWN_FILE = patternOf(
  String.raw`\b(?:cat|type|less|more|head|tail|Get-Content) \S*(?:secret|passw|token|credential|userlist|\.key\b)(?![\w-]*\.(?:[jt]sx?|go|py|rs|rb|java|cs|md)\b)\S*\r?\n(?<value>(?:[^$\n][^\n]{0,300}(?:\n|$)){1,20})`,
  'i',
);

export const SENTENCES: Finder[] = [
  // A pasted terminal, in which a file of credentials is printed.
  {
    cue: /\$ (?:cat|type|less|more|head|tail) |> (?:type|Get-Content) /,
    find: (text) =>
      placesOf(text, SHOWN_FILE).flatMap(([start, end]) =>
        placesOf(text.slice(start, end), LOOSE_WORD, (word) => looksChosen(word) && !isPath(word)).map(
          ([from, to]): Place => [start + from, start + to],
        ),
      ),
  },
  {
    cue: /pass|pw|cred|(?:log|sign)\w{0,4}[ -]?[io]n|authenticate|account|get in|connect |sudo [apw]|pin is|kennwort|contrase|senha|wachtwoord|hasło|пароль|密|パスワード|비밀번호/i,
    find: (text) =>
      text.search(AROUND_PASSWORD()) < 0
        ? []
        : [
            ...STATED.flatMap((pattern) => placesOf(text, pattern, isStated)),
            ...near(
              text,
              AROUND_PASSWORD,
              (word) =>
                looksChosen(word) &&
                word.length > 6 &&
                /[\d!@]/.test(word) &&
                !isHash(word) &&
                !/\\|\.[A-Z]|^[A-Z]+-\d+$/.test(word) &&
                !/_.*_|[a-z]{2}[_/][a-z]{2}/.test(word),
            ),
          ],
  },
  {
    cue: /token|secret|key|oauth|pat\b|密钥|令牌/i,
    find: (text) => near(text, AROUND_TOKEN, (word) => /^[\w+/.~-]{16,}=*$/.test(word) && isMostlyRandom(word)),
  },
];

function isStated(written: string): boolean {
  const value = unquoted(written).replace(/^“|”$/g, '');
  if (isReference(value) || isPath(value) || /^[A-Z]+(?:_[A-Z]+)+$|^\W*$|^--|\(\)$|^\d{1,3}$/.test(value)) return false;
  return (
    value !== written ||
    !isHarmless(value) ||
    (value.length >= 4 && (!PREDICATE.test(value) || (value.length > 11 && !COMMON_ENDING.test(value))))
  );
}

/** The words that pass a test within the same sentence as a telling one, or alone on the line that it announces. */
function near(text: string, telling: Pattern, accept: (word: string) => boolean): Place[] {
  const places: Place[] = [];
  let searched = 0;
  for (const { index, 0: word } of text.matchAll(telling())) {
    if (index + REACH / 2 < searched) continue;
    const before =
      text
        .slice(Math.max(0, index - REACH), index)
        .split(/\n|\. /)
        .at(-1) ?? '';
    const after = SENTENCE_REST.exec(text.slice(index + word.length, index + word.length + 4 * REACH))?.[0] ?? '';
    const start = index - before.length;
    searched = index + word.length + after.length;
    for (const [from, to] of placesOf(text.slice(start, searched), LOOSE_WORD, accept)) {
      const lead = text.slice(Math.max(0, start + from - 12), start + from);
      if (
        !/[\w/.-]$|(?:commit|sha\d*|hash|id|request|job|version|\bin|\bat)\W{1,3}$/i.test(lead) ||
        (/\w\/$/.test(lead) && !isPath(lead + text.slice(start + from, start + to)))
      )
        places.push([start + from, start + to]);
    }
  }
  return places;
}

/** The short hash of a commit, as a log shows it beside a subject. */
function isHash(word: string): boolean {
  return /^[\da-f]{7,12}$|^[\da-f]{40}$/.test(word);
}

function isMostlyRandom(word: string): boolean {
  const random = word.split(/[/_.-]/).filter((part) => !/^[A-Za-z]?[a-z]*$|^[A-Z]+$/.test(part));
  return (
    /\d/.test(word) &&
    looksRandom(word) &&
    random.join('').length >= word.length * 0.7 &&
    !/^[A-Za-z]{3,}-[a-z]{3,}-/.test(word)
  );
}
