import {
  describeScanned,
  isOnlyShared,
  isOpen,
  isSure,
  pendingProposals,
  previewDossier,
  readHotspots,
  readLessons,
  readScanState,
  rescan,
  scan,
  whyUnshared,
  type Lesson,
  type ScanState,
} from '../../core/app';
import type { OperationContext } from '../engine/context';
import { reflectionPatternRows } from '../reflect/pattern-rows';
import type { Row } from '../shell/row';
import { malformedRows } from '../team/rows';
import { FIRST_SCAN, landmineTree, lessonRow, patternTree } from './rows';

export { addLandmine, commitText, decideOnLesson, landmineFilePath } from '../../core/app';
export * from './confirm-operations';
export { conversationState, hotspotReport, lessonState, suppressedReport } from './states';

/** `accepted` is the person's yes to the offer of checkpoints. */
export async function scanProject(
  { project, work, settings }: OperationContext,
  accepted?: true,
): Promise<
  ScanState & { scanned: string; landmines: number; candidates: number; pending: number; dossierTokens?: number }
> {
  const { transcriptFolders, checkpoints = accepted } = settings;
  const state = await scan(project, { ...work, transcriptFolders, checkpoints });
  const dossier = await previewDossier({ project, work });
  // The team's files are no finding of the scan.
  const open = readLessons(project).filter((lesson) => isOpen(lesson) && !isOnlyShared(lesson));
  return {
    ...state,
    unreadCheckpoints: state.unreadCheckpoints && checkpoints === undefined,
    scanned: describeScanned(state),
    landmines: open.filter((lesson) => lesson.kind === 'landmine' && isSure(lesson)).length,
    candidates: open.filter((lesson) => !isSure(lesson)).length,
    pending: pendingProposals(project).length,
    dossierTokens: dossier.asked && dossier.tokens,
  };
}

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

const CHOICES = {
  all: () => true,
  open: isOpen,
  closed: (lesson) => !isOpen(lesson),
  candidate: (lesson) => isOpen(lesson) && !isSure(lesson),
  confirmed: (lesson) => lesson.confirmed !== undefined,
  shareable: (lesson) => whyUnshared(lesson) === undefined,
  rewordable: (lesson) => isOpen(lesson) && (!isSure(lesson) || lesson.confirmed !== undefined),
} satisfies Record<string, (lesson: Lesson) => boolean>;
export type LessonChoice = keyof typeof CHOICES;

export function lessonChoices({ project }: OperationContext, which: LessonChoice): Row[] {
  return readLessons(project).filter(CHOICES[which]).map(lessonRow);
}
