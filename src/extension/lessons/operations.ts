import { LANDMINE_FILE } from '../../core/lessons/cartographer/entries';
import { isOpen, isSure, readLessons } from '../../core/lessons/catalogue';
import { decideLesson, type Decision } from '../../core/lessons/decisions';
import { readHotspots } from '../../core/lessons/history/hotspots';
import type { Lesson } from '../../core/lessons/lesson';
import { recordLandmine, type LandmineRecord } from '../../core/lessons/recorded';
import { showCommit } from '../../core/observe/git/show';
import { pendingProposals } from '../../core/proposals/batch';
import { rescan, scan } from '../../core/scan/scan';
import { describeScanned, type ScanState } from '../../core/scan/state';
import type { OperationContext } from '../engine/context';
import { reflectionPatternRows } from '../reflect/pattern-rows';
import type { Row } from '../shell/row';
import { landmineTree, lessonRow, patternTree } from './rows';

export * from './confirm-operations';
export { conversationState, hotspotReport, lessonState, suppressedReport } from './states';

export async function scanProject({
  project,
  work,
  settings,
}: OperationContext): Promise<ScanState & { scanned: string; landmines: number; candidates: number; pending: number }> {
  const state = await scan(project, { ...work, transcriptFolders: settings.transcriptFolders });
  const open = readLessons(project).filter(isOpen);
  return {
    ...state,
    scanned: describeScanned(state),
    landmines: open.filter((lesson) => lesson.kind === 'landmine' && isSure(lesson)).length,
    candidates: open.filter((lesson) => !isSure(lesson)).length,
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

const CHOICES = {
  all: () => true,
  open: isOpen,
  closed: (lesson) => !isOpen(lesson),
  candidate: (lesson) => isOpen(lesson) && !isSure(lesson),
  confirmed: (lesson) => lesson.confirmed !== undefined,
  rewordable: (lesson) => isOpen(lesson) && (!isSure(lesson) || lesson.confirmed !== undefined),
} satisfies Record<string, (lesson: Lesson) => boolean>;
export type LessonChoice = keyof typeof CHOICES;

export function lessonChoices({ project }: OperationContext, which: LessonChoice): Row[] {
  return readLessons(project).filter(CHOICES[which]).map(lessonRow);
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
