import { z } from 'zod';
import type { Project } from '../../project/project';
import { Evidence } from '../evidence';

/** A place where trouble gathers. */
export const Hotspot = z.object({
  id: z.string(),
  /** A file, or a folder without a trailing slash. */
  path: z.string(),
  kind: z.enum(['file', 'folder']),
  /** Such as "7 fixes and 1 revert in 12 commits". */
  summary: z.string(),
  /** Distinct commits or episodes. */
  count: z.number(),
  score: z.number(),
  evidence: z.array(Evidence),
});
export type Hotspot = z.infer<typeof Hotspot>;

const FILE = 'chronicle/hotspots.json';

/** Best first. */
export function readHotspots(project: Project): Hotspot[] {
  return project.store.tryReadJson(FILE, z.array(Hotspot)) ?? [];
}
