import { posix } from 'node:path';
import type { Analyst } from '../../analyst';
import { ForgeError, clip, oneLine, type Work } from '../../base';
import { assessGaps, changeGap, cleanSteps, dismissGap, requireGap } from '../../guidance';
import { runGit } from '../../observe';
import type { Project } from '../../store';
import { WAITING } from '../batch';
import { writeBatch } from '../batch-files';
import { submitProposals } from '../pipeline';
import type { Proposal, ProposalDraft } from '../proposal';
import { requireProposal } from '../records';
import { reopenProposal } from '../review/decisions';
import { draftNewSkill, draftSkillUpdate } from './drafts';
import { evidenceFor } from './evidence';
import { draftFromGap, withdrawClosedGaps } from './gap-draft';

type Options = Work & { analyst?: Analyst };

export interface SkillRequest {
  name: string;
  purpose: string;
  steps: string[];
  phrases: string[];
  /** What prompted it. May be empty. */
  origin: string;
}

export interface LevelUpRequest {
  skill: string;
  capability: string;
  /** Markdown, as the person typed it. */
  guidance: string;
  phrases: string[];
  origin: string;
}

export interface ForgeRequest {
  gapId: string;
  /** For a gap that was recorded without them. */
  steps?: string[];
  scriptChecks?: boolean;
}

const BY_HAND = 'asked for by hand';

export function requestSkill(project: Project, request: SkillRequest, options: Options = {}): Promise<Proposal> {
  const evidence = evidenceFor(project, request.steps.join(' '));
  const draft = draftNewSkill(project, { ...request, origin: request.origin || BY_HAND, author: 'person', evidence });
  return submitAsked(project, draft, options);
}

export function requestLevelUp(project: Project, request: LevelUpRequest, options: Options = {}): Promise<Proposal> {
  const { guidance, capability, origin } = request;
  if (!oneLine(capability) || !oneLine(guidance))
    throw new ForgeError('wrong_call', 'A level-up needs a name and some guidance.');
  const draft = draftSkillUpdate(project, {
    ...request,
    addition: guidance,
    origin: origin || BY_HAND,
    rationale: origin ? `Prompted by: ${origin}` : `Adds this to the skill: ${clip(oneLine(guidance), 200)}`,
    author: 'person',
    evidence: evidenceFor(project, guidance),
  });
  return submitAsked(project, draft, options);
}

/** Drafts the skill that closes a gap. Throws with every forge criterion that the gap fails. */
export async function forgeGap(
  project: Project,
  { gapId, steps, scriptChecks }: ForgeRequest,
  options: Options = {},
): Promise<Proposal> {
  requireGap(project, gapId);
  if (steps) await project.store.withLock(() => changeGap(project, gapId, { steps: cleanSteps(steps) }));
  const [draft] = assessGaps(project).flatMap((each) =>
    each.gap.id === gapId ? draftFromGap(project, each, scriptChecks) : [],
  );
  return submitAsked(project, draft, options);
}

export async function dismissGapAndDraft(project: Project, gapId: string, reason: string): Promise<void> {
  await project.store.withLock(async () => {
    await dismissGap(project, gapId, reason);
    withdrawClosedGaps(project);
    writeBatch(project);
  });
}

/** Adds the files of an applied proposal to git's index, and gives their paths. */
export async function stageProposal(project: Project, id: string): Promise<string[]> {
  const { status, changes } = requireProposal(project, id);
  if (status !== 'applied') throw new ForgeError('wrong_call', 'Only an applied change can be staged.');
  if (!project.repository) throw new ForgeError('not_found', `${project.name} is not a git repository.`);
  const paths = changes.map(({ path }) => path);
  const input = paths.map((path) => `${path}\0`).join('');
  const [ignored] = (await runGit(project, ['check-ignore', '-z', '--stdin'], { input, answers: [1] })).split('\0');
  if (ignored) {
    throw new ForgeError(
      'refused',
      `Git ignores ${posix.dirname(ignored)}, so nothing was staged. Change .gitignore to share it.`,
    );
  }
  await runGit(project, ['add', '--', ...paths.map((path) => `:(literal)${path}`)]);
  return paths;
}

/** What a person asks for does not wait for room in the batch, and overrides their own earlier rejection. */
async function submitAsked(project: Project, draft: ProposalDraft | undefined, options: Options): Promise<Proposal> {
  const [proposal] = await submitProposals(project, draft ? [draft] : [], options);
  if (!proposal) throw new ForgeError('failed', 'The proposal could not be stored.');
  const settled = proposal.status === 'applied' || (proposal.status === 'dropped' && proposal.reason !== WAITING);
  return settled ? proposal : reopenProposal(project, proposal.id);
}
