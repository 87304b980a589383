import { describeScanned, readOverview, scan, type Overview, type ScanState } from '../../core/app';
import type { OperationContext } from '../engine/context';

/** `accepted` is the person's yes to the offer of checkpoints. */
export async function scanProject(
  { project, work, settings }: OperationContext,
  accepted?: true,
): Promise<{ summary: string; skipped: ScanState['skipped'] }> {
  const { transcriptFolders, checkpoints = accepted } = settings;
  const state = await scan(project, { ...work, transcriptFolders, checkpoints });
  return { summary: [`Scanned ${describeScanned(state)}.`, ...state.notes].join(' '), skipped: state.skipped };
}

export async function overview(context: OperationContext, visits: unknown): Promise<Overview | undefined> {
  const read = await readOverview(context, visits);
  // The setting has answered the offer.
  if (read && context.settings.checkpoints === false) read.scan.unreadCheckpoints = false;
  return read;
}
