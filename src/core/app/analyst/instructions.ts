import { kindOfTarget, readGuidance } from '../../guidance';
import type { InstructionFile } from '../../learn';
import type { Project } from '../../store';
import { worktreeOf } from '../proposals/inputs';

/** The project's guidance as a dossier draws on it, with the files that agents always load first. */
export function instructionsOf(project: Project): InstructionFile[] {
  const files = readGuidance(worktreeOf(project)).map(({ path, text }) => ({
    path,
    text,
    isSkill: kindOfTarget(path) === 'skill',
  }));
  return files.sort((left, right) => Number(left.isSkill) - Number(right.isSkill));
}
