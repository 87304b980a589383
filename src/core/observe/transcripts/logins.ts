// What a conversation shows to be a credential, where no single text does.
import { parseCommand, subjectOf, type SimpleCommand } from '../../calls/parse';
import { isViewer, takesNames } from '../../calls/programs';
import { holdsMask, secretsIn } from '../../store/redact';
import type { Secret } from '../../store/secrets/known';
import { describesAccount } from '../../store/secrets/names';
import { unquoted } from '../../store/secrets/place';
import { isDummy, isFileName, isHarmless, isPath, isReference } from '../../store/secrets/values';
import type { CallEvent, ConversationEvent } from './conversation';

const CREDENTIAL = String.raw`(?:pass(?:word|phrase|code)|credentials?|api.?key|(?:access|auth|api) token|secret|pin\b|licen[sc]e key)`;
const LOGIN_FAILED = new RegExp(
  [
    String.raw`NOAUTH|WRONGPASS|unauthori[sz]ed|unauthenticated|not (?:authori[sz]ed|authenticated|(?:logged|signed) in)`,
    String.raw`(?<![\w/.-])(?:auth\w*|log[ -]?[io]n|sign[ -]?in)(?![\w/.-]).{0,30}\b(?:fail|requir|denied|error|incorrect|reject|refus)`,
    String.raw`\b(?:requires?|needs?|fail\w* to|please|must|unable to|could not|cannot) (?:be )?(?:authenticat|authori[sz]|(?:log|sign)\w* ?in\b)`,
    String.raw`\b(?:bad|wrong|incorrect|invalid|missing|no|expired|empty|enter|requires?|needs?)\b.{0,24}\b${CREDENTIAL}|\b(?:invalid|bad|missing|expired) token`,
    String.raw`(?<!unexpected )\b(?:${CREDENTIAL}|token)\b.{0,24}\b(?:required|incorrect|invalid|wrong|expired|missing|rejected|needed|not (?:set|supplied|provided|accepted))`,
    String.raw`access denied|permission denied(?: \(\w*(?:key|password)|, please)|forbidden|(?:http|status|code|error)\D{0,12}\b40[137]\b|bad decrypt|mac verif`,
    'passwort|anmeldung|contraseña|mot de passe|пароль|密码|认证|パスワード',
  ].join('|'),
  'i',
);
/** A line in which a program that exits with 0 says it, as opposed to a file or a test that only speaks of logins. */
const SHORT_OUTPUT = 400;
/** How many calls later a credential may still answer the failure. */
const REACH = 25;
const SIGNS_IN = /^(?:log-?[io]n|sign-?in|auth(?:enticate)?|unlock)$/;
const VERBS =
  /^(?:log-?(?:in|on|out)|status|refresh|switch|token|list|show|check|test|whoami|configure|setup|print|application|activate)\b/;
/** The user and the host in most programs, and variables that set how any program runs. */
const OTHER_SETTING = /^-[uUhH]$|^(?:TZ|LANG|LC_\w+|DEBUG|GO[A-Z]+|\w+_(?:OPTIONS|OPTS|FLAGS|LEVEL|LOG))=$/;
const PRINTS_SECRET = /passw|secret|token|api.?key|\.key\b|credential|\brand -|\bpwgen\b|\bop read\b/i;

/** The values that were tried after a failed login, whether or not they worked, and those that a command printed. */
export function secretsShownBy(events: readonly ConversationEvent[]): Secret[] {
  const calls = events.filter((event) => event.type === 'call').filter(({ action }) => action === 'shell');
  return calls.flatMap((call, index) => {
    if (!isRefusedLogin(call)) return printedBy(call);
    const failed = parseCommand(call.input).filter(isClient);
    const later = failed.length > 0 ? calls.slice(index + 1, index + 1 + REACH) : [];
    const cure = later.findIndex((each) => each.status === 'ok' && !isRefusedLogin(each) && repeats(each, failed));
    return (cure < 0 ? later : later.slice(0, cure + 1)).flatMap((each) => triedIn(each, failed));
  });
}

function isRefusedLogin({ status, output }: CallEvent): boolean {
  return (status === 'failed' || output.length <= SHORT_OUTPUT) && LOGIN_FAILED.test(output);
}

function isClient({ incidental, program }: SimpleCommand): boolean {
  return !incidental && !isViewer(program);
}

