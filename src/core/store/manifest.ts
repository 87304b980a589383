// Every file that Forge writes in a store. Whatever no row claims is a person's.
import * as z from 'zod';
import type { Remainder } from './remainder';
import { laidOut, list, log, record, type Ownership } from './shapes';

/** Forge's part of some files is known only from its other records. `app/forget/rules.ts` has these rules. */
export type RuleName =
  | 'activeRun'
  | 'archivedSkill'
  | 'batchEvent'
  | 'batchReport'
  | 'board'
  | 'brainIndex'
  | 'cached'
  | 'forgedSkills'
  | 'gaps'
  | 'gateVerdicts'
  | 'goals'
  | 'handedIn'
  | 'digest'
  | 'importedCopy'
  | 'landmines'
  | 'patterns'
  | 'rejectedEdits'
  | 'relations'
  | 'signals'
  | 'snapshot'
  | 'trajectories'
  | 'trajectoryConfig'
  | 'versions';

interface Traits {
  /** Forge replaces it whole under a name that a person could choose too, so what is theirs is set aside first. */
  replaced?: true;
  /** A scan computes it only when something is new. Emptied or cut at a line's end, it would still read well. */
  learned?: true;
  /** A store still needs it when all else is forgotten. */
  lasting?: true;
  /** An account for people to read, which quotes several conversations. */
  report?: true;
  /** The specifications leave its format to whoever writes it, so `check` does not parse it. */
  freeform?: true;
}

export interface Declared extends Traits {
  names: string | RegExp;
  /** Nothing else holds `truth`. A `machine` file means nothing on another one. A scan makes a `derived` file again. */
  class: 'truth' | 'machine' | 'derived';
  /** How Forge's part of it is known. Without this, the part of Forge that writes it also takes it apart. */
  own?: Ownership | RuleName;
}

const declare =
  (fileClass: Declared['class']) =>
  (names: Declared['names'], own?: Declared['own'], ...traits: (keyof Traits)[]): Declared => ({
    names,
    class: fileClass,
    own,
    ...Object.fromEntries(traits.map((trait) => [trait, true])),
  });
const [truth, machine, derived] = [declare('truth'), declare('machine'), declare('derived')];

/** Marks a page that Forge replaces whole. */
export const REWRITTEN_NOTICE = 'Forge rewrites this file, so edits to it are lost.';
/** A cached value opens with a hash. */
export const CACHED = /^\["(?:[0-9a-f]{12}|sources-\d+)[ "]/;

const matching =
  (pattern: RegExp): Ownership =>
  (text) =>
    pattern.test(text) ? null : undefined;

