import { subjectOf, type SimpleCommand } from './parse';
import { isIncidental, isViewer } from './programs';
import { remember } from './remember';

const LOOKS =
  /(?:^| )(?:status|diff|log|logs|show|blame|grep|list|ls|view|read|cat|find|branch|ls-files|rev-parse)(?: |$)/;

/** It changes nothing and prints what others wrote. */
export function onlyLooks(command: SimpleCommand): boolean {
  return command.incidental || isViewer(command.program) || LOOKS.test(subjectOf(command));
}

/** A line that only looks at things, cut down to its programs and options. Undefined for any other line, and for one too intricate to tell without parsing. */
export const outlineOf = remember((line): string | undefined => {
  const bare = line.replace(/'[^']*'|"(?:[^"\\$`]|\\.|\$(?!\())*"|\\./gs, '_').replace(/\d?>&\d|2> ?\/dev\/null/g, '');
  if (/[<>`(){}'"]/.test(bare)) return undefined;
  const outline: string[] = [];
  for (const part of bare.split(/[|;&\n]+/)) {
    const [program = '', ...words] = part.trim().split(/\s+/);
    if (program === '' || isIncidental(program)) continue;
    const verb = isViewer(program) ? [] : words.slice(0, 1);
    if (!isViewer(program) && !(program === 'git' && LOOKS.test(verb.join()))) return undefined;
    outline.push([program, ...verb, ...words.filter((word) => /^--?[A-Za-z]/.test(word))].join(' '));
  }
  return outline.join(' && ');
});
