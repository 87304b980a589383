import { posix } from 'node:path';
import {
  MalformedFile,
  appendToSection,
  clip,
  contentOf,
  day,
  editHeaded,
  escapeBlocks,
  findSection,
  inlineCode,
  inlineText,
  joinSections,
  oneLine,
  pathWithin,
  renderFrontMatter,
  shortHash,
  slug,
  splitSections,
  unique,
  words,
} from '../../../base';
import { areDuplicates, type Account, type Brain, type Theme, type ThemeDraft } from '../../../reflect';
import { fingerprintOf, isAsWritten } from '../../../store';
import { archiveName } from '../layout';
import { editTheme, indexTheme, linkTheme } from './links';
import { loadThemes, parseTheme, type Brains } from './read';

/** What one episode adds to a theme. `source` is its line under Sources. */
interface Addition {
  episodeId: string;
  source: string;
  now: string;
}

/** Older episodes stay in the header's `episodes`, so a theme can be extended for ever and stay under its cap. */
const MAX_SOURCES = 12;
const SOURCES = /^sources$/i;
export const OWN_SOURCE = /^- `[^`]*brain[\\/]cycles[\\/]_raw[\\/][^`]*` — \d{4}-\d\d-\d\d: /;

/**
 * Writes a theme, or extends the one that already says the same, then links and indexes it. Doing it twice changes
 * nothing. `wiki` is where a new one goes.
 */
export function saveTheme(brains: Brains, wiki: string, draft: ThemeDraft, account: Account, now: string): Theme {
  const { themes, problems } = loadThemes(brains);
  const existing = themes.find((theme) => areDuplicates(theme, draft) && !isSuperseded(theme, draft, account));
  const title = slug(draft.title) || shortHash(draft.title);
  // A second file beside a damaged one would only become its duplicate once that is mended.
  const damaged = problems.find(({ file }) => file.endsWith(`-${title}.md`));
  if (damaged && !existing) throw new MalformedFile(damaged);

  const { brain } = existing ?? draft;
  const name = existing?.name ?? `${wiki}/themes/${freeSlug(`${day(account.endedAt)}-${title}`, themes)}.md`;
  const path = inlineCode(sourcePath(brains, brain, account.episodeId));
  const source = `- ${path} — ${day(account.endedAt)}: ${inlineText(clip(draft.note, 200))}`;
  const addition = { episodeId: account.episodeId, source, now };
  const text = existing ? extended(existing, addition) : created(draft, addition);
  brains[brain].writeIfChanged(name, text);
  const theme = parseTheme(text, { brain, name, file: brains[brain].path(name) });
  indexTheme(brains, theme);
  linkTheme(brains, theme, themes);
  return theme;
}

/** Changes the words of the themes that are still as Forge wrote them, and keeps them Forge's. */
export function rewordUntouched(brains: Brains, change: (text: string) => string): void {
  for (const theme of loadThemes(brains).themes.filter(isUntouched)) {
    const [title = '', description = '', body = ''] = [theme.title, theme.description, theme.body].map(change);
    if (body === theme.body) continue;
    const holds = (text: string, word: string): boolean => words(text).includes(word);
    const keywords = theme.keywords.filter((word) => holds(body, word) || !holds(theme.body, word));
    const written = fingerprintOf(wordsOf({ title, description, body }));
    editTheme(brains, theme, () => ({ header: { title, description, keywords, written }, body }));
  }
}

/** What a theme's fingerprint covers: its title, its description, and its body up to the first section. */
function wordsOf({ title, description, body }: Pick<Theme, 'title' | 'description' | 'body'>): string {
  return [title, description, contentOf(splitSections(body)[0])].join('\0');
}

/** Whether the title, description and prose are still as Forge wrote them. */
export function isUntouched(theme: Theme): boolean {
  return isAsWritten(wordsOf(theme), [theme.written]);
}

/** An earlier reflection on the same episode wrote it, and its author has since put it differently. */
function isSuperseded(theme: Theme, draft: ThemeDraft, { episodeId }: Account): boolean {
  const differs =
    theme.brain !== draft.brain ||
    theme.category !== draft.category ||
    theme.description !== oneLine(draft.description);
  return differs && theme.lessonId === undefined && theme.episodeIds.join() === episodeId && isUntouched(theme);
}

/** How a theme of a brain names an episode's archive, which is always in the project's store. */
export function sourcePath(brains: Brains, brain: Brain, episodeId: string): string {
  const archive = brains.project.path(archiveName(episodeId));
  return pathWithin(brains[brain].root, archive) ?? archive;
}

function created(draft: ThemeDraft, { episodeId, source, now }: Addition): string {
  const { prose, title, description, written } = wording(draft);
  const header = {
    title,
    description,
    category: draft.category,
    keywords: draft.keywords,
    created_at: now,
    updated_at: now,
    related_themes: [],
    episodes: [episodeId],
    written,
  };
  return renderFrontMatter(header, `\n${prose}\n\n## Sources\n\n${source}\n`);
}

function extended(theme: Theme, { episodeId, source, now }: Addition): string {
  const cited = theme.body.includes(posix.basename(archiveName(episodeId))) || theme.episodeIds.includes(episodeId);
  const sections = splitSections(cited ? theme.body : appendToSection(theme.body, SOURCES, 'Sources', [source]));
  const sources = findSection(sections, SOURCES);
  if (sources) {
    const surplus = sources.lines.filter((line) => OWN_SOURCE.test(line)).slice(1, 1 - MAX_SOURCES);
    sources.lines = sources.lines.filter((line) => !surplus.includes(line));
  }
  const body = joinSections(sections);
  if (body.trim() === theme.body.trim() && theme.episodeIds.includes(episodeId)) return theme.text;
  const changes = { updated_at: now, episodes: unique([...theme.episodeIds, episodeId]) };
  return editHeaded(theme.text, theme.file, changes, body);
}

function wording(draft: ThemeDraft): { title: string; description: string; prose: string; written: string } {
  const [title, description] = [oneLine(draft.title), oneLine(draft.description)];
  const facts = draft.facts.map(([label, text]) => `- **${label}:** ${inlineText(text)}`);
  const prose = [`# ${inlineText(title)}`, escapeBlocks(inlineText(description)), facts.join('\n')]
    .filter(Boolean)
    .join('\n\n');
  return { title, description, prose, written: fingerprintOf(wordsOf({ title, description, body: prose })) };
}

function freeSlug(wanted: string, themes: readonly Theme[]): string {
  let free = wanted;
  for (let copy = 2; themes.some((theme) => theme.slug === free); copy += 1) free = `${wanted}-${copy}`;
  return free;
}
