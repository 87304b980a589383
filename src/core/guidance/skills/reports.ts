import type { Friction } from '../../learn';

/** Friction that another tool recorded. `excerpt` is masked, and empty when it says only that something went wrong. */
export interface ReportedFriction extends Pick<Friction, 'id' | 'ref' | 'timestamp' | 'excerpt' | 'summary'> {
  /** Such as `skill_missing` or `skill_failed`. */
  subkind: string;
  skill?: string;
  persona: string;
  workflow: string;
  taskId?: string;
  sprintId: string;
  isOpen: boolean;
}

/** Whether it counts towards deleting a skill, rather than teaching it. */
export function callsIdle({ subkind }: ReportedFriction): boolean {
  return /^skill_(?:unused|stale|redundant)$/.test(subkind);
}
