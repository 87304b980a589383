// What an import put in the store is Forge's to remove while it is unchanged, since its source still holds all of it.
import { shortHash } from '../../base';
import { LANDMINE_FILE, importedLines } from '../../learn';
import { withoutLines, type Fields, type Remainder } from '../../store';

/** For the import's log: the hash of the file that it made, and of each line that it added to a log or to the landmines. */
export function traceOfImport(name: string, before: string | undefined, after: string | undefined): Fields {
  if (after === undefined) return {};
  const linesOf = (text = ''): string[] => text.split(/\r\n?|\n/).map((line) => line.trimEnd());
  const earlier = new Set(['', ...linesOf(before)]);
  const added = name === LANDMINE_FILE || name.endsWith('.jsonl') ? linesOf(after) : undefined;
  return {
    made: before === undefined ? shortHash(name, after) : undefined,
    lines: added?.filter((line) => !earlier.has(line)).map((line) => shortHash(line)),
  };
}

export function remainderOfImport(name: string, text: string, traces: readonly Fields[]): Remainder {
  // `hash` is of the source, which is all that the log of an earlier version has.
  if (traces.some(({ hash, made }) => [hash, made].includes(shortHash(name, text)))) return null;
  return name.endsWith('.jsonl') ? withoutLines(text, importedLines(traces)) : undefined;
}
