// The English in which programs say what went wrong. No pattern here belongs to one project or names a tool.
import { remember } from '../../text/remember';
import type { CauseKind } from './cause';

/** What one line of output says, before it is checked against the call. */
export interface Sign {
  kind: CauseKind;
  name?: string;
  noun?: string;
}

/** Every line that can be a sign has one of these, so that most lines cost one search. */
export const TROUBLE =
  /err|fail|fatal|not\b|n't|\bno\b|unknown|unrecog|invalid|illegal|unexpected|unsupported|unable|missing|denied|refus|reject|block|time[d ]?\s?out|exceed|too (?:large|long|many)|requir|must|format|\bdiff in|style issue|read-only|bad |unmatched|undefined|unbound|panic|exception|assert|warn|abort|forbid|unauthori|unreach|running\?|ignored|already|is a dir|file exists|^\S*sh:|^\(eval|conflict|modified by|ambiguous|replaced|removed|renamed|\(\S+-\S+\): |to (?:resolve|fix)|please |caused by|lint\b|clippy|\bE[A-Z]{4,}|[✖✗×✕]|:\d+:|\b[A-Z]{1,4}\d{3,4}\b/i;

/** How a shell opens its own complaints. */
export const SHELL_PREFIX =
  /^(?:\S*\/)?(?:-?(?:ba|z|da|k)?sh|\(eval\)|fish|ParserError)(?::\s?(?:eval|-c|line \d+|\d+|[a-z]+(?=:\d)))*:/;

const NAME = String.raw`[\`'"‘“]?(?<name>[^\s\`'"‘’“”,;()]+)`;
const QUOTED = String.raw`[\`'"‘“](?<name>[^\`'"‘’“”]+)[\`'"’”]`;
const CLOSE = String.raw`[\`'"’”]?`;
const NOUN = String.raw`(?<noun>sub-?command|command|option|flag|switch|argument|parameter|script|target|task|recipe|goal|phase|field|property|attribute|column|table|relation|skill|agent|tool|workspace|project|package|profile|service|label|scheme|feature)`;
const ABSENT = String.raw`(?:(?:was |is )?not (?:found|defined|recogni[sz]ed|supported|available)|does(?: not|n't) exist|is ambiguous|(?:was|has been) (?:replaced|removed|renamed)|is no longer (?:supported|available))`;
const UNKNOWN = String.raw`(?:unknown|unrecogni[sz]ed|invalid|illegal|unexpected|unsupported|no such|missing|bad|undefined|could(?: not|n't) find(?: an?)?|cannot query|does(?: not|n't) (?:have|contain))`;
const VARIABLE = String.raw`(?<name>[A-Z][A-Z\d]*_[A-Z\d_]+)`;

const pattern = (source: string, flags = 'i'): RegExp => new RegExp(source.replaceAll('\\`', '`'), flags);
const ruleAtEnd = (severity: string): RegExp =>
  pattern(String.raw`^\d+:\d+\s+${severity}\s.*\s(?<name>@?[a-z][\w/-]*[/-][\w-]+|(?<=\s{2})[a-z]+)$`, '');

