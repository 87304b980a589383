import {
  BENEFITS,
  CONNECTIONS,
  describeSupport,
  draftConnection,
  guardedAct,
  guardedIds,
  hookHealth,
  installLauncher,
  isAdvisable,
  isConnected,
  labelOf,
  readLessons,
  requireLesson,
  revertsWithLines,
  setGuard,
  submitProposals,
  toolNamed,
  type Proposal,
} from '../../core/app';
import type { OperationContext } from '../engine/context';
import type { Row } from '../shell/row';

export function connectionChoices({
  project,
}: OperationContext): { label: string; file: string; benefit: string; connected: boolean }[] {
  return CONNECTIONS.map((connection) => ({
    label: labelOf(connection),
    file: connection.file,
    benefit: BENEFITS[connection.via],
    connected: isConnected(project, connection),
  }));
}

/** Undefined when the agent's settings are already as wanted. */
export async function proposeConnection(
  { project, work }: OperationContext,
  { file, connect }: { file: string; connect: boolean },
): Promise<Pick<Proposal, 'id' | 'status' | 'reason'> | undefined> {
  const connection = CONNECTIONS.find((each) => each.file === file);
  const draft = connection && draftConnection(project, connection, connect);
  if (connect) await installLauncher(project);
  const [proposal] = draft ? await submitProposals(project, [draft], work) : [];
  return proposal && { id: proposal.id, status: proposal.status, reason: proposal.reason };
}

export function refreshLauncher({ project }: OperationContext): Promise<void> {
  return installLauncher(project);
}

export function guardRows({ project }: OperationContext): Row[] {
  const all = readLessons(project);
  const guarded = guardedIds(project, all);
  const lessons = all.filter((lesson) => guarded.has(lesson.id) || (isAdvisable(lesson) && guardedAct(lesson)));
  return lessons.map((lesson) => ({
    id: lesson.id,
    subject: lesson.id,
    label: lesson.title,
    description: `${guarded.has(lesson.id) ? 'guard is on · ' : ''}${describeSupport(lesson)}`,
  }));
}

/** Gives what the guard now asks before, or no act when it is now off. */
export async function switchGuard(
  { project }: OperationContext,
  lessonId: string,
): Promise<{ act?: string; hooked: boolean }> {
  const lesson = requireLesson(project, lessonId);
  const on = !guardedIds(project, [lesson]).has(lesson.id);
  await setGuard(project, lesson, on);
  return {
    act: on ? guardedAct(lesson, revertsWithLines(project).has(lesson.id)) : undefined,
    hooked: hookHealth(project).connected.some(({ via }) => via === 'hooks'),
  };
}

export function runAgentTool(
  { project }: OperationContext,
  { name, input }: { name: string; input: unknown },
): Promise<string> {
  return toolNamed(name).run(project, input);
}

export function agentToolWrites(_context: OperationContext, name: string): boolean {
  return toolNamed(name).writes;
}
