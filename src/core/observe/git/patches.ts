import type { Work } from '../../base';
import type { Project } from '../../store';
import { DIFF_TREE, hashLines } from './changes';
import { runGit } from './run';
import { SKIP_LARGE_FILES } from './show';

/** The lines that one commit changed in one file. */
export interface FilePatch {
  path: string;
  added: string[];
  removed: string[];
}

const GENERATED = ['*.lock', '*-lock.json', '*-lock.yaml', '*.sum', '*.min.js', '*.map', '*.svg', '*.snap'];
const SHARED_FROM = 50;
const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** Each commit's changed lines, by hash. Lock files, other generated files and very large ones are left out. */
export async function readPatches(
  project: Project,
  commits: readonly { hash: string }[],
  { signal }: Work,
): Promise<Map<string, FilePatch[]>> {
  const args = [...DIFF_TREE, '--patch', '--unified=0', '--', ...GENERATED.map((glob) => `:(exclude)${glob}`)];
  // Comparing files is the slowest part of a first scan, and git does it on one thread.
  const shares =
    commits.length < SHARED_FROM ? [commits] : [0, 1].map((half) => commits.filter((_, index) => index % 2 === half));
  const outputs = await Promise.all(
    shares.map((share) => runGit(project, args, { signal, input: hashLines(share), config: SKIP_LARGE_FILES })),
  );
  const patches = parsePatches(outputs.join(''));
  return new Map(commits.map(({ hash }) => [hash, patches.get(hash) ?? []]));
}

/** Parses `diff-tree --stdin --patch`. Inside a hunk every line has a prefix, so no content can pass for a header. */
export function parsePatches(output: string): Map<string, FilePatch[]> {
  const patches = new Map<string, FilePatch[]>();
  let files: FilePatch[] = [];
  let path = '';
  let file: FilePatch | undefined;
  for (const line of output.split('\n')) {
    if (file && line.startsWith('+')) file.added.push(line.slice(1));
    else if (file && line.startsWith('-')) file.removed.push(line.slice(1));
    else if (line.startsWith('@@')) {
      if (!file) files.push((file = { path, added: [], removed: [] }));
    } else if (line.startsWith('diff --git ')) file = undefined;
    else if (/^(?:---|\+\+\+) "?[ab]\//.test(line)) path = unquote(line.slice(4).replace(/\t$/, '')).slice(2);
    else if (/^[0-9a-f]{40,64}$/.test(line)) {
      file = undefined;
      patches.set(line, (files = []));
    }
  }
  return patches;
}

/** Git quotes a name that holds a quotation mark, a backslash or a control character, as C would. */
function unquote(name: string): string {
  if (!name.startsWith('"')) return name;
  return name
    .slice(1, -1)
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
}