const CACHE: Ownership = (text) => (CACHED.test(text) ? null : matching(/^(?:\["?[0-9a-f]{0,12})?\0*$/)(text));
const EPISODES = log('id', 'kind', 'startedAt', 'endedAt', 'commits');
const SPRINTS = log('id', 'startedAt', 'episodeIds');
const BY_FILE = {
  lead: /^\[(?:\[(?:"[^"]*"?,?\[?)?)?/,
  records: z.array(z.tuple([z.string(), z.array(z.unknown())])).transform((pairs) => pairs.flatMap(([, each]) => each)),
};
const BY_PLACEHOLDER = {
  lead: /^\{(?:"[A-Z_]*"?:?)?/,
  records: z.record(z.string().regex(/^[A-Z_]+$/), z.unknown()).transform((facts) => Object.values(facts)),
};
const ANALYSIS =
  /^proposal: p-[0-9a-f]{12}|\. Proposal p-[0-9a-f]{12}|^\*\*Based on:\*\* .*\n\n\*\*Analysis confidence/m;
const EMPTY_INDEX =
  /^# \w+\s+> Category index\. It lists each theme of category `\w+` once\.\s+## Theme pages\s+### Auto-linked\s*$/;
const EMPTY_MAP =
  /^# (?:(?:Cross-Cutting|Older) Decisions\s+## |(.+)\s+\*\*Path:\*\* `\1\/`\s+## Key )Decisions\s*(?:## Last Updated\s+[\d-]{10}\s*)?$/;

/** The folders in which Forge writes. It does not look into any other. */
export const FOLDERS = [
  ...[
    '.forge',
    '_logs',
    'advice',
    'agents',
    'analyst',
    'answers',
    'archive',
    'brain',
    'cache',
    'cairn',
    'cartographer',
  ],
  ...['chronicle', 'conversations', 'core', 'enhancement-proposals', 'episodes', 'events', 'forge', 'history'],
  ...['imported', 'lessons', 'meta', 'proposals', 'quality-gate', 'team', 'trajectories', 'world'],
];

/** Forget goes down the list. A row comes before those that its rule consults, so that it can be cut short and repeated. */
export const MANIFEST: readonly Declared[] = [
  truth('store.json', undefined, 'lasting'),
  machine('changed', matching(/^\d{0,10}[\s\0]*$/), 'replaced', 'lasting'),
  machine('scan.json', record('firstScannedAt', 'scannedAt', 'learnedFrom'), 'replaced'),
  machine('origin.json', record('root', 'commonDir', 'rootCommit'), 'replaced'),
  machine(/^advice\/deliveries(?:-earlier)?\.jsonl$/, log('lessonId', 'agent', 'at', 'occasion')),
  machine(/^advice\/errors\.jsonl(?:\.\d+)?$/, log('at', 'message')),
  machine(/^advice\/last-call\.json(?:\.\d+)?$/, record('at', 'agent', 'event')),
  machine(/^analyst\/log\/0\d{7}\.json$/, record('at', 'purpose', 'provider', 'prompt')),

  machine('team/pool.json', record('fetchedAt', 'members', 'skipped'), 'replaced'),

  truth(/^conversations\/digests\/[^/]+\.json$/, 'digest'),
  machine(
    /^conversations\/results\/[\w-]+\.(?:open|[0-9a-f]{12})\.results\.jsonl$/,
    log('recordedCall', 'session', 'at'),
  ),
  truth('conversations/forgotten.jsonl', undefined, 'lasting'),
  derived('conversations/index.json', list('id', 'agent', 'revision', 'toolCalls'), 'replaced', 'lasting'),
  derived('cache/git/log.json', CACHE, 'replaced'),
  derived('cache/transcripts.json', CACHE, 'replaced'),
  derived(/^cache\/.+\.json$/, 'cached'),
  derived(/^cache\/(?:told\/[\w-]+\/[\w-]+|rescan)$/, matching(/^$/)),

  derived('history/state.json', record('commits', 'revision', 'fingerprint'), 'replaced'),
  derived('history/activity.json', record('commits', 'moves', 'closings'), 'replaced', 'learned'),
  derived('history/mined.json', record('newest', 'lessons', 'hotspots'), 'replaced', 'learned'),
  derived('history/reverted-lines.json', laidOut(BY_FILE, 'lessonId', 'lines', 'needed'), 'replaced', 'learned'),
  machine('history/uncommitted.json', record('worktrees', 'stashes'), 'replaced'),
  truth('history/discards.jsonl', log('at', 'what', 'branch', 'files')),

  truth(/^enhancement-proposals\/phase2-\d{8}T\d{6}Z(?:\.md|\.json|-rejections\.json)$/, 'batchReport', 'report'),
  truth(/^forge\/(?:skill|mutation)-proposals\/[\d-]{10}-[^/]*\.md$/, matching(ANALYSIS), 'report'),
  truth(/^cairn\/cairn-[\dT-]+\.md$/, matching(/^phase: (?:retro|mutation)-pass .*\n.*\nparent-skill: forge$/m)),
  machine('cairn/active-run.md', 'activeRun'),
  truth(/^events\/enhancement\/\d{8}T\d{6}Z_enhancement_post-sprint\.json$/, 'batchEvent'),
  truth(/^enhancement-proposals\/queue\/[^/]+\/[^/]+-\d{8}T\d{6}Z\.json$/, 'handedIn', 'freeform'),
  truth(/^archive\/snap-\d+\/./, 'snapshot', 'freeform'),
  truth(/^\.forge\/archive\/skills\/./, 'archivedSkill', 'freeform'),
  truth(
    /^\.forge\/store\/events\/[^/]+\/forge_skill_(?:stale|redundant)_[0-9a-f]{12}\.json$/,
    record('eventId', 'provider', 'subkind'),
  ),
  truth('structure-versions.json', 'versions'),
  truth(/^proposals\/records\/p-[0-9a-f]{12}(?:-\d+)?\.json$/, record('op', 'id', 'topic', 'changes')),
  machine(/^proposals\/journal-[0-9a-f]{12}\.json$/, record('committed', 'files', 'proposals')),
  truth('proposals/batches.json', list('sprintId', 'openedAt'), 'replaced'),
  derived('proposals/project-facts.json', laidOut(BY_PLACEHOLDER, 'value', 'source'), 'replaced'),
  truth('proposals/drained.jsonl', log('file', 'hash')),

  truth('meta/skill-gaps.yaml', 'gaps'),
  derived('meta/skill-usage.jsonl', log('conversationId', 'sprintId', 'offered', 'spans'), 'replaced', 'learned'),
  machine('meta/script-tests.jsonl', log('hash', 'at', 'results')),
  truth('meta/skill-rejected-edits.jsonl', 'rejectedEdits'),
  truth('meta/gate-firings.jsonl', 'gateVerdicts'),
  truth('world/forged-skills.yaml', 'forgedSkills'),
  truth('world/skill-relations.yaml', 'relations'),
  truth('world/aspirations.jsonl', 'goals'),
  truth('world/board/general.jsonl', 'board'),

  truth('forge/patterns.md', 'patterns'),
  truth('forge/patterns.generated.json', record('lines', 'patterns'), 'replaced'),
  truth('brain/INDEX.md', 'brainIndex'),
  truth(/^brain\/(?:cycles|forge-dev|projects\/[^/]+)\/\w+\.md$/, matching(EMPTY_INDEX)),
  truth(/^(?:_logs\/[^/]+\/[^/]+|(?:forge\/retrospectives|brain)\/.+\.md)$/, undefined, 'freeform'),
  truth(/^cartographer\/(?:decisions(?:-archive)?|modules\/[^/]+)\.md$/, matching(EMPTY_MAP)),
  truth(/^trajectories\/(?:trajectory_samples|failed_trajectories)\.jsonl$/, 'trajectories'),
  machine('trajectories/capture.json', record('since', 'told', 'recorded'), 'replaced'),
  truth('trajectory-config.json', 'trajectoryConfig'),

  truth('cartographer/landmines.md', 'landmines'),
  derived('advice/index.json', record('format', 'advice'), 'replaced'),
  derived('lessons/mined.jsonl', log('id', 'aliases', 'kind', 'rule', 'evidence'), 'replaced', 'learned'),
  derived('lessons/suppressed.json', list('title', 'reason', 'conversations', 'evidence'), 'replaced', 'learned'),
  derived('lessons/answered.jsonl', log('id', 'aliases', 'kind', 'rule', 'evidence'), 'replaced', 'learned'),
  truth(/^answers\/d-[0-9a-f]{12}\.json$/, record('id', 'kind', 'by', 'items')),
  truth('lessons/ids.jsonl', log('mined', 'id', 'aliases')),
  truth('lessons/decisions.jsonl', log('lessonId', 'decision', 'at')),
  truth('lessons/confirmations.jsonl', log('lessonId', 'line', 'at')),
  truth('lessons/tasks.jsonl', log('lessonId', 'handedAt')),
  truth('lessons/guards.jsonl', log('lessonId', 'on', 'at')),
  truth(/^lessons\/recorded\/[a-z]+-[0-9a-f]{12}[\w-]*\.json$/, record('id', 'kind', 'rule', 'evidence')),

  derived('chronicle/summary.md', (text) => (text.includes(REWRITTEN_NOTICE) ? null : undefined), 'replaced'),
  derived('chronicle/hotspots.json', list('id', 'path', 'summary', 'score', 'evidence'), 'replaced', 'learned'),
  truth(/^chronicle\/(?:signals|facts)\.jsonl$/, 'signals'),
  derived('episodes/episodes.jsonl', EPISODES, 'replaced', 'learned'),
  derived('episodes/merged.jsonl', EPISODES, 'replaced', 'learned'),
  // These two keep what git no longer shows, and the closings that a person asked for.
  truth('episodes/ledger.jsonl', log('id', 'own', 'commits', 'moves'), 'replaced', 'learned'),
  truth('episodes/sprints.jsonl', SPRINTS, 'replaced', 'learned'),
  truth('episodes/imported-episodes.jsonl', EPISODES),
  truth('episodes/imported-sprints.jsonl', SPRINTS),

  truth(/^imported\/[0-9a-f]{12}\/./, 'importedCopy', 'freeform'),
  truth('imported/ledger.jsonl'),
];

export function isNamed({ names }: Pick<Declared, 'names'>, name: string): boolean {
  return typeof names === 'string' ? names === name : names.test(name);
}

/** Undefined when Forge writes no file of that name. */
export function declared(name: string): Declared | undefined {
  return MANIFEST.find((row) => isNamed(row, name));
}

export function namesWith(trait: 'replaced' | 'learned'): string[] {
  return MANIFEST.flatMap((row) => (row[trait] && typeof row.names === 'string' ? row.names : []));
}

/** What is not Forge's in a file that it replaces. Under any other name, that is all of it. */
export function foreignPart(name: string, text: string): Remainder {
  const { own, replaced } = declared(name) ?? {};
  return replaced && typeof own === 'function' ? own(text) : undefined;
}

/** Matches what {@link asideName} gives. */
export const ASIDE = /\.before-forge(?:-\d+)?(?:\.\w+)?$/;

/** Where what was a person's is kept, such as `history/state.before-forge.json`. Later ones are numbered. */
export function asideName(name: string, copy = 1): string {
  return name.replace(/(?:\.\w+)?$/, `.before-forge${copy > 1 ? `-${copy}` : ''}$&`);
}
