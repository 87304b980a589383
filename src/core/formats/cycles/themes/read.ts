import { posix } from 'node:path';
import * as z from 'zod';
import {
  Text,
  TextList,
  isSamePath,
  listFolder,
  oneLine,
  parseHeaded,
  problemOf,
  slug,
  type Problem,
} from '../../../base';
import { BRAINS, CATEGORIES, type Brain, type Category, type Theme } from '../../../reflect';
import type { Store } from '../../../store';

const Header = z.object({
  title: Text,
  description: Text,
  category: z.enum(CATEGORIES),
  keywords: TextList,
  related_themes: TextList,
  created_at: Text,
  updated_at: Text,
  recurrence: Text.optional(),
  lesson: Text.optional(),
  episodes: TextList,
  written: Text.optional(),
});

export const INDEX_FILES: Record<Category, string> = {
  pattern: 'patterns.md',
  antipattern: 'antipatterns.md',
  operation: 'operations.md',
  decision: 'decisions.md',
  reference: 'reference.md',
};

export const SHARED_WIKIS = ['brain/cycles', 'brain/forge-dev'];

/** Where each brain keeps its themes: the project's store, and Forge's home. */
export type Brains = Record<Brain, Store>;

/** The project's themes and then the shared ones. */
export function loadThemes(brains: Brains): { themes: Theme[]; problems: Problem[] } {
  const problems: Problem[] = [];
  const attempt = (file: string, read: () => Theme[]): Theme[] => {
    try {
      return read();
    } catch (error) {
      problems.push(problemOf(file, error));
      return [];
    }
  };
  const themes = distinctBrains(brains).flatMap((brain) => {
    const store = brains[brain];
    const read = (name: string): Theme[] => [
      parseTheme(store.readText(name) ?? '', { brain, name, file: store.path(name) }),
    ];
    return attempt(store.path('brain'), () =>
      (brain === 'shared' ? SHARED_WIKIS : [...projectWikis(store), 'brain', ...SHARED_WIKIS])
        .flatMap((wiki) => store.list(`${wiki}/themes`, '.md'))
        .filter((name) => posix.basename(name) !== 'README.md')
        .flatMap((name) => attempt(store.path(name), () => read(name))),
    );
  });
  return { themes, problems };
}

/** The name of the page that describes the project. */
export function profileName(store: Store): string | undefined {
  return [...projectWikis(store), 'brain'].map((wiki) => `${wiki}/profile.md`).find((name) => store.exists(name));
}

/** Throws `MalformedFile`. */
export function parseTheme(text: string, place: Pick<Theme, 'brain' | 'name' | 'file'>): Theme {
  const { header, body, bodyLine } = parseHeaded(text, Header, place.file);
  return {
    ...place,
    slug: posix.basename(place.name, '.md'),
    title: oneLine(header.title),
    description: oneLine(header.description),
    category: header.category,
    keywords: header.keywords.map((keyword) => keyword.toLowerCase()),
    related: header.related_themes,
    createdAt: header.created_at,
    updatedAt: header.updated_at,
    recurrence: header.recurrence,
    lessonId: header.lesson,
    episodeIds: header.episodes,
    written: header.written,
    text,
    body,
    bodyLine,
  };
}

/** The folder that holds a new theme's `themes/` and its index. Only shared themes are routed by category. */
export function wikiFor(project: { name: string }, brain: Brain, category: Category): string {
  return brain === 'project' ? `brain/projects/${slug(project.name) || 'project'}` : sharedWiki(category);
}

export function sharedWiki(category: Category): string {
  return category === 'decision' || category === 'reference' ? 'brain/forge-dev' : 'brain/cycles';
}

export function wikiOf(theme: Pick<Theme, 'name'>): string {
  return posix.dirname(posix.dirname(theme.name));
}

/** There are several when the project was renamed or a brain was imported. */
function projectWikis(store: Store): string[] {
  return listFolder(store.path('brain/projects'))
    .filter((entry) => entry.isDirectory())
    .map((entry) => `brain/projects/${entry.name}`);
}

/** The two are one when the project's store is Forge's home. */
export function distinctBrains({ project, shared }: Brains): Brain[] {
  return BRAINS.slice(0, isSamePath(shared.root, project.root) ? 1 : 2);
}
