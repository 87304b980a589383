// Which missing paths are stale: those that the history once had, and those that a line plainly claims to be there.
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import * as z from 'zod';
import { escapePattern, parseJson, unique } from '../../base';
import type { Listing } from '../files/listing';
import { askGit } from '../files/worktree';
import type { Survey } from '../instructions/survey';
import { folderGiven, isClaimed, isLinked, standsAlone } from './claims';
import { findLostPaths, namedInCode, type Loss, type Placed, type Stale } from './losses';

const KNOWLEDGE_BASE = '{{KB_PATH}}';

const Context = z.object({ knowledgeBase: z.object({ path: z.string() }).optional() });

/** Endings that people mix up. */
const KIN = [
  ['yml', 'yaml'],
  ['json', 'jsonc', 'json5'],
  ['ts', 'tsx', 'mts', 'js', 'jsx', 'mjs', 'cjs'],
  ['md', 'mdx', 'mdc'],
];
/** What builds and tools make, whether or not this project ignores it. */
const GENERATED =
  /(?:^|\/)(?:dist|build|out|target|bin|obj|coverage|node_modules|te?mp|logs?|\.?venv|\.?cache|\.git|gen(?:erated)?)(?:\/|$)/;
const PERSONAL = /\.local\.|(?:^|\/)\.env(?:\.local)?$/;

/** Tools keep each person's settings in their folders, and document files that a project may never make. */
const IN_TOOL_FOLDER = /^\.(?!github\/|(?:claude|agents|cursor)\/.*\.mdc?$)\w[^/]*\//;

/** "See `config.ts`" is true while a file of that name is anywhere in the project. */
export function isMissing(survey: Survey, mention: Placed): boolean {
  if (survey.listing.endingIn(clean(mention.name)).length > 0) return false;
  return !placesOf(survey, mention).some(({ path }) => existsSync(join(survey.tree.root, path)));
}

export async function stalePaths(survey: Survey, missing: Placed[]): Promise<Stale[]> {
  const { tree, listing } = survey;
  if (missing.length === 0) return [];
  const pathsOf = (mention: Placed): string[] => placesOf(survey, mention).map(({ path }) => path);
  const spellings = unique(missing.flatMap(pathsOf)).flatMap((path) => [path, `${path}/`]);
  const ignored = new Set(
    (await askGit(tree, ['check-ignore', '--stdin'], spellings.join('\n'))).split('\n').map(clean),
  );
  const kept = missing.filter(
    (mention) => !pathsOf(mention).some((path) => ignored.has(path)) && isOfCheckout(mention),
  );
  const losses = await findLostPaths(tree, unique(kept.flatMap(pathsOf)));
  const lost = kept.map((mention) => asLost(survey, mention, losses));

  const claimed = kept
    .filter((_, index) => !lost[index])
    .filter(({ name, file }) => file.isStanding && !GENERATED.test(name) && !IN_TOOL_FOLDER.test(clean(name)))
    .filter((mention) => isClaimed(mention.file, mention) && !isPlacedElsewhere(listing, mention))
    .map((mention) => ({ ...mention, successor: twinOf(listing, mention.name) }))
    .filter((each) => each.successor !== undefined || (isAnchored(listing, each) && standsAlone(each.file, each)));
  const inCode = await namedInCode(tree, unique(claimed.map(({ name }) => clean(name))));
  return [...lost.flatMap((each) => each ?? []), ...claimed.filter(({ name }) => !inCode.has(clean(name)))];
}

/** A folder that is not in this checkout may be a neighbour's, so nothing is known of what is in it. */
function isPlacedElsewhere(listing: Listing, mention: Placed): boolean {
  const folder = folderGiven(mention.file, mention);
  return folder !== undefined && listing.endingIn(clean(folder)).length === 0;
}

