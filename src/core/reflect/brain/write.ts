import { posix } from 'node:path';
import {
  MalformedFile,
  appendToSection,
  clip,
  day,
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
} from '../../base';
import type { Project, Store } from '../../store';
import type { Account } from '../account/account';
import { editHeaded } from '../header';
import { archiveName } from '../layout';
import { loadThemes, parseTheme, storeOf, wikiFor, type Theme } from '../themes';
import type { Brain, Category } from '../vocabulary';
import { editTheme, indexTheme, linkTheme } from './links';
import { areDuplicates } from './lint';

/** A finding that deserves a theme. Text is plain, and only code spans are markdown. */
export interface ThemeDraft {
  brain: Brain;
  category: Category;
  title: string;
  description: string;
  keywords: string[];
  /** Labelled facts, such as what fails and what works. */
  facts: [label: string, text: string][];
  /** What this episode adds to the Sources. */
  note: string;
  /** The id of its lesson, and then the ids that the lesson had before. */
  lessonIds?: string[];
}

/** Older episodes stay in the header's `episodes`, so a theme can be extended for ever and stay under its cap. */
const MAX_SOURCES = 12;
const SOURCES = /^sources$/i;
export const OWN_SOURCE = /^- `[^`]*brain[\\/]cycles[\\/]_raw[\\/][^`]*` — \d{4}-\d\d-\d\d: /;

/** Writes a theme, or extends the one that already says the same, then links and indexes it. Doing it twice changes nothing. */
export async function writeTheme(project: Project, draft: ThemeDraft, review: Account): Promise<Theme> {
  const store = storeOf(project, draft.brain);
  // Other projects write to the shared brain too.
  return project.home.withLock(() => {
    const { themes, problems } = loadThemes(project);
    const existing =
      themes.find(({ lessonId }) => lessonId !== undefined && draft.lessonIds?.includes(lessonId)) ??
      themes.find((theme) => areDuplicates(theme, draft) && !isSuperseded(theme, draft, review));
    const title = slug(draft.title) || shortHash(draft.title);
    // A second file beside a damaged one would only become its duplicate once that is mended.
    const damaged = problems.find(({ file }) => file.endsWith(`-${title}.md`));
    if (damaged && !existing) throw new MalformedFile(damaged);
    const name = `${wikiFor(project, draft.brain, draft.category)}/themes/${freeSlug(`${day(review.endedAt)}-${title}`, themes)}.md`;
    const place = existing ?? { brain: draft.brain, name, file: store.path(name) };
    const text = existing ? extended(project, existing, draft, review) : created(project, draft, review);
    storeOf(project, place.brain).writeIfChanged(place.name, text);
    const theme = parseTheme(text, { brain: place.brain, name: place.name, file: place.file });
    indexTheme(project, theme);
    linkTheme(project, theme, themes);
    return theme;
  }, 'brain');
}

/** Changes the words of the themes that are still as Forge wrote them, and keeps them Forge's. */
export async function rewordThemes(project: Project, change: (text: string) => string): Promise<void> {
  await project.home.withLock(() => {
    for (const theme of loadThemes(project).themes.filter(isUntouched)) {
      const [title = '', description = '', body = ''] = [theme.title, theme.description, theme.body].map(change);
      if (body === theme.body) continue;
      const holds = (text: string, word: string): boolean => words(text).includes(word);
      const keywords = theme.keywords.filter((word) => holds(body, word) || !holds(theme.body, word));
      const written = shortHash(title, description, proseOf(body));
      editTheme(project, theme, () => ({ header: { title, description, keywords, written }, body }));
    }
  }, 'brain');
}

/** The part of a theme's body before its first section. */
function proseOf(body: string): string {
  return splitSections(body)[0]?.lines.join('\n').trim() ?? '';
}

/** Whether the title, description and prose are still as Forge wrote them. */
export function isUntouched(theme: Theme): boolean {
  return theme.written === shortHash(theme.title, theme.description, proseOf(theme.body));
}

/** An earlier reflection on the same episode wrote it, and its author has since put it differently. */
function isSuperseded(theme: Theme, draft: ThemeDraft, { episodeId }: Account): boolean {
  const differs =
    theme.brain !== draft.brain ||
    theme.category !== draft.category ||
    theme.description !== oneLine(draft.description);
  return differs && theme.lessonId === undefined && theme.episodeIds.join() === episodeId && isUntouched(theme);
}

/** How a theme in `store` names an episode's archive, which is always in the project's store. */
export function sourcePath(project: Project, store: Store, episodeId: string): string {
  const archive = project.store.path(archiveName(episodeId));
  return pathWithin(store.root, archive) ?? archive;
}

function created(project: Project, draft: ThemeDraft, review: Account): string {
  const now = project.now().toISOString();
  const { prose, title, description, written } = wording(draft);
  const header = {
    title,
    description,
    category: draft.category,
    keywords: draft.keywords,
    created_at: now,
    updated_at: now,
    related_themes: [],
    lesson: draft.lessonIds?.[0],
    episodes: [review.episodeId],
    written,
  };
  return renderFrontMatter(header, `\n${prose}\n\n## Sources\n\n${sourceLine(project, draft.brain, draft, review)}\n`);
}

function extended(project: Project, theme: Theme, draft: ThemeDraft, review: Account): string {
  const store = storeOf(project, theme.brain);
  const text = store.readText(theme.name) ?? '';
  const { prose, ...worded } = wording(draft);
  // A lesson's fix and counts change as it is seen again, so its theme follows until a person rewords it.
  const follows = isUntouched(theme) && theme.lessonId !== undefined && draft.lessonIds?.includes(theme.lessonId);
  const cited =
    theme.body.includes(posix.basename(archiveName(review.episodeId))) || theme.episodeIds.includes(review.episodeId);
  const sections = splitSections(
    cited
      ? theme.body
      : appendToSection(theme.body, SOURCES, 'Sources', [sourceLine(project, theme.brain, draft, review)]),
  );
  if (follows && sections[0]) sections[0].lines = ['', prose, ''];
  const sources = findSection(sections, SOURCES);
  if (sources) {
    const surplus = sources.lines.filter((line) => OWN_SOURCE.test(line)).slice(1, 1 - MAX_SOURCES);
    sources.lines = sources.lines.filter((line) => !surplus.includes(line));
  }
  const body = joinSections(sections);
  if (body.trim() === theme.body.trim() && theme.episodeIds.includes(review.episodeId)) return text;
  const changes = {
    updated_at: project.now().toISOString(),
    episodes: unique([...theme.episodeIds, review.episodeId]),
  };
  return editHeaded(text, theme.file, follows ? { ...worded, ...changes } : changes, body);
}

function wording(draft: ThemeDraft): { title: string; description: string; prose: string; written: string } {
  const [title, description] = [oneLine(draft.title), oneLine(draft.description)];
  const facts = draft.facts.map(([label, text]) => `- **${label}:** ${inlineText(text)}`);
  const prose = [`# ${inlineText(title)}`, escapeBlocks(inlineText(description)), facts.join('\n')]
    .filter(Boolean)
    .join('\n\n');
  return { title, description, prose, written: shortHash(title, description, prose) };
}

function sourceLine(project: Project, brain: Brain, draft: ThemeDraft, review: Account): string {
  const path = sourcePath(project, storeOf(project, brain), review.episodeId);
  return `- ${inlineCode(path)} — ${day(review.endedAt)}: ${inlineText(clip(draft.note, 200))}`;
}

function freeSlug(wanted: string, themes: readonly Theme[]): string {
  let free = wanted;
  for (let copy = 2; themes.some((theme) => theme.slug === free); copy += 1) free = `${wanted}-${copy}`;
  return free;
}
