// Paths as commands and messages spell them.
import { escapePattern, fromHome, remember } from '../base';

export const PATH = /(?<![\w.~@*-])(?:[A-Za-z]:)?[\w.~@*-]*(?:[\\/][\w.@*+[\]()-]+)+[\\/]?/g;
const GENERAL_FOLDER =
  /^(?:~|\.cache|\.config|\.local|share|state|Library|Caches|AppData|Local|Roaming|var|usr|opt|lib|private|te?mp)$/i;

/** Writes the project's paths from its root, and other paths in the home folder from `~`. */
export function relativeTo(root: string | undefined, text: string): string {
  const inside = root && root.length > 1 ? text.replace(spellingsOf(root), (_, slash) => (slash ? '' : '.')) : text;
  return fromHome(inside);
}

/** On Windows one folder is `D:\app`, `D:/app` and, to Git Bash, `/d/app`. */
const spellingsOf = remember((root): RegExp => {
  const drive = /^[A-Za-z](?=:)/.exec(root)?.[0];
  const rest = escapePattern(drive ? root.slice(2) : root).replaceAll('/', String.raw`[\\/]`);
  const start = drive ? `(?:${drive}:|/${drive})` : '';
  return new RegExp(String.raw`${start}${rest}(?:([\\/])(?=[\w.*])|(?![\w-]|\.\w))`, drive ? 'gi' : 'g');
});

export function isInProject(path: string): boolean {
  return !/^(?:[/~$]|\.\.|[A-Za-z]:)/.test(path);
}

export function pathsIn(line: string): string[] {
  return line.replace(/\b\w+:\/\/\S+/g, '').match(PATH) ?? [];
}

export function segmentsOf(path: string): string[] {
  return path.split(/[\\/]/).filter((each) => each !== '' && each !== '.');
}

export function baseOf(path: string): string {
  return segmentsOf(path).at(-1) ?? path;
}

/** The folder that owns a path, such as `.git` or `~/.cache/pip`, without what is generated below it. */
export function placeOf(path: string): string {
  const segments = segmentsOf(fromHome(path));
  if (segments.find((each) => each.startsWith('.')) === '.git') return '.git';
  const own = segments.findIndex((each) => !GENERAL_FOLDER.test(each));
  const kept = segments.slice(0, own < 0 ? undefined : own + Number(!isGenerated(segments[own] ?? '')));
  return (path.startsWith('/') && kept[0] !== '~' ? '/' : '') + kept.join('/');
}

/** A hash, or a name with a random part. */
export function isGenerated(word: string): boolean {
  return (
    word.length >= 6 && /\d{5}|(?=[a-f]*\d)[\da-f]{7}|[a-z]\d+[A-Z]|[A-Z]\d+[a-z]|\d[a-zA-Z]+\d[a-zA-Z]/.test(word)
  );
}
