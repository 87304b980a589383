import * as z from 'zod';
import { compareText } from '../../base';
import type { Project } from '../../store';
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

/** Fewer fixes, reverts or troubled episodes in one place could be chance. */
export const MIN_TROUBLES = 3;
export const MAX_HOTSPOTS = 10;

export const HOTSPOTS_FILE = 'chronicle/hotspots.json';

/** Best first. */
export function readHotspots(project: Project): Hotspot[] {
  return project.store.tryReadJson(HOTSPOTS_FILE, z.array(Hotspot)) ?? [];
}

export function saveHotspots(project: Project, hotspots: readonly Hotspot[]): void {
  project.store.writeIfChanged(HOTSPOTS_FILE, `${JSON.stringify(hotspots, null, 2)}\n`);
}

export function rankHotspots(hotspots: readonly Hotspot[]): Hotspot[] {
  return hotspots.toSorted((left, right) => right.score - left.score || compareText(left.path, right.path));
}
