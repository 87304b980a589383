import { isAbsolute, posix } from 'node:path';
import { ForgeError, pathWithin } from '../../base';
import { requireProposal } from '../../formats';
import { ignoredAmong } from '../../guidance';
import { runGit } from '../../observe';
import {
  ON_REQUEST,
  isSessionMemory,
  isWaiting,
  type LevelUpRequest,
  type Proposal,
  type ProposalDraft,
  type SkillRequest,
} from '../../proposals';
import type { Project } from '../../store';
import type { Context } from '../context';
import { reopenProposal } from '../proposals/decide';
import { inputsOf, worktreeOf } from '../proposals/inputs';
import { submitProposals } from '../proposals/submit';
import { publish } from '../publish';

export function requestSkill({ project }: Context, request: SkillRequest): Promise<Proposal> {
  return submitAsked(project, ON_REQUEST.skill(inputsOf(project), request));
}

/** The skill is given by its name, or by a path that may be absolute. */
export function requestLevelUp({ project }: Context, request: LevelUpRequest): Promise<Proposal> {
  const skill = (isAbsolute(request.skill) && pathWithin(project.root, request.skill)) || request.skill;
  return submitAsked(project, ON_REQUEST.levelUp(inputsOf(project), { ...request, skill }));
}

/** What a person asks for does not wait for room in the batch, and overrides their own earlier rejection. */
export async function submitAsked(project: Project, draft: ProposalDraft | undefined): Promise<Proposal> {
  const [proposal] = await submitProposals(project, draft ? [draft] : []);
  if (!proposal) throw new ForgeError('failed', 'The proposal could not be stored.');
  const isSettled = proposal.status === 'applied' || (proposal.status === 'dropped' && !isWaiting(proposal));
  if (!isSettled) return reopenProposal(project, proposal.id);
  await publish(project);
  return proposal;
}

/** Adds the files of an applied proposal to git's index, and gives their paths. */
export async function stageSkillFiles({ project }: Context, id: string): Promise<string[]> {
  const { status, changes } = requireProposal(project, id);
  if (status !== 'applied') throw new ForgeError('wrong_call', 'Only an applied change can be staged.');
  if (!project.repository) throw new ForgeError('not_found', `${project.name} is not a git repository.`);
  // Session memory is an agent's scratch page, which git often ignores.
  const paths = changes.map(({ path }) => path).filter((path) => !isSessionMemory(path));
  const [ignored] = await ignoredAmong(worktreeOf(project), paths);
  if (ignored) {
    throw new ForgeError(
      'refused',
      `Git ignores ${posix.dirname(ignored)}, so nothing was staged. Change .gitignore to share it.`,
    );
  }
  await runGit(project, ['add', '--', ...paths.map((path) => `:(literal)${path}`)]);
  return paths;
}
