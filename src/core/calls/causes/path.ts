import { relativeTo } from '../paths';
import { NAME, does, namesOf, pattern, type Cases, type Kind, type Seen } from './kind';

export const MISSING_PATH = [
  pattern`(?:no such file or directory(?:, \w+| @ \w+ -|:)|(?:path|file|directory) (?:does not exist|not found):|file or directory not found:|can't open file|cannot find path|pathspec|ambiguous argument(?= '\S+/\S+\.\w+')) ${NAME}`,
  pattern`(?<!\S)${NAME}: (?:open: )?(?:no such file or directory|not a directory)`,
  pattern`(?<!\S)(?=\S*/)${NAME} (?:is not a directory|does not exist)`,
  /(?:file|path|directory) (?:does not exist|not found)|no such file or directory/i,
];

/** A path is not there, or is a folder that was taken for a file. */
export const path: Kind = {
  name: 'path',
  fault: 'call',
  scope: 'repository',
  cue: /file|directory|path|exist|ambiguous/i,
  patterns: [...MISSING_PATH, [pattern`(?<!\S)${NAME}: is a directory|illegal operation on a directory`, 'folder']],
  read(seen) {
    const name = pathOf(seen);
    return name === undefined ? undefined : { key: seen.noun ? `${name}/` : name, name };
  },
  problem(story) {
    const names = namesOf(story, 'or');
    if (story.noun) return `${names} is a directory, not a file`;
    return story.cure?.kind === 'directory'
      ? `${does(story.who, 'finds')} no ${names} in the folder where it is run`
      : `${does(namesOf(story, 'and'), 'does', 'do')} not exist`;
  },
  advice: (story) => story.noun === 'folder' && `List ${namesOf(story, 'and')} with \`ls\`, and read the files inside`,
};

/** The missing path, when it is one that a file could have. */
export function pathOf({ call, line, name, root }: Seen): string | undefined {
  const given = call.action === 'shell' || call.action === 'search' ? name : call.paths[0];
  // In "opening it failed: No such file", the word before the colon is no path.
  if (!given || /spawn|%/.test(line) || (/^[a-z]+ed$/.test(given) && !call.input.includes(given))) return undefined;
  return relativeTo(root, given).replace(/^\.\/|(?<=.)\/$/g, '');
}

export const cases: Cases = [
  ['cat conf/app.yml', 'cat: conf/app.yml: No such file or directory', 'path:conf/app.yml'],
  ['cat tasks/lint', 'cat: tasks/lint: Is a directory', 'path:tasks/lint/'],
];
