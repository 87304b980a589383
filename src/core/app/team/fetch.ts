import { ForgeError, sum, unique } from '../../base';
import { isOpen, isSure, readLessons } from '../../learn';
import type { Project } from '../../store';
import {
  fetchRefs,
  localRefs,
  ownPerson,
  personOf,
  readPool,
  cloneMark,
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
  colleagues: number;
  conversations: number;
  /** Some of those are from the person's own other clones. */
  hasOwn: boolean;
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
  const pool = await takeInRefs(context, await fetchRefs(project, remote, work));
  const landmines = readLessons(project).filter((lesson) => lesson.team && isOpen(lesson) && isSure(lesson)).length;
  return { ...pooledIn(pool), remote: remote.name, landmines };
}

/** Learns from the local refs as they are now, in a project that was scanned. `failed` says why some could not be fetched. */
export function takeInRefs({ project, work }: Context, failed = new Map<string, string>()): Promise<Pool> {
  const run = async (): Promise<Pool> => {
    const [refs, self] = await Promise.all([localRefs(project), ownPerson(project)]);
    refs.delete(`${self}-${cloneMark(project)}`);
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
  const people = unique(members.map(({ member }) => personOf(member)));
  const hasOwn = people.includes(self ?? '');
  return {
    fetchedAt,
    colleagues: people.length - Number(hasOwn),
    hasOwn,
    conversations: sum(members.map(({ conversations }) => conversations)),
    skipped,
  };
}
