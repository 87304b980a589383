import { inlineText, parseFrontMatter } from '../../base';
import { addSection, applyEdit, locateSection, proseLines, setKey, splitLines, type LineEdit } from './lint/source';
import { capitalise } from './verbs';

export interface LevelEntry {
  level: number;
  /** One-based. */
  line: number;
  text: string;
}

export interface LevelUp {
  /** A few words for what is added. It heads the section, and a later addition under the same words joins it. */
  capability: string;
  /** Markdown. */
  addition: string;
  /** What prompted it. */
  origin: string;
  /** When people ask for the addition in words of its own. */
  entry?: Entry;
}

/** A new way into a skill. */
export interface Entry {
  /** Such as `the user says "yank it"`. */
  trigger: string;
  /** Replaces the description, if there is room in it. */
  description?: string;
  /** The addition varies the skill's usual steps, where otherwise it takes their place. */
  withUsualSteps: boolean;
}

const HISTORY = /level history/i;
const CLOSING_SECTIONS = /level history|return protocol/i;

export function readLevels(lines: readonly string[]): LevelEntry[] {
  const section = locateSection(lines, HISTORY);
  if (!section) return [];
  return proseLines(lines, section.line + 1).flatMap(({ line, text }) => {
    const level = /^\s*(?:[-*+|]|#+)?\s*\**Lv\.?\s*(\d+)/i.exec(text)?.[1];
    return level && line < section.end ? [{ level: Number(level), line, text: text.trim() }] : [];
  });
}

/** The highest level in a skill's history. One without a history is at level 1. */
export function levelOf(text: string): number {
  return readLevels(splitLines(text)).reduce((highest, { level }) => Math.max(highest, level), 1);
}

export function levelEntry(level: number, what: string, origin: string): string {
  const bare = (text: string): string => inlineText(text).replace(/\.$/, '');
  return `- **Lv.${level}** -- ${bare(what)}. (Origin: ${bare(origin)})`;
}

/** A row of a Context Guard, which lists when a skill applies. */
export function activeRow(trigger: string): string {
  return `| **${inlineText(capitalise(trigger))}** | ACTIVE |`;
}

/** The skill with one more capability and level. Apart from a new description, no existing line changes. */
export function levelUp(text: string, path: string, { capability, addition, origin, entry: way }: LevelUp): string {
  const extended = addGuidance(way ? withEntry(text, path, capability, way) : text, capability, addition);
  const lines = splitLines(extended);
  const entry = levelEntry(levelOf(text) + 1, capability, origin);
  const history = locateSection(lines, HISTORY);
  const base = readLevels(lines).length > 0 ? [] : ['', '- **Lv.1** -- Base: as first written.'];
  return applyEdit(
    extended,
    history
      ? { line: history.end, remove: 0, insert: [...base, entry] }
      : addSection(lines, ['## Level History', ...base, entry], /return protocol/i),
  );
}

/** Leads a request to its section from each place where the skill says when it applies and what to do first. */
function withEntry(text: string, path: string, capability: string, entry: Entry): string {
  const { data, bodyLine } = parseFrontMatter(text, path);
  const lines = splitLines(text);
  const section = `the section "${inlineText(capability)}"`;
  const route = entry.withUsualSteps
    ? `read ${section} first, and follow the usual steps as it varies them`
    : `follow ${section} alone, and none of the usual steps`;
  const signpost = `When ${inlineText(entry.trigger)}, ${route}.`;
  const [activation, guard] = [/^#+ Activation/i, /^#+ Context Guard/i].map((title) => locateSection(lines, title));
  const opening = proseLines(lines, bodyLine).find((each) => each.text.trim() !== '');
  const rows = guard
    ? proseLines(lines.slice(0, guard.end - 1), guard.line).filter((each) => /^\s*\|/.test(each.text))
    : [];
  const dormant = rows.find((row) => /dormant/i.test(row.text));
  const columns = (rows[0]?.text.match(/(?<!\\)\|/g)?.length ?? 3) - 1;
  const row = activeRow(entry.trigger) + ' |'.repeat(Math.max(0, columns - 2));
  const edits: LineEdit[] = [
    activation
      ? { line: activation.end, remove: 0, insert: ['', signpost] }
      : opening?.text.startsWith('# ')
        ? { line: opening.line + 1, remove: 0, insert: ['', signpost] }
        : { line: opening?.line ?? bodyLine, remove: 0, insert: [signpost, ''] },
    ...rows.slice(-1).map(({ line }) => ({ line: dormant?.line ?? line + 1, remove: 0, insert: [row] })),
    ...(entry.description && data ? [setKey({ lines, bodyLine }, 'description', entry.description)] : []),
  ];
  return edits.sort((left, right) => right.line - left.line).reduce(applyEdit, text);
}

/** Adds markdown under a heading, which is created above the closing sections when it is new. */
export function addGuidance(text: string, heading: string, addition: string): string {
  const lines = splitLines(text);
  const title = `## ${inlineText(heading)}`;
  const added = splitLines(addition.trim());
  const section = locateSection(lines, new RegExp(`^${title.replace(/[^\w ]/g, '\\$&')}\\s*$`, 'i'));
  if (!section) return applyEdit(text, addSection(lines, [title, '', ...added], CLOSING_SECTIONS));
  const continuesList = [lines[section.end - 2], added[0]].every((line) => line?.startsWith('- '));
  return applyEdit(text, { line: section.end, remove: 0, insert: continuesList ? added : ['', ...added] });
}

/**
 * Tidies `merged`, the result of merging a level-up into a skill that has had another since it was drafted.
 * A section that both created becomes one, and the new entries are numbered on from the `current` level.
 */
export function renumberLevels(current: string, merged: string): string {
  const old = readLevels(splitLines(current));
  if (old.length === 0) return merged;
  const joined = joinRepeatedSections(current, merged);
  const added = readLevels(splitLines(joined)).filter((entry) => !old.some(({ text }) => text === entry.text));
  const highest = levelOf(current);
  if (added.every(({ level }) => level > highest)) return joined;
  return added.reduce((text, { line }, index) => {
    const insert = [(splitLines(text)[line - 1] ?? '').replace(/(?<=Lv\.?\s*)\d+/i, String(highest + index + 1))];
    return applyEdit(text, { line, remove: 1, insert });
  }, joined);
}

/** Moves the text of a repeated section down into its twin, which keeps the history last and in order. */
function joinRepeatedSections(current: string, merged: string): string {
  const headingsOf = (text: string): { line: number; text: string }[] =>
    proseLines(splitLines(text)).filter((each) => each.text.startsWith('## '));
  const [known, headings, lines] = [headingsOf(current), headingsOf(merged), splitLines(merged)];
  for (const [index, first] of headings.entries()) {
    const twin = headings.find(({ line, text }) => line > first.line && text === first.text);
    if (!twin || known.filter(({ text }) => text === first.text).length !== 1) continue;
    const end = headings[index + 1]?.line ?? twin.line;
    const moved = splitLines(
      lines
        .slice(first.line, end - 1)
        .join('\n')
        .trimEnd(),
    );
    const listGoesOn = [moved.at(-1), lines[twin.line + 1]].every((line) => line?.startsWith('- '));
    const repeated = lines[twin.line + 1] === moved[1] ? 2 : Number(listGoesOn);
    const filled = applyEdit(merged, { line: twin.line + 1, remove: repeated, insert: moved });
    return joinRepeatedSections(current, applyEdit(filled, { line: first.line, remove: end - first.line, insert: [] }));
  }
  return merged;
}

/** The levels whose entries an edit removed or reworded. */
export function lostLevels(before: string, after: string): number[] {
  const kept = new Set(readLevels(splitLines(after)).map((entry) => entry.text));
  return readLevels(splitLines(before)).flatMap((entry) => (kept.has(entry.text) ? [] : [entry.level]));
}
