import { inlineCode } from '../../base';
import { commandsOf } from '../call';
import { SHELL_PREFIX } from '../output';
import { reasonIn, signatureOf } from '../template';
import type { Cases, Kind } from './kind';

const TRAPS: Record<string, [problem: string, advice: string]> = {
  glob: [
    'zsh aborts a command whose unquoted glob matches nothing (“no matches found”)',
    'Quote globs that are meant for the program, and use `find` for files that may not exist',
  ],
  backticks: [
    'Backticks inside double quotes are run by the shell',
    'Put patterns and messages that contain backticks in single quotes',
  ],
  variable: ['NAME is a read-only variable in this shell', 'Do not name a shell variable NAME'],
  path: ['A variable named `path` replaces the `PATH` in zsh', 'Do not name a shell variable `path`'],
  splitting: [
    'zsh does not word-split a command that is kept in a variable',
    'Write a command out, or wrap it in a function, instead of running `$VARIABLE`',
  ],
  equals: ['zsh takes an unquoted word that starts with `=` for a command', 'Quote separators such as `echo "==="`'],
  exclamation: ['`!` in an inline script reaches the program as `\\!`', 'Put scripts that contain `!` in a file'],
  newlines: [
    'Multi-line commands lose their newlines in this shell',
    'Join commands with `&&` on one line, or run them separately',
  ],
  noclobber: [
    '`>` and `cp` do not overwrite an existing file in this shell',
    'Overwrite files with `>|` and `command cp -f`',
  ],
  assignment: ['PowerShell takes `NAME=value` for a program', "Set variables as `$env:NAME='value';` in PowerShell"],
  set: ['cmd takes `NAME=value` for a program', 'Set variables with `set NAME=value&&` in cmd'],
  dollar: ['The shell expands a `$` in a file name', 'Put paths that contain `$` in single quotes'],
  fish: ['The shell is fish, which refuses the syntax of Bash', 'Run Bash syntax through `bash -c`'],
  bash3: ['The default `bash` is version 3, without what the scripts use', 'Run scripts with Bash 4 or later'],
  conda: ['`conda activate` does not work in this shell', 'Run commands with `conda run -n <environment>`'],
  '&&': ['Windows PowerShell does not understand `&&`', 'Separate commands with `;`, or run them one at a time'],
  '<<': ['PowerShell has no `<<` here-documents', "Pipe in a here-string (`@'` … `'@`), or write a script file"],
};

