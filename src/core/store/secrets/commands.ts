// Credentials that a command line holds by position: after a short option, as an operand, or on standard input.
import { GAP, QUOTED, WORD, patternOf, placesOf, unquoted, type Finder, type Pattern, type Place } from './place';
import { isFileName, isHarmless, isReference } from './values';

/** Any words of the same command. */
const WORDS = String.raw`(?:${GAP}(?!&&)${WORD}){0,24}?`;
const VALUE = String.raw`(?<value>(?!-|&&|\d?[<>])${WORD})`;
const OPTIONS = String.raw`(?:${GAP}-${WORD}){0,6}`;

const apart = (option: string): string => String.raw`${WORDS}${GAP}(?:${option})(?:=|${GAP})${VALUE}`;
const joined = (option: string): string => String.raw`${WORDS}${GAP}(?:${option})${VALUE}`;
const either = (option: string): string => String.raw`${WORDS}${GAP}(?:${option})(?:${GAP})?${VALUE}`;
const operand = (skipped: number): string => String.raw`${OPTIONS}(?:${GAP}${WORD}){${skipped}}${GAP}${VALUE}`;

/** Programs, or their subcommands, and where each takes its credential. */
const PROGRAMS: [program: string, where: string][] = [
  [String.raw`mysql\w{0,8}|mariadb(?:-\w+)?|7z[az]?|(?:un)?rar`, joined('-p')],
  [String.raw`mysql\w{0,8}`, String.raw`${WORDS}${GAP}'-p(?<value>[^'\n]{1,200})'`],
  [
    String.raw`(?:composer )?config(?: --global| -g)? (?:http-basic|bearer|github-oauth)\.\S+`,
    String.raw`(?:${GAP}${WORD}(?=${GAP}\w))?${GAP}${VALUE}`,
  ],
  ['pulumi config set --secret', operand(1)],
  [String.raw`reg add(?=[^\n]{0,300}(?:Password|Secret|Token))`, apart('/d')],
  ['sshpass', String.raw`${GAP}-p(?:${GAP})?${VALUE}`],
  ['(?:redis|valkey|keydb)-(?:cli|benchmark)', apart('-a')],
  ['(?:redis|valkey)-cli', String.raw`${WORDS}${GAP}(?:AUTH|auth)(?:${GAP}${WORD}(?=${GAP}\w))?${GAP}${VALUE}`],
  [
    String.raw`login|mongo(?:sh|dump|restore|export|import|stat)?|cqlsh|cypher-shell|xfreerdp|rdesktop|security|influx|signtool`,
    apart('-p|/p'),
  ],
  [String.raw`sqlcmd|bcp|[io]sql|tsql|mosquitto_[ps]ub|ipmitool|(?:un)?zip|security import`, apart('-P')],
  [String.raw`ldap[a-z]{3,7}|add-(?:generic|internet)-password`, apart('-w')],
  [String.raw`w?x?freerdp\d?|cmdkey|psexec|schtasks`, either('/p:|/[rR]?[pP](?= )')],
  ['ssh-keygen', apart('-N|-P')],
  ['nuget|openssl|set-key-partition-list', apart('-k|-K')],
  [String.raw`snmp[a-z]{3,8}`, apart('-c|-A|-X')],
  ['slappasswd', apart('-s')],
  [String.raw`htpasswd(?=${GAP}-\w*n)`, operand(1)],
  [String.raw`htpasswd(?=${GAP}-\w*b)(?!${GAP}-\w*n)|mosquitto_passwd`, operand(2)],
  ['add_user|change_password|authenticate_user|net user|wpa_passphrase', operand(1)],
  [
    'wandb login|vault login|operator unseal|add-authtoken|cargo login|bw unlock|setapikey|setApiKey|openssl passwd|requirepass|masterauth',
    operand(0),
  ],
  ['mc (?:alias set|config host add)', operand(3)],
  ['mysqladmin|nmcli', apart('password')],
  [String.raw`net use(?=[^\n]*/user:)`, String.raw`${WORDS}${GAP}\\\\\S+(?:${GAP}/user:\S+)?${GAP}(?!/)${VALUE}`],
  ['ConvertTo-SecureString', String.raw`${OPTIONS}${GAP}${VALUE}`],
  [
    'sqlplus|expdp|impdp|sqlldr|rman',
    String.raw`${WORDS}${GAP}["']?\w+/(?<value>[^\s"']+?)(?=@[^@\s]*(?:\s|$)|["'\s]|$)`,
  ],
  ['smbclient|rpcclient|smbmap', String.raw`${WORDS}${GAP}(?:-U|--user)[= ]?["']?[^\s%]+%(?<value>[^\s"']+)`],
  ['lftp', String.raw`${WORDS}${GAP}-u ["']?[^\s,]+,(?<value>[^\s"']+)`],
  ['dotnet user-secrets set', operand(1)],
  ['secret set', apart('-b|--body')],
  ['secretsmanager', either('--secret-string')],
];

const BY_PROGRAM = PROGRAMS.map(([program, where]) =>
  patternOf(String.raw`(?<![\w-])(?:${program})(?:\.exe)?${where}`),
);

