import { pathsIn, segmentsOf } from '../paths';
import { does, namesOf, type Cases, type Kind } from './kind';

const SCRATCH = /^\.?(?:tmp|temp|scratch|backups?|worktrees?|trash)$/i;

/** A tool picked up files in a scratch folder of the project, where the call asked for nothing. */
export const stray: Kind = {
  name: 'stray',
  fault: 'unclear',
  scope: 'repository',
  isFact: true,
  patterns: [/^(?=.*(?:FAIL|[Ee]rror|Cannot find|:\d+:\d+)).*(?:te?mp|scratch|backups?|worktrees?|trash)[\\/]/],
  read({ call, line }) {
    const name = pathsIn(line).map(scratchFolderOf).find(Boolean);
    return name && !`${call.cwd} ${call.input}`.includes(name) ? { key: name, name } : undefined;
  },
  problem: (story) => `${does(story.who, 'fails')} on leftover files in ${namesOf(story, 'and')}`,
  advice: (story) =>
    story.cure?.kind !== 'add' &&
    `Look for leftovers in ${namesOf(story, 'and')} before you blame your change, and ask before you clear them`,
};

function scratchFolderOf(path: string): string | undefined {
  const segments = segmentsOf(path);
  const at = segments.findIndex((each) => SCRATCH.test(each));
  if (at < 0 || at > segments.length - 3 || /^(?:[/~]|[A-Z]:)/.test(path)) return undefined;
  const [parent = '', folder = '', child = ''] = [segments[at - 1], segments[at], segments[at + 1]];
  if (/^\.\w/.test(parent)) return `${parent}/${folder}`;
  return /worktree/i.test(folder) || !/^[a-z_]+$/.test(child) ? folder : `${folder}/${child}`;
}

export const cases: Cases = [['npx jest', 'FAIL .claude/worktrees/a/src/a.test.js', 'stray:.claude/worktrees']];
