import { refreshChronicle } from '../learn';
import { SUMMARY_FILE, closeSprint, noteUncommitted, showCommit, type Sprint } from '../observe';
import type { Context } from './context';
import { change } from './publish';
import { rescan } from './scan/scan';

/** Scans first, so that work done a moment ago falls into the sprint that is being closed. */
export async function closeOpenSprint({ project, work }: Context): Promise<Sprint | undefined> {
  await rescan(project, work);
  return change(project, () => closeSprint(project));
}

/** Brings the summary up to date where the store may be written, and gives its path. */
export async function chronicleSummaryPath({ project }: Context): Promise<string> {
  if (project.trusted && !project.store.readOnlyReason) await project.store.withLock(() => refreshChronicle(project));
  return project.store.path(SUMMARY_FILE);
}

export function noteSavedChanges({ project, work }: Context): Promise<void> {
  return project.store.withLock(() => noteUncommitted(project, work), 'scan', work.signal);
}

export function commitText({ project }: Context, hash: string): Promise<string> {
  return showCommit(project, hash);
}
