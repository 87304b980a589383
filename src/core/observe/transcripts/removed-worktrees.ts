// Codex works in worktrees that it removes afterwards. Git then forgets them, but the transcript names its repository.
import { hasCode, unique, type Work } from '../../base';
import type { Project } from '../../store';
import { runGit } from '../git/run';
import type { Origin } from './reading';
import { remoteKey } from './remotes';
import { hasLostCheckout, rootOfLost } from './scope';

/** A conversation that started in no known checkout of the project. */
export interface Stray extends Origin {
  folder: string;
}

/**
 * Judges the strays whose checkout is gone. One is the project's when it names a commit of this repository and one of
 * its remotes, or no remote where there is none: it gets the root that it had. The others get null.
 * A stray whose checkout still exists is left out, and so are all when git cannot be asked.
 */
export async function judgeStrays(
  project: Project,
  strays: Stray[],
  { signal }: Work,
): Promise<Map<Stray, string | null>> {
  const lostFolders = new Set(
    unique(strays.map(({ folder }) => folder)).filter((folder) => hasLostCheckout(folder, project)),
  );
  const lost = strays.filter(({ folder }) => lostFolders.has(folder));
  if (lost.length === 0 || !project.repository) return new Map();
  try {
    const listed = await runGit(project, ['remote', '--verbose'], { signal });
    const remotes = [...listed.matchAll(/\t(.+?) \((?:fetch|push)\)/g)].map(([, address = '']) => remoteKey(address));
    const isAlike = ({ remote }: Stray): boolean => (remote ? remotes.includes(remote) : remotes.length === 0);
    const input = unique(lost.filter(isAlike).map(({ commit }) => `${commit}\n`)).join('');
    const found = input && (await runGit(project, ['cat-file', '--batch-check'], { signal, input }));
    const isOurs = (stray: Stray): boolean => isAlike(stray) && found.includes(`${stray.commit} commit `);
    return new Map(lost.map((stray) => [stray, isOurs(stray) ? rootOfLost(stray.folder, project) : null]));
  } catch (error) {
    signal?.throwIfAborted();
    // The scan's reading of the history reports what is wrong with git.
    if (hasCode(error, 'git_failed', 'git_refused', 'not_found', 'restricted')) return new Map();
    throw error;
  }
}
