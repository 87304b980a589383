import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import {
  countLines,
  findSection,
  firstLine,
  lineOfKey,
  nodesIn,
  outlineOf,
  remember,
  sharedCount,
  splitSections,
  type CheckProblem,
} from '../../../base';
import { KEYWORDS, areDuplicates, type Theme } from '../../../reflect';
import { indexedSlugs } from './links';
import { INDEX_FILES, SHARED_WIKIS, loadThemes, sharedWiki, wikiOf, type Brains } from './read';

const SOFT_CAP = 60;
const HARD_CAP = 100;

interface Surroundings {
  /** The folders from which the path of a source may start. */
  bases: string[];
  themes: Theme[];
  /** The slugs that an index beside the theme lists, once for each entry. Undefined when the file is missing. */
  listed(indexFile: string): string[] | undefined;
}

/** `at` is a line of the file, or a key of its header. */
type Fault = [level: CheckProblem['level'], code: string, at: number | string, message: string];

/** A link to a path, or to a theme by its `[[slug]]`. Its line is zero-based. */
interface Link {
  line: number;
  target: string;
  isSlug?: boolean;
}

/**
 * Audits the themes that the project can see, or `only` those in the given files. Errors are broken files and links;
 * warnings are advice.
 */
export function auditThemes(brains: Brains, root: string, only?: readonly string[]): CheckProblem[] {
  const { themes, problems } = loadThemes(brains);
  const indexes = new Map<string, string[] | undefined>();
  const audit = (theme: Theme): CheckProblem[] => {
    const store = brains[theme.brain];
    const listed = (indexFile: string): string[] | undefined => {
      const name = `${wikiOf(theme)}/${indexFile}`;
      const key = `${theme.brain} ${name}`;
      if (!indexes.has(key)) {
        const text = brains.project.tolerate(name, () => store.readText(name));
        indexes.set(key, text === undefined ? undefined : indexedSlugs(text));
      }
      return indexes.get(key);
    };
    const surroundings = { bases: [store.root, dirname(theme.file), root], themes, listed };
    return [checkHeader, checkLinks, checkSources, checkIndex, checkRelations, checkNeighbours]
      .flatMap((check) => [...check(theme, surroundings)])
      .map(([level, code, at, message]) => {
        const line = typeof at === 'number' ? at : lineOfKey(theme.text, at);
        return { level, code: `theme-${code}`, file: theme.file, line, message };
      });
  };
  const isWanted = ({ file }: { file: string }): boolean => only?.includes(file) ?? true;
  return [
    ...problems.filter(isWanted).map((each): CheckProblem => ({ level: 'error', code: 'theme-front-matter', ...each })),
    ...themes.filter(isWanted).flatMap(audit),
  ];
}

function* checkHeader(theme: Theme): Iterable<Fault> {
  for (const [key, value] of [
    ['created_at', theme.createdAt],
    ['updated_at', theme.updatedAt],
  ] as const) {
    if (Number.isNaN(Date.parse(value))) yield ['error', 'front-matter', key, `"${key}" is not a date`];
  }
  // A bare date stands for its whole day.
  const updated = theme.updatedAt.length === 10 ? `${theme.updatedAt}T23:59:59.999Z` : theme.updatedAt;
  if (Date.parse(theme.createdAt) > Date.parse(updated)) {
    yield ['error', 'front-matter', 'created_at', '"created_at" is later than "updated_at"'];
  }
  const { length } = theme.keywords;
  if (length < KEYWORDS.least || length > KEYWORDS.most) {
    const message = `it needs ${KEYWORDS.least} to ${KEYWORDS.most} keywords, and has ${length}`;
    yield ['warning', 'keywords', 'keywords', message];
  }
  const home = sharedWiki(theme.category);
  if (SHARED_WIKIS.includes(wikiOf(theme)) && wikiOf(theme) !== home) {
    const message = `a shared theme of category "${theme.category}" belongs in ${home}/themes`;
    yield ['error', 'category-scope', 'category', message];
  }
  const lines = countLines(theme.body.trim());
  const cap = lines > HARD_CAP ? HARD_CAP : SOFT_CAP;
  if (lines > cap) {
    const message = `its body has ${lines} lines, over the cap of ${cap}`;
    yield [cap === HARD_CAP ? 'error' : 'warning', 'length', theme.bodyLine + cap, message];
  }
}

