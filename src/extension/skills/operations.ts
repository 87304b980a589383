import type { Report } from '../../../webview-ui/report/protocol';
import {
  analyseMutations,
  assessGaps,
  dismissGapAndDraft,
  forgeGap,
  lintSkill,
  pathWithin,
  readProposals,
  recordGap,
  requestLevelUp,
  requestSkill,
  requireGap,
  requireProposal,
  scriptableChecks,
  scriptsOf,
  stageProposal,
  testScripts,
  type ForgeRequest,
  type GapSighting,
  type LevelUpRequest,
  type MutationResult,
  type ScriptResult,
  type ScriptSet,
  type SkillProblem,
  type SkillRequest,
  type Unmet,
} from '../../core/app';
import { analystFor } from '../analyst/provider';
import type { OperationContext } from '../engine/context';
import type { Row } from '../shell/row';
import { describeCheck, describeGaps } from './reports';
import { buildSkillRows } from './rows';

export interface GapStanding {
  id: string;
  name: string;
  description: string;
  unmet: Unmet[];
  /** The checks that could be written as one script. */
  scriptable: string[];
}

export function skillRows({ project }: OperationContext): Row[] {
  return buildSkillRows(project);
}

export function lintSkillText(_: OperationContext, { text, path }: { text: string; path: string }): SkillProblem[] {
  return lintSkill(text, path);
}

export function gapReport({ project }: OperationContext, subject: string): Report {
  return describeGaps(project, subject);
}

export function skillCheckReport({ project }: OperationContext): Promise<Report> {
  return describeCheck(project);
}

export function gapStanding({ project }: OperationContext, id: string): GapStanding {
  const { name, description } = requireGap(project, id);
  const { unmet = [], steps = [], levelsUp } = assessGaps(project).find(({ gap }) => gap.id === id) ?? {};
  const scriptable = levelsUp ? [] : scriptableChecks(steps).map(({ text }) => text);
  return { id, name, description: description ?? name, unmet, scriptable };
}

export async function recordSkillGap(
  context: OperationContext,
  sighting: Omit<GapSighting, 'by'>,
): Promise<GapStanding> {
  return gapStanding(context, (await recordGap(context.project, { ...sighting, by: 'person' })).id);
}

export function dismissSkillGap(
  { project }: OperationContext,
  { id, reason }: { id: string; reason: string },
): Promise<void> {
  return dismissGapAndDraft(project, id, reason);
}

/** This and the next two give the id of the proposal. */
export async function forgeSkillFromGap(context: OperationContext, request: ForgeRequest): Promise<string> {
  return (await forgeGap(context.project, request, { ...context.work, analyst: analystFor(context) })).id;
}

export async function proposeNewSkill({ project, work }: OperationContext, request: SkillRequest): Promise<string> {
  return (await requestSkill(project, request, work)).id;
}

export async function proposeLevelUp({ project, work }: OperationContext, request: LevelUpRequest): Promise<string> {
  const skill = pathWithin(project.root, request.skill) ?? request.skill;
  return (await requestLevelUp(project, { ...request, skill }, work)).id;
}

export function scriptedProposalRows({ project }: OperationContext): Row[] {
  return readProposals(project)
    .filter((proposal) => proposal.status === 'pending' && scriptsOf(project, proposal).tested.length > 0)
    .map(({ id, title }) => ({ id, label: title, subject: id }));
}

export function skillScripts({ project }: OperationContext, proposalId: string): ScriptSet {
  return scriptsOf(project, requireProposal(project, proposalId));
}

export function runSkillScripts(
  { project, work }: OperationContext,
  { id, hash }: { id: string; hash: string },
): Promise<ScriptResult[]> {
  return testScripts(project, requireProposal(project, id), hash, work);
}

export function stageSkillFiles({ project }: OperationContext, proposalId: string): Promise<string[]> {
  return stageProposal(project, proposalId);
}

export async function runMutationAnalysis(context: OperationContext): Promise<MutationResult & { file: string }> {
  const { project, work } = context;
  const result = await analyseMutations(project, { ...work, analyst: analystFor(context) });
  return { ...result, file: project.store.path(result.report) };
}
