import type { ReflectState } from '../../../webview-ui/reflect/protocol';
import {
  PATTERNS_FILE,
  beginReflection,
  captureConfig,
  captureNotice,
  describeCost,
  finishReflection,
  lintThemes,
  readDraft,
  readRetrospectives,
  readSession,
  readThemes,
  refineSession,
  reflectAutomatically,
  requireEpisode,
  saveDraft,
  setCapture,
  skipEpisode,
  takeCaptureNotice,
  updatePatterns,
  type CheckProblem,
  type Draft,
  type Reflected,
  type Session,
} from '../../core/app';
import { analystFor } from '../analyst/provider';
import type { OperationContext } from '../engine/context';
import type { Row } from '../shell/row';
import { episodeChoices, reflectionTree, retrospectiveRows } from './episode-rows';

interface Entered {
  episodeId: string;
  draft: Draft;
}

export function reflectionRows({ project }: OperationContext): Row[] {
  return reflectionTree(project);
}

export function reflectionChoices({ project }: OperationContext, which: 'episodes' | 'retrospectives'): Row[] {
  return which === 'episodes' ? episodeChoices(project) : retrospectiveRows(project);
}

/** Reads the episode afresh and asks its open questions. */
export async function startReflection({ project }: OperationContext, episodeId: string): Promise<void> {
  await beginReflection(project, requireEpisode(project, episodeId));
}

export async function reflectionForm(context: OperationContext, episodeId: string): Promise<ReflectState> {
  const { project, settings } = context;
  const session = await sessionOf(context, episodeId);
  return {
    ...session,
    draft: { ...session.settled, ...readDraft(project, session.review.episodeId) },
    cost: describeCost(session.review.cost),
    hasAnalyst: settings.analyst.provider !== 'off',
  };
}

export function saveReflectionDraft({ project }: OperationContext, { episodeId, draft }: Entered): void {
  saveDraft(project, requireEpisode(project, episodeId).id, draft);
}

export async function refineReflection(context: OperationContext, episodeId: string): Promise<void> {
  const analyst = analystFor(context);
  if (analyst) await refineSession(context.project, await sessionOf(context, episodeId), analyst);
}

export async function submitReflection(context: OperationContext, { episodeId, draft }: Entered): Promise<void> {
  const { project } = context;
  await finishReflection(project, requireEpisode(project, episodeId), await sessionOf(context, episodeId), draft);
}

export function inferReflection(context: OperationContext, episodeId: string): Promise<Reflected> {
  const { project, work } = context;
  return reflectAutomatically(project, requireEpisode(project, episodeId), { ...work, analyst: analystFor(context) });
}

export function skipReflection({ project }: OperationContext, episodeId: string): void {
  skipEpisode(project, requireEpisode(project, episodeId).id);
}

/** `subject` is an episode's id, or the store name of a retrospective that has no episode. */
export function retrospectiveFile({ project }: OperationContext, subject: string): string | undefined {
  const found = readRetrospectives(project).find(({ episodeId, name }) => episodeId === subject || name === subject);
  return found && project.store.path(found.name);
}

export async function patternsFile({ project }: OperationContext): Promise<string | undefined> {
  if (project.trusted && project.store.exists('forge') && !project.store.readOnlyReason)
    await project.store.withLock(() => updatePatterns(project));
  return project.store.exists(PATTERNS_FILE) ? project.store.path(PATTERNS_FILE) : undefined;
}

export function isThemeFile({ project }: OperationContext, file: string): boolean {
  return readThemes(project).some((theme) => theme.file === file);
}

export function themeProblems({ project }: OperationContext): CheckProblem[] {
  return lintThemes(project);
}

export function trajectoryCapture({ project }: OperationContext): { enabled: boolean; notice: string } {
  return { enabled: captureConfig(project) !== undefined, notice: captureNotice(project) };
}

export function setTrajectoryCapture({ project }: OperationContext, enabled: boolean): Promise<void> {
  return setCapture(project, enabled);
}

export function trajectoryNotice({ project }: OperationContext): Promise<string | undefined> {
  return takeCaptureNotice(project);
}

async function sessionOf({ project }: OperationContext, episodeId: string): Promise<Session> {
  const episode = requireEpisode(project, episodeId);
  return readSession(project, episode.id) ?? beginReflection(project, episode);
}