function* checkLinks(theme: Theme, { themes }: Surroundings): Iterable<Fault> {
  for (const { line, target, isSlug } of linksIn(theme.body)) {
    const found = isSlug
      ? themes.some(({ slug }) => slug === target)
      : existsSync(resolve(dirname(theme.file), target));
    const message = isSlug ? `[[${target}]] names no theme` : `the link to ${target} does not resolve`;
    if (!found) yield ['error', 'broken-link', theme.bodyLine + line, message];
  }
}

function* checkSources(theme: Theme, { bases }: Surroundings): Iterable<Fault> {
  const section = findSection(splitSections(theme.body), /^sources$/i);
  const first = theme.bodyLine + (section?.start ?? 0);
  const links = linksIn(theme.body).filter(({ isSlug }) => !isSlug);
  const sources = (section?.lines ?? []).flatMap((line, index) => {
    const quoted = /^\s*[-*] `([^`]+)`/.exec(line)?.[1];
    const path = quoted ?? links.find((link) => theme.bodyLine + link.line === first + index)?.target;
    return path
      ? { path, quoted, line: first + index, found: bases.some((base) => existsSync(resolve(base, path))) }
      : [];
  });
  if (!sources.some(({ found }) => found)) {
    yield ['warning', 'sources', first, 'it needs a "## Sources" section with a path that resolves'];
  } else if (SHARED_WIKIS.includes(wikiOf(theme))) {
    for (const { path, quoted, line, found } of sources) {
      if (quoted && !found) yield ['warning', 'stale-source', line, `the source ${path} is gone`];
    }
  }
}

function* checkIndex(theme: Theme, { listed }: Surroundings): Iterable<Fault> {
  const indexFile = INDEX_FILES[theme.category];
  const index = join(dirname(dirname(theme.file)), indexFile);
  const entries = listed(indexFile)?.filter((slug) => slug === theme.slug).length;
  if (entries === 1) return;
  if (entries === undefined) yield ['warning', 'index', 'category', `its index, ${index}, is missing`];
  else if (Object.values(INDEX_FILES).some((other) => listed(other)?.includes(theme.slug))) {
    yield ['warning', 'index', 'category', `${index} must list it once, and lists it ${entries} times`];
  } else yield ['warning', 'orphan', 'category', `no index links to it; add it to ${index}`];
}

function* checkRelations(theme: Theme, { themes }: Surroundings): Iterable<Fault> {
  for (const slug of theme.related) {
    const others = themes.filter((other) => other.slug === slug);
    if (others.length === 0)
      yield ['warning', 'dangling-edge', 'related_themes', `the related theme ${slug} does not exist`];
    else if (!others.some((other) => other.related.includes(theme.slug))) {
      yield ['warning', 'one-way-link', 'related_themes', `${slug} does not name it in return`];
    } else if (!theme.body.includes(`[[${slug}`)) {
      yield ['warning', 'see-also', 'related_themes', `"## See also" lacks [[${slug}]]`];
    }
  }
}

/** Each pair is reported once, on the later of the two. */
function* checkNeighbours(theme: Theme, { themes }: Surroundings): Iterable<Fault> {
  for (const other of themes.slice(0, themes.indexOf(theme))) {
    if (areDuplicates(theme, other) && !(theme.recurrence && theme.recurrence === other.recurrence)) {
      const message = `it repeats ${other.slug}; merge them, or give both the same "recurrence"`;
      yield ['warning', 'duplicate', 'title', message];
    }
    const opposed = [theme.category, other.category].sort().join() === 'antipattern,pattern';
    if (opposed && sharedCount(new Set(theme.keywords), new Set(other.keywords)) >= 3) {
      const message = `it may contradict the ${other.category} ${other.slug}, which shares three or more keywords`;
      yield ['warning', 'contradiction', 'keywords', message];
    }
  }
}

/** In the order of their lines. The editor lints after every change, and parsing is slow, so results are kept. */
const linksIn = remember((body): Link[] => {
  const outline = outlineOf(body, 'inline');
  return nodesIn(outline.blocks).flatMap((node): Link | Link[] => {
    if (node.type === 'link' || node.type === 'image') {
      const target = node.url.replace(/#.*/, '').replaceAll('%20', ' ');
      return /^$|^[a-z][a-z+.-]+:/i.test(target) ? [] : { line: firstLine(node), target };
    }
    // An escaped bracket opens no link.
    const lines = node.type === 'text' ? outline.sourceOf(node).replace(/\\./g, '').split('\n') : [];
    return lines.flatMap((text, index) =>
      [...text.matchAll(/\[\[([^[\]|#]+)[^[\]]*\]\]/g)].map(([, target = '']) => ({
        line: firstLine(node) + index,
        target,
        isSlug: true,
      })),
    );
  });
});
