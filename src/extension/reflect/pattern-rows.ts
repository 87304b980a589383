import {
  count,
  patternsAndThemes,
  plainText,
  type Category,
  type Patterns,
  type Project,
  type Theme,
} from '../../core/app';
import type { Row } from '../shell/row';

const THEME_ICONS: Record<Category, string> = {
  pattern: 'thumbsup',
  antipattern: 'thumbsdown',
  operation: 'checklist',
  decision: 'law',
  reference: 'book',
};

/** The groups that reflections add to the Patterns tree. A group with nothing in it is left out. */
export function reflectionPatternRows(project: Project): Row[] {
  const { patterns, themes } = patternsAndThemes({ project });
  return [
    group('retrospectives', 'From retrospectives', patternRows(patterns), count(patterns.total, 'retrospective')),
    group('themes', 'Themes', themes.map(themeRow), String(themes.length)),
  ].filter((row) => row.children?.length);
}

function group(id: string, label: string, children: Row[], description: string): Row {
  return { id: `reflect:${id}`, label, description, children, expanded: true };
}

function patternRows({ total, warnings, positive, skillWorthy }: Patterns): Row[] {
  return [
    ...warnings.map((each) => ({
      label: each.title,
      description: `${each.count}/${each.total ?? total}`,
      detail: each.action,
      icon: 'warning',
    })),
    ...positive.map((each) => ({
      label: each.text,
      description: `${each.count}/${total}`,
      detail: 'Worked well',
      icon: 'pass',
    })),
    ...skillWorthy.map((each) => ({
      label: each.name,
      description: `${each.count}/${total} · ${each.status === 'none' ? 'skill-worthy' : each.status}`,
      detail: each.description,
      icon: 'lightbulb',
    })),
  ].map(({ detail, ...row }, index) => ({
    ...row,
    id: `reflect:pattern:${index}`,
    tooltip: `${plainText(row.label)}\n${plainText(detail)}`,
    command: 'forge.openPatterns',
  }));
}

function themeRow(theme: Theme): Row {
  return {
    id: `reflect:theme:${theme.file}`,
    label: theme.title,
    description: theme.brain === 'shared' ? `${theme.category} · every project` : theme.category,
    tooltip: `${plainText(theme.title)}\n${plainText(theme.description)}`,
    icon: THEME_ICONS[theme.category],
    subject: theme.file,
    command: 'forge.openTheme',
  };
}
