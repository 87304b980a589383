// Hooks load this, so nothing that it imports may load zod.
import { terms } from '../text/terms';

/** What a piece of knowledge is about, in the form that the hooks' index keeps. */
export interface Topic {
  /** The stems of what names it, joined by spaces. */
  names: string;
  /** The other stems of its text. */
  details: string;
  paths: string[];
  /** It concerns one past change rather than a habit, so a single shared word is more likely chance than relevance. */
  narrow?: boolean;
}

export interface Query {
  text: string;
  /** Relative to the project. */
  files: readonly string[];
}

export interface Match<T> {
  item: T;
  relevance: number;
  /** The file that made it relevant, if one did. */
  file?: string;
}

/** Words of nearly every task, and of Forge's own sentences. */
const GENERIC = terms(`add added always avoid call change check code command error fail failure feat file find first fix
  found implement keep make never new project remove revert run src still support try update want work`);

/** What the words shared with a short task must weigh. One word weighs 1 when a single item has it. */
const THRESHOLD = 0.4;
const SHORT_TASK = 4;
const FILE_RELEVANCE = 3;
const LONGEST_QUERY = 4000;

/** The items that bear on a task or its files, most relevant first. Ties keep their order. */
export function findRelevant<T extends Topic>(items: readonly T[], query: Query): Match<T>[] {
  const text = query.text.slice(0, LONGEST_QUERY);
  const wanted = new Set(topicTerms(text));
  const mentioned = text.match(/[\w@.-]+(?:[/.][\w@-]+)+/g)?.map((path) => path.replace(/^\.\//, '')) ?? [];
  const holders = new Map<string, number>();
  const among = (stems: string): string[] => {
    const shared = wanted.size === 0 ? [] : stems.split(' ').filter((stem) => wanted.has(stem));
    for (const stem of shared) holders.set(stem, (holders.get(stem) ?? 0) + 1);
    return shared;
  };
  const overlaps = items.map((item) => ({ item, names: among(item.names), details: among(item.details) }));
  const weigh = (stems: string[]): number =>
    stems.reduce(
      (total, stem) =>
        total + Math.log(1 + (items.length + 9) / (holders.get(stem) ?? 1)) / Math.log(items.length + 10),
      0,
    );
  // A long text shares words with everything by chance.
  const needed = THRESHOLD * Math.sqrt(Math.max(1, wanted.size / SHORT_TASK));

  const matches: Match<T>[] = [];
  for (const { item, names, details } of overlaps) {
    const weight = weigh(names) + weigh(details) / 2;
    const shared = names.length + details.length;
    const byWords = item.narrow
      ? shared >= Math.min(2, wanted.size) && weight >= (wanted.size > 1 ? 2.5 : 1) * needed
      : weight >= needed;
    const file =
      query.files.find((path) => covers(item, path)) ??
      mentioned.find((path) => covers(item, path) || item.paths.some((own) => own.endsWith(`/${path}`)));
    // A change to two files says more about each than a change to forty.
    const byFile = file === undefined ? 0 : FILE_RELEVANCE * (0.5 + 0.5 / Math.sqrt(item.paths.length));
    if (byWords || byFile) matches.push({ item, relevance: weight + byFile, file });
  }
  return matches.sort((left, right) => right.relevance - left.relevance);
}

export function topicOf(names: readonly string[], details: readonly string[], paths: string[] = []): Topic {
  const named = topicTerms(names.join(' '));
  const rest = topicTerms(details.join(' ')).filter((stem) => !named.includes(stem));
  return { names: named.slice(0, 24).join(' '), details: rest.slice(0, 24).join(' '), paths };
}

/** Whether a path is one of a topic's own, lies in one of its folders, or is a folder that holds one. */
export function covers({ paths }: Pick<Topic, 'paths'>, path: string): boolean {
  return paths.some((own) => own === path || isInside(path, own) || isInside(own, path));
}

function isInside(path: string, folder: string): boolean {
  return path.startsWith(folder) && (folder.endsWith('/') || path[folder.length] === '/');
}

function topicTerms(text: string): string[] {
  return [...terms(text)].filter((stem) => !GENERIC.has(stem));
}
