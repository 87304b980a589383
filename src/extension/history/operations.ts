import { refreshChronicle } from '../../core/lessons/history/chronicle';
import { SUMMARY_FILE } from '../../core/observe/chronicle/summary';
import type { Sprint } from '../../core/observe/episodes/episode';
import { closeSprint } from '../../core/observe/episodes/sprints';
import { noteUncommitted } from '../../core/observe/git/discards';
import { rescan } from '../../core/scan/scan';
import type { OperationContext } from '../engine/context';

/** Scans first, so that work done a moment ago falls into the sprint that is being closed. */
export async function closeOpenSprint({ project, work }: OperationContext): Promise<Sprint | undefined> {
  await rescan(project, work);
  return closeSprint(project);
}

/** Brings the summary up to date where the store may be written, and gives its path. */
export async function chronicleSummaryPath({ project }: OperationContext): Promise<string> {
  if (project.trusted && !project.store.readOnlyReason) await project.store.withLock(() => refreshChronicle(project));
  return project.store.path(SUMMARY_FILE);
}

export function noteSavedChanges({ project, work }: OperationContext): Promise<void> {
  return project.store.withLock(() => noteUncommitted(project, work), 'scan', work.signal);
}
