import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import {
  countLines,
  fencedLines,
  findSection,
  jaccard,
  sharedCount,
  splitSections,
  type CheckProblem,
} from '../../base';
import type { Project } from '../../store';
import { lineOfKey } from '../header';
import { INDEX_FILES, SHARED_WIKIS, loadThemes, storeOf, wikiFor, wikiOf, type Theme } from '../themes';

const SOFT_CAP = 60;
const HARD_CAP = 100;
export const KEYWORDS = { least: 5, most: 10 };

interface Context {
  project: Project;
  themes: Theme[];
  /** The slugs that an index file lists, once for each entry. Undefined when the file is missing. */
  listed(theme: Theme, indexFile: string): string[] | undefined;
}

/** `at` is a line of the file, or a key of its header. */
type Fault = [level: CheckProblem['level'], code: string, at: number | string, message: string];

/** Audits every theme that the project can see. Errors are broken files and links; warnings are advice. */
export function lintThemes(project: Project): CheckProblem[] {
  const { themes, problems } = loadThemes(project);
  const indexes = new Map<string, string[] | undefined>();
  const listed: Context['listed'] = (theme, indexFile) => {
    const name = `${wikiOf(theme)}/${indexFile}`;
    const key = `${theme.brain} ${name}`;
    if (!indexes.has(key)) {
      const text = project.store.tolerate(name, () => storeOf(project, theme.brain).readText(name));
      indexes.set(key, text === undefined ? undefined : indexedSlugs(text));
    }
    return indexes.get(key);
  };
  return [
    ...problems.map((problem): CheckProblem => ({ level: 'error', code: 'theme-front-matter', ...problem })),
    ...themes.flatMap((theme) =>
      [checkHeader, checkLinks, checkSources, checkIndex, checkRelations, checkNeighbours]
        .flatMap((check) => [...check(theme, { project, themes, listed })])
        .map(([level, code, at, message]) => {
          const line =
            typeof at === 'number' ? at : lineOfKey(storeOf(project, theme.brain).readText(theme.name) ?? '', at);
          return { level, code: `theme-${code}`, file: theme.file, line, message };
        }),
    ),
  ];
}

/** The entry in an index's Format section is fenced, and is only an example. */
export function indexedSlugs(index: string): string[] {
  const lines = index.split(/\r\n?|\n/);
  const fenced = fencedLines(lines);
  return lines.flatMap(
    (line, at) => (!fenced.has(at) && /^\s*[-*] \[[^\]]*\]\((?:\.\/)?themes\/([^)]+)\.md\)/.exec(line)?.[1]) || [],
  );
}

/** Whether two themes say the same thing, by their titles or their keywords. */
export function areDuplicates(
  left: Pick<Theme, 'title' | 'keywords'>,
  right: Pick<Theme, 'title' | 'keywords'>,
): boolean {
  const normalised = (title: string): string =>
    title
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, ' ')
      .trim();
  if (normalised(left.title) === normalised(right.title)) return true;
  return (
    Math.min(left.keywords.length, right.keywords.length) >= 3 &&
    jaccard(new Set(left.keywords), new Set(right.keywords)) >= 0.8
  );
}

function* checkHeader(theme: Theme, { project }: Context): Iterable<Fault> {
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
    yield [
      'warning',
      'keywords',
      'keywords',
      `it needs ${KEYWORDS.least} to ${KEYWORDS.most} keywords, and has ${length}`,
    ];
  }
  const home = wikiFor(project, 'shared', theme.category);
  if (SHARED_WIKIS.includes(wikiOf(theme)) && wikiOf(theme) !== home) {
    yield [
      'error',
      'category-scope',
      'category',
      `a shared theme of category "${theme.category}" belongs in ${home}/themes`,
    ];
  }
  const lines = countLines(theme.body.trim());
  const cap = lines > HARD_CAP ? HARD_CAP : SOFT_CAP;
  if (lines > cap) {
    yield [
      cap === HARD_CAP ? 'error' : 'warning',
      'length',
      theme.bodyLine + cap,
      `its body has ${lines} lines, over the cap of ${cap}`,
    ];
  }
}

function* checkLinks(theme: Theme, { themes }: Context): Iterable<Fault> {
  const lines = theme.body.split('\n');
  const fenced = fencedLines(lines);
  for (const [index, line] of lines.entries()) {
    if (fenced.has(index)) continue;
    const prose = withoutCode(line);
    for (const target of linkTargets(prose)) {
      if (!existsSync(resolve(dirname(theme.file), target))) {
        yield ['error', 'broken-link', theme.bodyLine + index, `the link to ${target} does not resolve`];
      }
    }
    for (const [, slug] of prose.matchAll(/\[\[([^[\]|#]+)[^[\]]*\]\]/g)) {
      if (!themes.some((other) => other.slug === slug))
        yield ['error', 'broken-link', theme.bodyLine + index, `[[${slug}]] names no theme`];
    }
  }
}

function* checkSources(theme: Theme, { project }: Context): Iterable<Fault> {
  const section = findSection(splitSections(theme.body), /^sources$/i);
  const first = theme.bodyLine + (section?.start ?? 0);
  const bases = [storeOf(project, theme.brain).root, dirname(theme.file), project.root];
  const sources = (section?.lines ?? []).flatMap((line, index) => {
    const quoted = /^\s*[-*] `([^`]+)`/.exec(line)?.[1];
    const path = quoted ?? linkTargets(withoutCode(line))[0];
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

function* checkIndex(theme: Theme, { listed }: Context): Iterable<Fault> {
  const indexFile = INDEX_FILES[theme.category];
  const index = join(dirname(dirname(theme.file)), indexFile);
  const entries = listed(theme, indexFile)?.filter((slug) => slug === theme.slug).length;
  if (entries === 1) return;
  if (entries === undefined) yield ['warning', 'index', 'category', `its index, ${index}, is missing`];
  else if (Object.values(INDEX_FILES).some((other) => listed(theme, other)?.includes(theme.slug))) {
    yield ['warning', 'index', 'category', `${index} must list it once, and lists it ${entries} times`];
  } else yield ['warning', 'orphan', 'category', `no index links to it; add it to ${index}`];
}

function* checkRelations(theme: Theme, { themes }: Context): Iterable<Fault> {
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
function* checkNeighbours(theme: Theme, { themes }: Context): Iterable<Fault> {
  for (const other of themes.slice(0, themes.indexOf(theme))) {
    if (areDuplicates(theme, other) && !(theme.recurrence && theme.recurrence === other.recurrence)) {
      yield [
        'warning',
        'duplicate',
        'title',
        `it repeats ${other.slug}; merge them, or give both the same "recurrence"`,
      ];
    }
    const opposed = [theme.category, other.category].sort().join() === 'antipattern,pattern';
    if (opposed && sharedCount(new Set(theme.keywords), new Set(other.keywords)) >= 3) {
      yield [
        'warning',
        'contradiction',
        'keywords',
        `it may contradict the ${other.category} ${other.slug}, which shares three or more keywords`,
      ];
    }
  }
}

/** Drops escaped characters and code spans, in which brackets are not links. */
function withoutCode(line: string): string {
  return line.replace(/\\.|(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g, '');
}

function linkTargets(prose: string): string[] {
  return [...prose.matchAll(/\[[^[\]]*\]\(([^)\s#]+)[^)]*\)/g)]
    .map(([, target = '']) => target.replaceAll('%20', ' '))
    .filter((target) => !/^[a-z][a-z+.-]+:/i.test(target));
}
