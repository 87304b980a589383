import { scan, rescan } from '../../core/scan/scan';
import type { ScanState } from '../../core/scan/state';
import type { OperationContext } from '../engine/context';

export function scanProject({ project, work, settings }: OperationContext): Promise<ScanState> {
  return scan(project, { ...work, transcriptFolders: settings.transcriptFolders });
}

export function rescanProject({ project, work }: OperationContext): Promise<ScanState | undefined> {
  return rescan(project, work);
}
