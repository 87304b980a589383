// How Forge's part of each file in the manifest is known.
import { posix } from 'node:path';
import { shortHash } from '../../base';
import {
  remainderOfForged,
  remainderOfGaps,
  remainderOfRelations,
  withoutThemeList,
  withoutValidationGoals,
} from '../../formats';
import { IMPORT_LOG, importedLines, withoutOwnEntries } from '../../learn';
import { TrajectoryConfig } from '../../reflect';
import {
  CACHED,
  MANIFEST,
  fieldsIn,
  log,
  withoutLines,
  withoutRecords,
  type Declared,
  type Fields,
  type Remainder,
  type RuleName,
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
export interface FileRule extends Pick<Declared, 'names' | 'report'> {
  rule: Rule;
}

const whole =
  (isOwn: (file: StoredFile, known: Witnesses) => boolean): Rule =>
  (file, known) =>
    isOwn(file, known) ? null : undefined;
const records =
  (isOwn: (fields: Fields, known: Witnesses) => boolean): Rule =>
  ({ text }, known) =>
    withoutRecords(text, (fields) => isOwn(fields, known));

const isEpisode = (id: unknown, { episodeIds }: Witnesses): boolean =>
  episodeIds.has(id) || /^ep-[0-9a-f]{12}/.test(String(id));
const isInBatch = ({ name }: StoredFile, { batches }: Witnesses): boolean =>
  batches.some(({ stamp }) => name.includes(stamp));
const asWritten = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

const RULES: Record<RuleName, Rule> = {
  activeRun: whole(({ text }, { project }) => isEndedRun(text, project.store)),
  archivedSkill: whole(isArchivedSkill),
  batchEvent: whole((file, known) => isInBatch(file, known) || fieldsIn(file.text).provider === 'forge'),
  batchReport: whole(
    (file, known) => isInBatch(file, known) || /"proposalId": "p-|^# Proposals \((?:first|after-)/.test(file.text),
  ),
  board: records(({ id, author }) => author === 'forge' && /-forge-\d+$/.test(String(id))),
  brainIndex: ({ text }) => withoutThemeList(text),
  cached: whole(isCached),
  digest: whole(({ name, text }) => text.startsWith(`{"id":"${posix.basename(name, '.json')}","agent":`)),
  forgedSkills: (_file, { project }) => remainderOfForged(project),
  gaps: (_file, { project, lessons }) => remainderOfGaps(project, lessons),
  gateVerdicts: records(isOwnVerdict),
  goals: ({ text }) => withoutValidationGoals(text),
  handedIn: whole(isHandedIn),
  importedCopy: whole(({ name, text }) => name.startsWith(`imported/${shortHash(text)}/`)),
  landmines: ({ name, text }, { project, imports }) =>
    withoutOwnEntries(project, text, importedLines(imports.get(name))),
  patterns: remainderOfPatterns,
  rejectedEdits: records(({ ts }, { verdictTimes }) => verdictTimes.has(ts)),
  relations: (_file, { project }) => remainderOfRelations(project),
  signals: records(
    (line, known) => isEpisode(line.episode, known) || String(Object.keys(line)) === 'event,module,source',
  ),
  snapshot: whole(({ name }, { snapshots }) => snapshots.has(name)),
  // Forge makes its ids as version 8 UUIDs, where other tools draw random ones of version 4.
  trajectories: records(({ trajectory_id }) =>
    /^[0-9a-f]{8}-[0-9a-f]{4}-8[0-9a-f]{3}-a[0-9a-f]{3}-/.test(String(trajectory_id)),
  ),
  trajectoryConfig: whole(({ text }) =>
    [true, false].some((enabled) => text === asWritten(TrajectoryConfig.parse({ enabled }))),
  ),
  versions: remainderOfVersions,
};

/** The manifest's files that Forget sweeps, in its order. */
export const OWN_FILES: readonly FileRule[] = MANIFEST.flatMap(({ names, own, lasting, report }): FileRule | [] =>
  !own || lasting ? [] : { names, report, rule: typeof own === 'string' ? RULES[own] : ({ text }) => own(text) },
);

export const REPORTS = OWN_FILES.filter(({ report }) => report);

/** Caches that can outlive what they were made from, as clues do when their conversation is merged into another. */
export const QUOTING_CACHES: FileRule = {
  names: /^cache\/(?:findings\/|registries\/|(?:learned|breaches)\.json$)/,
  rule: RULES.cached,
};

/** An imported file can have any name. */
export const IMPORTS: readonly FileRule[] = [
  {
    names: /\.(?:md|jsonl?|yaml)$/,
    rule({ name, text }, { imports }) {
      const traces = imports.get(name);
      return traces && remainderOfImport(name, text, traces);
    },
  },
  { names: IMPORT_LOG, rule: ({ text }) => log('hash', 'name')(text) },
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
