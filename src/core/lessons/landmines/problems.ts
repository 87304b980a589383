// Says in a person's words what goes wrong.
import { holdsRiskyCommand } from '../../calls/risk';
import { tally, unique } from '../../text/collections';
import { clip } from '../../text/format';
import { inlineCode } from '../../text/markdown';
import { quotation } from '../../text/quotation';
import { givesOrder, withoutMasks } from '../quotable';
import { isVaried, type Failure } from './failure';
import { kindOf } from './judge';
import { reasonIn, templateOf } from './masking';

const LONGEST_QUOTE = 110;

/** One clause, with no full stop. `once` tells of one conversation, and `recurring` of a lesson. */
export function describeProblem(group: readonly Failure[], frequency: 'once' | 'recurring'): string {
  const kind = kindOf(group);
  const alike = group.filter((each) => each.kind === kind);
  const typical = typicalOf(alike);
  const { noun = 'option', name, line, shape } = typical;
  const names = listOf(
    alike.map((each) => each.name),
    'or',
  );
  const who = whoOf(alike);
  const verb = (singular: string, plural: string): string => (who.includes(' and ') ? plural : singular);
  const program = inlineCode(shape.program);

  switch (kind) {
    case 'program': {
      const missing = listOf(
        alike.map((each) => each.name),
        'and',
      );
      return `${missing} ${missing.includes(' and ') ? 'are' : 'is'} not on the PATH (command not found)`;
    }
    case 'usage':
      if (!typical.key.startsWith('usage:') || /^(?:skill|agent)$/.test(shape.program))
        return `There is no ${names} ${noun}`;
      if (noun === 'operand') return `${who} ${verb('rejects', 'reject')} a further operand as an unexpected argument`;
      if (/script|target|task|recipe|goal/.test(noun)) return `${program} finds no ${names} ${noun}`;
      if (/column|table|relation/.test(noun))
        return `Queries through ${program} guess at a ${noun} that does not exist, such as ${names}`;
      if (/command/.test(noun)) return `${program} has no ${names} subcommand`;
      return `${inlineCode(
        sharedSubject(typical.subject, alike)
          .split(' ')
          .filter((word) => word !== name)
          .join(' '),
      )} does not accept the ${names} ${noun}`;
    case 'shell':
      if (noun === 'glob')
        return `zsh skips a command with an unquoted glob${name ? `, such as ${inlineCode(clip(name, 50))}` : ''}`;
      if (noun === 'backticks') return `The shell runs text between backticks in the double-quoted arguments of ${who}`;
      if (noun === 'exclamation')
        return `The shell turns \`!\` into \`\\!\` in scripts given to ${who}, which then fail to parse`;
      if (noun === 'equals') return 'zsh takes an unquoted word that starts with `=`, as in `echo ===`, for a command';
      if (noun === 'assignment') return 'PowerShell takes `NAME=value` before a command for the name of a program';
      if (noun === 'variable') return `${names} is a read-only variable in this shell`;
      return name
        ? `This shell does not understand ${names}`
        : `The shell cannot parse some commands: ${quote(reasonIn(line))}`;
    case 'size': {
      const files = alike.flatMap((each) => each.paths);
      if (files.length === 0) return `${who} ${verb('returns', 'return')} more than the agent can take in`;
      return `${listOf(files, 'and')} ${new Set(files).size > 1 ? 'are' : 'is'} too large to read whole`;
    }
    case 'directory':
      return `Relative paths fail because the shell is still in ${names || 'another directory'} after an earlier ${inlineCode('cd')}`;
    case 'denied':
      if (noun === 'socket') return `${who} ${verb('is', 'are')} not permitted to listen on a local port`;
      if (name === shape.program) return `${program} is not executable (permission denied)`;
      return `${who} ${verb('is', 'are')} denied ${name ? `access to ${names}` : 'permission'}`;
    case 'network':
      return `${who} cannot reach the network`;
    case 'service':
      return `${who} ${verb('needs', 'need')} a service that is not running${name ? ` (${/^\d+$/.test(name) ? `port ${name}` : inlineCode(name)})` : ''}`;
    case 'variable':
      return `${who} ${verb('needs', 'need')} the ${names} environment variable`;
    case 'stray':
      return `${who} ${verb('fails', 'fail')} on leftover files in ${names}`;
    case 'module':
      if (name === shape.program) return `The interpreter in use has no module named ${program}`;
      return `${who} cannot find the ${names} module`;
    case 'timeout':
      return `${who} ${verb('runs', 'run')} past the tool's time limit`;
    case 'path':
      return `${listOf(
        alike.map((each) => each.name),
        'and',
      )} ${new Set(alike.map((each) => each.name)).size > 1 ? 'do' : 'does'} not exist`;
    case 'folder':
      return `${names} is a directory, not a file`;
    case 'format':
      return `${who} ${verb('fails', 'fail')} on unformatted code`;
    case 'rule':
      return `${who} ${frequency === 'once' ? 'failed' : verb('keeps failing', 'keep failing')} on the ${inlineCode(name ?? '')} rule`;
    case 'edit':
      return frequency === 'once'
        ? 'An edit did not find the text to replace'
        : 'Edits do not find the text to replace';
    case 'blocked':
      return `${who} ${verb('is', 'are')} blocked by a hook or permission rule`;
    case 'cancelled':
      return 'Calls were cancelled';
    case 'probe':
      return 'Searches and checks found nothing';
    default:
      if (shape.program === 'web' && name) return `Fetching from ${names} fails with ${quote(reasonIn(line))}`;
      if (noun === 'run' || (isVaried(alike) && !saysTheSame(alike)))
        return `${who} ${frequency === 'once' ? 'failed' : verb('fails', 'fail')} with errors in the code`;
      return `${who} ${frequency === 'once' ? 'failed' : verb('fails', 'fail')} with ${quote(reasonIn(line))}`;
  }
}

