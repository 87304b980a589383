import { publishAdvice } from '../brief/publish';
import { writeLandmineFile } from '../lessons/cartographer/landmine-file';
import { readLessons } from '../lessons/catalogue';
import { refreshChronicle } from '../lessons/history/chronicle';
import { CHANGE_STAMP, SCAN_FILE } from '../project/location';
import type { Project } from '../project/project';
import { followLessons } from '../proposals/sources/lessons';
import { updatePatterns } from '../reflect/aggregate/update';

/** Rewrites what agents and other windows read. Call it after any change to the store. */
export async function publish(project: Project): Promise<void> {
  await project.store.withLock(() => {
    const lessons = readLessons(project);
    writeLandmineFile(project, lessons);
    followLessons(project, lessons);
    updatePatterns(project, lessons);
    if (project.store.exists(SCAN_FILE)) refreshChronicle(project);
    publishAdvice(project, lessons);
    project.store.writeText(CHANGE_STAMP, `${process.pid}\n`, { rebuildable: true });
  });
}
