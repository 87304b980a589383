import { setTimeout as sleep } from 'node:timers/promises';
import { answersStamp } from '../../analyst';
import { buildId, shortHash, type Work } from '../../base';
import { hasMined, mendLandmineFile, type Lesson } from '../../learn';
import { hasCheckpoints, unreachable } from '../../observe';
import { MASKING_VERSION, type Project } from '../../store';
import { poolStamp } from '../../team';
import { carryOutForgetting } from '../forget/carry-out';
import { clearPending, readPending } from '../forget/pending';
import { findProposals } from '../proposals/find';
import { publish } from '../publish';
import { releaseRescan } from './claim';
import { changedSince, stampDerived } from './derived';
import { ingestAndMine } from './digest-pool';
import { HISTORY_STATE, observeHistory } from './history';
import { learn } from './learn';
import { recordOrigin } from './origin';
import { remask } from './remask';
import { readScanState, writeScanState, type ScanState } from './state';

export interface ScanOptions extends Work {
  /** Read every transcript below these folders as this project's, instead of looking in the agents' own folders. */
  transcriptFolders?: string[];
  /** Whether to read the checkpoint refs too. Left out, it is as in the last scan. */
  checkpoints?: boolean;
}

type Sources = Pick<ScanState, 'transcriptFolders' | 'checkpoints'>;

const NO_CHECKPOINTS = 'This clone has no checkpoint refs, and Forge fetches none.';

/** Reads what is new in the history and the transcripts, then updates everything that follows from them. */
export async function scan(
  project: Project,
  { transcriptFolders = [], checkpoints, ...work }: ScanOptions = {},
): Promise<ScanState> {
  const run = async (): Promise<ScanState> => {
    await carryOutForgetting(project);
    const sources = { transcriptFolders, checkpoints: checkpoints ?? readScanState(project)?.checkpoints };
    return scanUnderLock(project, sources, { asked: true }, work);
  };
  return project.store.withLock(run, 'scan', work.signal);
}

/** A scan that nobody asked for. It does nothing until the user has scanned once, and reads only where they did. */
export async function rescan(project: Project, work: Work = {}): Promise<ScanState | undefined> {
  if (!readScanState(project) && readPending(project.store).length === 0) return undefined;
  const run = async (): Promise<ScanState | undefined> => {
    await carryOutForgetting(project);
    return relearn(project, work);
  };
  return project.store.withLock(run, 'scan', work.signal);
}

/** The agent may write its transcript's last lines after the hook. */
const TRANSCRIPT_LAG_MS = 1000;

/** The scan that a hook has claimed. It covers every conversation that ends before it gives up the claim. */
export async function rescanAsClaimed(project: Project): Promise<void> {
  let isClaimed = true;
  try {
    await sleep(TRANSCRIPT_LAG_MS);
    const run = async (): Promise<void> => {
      releaseRescan(project.store.root);
      isClaimed = false;
      await sleep(TRANSCRIPT_LAG_MS);
      await rescan(project);
    };
    await project.store.withLock(run, 'scan');
  } finally {
    if (isClaimed) releaseRescan(project.store.root);
  }
}

/**
 * The work of {@link rescan}, for a caller that holds the scan lock and has carried out any forgetting. `imported` are
 * the lessons of a store whose digests were just taken in.
 */
export async function relearn(
  project: Project,
  work: Work,
  imported?: readonly Lesson[],
): Promise<ScanState | undefined> {
  const last = readScanState(project);
  if (last) return scanUnderLock(project, last, { asked: false, imported }, work);
  if (!imported && readPending(project.store).length === 0) return undefined;
  // Where transcripts may be read is not known, but the lessons must follow the digests.
  await learn(project, { history: await observeHistory(project, work), isStale: true, imported }, work);
  await findProposals(project, work);
  await publish(project);
  clearPending(project.store);
  return undefined;
}

/** Conversations that a large store put off mining are mined by the first scan after this time. */
const LONGEST_WAIT_MS = 3_600_000;

async function scanUnderLock(
  project: Project,
  { transcriptFolders, checkpoints }: Sources,
  { asked, imported }: { asked: boolean; imported?: readonly Lesson[] },
  work: Work,
): Promise<ScanState> {
  const last = readScanState(project);
  const scannedAt = project.now().toISOString();
  if ((last?.masking ?? 0) < MASKING_VERSION) await remask(project);
  await project.store.withLock(() => mendLandmineFile(project));
  const damaged = changedSince(project.store, last?.derived);
  if (damaged.some((name) => name.startsWith('history/'))) project.store.removeOwn(HISTORY_STATE);
  const gone = unreachable(transcriptFolders);
  const reachable = transcriptFolders.filter((folder) => !gone.some(({ file }) => file === folder));
  const folders = transcriptFolders.length > 0 ? reachable : undefined;
  const reading = [observeHistory(project, work), ingestAndMine(project, { ...work, folders, checkpoints })] as const;
  // When one fails, the other must not go on writing after the lock is released.
  await Promise.allSettled(reading);
  const [history, { conversations, skipped, fresh }] = await Promise.all(reading);

  const revisions = conversations.map(({ id, revision }) => id + revision);
  const learnedFrom = shortHash(
    buildId(),
    history.revision,
    answersStamp(project.store),
    poolStamp(project),
    ...revisions,
  );
  const isStale =
    damaged.length > 0 || !hasMined(project) || readPending(project.store).length > 0 || imported !== undefined;
  const isOverdue = Date.parse(scannedAt) - Date.parse(last?.unminedSince ?? scannedAt) > LONGEST_WAIT_MS;
  const mayWait = !asked && !isOverdue;
  let unminedSince = last?.unminedSince;
  const isNew = last?.learnedFrom !== learnedFrom || isStale || (unminedSince !== undefined && !mayWait);
  if (isNew) {
    const isMined = await learn(project, { history, fresh, isStale, mayWait, imported }, work);
    unminedSince = isMined ? undefined : (unminedSince ?? scannedAt);
  }
  // Proposals also follow from the instruction files and the queue, which can change while the history does not.
  if (isNew || asked) {
    work.progress?.('Drafting proposals');
    await findProposals(project, work);
  }

  const hasRefs = await hasCheckpoints(project, work);
  const state: ScanState = {
    firstScannedAt: last?.firstScannedAt ?? scannedAt,
    scannedAt,
    commits: history.commits,
    gitFailed: history.gitFailed,
    conversations: conversations.length,
    skipped: [...gone, ...skipped],
    notes: [...history.notes, ...(checkpoints && !hasRefs && !history.gitFailed ? [NO_CHECKPOINTS] : [])],
    transcriptFolders,
    checkpoints: checkpoints || undefined,
    unreadCheckpoints: (hasRefs && !checkpoints) || undefined,
    learnedFrom,
    unminedSince,
    contextBudget: project.contextBudget ?? last?.contextBudget,
    masking: MASKING_VERSION,
    derived: stampDerived(project.store),
  };
  recordOrigin(project, history.rootCommit);
  writeScanState(project, state);
  await publish(project);
  clearPending(project.store);
  return state;
}
