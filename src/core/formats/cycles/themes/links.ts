import {
  appendToSection,
  clip,
  editHeaded,
  findSection,
  inlineText,
  joinSections,
  linesOutsideCode,
  splitSections,
  unique,
} from '../../../base';
import { capitalise } from '../../../guidance';
import type { Theme } from '../../../reflect';
import { removeFile, withoutLines } from '../../../store';
import { INDEX_FILES, parseTheme, wikiOf, type Brains } from './read';

const SEE_ALSO = /^(?:see also|related)$/i;
const LEAST_SHARED_KEYWORDS = 2;
/** A theme makes this many links itself, and takes others' until it has {@link MAX_LINKS}. */
const OWN_LINKS = 3;
const MAX_LINKS = 8;

/** Lists a theme in its category's index, under `### Auto-linked`, unless it is there. */
export function indexTheme(brains: Brains, theme: Theme): void {
  const store = brains[theme.brain];
  const name = indexName(theme);
  const title = capitalise(INDEX_FILES[theme.category].replace('.md', ''));
  const index =
    store.readText(name) ??
    `# ${title}\n\n> Category index. It lists each theme of category \`${theme.category}\` once.\n\n## Theme pages\n`;
  if (indexedSlugs(index).includes(theme.slug)) return;
  const entry = `- [\`${theme.slug}\`](./themes/${theme.slug}.md) — ${inlineText(clip(theme.title, 200))}`;
  const sections = splitSections(index);
  for (const section of sections) {
    const groups = splitSections(section.lines.join('\n'), 3);
    const auto = findSection(groups, /^auto-linked/i);
    if (!auto) continue;
    auto.lines = [auto.lines.join('\n').trimEnd(), entry, ''];
    section.lines = groups.flatMap(({ lines }) => lines);
    return store.writeText(name, joinSections(sections));
  }
  const listed = indexedSlugs(index).length > 0;
  store.writeText(
    name,
    appendToSection(index, /^theme pages$/i, 'Theme pages', [...(listed ? [''] : []), '### Auto-linked', '', entry]),
  );
}

/**
 * Links a theme both ways with those that share most of its keywords, and completes any link that a kill left one-way.
 * Links stay within one brain, since other projects could not follow one from a shared theme into this project's.
 */
export function linkTheme(brains: Brains, theme: Theme, themes: readonly Theme[]): void {
  const shared = (other: Theme): string[] => theme.keywords.filter((keyword) => other.keywords.includes(keyword));
  const peers = themes.filter((other) => other.brain === theme.brain && other.slug !== theme.slug);
  const linked = peers.filter((other) => theme.related.includes(other.slug) || other.related.includes(theme.slug));
  const nearest = peers
    .filter(
      (other) =>
        !linked.includes(other) && other.related.length < MAX_LINKS && shared(other).length >= LEAST_SHARED_KEYWORDS,
    )
    .sort((left, right) => shared(right).length - shared(left).length)
    .slice(0, Math.max(0, OWN_LINKS - linked.length));
  for (const other of [...linked, ...nearest]) {
    const why = shared(other).length > 0 ? `also about ${inlineText(shared(other).slice(0, 4).join(', '))}` : 'related';
    addLink(brains, theme, other.slug, why);
    addLink(brains, other, theme.slug, why);
  }
}

/** Deletes a theme with its index entry and the links to it. */
export function removeTheme(brains: Brains, theme: Theme, themes: readonly Theme[]): void {
  const store = brains[theme.brain];
  for (const other of themes.filter((each) => each.related.includes(theme.slug))) {
    editTheme(brains, other, ({ related, body }) => {
      const sections = splitSections(withoutLines(body, (line) => line.startsWith(`- [[${theme.slug}]]`)) ?? '');
      const kept = sections.filter(
        (section) => !SEE_ALSO.test(section.heading ?? '') || section.lines.slice(1).join('').trim(),
      );
      return { header: { related_themes: related.filter((slug) => slug !== theme.slug) }, body: joinSections(kept) };
    });
  }
  const index = store.readText(indexName(theme));
  if (index)
    store.writeIfChanged(indexName(theme), withoutLines(index, (line) => indexedSlugs(line)[0] === theme.slug) ?? '');
  removeFile(store, theme.name);
}

/** Changes a theme as it now is on disk. `change` gives nothing to leave it alone. */
export function editTheme(
  brains: Brains,
  { brain, name, file }: Theme,
  change: (current: Theme) => { header: Record<string, unknown>; body: string } | undefined,
): void {
  const store = brains[brain];
  const text = store.readText(name);
  const changed = text === undefined ? undefined : change(parseTheme(text, { brain, name, file }));
  if (text && changed) store.writeText(name, editHeaded(text, file, changed.header, changed.body));
}

function addLink(brains: Brains, theme: Theme, slug: string, why: string): void {
  editTheme(brains, theme, ({ related, body }) => {
    const mentioned = body.includes(`[[${slug}]]`);
    if (related.includes(slug) && mentioned) return undefined;
    return {
      header: { related_themes: unique([...related, slug]) },
      body: mentioned ? body : appendToSection(body, SEE_ALSO, 'See also', [`- [[${slug}]] — ${why}`]),
    };
  });
}

export function indexName(theme: Theme): string {
  return `${wikiOf(theme)}/${INDEX_FILES[theme.category]}`;
}

/** The entry in an index's Format section is fenced, and is only an example. */
export function indexedSlugs(index: string): string[] {
  return linesOutsideCode(index).flatMap(
    (line) => /^\s*[-*] \[[^\]]*\]\((?:\.\/)?themes\/([^)]+)\.md\)/.exec(line)?.[1] ?? [],
  );
}
