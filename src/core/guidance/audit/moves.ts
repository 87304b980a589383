// Sections that need not be loaded into every conversation. A move keeps every word, and leaves a pointer behind.
import { posix } from 'node:path';
import {
  agentName,
  count,
  estimateTokens,
  firstLine,
  inlineCode,
  lastLine,
  oneLine,
  outlineOf,
  plainText,
  renderFrontMatter,
  sharedCount,
  slug,
  tally,
  terms,
  unique,
} from '../../base';
import { listOf } from '../../calls';
import type { Listing } from '../files/listing';
import { joinLike, linesOf } from '../files/text';
import { heaviestLoad } from '../instructions/cost';
import { importsOf, type InstructionFiles } from '../instructions/files';
import type { Guidance } from '../instructions/guidance';
import { homeFor } from '../instructions/scoped';
import type { Survey, Surveyed } from '../instructions/survey';
import { validName } from '../skills/lint/header';
import { possibleMentionsIn } from '../stale/mentions';
import { clean } from '../stale/paths';
import { findingAt, spotAt, type AuditFinding } from './finding';

export interface Budgeting {
  instructions: InstructionFiles;
  guidance: readonly Guidance[];
  skillFolder: string;
  budget: number;
}

interface Section {
  file: Surveyed;
  title: string;
  depth: number;
  /** Zero-based: the heading's line, its body's first, and the line after its last. */
  line: number;
  from: number;
  end: number;
  body: string;
  /** The items of its longest numbered list, or its numbered subheadings. */
  steps: number;
}

interface Destination {
  path: string;
  opening?: string;
  pointer: string;
  /** Such as "concerns only `web/`". */
  reason: string;
  /** What it adds to every conversation, beside the pointer. */
  standing?: string;
}

