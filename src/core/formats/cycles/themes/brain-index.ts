// `brain/INDEX.md`, the page that leads to every category's index. It names no theme, so it stays short and quotes nothing.
import { compareText, count, groupBy, inlineText } from '../../../base';
import { CATEGORIES, type Theme } from '../../../reflect';
import { removeFile, withoutLines, type Store } from '../../../store';
import { indexName } from './links';
import { distinctBrains, loadThemes, wikiOf, type Brains } from './read';

const BRAIN_INDEX = 'brain/INDEX.md';

const HEADING = '# Themes by wiki and category';
const NOTICE = '<!-- Forge keeps the list above up to date. Any other line on this page stays as it is. -->';
const ENTRY = new RegExp(String.raw`^- \[.+: (?:${CATEGORIES.join('|')})\]\(\./\S*\) — [\d,]+ themes?$`);

/** Brings each brain's page up to date. One that cannot be read is reported and left. The caller holds the brains' lock. */
export function indexBrains(brains: Brains): void {
  const { themes } = loadThemes(brains);
  for (const brain of distinctBrains(brains)) {
    const store = brains[brain];
    const current = brains.project.tolerate(BRAIN_INDEX, () => store.readText(BRAIN_INDEX) ?? '');
    if (current === undefined) continue;
    const own = themes.filter((theme) => theme.brain === brain);
    const text = withList(current, own.length > 0 ? [HEADING, ...entriesOf(store, own), NOTICE] : []);
    if (text === current) continue;
    if (text === '') removeFile(store, BRAIN_INDEX);
    else store.writeText(BRAIN_INDEX, text);
  }
}

/** What people and other tools wrote on the page. Null when that is nothing. */
export function withoutThemeList(text: string): string | null {
  return withoutLines(text, isOwn);
}

/** The list stands where it stood, or else at the end. */
function withList(text: string, list: readonly string[]): string {
  const lines = text.split(/(?<=\n)/);
  const first = lines.findIndex((line) => isOwn(line.trimEnd()));
  const above = first < 0 ? text : lines.slice(0, first).join('');
  const below = withoutThemeList(text.slice(above.length)) ?? '';
  const ending = text.includes('\r\n') ? '\r\n' : '\n';
  const joint = list.length > 0 && /[^\n]$/.test(above) ? ending : '';
  return above + joint + list.map((line) => line + ending).join('') + below;
}

function entriesOf(store: Store, themes: readonly Theme[]): string[] {
  return [...groupBy(themes, indexName)]
    .sort(([left], [right]) => compareText(left, right))
    .flatMap(([index, [first, ...others]]) => {
      if (!first) return [];
      // Themes can be imported without their index.
      const target = store.exists(index) ? index : `${wikiOf(first)}/themes/`;
      const label = `${inlineText(wikiOf(first).replace(/^brain\//, ''))}: ${first.category}`;
      return `- [${label}](${encodeURI(target.replace(/^brain/, '.'))}) — ${count(others.length + 1, 'theme')}`;
    });
}

function isOwn(line: string): boolean {
  return line === HEADING || line === NOTICE || ENTRY.test(line);
}
