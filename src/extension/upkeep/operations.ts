import type { Report } from '../../../webview-ui/report/protocol';
import {
  adoptEarlierStore,
  agentName,
  checkProject,
  describeImport,
  describeStatus,
  findEarlierStore,
  forgetOneConversation,
  forgetProject,
  importFolder,
  listConversations,
  localDay,
  readStatus,
  type CheckProblem,
  type EarlierStore,
  type Forgotten,
  type ImportResult,
} from '../../core/app';
import type { OperationContext } from '../engine/context';
import type { Row } from '../shell/row';

export { republish, whatApplies } from '../../core/app';
export { nextNudge } from './nudge';

export function statusReport({ project }: OperationContext): Report {
  const sections = describeStatus(readStatus(project));
  return {
    title: 'Forge status',
    intro: `What Forge sees of ${project.name}, what it last captured and what it skipped.`,
    sections,
  };
}

export function storeProblems({ project }: OperationContext): Promise<CheckProblem[]> {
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
      description: `${agentName(agent)} · ${localDay(startedAt)}`,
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
