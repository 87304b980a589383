import { holdsWord } from '../blame';
import { commandsOf } from '../call';
import { SHELL_PREFIX } from '../output';
import { NAME, QUOTED, does, namesOf, pattern, type Cases, type Kind } from './kind';

/** What shells exit with when they find no program, in any language. */
const NOT_FOUND = [127, 9009];

/** There is no such program. */
export const program: Kind = {
  name: 'program',
  fault: 'call',
  scope: 'machine',
  cue: /found|recognized|no such|spawn|locate|interpreter/i,
  patterns: [
    pattern`command not found: ${NAME}`,
    /(?<![^\s:])(?<name>[^\s:]+): command not found/i,
    /: (?:line )?\d+: (?<name>[^\s:]+): not found$/,
    pattern`${QUOTED}(?: is not recognized as|: executable file not found)`,
    pattern`^(?:\S*/)?(?:env|xargs|make(?:\[\d+\])?): ${NAME}(?<!\.\w+): No such file`,
    pattern`(?:failed to spawn:? |could not locate executable |\bspawn (?=\S+ ENOENT))${NAME}`,
    /ObjectNotFound: \((?<name>[\w.-]+):String\) \[\], CommandNotFound/,
    /(?<name>[\w.-]+): \S+: bad interpreter/,
    [/(?<name>function definition file) not found/, 'function'],
    [/^(?<name>Python) was not found.*Microsoft Store/, 'stub'],
  ],
  sees(call, lines) {
    const typed = (line: string): string | undefined =>
      commandsOf(call)
        .map(({ words, wrappers }) => (wrappers[0] ?? words[0])?.split(' ')[0] ?? '')
        .find((word) => word !== 'cd' && (line.includes(`: ${word}: `) || line.includes(`'${word}'`)));
    // In English the patterns tell more. Elsewhere the shell's naming of the program, and nothing else, is the sign.
    const index = lines.findIndex(
      (line) =>
        (SHELL_PREFIX.test(line) || NOT_FOUND.includes(call.exitCode ?? 0)) &&
        !/\b(?:not?|denied|cannot|is|error|bad|invalid|too|required)\b/i.test(line) &&
        typed(line),
    );
    return index >= 0 && { index, name: typed(lines[index] ?? '') };
  },
  read({ call, line, name = '', noun }) {
    const meant = commandsOf(call).find(({ program: typed }) =>
      noun === 'stub' ? typed.startsWith('python') : noun && holdsWord(line, typed),
    );
    return meant ? { key: meant.program, name: meant.program, command: meant } : { key: name };
  },
  problem(story) {
    const names = namesOf(story, 'and');
    if (story.noun === 'function') return `${names} is a broken shell function (“function definition file not found”)`;
    return story.noun === 'stub'
      ? `${names} is only the Microsoft Store's stub`
      : `${does(names, 'is', 'are')} not on the PATH (command not found)`;
  },
  advice: ({ noun, name }) => noun === 'function' && `Run \`command ${name}\` or its full path`,
};

export const cases: Cases = [
  ['pytest -q', 'bash: line 1: pytest: command not found', 'program:pytest'],
  ['python a.py', '/bin/bash: ligne 1: python: commande introuvable', 'program:python'],
  [
    'python3 a.py',
    'Python was not found; run without arguments to install from the Microsoft Store',
    'program:python3',
  ],
  ['grep a b', "grep : The term 'grep' is not recognized as the name of a cmdlet", 'program:grep'],
];