const IN_ANY_PROGRAM = [
  // A user with the password joined to it, or next to it.
  String.raw`(?<=\s)(?:-[uUa]|--(?:proxy-)?user|--auth|--creds|--login)(?:=|${GAP})?(?<quote>["']?)[\w.@+\\$\x7b\x7d/-]{0,80}:(?![/\\]|\d+\s)(?<value>(?:(?!\k<quote>(?:\s|$))[^\n]){1,256})`,
  String.raw`(?<=\s)(?:-[uUl]|--user(?:name)?)(?:=|${GAP})?${WORD}${GAP}-[pP]${GAP}(?=\S{6})${VALUE}`,
  String.raw`(?<=\s)(?:-u|--user)${GAP}["']?(?<value>[\w-]{16,256}):["']?(?:\s|$)`,
  String.raw`(?<=\s)-[tk]${GAP}["']?(?<value>[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})`,
  String.raw`(?<=[\s"'])pass:${VALUE}`,
].map((source) => patternOf(source));

/** What a command looks like that reads a credential from its input. */
const READS_SECRET =
  /-stdin\b|-with-token|passphrase-fd|\blogin\b|\bsudo(?: -\w+)* -\w*S|passwd\b|\bsecrets?\b|\b(?:kinit|cryptsetup|unlock|env add|pass insert|vault|ssh-add|keyring|ConvertTo-SecureString)\b|assword|[ ._/-](?:token|pass)\b/;
const PIPE = String.raw`(?:${GAP})?(?:\|(?!\|)|>)`;
const PIPED = [
  String.raw`\b(?:echo|printf|Write-Output)${OPTIONS}(?:${GAP}["'](?:%s(?:\\n)?){1,3}["'])?${GAP}${VALUE}${PIPE}`,
  String.raw`\bprintf${GAP}["'](?:%s(?:\\n)?){2,3}["']${GAP}(?<value>${WORD}${GAP}${WORD})${PIPE}`,
  String.raw`(?:^|\n|= ?)(?<value>${QUOTED})${PIPE}`,
].map((source) => patternOf(source));
const REDIRECTED = [
  String.raw`<<<[ \t]*${VALUE}`,
  String.raw`<<-? ?["']?(?<mark>\w{1,20})["']?\r?\n\s{0,20}(?<value>\S{1,512}(?:\r?\n\S{1,512})?)\r?\n\s{0,20}\k<mark>\b`,
].map((source) => patternOf(source));
const ENCODED = patternOf(
  String.raw`\b(?:echo|printf)${OPTIONS}${GAP}["']?[\w.@-]{1,80}:(?<value>[^\s"']{1,256})["']? ?\| ?base64`,
);

export const COMMAND_LINES: Finder[] = [
  {
    cue: new RegExp(String.raw`\b(?:${PROGRAMS.map(([program]) => program).join('|')})\b`),
    find: (text) => allOf(asCommandLine(text), BY_PROGRAM),
  },
  {
    cue: / (?:-[uUalkt]|--(?:proxy-)?user|--auth|--creds|--login)|pass:/,
    find: (text) => allOf(text, IN_ANY_PROGRAM).filter((place) => !isLookalike(text, place)),
  },
  {
    cue: /(?:echo|printf|Write-Output) |["'] \||<</,
    find: (text) => [
      ...(READS_SECRET.test(text) ? standardInputs(text) : []),
      ...(text.includes('base64') ? allOf(text, [ENCODED]) : []),
    ],
  },
];

/** Blanks the quotes and commas of a list of arguments, as in `['redis-cli', '-a', '…']`. Offsets stay. */
function asCommandLine(text: string): string {
  return text.replace(/(["'])[\w./-]+\1(?:, ?\1[^\s"']+\1){2,40}/g, (list) =>
    list.replace(/["'](?:, ?)?/g, (mark) => ' '.repeat(mark.length)),
  );
}

function standardInputs(text: string): Place[] {
  const readerAfter = ([, end]: Place): string =>
    /[|>](?:\s|\\)*(?!\s|>|grep|rg )([^\n|;&]*)/.exec(text.slice(end, end + 240))?.[1] ?? '';
  const readerBefore = ([start]: Place): string =>
    text
      .slice(Math.max(0, start - 240), start)
      .split('<<')
      .at(-2)
      ?.split(/[\n|;&]/)
      .at(-1) ?? '';
  // What is written to a file may as well be its code or its settings.
  const isBare = ([start, end]: Place): boolean =>
    !/^\s*>/.test(text.slice(end, end + 4)) || !/[\s=:]/.test(text.slice(start, end));
  return [
    ...allOf(text, PIPED).filter((place) => READS_SECRET.test(readerAfter(place)) && isBare(place)),
    ...allOf(text, REDIRECTED).filter((place) => READS_SECRET.test(readerBefore(place))),
  ];
}

function allOf(text: string, patterns: Pattern[]): Place[] {
  return patterns.flatMap((pattern) => placesOf(text, pattern, isGiven));
}

/** Not a variable, a file, a port or the answer to a prompt. */
function isGiven(word: string): boolean {
  const value = unquoted(word);
  return (
    !isReference(value) &&
    !isFileName(value) &&
    !/^(?:\d{1,5}(?::\d{1,5})?(?:\/\w+)?|[\d.]+:\d+:\d+|y|yes|\W*)$/.test(value)
  );
}

/** In `docker run -u node:node` the second word is a group, and in `mysql -u root -p shop` it is a database. */
function isLookalike(text: string, [start, end]: Place): boolean {
  const command =
    text
      .slice(Math.max(0, start - 300), start)
      .split('\n')
      .at(-1) ?? '';
  if (!isHarmless(text.slice(start, end))) return false;
  return command.endsWith(':')
    ? !/\b(?:curl|https?|xh|wget|ab|etcdctl|skopeo)\b|pass:$|^\s+-/.test(command)
    : /\b(?:mysql|mariadb|journalctl)/.test(command);
}
