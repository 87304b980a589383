import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import * as z from 'zod';
import { groupBy, parseJson, unique } from '../../base';
import { kindOfTarget } from '../files/targets';
import { trackedFiles, type Worktree } from '../files/worktree';
import type { Guidance } from '../instructions/guidance';
import { definedNames, findLostCommand, findLostPaths, type CommandKind, type Loss } from './losses';
import { mentionsIn, possibleMentionsIn, type Mention } from './mentions';

type Placed = Mention & { file: Guidance };

/** A mention of what the project no longer has. */
export type Stale = Placed & Partial<Loss>;

const KNOWLEDGE_BASE = '{{KB_PATH}}';

const Context = z.object({ knowledgeBase: z.object({ path: z.string() }).optional() });

/**
 * The stale mentions of each file that may have some. Guidance is full of examples, so a missing path counts
 * only when the history shows that it was once there.
 */
export async function findStaleMentions(tree: Worktree, guidance: Guidance[]): Promise<[Guidance, Stale[]][]> {
  const mentions = guidance.flatMap((file) => possibleMentionsIn(file.text).map((mention) => ({ ...mention, file })));
  const missing = mentions.filter(
    (mention) => mention.kind !== 'path' || !placesOf(tree, mention).some((path) => existsSync(join(tree.root, path))),
  );
  if (missing.length === 0) return [];
  const tracked = await trackedFiles(tree);
  const stale: Stale[] = [];
  for (const [kind, ofKind] of groupBy(missing, (mention) => mention.kind)) {
    stale.push(
      ...(await (kind === 'path' ? stalePaths(tree, ofKind, tracked) : staleCommands(tree, kind, ofKind, tracked))),
    );
  }
  return [...groupBy(stale, (mention) => mention.file)].map(([file, found]) => [file, confirmed(file, found)]);
}

/** Only a file that may be stale is parsed, to tell its code from its prose. */
function confirmed({ text }: Guidance, possible: Stale[]): Stale[] {
  const keyOf = ({ kind, name, line }: Mention): string => `${kind} ${name} ${line}`;
  const real = new Set(mentionsIn(text).map(keyOf));
  return possible.filter((mention) => real.delete(keyOf(mention)));
}

async function stalePaths(tree: Worktree, mentions: Placed[], tracked: string[]): Promise<Stale[]> {
  // "See `config.ts`" is still true while a file of that name is anywhere in the project.
  const endings = new Set(
    tracked.flatMap((file) => file.split('/').map((_, index, parts) => parts.slice(index).join('/'))),
  );
  const unknown = mentions.filter(({ name }) => !endings.has(name));
  const losses = await findLostPaths(tree, unique(unknown.flatMap((mention) => placesOf(tree, mention))), tracked);
  return unknown.flatMap((mention) => {
    const [fromRoot = '', fromFile = ''] = placesOf(tree, mention);
    const loss = losses.get(fromRoot) ?? losses.get(fromFile);
    if (mention.name.startsWith(KNOWLEDGE_BASE)) return [{ ...mention, commit: loss?.commit }];
    if (!loss?.successor) return loss ? [{ ...mention, ...loss }] : [];
    const moved = losses.has(fromRoot)
      ? loss.successor
      : posix.relative(posix.dirname(mention.file.path), loss.successor);
    const successor = `${mention.name.startsWith('./') ? './' : ''}${moved}${mention.name.endsWith('/') ? '/' : ''}`;
    return [{ ...mention, ...loss, successor }];
  });
}

async function staleCommands(
  tree: Worktree,
  kind: CommandKind,
  mentions: Placed[],
  tracked: string[],
): Promise<Stale[]> {
  const defined = definedNames(tree, kind, tracked);
  const stale: Stale[] = [];
  for (const [name, named] of groupBy(mentions, (mention) => mention.name)) {
    if (!defined || defined.has(name) || existsSync(join(tree.root, 'node_modules/.bin', name))) continue;
    const loss = await findLostCommand(tree, kind, name);
    // A skill may come from elsewhere, but a script in the project's own instructions is meant to run here.
    const isOwn = ({ file }: Placed): boolean => kind === 'script' && kindOfTarget(file.path) === 'instructions';
    stale.push(...named.filter((mention) => loss ?? isOwn(mention)).map((mention) => ({ ...mention, ...loss })));
  }
  return stale;
}

/** Where a mentioned path could be: from the project's root, or from the file's own folder. */
function placesOf(tree: Worktree, { name, file }: Placed): string[] {
  const clean = (path: string): string => posix.normalize(path).replace(/\/$/, '');
  if (!name.startsWith(KNOWLEDGE_BASE)) return [clean(name), clean(posix.join(posix.dirname(file.path), name))];
  const path = '.forge/project-context.json';
  const text = tree.read(path);
  const context = text ? tree.tolerate(() => parseJson(text, Context, join(tree.root, path))) : undefined;
  return [clean((context?.knowledgeBase?.path ?? 'engineering') + name.slice(KNOWLEDGE_BASE.length))];
}
