import { LESSON_CHOICES, readHotspots, readLessons, readScanState, rescan, type ScanState } from '../../core/app';
import type { OperationContext } from '../engine/context';
import { reflectionPatternRows } from '../reflect/pattern-rows';
import type { Row } from '../shell/row';
import { malformedRows } from '../team/rows';
import { FIRST_SCAN, landmineTree, lessonRow, patternTree } from './rows';

export { addLandmine, commitText, decideOnLesson, landmineFilePath } from '../../core/app';
export * from './confirm-operations';
export { conversationState, hotspotReport, lessonState, suppressedReport } from './states';

export function rescanProject({ project, work }: OperationContext): Promise<ScanState | undefined> {
  return rescan(project, work);
}

export function landmineRows({ project }: OperationContext): Row[] {
  const rows = landmineTree(readLessons(project));
  const all = [...malformedRows(project), ...rows];
  // Any row hides the view's welcome, and its button with it.
  return all.length > 0 && project.trusted && !readScanState(project) ? [...all, FIRST_SCAN] : all;
}

export function patternRows({ project }: OperationContext): Row[] {
  return [...patternTree(readLessons(project), readHotspots(project)), ...reflectionPatternRows(project)];
}

export type LessonChoice = keyof typeof LESSON_CHOICES;

export function lessonChoices({ project }: OperationContext, which: LessonChoice): Row[] {
  return readLessons(project).filter(LESSON_CHOICES[which]).map(lessonRow);
}
