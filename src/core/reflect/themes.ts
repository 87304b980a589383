import { posix } from 'node:path';
import * as z from 'zod';
import { listFolder, oneLine, problemOf, slug, type Problem } from '../base';
import type { Project, Store } from '../store';
import { Text, TextList, parseHeaded } from './header';
import { CATEGORIES, type Brain, type Category } from './vocabulary';

/** One durable finding. The title and description are plain text in which only code spans are markdown. */
export interface Theme {
  /** The file's name without `.md`. */
  slug: string;
  brain: Brain;
  /** Its name in its brain's store: `project.store`, or `project.home` when it is shared. */
  name: string;
  /** The absolute path. */
  file: string;
  title: string;
  description: string;
  category: Category;
  keywords: string[];
  related: string[];
  createdAt: string;
  updatedAt: string;
  /** Names a series of deliberate repeats. */
  recurrence?: string;
  /** The lesson that it was written from. It deserves no advice once that lesson is closed. */
  lessonId?: string;
  /** The episodes whose reflections wrote or extended it. */
  episodeIds: string[];
  /** A hash of the prose as Forge wrote it, which tells whether a person has changed it since. */
  written?: string;
  body: string;
  bodyLine: number;
}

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

/** The project's themes and then the shared ones. Those that cannot be read are added to the store's problems. */
export function readThemes(project: Project): Theme[] {
  const { themes, problems } = loadThemes(project);
  problems.forEach((problem) => project.store.report(problem));
  return themes;
}

export function loadThemes(project: Project): { themes: Theme[]; problems: Problem[] } {
  const themes: Theme[] = [];
  const problems: Problem[] = [];
  const attempt = (file: string, read: () => void): void => {
    try {
      read();
    } catch (error) {
      problems.push(problemOf(file, error));
    }
  };
  for (const brain of project.home.root === project.store.root
    ? (['project'] as const)
    : (['project', 'shared'] as const)) {
    const store = storeOf(project, brain);
    attempt(store.path('brain'), () => {
      const wikis = brain === 'shared' ? SHARED_WIKIS : [...projectWikis(store), 'brain', ...SHARED_WIKIS];
      for (const name of wikis.flatMap((wiki) => store.list(`${wiki}/themes`, '.md'))) {
        if (posix.basename(name) === 'README.md') continue;
        attempt(store.path(name), () =>
          themes.push(parseTheme(store.readText(name) ?? '', { brain, name, file: store.path(name) })),
        );
      }
    });
  }
  return { themes, problems };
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
    body,
    bodyLine,
  };
}

export function storeOf(project: Project, brain: Brain): Store {
  return brain === 'shared' ? project.home : project.store;
}

/** The folder that holds a new theme's `themes/` and its index. Only shared themes are routed by category. */
export function wikiFor(project: Project, brain: Brain, category: Category): string {
  if (brain === 'project') return `brain/projects/${slug(project.name) || 'project'}`;
  return category === 'decision' || category === 'reference' ? 'brain/forge-dev' : 'brain/cycles';
}

export function wikiOf(theme: Pick<Theme, 'name'>): string {
  return posix.dirname(posix.dirname(theme.name));
}

/** There are several when the project was renamed or a brain was imported. */
export function projectWikis(store: Store): string[] {
  return listFolder(store.path('brain/projects'))
    .filter((entry) => entry.isDirectory())
    .map((entry) => `brain/projects/${entry.name}`);
}
