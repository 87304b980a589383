// Hooks load this on every call, so it imports no library and starts no process.
import { realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { ifPresent, quickHash, readText, slug, type Environment } from '../base';

/** In a store once the user's first scan has finished. */
export const SCAN_FILE = 'scan.json';
/** Rewritten, with the writer's process id, after every change to a store. Open windows watch it. */
export const CHANGE_STAMP = 'changed';

export interface Repository {
  /** This worktree's git folder. */
  gitDir: string;
  /** The git folder that all worktrees share. */
  commonDir: string;
}

export interface Location {
  name: string;
  /** `<name>-<hash>`: the same for every worktree of a repository, and different for namesakes. */
  key: string;
  /** The top of the worktree, or the folder itself outside git. Links are resolved. */
  root: string;
  repository: Repository | undefined;
}

/** Finds the project that an existing folder belongs to. */
export function locate(folder: string): Location {
  const start = realpathSync.native(folder);
  for (let root = start; ; root = dirname(root)) {
    const repository = repositoryAt(root);
    if (repository) {
      const { commonDir } = repository;
      const name = basename(commonDir).startsWith('.') ? basename(dirname(commonDir)) : basename(commonDir, '.git');
      return { name, key: keyOf(name, commonDir), root, repository };
    }
    if (dirname(root) === root) break;
  }
  // Keyed as if it had a repository, a folder keeps its store after `git init`.
  return {
    name: basename(start),
    key: keyOf(basename(start), join(start, '.git')),
    root: start,
    repository: undefined,
  };
}

/** The top of the main checkout, when this is one of its linked worktrees. */
export function mainCheckoutOf({ repository }: Pick<Location, 'repository'>): string | undefined {
  const isLinked = repository && repository.gitDir !== repository.commonDir;
  return isLinked && basename(repository.commonDir) === '.git' ? dirname(repository.commonDir) : undefined;
}

export function userHome(env: Environment): string {
  return (process.platform === 'win32' ? env.USERPROFILE : env.HOME) || homedir();
}

export function forgeHome(env: Environment): string {
  return resolve(env.FORGE_HOME || join(userHome(env), '.forge-reflect'));
}

export function defaultStorePath(location: Location, env: Environment): string {
  return join(forgeHome(env), 'projects', location.key);
}

/** The file, relative to Forge's home, that holds the path of the store a project was last scanned into. */
export function storePointerName(location: Location): string {
  return `locations/${location.key}.txt`;
}

/** The store that hooks and the MCP server use, since an agent passes them no settings. */
export function recordedStorePath(location: Location, env: Environment): string {
  return readText(join(forgeHome(env), storePointerName(location)))?.trim() || defaultStorePath(location, env);
}

function keyOf(name: string, commonDir: string): string {
  return `${slug(name) || 'project'}-${quickHash(process.platform === 'win32' ? commonDir.toLowerCase() : commonDir)}`;
}

function repositoryAt(root: string): Repository | undefined {
  const marker = join(root, '.git');
  const stats = ifPresent(() => statSync(marker));
  if (!stats) return undefined;
  // In a linked worktree or a submodule, `.git` is a file that points to the real folder.
  const target = stats.isDirectory() ? marker : /^gitdir: *(.+?)\s*$/m.exec(readText(marker) ?? '')?.[1];
  const gitDir = target && ifPresent(() => realpathSync.native(resolve(root, target)));
  if (!gitDir || !ifPresent(() => statSync(join(gitDir, 'HEAD')))) return undefined;
  const common = resolve(gitDir, readText(join(gitDir, 'commondir'))?.trim() ?? '.');
  return { gitDir, commonDir: ifPresent(() => realpathSync.native(common)) ?? gitDir };
}
