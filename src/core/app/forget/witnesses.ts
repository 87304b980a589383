import * as z from 'zod';
import { groupBy } from '../../base';
import { compactTime, readProposals, snapshotName } from '../../formats';
import { IMPORT_LOG, readLessons, type Lesson } from '../../learn';
import { readEpisodes } from '../../observe';
import type { Proposal } from '../../proposals';
import { fieldsIn, type Fields, type Project } from '../../store';
import { GENERATED } from '../reflections/patterns';

/** What Forge's own records say of the files and lines that it wrote in formats which other tools write too. */
export interface Witnesses {
  project: Project;
  lessons: Lesson[];
  proposals: Proposal[];
  episodeIds: Set<unknown>;
  /** The batches of proposals, each with the time that is in its files' names. */
  batches: { sprintId: string; stamp: string }[];
  /** The copies kept for Undo, by name. */
  snapshots: Set<string>;
  /** Forge's lines of `patterns.md`. */
  patternLines: Set<string>;
  /** When Forge's quality gate gave its verdicts. */
  verdictTimes: Set<unknown>;
  /** What was imported, by its name in the store. */
  imports: Map<unknown, Fields[]>;
}

const Batches = z.array(z.object({ sprintId: z.string(), openedAt: z.string() }));
const Listed = z.object({ index: z.number(), enhancedElements: z.array(z.string()), proposalId: z.string() });
const Versions = z.object({ snapshots: z.array(z.unknown()) });

export function readWitnesses(project: Project): Witnesses {
  const { store } = project;
  const records = (name: string): Fields[] =>
    (store.tolerate(name, () => store.readText(name)) ?? '').split('\n').map(fieldsIn);
  const proposals = readProposals(project);
  const listed = store.tryReadJson('structure-versions.json', Versions)?.snapshots ?? [];
  const batches = store.tryReadJson('proposals/batches.json', Batches) ?? [];
  return {
    project,
    lessons: readLessons(project),
    proposals,
    episodeIds: new Set(readEpisodes(project).map(({ id }) => id)),
    batches: batches.map(({ sprintId, openedAt }) => ({ sprintId, stamp: compactTime(openedAt) })),
    snapshots: new Set([
      ...proposals
        .flatMap(({ steps }) => steps.flatMap(({ snapshot }) => snapshot ?? []))
        .flatMap(({ index, files }) => files.map(({ path }) => snapshotName(index, path))),
      ...listed
        .flatMap((entry) => Listed.safeParse(entry).data ?? [])
        .flatMap(({ index, enhancedElements }) => enhancedElements.map((path) => snapshotName(index, path))),
    ]),
    patternLines: new Set(store.tryReadJson(GENERATED, z.object({ lines: z.array(z.string()) }))?.lines),
    verdictTimes: new Set(records('meta/gate-firings.jsonl').flatMap((each) => (isOwnVerdict(each) ? each.ts : []))),
    imports: groupBy(records(IMPORT_LOG), ({ name }) => name),
  };
}

export function isOwnVerdict({ caller }: Fields): boolean {
  return String(caller).startsWith('proposal:p-');
}
