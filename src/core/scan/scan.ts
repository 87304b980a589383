import { saveMined } from '../lessons/catalogue';
import { loadFindings, refreshFindings, type Findings } from '../lessons/findings';
import { mineConversations } from '../lessons/mine';
import { ingestTranscripts } from '../observe/transcripts/ingest';
import { buildId } from '../project/programs';
import type { Project } from '../project/project';
import { checkpoint, type Work } from '../project/work';
import { shortHash } from '../text/hash';
import { learnFromHistory, observeHistory } from './history-steps';
import { recordOrigin } from './origin';
import { proposeRetirements } from './proof-steps';
import { draftProposals } from './proposal-steps';
import { publish } from './publish';
import { afterLearning } from './reflection-steps';
import { reviseSkills } from './skill-steps';
import { readScanState, writeScanState, type ScanState } from './state';

export interface ScanOptions extends Work {
  /** Read every transcript below these folders as this project's, instead of looking in the agents' own folders. */
  transcriptFolders?: string[];
}

/** Reads what is new in the history and the transcripts, then updates everything that follows from them. */
export async function scan(project: Project, options: ScanOptions = {}): Promise<ScanState> {
  return project.store.withLock(() => scanUnderLock(project, options), 'scan', options.signal);
}

/** A scan that nobody asked for. It does nothing until the user has scanned once, and reads only where they did. */
export async function rescan(project: Project, work: Work = {}): Promise<ScanState | undefined> {
  const last = readScanState(project);
  return last && scan(project, { ...work, transcriptFolders: last.transcriptFolders });
}

async function scanUnderLock(project: Project, { transcriptFolders = [], ...work }: ScanOptions): Promise<ScanState> {
  const last = readScanState(project);
  const scannedAt = project.now().toISOString();
  const fresh = new Map<string, Findings>();
  const [history, transcripts] = await Promise.all([
    observeHistory(project, work),
    ingestTranscripts(project, {
      ...work,
      folders: transcriptFolders.length > 0 ? transcriptFolders : undefined,
      onConversation: (conversation) => fresh.set(conversation.id, refreshFindings(project, conversation)),
    }),
  ]);
  const learnedFrom = shortHash(
    buildId(),
    history.revision,
    ...transcripts.conversations.map((each) => each.id + each.revision),
  );
  if (last?.learnedFrom !== learnedFrom) {
    work.progress?.('Finding lessons');
    const findings = await loadFindings(project, work, fresh);
    const mined = mineConversations(findings);
    await checkpoint(work);
    saveMined(
      project,
      [...mined.lessons, ...(await learnFromHistory(project, history, findings, work))],
      mined.suppressed,
    );
    work.progress?.('Drafting proposals');
    for (const step of [afterLearning, reviseSkills, draftProposals]) await step(project, findings, work);
    await proposeRetirements(project, work);
  }
  const state: ScanState = {
    firstScannedAt: last?.firstScannedAt ?? scannedAt,
    scannedAt,
    commits: history.commits,
    conversations: transcripts.conversations.length,
    skipped: transcripts.skipped,
    notes: history.notes,
    transcriptFolders,
    learnedFrom,
  };
  recordOrigin(project, history.rootCommit);
  writeScanState(project, state);
  await publish(project);
  return state;
}
