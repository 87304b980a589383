import { posix } from 'node:path';
import type { Project } from '../../store';

/** A part of the project that has a page in `cartographer/modules/`. */
export interface Module {
  name: string;
  /** The project-relative prefix of its files, with no slash at either end. */
  path: string;
  /** The page's name in the store. */
  file: string;
}

export function readModules({ store }: Project): Module[] {
  return store.list('cartographer/modules', '.md').flatMap((file) => {
    const text = store.tolerate(file, () => store.readText(file)) ?? '';
    const paths = /^\W*Path:\**[ \t]*(.+)$/m.exec(text)?.[1]?.split(',') ?? [];
    return paths
      .map((path) =>
        path
          .replace(/[`*]/g, '')
          .trim()
          .replace(/^\.?\/|\/+$/g, ''),
      )
      .filter((path) => path !== '')
      .map((path) => ({ name: posix.basename(file, '.md'), path, file }));
  });
}

/** The mapped module with the longest path that holds the file; without one, its first two folders. */
export function moduleOf(modules: readonly Module[], path: string): string {
  const [closest] = modules
    .filter((module) => path === module.path || path.startsWith(`${module.path}/`))
    .sort((left, right) => right.path.length - left.path.length);
  return closest?.name ?? posix.dirname(path).split('/').slice(0, 2).join('/');
}
