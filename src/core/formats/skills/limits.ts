import * as z from 'zod';
import { parseYaml } from '../../base';
import type { Store } from '../../store';

const FILE = 'core/config/skill-gaps.yaml';

const Limits = z.object({
  /** Encounters before a gap may be forged. */
  forge_threshold: z.number().int().min(1).max(5).default(2),
  /** Open gaps. Closed ones stay for good, so they cannot count. */
  max_gaps: z.number().int().min(10).max(40).default(20),
  encounter_log_limit: z.number().int().min(3).max(10).default(5),
});
type Limits = z.infer<typeof Limits>;

/** The limits of the gap registry. A malformed file is reported, and the defaults stand. */
export function readLimits(store: Store): Limits {
  const file = z.object({ config: Limits.nullish() }).nullable();
  const read = store.tolerate(FILE, () => parseYaml(store.readText(FILE) ?? '', file, store.path(FILE)));
  return read?.config ?? Limits.parse({});
}
