import { inlineCode, rememberFor } from '../../base';
import { isInProject } from '../../calls';
import type { Lesson } from '../../learn';
import { linesOf } from '../files/text';
import type { Survey, Surveyed } from '../instructions/survey';
import { mentionsIn } from '../stale/mentions';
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
  /** It gives a wrong path or call, leaves open a value that matters, or lacks what a command must be started with. */
  how: 'path' | 'call' | 'open' | 'setup';
  edit?(line: string): string;
}

/** The lines that name a path which agents keep looking for in vain, or its folder. */
export function wrongPaths(survey: Survey, lesson: Lesson): Teaching[] {
  const pairs = pairsOf(lesson);
  return survey.files.flatMap((file) => {
    if (!pairs.some(([wrong]) => file.text.includes(wrong.replace(/.*\//, '')))) return [];
    return pathsIn(file).flatMap((mention): Teaching[] => {
      const { name, line } = mention;
      const pair = pairs.find(([wrong]) => isTailOf(wrong, clean(name)) || clean(name).startsWith(`${wrong}/`));
      if (!pair || !isMissing(survey, { ...mention, file }) || isShunned(file, line, name)) return [];
      const right = correctedPath(name, pair);
      const found = { file, line, wrong: name, how: 'path' as const };
      // The line already gives both.
      if (right && linesOf(file.text)[line]?.includes(inlineCode(right))) return [];
      if (!right || !isMissing(survey, { ...mention, name: right, file }))
        return [
          { ...found, right, edit: right ? (text) => renamedIn(text, { ...mention, successor: right }) : undefined },
        ];
      // What a command generates is not in the checkout, and under another command it may well be where the line says.
      const both = `${inlineCode(right)} or ${inlineCode(name)}`;
      return [
        {
          ...found,
          right,
          edit: (text) =>
            text.includes(inlineCode(name))
              ? text.replace(inlineCode(name), () => both)
              : renamedIn(text, { ...mention, successor: right }),
        },
      ];
    });
  });
}

const pathsIn = rememberFor(({ text }: Surveyed) => mentionsIn(text).filter(({ kind }) => kind === 'path'));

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
