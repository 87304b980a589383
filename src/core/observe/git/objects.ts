import { randomUUID } from 'node:crypto';
import { unique, type Work } from '../../base';
import type { Project } from '../../store';
import { blobId } from './changes';
import { runGit } from './run';

/** Larger files are generated or binary, and teach nothing. */
const MAX_BLOB_BYTES = 1024 * 1024;
const BATCH_BYTES = 16 * 1024 * 1024;

/** A commit's files, each with its blob id. */
export async function readTree(project: Project, hash: string, { signal }: Work): Promise<Map<string, string>> {
  const output = await runGit(project, ['ls-tree', '-r', '-z', '--full-tree', hash], { signal });
  const entries = output.split('\0').map((entry) => /^\d+ \w+ (\w+)\t(.+)$/s.exec(entry));
  return new Map(entries.flatMap((entry) => (entry ? [[entry[2] ?? '', blobId(entry[1] ?? '')]] : [])));
}

/** A commit's text files that match an extended regular expression, in any case. */
export async function filesMatching(
  project: Project,
  hash: string,
  pattern: string,
  { signal }: Work,
): Promise<string[]> {
  const options = [
    '--files-with-matches',
    '--extended-regexp',
    '--ignore-case',
    '--no-color',
    '--no-recurse-submodules',
  ];
  const output = await runGit(project, ['grep', ...options, '-I', '-z', '-e', pattern, hash, '--'], {
    signal,
    answers: [1],
  });
  return output.split('\0').flatMap((entry) => entry.slice(hash.length + 1) || []);
}

/** What `digest` makes of each blob's text, by the id given. Missing and very large blobs are left out. */
export async function readBlobs<T>(
  project: Project,
  ids: readonly string[],
  digest: (text: string, id: string) => T,
  { signal }: Work,
): Promise<Map<string, T>> {
  const digests = new Map<string, T>();
  const wanted = unique(ids).filter((id) => id !== '');
  if (wanted.length === 0) return digests;
  // What follows the id on a line of input comes back as `%(rest)`.
  const input = (batch: string[]): string => batch.map((id) => `${id} ${id}\n`).join('');
  const sizes = await runGit(project, ['cat-file', '--buffer', '--batch-check=%(objecttype) %(objectsize) %(rest)'], {
    signal,
    input: input(wanted),
  });
  const batches: string[][] = [];
  let room = 0;
  for (const [, size, id = ''] of sizes.matchAll(/^blob (\d+) (\w+)$/gm)) {
    if (Number(size) > MAX_BLOB_BYTES) continue;
    if (room <= 0) {
      batches.push([]);
      room = BATCH_BYTES;
    }
    batches.at(-1)?.push(id);
    room -= Number(size);
  }
  // The output arrives decoded, so sizes in bytes cannot part it. A marker that no file can hold does.
  const marker = randomUUID();
  for (const batch of batches) {
    const output = await runGit(project, ['cat-file', '--buffer', `--batch=${marker}%(rest)`], {
      signal,
      input: input(batch),
    });
    for (const record of output.split(marker).slice(1)) {
      const id = record.slice(0, record.indexOf('\n'));
      digests.set(id, digest(record.slice(id.length + 1, -1), id));
    }
  }
  return digests;
}
