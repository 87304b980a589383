// Every file that Forge writes in a store, and how its part of that file is known. Whatever no row claims is a person's.
import { posix } from 'node:path';
import { withoutOwnEntries } from '../lessons/cartographer/landmine-file';
import { importedLines } from '../lessons/imported';
import { EARLIER_SUMMARY, SUMMARY_FILE, isOwnSummary } from '../observe/chronicle/summary-file';
import { TrajectoryConfig } from '../reflect/trajectories';
import { remainderOfForged, remainderOfGaps, remainderOfRelations } from '../skills/forget';
import { withoutValidationGoals } from '../skills/validation';
import type { Store } from '../store/store';
import { fieldsIn, withoutLines, withoutRecords, type Fields, type Remainder } from '../store/withdraw';
import { shortHash } from '../text/hash';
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
/** For a name that only Forge uses, and whose file it replaces whole. It may have been cut short. */
const ownJson = matching(/^[\s\0]*(?:[[{]|$)/);
const records =
  (isOwn: (record: Fields, known: Witnesses) => boolean): Rule =>
  ({ text }, known) =>
    withoutRecords(text, (record) => isOwn(record, known));
/** For a log that only Forge keeps, whose records have one of these fields. */
const ownLog =
  (...fields: string[]): Rule =>
  ({ text }) =>
    withoutRecords(text, (record) => fields.some((field) => field in record));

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
  [/^(?:scan|origin|advice\/(?:index|last-call))\.json$/, ownJson],
  [/^advice\/deliveries\.jsonl$/, ownLog('lessonId')],
  [/^advice\/errors\.jsonl$/, ownLog('at')],
  [/^advice\/(?:last-call\.json|errors\.jsonl)\.\d+$/, ownJson],
  [
    /^conversations\/digests\/[^/]+\.json$/,
    whole(({ name, text }) => text.startsWith(`{"id":"${posix.basename(name, '.json')}","agent":`)),
  ],
  [/^cache\/.+\.json$/, whole(isCached)],
  [/^cache\/told\/[\w-]+\/[\w-]+$/, matching(/^$/)],
  [/^analyst\/log\/0\d{7}\.json$/, ownJson],
  [/^history\/(?:state|activity|mined|reverted-lines|uncommitted)\.json$/, ownJson],
  [/^history\/discards\.jsonl$/, ownLog('what')],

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
  [/^proposals\/(?:records\/p-[0-9a-f]{12}(?:-\d+)?|journal-[0-9a-f]{12}|batches|project-facts)\.json$/, ownJson],
  [/^proposals\/drained\.jsonl$/, ownLog('file')],

  [/^meta\/skill-gaps\.yaml$/, (_file, { project, lessons }) => remainderOfGaps(project, lessons)],
  [/^meta\/skill-usage\.jsonl$/, ownLog('offered', 'spans', 'conversationId')],
  [/^meta\/script-tests\.jsonl$/, ownLog('results')],
  [/^meta\/skill-rejected-edits\.jsonl$/, records(({ ts }, { verdictTimes }) => verdictTimes.has(ts))],
  [/^meta\/gate-firings\.jsonl$/, records(isOwnVerdict)],
  [/^world\/forged-skills\.yaml$/, (_file, { project }) => remainderOfForged(project)],
  [/^world\/skill-relations\.yaml$/, (_file, { project }) => remainderOfRelations(project)],
  [/^world\/aspirations\.jsonl$/, ({ text }) => withoutValidationGoals(text)],
  [/^world\/board\/general\.jsonl$/, records(({ id, author }) => author === 'forge' && /-forge-\d+$/.test(String(id)))],

  [/^forge\/patterns\.md$/, remainderOfPatterns],
  [/^forge\/patterns\.generated\.json$/, ownJson],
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
  [/^trajectories\/capture\.json$/, ownJson],
  [
    /^trajectory-config\.json$/,
    whole(({ text }) => [true, false].some((enabled) => text === asWritten(TrajectoryConfig.parse({ enabled })))),
  ],

  [
    /^cartographer\/landmines\.md$/,
    ({ name, text }, { project, imports }) => withoutOwnEntries(project, text, importedLines(imports.get(name))),
  ],
  [/^lessons\/mined\.jsonl$/, ownLog('aliases')],
  [/^lessons\/(?:decisions|guards)\.jsonl$/, ownLog('lessonId')],
  [/^lessons\/(?:suppressed|recorded\/note-[0-9a-f]{12})\.json$/, ownJson],

  [/^chronicle\/summary\.md$/, ({ text }, known) => (isOwnSummary(text) ? earlierSummary(known) : undefined)],
  [new RegExp(`^${EARLIER_SUMMARY}$`), whole(({ text }, { project }) => text === project.store.readText(SUMMARY_FILE))],
  [/^chronicle\/hotspots\.json$/, ownJson],
  [
    /^chronicle\/(?:signals|facts)\.jsonl$/,
    records((line, known) => isEpisode(line.episode, known) || String(Object.keys(line)) === 'event,module,source'),
  ],
  [
    /^episodes\/(?:ledger|(?:imported-)?(?:episodes|sprints))\.jsonl$/,
    ({ text }) => withoutRecords(text, (record) => 'id' in record && ('startedAt' in record || 'own' in record)),
  ],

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
  [/^imported\/ledger\.jsonl$/, ownLog('hash')],
];

/** A cached value opens with its key, which begins with a hash. */
function isCached({ name, text }: StoredFile): boolean {
  return (
    /^\["(?:[0-9a-f]{12}|sources-\d+)[ "]/.test(text) ||
    (text === '' && /^cache\/(?:findings\/|git\/|chances\/|transcripts\.json$)/.test(name))
  );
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

function earlierSummary({ project }: Witnesses): Remainder {
  return project.store.readText(EARLIER_SUMMARY) ?? null;
}
