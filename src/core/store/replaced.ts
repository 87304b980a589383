// The files that Forge replaces whole under names that a person could choose too, and how its own text is known.
import * as z from 'zod';
import type { Remainder } from './remainder';
import { laidOut, list, log, record, type Ownership } from './shapes';

/** Marks a page that Forge replaces whole. */
export const REWRITTEN_NOTICE = 'Forge rewrites this file, so edits to it are lost.';

export const EPISODES = log('id', 'kind', 'startedAt', 'endedAt', 'commits');
export const SPRINTS = log('id', 'startedAt', 'episodeIds');
/** A cached value opens with its key, which begins with a hash. */
export const CACHED = /^\["(?:[0-9a-f]{12}|sources-\d+)[ "]/;

const BY_FILE = {
  lead: /^\[(?:\[(?:"[^"]*"?,?\[?)?)?/,
  records: z.array(z.tuple([z.string(), z.array(z.unknown())])).transform((pairs) => pairs.flatMap(([, each]) => each)),
};
const BY_PLACEHOLDER = {
  lead: /^\{(?:"[A-Z_]*"?:?)?/,
  records: z.record(z.string().regex(/^[A-Z_]+$/), z.unknown()).transform((facts) => Object.values(facts)),
};

const cache: Ownership = (text) => (CACHED.test(text) || /^(?:\["?[0-9a-f]{0,12})?\0*$/.test(text) ? null : undefined);

const REPLACED = new Map<string, Ownership>([
  ['changed', (text) => (/^\d{0,10}[\s\0]*$/.test(text) ? null : undefined)],
  ['scan.json', record('firstScannedAt', 'scannedAt', 'learnedFrom')],
  ['origin.json', record('root', 'commonDir', 'rootCommit')],
  ['advice/index.json', record('format', 'advice')],
  ['cache/git/log.json', cache],
  ['cache/transcripts.json', cache],
  ['chronicle/hotspots.json', list('id', 'path', 'summary', 'score', 'evidence')],
  ['chronicle/summary.md', (text) => (text.includes(REWRITTEN_NOTICE) ? null : undefined)],
  ['conversations/index.json', list('id', 'agent', 'revision', 'toolCalls')],
  ['episodes/episodes.jsonl', EPISODES],
  ['episodes/ledger.jsonl', log('id', 'own', 'commits', 'moves')],
  ['episodes/sprints.jsonl', SPRINTS],
  ['forge/patterns.generated.json', record('lines', 'patterns')],
  ['history/activity.json', record('commits', 'moves', 'closings')],
  ['history/mined.json', record('newest', 'lessons', 'hotspots')],
  ['history/reverted-lines.json', laidOut(BY_FILE, 'lessonId', 'lines', 'needed')],
  ['history/state.json', record('commits', 'revision', 'fingerprint')],
  ['history/uncommitted.json', record('worktrees', 'stashes')],
  ['lessons/mined.jsonl', log('id', 'aliases', 'kind', 'rule', 'evidence')],
  ['lessons/suppressed.json', list('title', 'reason', 'conversations', 'evidence')],
  ['meta/skill-usage.jsonl', log('conversationId', 'sprintId', 'offered', 'spans')],
  ['proposals/batches.json', list('sprintId', 'openedAt')],
  ['proposals/project-facts.json', laidOut(BY_PLACEHOLDER, 'value', 'source')],
  ['trajectories/capture.json', record('since', 'told', 'recorded')],
]);

export const REPLACED_NAMES: readonly string[] = [...REPLACED.keys()];

/** What is not Forge's in a file. Under any other name than these, that is all of it. */
export function foreignPart(name: string, text: string): Remainder {
  return REPLACED.get(name)?.(text);
}

/** Matches what {@link asideName} gives. */
export const ASIDE = /\.before-forge(?:-\d+)?(?:\.\w+)?$/;

/** Where what was a person's is kept, such as `history/state.before-forge.json`. Later ones are numbered. */
export function asideName(name: string, copy = 1): string {
  return name.replace(/(?:\.\w+)?$/, `.before-forge${copy > 1 ? `-${copy}` : ''}$&`);
}
