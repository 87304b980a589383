// Takes out of a message whatever differs between two occurrences of one cause.

const SCRATCH_FOLDER = /^\.?(?:tmp|temp|scratch|backups?|worktrees?|trash)$/i;
const GENERAL_FOLDER =
  /^(?:\.cache|\.config|\.local|share|state|Library|Caches|AppData|Local|Roaming|var|usr|opt|lib)$/;
const HOME = /(?:\/(?:home|Users)\/[^/\s]+|\/root|[A-Za-z]:[\\/]Users[\\/][^\\/\s]+)(?=[\\/])/g;
const PATH = /(?<![\w.~@*-])(?:[A-Za-z]:)?[\w.~@*-]*(?:[\\/][\w.@*+[\]()-]+)+[\\/]?/g;
/** A severity, a tag in brackets, a file or program, or a mark, in any number and order. */
const LABELS =
  /^(?:(?:\S+ hook )?(?:error|fatal|failed|blocked): +|error (?=\S+: )|npm (?:error|err!) |\[[^\]]*\]:? +|(?:\S+ )?\S*[/.]\S*: +|[^\s:]+:(?:\d+:)* +|[✖✗×!>*]+ +)+/i;
/** A package with its version. */
const VERSIONED = /(?<![\w.-])[\w.-]+[ @]v?\d+\.\d+\.\d+(?![.\d]*\d)/g;
const QUOTED = /(?<!\w)(['"`‘“])[^'"`’”]{0,200}['"`’”](?!\w)/g;

/** Writes the project's paths from its root, and other paths in the home folder from `~`. */
export function relativeTo(root: string | undefined, text: string): string {
  const inside = root && root.length > 1 && text.includes(root) ? stripRoot(root, text) : text;
  return inside.replace(HOME, '~');
}

/** A message without its numbers, hashes and folders. Names stay. */
export function signatureOf(line: string): string {
  return line
    .replace(/\bhttps?:\/\/([^/\s'"]+)[^\s'"]*/g, '$1')
    .replace(PATH, (path) => segmentsOf(path).at(-1) ?? '')
    .replace(/[\w-]+/g, (word) => (isGenerated(word) ? '#' : word))
    .replace(/\d+(?:[.,:]\d+)*(?:\s?m?s\b)?/g, '#')
    .replace(/[^\p{L}#'"`‘’“”._-]+/gu, ' ')
    .replace(/(# (?:\w+ )?\w{3,})s\b/g, '$1')
    .trim()
    .toLowerCase()
    .slice(0, 140);
}

/** A message without its names either: those quoted, those of files and those that the call itself supplied. */
export function templateOf(line: string, supplied: readonly string[]): string {
  const bare = line
    .replace(QUOTED, (quoted) => (quoted[1] === '-' ? quoted : '#'))
    .replace(/\bhttps?:\/\/\S+/g, '#')
    .replace(VERSIONED, '#')
    .replace(PATH, '#')
    .replace(/[\w.-]*\w/g, (word) => (supplied.includes(word) || /\w\.[a-z]{1,4}$/.test(word) ? '#' : word));
  const template = signatureOf(bare).replace(/#(?:[\s.-]*#)+/g, '#');
  return (template.match(/\p{L}{2,}/gu) ?? []).length < 3 ? signatureOf(line) : template;
}

/** The reason in an error line, without the labels and locations that programs put before it. */
export function reasonIn(line: string): string {
  return line.replace(LABELS, '') || line;
}

export function pathsIn(line: string): string[] {
  return line.replace(/\b\w+:\/\/\S+/g, '').match(PATH) ?? [];
}

/** The folder that owns a path, such as `.git` or `~/.cache/pip`, without what is generated below it. */
export function placeOf(path: string): string {
  const segments = segmentsOf(path.replace(HOME, '~'));
  const hidden = segments.findIndex((each) => /^\.\w/.test(each) && !GENERAL_FOLDER.test(each));
  const inHomeFolders = segments[0] === '~' && (hidden === 1 || GENERAL_FOLDER.test(segments[1] ?? ''));
  if (hidden >= 0 && !inHomeFolders) return segments[hidden] ?? '';
  const own = segments.findIndex((each) => each !== '~' && !GENERAL_FOLDER.test(each) && !SCRATCH_FOLDER.test(each));
  const kept = segments.slice(0, own < 0 ? undefined : own + 1);
  const generated = kept.findIndex(isGenerated);
  return (
    (path.startsWith('/') && kept[0] !== '~' ? '/' : '') +
    kept.slice(0, generated > 0 ? generated : undefined).join('/')
  );
}

/** The scratch folder of the project that a path lies in, such as `tmp/checkouts`. The system's own does not count. */
export function scratchFolderOf(path: string): string | undefined {
  const segments = segmentsOf(path);
  const at = segments.findIndex((each) => SCRATCH_FOLDER.test(each));
  if (at < 0 || at > segments.length - 3 || /^\/(?:private\/|var\/)?tmp\/|AppData/i.test(path)) return undefined;
  const [parent = '', folder = '', child = ''] = [segments[at - 1], segments[at], segments[at + 1]];
  if (/^\.\w/.test(parent)) return `${parent}/${folder}`;
  return /worktree/i.test(folder) || !/^[a-z_]+$/.test(child) ? folder : `${folder}/${child}`;
}

export function segmentsOf(path: string): string[] {
  return path.split(/[\\/]/).filter((each) => each !== '' && each !== '.');
}

/** A hash, or a name with a random part. */
function isGenerated(word: string): boolean {
  return (
    word.length >= 6 && /\d{5}|(?=[a-f]*\d)[\da-f]{7}|[a-z]\d+[A-Z]|[A-Z]\d+[a-z]|\d[a-zA-Z]+\d[a-zA-Z]/.test(word)
  );
}

function stripRoot(root: string, text: string): string {
  const [first = '', ...rest] = text.split(root);
  const restore = (after: string): string => {
    if (/^[\\/][\w.*]/.test(after)) return after.slice(1);
    return (/^[\w-]/.test(after) ? root : '.') + after;
  };
  return first + rest.map(restore).join('');
}
