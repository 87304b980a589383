import { LANDMINE_FILE } from '../../core/lessons/cartographer/entries';
import { isOpen, readLessons } from '../../core/lessons/catalogue';
import { decideLesson, type Decision } from '../../core/lessons/decisions';
import { readHotspots } from '../../core/lessons/history/hotspots';
import { recordLandmine, type LandmineRecord } from '../../core/lessons/recorded';
import { showCommit } from '../../core/observe/git/show';
import { pendingProposals } from '../../core/proposals/batch';
import { rescan, scan } from '../../core/scan/scan';
import { describeScanned, type ScanState } from '../../core/scan/state';
import type { OperationContext } from '../engine/context';
import { reflectionPatternRows } from '../reflect/pattern-rows';
import type { Row } from '../shell/row';
import { landmineTree, lessonRow, patternTree } from './rows';

export { conversationState, hotspotReport, lessonState, suppressedReport } from './states';

export async function scanProject({
  project,
  work,
  settings,
}: OperationContext): Promise<ScanState & { scanned: string; landmines: number; pending: number }> {
  const state = await scan(project, { ...work, transcriptFolders: settings.transcriptFolders });
  return {
    ...state,
    scanned: describeScanned(state),
    landmines: readLessons(project).filter((lesson) => lesson.kind === 'landmine' && isOpen(lesson)).length,
    pending: pendingProposals(project).length,
  };
}

export function rescanProject({ project, work }: OperationContext): Promise<ScanState | undefined> {
  return rescan(project, work);
}

export function landmineRows({ project }: OperationContext): Row[] {
  return landmineTree(readLessons(project));
}

export function patternRows({ project }: OperationContext): Row[] {
  return [...patternTree(readLessons(project), readHotspots(project)), ...reflectionPatternRows(project)];
}

export function lessonChoices({ project }: OperationContext, which: 'open' | 'closed' | 'all'): Row[] {
  return readLessons(project)
    .filter((lesson) => which === 'all' || isOpen(lesson) === (which === 'open'))
    .map(lessonRow);
}

export async function addLandmine(
  { project }: OperationContext,
  record: Omit<LandmineRecord, 'recordedBy'>,
): Promise<string> {
  return (await recordLandmine(project, { ...record, recordedBy: 'person' })).id;
}

export function decideOnLesson({ project }: OperationContext, decision: Omit<Decision, 'at'>): Promise<void> {
  return decideLesson(project, decision);
}

export function commitText({ project }: OperationContext, hash: string): Promise<string> {
  return showCommit(project, hash);
}

/** Run as a change, which writes the file if it is missing. */
export function landmineFilePath({ project }: OperationContext): string {
  return project.store.path(LANDMINE_FILE);
}
