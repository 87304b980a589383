import type { Analyst } from '../analyst';
import type { Work } from '../base';
import type { Project } from '../store';

/** The first argument of every use case. */
export interface Context {
  project: Project;
  work: Work;
  /** The model that the person chose, if any. Send it something only in a use case that they started: it spends their quota. */
  analyst?: Analyst;
}
