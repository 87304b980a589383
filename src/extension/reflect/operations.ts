import type { ReflectState } from '../../../webview-ui/reflect/protocol';
import { isSamePath, listRetrospectives, loadReflection, patternsAndThemes, takeCaptureNotice } from '../../core/app';
import type { OperationContext } from '../engine/context';

export {
  inferReflection,
  patternsFile,
  refineReflection,
  saveReflectionDraft,
  setTrajectoryCapture,
  skipAsShown,
  skipReflection,
  startReflection,
  submitReflection,
  themeProblems,
  trajectoryCapture,
} from '../../core/app';
export { reflectionChoices, reflectionRows } from './episode-rows';

export async function reflectionForm(context: OperationContext, episodeId: string): Promise<ReflectState> {
  return { ...(await loadReflection(context, episodeId)), hasAnalyst: context.settings.analyst.provider !== 'off' };
}

/** `subject` is an episode's id, or the store name of a retrospective that has no episode. */
export function retrospectiveFile(context: OperationContext, subject: string): string | undefined {
  return listRetrospectives(context).findLast(({ episodeId, name }) => episodeId === subject || name === subject)?.file;
}

export function isThemeFile(context: OperationContext, file: string): boolean {
  return patternsAndThemes(context).themes.some((theme) => isSamePath(theme.file, file));
}

export function trajectoryNotice({ project }: OperationContext): Promise<string | undefined> {
  return takeCaptureNotice(project);
}
