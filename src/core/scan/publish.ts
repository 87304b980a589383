import { publishAdvice } from '../brief/publish';
import { approvedLine, verdictsOf, wordingOf } from '../brief/wording';
import { writeLandmineFile } from '../lessons/cartographer/landmine-file';
import { isSure, readLessons } from '../lessons/catalogue';
import { recordConfirmation, wasEverConfirmed } from '../lessons/confirmations';
import { refreshChronicle } from '../lessons/history/chronicle';
import type { Lesson } from '../lessons/lesson';
import { CHANGE_STAMP, SCAN_FILE } from '../project/location';
import type { Project } from '../project/project';
import { readProposals } from '../proposals/records';
import { followLessons } from '../proposals/sources/lessons';
import { updatePatterns } from '../reflect/aggregate/update';

/** Rewrites what agents and other windows read. Call it after any change to the store. */
export async function publish(project: Project): Promise<void> {
  await project.store.withLock(() => {
    const lessons = withApprovedConfirmed(project);
    followLessons(project, lessons);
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
  const lessons = readLessons(project);
  const verdicts = verdictsOf(lessons.every(isSure) ? [] : readProposals(project));
  const approved = lessons.flatMap((lesson): Lesson | [] => {
    const line = isSure(lesson) ? undefined : approvedLine(lesson, verdicts);
    return line === undefined || wasEverConfirmed(project, lesson) ? [] : { ...lesson, confidence: 'sure', rule: line };
  });
  for (const lesson of approved) recordConfirmation(project, lesson);
  return approved.length > 0 ? readLessons(project) : lessons;
}
