import * as z from 'zod';
import { count } from '../../base';
import { SCAN_FILE, type Project } from '../../store';

export const ScanState = z.object({
  firstScannedAt: z.string().default(''),
  scannedAt: z.string(),
  commits: z.number(),
  /** Git could not be asked, so `commits` is what was known before. A note says why. */
  gitFailed: z.boolean().optional(),
  conversations: z.number(),
  skipped: z.array(z.object({ file: z.string(), reason: z.string() })),
  notes: z.array(z.string()),
  /** The folders that the user named instead of the agents' own. Scans that nobody asked for keep to them. */
  transcriptFolders: z.array(z.string()),
  /** The checkpoint refs were read too. Later scans keep to that until one is told otherwise. */
  checkpoints: z.boolean().optional(),
  /** The repository has checkpoint refs that were not read, which is worth offering. */
  unreadCheckpoints: z.boolean().optional(),
  /** What the lessons were last computed from. */
  learnedFrom: z.string(),
  /** Since when a few changed conversations have waited to be mined. */
  unminedSince: z.string().optional(),
  /** The editor's setting, which scans that a hook or the command line starts keep to. */
  contextBudget: z.number().optional(),
  /** The version of masking that all stored text has been through. */
  masking: z.number().optional(),
  /** How the files that it computed stood afterwards, by name. */
  derived: z.record(z.string(), z.string()).optional(),
});
export type ScanState = z.infer<typeof ScanState>;

/** Undefined until the user's first scan has finished. Before that, Forge reads no transcript unasked. */
export function readScanState(project: Project): ScanState | undefined {
  return project.store.tryReadJson(SCAN_FILE, ScanState);
}

export function writeScanState(project: Project, state: ScanState): void {
  project.store.writeJson(SCAN_FILE, state);
}

/** Such as "12 commits and 3 conversations". A history that git would not give is not called empty. */
export function describeScanned({ commits, conversations, gitFailed }: ScanState): string {
  const talks = count(conversations, 'conversation');
  return gitFailed && commits === 0 ? talks : `${count(commits, 'commit')} and ${talks}`;
}
