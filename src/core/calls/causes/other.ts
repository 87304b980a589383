import { isComplaint, isTelling } from '../output';
import { reasonIn, templateOf } from '../template';
import { isAboutSource } from './code';
import { does, type Cases, type Kind } from './kind';

/** A message of no known kind, in any language. Its template is the cause. */
export const other: Kind = {
  name: 'other',
  fault: 'unclear',
  scope: 'repository',
  patterns: [],
  read({ call, command, subject, line: opening, lines, index }) {
    if (isAboutSource(opening)) return undefined;
    const host = call.action === 'web' ? /\/\/([^/]+)/.exec(call.input)?.[1] : undefined;
    if (host) return { key: host, name: host };
    const next = lines[index + 1] ?? '';
    // In a chain of causes, each on its own line after the same mark, the last says most.
    if (opening.startsWith('> ') && next.startsWith('> ')) return undefined;
    const line = opening.endsWith(':') && isTelling(next) && !isComplaint(next) ? `${opening} ${next}` : opening;
    const own = subject.split(' ', 2);
    const supplied = command?.args.filter((word) => !word.startsWith('-') && !own.includes(word));
    const text = templateOf(reasonIn(line), supplied);
    // A few words, such as "not found", mean something else in each program.
    return { key: text.length < 16 ? `${command?.program ?? subject}: ${text}` : text, line };
  },
  problem({ who, name, noun, said }) {
    if (name) return `Fetching from ${name} fails with ${said}`;
    return `${noun === 'warning' ? does(who, 'warns') : `${does(who, 'fails')} with`} ${said}`;
  },
};

export const cases: Cases = [
  ['deploy', "Fehler: Profil 'test' hat 3 ungültige Einträge", 'other:profil # hat # ungültige einträge'],
];