/** A shorter section saves too little to be worth a pointer and a review. */
const SMALLEST_MOVE = 250;
const FEWEST_STEPS = 5;
const [FEWEST_PATHS, SHARE_OF_PATHS] = [3, 0.9];
/** A folder with more of the project's files than this is the project. */
const LARGEST_FOLDER = 0.4;
const MOST_MOVES = 3;
/** What every task needs, whatever paths or steps it has. */
const GENERAL =
  /\b(?:overview|structure|layout|director(?:y|ies)|architecture|important|critical|mandatory|required|always|never|rules?|principles?|conventions?|guidelines|standards|style|commands|checklist|workflow|every|before|after|lessons|general|security|notes?|not|outside|except|other|from|everything)\b|n['’]t\b/i;
const JOB =
  /^(?:how to |when )?(?:add|creat|writ|releas|publish|deploy|migrat|updat|upgrad|sett?|debug|implement|generat|regenerat|cut|bump|port|profil|benchmark|onboard)\w*\b|\b(?:release|deployment|migration|upgrade|setup)\b/i;

/** A paragraph that opens so binds tasks that would never load a skill for the procedure. */
const STANDING_ORDER = /^\**(?:Every|Always|Never|Do not|Don['’]t)\b/m;

export function findOverBudget(survey: Survey, budgeting: Budgeting): AuditFinding[] {
  const { instructions, guidance, budget } = budgeting;
  const { agent, tokens, parts } = heaviestLoad(instructions, guidance);
  const [[path, size = 0] = []] = parts;
  const largest = survey.files.find((file) => file.path === path);
  if (tokens <= budget || !largest) return [];

  const loaded = survey.files.filter(({ path }) => instructions.readersOf(path).length > 0 && isShared(survey, path));
  const chosen: { section: Section; finding: AuditFinding }[] = [];
  const all = loaded.flatMap(sectionsOf).flatMap((section) => {
    const to = toFolder(survey, section, budgeting) ?? toSkill(section, budgeting);
    return to ? { section, finding: moved(section, to, instructions) } : [];
  });
  for (const move of all.sort((left, right) => (right.finding.saves ?? 0) - (left.finding.saves ?? 0))) {
    const { file, line, end } = move.section;
    const clashes = ({ section, finding }: typeof move): boolean =>
      (section.file === file && section.line < end && line < section.end) ||
      finding.repair?.changes[1]?.path === move.finding.repair?.changes[1]?.path;
    if (chosen.length < MOST_MOVES && !chosen.some(clashes)) chosen.push(move);
  }
  const own = size.toLocaleString('en');
  const message = `${agentName(agent)} loads about ${count(tokens, 'token')} before any work, where the budget is ${budget.toLocaleString('en')}. This file gives ${own} of them${largestIn(largest)}.`;
  return [findingAt(spotAt(largest, 0), 'over_budget', message), ...chosen.map(({ finding }) => finding)];
}

/** What one person keeps out of git must not move into the team's files. */
function isShared({ listing }: Survey, path: string): boolean {
  return !/\.(?:local|override)\./i.test(path) && listing.endingIn(path).includes(path);
}

/** Where to start shortening. */
function largestIn({ text }: Surveyed): string {
  const [{ headings }, lines] = [outlineOf(text), linesOf(text)];
  const sized = headings.map(({ title, line }, index) => ({
    title,
    tokens: estimateTokens(lines.slice(line, headings[index + 1]?.line).join('\n')),
  }));
  const largest = sized
    .filter(({ tokens }) => tokens >= SMALLEST_MOVE)
    .sort((left, right) => right.tokens - left.tokens)
    .slice(0, MOST_MOVES);
  return largest.length > 1
    ? `, with the longest passages under ${listOf(unique(largest.map(({ title }) => `“${plainText(title)}”`)), 'and')}`
    : '';
}

/** Those that are large enough, and that nothing ties to their place: no import, marker, anchor or link definition. */
function sectionsOf(file: Surveyed): Section[] {
  const [outline, lines] = [outlineOf(file.text), linesOf(file.text)];
  const { headings, blocks } = outline;
  if (outline.openFrom !== undefined) return [];
  return outline.freeHeadings.flatMap(({ title, depth, line, index }) => {
    const next = headings.find((other) => other.index > index && other.depth <= depth);
    const inside = blocks.slice(index + 1, next?.index);
    // What follows a rule across the page, with no heading, closes the whole file.
    const close = inside.findIndex((block, at) => block.type === 'thematicBreak' && inside[at + 1]?.type !== 'heading');
    const own = close < 0 ? inside : inside.slice(0, close);
    const [first, last] = [own[0], own.at(-1)];
    if (depth < 2 || !first || !last || GENERAL.test(title.replace(/`[^`]*`/g, ''))) return [];
    const [from, end] = [firstLine(first), lastLine(last) + 1];
    const body = lines.slice(from, end).join('\n');
    const anchors = headings
      .filter((each) => line < each.line && each.line < end)
      .map((each) => `](#${slug(each.title, Infinity)})`);
    const isTied =
      /<!--|^\s*<\/?\w+>\s*$|\]\(#|^\[[^\]]+\]: |\]\[[^\]]*\]|\b(?:see|described|section) (?:above|below)\b/im.test(
        body,
      ) ||
      importsOf(file.path, body).length > 0 ||
      anchors.some((anchor) => file.text.includes(anchor));
    const listed = own.map((block) => (block.type === 'list' && block.ordered ? block.children.length : 0));
    const steps = Math.max(...listed, body.match(/^(?:#+ |\*\*)(?:step )?\d+[.:)]/gim)?.length ?? 0);
    return isTied || estimateTokens(body) < SMALLEST_MOVE ? [] : { file, title, depth, line, from, end, body, steps };
  });
}

function toFolder({ listing }: Survey, { file, title, body }: Section, budgeting: Budgeting): Destination | undefined {
  const folder = foldersNamedIn(listing, title)[0] ?? folderOfPaths(listing, title, body);
  if (!folder || /^(?:docs?|tests?|specs?|scripts)$/.test(posix.basename(folder))) return undefined;
  const beside = outlineOf(body).headings.flatMap((heading) => foldersNamedIn(listing, heading.title));
  const folders = unique([folder, ...beside.filter((other) => !other.startsWith(`${folder}/`))]);
  const inside = listing.files.filter((path) => folders.some((each) => path.startsWith(`${each}/`)));
  if (inside.length > LARGEST_FOLDER * listing.files.length) return undefined;
  const home = homeFor(folders, file.path, budgeting.instructions, budgeting.guidance);
  const places = (joint: string): string =>
    listOf(
      folders.map((each) => inlineCode(`${each}/`)),
      joint,
    );
  return {
    ...home,
    pointer: `Before you work in ${places('or')}, read ${inlineCode(home.path)}.`,
    reason: `concerns only ${places('and')}`,
  };
}

function foldersNamedIn(listing: Listing, title: string): string[] {
  return pathsIn(listing, title).filter((path) => listing.isFolder(path) && !path.startsWith('.'));
}

/** The folder that holds nearly all the paths of a section, when its heading speaks of that folder too. */
function folderOfPaths(listing: Listing, title: string, body: string): string | undefined {
  const [paths, subject] = [pathsIn(listing, body), terms(title)];
  const above = paths.flatMap((path) => path.split('/').map((_, depth, parts) => parts.slice(0, depth + 1).join('/')));
  return tally(above.filter((path) => listing.isFolder(path) && !path.startsWith('.')))
    .filter(([, times]) => times >= Math.max(FEWEST_PATHS, SHARE_OF_PATHS * paths.length))
    .map(([path]) => path)
    .findLast((path) => sharedCount(subject, terms(posix.basename(path))) > 0);
}

/** A name that fits several paths tells nothing. */
function pathsIn(listing: Listing, text: string): string[] {
  const named = possibleMentionsIn(text).map(({ kind, name }) =>
    kind === 'path' ? listing.endingIn(clean(name)) : [],
  );
  return unique(named.flatMap((found) => (found.length === 1 ? found : [])));
}

function toSkill({ title, steps, body }: Section, { skillFolder, instructions }: Budgeting): Destination | undefined {
  const subject = oneLine(plainText(title).replace(/^[^\p{L}]+|[*:]|^how to |^when /giu, ''));
  const name = validName(subject);
  const path = `${skillFolder}/${name}/SKILL.md`;
  const isLong = steps >= FEWEST_STEPS || (estimateTokens(body) >= 2 * SMALLEST_MOVE && /^ *```(?:ba)?sh/m.test(body));
  if (STANDING_ORDER.test(body)) return undefined;
  if (!isLong || !JOB.test(subject) || !name || instructions.has(posix.dirname(path))) return undefined;
  const description = `This project's steps for "${subject}". Use when a task calls for that, before starting on it.`;
  return {
    path,
    opening: renderFrontMatter({ name, description }, '').trimEnd(),
    pointer: `Follow the steps in ${inlineCode(path)}.`,
    reason: 'is a procedure that few tasks need',
    standing: `name: ${name}\ndescription: ${description}`,
  };
}

function moved(section: Section, to: Destination, instructions: InstructionFiles): AuditFinding {
  const { file, title, depth, line, from, end, body } = section;
  const before = instructions.text(to.path);
  const text = `${'#'.repeat(before ? 2 : 1)} ${title}\n\n${relinked(raised(body, depth - (before ? 2 : 1)), file.path, to.path)}\n`;
  const start = before?.trimEnd() ?? to.opening;
  const saves = estimateTokens(body) - estimateTokens(to.pointer + (to.standing ?? ''));
  const heading = `“${plainText(title)}”`;
  const message = `${heading} ${to.reason}. Moving it to ${inlineCode(to.path)} saves about ${count(saves, 'token')} in every conversation.`;
  const repair = {
    topic: `move:${file.path}:${slug(title)}`,
    title: `Move ${heading} to ${inlineCode(to.path)}`,
    rationale: `${message} Every word is kept, and a line under the heading says where.`,
    changes: [
      {
        path: file.path,
        before: file.text,
        after: joinLike(linesOf(file.text).toSpliced(from, end - from, to.pointer), file.text),
      },
      { path: to.path, before, after: start ? `${start}\n\n${text}` : text },
    ],
  };
  return findingAt(spotAt(file, line), 'over_budget', message, { about: 'move', saves, repair });
}

/** Its subheadings keep their places under the heading. */
function raised(body: string, levels: number): string {
  const lines = linesOf(body);
  for (const { line } of outlineOf(body).headings)
    lines[line] = lines[line]?.replace(new RegExp(`^#{${levels}}(?=#)`), '') ?? '';
  return lines.join('\n');
}

/** A relative link leads where it did. */
function relinked(body: string, source: string, target: string): string {
  const { quotedLines } = outlineOf(body);
  const rebase = (link: string): string =>
    posix.relative(`/${posix.dirname(target)}`, `/${posix.join(posix.dirname(source), link)}`) +
      (link.endsWith('/') ? '/' : '') || '.';
  const link = /`[^`]*`|(?<=\]\()(?![a-z]+:|[/#<])[^()\s#]+/gi;
  return linesOf(body)
    .map((line, index) =>
      quotedLines.has(index) ? line : line.replace(link, (found) => (found.startsWith('`') ? found : rebase(found))),
    )
    .join('\n');
}
