// What the editor shows beside a file.
import { localDay, plainText } from '../../base';
import { placesOf } from '../../brief';
import {
  describeSupport,
  findLesson,
  findReaddedInWorkingTree,
  isSure,
  readLessons,
  readRevertIndex,
  type WorkingTreeQuery,
} from '../../learn';
import type { Context } from '../context';

export interface FileLandmine {
  id: string;
  title: string;
  rule: string;
  /** Such as "3 conversations, 2026-05-04". */
  support: string;
  /** Files, or folders that hold them. */
  paths: string[];
  patterns?: string[];
  /** Its change is back in the code, and the person has not said whether that is fine. */
  awaitsDecision?: boolean;
}

export interface ReaddedWarning {
  path: string;
  /** One-based. */
  line: number;
  lessonId: string;
  message: string;
}

/** The sure landmines that concern files: those that wait for a decision, and then the active ones, best first. */
export function fileLandmines({ project }: Context): FileLandmine[] {
  const sure = readLessons(project).filter(isSure);
  return [...sure.filter(({ awaitsDecision }) => awaitsDecision), ...sure.filter(({ status }) => status === 'active')]
    .filter(({ kind, paths }) => kind === 'landmine' && paths.length > 0)
    .map((lesson) => ({
      id: lesson.id,
      title: lesson.title,
      rule: lesson.rule,
      awaitsDecision: lesson.awaitsDecision,
      support: describeSupport(lesson) + (lesson.shared ? '' : `, ${localDay(lesson.lastSeen)}`),
      ...(lesson.shared ? placesOf(lesson.paths) : { paths: lesson.paths }),
    }));
}

/** The warnings for the files asked about, and every file for which there could be one. */
export async function readdedWarnings(
  { project }: Context,
  query: WorkingTreeQuery,
): Promise<{ warnings: ReaddedWarning[]; watched: string[] }> {
  const found = await findReaddedInWorkingTree(project, query);
  const lessons = found.length > 0 ? readLessons(project) : [];
  const warnings = found.flatMap(({ path, line, lessonId }) => {
    const lesson = findLesson(lessons, lessonId);
    if (lesson?.status !== 'active' || !isSure(lesson)) return [];
    const reason = lesson.error ? `Reason: ${lesson.error}` : 'No reason was given.';
    const message = `This brings back "${lesson.failing ?? lesson.title}", which was reverted on ${localDay(lesson.lastSeen)}. ${reason}`;
    return { path, line, lessonId: lesson.id, message: plainText(message) };
  });
  return { warnings, watched: [...readRevertIndex(project.store.root).keys()] };
}