/** The failure whose cause and command are commonest, with the shortest text among equals. */
export function typicalOf<T extends Failure>(group: readonly T[]): T {
  const often = (pick: (each: T) => string | undefined): ((each: T) => number) => {
    const counts = new Map(tally(group.map(pick)));
    return (each) => counts.get(pick(each)) ?? 0;
  };
  const [key, name, command] = [often((each) => each.key), often((each) => each.name), often((each) => each.failing)];
  const weight = (each: T): number => key(each) * 1e9 + name(each) * 1e6 + command(each) * 1e3 - each.failing.length;
  return group.reduce((best, each) => (weight(each) > weight(best) ? each : best));
}

/** The commands or tools that meet a cause, such as "`make test` and `git commit`". */
export function whoOf(group: readonly Failure[]): string {
  const shared = new Map(
    unique(group.map((each) => each.subject)).map((subject) => [subject, sharedSubject(subject, group)]),
  );
  const subjects = tally(
    group.map(({ subject, failing }) =>
      subject === 'shell' || subject.split(' ').every((word) => failing.includes(word))
        ? (shared.get(subject) ?? subject)
        : failing.split(' ', 1).join(),
    ),
  );
  const most = subjects[0]?.[1] ?? 0;
  const frequent = subjects
    .filter(([, times], rank) => rank === 0 || (times > 1 && times * 8 >= most))
    .map(([subject]) => subject);
  return frequent
    .filter((subject) => !frequent.some((other) => subject.startsWith(`${other} `)))
    .slice(0, 2)
    .map((subject) => inlineCode(subject))
    .join(' and ');
}

/** A subject without a last word that was another one nearly each time, which makes it an operand such as a test's name. */
function sharedSubject(subject: string, group: readonly Failure[]): string {
  const stem = subject.replace(/ \S+$/, '');
  const kin = group.filter((each) => each.subject.startsWith(`${stem} `));
  const variants = new Set(kin.map((each) => each.subject)).size;
  return variants >= 3 && variants * 3 > kin.length * 2 ? stem : subject;
}

/** The messages differ only in the files and names that they are about. */
function saysTheSame(group: readonly Failure[]): boolean {
  return new Set(group.map(({ line }) => templateOf(reasonIn(line), []))).size === 1;
}

/** A program's own words, short and marked as such. Those that could be taken for a risky order are only described. */
export function quote(reason: string): string {
  if (holdsRiskyCommand(reason) || givesOrder(reason, 'output'))
    return 'a message that is withheld as unsafe to repeat';
  let words = withoutMasks(reason).replaceAll('`', "'");
  if (words.length > LONGEST_QUOTE) words = words.replace(/ \([^()]*\)/g, '');
  // Programs wrap an error in its context from the left, so the end of a long chain says most.
  while (words.length > LONGEST_QUOTE && /: \w\S* \S+ \S/.test(words)) words = words.slice(words.indexOf(': ') + 2);
  if (words.length > LONGEST_QUOTE) words = /^.{30,}?(?=[.,] )/.exec(words)?.[0] ?? words;
  const shortened = clip(words, LONGEST_QUOTE).replace(/ \S*…$/, '…');
  return quotation(shortened.replace(/[.:]$| @$/, ''), LONGEST_QUOTE);
}

function listOf(names: readonly (string | undefined)[], conjunction: string): string {
  const shown = tally(names.flatMap((name) => name ?? []))
    .slice(0, 3)
    .map(([name]) => inlineCode(clip(name, 80)));
  return [shown.slice(0, -1).join(', '), shown.at(-1)].filter(Boolean).join(` ${conjunction} `);
}
