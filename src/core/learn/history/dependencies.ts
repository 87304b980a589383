import { unique, type Work } from '../../base';
import { perCommit, readBlobs, type Change, type Commit } from '../../observe';
import type { Project } from '../../store';
import { isProduct } from './kinds';
import { DAY_SECONDS, secondsBetween, type History } from './lines';
import { dependenciesIn, isManifest } from './manifests';

/** What one commit did to one manifest. */
interface Delta {
  path: string;
  added: string[];
  removed: string[];
}

/** A dependency that was taken out soon after it was put in. */
export interface Dropped {
  name: string;
  path: string;
  addedBy: Commit;
  removedBy: Commit;
  /** The one dependency that came into the manifest as it left. */
  newcomer?: string;
  addedAgainBy?: Commit;
}

/** One that stayed longer was used, and not merely tried. */
const SOON_SECONDS = 30 * DAY_SECONDS;
/** A commit that adds or removes more is setting a project up or sweeping it, and judges none of them. */
const MAX_AT_ONCE = 4;

export async function findDroppedDependencies(
  project: Project,
  history: History,
  commits: Commit[],
  work: Work,
): Promise<Dropped[]> {
  const deltas = await readDeltas(project, history, commits, work);
  const additions = new Map<string, Commit>();
  const dropped: Dropped[] = [];
  for (const commit of commits) {
    const own = deltas.get(commit.hash) ?? [];
    const [added, removed] = [unique(own.flatMap((each) => each.added)), unique(own.flatMap((each) => each.removed))];
    for (const earlier of dropped) if (added.includes(earlier.name)) earlier.addedAgainBy ??= commit;
    const addedLately = (path: string, name: string): Commit | undefined => {
      const addedBy = additions.get(`${path} ${name}`);
      return addedBy && secondsBetween(addedBy, commit) <= SOON_SECONDS ? addedBy : undefined;
    };
    for (const delta of own) {
      for (const name of delta.removed) {
        const addedBy = addedLately(delta.path, name);
        // One that moved to another manifest, or had long been in another, was not tried and given up.
        const established = own.some((other) => other.removed.includes(name) && !addedLately(other.path, name));
        if (!addedBy || established || added.includes(name) || removed.length > MAX_AT_ONCE) continue;
        const newcomer = delta.added.length === 1 ? delta.added[0] : undefined;
        dropped.push({ name, path: delta.path, addedBy, removedBy: commit, newcomer });
      }
      for (const name of delta.added) {
        if (added.length <= MAX_AT_ONCE && !removed.includes(name)) additions.set(`${delta.path} ${name}`, commit);
      }
    }
  }
  return dropped;
}

async function readDeltas(
  project: Project,
  { layout, changes }: History,
  commits: Commit[],
  work: Work,
): Promise<Map<string, Delta[]>> {
  if (layout.missing !== 'nothing') return new Map();
  // Deleting a whole manifest is no verdict on what it listed.
  const manifestsOf = ({ hash }: Commit): Change[] =>
    changes.get(hash)?.filter(({ path, after }) => after && isManifest(path) && isProduct(path)) ?? [];
  const relevant = commits.filter((commit) => !commit.bot && manifestsOf(commit).length > 0);

  return perCommit(project, { name: 'dependencies', layout }, relevant, async (missing) => {
    const paths = new Map(
      missing.flatMap(manifestsOf).flatMap(({ path, before, after }) => [
        [before, path],
        [after, path],
      ]),
    );
    const listed = await readBlobs(
      project,
      [...paths.keys()],
      (text, id) => dependenciesIn(paths.get(id) ?? '', text),
      work,
    );
    const deltaOf = ({ path, before, after }: Change): Delta[] => {
      const [old, now] = [before ? listed.get(before) : [], listed.get(after)];
      if (!old || !now) return [];
      return [
        { path, added: now.filter((name) => !old.includes(name)), removed: old.filter((name) => !now.includes(name)) },
      ];
    };
    return new Map(missing.map((commit) => [commit.hash, manifestsOf(commit).flatMap(deltaOf)]));
  });
}
