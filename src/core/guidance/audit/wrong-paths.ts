import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { inlineCode, rememberFor } from '../../base';
import { isInProject } from '../../calls';
import type { Lesson } from '../../learn';
import { linesOf } from '../files/text';
import type { Survey, Surveyed } from '../instructions/survey';
import { statementsOf, wordsIn } from '../instructions/passages';
import { isSaidAbsent } from '../stale/claims';
import { mentionsIn, type Mention } from '../stale/mentions';
import { clean, isMissing, spelledLike } from '../stale/paths';
import { renamedIn } from '../stale/rename';
import { isShunned } from './stances';

/** A line that teaches a lesson's mistake. */
export interface Teaching {
  file: Surveyed;
  /** Zero-based. */
  line: number;
  /** The path or command as the line gives it, and as it should. */
  wrong: string;
  right?: string;
  /** It gives a wrong path, place of an output or call, leaves open a value that matters, or lacks what a command must be started with. */
  how: 'path' | 'output' | 'call' | 'open' | 'setup';
  edit?(line: string): string;
}

/** The lines that name a path which agents keep looking for in vain, or its folder. */
export function wrongPaths(survey: Survey, lesson: Lesson): Teaching[] {
  const pairs = pairsOf(lesson);
  // From the root, another folder's file of that name does not make the line true.
  const isThere = (file: Surveyed, mention: Mention, whole?: string): boolean =>
    clean(mention.name) === whole && /^(?:\.|[^/]+$)/.test(file.path)
      ? existsSync(join(survey.tree.root, whole))
      : !isMissing(survey, { ...mention, file });
  return [...survey.files, ...(pairs.length > 0 ? survey.companions() : [])].flatMap((file) => {
    if (!pairs.some(([wrong]) => file.text.includes(shortestNameOf(wrong)))) return [];
    return pathsIn(file).flatMap((mention): Teaching | [] => {
      const { name, line } = mention;
      const pair = pairs.find(([wrong]) => isTailOf(wrong, clean(name)) || clean(name).startsWith(`${wrong}/`));
      if (!pair || isThere(file, mention, pair[0]) || isShunned(file, line, name) || isSaidAbsent(file, mention))
        return [];
      const right = correctedPath(name, pair);
      const found = { file, line, wrong: name, right, how: 'path' as const };
      if (!right) return found;
      if (linesOf(file.text)[line]?.includes(inlineCode(right))) return [];
      // What a command generates is not in the checkout, and under another command it may well be where the line says.
      const keepsOld = !isThere(file, { ...mention, name: right });
      const edit = (text: string): string =>
        keepsOld && text.includes(inlineCode(name))
          ? text.replace(inlineCode(name), (old) => `${inlineCode(right)} or ${old}`)
          : renamedIn(text, { ...mention, successor: right });
      return { ...found, how: keepsOld ? 'output' : 'path', edit };
    });
  });
}

/** A word that is just the path that agents tripped on needs no backticks to be known for one. */
const pathsIn = rememberFor((file: Surveyed): Mention[] => {
  const lines = linesOf(file.text);
  const inProse = statementsOf(file).flatMap(({ line: first, lastLine }) =>
    lines.slice(first, lastLine + 1).flatMap((content, offset) => {
      const names = wordsIn(content).match(/(?<![\w./:@-])[\w.][\w./-]*[./][\w-]*\w(?![\w/-])/g) ?? [];
      return names.map((name): Mention => ({ kind: 'path', name, line: first + offset }));
    }),
  );
  return [...mentionsIn(file.text).filter(({ kind }) => kind === 'path'), ...inProse];
});

/** The path that failed with the one that worked, and then their folders for as long as the last names agree. */
function pairsOf({ trigger, cure, confidence }: Lesson): [wrong: string, right?: string][] {
  const failed = trigger?.causes[0]?.slice('path:'.length) ?? '';
  if (cure?.kind === 'directory' || failed.endsWith('/') || !isInProject(failed)) return [];
  if (!cure?.from || !/^(?:replace|move)$/.test(cure.kind)) return confidence === 'sure' ? [[failed]] : [];
  const [wrong, right] = [cure.from, cure.text].map((path) => clean(path || '.').split('/')) as [string[], string[]];
  const pairs: [string, string][] = [[wrong.join('/'), right.join('/')]];
  while (right.length > 1 && wrong.length > 1 && wrong.pop() === right.pop())
    pairs.push([wrong.join('/'), right.join('/')]);
  return pairs;
}

/** A bare word may be any folder of that name. */
function isTailOf(path: string, name: string): boolean {
  return path === name || (/[./]/.test(name) && path.endsWith(`/${name}`));
}

/** Spelled from the same folder as the line spells the wrong one. */
function correctedPath(name: string, [wrong, right]: [string, string?]): string | undefined {
  if (right === undefined) return undefined;
  const path = clean(name);
  if (path.length > wrong.length) return spelledLike(name, clean(right + path.slice(wrong.length)));
  const above = wrong.slice(0, -path.length);
  return right === '.' ? undefined : spelledLike(name, right.startsWith(above) ? right.slice(above.length) : right);
}

/** The least that a line could call the path by, which spares parsing most files. */
function shortestNameOf(path: string): string {
  const names = path.split('/');
  return names.slice(names.at(-1)?.includes('.') ? -1 : -2).join('/');
}
