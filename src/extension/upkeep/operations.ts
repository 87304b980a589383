import type { Report } from '../../../webview-ui/report/protocol';
import type { Forgotten } from '../../core/forget/carry-out';
import { listConversations } from '../../core/observe/transcripts/digests';
import { adoptEarlierStore, findEarlierStore, type EarlierStore } from '../../core/scan/origin';
import type { Finding } from '../../core/store/errors';
import { agentName } from '../../core/text/agents';
import { day } from '../../core/text/format';
import { checkProject } from '../../core/upkeep/check';
import { forgetOneConversation, forgetProject } from '../../core/upkeep/forget';
import { describeImport, importFolder, type ImportResult } from '../../core/upkeep/import/import';
import { describeStatus, readStatus } from '../../core/upkeep/status';
import type { OperationContext } from '../engine/context';
import type { Row } from '../shell/row';

export { nextNudge } from './nudge';

export function statusReport({ project }: OperationContext): Report {
  const sections = describeStatus(readStatus(project));
  return {
    title: 'Forge status',
    intro: `What Forge sees of ${project.name}, what it last captured and what it skipped.`,
    sections,
  };
}

export function storeFindings({ project }: OperationContext): Promise<Finding[]> {
  return checkProject(project);
}

export function importStore(
  { project, work }: OperationContext,
  folder: string,
): Promise<ImportResult & { summary: string }> {
  return importFolder(project, folder, work).then((result) => ({ ...result, summary: describeImport(result) }));
}

export function conversationChoices({ project }: OperationContext): Row[] {
  return listConversations(project)
    .reverse()
    .map(({ id, title, agent, startedAt }) => ({
      id,
      subject: id,
      label: title,
      description: `${agentName(agent)} · ${day(startedAt)}`,
    }));
}

export function forgetConversation({ project, work }: OperationContext, id: string): Promise<Forgotten> {
  return forgetOneConversation(project, id, work);
}

export function forgetEverything({ project, work }: OperationContext): Promise<Forgotten> {
  return forgetProject(project, work);
}

export function earlierStore({ project }: OperationContext): Promise<EarlierStore | undefined> {
  return findEarlierStore(project);
}

export function adoptStore({ project }: OperationContext): Promise<EarlierStore> {
  return adoptEarlierStore(project);
}

/** Does nothing itself: run as a change, it has what agents read written again. */
export function republish(): void {}
