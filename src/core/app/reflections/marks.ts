// What a finished reflection or a skip covered.
import * as z from 'zod';
import { logName, readRetrospectives } from '../../formats';
import { Extent, readMerged } from '../../observe';
import { countingOnce, type Account, type Extents, type Retrospective } from '../../reflect';
import type { Project } from '../../store';

type MarkFile = 'reflected.json' | 'skipped.json';

/** A skip by an earlier release has only its time. */
const Mark = z.object({ at: z.string(), extents: z.record(z.string(), Extent).optional() });

export function saveMark({ store, now }: Project, episodeId: string, file: MarkFile, extents: Extents): void {
  store.writeJson(logName(episodeId, file), { at: now().toISOString(), extents });
}

export function readMark({ store }: Project, episodeId: string, file: MarkFile): Extents | undefined {
  const name = logName(episodeId, file);
  if (!store.exists(name)) return undefined;
  // A skip that cannot be read is still a skip, and of work of any time.
  const { at = '9999', extents } = store.tryReadJson(name, Mark) ?? {};
  return extents ?? { [episodeId]: { until: at } };
}

/** What each retrospective covers, by its episode. One with no record beside it covers the work up to its own time. */
export function readReflected(project: Project): Map<string, Extents> {
  return new Map(
    readRetrospectives(project).flatMap(({ episodeId, timestamp: until }) =>
      episodeId ? [[episodeId, readMark(project, episodeId, 'reflected.json') ?? { [episodeId]: { until } }]] : [],
    ),
  );
}

export function extentsRead({ episodeId, endedAt, extents }: Account): Extents {
  return extents ?? { [episodeId]: { until: endedAt } };
}

/** The retrospectives to count, oldest first: each piece of work once, though both a part and the whole may have one. */
export function countedRetrospectives(project: Project): Retrospective[] {
  return countingOnce(readRetrospectives(project), partsFinder(project));
}

/** Those of them that are about other work than this. */
export function otherRetrospectives(project: Project, account: Account): Retrospective[] {
  const [partsOf, own] = [partsFinder(project), extentsRead(account)];
  return countedRetrospectives(project).filter(
    ({ episodeId }) => !episodeId || ![episodeId, ...partsOf(episodeId)].some((id) => Object.hasOwn(own, id)),
  );
}

/** The mark outlasts a merge that has left the commits which Forge reads, and an imported retrospective has none. */
function partsFinder(project: Project): (episodeId: string) => string[] {
  const merged = new Map(readMerged(project).map(({ id, parts = [] }) => [id, parts]));
  return (episodeId) => {
    const mark = readMark(project, episodeId, 'reflected.json');
    return mark ? Object.keys(mark).filter((id) => id !== episodeId) : (merged.get(episodeId) ?? []);
  };
}
