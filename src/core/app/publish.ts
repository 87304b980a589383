import { approvedLine, verdictsOf, wordingOf } from '../brief';
import { readProposals } from '../formats';
import {
  isSure,
  readLessons,
  readOwnLessons,
  recordConfirmation,
  refreshChronicle,
  sharedFiles,
  wasEverConfirmed,
  writeLandmineFile,
  type Lesson,
} from '../learn';
import { CHANGE_STAMP, SCAN_FILE, type Project } from '../store';
import { publishAdvice } from './agents/advice';
import { followLessons } from './proposals/submit';
import { updatePatterns } from './reflections/patterns';

/**
 * Makes a short change under the store's write lock, and publishes it. Longer work comes before, and the other locks
 * are never taken inside.
 */
export function change<T>(project: Project, write: () => T | Promise<T>): Promise<T> {
  return project.store.withLock(async () => {
    const result = await write();
    await publish(project);
    return result;
  });
}

/** Rewrites what agents and other windows read. Every use case that changes the store ends with it. */
export async function publish(project: Project): Promise<void> {
  await project.store.withLock(() => {
    const all = withApprovedConfirmed(project);
    followLessons(project, sharedFiles(project.root).length === 0 ? all : readLessons(project));
    const lessons = all.some(({ answered }) => answered) ? readOwnLessons(project, 'agent') : all;
    const verdicts = verdictsOf(readProposals(project));
    // Agents load these two files, in which what they may not be told counts as dismissed.
    const fit = lessons.map((lesson): Lesson =>
      wordingOf(lesson, verdicts).untold ? { ...lesson, status: 'dismissed' } : lesson,
    );
    writeLandmineFile(project, fit);
    updatePatterns(project, fit);
    if (project.store.exists(SCAN_FILE)) refreshChronicle(project);
    publishAdvice(project, lessons, verdicts);
    project.store.writeText(CHANGE_STAMP, `${process.pid}\n`, { rebuildable: true });
  });
}

/** The lessons. A person who approved a lesson's rule has confirmed it, which is recorded once mining starts to doubt it. */
function withApprovedConfirmed(project: Project): Lesson[] {
  const lessons = readOwnLessons(project);
  const verdicts = verdictsOf(lessons.every(isSure) ? [] : readProposals(project));
  const approved = lessons.flatMap((lesson): Lesson | [] => {
    const line = isSure(lesson) ? undefined : approvedLine(lesson, verdicts);
    return line === undefined || wasEverConfirmed(project, lesson) ? [] : { ...lesson, confidence: 'sure', rule: line };
  });
  for (const lesson of approved) recordConfirmation(project, lesson);
  return approved.length > 0 ? readOwnLessons(project) : lessons;
}
