// Gives a cause its key: one for all the messages of one cause, and several for a message with several causes.
import type { SimpleCommand } from '../../calls/parse';
import { mentions } from './blame';
import { directoryOf } from './calls';
import type { Call, Cause } from './cause';
import {
  pathsIn,
  placeOf,
  reasonIn,
  relativeTo,
  scratchFolderOf,
  segmentsOf,
  signatureOf,
  templateOf,
} from './masking';
import { isAboutSource, type Sign } from './signs';

interface Sighted {
  call: Call;
  command: SimpleCommand | undefined;
  subject: string;
  sign: Sign;
  line: string;
  root: string | undefined;
}

type Identity = Omit<Cause, 'line'>;

/** Agents guess these one after another, and the lesson is to look them up, whichever was guessed. */
const SCHEMA_NOUN = /^(?:field|property|attribute|column|table|relation)$/;

export function identify(sighted: Sighted): Identity {
  const { call, command, subject, sign, line, root } = sighted;
  const { kind, name, noun } = sign;
  const keyed = (...parts: (string | undefined)[]): Identity => ({
    ...sign,
    key: [kind, ...parts].filter(Boolean).join(':'),
  });
  const stray = kind === 'module' || kind === 'code' || kind === 'other' ? strayFolder(sighted) : undefined;
  if (stray) return { kind: 'stray', key: `stray:${stray}`, name: stray };

  switch (kind) {
    case 'shell':
      if (noun === 'glob' && !isMeantForProgram(name ?? '', command)) return keyed('unmatched');
      if (line.startsWith('ParserError') && /<<-? ?['"]?\w/.test(call.input))
        return { kind, key: 'shell:syntax:<<', name: '<<', noun };
      return keyed(noun, noun === 'syntax' ? (name ?? signatureOf(line.replace(/^\S+\s/, ''))) : undefined);
    case 'program':
      // The shell ran a word that was only meant to be shown as code.
      if (/"[^"]*`/.test(call.input) && call.input.includes(`\`${name}`))
        return { kind: 'shell', key: 'shell:backticks', noun: 'backticks' };
      return keyed(name);
    case 'usage':
      return usage(sighted);
    case 'path':
      return missingPath(sighted);
    case 'folder': {
      const folder = relativeTo(root, name ?? call.paths[0] ?? call.input).replace(/\/$/, '');
      return { kind, key: `folder:${folder}`, name: folder };
    }
    case 'denied': {
      const socket = /\b(?:listen|bind)\b/i.test(line);
      const path = pathsIn(line).findLast((each) => !/\/bin\/\w*sh$/.test(each));
      if (socket) return { kind, key: 'denied:socket', noun: 'socket' };
      if (/\b(?:dial|connect)\b/i.test(line) && !path) return { kind: 'network', key: 'network' };
      const place = path && placeOf(path);
      return { kind, key: `denied:${place ?? command?.program ?? subject}`, name: place };
    }
    case 'service': {
      const address = /(?:[a-z\]]|\.\d+|::1):(\d{2,5})\b|\bport (\d{2,5})\b|([\w.-]+\.sock)\b/.exec(line);
      const where = address?.slice(1).find(Boolean);
      return { kind, key: `service:${where ?? command?.program ?? subject}`, name: where };
    }
    case 'size':
      return { ...keyed(subject), name: call.paths[0] };
    case 'timeout':
      return keyed(subject);
    case 'module':
      return keyed(name?.startsWith('.') ? name : name?.split('.')[0]);
    case 'blocked':
      // A message that only says "no" is about the command. One that gives a reason is about the reason.
      if (/permission (?:to|for)|approval|requested permissions|by policy/i.test(line)) {
        return { kind, key: `blocked:${subject.split(' ', 2).join(' ')}`, noun: 'permission' };
      }
      return keyed(
        template({ ...sighted, line: reasonIn(line) })
          .split(' ', 4)
          .join(' '),
      );
    case 'code':
      return noun === 'run' ? keyed(noun, subject) : keyed(signatureOf(line));
    case 'guard':
      return keyed(signatureOf(line).slice(0, 30));
    case 'other':
      return unexplained(sighted);
    default:
      return keyed(name);
  }
}