function repeats({ input }: CallEvent, failed: SimpleCommand[]): boolean {
  return parseCommand(input).some((command) => failed.some((before) => isSameJob(before, command)));
}

/** The program is run again with the same operands, but for at most one, which may be the credential itself. */
function isSameJob(before: SimpleCommand, after: SimpleCommand): boolean {
  const words = [after.program, ...after.args];
  const lost = before.args.filter((word) => !word.startsWith('-') && !words.includes(word));
  const [subcommand] = subjectOf(before).split(' ').slice(1);
  return words.includes(before.program) && lost.length <= 1 && (subcommand === undefined || !lost.includes(subcommand));
}

function triedIn({ input }: CallEvent, failed: SimpleCommand[]): Secret[] {
  const commands = parseCommand(input);
  const exported = [...input.matchAll(/(?:\bexport |\$env:)(\w+) ?= ?("[^"]*"|'[^']*'|[^\s;&]+)/g)];
  const given = commands.flatMap((command, at) => {
    const before = failed.find((each) => isSameJob(each, command));
    const signsIn = command.args.findLastIndex((word) => SIGNS_IN.test(word));
    if (!before && (signsIn < 0 || !failed.some(({ program }) => program === command.program))) return [];
    const source = commands[at - 1];
    const piped =
      source?.incidental && source.masked && input.includes(`${source.text} |`) ? source.args.slice(-1) : [];
    return [
      ...(before
        ? [...valuesOnlyIn(command, before), ...valuesOnlyIn(before, command)]
        : valuesOf(command, signsIn + 1)),
      ...piped.map((value) => ({ lead: `${source?.words.at(-2)} `, value })),
    ];
  });
  return [...given, ...exported.map(([, name, value = '']) => ({ lead: `${name}=`, value: unquoted(value) }))].filter(
    mayBeCredential,
  );
}

function valuesOnlyIn(command: SimpleCommand, other: SimpleCommand): Secret[] {
  const known = new Set([other.program, ...other.args, ...valuesOf(other).map(({ value }) => value)]);
  return valuesOf(command).filter(({ value }) => !known.has(value));
}

/** A command's variables, and its arguments from a position on, each with what leads up to it. */
function valuesOf({ variables, program, args }: SimpleCommand, from = 0): Secret[] {
  const words = [program, ...args];
  return [...variables, ...args].flatMap((word, index) => {
    const at = index - variables.length;
    if (at >= 0 && (at < from || takesNames(`${program} ${args.join(' ')} `))) return [];
    const [, lead, value = ''] = /^([\w.-]+=|-[A-Za-z](?=[^=]*[\d!@#$%^&*]|[a-z]{6}))(.*)$/s.exec(word) ?? [];
    if (lead) return { lead, value: unquoted(value) };
    return word.startsWith('-') ? [] : { lead: `${words[at]} `, value: word };
  });
}

/** A login is also cured by another user, profile, host or file, and by clearing a variable. */
function mayBeCredential({ lead, value }: Secret): boolean {
  if (value.length < 3 || value.includes('\n') || holdsMask(value) || isReference(value) || isDummy(value))
    return false;
  if (
    isFileName(value) ||
    /^(?:true|false|yes|off|json|ya?ml|text|table)$|^[a-z]+(?:,\w+)+$|^[A-Z]+(?:_[A-Z]+)+$|^\w+:\/\//.test(value)
  )
    return false;
  if (describesAccount(lead)) return false;
  const isPlainSetting = OTHER_SETTING.test(lead.trim()) || VERBS.test(value) || SIGNS_IN.test(value) || isPath(value);
  return !isPlainSetting || !isHarmless(value);
}

function printedBy({ input, output, status }: CallEvent): Secret[] {
  // With the command before it, as in a terminal, the output shows itself for a file of credentials.
  if (/^(?:cat|type|head|tail) \S+$/.test(input) && /\s/.test(output)) return secretsIn(`$ ${input}\n${output}`);
  if (status !== 'ok' || !/^\S{6,400}$/.test(output) || holdsMask(output) || !PRINTS_SECRET.test(input)) return [];
  if (/^(?:git|ls|find|grep|rg|which|wc|sha\w+|md5\w*)\b/.test(input) || /^[[{]/.test(output)) return [];
  return isHarmless(output) ? [] : [{ lead: '', value: output }];
}
