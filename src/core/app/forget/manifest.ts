// Every file that Forge writes in a store, and how its part of that file is known. Whatever no row claims is a person's.
import { posix } from 'node:path';
import { shortHash } from '../../base';
import { remainderOfForged, remainderOfGaps, remainderOfRelations, withoutValidationGoals } from '../../formats';
import { importedLines, withoutOwnEntries } from '../../learn';
import { TrajectoryConfig } from '../../reflect';
import {
  CACHED,
  EPISODES,
  SPRINTS,
  fieldsIn,
  foreignPart,
  log,
  record,
  withoutLines,
  withoutRecords,
  type Fields,
  type Ownership,
  type Remainder,
  type Store,
} from '../../store';
import { remainderOfImport } from './imports';
import { isOwnVerdict, type Witnesses } from './witnesses';

export interface StoredFile {
  name: string;
  /** Read when it is first asked for. */
  readonly text: string;
}

type Rule = (file: StoredFile, known: Witnesses) => Remainder;
export type Row = readonly [names: RegExp, rule: Rule];

/** The folders in which Forge writes. It does not look into any other. */
export const FOLDERS = [
  ...['.forge', '_logs', 'advice', 'agents', 'analyst', 'archive', 'brain', 'cache', 'cairn', 'cartographer'],
  ...['chronicle', 'conversations', 'core', 'enhancement-proposals', 'episodes', 'events', 'forge', 'history'],
  ...['imported', 'lessons', 'meta', 'proposals', 'quality-gate', 'trajectories', 'world'],
];

/** What a store still needs when all else is forgotten. */
export const LASTING = /^(?:store\.json|changed|conversations\/(?:index\.json|forgotten\.jsonl))$/;

/** Files that `reflect` takes apart itself, by the records that it keeps of each episode. */
export const REFLECTED = /^(?:_logs\/[^/]+\/[^/]+|(?:forge\/retrospectives|brain)\/.+\.md)$/;

const whole =
  (isOwn: (file: StoredFile, known: Witnesses) => boolean): Rule =>
  (file, known) =>
    isOwn(file, known) ? null : undefined;
const matching = (pattern: RegExp): Rule => whole(({ text }) => pattern.test(text));
const replaced: Rule = ({ name, text }) => foreignPart(name, text);
const shaped =
  (ownership: Ownership): Rule =>
  ({ text }) =>
    ownership(text);
const records =
  (isOwn: (fields: Fields, known: Witnesses) => boolean): Rule =>
  ({ text }, known) =>
    withoutRecords(text, (fields) => isOwn(fields, known));

const isEpisode = (id: unknown, { episodeIds }: Witnesses): boolean =>
  episodeIds.has(id) || /^ep-[0-9a-f]{12}/.test(String(id));
const isInBatch = ({ name }: StoredFile, { batches }: Witnesses): boolean =>
  batches.some(({ stamp }) => name.includes(stamp));
const asWritten = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

/** Caches that can outlive what they were made from, as findings do when their conversation is merged into another. */
export const QUOTING_CACHES: Row = [/^cache\/(?:findings|registries)\/[^/]+\.json$/, whole(isCached)];

/** Accounts of proposals and analyses for people to read, which quote several conversations. */
export const REPORTS: readonly Row[] = [
  [
    /^enhancement-proposals\/phase2-\d{8}T\d{6}Z(?:\.md|\.json|-rejections\.json)$/,
    whole(
      (file, known) => isInBatch(file, known) || /"proposalId": "p-|^# Proposals \((?:first|after-)/.test(file.text),
    ),
  ],
  [
    /^forge\/(?:skill|mutation)-proposals\/[\d-]{10}-[^/]*\.md$/,
    matching(/^proposal: p-[0-9a-f]{12}|\. Proposal p-[0-9a-f]{12}|^\*\*Based on:\*\* .*\n\n\*\*Analysis confidence/m),
  ],
];

