// Hooks load this, so nothing that it imports may load zod.
import { terms } from '../text/terms';

/** What a piece of knowledge is about, in the form that the hooks' index keeps. */
export interface Topic {
  /** The stems of what names it, joined by spaces. */
  names: string;
  /** The other stems of its text. */
  details: string;
  paths: string[];
  /** It concerns one past change rather than a habit, so it must share more with a task to bear on it. */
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
const GENERIC = terms(`add always avoid call change check code command continue error fail failure feat file find first
  fix found good implement keep look make never new ok okay open project remove revert reverted run src still support thanks
  try update upgrade want work`);

/** What the words shared with a short task must weigh. One word weighs 1 when a single item has it. */
const THRESHOLD = 0.4;
const SHORT_TASK = 4;
const MANY_NARROW = 30;
/** A file that is the item's only one counts for as much as two telling words. */
const FILE_RELEVANCE = 2;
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
  // Among many narrow items, some share one of a task's several words by chance, so there it takes two.
  const narrowFactor = wanted.size > 2 && items.filter((item) => item.narrow).length > MANY_NARROW ? 2.6 : 1.5;

  const matches: Match<T>[] = [];
  for (const { item, names, details } of overlaps) {
    const file = item.paths.length === 0 ? undefined : fileOf(item, query.files, mentioned);
    if (names.length + details.length === 0 && file === undefined) continue;
    const weight = weigh(names) + weigh(details) / 2;
    const byWords = item.narrow ? names.length > 0 && weight >= needed * narrowFactor : weight >= needed;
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

/** A path in a task's words is often only the file's name. */
function fileOf(topic: Topic, files: readonly string[], mentioned: string[]): string | undefined {
  return (
    files.find((path) => covers(topic, path)) ??
    mentioned.find((path) => covers(topic, path) || topic.paths.some((own) => own.endsWith(`/${path}`)))
  );
}

function isInside(path: string, folder: string): boolean {
  return path.startsWith(folder) && (folder.endsWith('/') || path[folder.length] === '/');
}

function topicTerms(text: string): string[] {
  return [...terms(text)].filter((stem) => !GENERIC.has(stem));
}
