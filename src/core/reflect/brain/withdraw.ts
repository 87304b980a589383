import { parseFrontMatter, splitSections } from '../../base';
import { withoutLines, type Project } from '../../store';
import { loadThemes, storeOf, type Theme } from '../themes';
import { editTheme, removeTheme } from './links';
import { OWN_SOURCE, isUntouched, sourcePath } from './write';

const OWN_KEYS = /^(?:title|description|category|keywords|(?:cre|upd)ated_at|related_themes|lesson|episodes|written)$/;
const OWN_LINK = /^- \[\[[^\]]+\]\] — (?:related$|also about )/;

/**
 * Takes an episode out of the themes that it wrote or extended, except those in `kept`. A theme that rested on it
 * alone is deleted, unless a person has reworded it or added to it. That one keeps its source, unless it is `forgotten`.
 */
export async function withdrawFromThemes(
  project: Project,
  episodeId: string,
  kept: readonly Theme[] = [],
  { forgotten = false } = {},
): Promise<void> {
  const affected = (themes: Theme[]): Theme[] =>
    themes.filter((theme) => theme.episodeIds.includes(episodeId) && !kept.some(({ file }) => file === theme.file));
  if (affected(loadThemes(project).themes).length === 0) return;
  await project.home.withLock(() => {
    const { themes } = loadThemes(project);
    for (const theme of affected(themes)) {
      const others = theme.episodeIds.filter((id) => id !== episodeId);
      if (others.length === 0 && isUntouched(theme) && !hasAdditions(project, theme)) {
        removeTheme(project, theme, themes);
      } else if (others.length > 0 || forgotten || theme.written === undefined) {
        const source = `- \`${sourcePath(project, storeOf(project, theme.brain), episodeId)}\``;
        editTheme(project, theme, ({ body }) => ({
          header: { episodes: others },
          body: withoutLines(body, (line) => line.startsWith(source)) ?? '',
        }));
      }
    }
  }, 'brain');
}

function hasAdditions(project: Project, { brain, name, file, body }: Theme): boolean {
  const text = storeOf(project, brain).readText(name) ?? '';
  const isOwn = (line: string): boolean =>
    /^(?:## Sources|## See also|)$/.test(line.trimEnd()) || OWN_SOURCE.test(line) || OWN_LINK.test(line);
  const [, ...sections] = splitSections(body);
  return (
    !sections.every(({ lines }) => lines.every(isOwn)) ||
    !Object.keys(parseFrontMatter(text, file).data ?? {}).every((key) => OWN_KEYS.test(key))
  );
}
