import type { BriefingState } from '../../../webview-ui/briefing/protocol';
import { briefFor, briefingMarkdown, readScanState, runGit, searchKnowledge, type SearchResult } from '../../core/app';
import type { OperationContext } from '../engine/context';

export function loadBriefing({ project }: OperationContext, input: { task: string; files: string[] }): BriefingState {
  const briefing = briefFor(project, input.task, input.files);
  return { ...briefing, markdown: briefingMarkdown(briefing), scanned: readScanState(project) !== undefined };
}

/** The tracked files that differ from the last commit. None where git cannot be asked. */
export async function uncommittedFiles({ project, work }: OperationContext): Promise<string[]> {
  if (!project.repository || !project.trusted) return [];
  const status = await runGit(project, ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=no'], work);
  return status.split('\0').flatMap((entry) => entry.slice(3) || []);
}

export function searchLessons({ project }: OperationContext, query: string): SearchResult[] {
  return searchKnowledge(project, query);
}
