import type { Cases, Kind } from './kind';

/** For each way in which the GNU and BSD tools differ: its message, the option, what is wrong, and what works. */
const DIFFERENCES: [RegExp, option: string, problem: string, advice: string][] = [
  [
    /^sed: \d+: ".*": (?:extra characters|invalid command|command \w expects|undefined label)/,
    '-i',
    '`sed -i` needs a suffix in BSD `sed`',
    "Write `sed -i ''`",
  ],
  [
    /^stat: cannot read file system information for '%/,
    '-f',
    '`stat -f` shows file system information, since this `stat` is GNU',
    'Use `stat -c` for formats',
  ],
  [/^stat: illegal option -- c/, '-c', '`stat -c` is not an option of BSD `stat`', 'Use `stat -f` for formats'],
  [/^date: illegal option -- d/, '-d', '`date -d` is not an option of BSD `date`', 'Use `date -v` or `date -j -f`'],
  [
    /^cat: illegal option -- A/,
    '-A',
    '`cat -A` is not an option of BSD `cat`',
    'Use `cat -vet` or `od -c` to see whitespace',
  ],
  [
    /^grep: invalid option -- P/,
    '-P',
    '`grep -P` is not an option of BSD `grep`',
    'Use `grep -E` with POSIX classes such as `[0-9]`',
  ],
  [
    /^head: illegal line count -- -/,
    '-n',
    '`head -n` takes no negative count in BSD `head`',
    "Use `sed '$d'` to leave out a last line",
  ],
];

/** A system tool was called in the other family's way. */
export const dialect: Kind = {
  name: 'dialect',
  fault: 'call',
  scope: 'machine',
  isInWords: true,
  patterns: DIFFERENCES.map(([message], at) => [message, String(at)]),
  read({ command, line, noun }) {
    const name = DIFFERENCES[Number(noun)]?.[1] ?? '';
    return command?.args.some((word) => /^-\w/.test(word) && word.includes(name.charAt(1)))
      ? { key: `${line.split(':')[0]} ${name}`, name }
      : undefined;
  },
  problem: ({ noun }) => DIFFERENCES[Number(noun)]?.[2] ?? '',
  advice: ({ noun }) => DIFFERENCES[Number(noun)]?.[3],
};

export const cases: Cases = [
  ['grep -rP x .', 'grep: invalid option -- P', 'dialect:grep -P'],
  ["sed -i 's/a/b/' README.md", 'sed: 1: "README.md": invalid command code R', 'dialect:sed -i'],
];