const IN_SOURCE =
  /^(?:-+ FAIL:|FAIL(?:ED)?\s|FAIL: \w+ \(|\(fail\)|[✗✕●]|not ok\b)\s*\S{3}|\S\.\w{1,5}(?::\d+:\d+|\(\d+,\d+\)|:\[\d+,\d+\]|:\d+: error):?\s(?!warn)|^error(?:\[\w+\]| [A-Z]+\d+)|^(?:E\s+)?(?:assert\b|(?:Assertion|Type|Name|Attribute|Reference|Index|Value|NoMethod)Error\b)|^(?:error: )?expect\(|panicked at|^panic:|^rspec \S+:\d+/;

/** A pattern is tried only on lines that hold its cue, since searching for a word is far cheaper than capturing a name. */
const PATTERNS: [cue: RegExp, patterns: [CauseKind, RegExp, noun?: string][]][] = [
  [
    /no match|bad pattern|read-?only var|overwrite variable|statement separator|=.*recognized as/,
    [
      ['shell', /(?:no matches found|no match|bad pattern): (?<name>.+)/, 'glob'],
      ['shell', /read-only variable: (?<name>\w+)/, 'variable'],
      ['shell', /\b(?<name>\w+): readonly variable/, 'variable'],
      ['shell', /Cannot overwrite variable (?<name>\w+)/, 'variable'],
      ['shell', /'(?<name>\w+=)[^']*' is not recognized as/, 'assignment'],
      ['shell', /token '(?<name>[^']+)' is not a valid statement separator/, 'syntax'],
    ],
  ],
  [
    /not found|not recognized as|No such file|spawn/i,
    [
      ['program', pattern(`command not found: ${NAME}`)],
      ['program', /(?<![^\s:])(?<name>[^\s:]+): command not found/i],
      ['program', /: (?:line )?\d+: (?<name>[^\s:]+): not found$/],
      ['program', pattern(`${QUOTED}(?: is not recognized as|: executable file not found)`)],
      [
        'program',
        pattern(String.raw`^(?:\S*/)?(?:env|xargs|make(?:\[\d+\])?): ${NAME}${CLOSE}(?<!\.\w+): No such file`),
      ],
      ['program', pattern(`(?:failed to spawn:? |\\bspawn (?=\\S+ ENOENT))${NAME}`)],
    ],
  ],
  [
    new RegExp(`${NOUN}|choice|primary`, 'i'),
    [
      ['usage', /(?:illegal|invalid|unknown|unrecognized) option -- '?(?<name>\w)\b/i, 'letter'],
      ['usage', pattern(String.raw`\b${NOUN} (?:provided but )?${ABSENT}:? (?=[-"'])${NAME}`)],
      [
        'usage',
        pattern(`(?:parameter cannot be found that matches parameter name|found argument) ${QUOTED}`),
        'option',
      ],
      ['usage', pattern(`invalid choice: ${QUOTED}`), 'subcommand'],
      ['usage', /(?<![\w-])(?<name>--?[\w-]+): (?:unknown|invalid|illegal)\b/, 'option'],
      ['usage', pattern(String.raw`\b${UNKNOWN} (?:\w+ ){0,2}?${NOUN}s?(?: type| named| matching)?\b[:\s]+${NAME}`)],
      ['usage', pattern(String.raw`\b${NOUN}(?: type)?:? ${NAME}${CLOSE} ${ABSENT}`)],
      ['usage', pattern(String.raw`\b(?:no rule to make|don't know how to build|no) ${NOUN} (?:named )?${NAME}`)],
      ['usage', pattern(String.raw`${QUOTED} is not an? (?:\w+ )?${NOUN}`)],
    ],
  ],
  [
    /exceed|too l|too big/i,
    [
      [
        'size',
        /exceeds? (?:the )?max\w* (?:allowed )?(?:size|tokens)|(?:file|output|content|response|result) (?:is )?too (?:large|long|big)/i,
      ],
    ],
  ],
  [
    /permi|denied|read-only|EACCES|EPERM|EROFS/i,
    [
      [
        'denied',
        /operation not permitted|permission denied(?! \(publickey)|read-only file system|access (?:to .{1,200} )?is denied|\bE(?:ACCES|PERM|ROFS)\b/i,
      ],
    ],
  ],
  [
    /resol|host|name|network|ENOTFOUND|EAI_|dns|conn|refused|reach|running/i,
    [
      [
        'network',
        /(?:could(?: not|n't)|unable to|failed to|cannot) resolve (?:host|address)|no such host|name resolution|nodename nor servname|name or service not known|network is unreachable|\b(?:ENOTFOUND|EAI_AGAIN|UnknownHostException)\b|dns error|error connecting to \w+\.\w/i,
      ],
      [
        'service',
        /connection (?:refused|to (?:the )?server .{0,80}failed)|ECONNREFUSED|actively refused|(?:cannot|can't|could(?: not|n't)|failed to|unable to) (?:connect to|reach)|is the .{1,40} running|(?:daemon|server|service|container)\b.{0,30} is not running/i,
      ],
    ],
  ],
  [
    /[A-Z\d]_[A-Z]/,
    [
      [
        'variable',
        pattern(
          String.raw`\b${VARIABLE}\b.{0,40}?\b(?:not (?:set|defined)|must be (?:set|defined|provided)|is (?:required|missing|unset|undefined)|unbound variable)`,
          '',
        ),
      ],
      [
        'variable',
        pattern(
          String.raw`(?:[Mm]issing|[Ee]nvironment variable|KeyError|key not found|[Pp]lease set)\b.{0,40}?\b${VARIABLE}\b`,
          '',
        ),
      ],
    ],
  ],
  [
    /module|package|such file|gem|resolve/i,
    [
      [
        'module',
        pattern(
          String.raw`(?:no module named|cannot find (?:module(?: providing package)?|package)|cannot load such file --|could not find gem|failed to resolve (?:import|entry for package)|(?:can't|could not) resolve(?= ['"])) ${NAME}`,
        ),
      ],
    ],
  ],
  [
    /timed out|within/i,
    [
      [
        'timeout',
        /^\W*(?:error: )?(?:command|process|operation|execution|tool call)\b.{0,30} timed out|^\W*timed out after|did not complete within/i,
      ],
    ],
  ],
  [
    /file|directory|path/i,
    [
      [
        'path',
        pattern(
          String.raw`(?:no such file or directory(?:, \w+| @ \w+ -|:)|(?:path|file|directory) (?:does not exist|not found):|file or directory not found:|can't open file|cannot find path|pathspec) ${NAME}`,
        ),
      ],
      ['path', pattern(String.raw`(?<!\S)${NAME}${CLOSE}: (?:open: )?(?:no such file or directory|not a directory)`)],
      ['path', pattern(String.raw`(?<!\S)(?=\S*/)${NAME}${CLOSE} (?:is not a directory|does not exist)`)],
      ['path', /(?:file|path|directory) (?:does not exist|not found)|no such file or directory/i],
      ['folder', pattern(String.raw`(?<!\S)${NAME}${CLOSE}: is a directory|illegal operation on a directory`)],
    ],
  ],
  [
    /format|style|diff in|modified|sorted|fixing/i,
    [
      [
        'format',
        /would (?:be )?reformat|\bformatter would|(?:not|n't|incorrectly|badly) (?:been )?(?:properly |correctly )?formatted|needs? (?:re)?formatting|format(?:ting)? (?:check failed|issues|errors|violations|differs)|style issues found|^diff in \S+|files were modified by this hook|imports? (?:\w+ ){0,3}(?:un-?sorted|not sorted|incorrectly sorted)/i,
      ],
    ],
  ],
  [
    // A rule's name, in each of the places where linters put it.
    /\d|::|[✖✗×]|\): /,
    [
      ['rule', ruleAtEnd('error')],
      ['rule', /^[x×] [a-z-]+\((?<name>[a-z][\w/-]+)\): /],
      ['rule', /:\d+(?::\d+)?:? (?:[CWEF]: (?:\[\w+\] )?)?(?<name>[A-Za-z]+(?:\/[A-Za-z][\w-]+)+)(?::|\s|$)/],
      ['rule', /(?::\d+(?::\d+)?: |^[✖✗×] |^\[\w+\] \S+:\[?\d).*\s[([](?<name>(?!REDACTED)[a-zA-Z][\w/@-]{2,})[)\]]$/],
      ['rule', /(?:^|:\d+(?::\d+)?:? (?:error )?|\^-+\^? )(?<name>(?!TS|CS)[A-Z]{1,4}\d{3,4})\b[ :/]/],
      ['rule', /(?:-D |#\[deny\()(?<name>\w+::[\w-]+)/],
    ],
  ],
];

/** Type checkers name their errors as linters name rules, but no habit prevents them. */
const ABOUT_TYPES =
  /incompatible|not assignable|has no attribute|cannot be assigned|undefined(?::| name| variable)|is not defined|(?:missing|too (?:many|few)|not enough) (?:\w+ )?arguments?/i;

const SHELL_SYNTAX =
  /^ParserError|parse error|syntax error|bad substitution|unmatched|unexpected EOF|event not found|bad math|condition expected/i;

/** Says that something failed, and nothing of why. */
const TRAILER =
  /\bexit(?:ed)?(?: with)?(?: non-zero)?(?: exit)? (?:code|status)|\(code \d+\)|\bexited \(\d+\)|^\W*(?:build |tests? |checks? )?(?:fail(?:ed|ures?)?|errors?|aborting)\W*(?:in [\d. ms]+)?$|^traceback|^(?:error: )?command failed: |\b\d+ (?:errors?|fail\w*|problems?|issues?|warnings?)\b|\b\d+ \w+ errors?$|\*\*\* .*error \d|\berrors (?:were|occurred)|^usage:|for more information|\blog of this run|^(?:hint|help|note|warn\w*|info|debug)\b|^\W*\[warn|\bwarning: |^npm (?:err!|error)(?:$| (?:code|path|command|workspace|location|lifecycle))|\.{4,}\s?failed$|^failed: \S+ \S+$|^FAIL\s+\S+\s+(?:[\d.]+m?s|\[\w+ failed\])$|^at\s|^file "/i;

/** A line of a listing, a diff or a program. */
const SOURCE =
  /^>?\s*\d+(?: +\d+)?\s*[|│→\t]|^[+-](?:\s{2,}|\t)|^(?:\/\/|\/\*|\* |#\s|(?:\[\S+\] )?\$ |={3} )|[;{]$|^(?:return|throw|raise|if|const|let|var|func|def|except|catch|import|print|echo)\b[ (]|\b(?:console|fmt|logger|log|errors|t)\.\w+\(|^[✓✔]|^\(pass\)|^-+ PASS|\bPASSED\b|\.\.\. ok$/;

const COMPLAINT =
  /^\W{0,3}(?:\[?(?:error|fatal)\b|[\w.:]*(?:Error|Exception)\b)|\b(?:error|fatal): |\b(?:cannot|can't|could not|couldn't|unable to|failed to|not allowed|unsupported|must (?:be|have)|is required|refus\w+|rejected|forbidden|unauthorized|deprecated|already (?:exists|in use|used|running)|requires \S+ \S*\d\S*|to (?:resolve|fix) (?:this|it)|[Pp]lease (?:run|install|use|specify))\b|^caused by: |\([\w:]+(?:Error|Exception)\)$|\bHTTP [45]\d\d\b|: (?:\w+ ){1,3}error$|: file exists|^No (?!(?:\w+ ){0,2}(?:error|issue|problem|warning|vulnerabilit|violation|offense|change|difference|conflict|leak|secret|duplicate))(?:[\w-]+ ){1,3}(?:found|matche[ds])\b|\b(?:unrecognized|unknown|invalid) (?:\w+ ){0,2}\w+: |\b(?:does|did)(?: not|n't) (?:contain|match|exist)\b|\b(?:is|are) (?:not supported|ignored by)\b/i;

/** What a trimmed line of output says went wrong, if anything. Runs print the same lines over and over. */
export const readSign = remember((line): Sign | undefined => {
  if (SOURCE.test(line) || readWarning(line)) return undefined;
  if (SHELL_PREFIX.test(line) && / =\S* not found$/.test(line)) return { kind: 'shell', noun: 'equals' };
  if (SHELL_PREFIX.test(line) && SHELL_SYNTAX.test(line) && !line.includes('statement separator'))
    return { kind: 'shell', noun: 'syntax' };
  for (const [cue, patterns] of PATTERNS) {
    for (const [kind, expression, noun] of cue.test(line) ? patterns : []) {
      const match = expression.exec(line);
      if (!match) continue;
      const name = match.groups?.name?.replace(/(?<=[^.])[.:]$/, '');
      if (kind === 'rule' && ABOUT_TYPES.test(line)) return { kind: 'code' };
      if (noun === 'letter') return { kind, name: `-${name}`, noun: 'option' };
      return { kind, name, noun: noun ?? match.groups?.noun?.toLowerCase() };
    }
  }
  if (TRAILER.test(line)) return undefined;
  if (IN_SOURCE.test(line)) return { kind: 'code' };
  return COMPLAINT.test(line) ? { kind: 'other' } : undefined;
});

const WARNINGS = [ruleAtEnd('warning'), /^[!⚠] [a-z-]+\((?<name>[a-z][\w/-]+)\): /];

/** The lint rule that a line warns of. Most warnings fail nothing, so they are no signs by themselves. */
export function readWarning(line: string): Sign | undefined {
  const name = WARNINGS.map((expression) => expression.exec(line)?.groups?.name).find(Boolean);
  return name ? { kind: 'rule', name } : undefined;
}

/** The whole output of a run that was aimed at nothing, which some programs count as a success. */
export const RAN_ON_NOTHING = /^No (?:projects|packages|workspaces|tasks|tests|test files) (?:found|matche[ds])\b.*$/;

/** Whether a line could stand for the cause when no line is a sign. */
export function isTelling(line: string): boolean {
  return /\p{L}{2}/u.test(line) && !TRAILER.test(line) && !SOURCE.test(line) && !line.startsWith('> ');
}

const RED =
  /(?:^[\s=]*|[,:;|(✖]\s*|\b(?:[Ff]ound|with|Tests|Files)\s+)[1-9]\d* (?:(?:tests? )?fail(?:ed|ing|ures?)?|errors?|problems?|issues?|offenses?)\b|^(?:FAIL|FAILED|FAILURE|BUILD FAIL\w+)\b|(?:exited|failed) (?:with )?\(?(?:exit )?code [1-9]|\*\*\* .*Error \d|too many warnings/m;
const GREEN = /\b0 fail|\b\d+ pass(?:ed|ing)?\b|^(?:ok\s|PASS\b|OK\b|BUILD SUCCESS)|test result: ok/m;
const RAN_NOTHING = /^\W*0 (?:tests|examples|runs|specs)\b/m;

/** What the last lines of a run say of the whole, which a pipe does not hide. */
export function verdictOf(output: string): 'passed' | 'failed' | undefined {
  const end = output.slice(-500);
  if (RED.test(end.replace(/^.*\(0 errors.*$/m, ''))) return 'failed';
  return GREEN.test(end) && !RAN_NOTHING.test(end) ? 'passed' : undefined;
}

/** Whether a line is a compiler's or a test runner's report on the source. */
export function isAboutSource(line: string): boolean {
  return IN_SOURCE.test(line);
}
