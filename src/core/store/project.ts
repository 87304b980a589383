import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { ForgeError, ifPresent, type Environment } from '../base';
import { defaultStorePath, forgeHome, locate, userHome, type Location } from './location';
import { Store } from './store';

/** Everything the core may know about its surroundings. It reads neither `process.env` nor the clock by itself. */
export interface Project extends Location {
  store: Store;
  /** Forge's home folder, which holds what is shared between projects. */
  home: Store;
  userHome: string;
  env: Environment;
  /** The git executable. */
  gitPath: string;
  /** False in the editor's Restricted Mode, where no git runs, since a repository's configuration can name programs. */
  trusted: boolean;
  /** The tokens that agents may be given at the start, when the caller has a setting for it. */
  contextBudget?: number;
  now(): Date;
}

export interface ProjectOptions {
  folder: string;
  env: Environment;
  /** Overrides the default store. */
  storePath?: string;
  gitPath?: string;
  trusted?: boolean;
  contextBudget?: number;
  now?: () => Date;
}

/** Opens the project that a folder belongs to. Writes nothing and starts no process. */
export function openProject(options: ProjectOptions): Project {
  const { folder, env, storePath, gitPath = 'git', trusted = true, now = () => new Date() } = options;
  const stats = ifPresent(() => statSync(folder));
  if (!stats?.isDirectory())
    throw new ForgeError('no_folder', `${folder} ${stats ? 'is not a folder' : 'does not exist'}.`);
  const location = locate(folder);
  return {
    ...location,
    store: new Store(storePath ? resolve(storePath) : defaultStorePath(location, env)),
    home: new Store(forgeHome(env)),
    userHome: userHome(env),
    env,
    gitPath,
    trusted,
    contextBudget: options.contextBudget,
    now,
  };
}
