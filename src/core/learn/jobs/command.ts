// A step of a job as one command that really worked, with a name for each value that belonged to its occasion.
import { groupBy, tally, unique } from '../../base';
import { isRisky } from '../../calls';
import type { Done } from '../workflows/clues';
import { commandOf, isHandover } from '../workflows/steps';
import { inFolder } from '../workflows/template';

const WORDED = /^(?:-a?m|--(message|title|body|notes|comment))$/;
const TAKES_BRANCH = /^git (?:push|pull|fetch|rebase|merge|checkout|switch)/;

/** `uses` are of one step, one from each request. */
export function usualCommand(uses: readonly Done[]): string {
  const users = new Map(tally(uses.flatMap(({ args }) => unique(args))));
  const isSettled = (word: string): boolean => (users.get(word) ?? 0) >= Math.max(2, uses.length / 3);
  const safe = uses.filter((use) => !isRisky(commandOf(use)));
  const commands = (safe.length > 0 ? safe : uses).map((use) => inFolder(use.directory, generalised(use, isSettled)));
  // What had to be named without knowing what it is leaves the reader guessing.
  const merit = ([command, same]: [string, string[]]): number =>
    same.length / (command.includes('{value}') ? 10 : 1) - command.length / 1000;
  return [...groupBy(commands, String)].sort((left, right) => merit(right) - merit(left))[0]?.[0] ?? '';
}

function generalised({ key, lead, args }: Done, isSettled: (word: string) => boolean): string {
  let branches = 0;
  const parts = args.map((word, index) => {
    const option = args[index - 1] ?? '';
    const [isWorded, name = 'message'] = (isHandover(key) && WORDED.exec(option)) || [];
    if (isWorded) return `"{${name}}"`;
    if (word.includes('…')) return '"{value}"';
    const numbered = word.replace(/(?<=^|\/|#|=)\d{2,}(?=$|\/)|^\d+$/g, '{number}');
    if (isHandover(key) && numbered !== word && !/^(?:-[Ln]|--limit)$/.test(option)) return numbered;
    if (isSettled(word) || word.startsWith('-')) return word;
    if (/^[0-9a-f]{7,40}$/.test(word)) return '{commit}';
    if (/^v?\d+\.\d+\.\d/.test(word)) return '{version}';
    const isBranch = /^--(?:head|branch)$/.test(option) || (TAKES_BRANCH.test(key) && /[/_-]/.test(word));
    if (isBranch)
      return `${/^(?:origin|upstream)\//.exec(word)?.[0] ?? ''}{${(branches += 1) > 1 ? 'base' : 'branch'}}`;
    return /^[\w.@/-]*(?:\/[\w.-]*|\.[a-z]+)$/.test(word) && !/^--?[a-zA-Z]/.test(option) && !/ api /.test(key)
      ? '{files}'
      : word;
  });
  return [lead, ...parts.filter((word, index) => word !== '{files}' || parts[index - 1] !== word)].join(' ');
}
