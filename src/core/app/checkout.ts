import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { listFolder, remember } from '../base';
import { isInProject, segmentsOf } from '../calls';
import { loadedInstructions } from '../guidance';
import { LARGE_FILE, NO_CHECKOUT, type Checkout } from '../learn';
import { readProjectFile, readScripts } from '../observe';
import type { Project } from '../store';

const DESCRIBES_PROJECT = /\.(?:md|json|toml|ya?ml|lock|mod|gradle|kts|xml|txt)$|file$/i;

/** The project as it is today. Files are looked at when a lesson asks about them. */
export function readCheckout(project: Project): Checkout {
  if (listFolder(project.root).every(({ name }) => name === '.git')) return NO_CHECKOUT;
  const sizeOf = (path: string): ReturnType<Checkout['sizeOf']> => {
    const [top = '', ...rest] = segmentsOf(path);
    if (!isInProject(path) || /[*<$\0]/.test(path) || (rest.length > 0 && !existsSync(join(project.root, top))))
      return undefined;
    if (!existsSync(join(project.root, path))) return 'missing';
    const { size } = statSync(join(project.root, path));
    return size === 0 ? 'empty' : size < LARGE_FILE ? 'small' : 'large';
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

/** What mining asked of a checkout, and was told. */
export interface Answers {
  sizeOf: [string, ReturnType<Checkout['sizeOf']> | null][];
  names: [string, boolean | null][];
}

/** A checkout that notes its answers. */
export function recording(checkout: Checkout): { checkout: Checkout; answers: Answers } {
  const answers: Answers = { sizeOf: [], names: [] };
  const noting = <T>(ask: (question: string) => T, noted: [string, T | null][]): ((question: string) => T) =>
    remember((question) => {
      const answer = ask(question);
      noted.push([question, answer ?? null]);
      return answer;
    });
  return {
    checkout: {
      ...checkout,
      sizeOf: noting(checkout.sizeOf, answers.sizeOf),
      names: noting(checkout.names, answers.names),
    },
    answers,
  };
}

export function stillAnswers(checkout: Checkout, answers: Answers): boolean {
  return (['sizeOf', 'names'] as const).every((ask) =>
    answers[ask].every(([question, answer]) => (checkout[ask](question) ?? null) === answer),
  );
}