/** A row comes before those whose files are its {@link Witnesses}, so that forgetting can be cut short and repeated. */
export const MANIFEST: readonly Row[] = [
  [/^(?:scan|origin)\.json$/, replaced],
  [/^advice\/deliveries\.jsonl$/, shaped(log('lessonId', 'agent', 'at', 'occasion'))],
  [/^advice\/errors\.jsonl(?:\.\d+)?$/, shaped(log('at', 'message'))],
  [/^advice\/last-call\.json(?:\.\d+)?$/, shaped(record('at', 'agent', 'event'))],
  [
    /^conversations\/digests\/[^/]+\.json$/,
    whole(({ name, text }) => text.startsWith(`{"id":"${posix.basename(name, '.json')}","agent":`)),
  ],
  [/^cache\/.+\.json$/, whole(isCached)],
  [/^cache\/told\/[\w-]+\/[\w-]+$/, matching(/^$/)],
  [/^analyst\/log\/0\d{7}\.json$/, shaped(record('at', 'purpose', 'provider', 'prompt'))],
  [/^history\/(?:state|activity|mined|reverted-lines|uncommitted)\.json$/, replaced],
  [/^history\/discards\.jsonl$/, shaped(log('at', 'what', 'branch', 'files'))],

  ...REPORTS,
  [/^cairn\/cairn-[\dT-]+\.md$/, matching(/^phase: (?:retro|mutation)-pass .*\n.*\nparent-skill: forge$/m)],
  [/^cairn\/active-run\.md$/, whole(({ text }, { project }) => isEndedRun(text, project.store))],
  [
    /^events\/enhancement\/\d{8}T\d{6}Z_enhancement_post-sprint\.json$/,
    whole((file, known) => isInBatch(file, known) || fieldsIn(file.text).provider === 'forge'),
  ],
  [/^enhancement-proposals\/queue\/[^/]+\/[^/]+-\d{8}T\d{6}Z\.json$/, whole(isHandedIn)],
  [/^archive\/snap-\d+\/./, whole(({ name }, { snapshots }) => snapshots.has(name))],
  [/^\.forge\/archive\/skills\/./, whole(isArchivedSkill)],
  [/^structure-versions\.json$/, remainderOfVersions],
  [/^proposals\/records\/p-[0-9a-f]{12}(?:-\d+)?\.json$/, shaped(record('op', 'id', 'topic', 'changes'))],
  [/^proposals\/journal-[0-9a-f]{12}\.json$/, shaped(record('committed', 'files', 'proposals'))],
  [/^proposals\/(?:batches|project-facts)\.json$/, replaced],
  [/^proposals\/drained\.jsonl$/, shaped(log('file', 'hash'))],

  [/^meta\/skill-gaps\.yaml$/, (_file, { project, lessons }) => remainderOfGaps(project, lessons)],
  [/^meta\/skill-usage\.jsonl$/, replaced],
  [/^meta\/script-tests\.jsonl$/, shaped(log('hash', 'at', 'results'))],
  [/^meta\/skill-rejected-edits\.jsonl$/, records(({ ts }, { verdictTimes }) => verdictTimes.has(ts))],
  [/^meta\/gate-firings\.jsonl$/, records(isOwnVerdict)],
  [/^world\/forged-skills\.yaml$/, (_file, { project }) => remainderOfForged(project)],
  [/^world\/skill-relations\.yaml$/, (_file, { project }) => remainderOfRelations(project)],
  [/^world\/aspirations\.jsonl$/, ({ text }) => withoutValidationGoals(text)],
  [/^world\/board\/general\.jsonl$/, records(({ id, author }) => author === 'forge' && /-forge-\d+$/.test(String(id)))],

  [/^forge\/patterns\.md$/, remainderOfPatterns],
  [/^forge\/patterns\.generated\.json$/, replaced],
  [
    /^brain\/(?:cycles|forge-dev|projects\/[^/]+)\/\w+\.md$/,
    matching(
      /^# \w+\s+> Category index\. It lists each theme of category `\w+` once\.\s+## Theme pages\s+### Auto-linked\s*$/,
    ),
  ],
  [
    /^cartographer\/(?:decisions(?:-archive)?|modules\/[^/]+)\.md$/,
    matching(
      /^# (?:(?:Cross-Cutting|Older) Decisions\s+## |(.+)\s+\*\*Path:\*\* `\1\/`\s+## Key )Decisions\s*(?:## Last Updated\s+[\d-]{10}\s*)?$/,
    ),
  ],
  [
    /^trajectories\/(?:trajectory_samples|failed_trajectories)\.jsonl$/,
    // Forge makes its ids as version 8 UUIDs, where other tools draw random ones of version 4.
    records(({ trajectory_id }) => /^[0-9a-f]{8}-[0-9a-f]{4}-8[0-9a-f]{3}-a[0-9a-f]{3}-/.test(String(trajectory_id))),
  ],
  [/^trajectories\/capture\.json$/, replaced],
  [
    /^trajectory-config\.json$/,
    whole(({ text }) => [true, false].some((enabled) => text === asWritten(TrajectoryConfig.parse({ enabled })))),
  ],

  [
    /^cartographer\/landmines\.md$/,
    ({ name, text }, { project, imports }) => withoutOwnEntries(project, text, importedLines(imports.get(name))),
  ],
  [/^advice\/index\.json$/, replaced],
  [/^lessons\/(?:mined\.jsonl|suppressed\.json)$/, replaced],
  [/^lessons\/decisions\.jsonl$/, shaped(log('lessonId', 'decision', 'at'))],
  [/^lessons\/confirmations\.jsonl$/, shaped(log('lessonId', 'line', 'at'))],
  [/^lessons\/guards\.jsonl$/, shaped(log('lessonId', 'on', 'at'))],
  [/^lessons\/recorded\/note-[0-9a-f]{12}\.json$/, shaped(record('id', 'kind', 'rule', 'evidence'))],

  [/^chronicle\/(?:summary\.md|hotspots\.json)$/, replaced],
  [
    /^chronicle\/(?:signals|facts)\.jsonl$/,
    records((line, known) => isEpisode(line.episode, known) || String(Object.keys(line)) === 'event,module,source'),
  ],
  [/^episodes\/(?:ledger|episodes|sprints)\.jsonl$/, replaced],
  [/^episodes\/imported-episodes\.jsonl$/, shaped(EPISODES)],
  [/^episodes\/imported-sprints\.jsonl$/, shaped(SPRINTS)],

  [/^imported\/[0-9a-f]{12}\/./, whole(({ name, text }) => name.startsWith(`imported/${shortHash(text)}/`))],
];

