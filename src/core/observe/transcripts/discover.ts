import { realpathSync, statSync, type Stats } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { ForgeError, ifPresent, listFolder, problemOf, type Problem } from '../../base';
import type { Project } from '../../store';
import type { InGit } from './checkpoints/bytes';
import { openDatabase, type Stored } from './database';
import { RESULTS_FOLDER, SEALED_RESULTS } from './hook-results';
import { normalPath } from './paths';
import { READERS } from './readers/all';
import type { Home, TranscriptReader } from './readers/reader';
import { rootFinder, type Scope } from './scope';

/** A file that may be a transcript. It has not been opened. */
export interface TranscriptPath extends Pick<Home, 'cwd' | 'unlikely'> {
  /** A conversation in a database is named `FILE#ID`, and one in git `REF:PATH`. */
  file: string;
  stored?: Stored;
  inGit?: InGit;
  /** The next best copy, for when this one turns out to be unreadable. */
  otherwise?: TranscriptPath;
  size: number;
  /** Changes when it is written, or its permissions are. */
  stamp: string;
  /** The user named this very file, rather than a folder above it. */
  named?: boolean;
  /** It lies in a folder that the user named, where other files may too. */
  amongOthers?: boolean;
  /** The removed worktree of this project in which it ran. */
  root?: string;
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
  const isOurs = (folder: string): boolean => findRoot(normalPath(folder)) !== undefined;
  for (const reader of READERS) {
    try {
      for (const home of reader.homes(project, scope.roots)) {
        if (home.cwd === undefined || isOurs(home.cwd)) walk.folder(home, home.folder, '');
      }
      for (const file of reader.database?.find(project) ?? []) walk.database(reader, file, isOurs);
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
    const owner = ownerOfDatabase(basename(place));
    if (stats.isDirectory()) walk.folder({ folder: place, pattern: ANY_TRANSCRIPT, amongOthers: true }, place, '');
    else if (owner) walk.database(owner, place, () => true);
    else walk.paths.set(place, { file: place, ...stampOf(stats), named: true });
  }
  return walk.result();
}

/** Lists what hooks kept in the store. It is the project's wherever it ran, and its paths are relative to the checkout. */
export function discoverResults({ store, root }: Project): Discovered {
  const walk = new Walk();
  const folder = store.path(RESULTS_FOLDER);
  walk.folder({ folder, pattern: SEALED_RESULTS, cwd: root }, folder, '');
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

type Place = Home & Pick<TranscriptPath, 'amongOthers'>;

class Walk {
  readonly paths = new Map<string, TranscriptPath>();
  readonly skipped: Skipped[] = [];
  /** Real paths, since links can form a loop. */
  private readonly visited = new Set<string>();

  constructor(ignoredFolder?: string) {
    const ignored = ignoredFolder && ifPresent(() => realpathSync.native(ignoredFolder));
    if (ignored) this.visited.add(ignored);
  }

  folder(home: Place, folder: string, prefix: string): void {
    this.attempt(home, folder, () => {
      const real = ifPresent(() => realpathSync.native(folder));
      if (real === undefined || this.visited.has(real)) return;
      this.visited.add(real);
      for (const entry of listFolder(folder)) {
        const file = join(folder, entry.name);
        const wanted = home.pattern.test(prefix + entry.name);
        const owner = home.amongOthers && ownerOfDatabase(entry.name);
        if (owner) this.database(owner, file, () => true);
        if (NO_TRANSCRIPTS.has(entry.name) || (entry.isFile() && !wanted)) continue;
        this.attempt(home, file, () => {
          const stats = entry.isSymbolicLink() && wanted ? statSync(file) : ifPresent(() => statSync(file));
          if (stats?.isDirectory()) this.folder(home, file, `${prefix}${entry.name}/`);
          else if (stats && wanted)
            this.paths.set(file, {
              file,
              ...stampOf(stats),
              cwd: home.cwd,
              unlikely: home.unlikely,
              amongOthers: home.amongOthers,
            });
        });
      }
    });
  }

  /** Lists a database's conversations without reading any. */
  database({ agent, database: format }: TranscriptReader, file: string, isWanted: (folder: string) => boolean): void {
    this.attempt({}, file, () => {
      if (!format || this.visited.has(file) || !ifPresent(() => statSync(file))?.isFile()) return;
      this.visited.add(file);
      const database = openDatabase(file);
      try {
        for (const { id, size, stamp } of format.list(database, isWanted))
          this.paths.set(`${file}#${id}`, {
            file: `${file}#${id}`,
            size,
            stamp,
            stored: { agent, database: file, id },
          });
      } finally {
        database.close();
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

  private attempt(home: Pick<Home, 'unlikely'>, path: string, look: () => void): void {
    try {
      look();
    } catch (error) {
      if (!home.unlikely) this.skipped.push(skippedFile(path, error));
    }
  }
}

function ownerOfDatabase(name: string): TranscriptReader | undefined {
  return READERS.find(({ database }) => database?.name.test(name));
}

function stampOf({ size, mtimeMs, ctimeMs }: Stats): Pick<TranscriptPath, 'size' | 'stamp'> {
  return { size, stamp: `${size} ${mtimeMs} ${ctimeMs}` };
}
