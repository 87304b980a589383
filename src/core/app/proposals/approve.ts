// The way to the writer. Only the review page and `review` at a terminal call this: no flag, hook or tool may.
import { describeError } from '../../base';
import { journalName, requireProposal } from '../../formats';
import { findLesson, readLessons, recordReading } from '../../learn';
import { ruleText, requireApproved, requireSaved, type Approval, type Proposal } from '../../proposals';
import type { Project } from '../../store';
import type { Context } from '../context';
import { change } from '../publish';
import { afterApplied, afterUndone } from '../skills/lifecycle';
import { inputsOf } from './inputs';
import { updateBatch } from './submit';
import { carryOut, recoverChange } from './writer';

/** Applies or undoes what was approved. `lines` tell what else followed, for the notification. */
export async function actOnApproval(
  project: Project,
  approval: Approval,
): Promise<{ proposals: Proposal[]; lines: string[] }> {
  await recoverInterrupted(project);
  const proposals = await project.store.withLock(() => {
    const named = approval.proposalIds.map((id) => requireProposal(project, id));
    return carryOut(project, requireApproved(inputsOf(project), approval, named));
  });
  return { proposals, lines: await followUp(project, proposals) };
}

/** Rolls back a change that a crash cut short, or completes its records when every file had been written. */
export async function recoverInterrupted(project: Project): Promise<'rolled-back' | 'completed' | undefined> {
  if (!project.store.exists(journalName(project.root))) return undefined;
  const completed = await project.store.withLock(() => recoverChange(project));
  if (!completed) return undefined;
  await followUp(project, completed);
  return completed.length > 0 ? 'completed' : 'rolled-back';
}

/** Throws when one of the editor's `unsaved` files is a file that the proposals touch. */
export function requireTargetsSaved(
  { project }: Context,
  { ids, unsaved }: { ids: readonly string[]; unsaved: string[] },
): void {
  requireSaved(
    project.root,
    ids.map((id) => requireProposal(project, id)),
    unsaved,
  );
}

/** The files are written by now, so a failure here is told and undoes nothing. */
function followUp(project: Project, proposals: Proposal[]): Promise<string[]> {
  return change(project, () => {
    const lessons = readLessons(project);
    for (const { status, lessonId = '', title, rule } of proposals) {
      const lesson = findLesson(lessons, lessonId);
      const wasShown = lesson?.title === title && [rule?.text, `${rule?.text}.`].includes(ruleText(lesson.rule));
      if (status === 'applied' && wasShown) recordReading(project, lesson);
    }
    const lines = proposals.flatMap((proposal) => {
      // Forge's own skill is not one that it forged.
      if (proposal.category === 'connection') return [];
      try {
        if (proposal.status === 'applied') return afterApplied(project, proposal);
        afterUndone(project, proposal);
        return [];
      } catch (error) {
        return `The skill records could not be updated: ${describeError(error)}`;
      }
    });
    updateBatch(project);
    return lines;
  });
}
