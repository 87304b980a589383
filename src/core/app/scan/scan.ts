import { buildId, checkpoint, shortHash, type Work } from '../../base';
import { hasMined, loadClues, mendLandmineFile, mineConversations, saveMined, type Clues } from '../../learn';
import { unreachable } from '../../observe';
import { MASKING_VERSION, type Project } from '../../store';
import { readCheckout } from '../checkout';
import { carryOutForgetting } from '../forget/carry-out';
import { clearPending, readPending } from '../forget/pending';
import { findProposals } from '../proposals/find';
import { publish } from '../publish';
import { reviseSkills } from '../skills/revise';
import { changedSince, stampDerived } from './derived';
import { ingestAndMine } from './digest-pool';
import { HISTORY_STATE, learnFromHistory, observeHistory, type ObservedHistory } from './history-steps';
import { recordOrigin } from './origin';
import { afterLearning } from '../reflections/upkeep';
import { remask } from './remask';
import { readScanState, writeScanState, type ScanState } from './state';

export interface ScanOptions extends Work {
  /** Read every transcript below these folders as this project's, instead of looking in the agents' own folders. */
  transcriptFolders?: string[];
}

/** Reads what is new in the history and the transcripts, then updates everything that follows from them. */
export async function scan(
  project: Project,
  { transcriptFolders = [], ...work }: ScanOptions = {},
): Promise<ScanState> {
  const run = async (): Promise<ScanState> => {
    await carryOutForgetting(project);
    return scanUnderLock(project, transcriptFolders, true, work);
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

/** The work of {@link rescan}, for a caller that holds the scan lock and has carried out any forgetting. */
export async function relearn(project: Project, work: Work): Promise<ScanState | undefined> {
  const last = readScanState(project);
  if (last) return scanUnderLock(project, last.transcriptFolders, false, work);
  if (readPending(project.store).length === 0) return undefined;
  // Where transcripts may be read is not known, but the lessons must not go on quoting what was forgotten.
  await learn(project, await observeHistory(project, work), await loadClues(project, work), work);
  await findProposals(project, work);
  await publish(project);
  clearPending(project.store);
  return undefined;
}

async function scanUnderLock(
  project: Project,
  transcriptFolders: string[],
  asked: boolean,
  work: Work,
): Promise<ScanState> {
  const last = readScanState(project);
  const scannedAt = project.now().toISOString();
  if ((last?.masking ?? 0) < MASKING_VERSION) await remask(project);
  await mendLandmineFile(project);
  const damaged = changedSince(project.store, last?.derived);
  if (damaged.some((name) => name.startsWith('history/'))) project.store.removeOwn(HISTORY_STATE);
  const gone = unreachable(transcriptFolders);
  const reachable = transcriptFolders.filter((folder) => !gone.some(({ file }) => file === folder));
  const folders = transcriptFolders.length > 0 ? reachable : undefined;
  const reading = [observeHistory(project, work), ingestAndMine(project, { ...work, folders })] as const;
  // When one fails, the other must not go on writing after the lock is released.
  await Promise.allSettled(reading);
  const [history, { conversations, skipped, fresh }] = await Promise.all(reading);

  const learnedFrom = shortHash(buildId(), history.revision, ...conversations.map(({ id, revision }) => id + revision));
  const isStale = damaged.length > 0 || !hasMined(project) || readPending(project.store).length > 0;
  const isNew = last?.learnedFrom !== learnedFrom || isStale;
  if (isNew) await learn(project, history, await loadClues(project, work, fresh), work);
  // Proposals also follow from the instruction files and the queue, which can change while the history does not.
  if (isNew || asked) {
    work.progress?.('Drafting proposals');
    await findProposals(project, work);
  }

  const state: ScanState = {
    firstScannedAt: last?.firstScannedAt ?? scannedAt,
    scannedAt,
    commits: history.commits,
    gitFailed: history.gitFailed,
    conversations: conversations.length,
    skipped: [...gone, ...skipped],
    notes: history.notes,
    transcriptFolders,
    learnedFrom,
    masking: MASKING_VERSION,
    derived: stampDerived(project.store),
  };
  recordOrigin(project, history.rootCommit);
  writeScanState(project, state);
  await publish(project);
  clearPending(project.store);
  return state;
}

async function learn(project: Project, history: ObservedHistory, clues: Clues[], work: Work): Promise<void> {
  work.progress?.('Finding lessons');
  const { lessons, suppressed } = mineConversations(clues, readCheckout(project));
  await checkpoint(work);
  saveMined(project, [...lessons, ...(await learnFromHistory(project, history, clues, work))], suppressed);
  await afterLearning(project, clues, work);
  await reviseSkills(project, clues, work);
}
