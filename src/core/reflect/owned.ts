import * as z from 'zod';
import { problemOf, type Problem } from '../base';
import type { Store } from '../store';
import { logName } from './layout';

/** For each file, its text as Forge last wrote it. While a write is under way, the text before it is there too. */
export const Written = z.record(z.string(), z.array(z.string()));

/** The files that one episode's reflection writes whole. One that somebody has changed since is left as it is. */
export class OwnedFiles {
  private readonly name: string;
  private readonly additions: string;
  private readonly written: z.infer<typeof Written>;

  constructor(
    private readonly store: Store,
    episodeId: string,
    private readonly onLeft: (problem: Problem) => void = () => undefined,
  ) {
    this.name = logName(episodeId, 'written.json');
    this.additions = logName(episodeId, 'added.json');
    this.written = store.tryReadJson(this.name, Written) ?? {};
  }

  get names(): string[] {
    return Object.keys(this.written);
  }

  private get added(): z.infer<typeof Written> {
    return this.store.tryReadJson(this.additions, Written) ?? {};
  }

  /** False when the file was left alone. */
  write(name: string, text: string): boolean {
    const problem = this.objection(name, text);
    if (problem) {
      this.onLeft(problem);
      return false;
    }
    const current = this.store.readText(name);
    if (this.written[name]?.at(-1) !== text || current !== text) {
      // The record goes first and keeps the old text, so a kill between the two writes does not look like an edit.
      this.written[name] = current === undefined || current === text ? [text] : [unix(current), text];
      this.store.writeJson(this.name, this.written);
      this.store.writeIfChanged(name, text);
    }
    return true;
  }

  /** Records lines that Forge is about to add to a file in which people also write. */
  noteAdded(name: string, text: string): void {
    if (this.added[name]?.includes(text)) return;
    this.store.writeJson(this.additions, { ...this.added, [name]: [...(this.added[name] ?? []), text] });
  }

  /** Every line that Forge is known to have put in a file. */
  linesOf(name: string): Set<string> {
    const versions = [...(this.written[name] ?? []), ...(this.added[name] ?? [])];
    return new Set(versions.flatMap((text) => text.split('\n').map((line) => line.trimEnd())));
  }

  /** Why a file may not be replaced, or undefined when it is missing or as Forge left it. */
  objection(name: string, replacement?: string): Problem | undefined {
    const file = this.store.path(name);
    try {
      const current = this.store.readText(name);
      const versions = this.written[name] ?? [];
      if (current === undefined || [...versions, replacement].includes(unix(current))) return undefined;
      const ours = versions.at(-1)?.split('\n');
      const differing = unix(current)
        .split('\n')
        .findIndex((line, index) => line !== ours?.[index]);
      const cause = ours ? 'it was edited by hand' : 'Forge did not write it';
      return {
        file,
        line: Math.max(differing + 1, 1),
        message: `${cause}, so it is left as it is. Delete it to have it written anew`,
      };
    } catch (error) {
      return problemOf(file, error);
    }
  }
}

/** Git or an editor may change the line endings without anybody having changed the text. */
function unix(text: string): string {
  return text.replaceAll('\r\n', '\n');
}
