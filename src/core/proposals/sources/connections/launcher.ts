import type { Project } from '../../../store';

export const LAUNCHER = 'bin/forge-reflect';

/** The command that agents' settings name. It stays the same when the extension's folder changes with an update. */
export function launcherPath({ home }: Pick<Project, 'home'>): string {
  return home.path(LAUNCHER);
}

/** One word for a POSIX shell, which is also what Claude Code runs hooks with on Windows. */
export function shellWord(path: string): string {
  const portable = process.platform === 'win32' ? path.replaceAll('\\', '/') : path;
  return /^[\w/.:@+-]+$/.test(portable) ? portable : `'${portable.replaceAll("'", String.raw`'\''`)}'`;
}
