// Hooks load this, so nothing that it imports may load zod.
import { readTask, tellingTerms, type Task } from './task';

/** What a piece of knowledge is about, in the form that the hooks' index keeps. Stems are joined by spaces. */
export interface Topic {
  /** The stems of what names it. */
  names: string;
  /** The other stems of its text. */
  details: string;
  paths: string[];
  /** Regular expressions for further paths. */
  patterns?: string[];
  /** What calls for it wherever it is spelled out, such as its commands and its error. */
  phrases?: string[];
  /** The stems for what its commands do, such as `test` for `go test`. */
  jobs?: string;
  /** So many conversations meet it that any mention of its job is enough. */
  common?: boolean;
  /** The stems for what a dropped dependency was wanted for. */
  purpose?: string;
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

/** What each kind of match adds to the relevance. A shared word that a single item has adds 1. */
const WORTH = { phrase: 2, file: 2, job: 1 };
/** Shares of a task's words, or of a topic's names. */
const MUCH = 0.4;
const MOST = 0.6;
const MOST_STEMS = 24;

/** The items that bear on a task or its files, most relevant first. Ties keep their order. */
export function findRelevant<T extends Topic>(items: readonly T[], query: Query): Match<T>[] {
  const task = readTask(query.text);
  const holders = new Map<string, number>();
  // A hook does this for every lesson, and one search of the stems is quicker than splitting them.
  const wanted = task.words.size > 0 && new RegExp(`(?<![^ ])(?:${[...task.words].join('|')})(?![^ ])`, 'g');
  const among = (stems = ''): string[] => (wanted && stems.match(wanted)) || [];
  const overlaps = items.map((item) => {
    const shared = { names: among(item.names), details: among(item.details), jobs: among(item.jobs) };
    for (const stem of shared.names.concat(shared.details)) holders.set(stem, (holders.get(stem) ?? 0) + 1);
    return { item, ...shared };
  });
  const allJobs = new Set(overlaps.flatMap(({ jobs }) => jobs));
  const weigh = (stems: string[]): number =>
    stems.reduce(
      (total, stem) =>
        total + Math.log(1 + (items.length + 9) / (holders.get(stem) ?? 1)) / Math.log(items.length + 10),
      0,
    );

  const matches: Match<T>[] = [];
  for (const { item, names, details, jobs } of overlaps) {
    // A dependency's file is a manifest, which any pasted log may name.
    const mentioned = item.purpose === undefined ? task.paths : [];
    const places = item.paths.length + (item.patterns?.length ?? 0);
    const file = places === 0 ? undefined : fileOf(item, query.files, mentioned);
    // A change to two files says more about each than a change to forty.
    let relevance = file === undefined ? 0 : WORTH.file * (0.5 + 0.5 / Math.sqrt(places));
    if (query.text !== '' && item.phrases?.some((phrase) => task.spelled.includes(phrase))) relevance += WORTH.phrase;
    else if (jobs.some((job) => item.common || asksFor(task, job, allJobs))) relevance += WORTH.job;
    if (isAbout(task, item, names, details)) relevance += weigh(names) + weigh(details) / 2;
    if (relevance > 0) matches.push({ item, relevance, file });
  }
  return matches.sort((left, right) => right.relevance - left.relevance);
}

export function topicOf(names: readonly string[], details: readonly string[], paths: string[] = []): Topic {
  const named = tellingTerms(names.join(' '));
  const rest = tellingTerms(details.join(' ')).filter((stem) => !named.includes(stem));
  return { names: named.slice(0, MOST_STEMS).join(' '), details: rest.slice(0, MOST_STEMS).join(' '), paths };
}

/** "Commit and push" and "the checkout tests fail" ask for a job. "Send push notifications" only has its word. */
function asksFor({ sentences }: Task, job: string, allJobs: ReadonlySet<string>): boolean {
  return sentences.some(
    ({ words, isAboutRunning }) => words.has(job) && (isAboutRunning || [...words].every((word) => allJobs.has(word))),
  );
}

/** Whether the stems that a task shares with a topic are more than chance. One is not, unless little else is said. */
function isAbout(task: Task, topic: Topic, names: string[], details: string[]): boolean {
  const shared = names.length + details.length;
  if (names.length === 0) return shared >= 2 && shared === task.words.size;
  const isNamed = names.length >= 2 || topic.purpose === names[0];
  if (shared >= task.words.size * (isNamed ? MUCH : MOST)) return true;
  // The words of a command turn up in any long text, so there it has to be spelled out.
  if (topic.jobs !== undefined) return false;
  const needed = Math.max(2, topic.names.split(' ').length * MOST);
  return task.sentences.some(({ words }) => names.filter((stem) => words.has(stem)).length >= needed);
}

/** Whether a path is one of a topic's own, lies in one of its folders, is a folder that holds one, or fits a pattern. */
export function covers(topic: Pick<Topic, 'paths' | 'patterns'>, path: string): boolean {
  return (
    topic.paths.some((own) => own === path || isInside(path, own) || isInside(own, path)) || fitsPattern(topic, path)
  );
}

function fitsPattern({ patterns }: Pick<Topic, 'patterns'>, path: string): boolean {
  return patterns?.some((pattern) => new RegExp(pattern).test(path)) ?? false;
}

/** A path in a task's words is often only the file's name. A folder there says too little about each file in it. */
function fileOf(topic: Topic, files: readonly string[], mentioned: string[]): string | undefined {
  return (
    files.find((path) => covers(topic, path)) ??
    mentioned.find(
      (path) =>
        fitsPattern(topic, path) ||
        topic.paths.some((own) => own === path || isInside(path, own) || own.endsWith(`/${path}`)),
    )
  );
}

function isInside(path: string, folder: string): boolean {
  return path.startsWith(folder) && (folder.endsWith('/') || path[folder.length] === '/');
}
