import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { listFolder, remember } from '../base';
import { isInProject, segmentsOf } from '../calls';
import { loadedInstructions } from '../guidance';
import { NO_CHECKOUT, type Checkout } from '../learn';
import { readProjectFile, readScripts } from '../observe';
import type { Project } from '../store';

const DESCRIBES_PROJECT = /\.(?:md|json|toml|ya?ml|lock|mod|gradle|kts|xml|txt)$|file$/i;

/** The project as it is today. Files are looked at when a lesson asks about them. */
export function readCheckout(project: Project): Checkout {
  if (listFolder(project.root).every(({ name }) => name === '.git')) return NO_CHECKOUT;
  const sizeOf = (path: string): number | null | undefined => {
    const [top = '', ...rest] = segmentsOf(path);
    if (!isInProject(path) || /[*<$\0]/.test(path) || (rest.length > 0 && !existsSync(join(project.root, top))))
      return undefined;
    return existsSync(join(project.root, path)) ? statSync(join(project.root, path)).size : null;
  };
  const instructions = ['claude-code', 'codex'].map((agent) => loadedInstructions(project.root, agent)).join('\n\n');
  const texts = remember(() => {
    const files = listFolder(project.root).filter((entry) => entry.isFile() && DESCRIBES_PROJECT.test(entry.name));
    return files.map(({ name }) => readProjectFile(project, name) ?? '');
  });
  const names = (word: string): boolean | undefined =>
    texts('').length > 0 ? texts('').some((text) => text.includes(word)) : undefined;
  return { sizeOf, scripts: readScripts(project), instructions, names };
}
