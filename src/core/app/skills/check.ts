import { pathWithin, type CheckProblem } from '../../base';
import { GAPS, checkGaps, checkRegistry, checkRelations, checkTree, readForged, readStanding } from '../../formats';
import { checkSkillFiles, checkTracking, findSkill } from '../../guidance';
import { Store, type Project } from '../../store';
import type { Context } from '../context';
import { inputsOf } from '../proposals/inputs';

/** A problem whose `file` is relative to the project or the store, and the part of the audit that it belongs to. */
export interface SkillCheckEntry extends CheckProblem {
  area: 'files' | 'registry' | 'tracking' | 'gaps';
}

/** Audits the project's skills, the registry of forged ones, their place in git, and the gaps. */
export async function checkSkills(project: Project): Promise<CheckProblem[]> {
  // A store of its own collects the files that this audit could not read, and no others.
  const store = new Store(project.store.root);
  const inputs = inputsOf({ ...project, store });
  const skills = inputs.skills.filter((skill) => skill.scope === 'project');
  const forged = readForged(store);
  const live = forged.filter((record) => !record.archived_date);
  const { gaps, tree } = inputs;
  // This is read only so that what is wrong with its files is reported.
  readStanding(store);
  const problems = [
    ...checkSkillFiles(project.root, skills, inputs.usageOf),
    ...checkRegistry(store, live, skills),
    ...(await checkTracking(
      tree,
      live.flatMap((record) => findSkill(skills, record.name) ?? []),
    )),
    ...checkGaps(store, gaps, forged),
    ...checkTree(store, live, gaps),
    ...checkRelations(store, inputs.skills),
  ];
  return [
    ...store.problems.map((problem): CheckProblem => ({ ...problem, level: 'error', code: 'malformed-file' })),
    ...problems,
  ];
}

export async function checkSkillsByArea({ project }: Context): Promise<SkillCheckEntry[]> {
  return (await checkSkills(project)).map((problem) => {
    const inStore = pathWithin(project.store.root, problem.file);
    return {
      ...problem,
      area: areaOf(problem, inStore),
      file: pathWithin(project.root, problem.file) || inStore || problem.file,
    };
  });
}

function areaOf({ code }: CheckProblem, inStore: string | undefined): SkillCheckEntry['area'] {
  if (/^(?:skill-ignored|skill-untracked|tracking-unknown)$/.test(code)) return 'tracking';
  if (inStore === GAPS.name) return 'gaps';
  return inStore !== undefined || code === 'skill-unregistered' ? 'registry' : 'files';
}
