import { lintSkill, scriptedProposals, type Context, type SkillProblem } from '../../core/app';
import type { Row } from '../shell/row';

export {
  dismissSkillGap,
  forgeGap,
  gapStanding,
  recordSkillGap,
  writeGap,
  requestLevelUp,
  requestSkill,
  runMutationAnalysis,
  runSkillScripts,
  skillScripts,
  stageSkillFiles,
} from '../../core/app';
export { gapReport, skillCheckReport } from './reports';
export { skillRows } from './rows';

export function lintSkillText(_: Context, { text, path }: { text: string; path: string }): SkillProblem[] {
  return lintSkill(text, path);
}

export function scriptedProposalRows(context: Context): Row[] {
  return scriptedProposals(context).map(({ id, title }) => ({ id, label: title, subject: id }));
}
