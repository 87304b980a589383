import { ForgeError, sum, unique } from '../../base';
import { isOpen, isSure, readLessons } from '../../learn';
import type { Project } from '../../store';
import {
  fetchRefs,
  localRefs,
  ownPerson,
  personOf,
  readPool,
  storeMark,
  teamRemote,
  updatePool,
  type Pool,
} from '../../team';
import type { Context } from '../context';
import { relearn } from '../scan/scan';
import { readScanState } from '../scan/state';

/** What this store holds of the team's findings. */
export interface Pooled {
  fetchedAt: string;
  /** Other people. The conversations include those from the person's own other machines. */
  colleagues: number;
  conversations: number;
  skipped: Pool['skipped'];
}

export interface Fetched extends Pooled {
  remote: string;
  /** The sure ones that colleagues' evidence bears on. */
  landmines: number;
}

/** Fetches the team's refs, and learns from them. */
export async function fetchFindings(context: Context): Promise<Fetched> {
  const { project, work } = context;
  const remote = await teamRemote(project);
  if (!readScanState(project))
    throw new ForgeError('refused', "Scan the project first: the team's findings are mined with your own.");
  work.progress?.(`Fetching from ${remote.name}`);
  const pool = await takeInRefs(context, { failed: await fetchRefs(project, remote, work) });
  const landmines = readLessons(project).filter((lesson) => lesson.team && isOpen(lesson) && isSure(lesson)).length;
  return { ...pooledIn(pool ?? { fetchedAt: '', members: [], skipped: [] }), remote: remote.name, landmines };
}

/** Learns from the local refs as they are now. */
export async function takeInRefs(
  { project, work }: Context,
  { failed = new Map<string, string>(), onlyIfPooled = false },
): Promise<Pool | undefined> {
  const scan = readScanState(project);
  if (!scan || (onlyIfPooled && !readPool(project))) return undefined;
  const run = async (): Promise<Pool> => {
    const [refs, self] = await Promise.all([localRefs(project), ownPerson(project)]);
    refs.delete(`${self}-${storeMark(project, scan.firstScannedAt)}`);
    const pool = await updatePool(project, { refs, failed, self }, work);
    await relearn(project, work);
    return pool;
  };
  return project.store.withLock(run, 'scan', work.signal);
}

/** Undefined until findings were fetched. */
export function readPooled(project: Project): Pooled | undefined {
  const pool = readPool(project);
  return pool && pooledIn(pool);
}

function pooledIn({ fetchedAt, self, members, skipped }: Pool): Pooled {
  const colleagues = unique(members.map(({ member }) => personOf(member))).filter((person) => person !== self).length;
  return { fetchedAt, colleagues, conversations: sum(members.map(({ conversations }) => conversations)), skipped };
}
