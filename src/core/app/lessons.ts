import {
  LANDMINE_FILE,
  findLesson,
  readLessons,
  recordDecision,
  stateLandmine,
  type Decision,
  type LandmineRecord,
  type Lesson,
} from '../learn';
import type { Context } from './context';
import { change, publish } from './publish';

/** Gives the landmine's id. */
export function addLandmine({ project }: Context, record: Omit<LandmineRecord, 'recordedBy'>): Promise<string> {
  return change(project, () => stateLandmine(project, record).id);
}

export function decideOnLesson(
  { project }: Context,
  decision: Omit<Decision, 'at' | 'asks' | 'answers'>,
): Promise<void> {
  return change(project, () => {
    const {
      id = decision.lessonId,
      aliases = [],
      awaitsDecision,
    } = findLesson(readLessons(project), decision.lessonId) ?? {};
    // To dismiss a lesson is to stop hearing of it, whatever becomes of the code.
    const answers = /^(?:active|resolved)$/.test(decision.decision) ? awaitsDecision : undefined;
    recordDecision(project, { ...decision, answers }, [id, ...aliases]);
  });
}

/**
 * The landmines whose change is in the code again, best first. Agents are not told them until a person decides:
 * `active` keeps the warning, and `resolved` says that the change is fine now.
 */
export function returnedLandmines({ project }: Pick<Context, 'project'>): Lesson[] {
  return readLessons(project).filter(({ awaitsDecision }) => awaitsDecision);
}

/** Publishing writes the file if it is missing. */
export function landmineFilePath({ project }: Context): Promise<string> {
  return change(project, () => project.store.path(LANDMINE_FILE));
}

/** After a person has edited a file in the store by hand. */
export function republish({ project }: Context): Promise<void> {
  return publish(project);
}
