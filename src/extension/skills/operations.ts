import {
  forgeGap,
  lintSkill,
  requestLevelUp,
  requestSkill,
  scriptedProposals,
  type Context,
  type ForgeRequest,
  type LevelUpRequest,
  type SkillProblem,
  type SkillRequest,
} from '../../core/app';
import type { Row } from '../shell/row';

export {
  dismissSkillGap,
  gapStanding,
  recordSkillGap,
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

/** This and the next two give the id of the proposal. */
export async function forgeSkillFromGap(context: Context, request: ForgeRequest): Promise<string> {
  return (await forgeGap(context, request)).id;
}

export async function proposeNewSkill(context: Context, request: SkillRequest): Promise<string> {
  return (await requestSkill(context, request)).id;
}

export async function proposeLevelUp(context: Context, request: LevelUpRequest): Promise<string> {
  return (await requestLevelUp(context, request)).id;
}

export function scriptedProposalRows(context: Context): Row[] {
  return scriptedProposals(context).map(({ id, title }) => ({ id, label: title, subject: id }));
}