function usage(sighted: Sighted): Identity {
  const { call, command, subject, sign } = sighted;
  const { name = '', noun = 'argument' } = sign;
  const bare = name.replace(/=.*/, '');
  const inProse =
    !SCHEMA_NOUN.test(noun) && command?.args.every((word) => /\s/.test(word) || !word.includes(bare.replace(/^-/, '')));
  const supplied = command
    ? mentions(command, bare) && !inProse
    : JSON.stringify([call.input, call.args]).includes(bare);
  // A name that the call did not supply comes from the project's own code or configuration.
  if (!supplied || isAboutSource(sighted.line)) return unexplained(sighted);
  const dashed = /^(?:option|flag|switch|parameter)$/.test(noun) && !bare.startsWith('-');
  const typed = (dashed && command?.args.find((word) => word.replace(/^-+|=.*/g, '') === bare)?.split('=')[0]) || bare;
  const owner = command?.program ?? subject;
  // One operand too many is the same mistake whatever the operand.
  if (noun === 'argument' && /unexpected/i.test(sighted.line) && !/^-/.test(typed) && !subject.includes(typed))
    return { kind: 'usage', key: `usage:${subject}:operand`, name: typed, noun: 'operand' };
  if (SCHEMA_NOUN.test(noun)) return { kind: 'usage', key: `usage:${owner}:schema`, name: typed, noun };
  return { kind: 'usage', key: `usage:${owner}:${typed}`, name: typed, noun: typed.startsWith('-') ? 'option' : noun };
}

function missingPath(sighted: Sighted): Identity {
  const { call, command, sign, line, root } = sighted;
  if (call.action !== 'shell' && /spawn/.test(line)) return unexplained(sighted);
  const given = call.action === 'shell' || call.action === 'search' ? sign.name : (call.paths[0] ?? call.input);
  // In "opening it failed: No such file", the word before the colon is no path.
  if (!given || (/^[a-z]+ed$/.test(given) && !call.input.includes(given))) return unexplained(sighted);
  const name = relativeTo(root, given).replace(/^\.\/|(?<=.)\/$/g, '');
  const from = command ? segmentsOf(directoryOf(call, command, root)) : [];
  const doubled = call.cwd !== undefined && from.includes(segmentsOf(name)[0] ?? '');
  const lost = command?.program === 'cd' && call.input.includes(`cd ${name}`) && !/^[/~]/.test(name);
  if (command && mentions(command, name) && (doubled || lost)) {
    return { kind: 'directory', key: 'directory', name: call.cwd };
  }
  return { kind: 'path', key: `path:${name}`, name };
}

function unexplained(sighted: Sighted): Identity {
  if (isAboutSource(sighted.line)) return { kind: 'code', key: `code:${signatureOf(sighted.line)}` };
  const { call } = sighted;
  const host = call.action === 'web' ? /\/\/([^/]+)/.exec(call.input)?.[1] : undefined;
  if (host) return { kind: 'other', key: `other:${host}`, name: host };
  const text = template({ ...sighted, line: reasonIn(sighted.line) });
  // A few words, such as "not found", mean something else in each program.
  const owner = text.split(' ').length < 4 ? `${sighted.command?.program ?? sighted.subject}:` : '';
  return { kind: 'other', key: `other:${owner}${text}` };
}

function template({ command, subject, line }: Sighted): string {
  const own = subject.split(' ', 2);
  return templateOf(line, command?.args.filter((word) => !word.startsWith('-') && !own.includes(word)) ?? []);
}

/** The scratch folder that an error arose in, when the call did not ask for anything there. */
function strayFolder({ call, line, sign }: Sighted): string | undefined {
  const folder = pathsIn(line)
    .filter((path) => path !== sign.name)
    .map(scratchFolderOf)
    .find(Boolean);
  return folder && !`${call.cwd} ${call.input}`.includes(folder) ? folder : undefined;
}

/** A pattern in an option, an address or brackets. Any other glob without a match is a look for files that are not there. */
function isMeantForProgram(pattern: string, command: SimpleCommand | undefined): boolean {
  const option = command?.args[command.args.indexOf(pattern) - 1];
  return /^-|\w\?\w|[[(^]/.test(pattern) || /^-(?:i?name|path|g|-glob|-include|-exclude|-filter)$/.test(option ?? '');
}
