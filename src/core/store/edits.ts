// Telling that a person edited what Forge generated. Forge keeps a record of what it wrote, and whatever differs from
// that is a person's. A record lists versions, each a whole text, a line, or the fingerprint of a text.
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { problemOf, shortHash, type Problem } from '../base';
import type { Store } from './store';

/** A version that is short enough to be kept in the page that it describes. */
export function fingerprintOf(text: string): string {
  return shortHash(unix(text));
}

/** A shorter one, for the mark on one entry of a page. */
export function checksumOf(lines: readonly string[]): string {
  return shortHash(...lines.map((line) => line.trimEnd())).slice(0, 6);
}

export function isAsWritten(text: string, versions: readonly (string | undefined)[]): boolean {
  return versions.includes(unix(text)) || versions.includes(fingerprintOf(text));
}

/** The lines of the versions, without white space at their ends. */
export function writtenLines(versions: readonly string[]): Set<string> {
  return new Set(versions.flatMap((text) => text.split('\n').map((line) => line.trimEnd())));
}

/** The record holds `both` the old and the new version while the file changes, so a kill does not look like an edit. */
export function writeRecorded(
  store: Store,
  name: string,
  text: string,
  record: { name: string; both: unknown; after?: unknown },
): void {
  store.writeJson(record.name, record.both);
  store.writeIfChanged(name, text);
  if (record.after && !isDeepStrictEqual(record.after, record.both)) store.writeJson(record.name, record.after);
}

const VersionsByFile = z.record(z.string(), z.array(z.string()));

/** The files that one episode's reflection writes whole. One that somebody has changed since is left as it is. */
export class OwnedFiles {
  private readonly record: string;
  private readonly additions: string;
  private readonly written: z.infer<typeof VersionsByFile>;

  constructor(
    private readonly store: Store,
    episodeId: string,
    private readonly onLeft?: (problem: Problem) => void,
  ) {
    this.record = `_logs/${episodeId}/written.json`;
    this.additions = `_logs/${episodeId}/added.json`;
    this.written = store.tryReadJson(this.record, VersionsByFile) ?? {};
  }

  get names(): string[] {
    return Object.keys(this.written);
  }

  write(name: string, text: string): void {
    const problem = this.objection(name, text);
    if (problem) return this.onLeft?.(problem);
    const current = this.store.readText(name);
    if (this.written[name]?.at(-1) === text && current === text) return;
    this.written[name] = current === undefined || current === text ? [text] : [unix(current), text];
    writeRecorded(this.store, name, text, { name: this.record, both: this.written });
  }

  /** Records lines that Forge is about to add to a file in which people also write. */
  noteAdded(name: string, text: string): void {
    const added = this.store.tryReadJson(this.additions, VersionsByFile) ?? {};
    const versions = added[name] ?? [];
    if (!versions.includes(text)) this.store.writeJson(this.additions, { ...added, [name]: [...versions, text] });
  }

  /** Every line that Forge is known to have put in a file. */
  linesOf(name: string): Set<string> {
    const added = this.store.tryReadJson(this.additions, VersionsByFile)?.[name] ?? [];
    return writtenLines([...(this.written[name] ?? []), ...added]);
  }

  /** Why a file may not be replaced, or undefined when it is missing or as Forge left it. */
  objection(name: string, replacement?: string): Problem | undefined {
    const file = this.store.path(name);
    try {
      const current = this.store.readText(name);
      const versions = this.written[name] ?? [];
      if (current === undefined || isAsWritten(current, [...versions, replacement])) return undefined;
      const [ours, theirs] = [versions.at(-1)?.split('\n'), unix(current).split('\n')];
      const line = theirs.findIndex((each, index) => each !== ours?.[index]) + 1 || 1;
      const cause = ours ? 'it was edited by hand' : 'Forge did not write it';
      return { file, line, message: `${cause}, so it is left as it is. Delete it to have it written anew` };
    } catch (error) {
      return problemOf(file, error);
    }
  }
}

/** Git or an editor may change the line endings without anybody having changed the text. */
function unix(text: string): string {
  return text.replaceAll('\r\n', '\n');
}
