import { publishAdvice } from '../brief/publish';
import { readLessons } from '../lessons/catalogue';
import type { Project } from '../project/project';

/** Rewrites what agents and other windows read. Call it after any change to the store. */
export async function publish(project: Project): Promise<void> {
  await project.store.withLock(() => {
    publishAdvice(project, readLessons(project));
  });
}
