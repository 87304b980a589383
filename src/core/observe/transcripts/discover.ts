import { realpathSync, statSync, type Stats } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { ForgeError, ifPresent, listFolder, problemOf, type Problem } from '../../base';
import type { Project } from '../../store';
import { normalPath } from './paths';
import { READERS } from './readers/all';
import type { Home } from './readers/reader';
import { rootFinder, type Scope } from './scope';

/** A file that may be a transcript. It has not been opened. */
export interface TranscriptPath extends Pick<Home, 'cwd' | 'unlikely'> {
  file: string;
  size: number;
  /** Changes when it is written, or its permissions are. */
  stamp: string;
  /** The user named this very file, rather than a folder above it. */
  named?: boolean;
}

export interface Skipped {
  file: string;
  reason: string;
}

export interface Discovered {
  paths: TranscriptPath[];
  skipped: Skipped[];
}

const ANY_TRANSCRIPT = /\.(?:jsonl(?:\.zst)?|json|ndjson)$/i;
const NO_TRANSCRIPTS = new Set(['.git', 'node_modules', 'tool-results']);

/** Lists the files in the agents' own folders. */
export function discoverInHomes(project: Project, scope: Scope): Discovered {
  const walk = new Walk();
  const findRoot = rootFinder(scope);
  for (const reader of READERS) {
    try {
      for (const home of reader.homes(project, scope.roots)) {
        if (home.cwd === undefined || findRoot(normalPath(home.cwd)) !== undefined) walk.folder(home, home.folder, '');
      }
    } catch (error) {
      const file = error instanceof Error && 'path' in error ? error.path : undefined;
      if (typeof file !== 'string') throw error;
      walk.skipped.push(skippedFile(file, error));
    }
  }
  return walk.result();
}

/** Lists the files that the user named, and those at any depth below the folders they named. */
export function discoverBelow(places: string[], ignoredFolder?: string): Discovered {
  const walk = new Walk(ignoredFolder);
  for (const place of places.map((each) => resolve(each))) {
    const stats = requirePlace(place);
    if (stats.isDirectory()) walk.folder({ folder: place, pattern: ANY_TRANSCRIPT }, place, '');
    else walk.paths.set(place, { file: place, ...stampOf(stats), named: true });
  }
  return walk.result();
}

export function requirePlace(place: string): Stats {
  const stats = ifPresent(() => statSync(place));
  if (!stats) throw new ForgeError('wrong_call', `${place} does not exist, so no transcripts can be read from it.`);
  return stats;
}

/** Those of the places that cannot be reached now, such as a folder on a drive that is unplugged. */
export function unreachable(places: readonly string[]): Skipped[] {
  return places.flatMap((place) => {
    try {
      return ifPresent(() => statSync(place)) ? [] : { file: place, reason: 'it no longer exists' };
    } catch (error) {
      return skippedFile(place, error);
    }
  });
}

export function skippedFile(file: string, error: unknown): Skipped {
  return skippedFor({ ...problemOf(file, error), file });
}

export function skippedFor({ file, line, message }: Problem): Skipped {
  return { file, reason: line === undefined ? message : `line ${line}: ${message}` };
}

class Walk {
  readonly paths = new Map<string, TranscriptPath>();
  readonly skipped: Skipped[] = [];
  /** Real paths, since links can form a loop. */
  private readonly visited = new Set<string>();

  constructor(ignoredFolder?: string) {
    const ignored = ignoredFolder && ifPresent(() => realpathSync.native(ignoredFolder));
    if (ignored) this.visited.add(ignored);
  }

  folder(home: Home, folder: string, prefix: string): void {
    this.attempt(home, folder, () => {
      const real = ifPresent(() => realpathSync.native(folder));
      if (real === undefined || this.visited.has(real)) return;
      this.visited.add(real);
      for (const entry of listFolder(folder)) {
        const file = join(folder, entry.name);
        const wanted = home.pattern.test(prefix + entry.name);
        if (NO_TRANSCRIPTS.has(entry.name) || (entry.isFile() && !wanted)) continue;
        this.attempt(home, file, () => {
          const stats = entry.isSymbolicLink() && wanted ? statSync(file) : ifPresent(() => statSync(file));
          if (stats?.isDirectory()) this.folder(home, file, `${prefix}${entry.name}/`);
          else if (stats && wanted)
            this.paths.set(file, { file, ...stampOf(stats), cwd: home.cwd, unlikely: home.unlikely });
        });
      }
    });
  }

  /** Of a transcript that is kept in two forms, the plain JSON Lines are the current one. */
  result(): Discovered {
    const superseded = ({ file, named }: TranscriptPath): boolean =>
      !named &&
      (file.endsWith('.zst')
        ? this.paths.has(file.slice(0, -4))
        : basename(join(file, '..')) === 'chatSessions' && this.paths.has(`${file}l`));
    return { paths: [...this.paths.values()].filter((path) => !superseded(path)), skipped: this.skipped };
  }

  private attempt(home: Home, path: string, look: () => void): void {
    try {
      look();
    } catch (error) {
      if (!home.unlikely) this.skipped.push(skippedFile(path, error));
    }
  }
}

function stampOf({ size, mtimeMs, ctimeMs }: Stats): Pick<TranscriptPath, 'size' | 'stamp'> {
  return { size, stamp: `${size} ${mtimeMs} ${ctimeMs}` };
}
