import { isAbsolute, posix } from 'node:path';
import { count, pathWithin, unique } from '../base';
import { isQuotable, isSure, moduleOf } from '../learn';
import type { Counted, Patterns } from '../reflect';
import { GENERAL_ACTION, allKnowledge, type BriefingSources, type Knowledge } from './knowledge';
import { findRelevant, topicOf, type Match, type Query } from './relevance';
import { ENOUGH_HISTORY, isCommon } from './topics';

export interface Warning extends Pick<
  Knowledge,
  'kind' | 'id' | 'title' | 'ownTitle' | 'action' | 'support' | 'source'
> {
  /** The task's file that it concerns, if one brought it up. */
  file?: string;
}

export interface Briefing {
  task: string;
  files: string[];
  data: 'none' | 'limited' | 'enough';
  /** How much stands behind it, in a sentence. */
  quality: string;
  /** Most relevant first. */
  warnings: Warning[];
  /** What has gone wrong so often that it is worth knowing whatever the task. */
  caution?: Warning;
  positive: string[];
  lowConfidence: string[];
  /** How many proposals await review. Their text is not told, since nobody has read it. */
  waiting: number;
}

const MOST_WARNINGS = 5;

/** Below every match by a file or by words. */
const MODULE_RELEVANCE = 0.3;

/** The few things that matter for a task. With no task and no file, those that matter most in general. */
export function composeBriefing(sources: BriefingSources, query: Query, waiting: number): Briefing {
  const { lessons, patterns, conversations } = sources;
  const known = allKnowledge(sources).filter((item) => item.advisable);

  const matches =
    query.text === '' && query.files.length === 0
      ? known
          .filter((item) => 'lessonId' in item.source || item.kind === 'pattern')
          .map((item) => ({ item, relevance: 0 }))
      : [...warningsFirst(findRelevant(known, query)), ...inSameModules(sources, known, query)];
  const warnings = choose(matches);
  const common = lessons.find((lesson) => isCommon(lesson, conversations) && known.some(({ id }) => id === lesson.id));
  const commonItem = known.find((item) => item.id === common?.id);
  return {
    task: query.text,
    files: [...query.files],
    ...qualityOf(sources, known.length),
    warnings,
    caution:
      warnings.length > 0 ? undefined : commonItem ? toWarning({ item: commonItem }) : commonestDeviation(patterns),
    positive: remarks(patterns.positive, patterns, query),
    // Fewer than three reflections say nothing about how well confidence was judged.
    lowConfidence: patterns.total >= 3 ? remarks(patterns.lowConfidence, patterns, query) : [],
    waiting,
  };
}

/** A procedure or a hotspot is background, and must match twice as well to outrank something that went wrong. */
function warningsFirst(matches: Match<Knowledge>[]): Match<Knowledge>[] {
  const weight = ({ item, relevance }: Match<Knowledge>): number =>
    ['workflow', 'skill-pattern', 'hotspot', 'proposal'].includes(item.kind) ? relevance / 2 : relevance;
  return matches.toSorted((left, right) => weight(right) - weight(left));
}

function choose(matches: Match<Knowledge>[]): Warning[] {
  const chosen = new Map<string, Warning>();
  for (const match of matches) {
    // One procedure, and one hotspot, say all that there is to say of their kind.
    const { kind, id } = match.item;
    const slot = kind === 'workflow' || kind === 'skill-pattern' ? 'procedure' : kind === 'hotspot' ? kind : id;
    if (chosen.size < MOST_WARNINGS && !chosen.has(slot)) chosen.set(slot, toWarning(match));
  }
  return [...chosen.values()];
}

/** Dead ends that someone recorded elsewhere in a module that the task edits. */
function inSameModules(
  { lessons, modules }: BriefingSources,
  known: Knowledge[],
  { files }: Query,
): Match<Knowledge>[] {
  const recorded = new Map(lessons.filter((lesson) => lesson.source === 'manual').map((lesson) => [lesson.id, lesson]));
  return known.flatMap((item) => {
    const lesson = recorded.get(item.id);
    if (!lesson) return [];
    const own = [lesson.module, ...lesson.paths.map((path) => moduleOf(modules, path))];
    const file = files.find((path) => own.includes(moduleOf(modules, path)));
    return file === undefined ? [] : { item, relevance: MODULE_RELEVANCE };
  });
}

function qualityOf(
  { conversations, patterns, lessons }: BriefingSources,
  known: number,
): Pick<Briefing, 'data' | 'quality'> {
  const { total, span } = patterns;
  const fromGit = lessons.filter((each) => each.source === 'git' && isSure(each)).length;
  if (conversations + total + known === 0) {
    return { data: 'none', quality: 'No data for this project yet: no conversation, lesson or retrospective.' };
  }
  const weeks = span ? ` over ${count(span.weeks, 'week')}` : '';
  const history = fromGit > 0 ? `${count(fromGit, 'landmine')} in the git history, ` : '';
  const basis = `${history}${count(conversations, 'conversation')}, ${count(total, 'retrospective')}${weeks}`;
  if (Math.max(conversations, total) < ENOUGH_HISTORY) return { data: 'limited', quality: `${basis}; limited data.` };
  const thin = total > 0 && total < ENOUGH_HISTORY ? '; limited data for patterns' : '';
  return { data: 'enough', quality: `${basis}${thin}.` };
}

function commonestDeviation({ deviations, total }: Patterns): Warning | undefined {
  const commonest = deviations.find(({ type }) => type !== 'none');
  return (
    commonest && {
      kind: 'pattern',
      id: `deviation:${commonest.type}`,
      title: `The commonest deviation here is ${commonest.type}`,
      ownTitle: true,
      action: GENERAL_ACTION,
      support: `${commonest.count}/${total} retrospectives`,
      source: { ref: 'store:forge/patterns.md' },
    }
  );
}

function remarks(counted: Counted[], { total }: Patterns, query: Query): string[] {
  const topics = counted
    .filter(({ text }) => isQuotable(text))
    .map((each) => ({ ...topicOf([each.text], []), line: `${each.text} (${each.count}/${total} retrospectives)` }));
  // Each is held against them alone, or many open files would drown the task's words.
  const found = [query.text, ...query.files].flatMap((text) => findRelevant(topics, { text, files: [] }));
  return unique(found.map((match) => match.item.line)).slice(0, 2);
}

function toWarning({ item, file }: Pick<Match<Knowledge>, 'item' | 'file'>): Warning {
  const { kind, id, title, ownTitle, action, support, source } = item;
  return { kind, id, title, ownTitle, action, support, source, file };
}

/** A path as lessons spell it: relative to the project when inside it, with forward slashes. */
export function projectPath(root: string, path: string): string {
  return (isAbsolute(path) ? pathWithin(root, path) : undefined) ?? posix.normalize(path.replaceAll('\\', '/'));
}
