import { existsSync, realpathSync, statSync } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import { isHome, listFolder, readText, tally } from '../../base';
import { locate, type Project } from '../../store';
import { below, lineage, normalPath } from './paths';

/** Which working directories are the project's. Plain data, so that it can be sent to a worker. */
export interface Scope {
  key?: string;
  /** Normal paths of its worktrees, also of those that are gone. */
  roots: string[];
  /** The user named the transcripts, so every record counts, wherever it ran. */
  everything: boolean;
  /** The scope of the transcripts that are read from git, which ran in other people's checkouts. */
  inGit?: Scope;
}

/** Gives the top of the checkout that a normal path lies in, as that path spells it. Undefined for another project's. */
export type RootFinder = (folder: string) => string | undefined;

/** Agents make these inside the main checkout, and remove them when the work is merged. */
const INNER_WORKTREE = /^(?:.*\/)?(?:\.(?:claude|gemini)\/worktrees|\.worktrees)\/[^/]+/;
const ABOVE_PROJECTS = /^(?:[A-Z]:)?\/?(?:home|Users|tmp|workspaces?)?$/i;

export function projectScope(project: Project): Scope {
  const roots = [project.root];
  const commonDir = project.repository?.commonDir;
  if (commonDir) {
    if (/[\\/]\.git$/.test(commonDir)) roots.push(resolve(commonDir, '..'));
    for (const { name } of attempt(() => listFolder(join(commonDir, 'worktrees'))) ?? []) {
      const marker = attempt(() => readText(join(commonDir, 'worktrees', name, 'gitdir')))?.trim();
      if (marker) roots.push(resolve(commonDir, 'worktrees', name, marker, '..'));
    }
  }
  return { key: project.key, roots: roots.map(normalPath), everything: false };
}

/** For transcripts that the user named, which may come from another checkout: infers its root from where they started. */
export function namedScope(project: Project, startingFolders: string[]): Scope {
  const own = projectScope(project);
  const findOwn = rootFinder(own);
  const starts = new Map(tally(startingFolders.filter((folder) => !findOwn(folder))));
  const inferred = [...starts.keys()].map((folder) => {
    const candidates = lineage(folder).filter((each) => !isHome(each) && !ABOVE_PROJECTS.test(each));
    const busiest = Math.max(0, ...candidates.map((each) => starts.get(each) ?? 0));
    return (
      likelyRoot(folder, candidates, project) ??
      // One stray conversation in a folder of many projects does not make that folder the root.
      candidates.find((each) => (starts.get(each) ?? 0) * 5 >= busiest)
    );
  });
  return {
    ...own,
    roots: [...new Set([...own.roots, ...inferred.filter((root) => root !== undefined)])],
    everything: true,
  };
}

/** Whether no checkout is left around a folder of this machine. A repository of the home folder's own files is none. */
export function hasLostCheckout(folder: string, { userHome }: Project): boolean {
  const onDisk = checkoutOf(folder);
  return onDisk !== undefined && (!onDisk.hasRepository || onDisk.root === normalPath(userHome));
}

/** The top of the checkout that such a folder was in. */
export function rootOfLost(folder: string, project: Project): string {
  const gone = lineage(folder).filter((each) => !existsSync(each));
  return likelyRoot(folder, gone, project) ?? folder;
}

/** Of the folders around `folder`, one that has the project's name, or from which the way to it also exists here. */
function likelyRoot(folder: string, candidates: string[], project: Project): string | undefined {
  return (
    candidates.find((each) => each.endsWith(`/${project.name}`)) ??
    candidates.find((each) => each !== folder && existsSync(join(project.root, below(each, folder) ?? '')))
  );
}

export function rootFinder(scope: Scope): RootFinder {
  const roots = scope.roots.toSorted((left, right) => right.length - left.length);
  const known = new Map<string, string | undefined>();
  const find = (folder: string): string | undefined => {
    const listed = roots.find((root) => below(root, folder) !== undefined);
    const onDisk = checkoutOf(folder);
    if (onDisk?.hasRepository && onDisk.key === scope.key) {
      return listed !== undefined && listed.length > onDisk.root.length ? listed : onDisk.root;
    }
    // Without a repository, only the path tells. It may reach the project through a link.
    const linked = onDisk && roots.find((root) => below(root, onDisk.real) !== undefined);
    const root = listed ?? (linked && spelledAs(folder, onDisk.real, linked));
    const nested = onDisk?.hasRepository && root !== undefined && below(root, onDisk.root) !== undefined;
    return nested && !scope.everything ? undefined : root;
  };
  return (folder) => {
    if (!known.has(folder)) {
      const root = find(folder);
      const worktree = root === undefined ? undefined : INNER_WORKTREE.exec(below(root, folder) ?? '')?.[0];
      known.set(folder, worktree ? `${root}/${worktree}` : root);
    }
    return known.get(folder);
  };
}

/** The checkout around a folder, or around the nearest folder above it that still exists. */
function checkoutOf(folder: string): { key: string; root: string; real: string; hasRepository: boolean } | undefined {
  if (!isAbsolute(folder) || folder.startsWith('//')) return undefined;
  return attempt(() => {
    const existing = lineage(folder).findLast((each) => statSync(each, { throwIfNoEntry: false })?.isDirectory());
    if (existing === undefined) return undefined;
    const real = normalPath(realpathSync.native(existing)) + folder.slice(existing.length);
    const { key, root, repository } = locate(existing);
    return { key, root: spelledAs(folder, real, normalPath(root)), real, hasRepository: repository !== undefined };
  });
}

/** The ancestor `root` of the path `real`, as it is reached from that path's other spelling. */
function spelledAs(spelled: string, real: string, root: string): string {
  const rest = real.slice(root.length);
  return spelled.endsWith(rest) ? spelled.slice(0, spelled.length - rest.length) : root;
}

/** A folder that cannot be examined is simply not known to be the project's. */
function attempt<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}
