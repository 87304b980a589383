import { realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { MalformedFile, pathWithin, problemOf, readText, remember, shortHash, unique } from '../../base';
import { maskSecrets, type Project } from '../../store';
import type { Lesson } from '../lesson';
import { landmineFrom } from '../recorded';
import { isAsDrafted, parseShared, type SharedText } from './file';
import { SHARED_FOLDER, sharedFiles } from './folder';

const MAX_SHARED_BYTES = 64 * 1024;

export type SharedLesson = Lesson & Required<Pick<Lesson, 'shared'>>;

/** A lesson for each file, those that a person worded first. A file that cannot be read is reported and left out. */
export function readShared({ root, store }: Project): SharedLesson[] {
  const attempt = <T>(path: string, read: () => T[]): T[] => {
    try {
      return read();
    } catch (error) {
      store.report(problemOf(join(root, path), error));
      return [];
    }
  };
  return attempt(SHARED_FOLDER, () => sharedFiles(root))
    .flatMap((path) => attempt(path, () => [readOne(root, path)]))
    .sort((left, right) => Number(isAsDrafted(left.text)) - Number(isAsDrafted(right.text)))
    .map(({ path, text, at }) => lessonOf(path, text, at));
}

function readOne(root: string, path: string): { path: string; text: SharedText; at: string } {
  const file = join(root, path);
  // A repository may be anybody's, and a link in it must not get a private file read out to an agent.
  const real = pathWithin(root, realpathSync.native(file));
  if (real === undefined || !/\.md$/i.test(real))
    throw new MalformedFile({ file, message: 'it is a link to something other than a markdown file of the project' });
  const text = parsed(JSON.stringify([readText(file, MAX_SHARED_BYTES) ?? '', file]));
  return { path, text, at: statSync(file).mtime.toISOString() };
}

/** One use case reads the lessons many times. */
const parsed = remember((call) => parseShared(...(JSON.parse(call) as [string, string])));

function lessonOf(path: string, text: SharedText, at: string): SharedLesson {
  const { title, rule, commands, paths, errors, agents, added, line } = text;
  const evidence = [{ ref: `file:${path}:${line}`, timestamp: at, excerpt: rule, label: 'Shared' }];
  const { causes = [], subjects = [], attempts = [], kind = 'landmine', lessons = [] } = added ?? {};
  const isKnownByCall = causes.length + commands.length > 0;
  return {
    ...landmineFrom({ title, rule, error: errors[0], paths, evidence, recordedBy: 'person' }, at),
    id: `shared-${shortHash(path)}`,
    aliases: lessons,
    kind,
    recordedBy: undefined,
    agents,
    scope: agents.length > 0 ? 'sandbox' : 'repository',
    trigger: isKnownByCall ? { causes, subjects: unique([...commands, ...subjects]), attempts } : undefined,
    shared: { files: [path], commands, attempts, errors: errors.map(maskSecrets) },
  };
}
