import {
  appendToSection,
  clip,
  countLines,
  findSection,
  inlineCode,
  inlineText,
  joinSections,
  slug,
  splitSections,
  unique,
} from '../../base';
import { moduleOf, type Module } from '../../learn';
import type { DesignChoice } from '../../reflect';
import { withdrawFrom, withoutLines, type Store } from '../../store';

const CROSS_CUTTING = 'cartographer/decisions.md';
/** Decisions that no longer fit where agents read them. */
const OVERFLOW = 'cartographer/decisions-archive.md';
const CAPS = { crossCutting: 200, module: 100, keyEntries: 5, keyLines: 15 };
const KEY_DECISIONS = /^key decisions$/i;
const DECISIONS = /^decisions$/i;
const OWN_ENTRY = /^- \*\*.*\*\* \(\d{4}-\d\d-\d\d[,)].* Evidence: /;

/**
 * Files a design choice with the one module that it touches, or else among the cross-cutting ones, as it does when the
 * module's page is full. One that is already filed is left alone.
 */
export function fileDesignChoice(store: Store, modules: readonly Module[], choice: DesignChoice, date: string): void {
  const title = titleOf(choice);

  if (pagesOf(store).some((name) => store.readText(name)?.includes(title))) return;

  const names = unique(choice.paths.map((path) => moduleOf(modules, path))).filter((name) => name !== '.');
  const entry = (scope: string): string => `${title} (${date}${scope}, medium): ${groundsOf(choice)}`;
  const [only] = names.length === 1 ? names : [];
  if (only) {
    const mapped = modules.find(({ name }) => name === only);
    const page = mapped?.file ?? `cartographer/modules/${slug(only)}.md`;
    const usable = mapped ?? (slug(only) && !store.exists(page));
    const text = store.readText(page) ?? `# ${inlineText(only)}\n\n**Path:** ${inlineCode(`${only}/`)}\n`;
    const added = withEntry(text, KEY_DECISIONS, 'Key Decisions', entry(''), date);
    const lines = findSection(splitSections(added), KEY_DECISIONS)?.lines.filter((line) => line.trim() !== '') ?? [];
    const fits =
      lines.filter((line) => line.startsWith('- ')).length <= CAPS.keyEntries && lines.length <= CAPS.keyLines;
    if (usable && fits && countLines(added) <= CAPS.module) return save(store, page, text, added);
  }
  const scope = names.length > 0 ? `, modules: ${inlineText(clip(names.join(', '), 120))}` : '';
  const text = store.readText(CROSS_CUTTING) ?? '# Cross-Cutting Decisions\n';
  const lines = withEntry(text, DECISIONS, 'Decisions', entry(scope), date).split('\n');
  const oldest = lines
    .filter((line) => OWN_ENTRY.test(line))
    .slice(0, Math.max(0, lines.length - 1 - CAPS.crossCutting));
  if (oldest.length > 0)
    store.writeText(
      OVERFLOW,
      appendToSection(store.readText(OVERFLOW) ?? '# Older Decisions\n', DECISIONS, 'Decisions', oldest),
    );
  save(store, CROSS_CUTTING, text, lines.filter((line) => !oldest.includes(line)).join('\n'));
}

/** Takes a design choice's entry out of whichever page holds it, unless a person wrote or reworded it. */
export function removeDesignChoice(store: Store, choice: DesignChoice): void {
  const isEntry = (line: string): boolean => line.startsWith(titleOf(choice)) && line.endsWith(groundsOf(choice));
  for (const name of pagesOf(store)) withdrawFrom(store, name, (text) => withoutLines(text, isEntry) ?? undefined);
}

function groundsOf({ reason, alternative, evidence }: DesignChoice): string {
  return `${inlineText(reason).replace(/\.$/, '')}. Alternatives: ${inlineText(alternative)} (rejected). Evidence: ${inlineText(evidence)}.`;
}

function pagesOf(store: Store): string[] {
  return [CROSS_CUTTING, OVERFLOW, ...store.list('cartographer/modules', '.md')];
}

function titleOf({ choice }: DesignChoice): string {
  return `- **${inlineText(choice)}**`;
}

/** Adds the entry, and keeps "Last Updated" current and at the end. */
function withEntry(text: string, heading: RegExp, title: string, entry: string, date: string): string {
  const sections = splitSections(appendToSection(text, heading, title, [entry]));
  const updated = findSection(sections, /^last updated$/i);
  const lines = updated?.lines.map((line) => (/^\d{4}-\d\d-\d\d\s*$/.test(line) && line < date ? date : line));
  const rest = joinSections(sections.filter((section) => section !== updated));
  return `${rest}\n${(lines ?? ['## Last Updated', '', date]).join('\n').trimEnd()}\n`;
}

function save(store: Store, name: string, before: string, after: string): void {
  store.writeText(name, before.includes('\r\n') ? after.replaceAll('\n', '\r\n') : after);
}