/** An imported file can have any name. */
export const IMPORTS: readonly Row[] = [
  [
    /\.(?:md|jsonl?|yaml)$/,
    (file, { imports }) => {
      const traces = imports.get(file.name);
      return traces && remainderOfImport(file.name, file.text, traces);
    },
  ],
  [/^imported\/ledger\.jsonl$/, shaped(log('hash', 'name'))],
];

function isCached({ name, text }: StoredFile): boolean {
  return CACHED.test(text) || (text === '' && /^cache\/(?:findings\/|git\/|chances\/|transcripts\.json$)/.test(name));
}

/** The marker of a run whose cairn is gone. */
function isEndedRun(text: string, store: Store): boolean {
  const runId = /^run-id: ([\dT-]+)\n$/.exec(text)?.[1];
  return runId !== undefined && !store.exists(`cairn/cairn-${runId}.md`);
}

/** Other tools fill the queue too. Forge files what `propose` is given under its own batch, in its own layout. */
function isHandedIn({ name, text }: StoredFile, { batches }: Witnesses): boolean {
  const folder = posix.basename(posix.dirname(name));
  return batches.some(({ sprintId }) => sprintId === folder) && text === asWritten(fieldsIn(text));
}

function isArchivedSkill({ name, text }: StoredFile, { proposals }: Witnesses): boolean {
  return proposals.some(({ changes }) =>
    changes.some(({ path, before, after }) => after === null && before === text && name.endsWith(`/${path}`)),
  );
}

function remainderOfVersions({ text }: StoredFile): Remainder {
  const { snapshots, currentSnapshot, ...others } = fieldsIn(text);
  if (!Array.isArray(snapshots)) return undefined;
  const kept = snapshots.filter((entry) => !String(Object(entry).proposalId).startsWith('p-')) as Fields[];
  if (kept.length === snapshots.length) return undefined;
  if (kept.length + Object.keys(others).length === 0) return null;
  return asWritten({ ...others, snapshots: kept, currentSnapshot: kept.at(-1)?.index ?? 0 });
}

function remainderOfPatterns({ text }: StoredFile, { patternLines }: Witnesses): Remainder {
  if (patternLines.size === 0) return undefined;
  return withoutLines(text, (line) => line !== '' && patternLines.has(line))?.replace(/^\s*\n/, '') ?? null;
}