/** Whether the name could mean a file that the team commits here. */
function isOfCheckout(mention: Placed): boolean {
  const { name, file } = mention;
  if (PERSONAL.test(name)) return false;
  // A skill that the project ships speaks of its users' projects.
  if (!file.isStanding && /^(?:skills|plugins)\//.test(file.path) && !name.startsWith(KNOWLEDGE_BASE))
    return name.startsWith(posix.dirname(file.path));
  // As an operand, `left-pad.js` may as well be a package.
  return (
    name.includes('/') ||
    !new RegExp(String.raw`\b(?:i|install|add|npx|bunx)(?: -\S+)* ${escapePattern(name)}`).test(file.text)
  );
}

function asLost(survey: Survey, mention: Placed, losses: ReadonlyMap<string, Loss>): Stale | undefined {
  // Any project has had a `docs/` or a `projects/`, and a nested file need not mean the one at the root.
  const isVague = /^[^/.]+\/$/.test(mention.name) && /^[^.].*\//.test(mention.file.path);
  const places = placesOf(survey, mention).filter(({ from }) => !isVague || from !== '.');
  const { from = '', path = '' } = places.find((place) => losses.has(place.path)) ?? {};
  const loss = losses.get(path);
  if (mention.name.startsWith(KNOWLEDGE_BASE)) return { ...mention, commit: loss?.commit };
  const successor = loss?.successor && spelledLike(mention.name, posix.relative(`/${from}`, `/${loss.successor}`));
  return loss && { ...mention, ...loss, successor };
}

/** The one file that differs only in its ending or its letter case. */
function twinOf(listing: Listing, name: string): string | undefined {
  const path = clean(name);
  const ending = posix.extname(path).slice(1);
  const endings = KIN.find((kin) => kin.includes(ending)) ?? [ending];
  const twins = endings.flatMap((other) => {
    const tail = path.slice(0, path.length - ending.length) + other;
    const found = listing
      .named(posix.basename(tail))
      .filter((each) => `/${each}`.toLowerCase().endsWith(`/${tail}`.toLowerCase()));
    return found.map((each) => each.slice(-tail.length));
  });
  // TypeScript is imported and run under the ending of what it compiles to.
  const isCompiled = /js$/.test(ending) && twins.some((twin) => /\.m?tsx?$/.test(twin));
  const [twin, ...others] = unique(twins);
  return twin && ending !== '' && others.length === 0 && !isCompiled ? spelledLike(name, twin) : undefined;
}

/** It starts in a folder of this project, and is spelled as only a path would be. */
function isAnchored(listing: Listing, { name, file }: Placed): boolean {
  const [first = '', ...rest] = clean(name).split('/');
  const isToRead = new RegExp(String.raw`\b(?:read|see|consult) \x60${escapePattern(name)}(?<=\.md)\x60`, 'i');
  if (rest.length === 0) return isLinked(file.text, name) || name.startsWith('./') || isToRead.test(file.text);
  const isPlain = rest.length > 1 || name.endsWith('/') || /\.\w{1,5}$/.test(name);
  const starts = [first, posix.join(posix.dirname(file.path), first)].some((folder) => listing.isFolder(folder));
  return isPlain && (starts || (rest.length > 1 && listing.endingIn(posix.dirname(clean(name))).length > 0));
}

/** Where a mentioned path could be: from the project's root or the file's own folder, or else in the one folder that fits. */
function placesOf({ tree, listing }: Survey, { name, file }: Placed): { from: string; path: string }[] {
  if (name.startsWith(KNOWLEDGE_BASE)) {
    const path = '.forge/project-context.json';
    const text = tree.read(path);
    const context = text ? tree.tolerate(() => parseJson(text, Context, join(tree.root, path))) : undefined;
    return [
      { from: '.', path: clean((context?.knowledgeBase?.path ?? 'engineering') + name.slice(KNOWLEDGE_BASE.length)) },
    ];
  }
  const [parent, usual] = [posix.dirname(clean(name)), ['.', posix.dirname(file.path)]];
  const [only, ...others] = parent.includes('/') ? listing.endingIn(parent) : [];
  const folders = only && others.length === 0 ? [only.slice(0, -parent.length) || '.'] : usual;
  return folders.map((from) => ({ from, path: clean(posix.join(from, name)) }));
}

export function clean(path: string): string {
  return posix.normalize(path).replace(/\/$/, '');
}

export function spelledLike(model: string, path: string): string {
  return `${model.startsWith('./') ? './' : ''}${path}${model.endsWith('/') ? '/' : ''}`;
}
