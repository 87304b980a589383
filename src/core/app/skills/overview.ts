import type { Problem } from '../../base';
import { readForged, readValidations, type ForgedSkill } from '../../formats';
import { overviewOf, readSkillsAt, type AssessedGap, type Skill, type SkillOverview } from '../../guidance';
import type { Project } from '../../store';
import type { Context } from '../context';
import { inputsOf } from '../proposals/inputs';

export interface SkillLibrary {
  overviews: SkillOverview[];
  gaps: AssessedGap[];
  unreadable: Problem[];
}

export interface GapList {
  gaps: AssessedGap[];
  forged: ForgedSkill[];
  /** How many gaps may be open. */
  limit: number;
  unreadable: Problem[];
}

/** The project's skills and the user's, or else those at or below the absolute `paths`. */
export function listSkills({ project }: Context, paths: string[] = [], inputs = inputsOf(project)): SkillOverview[] {
  const skills = paths.length > 0 ? paths.flatMap((path) => readSkillsAt(project, path)) : inputs.skills;
  return overviewOf(skills, inputs.usageOf, readValidations(project.store));
}

export function skillLibrary(context: Context): SkillLibrary {
  const inputs = inputsOf(context.project);
  return {
    overviews: listSkills(context, [], inputs),
    gaps: inputs.assessedGaps,
    unreadable: context.project.store.problems,
  };
}

export function gapList({ project }: Context): GapList {
  const { assessedGaps: gaps, gapRegistry } = inputsOf(project);
  return { gaps, forged: readForged(project.store), limit: gapRegistry.limit, unreadable: project.store.problems };
}

export function folderForNewSkills(project: Project, skills: Skill[]): string {
  return Object.assign(inputsOf(project), { skills }).skillFolder;
}
