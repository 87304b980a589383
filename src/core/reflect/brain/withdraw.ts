import type { Project } from '../../project/project';
import { archiveName } from '../layout';
import { loadThemes, storeOf, type Theme } from '../themes';
import { editTheme, removeTheme, withoutLines } from './links';
import { isUntouched, sourcePath } from './write';

/**
 * Takes an episode out of the themes that it wrote or extended, except those in `kept`. A theme that rested on it
 * alone is deleted, unless a person has reworded it.
 */
export async function withdrawFromThemes(
  project: Project,
  episodeId: string,
  kept: readonly Theme[] = [],
): Promise<void> {
  const affected = (themes: Theme[]): Theme[] =>
    themes.filter((theme) => theme.episodeIds.includes(episodeId) && !kept.some(({ file }) => file === theme.file));
  if (affected(loadThemes(project).themes).length === 0) return;
  await project.home.withLock(() => {
    const { themes } = loadThemes(project);
    for (const theme of affected(themes)) {
      const others = theme.episodeIds.filter((id) => id !== episodeId);
      if (others.length === 0 && isUntouched(theme) && !hasAddedSections(theme)) {
        removeTheme(project, theme, themes);
      } else if (others.length > 0 || !project.store.exists(archiveName(episodeId)) || theme.written === undefined) {
        const source = `- \`${sourcePath(project, storeOf(project, theme.brain), episodeId)}\``;
        editTheme(project, theme, ({ body }) => ({
          header: { episodes: others },
          body: withoutLines(body, (line) => line.startsWith(source)),
        }));
      }
    }
  }, 'brain');
}

function hasAddedSections({ body }: Theme): boolean {
  return /^## (?!Sources$|See also$)/m.test(body);
}
