import { inlineCode } from '../../base';
import { mentions } from '../blame';
import { commandsOf, directoryOf } from '../call';
import { isInProject, segmentsOf } from '../paths';
import { namesOf, type Cases, type Kind } from './kind';
import { MISSING_PATH, pathOf } from './path';

/** A path from the project's root was used while the shell was still in a subfolder. */
export const directory: Kind = {
  name: 'directory',
  fault: 'call',
  scope: 'repository',
  isInWords: true,
  isPlain: true,
  isCommonplace: true,
  cue: /file|directory|path|exist|ambiguous/i,
  patterns: MISSING_PATH,
  read(seen) {
    const { call, command, root } = seen;
    const name = pathOf(seen);
    if (!command || !name || !isInProject(name) || !mentions(command, name)) return undefined;
    const doubled = segmentsOf(directoryOf(call, command, root)).includes(segmentsOf(name)[0] ?? '');
    if (command.program !== 'cd' && !(doubled && call.cwd)) return undefined;
    // A `cd` that fails is the trouble of the command that it was for.
    const meant = command.incidental ? commandsOf(call).find((each) => !each.incidental) : command;
    return { key: '', name: call.cwd ?? name, command: meant ?? command };
  },
  problem: (story) =>
    `Relative paths fail because the shell is still in ${namesOf(story, 'or')} after an earlier ${inlineCode('cd')}`,
  advice: () => 'Use absolute paths, or `cd` to the repository root first',
};

export const cases: Cases = [['cd web && pnpm build', '(eval):cd:1: no such file or directory: web', 'directory:']];
