import { parseFrontMatter, splitSections } from '../../../base';
import type { Theme } from '../../../reflect';
import { withoutLines } from '../../../store';
import { editTheme, removeTheme } from './links';
import type { Brains } from './read';
import { OWN_SOURCE, isUntouched, sourcePath } from './write';

const OWN_KEYS = /^(?:title|description|category|keywords|(?:cre|upd)ated_at|related_themes|lesson|episodes|written)$/;
const OWN_LINK = /^- \[\[[^\]]+\]\] — (?:related$|also about )/;

/**
 * Takes an episode out of a theme. One that rested on it alone is deleted, unless a person has reworded it or added to
 * it. That one keeps its source, unless the episode is `forgotten`.
 */
export function withdrawFromTheme(
  brains: Brains,
  theme: Theme,
  all: readonly Theme[],
  episodeId: string,
  forgotten: boolean,
): void {
  const others = theme.episodeIds.filter((id) => id !== episodeId);
  if (others.length === 0 && isUntouched(theme) && !hasAdditions(theme)) removeTheme(brains, theme, all);
  else if (others.length > 0 || forgotten || theme.written === undefined) {
    const source = `- \`${sourcePath(brains, theme.brain, episodeId)}\``;
    editTheme(brains, theme, ({ body }) => ({
      header: { episodes: others },
      body: withoutLines(body, (line) => line.startsWith(source)) ?? '',
    }));
  }
}

function hasAdditions({ text, file, body }: Theme): boolean {
  const isOwn = (line: string): boolean =>
    /^(?:## Sources|## See also|)$/.test(line.trimEnd()) || OWN_SOURCE.test(line) || OWN_LINK.test(line);
  const [, ...sections] = splitSections(body);
  return (
    !sections.every(({ lines }) => lines.every(isOwn)) ||
    !Object.keys(parseFrontMatter(text, file).data ?? {}).every((key) => OWN_KEYS.test(key))
  );
}
