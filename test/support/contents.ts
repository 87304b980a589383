import { readFileSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

/** The text of every file below a folder, by its path, apart from git's own. */
export function contentsOf(folder) {
  const paths = readdirSync(folder, { recursive: true }).map((path) => String(path).replaceAll('\\', '/'));
  const files = paths.filter((path) => !path.startsWith('.git/') && statSync(join(folder, path)).isFile());
  return Object.fromEntries(files.sort().map((path) => [path, readFileSync(join(folder, path), 'utf8')]));
}

/** The files below a folder that hold a text, in any case. */
export function filesHolding(folder, text) {
  return Object.entries(contentsOf(folder)).flatMap(([path, content]) =>
    content.toLowerCase().includes(text) ? path : [],
  );
}
