// What a conversation shows to be a credential, where no single text does.
import {
  isViewer,
  loginValuesFrom,
  mayBeCredential,
  parseCommand,
  saysLoginFailed,
  subjectOf,
  valuesOf,
  type SimpleCommand,
} from '../../calls';
import { holdsMask, isHarmless, secretsIn, unquoted, type Secret } from '../../store';
import type { CallEvent, ConversationEvent } from './conversation';

/** A program that exits with 0 says in few words that a login failed. A longer output only speaks of logins. */
const SHORT_OUTPUT = 700;
/** How many calls later a credential may still answer the failure. */
const REACH = 25;
const PRINTS_SECRET = /passw|secret|token|api.?key|\.key\b|credential|\brand -|\bpwgen\b|\bop read\b/i;

/** The values that were tried after a failed login, whether or not they worked, and those that a command printed. */
export function secretsShownBy(events: readonly ConversationEvent[]): Secret[] {
  const calls = events.filter((event) => event.type === 'call').filter(({ action }) => action === 'shell');
  return calls.flatMap((call, index) => {
    if (!isRefusedLogin(call)) return [...printedBy(call), ...givenToLogin(call)];
    const failed = parseCommand(call.input).filter(isClient);
    const later = failed.length > 0 ? calls.slice(index + 1, index + 1 + REACH) : [];
    const cure = later.findIndex((each) => each.status === 'ok' && !isRefusedLogin(each) && repeats(each, failed));
    const tried = (cure < 0 ? later : later.slice(0, cure + 1)).flatMap((each) => triedIn(each, failed));
    return [...givenToLogin(call), ...tried];
  });
}

function isRefusedLogin({ status, output }: CallEvent): boolean {
  return (status === 'failed' || output.length <= SHORT_OUTPUT) && saysLoginFailed(output);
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
    const from = isClient(command) ? loginValuesFrom(command) : undefined;
    if (!before && from === undefined) return [];
    const source = commands[at - 1];
    const piped = source?.incidental && input.includes(`${source.text} |`) ? source.args.slice(-1) : [];
    return [
      ...(before ? [...valuesOnlyIn(command, before), ...valuesOnlyIn(before, command)] : valuesOf(command, from)),
      ...[...input.matchAll(/<<< ?["']?([^\s"']+)/g)].map(([, value = '']) => ({ lead: '<<< ', value })),
      ...piped.map((value) => ({ lead: `${source?.words.at(-2)} `, value })),
    ];
  });
  const variables = exported.map(([, name, value = '']) => ({ lead: `${name}=`, value: unquoted(value) }));
  return [...given, ...variables].filter(mayBeCredential);
}

function valuesOnlyIn(command: SimpleCommand, other: SimpleCommand): Secret[] {
  const known = new Set([other.program, ...other.args, ...valuesOf(other).map(({ value }) => value)]);
  return valuesOf(command).filter(({ value }) => !known.has(value));
}

/** The second operand of `acme login USER PASSWORD`, whether or not anything failed before. */
function givenToLogin({ input }: CallEvent): Secret[] {
  if (!/(?:log|sign)-?in\S* \S+ \S/.test(input)) return [];
  return parseCommand(input).flatMap((command) => {
    const from = isClient(command) ? loginValuesFrom(command) : undefined;
    const [user = '-', password = '-'] = from === undefined ? [] : command.args.slice(from);
    const isPair = !user.startsWith('-') && !password.startsWith('-') && command.args[(from ?? 0) - 1] !== 'auth';
    return isPair ? valuesOf(command, from).filter((each) => each.value === password && mayBeCredential(each)) : [];
  });
}

function printedBy({ input, output, status }: CallEvent): Secret[] {
  // With the command before it, as in a terminal, the output shows itself for a file of credentials.
  if (/^(?:cat|type|head|tail) \S+$/.test(input) && /\s/.test(output)) return secretsIn(`$ ${input}\n${output}`);
  if (status !== 'ok' || !/^\S{6,400}$/.test(output) || holdsMask(output) || !PRINTS_SECRET.test(input)) return [];
  if (/^(?:git|ls|find|grep|rg|which|wc|sha\w+|md5\w*)\b/.test(input) || /^[[{]/.test(output)) return [];
  return isHarmless(output) ? [] : [{ lead: '', value: output }];
}
