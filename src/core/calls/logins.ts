// What a failed login looks like, and which values of a command may be the credential that answers it.
import {
  NAME_CUE,
  describesAccount,
  holdsMask,
  isDummy,
  isFileName,
  isHarmless,
  isPath,
  isReference,
  unquoted,
  type Secret,
} from '../store';
import type { SimpleCommand } from './parse';
import { argumentsOf } from './programs';

const CREDENTIAL = String.raw`(?:pass(?:word|phrase|code)|credentials?|(?:api|access|secret|licen[sc]e).?key|(?:access|auth|api) token|secret|pin\b)`;
const LOGIN = String.raw`(?<![\w/.-])(?:auth(?!ors?\b)\w*|log[ -]?[io]n|sign[ -]?in)(?![\w/-]|\.\w)`;
const LOGIN_FAILED = new RegExp(
  [
    String.raw`NOAUTH|WRONGPASS|unauthori[sz]ed|unauthenticated|not (?:authori[sz]ed|authenticated|(?:logged|signed) in)`,
    String.raw`${LOGIN}.{0,30}\b(?:fail|requir|denied|error|incorrect|invalid|reject|refus|exception)`,
    String.raw`\b(?:requires?|needs?|fail\w* to|please|must|unable to|could not|cannot) (?:be )?(?:authenticat|authori[sz]|(?:log|sign)\w* ?in\b)`,
    String.raw`\b(?:bad|wrong|incorrect|invalid|missing|no|expired|empty|enter|requires?|needs?)\b.{0,24}\b${CREDENTIAL}`,
    String.raw`\b(?:invalid|bad|wrong|incorrect|missing|expired) (?:token|log[io]n|auth|key\W*$)`,
    String.raw`(?<!unexpected )\b(?:${CREDENTIAL}|token)\b.{0,24}\b(?:required|incorrect|invalid|wrong|expired|missing|rejected|needed|mismatch|not (?:set|supplied|provided|accepted|match))`,
    String.raw`access (?:denied|refused)|permission denied(?: \(\w*(?:key|password)|, please| for user)|forbidden|(?:http|status|code|error)\D{0,12}\b40[137]\b|bad decrypt|\bunlock\b|sorry, try again|mac verif`,
    'passwort|anmeldung|contraseña|mot de passe|пароль|密码|认证|パスワード',
  ].join('|'),
  'im',
);
/** Such as `AUTH_FAILED` and `InvalidAccessKeyId`. */
const CODE_NAME =
  /\w*(?:[Aa]uth|AUTH|Access|ACCESS|Login|LOGIN|Password|Credential|Token)(?=_|[A-Z]|entication[A-Z])\w*(?:Error|Exception|Denied|Failed|KeyId|ED)\b|\bInvalid[A-Z]\w+/g;

const SIGNS_IN = /^(?:log-?[io]n|sign-?in|auth(?:enticate)?|unlock)$/i;
const SIGNING_IN_PROGRAM = /(?:^|[_-])(?:log-?in|sign-?in|auth)(?:\.\w+)?$/;
const VERBS =
  /^(?:log-?(?:in|on|out)|status|refresh|switch|token|list|show|check|test|whoami|configure|setup|print|application|activate)(?:$|[:_-])/;
/** The user, host and namespace in most programs, and variables that set how any program runs. */
const OTHER_SETTING = /^-[uUhHn]$|^(?:TZ|LANG|LC_\w+|DEBUG|GO[A-Z]+|\w+_(?:OPTIONS|OPTS|FLAGS|LEVEL|LOG))=$/;
const PLAIN_CHOICE = /^(?:true|false|yes|off|json|ya?ml|text|table)$|^[a-z]+(?:,\w+)+$|^Test[A-Z]|^\w+:\/\//;

export function saysLoginFailed(output: string): boolean {
  return LOGIN_FAILED.test(output.replace(CODE_NAME, (name) => name.replace(/_|(?<=[a-z])(?=[A-Z])/g, ' ')));
}

/** Where the values of a command that logs in begin, as with `acme login …` and `login.sh …`. Else undefined. */
export function loginValuesFrom({ program, args }: SimpleCommand): number | undefined {
  const at = args.findLastIndex((word, index) => index < 2 && SIGNS_IN.test(word));
  return at >= 0 ? at + 1 : SIGNING_IN_PROGRAM.test(program) ? 0 : undefined;
}

/** A command's variables, and its arguments from a position on, each with what leads up to it. */
export function valuesOf({ variables, program, args }: SimpleCommand, from = 0): Secret[] {
  const words = [program, ...args];
  const given = argumentsOf(`${words.join(' ')} `) === 'names' ? [] : args;
  return [...variables, ...given].flatMap((word, index) => {
    const at = index - variables.length;
    if (at >= 0 && at < from) return [];
    if (/^[\w:/.-]+\?/.test(word))
      return [...word.matchAll(/[?&](\w+=)([^&]*)/g)].map(([, lead = '', value = '']) => ({ lead, value }));
    const [, lead, value = ''] = /^([\w.-]+=|-[A-Za-z](?=[^=]*[\d!@#$%^&*]|[a-z]{6}))(.*)$/s.exec(word) ?? [];
    if (lead) return { lead, value: unquoted(value) };
    return word.startsWith('-') ? [] : { lead: `${words[at]} `, value: word };
  });
}

/** A login is also cured by another user, profile, host, port or file, and by clearing a variable. */
export function mayBeCredential({ lead, value }: Secret): boolean {
  const name = lead.trim();
  if (value.length < 3 || value.includes('\n') || holdsMask(value) || isReference(value) || isDummy(value))
    return false;
  if (isFileName(value) || PLAIN_CHOICE.test(value) || (/^-|=$/.test(name) && describesAccount(name))) return false;
  if (!isHarmless(value)) return true;
  if (/^-[uUH]$/.test(name) && value.includes(':') && !/^(?:accept|content-type):/i.test(value)) return true;
  if (/^-[pP]$/.test(name) && /^\d{4,5}$/.test(value)) return false;
  if (/^[A-Z]+(?:_[A-Z]+)+$/.test(value) && NAME_CUE.test(value)) return false;
  if (isPath(value) && (!/^-\w$/.test(name) || value.split('/').length > 2)) return false;
  return !OTHER_SETTING.test(name) && !VERBS.test(value) && !SIGNS_IN.test(value);
}
