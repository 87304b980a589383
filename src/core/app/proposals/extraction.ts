import { extractionName, extractionStatuses, renderExtraction } from '../../formats';
import { ON_REQUEST, coversPattern } from '../../proposals';
import type { Account, Candidate, Reflected } from '../../reflect';
import type { Project } from '../../store';
import { updatePatterns } from '../reflections/patterns';
import { inputsOf } from './inputs';
import { submitProposals } from './submit';

/**
 * Queues a warranted pattern for review and writes its markdown file. When a scan has already proposed the same
 * job, the file points to that proposal instead of making a second. Gives nothing when a gate drops it.
 */
export async function proposeExtraction(
  project: Project,
  candidate: Candidate,
  account: Account,
  retrospective: string,
): Promise<Reflected['proposal']> {
  const { lesson } = candidate;
  if (!candidate.warranted || !lesson) return undefined;
  const inputs = inputsOf(project);
  const standing = inputs.proposals.find(
    (other) => other.status !== 'dropped' && coversPattern(other, candidate, inputs),
  );
  const [proposal] = standing
    ? [standing]
    : await submitProposals(project, [ON_REQUEST.extraction(inputs, { ...candidate, lesson }) ?? []].flat());
  if (!proposal || proposal.status === 'dropped') return undefined;

  const name = extractionName(candidate, proposal, account.endedAt);
  const written = await project.store.withLock(() => {
    // Another reflection may have got here first, and nobody needs telling twice.
    if ((extractionStatuses(project).get(candidate.name)?.status ?? 'none') !== 'none') return false;
    if (!project.store.exists(name))
      project.store.writeText(name, renderExtraction(candidate, lesson, proposal, retrospective));
    updatePatterns(project);
    return true;
  });
  return written && proposal.status === 'pending'
    ? { id: proposal.id, title: proposal.title, file: project.store.path(name) }
    : undefined;
}