/** The shell could not run the line as it was meant. */
export const shell: Kind = {
  name: 'shell',
  fault: 'call',
  scope: 'machine',
  isInWords: true,
  isPlain: true,
  patterns: [
    [/(?:no matches found|no match|bad pattern): (?<name>.+)/, 'glob'],
    [/(?:read-only variable:|Cannot overwrite variable) (?<name>\w+)/, 'variable'],
    [/\b(?<name>\w+): readonly variable/, 'variable'],
    [/'\w+=[^']*' is not recognized as/, 'assignment'],
    [/token '(?:&&|\|\|)' is not a valid statement separator|^ParserError.*&&/, '&&'],
    [/^fish: (?:Unsupported|Expected|Missing end|Unexpected)|In fish, please/, 'fish'],
    [/declare: -[Ag]: invalid option|(?:mapfile|readarray): command not found/, 'bash3'],
    [/[Rr]un '?conda init|not been properly configured to use 'conda/, 'conda'],
    [/:\d+: =\S* not found$/, 'equals'],
    [/:\d+: file exists: |cannot overwrite existing file|^overwrite .*\? \(y\/n/, 'noclobber'],
    [/(?:command not found|no such file or directory): \w+ [-\w]/, 'splitting'],
    [/command not found(?:: (?<name>\S+))?/, 'missing'],
    [/^ParserError|parse error|syntax error|bad substitution|unmatched|unexpected EOF|event not found/i, 'syntax'],
  ],
  sees({ input, output = '' }, lines) {
    const index =
      output.includes('\\!') && /(?<!\\)!/.test(input) ? lines.findIndex((line) => /error/i.test(line)) : -1;
    if (index >= 0 && !input.includes('\\!')) return { index, noun: 'exclamation' };
    // In any language, the shell names the variable that it took for a program.
    const variable = /(?:^|&& ?|; ?)([A-Z]\w+)=\S* +\w/.exec(input)?.[1];
    const named = variable
      ? lines.findIndex((line) => new RegExp(`^(?:\\w+ \\w+ )?["']${variable}["'] |^${variable}=\\S* ?: `).test(line))
      : -1;
    if (named >= 0) return { index: named, noun: lines[named]?.includes(`${variable}=`) ? 'assignment' : 'set' };
    const expanded = /(?<!['\w./$-])[\w./-]+[./]\$[a-z]\w*\.[\w.]+/.exec(input)?.[0].replace(/\$\w+/, '');
    const lost = expanded ? lines.findIndex((line) => line.includes(expanded)) : -1;
    if (lost >= 0) return { index: lost, noun: 'dollar' };
    // A command is given the first word of the next line.
    const joined = lines.findIndex((line) => {
      const [, speaker, word] = /^(\w+): (?:invalid [\w ]+: )?([a-z]+)(?:: No such|$)/.exec(line) ?? [];
      return word && new RegExp(`\\b${speaker} [^\\n]*\\n\\s*${word} `).test(input);
    });
    return joined >= 0 && { index: joined, noun: 'newlines' };
  },
  read({ call, line, name, noun = '' }) {
    const trap = (found: string): ReturnType<Kind['read']> => ({ key: found, noun: found, name: undefined });
    if (noun === 'variable') return { key: `${noun}:${name}` };
    if (noun === 'splitting' && !commandsOf(call).some(({ words }) => words[0]?.includes('$'))) return undefined;
    if (noun !== 'missing' && noun !== 'syntax') return { key: noun };
    if (!SHELL_PREFIX.test(line)) return undefined;
    if (line.startsWith('ParserError')) {
      if (/<<-? ?['"]?\w/.test(call.input)) return trap('<<');
    } else if (/"[^"\n]*(?<!\\)`/.test(call.input)) {
      const word = name ?? /([^\s:]+): command/.exec(line)?.[1];
      if (noun === 'syntax' || call.input.includes(`\`${word}`)) return trap('backticks');
    }
    if (noun === 'syntax') return { key: `syntax:${signatureOf(reasonIn(line))}` };
    return name && /(?:^|[\s;(])(?:path=|for path in|read (?:-r )?(?:\w+ )*path\b)/.test(call.input)
      ? trap('path')
      : undefined;
  },
  problem: ({ noun, name, said }) =>
    TRAPS[noun]?.[0].replace(/^NAME/, inlineCode(name)) ?? `The shell cannot parse some commands: ${said}`,
  advice: ({ noun, name }) => TRAPS[noun]?.[1].replace(/NAME$/, inlineCode(name)),
};

export const cases: Cases = [
  ['grep -r x --include=*.rb .', '(eval):1: no matches found: --include=*.rb', 'shell:glob'],
  ['rg "a|```" docs', 'zsh:1: unmatched "', 'shell:backticks'],
  ['for path in a b; do curl $path; done', 'zsh:1: command not found: curl', 'shell:path'],
  ['G="git -C a"; $G status', '(eval):1: command not found: git -C a', 'shell:splitting'],
  ['cat app/a.$id.tsx', 'cat: app/a..tsx: No such file or directory', 'shell:dollar'],
  ['make; echo $?', 'fish: $? is not the exit status. In fish, please use $status.', 'shell:fish'],
  ['./a.sh', './a.sh: line 4: declare: -A: invalid option', 'shell:bash3'],
  ['status=1', 'zsh:1: read-only variable: status', 'shell:variable:status'],
  ['make > out.txt', '(eval):1: file exists: out.txt', 'shell:noclobber'],
  ['CI=1 make', '"CI" no se reconoce como un comando interno o externo,', 'shell:set'],
  ['cd a && make', "The token '&&' is not a valid statement separator in this version.", 'shell:&&'],
];
