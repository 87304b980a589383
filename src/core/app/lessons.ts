import {
  LANDMINE_FILE,
  findLesson,
  readLessons,
  recordDecision,
  recordLandmine,
  type Decision,
  type LandmineRecord,
} from '../learn';
import type { Context } from './context';
import { change, publish } from './publish';

/** Gives the landmine's id. */
export function addLandmine({ project }: Context, record: Omit<LandmineRecord, 'recordedBy'>): Promise<string> {
  return change(project, () => recordLandmine(project, { ...record, recordedBy: 'person' }).id);
}

export function decideOnLesson({ project }: Context, decision: Omit<Decision, 'at'>): Promise<void> {
  return change(project, () => {
    const { id = decision.lessonId, aliases = [] } = findLesson(readLessons(project), decision.lessonId) ?? {};
    recordDecision(project, decision, [id, ...aliases]);
  });
}

/** Publishing writes the file if it is missing. */
export function landmineFilePath({ project }: Context): Promise<string> {
  return change(project, () => project.store.path(LANDMINE_FILE));
}

/** After a person has edited a file in the store by hand. */
export function republish({ project }: Context): Promise<void> {
  return publish(project);
}
