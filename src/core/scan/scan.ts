import { existsSync } from 'node:fs';
import { hasMined, saveMined } from '../lessons/catalogue';
import { loadFindings, type Findings } from '../lessons/findings';
import { mineConversations } from '../lessons/mine';
import { buildId } from '../project/programs';
import type { Project } from '../project/project';
import { checkpoint, type Work } from '../project/work';
import { findProposals } from '../proposals/sources/find';
import { shortHash } from '../text/hash';
import { ingestAndMine } from './digest-pool';
import { learnFromHistory, observeHistory, type ObservedHistory } from './history-steps';
import { recordOrigin } from './origin';
import { proposeRetirements } from './proof-steps';
import { publish } from './publish';
import { afterLearning } from './reflection-steps';
import { reviseSkills } from './skill-steps';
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
  return project.store.withLock(() => scanUnderLock(project, transcriptFolders, true, work), 'scan', work.signal);
}

/** A scan that nobody asked for. It does nothing until the user has scanned once, and reads only where they did. */
export async function rescan(project: Project, work: Work = {}): Promise<ScanState | undefined> {
  if (!readScanState(project)) return undefined;
  const run = async (): Promise<ScanState | undefined> => {
    // The project may have been forgotten while this waited for the lock.
    const last = readScanState(project);
    return last && scanUnderLock(project, last.transcriptFolders, false, work);
  };
  return project.store.withLock(run, 'scan', work.signal);
}

async function scanUnderLock(
  project: Project,
  transcriptFolders: string[],
  asked: boolean,
  work: Work,
): Promise<ScanState> {
  const last = readScanState(project);
  const scannedAt = project.now().toISOString();
  const gone = asked ? [] : transcriptFolders.filter((folder) => !existsSync(folder));
  const folders =
    transcriptFolders.length > 0 ? transcriptFolders.filter((folder) => !gone.includes(folder)) : undefined;
  const reading = [observeHistory(project, work), ingestAndMine(project, { ...work, folders })] as const;
  // When one fails, the other must not go on writing after the lock is released.
  await Promise.allSettled(reading);
  const [history, { conversations, skipped, fresh }] = await Promise.all(reading);

  const learnedFrom = shortHash(buildId(), history.revision, ...conversations.map(({ id, revision }) => id + revision));
  const isNew = last?.learnedFrom !== learnedFrom || !hasMined(project);
  if (isNew) await learn(project, history, await loadFindings(project, work, fresh), work);
  // Proposals also follow from the instruction files and the queue, which can change while the history does not.
  if (isNew || asked) {
    work.progress?.('Drafting proposals');
    await findProposals(project, work);
  }

  const state: ScanState = {
    firstScannedAt: last?.firstScannedAt ?? scannedAt,
    scannedAt,
    commits: history.commits,
    conversations: conversations.length,
    skipped: [...gone.map((file) => ({ file, reason: 'it no longer exists' })), ...skipped],
    notes: history.notes,
    transcriptFolders,
    learnedFrom,
  };
  recordOrigin(project, history.rootCommit);
  writeScanState(project, state);
  await publish(project);
  return state;
}

async function learn(project: Project, history: ObservedHistory, findings: Findings[], work: Work): Promise<void> {
  work.progress?.('Finding lessons');
  const { lessons, suppressed } = mineConversations(findings);
  await checkpoint(work);
  saveMined(project, [...lessons, ...(await learnFromHistory(project, history, findings, work))], suppressed);
  await afterLearning(project, findings, work);
  await reviseSkills(project, findings, work);
  await proposeRetirements(project, work);
}
