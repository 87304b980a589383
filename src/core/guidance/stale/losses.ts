import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { Evidence } from '../../learn';
import { parseManifest } from '../../observe';
import { maskSecrets } from '../../store';
import { askGit, type Worktree } from '../files/worktree';
import type { Mention } from './mentions';

/** The commit that took something away, and what took its place when that is certain. */
export interface Loss {
  commit: Evidence;
  successor?: string;
}

export type CommandKind = Exclude<Mention['kind'], 'path'>;

const FORMAT = '--format=%x01%H %cI %s';
/** Keeps git's command line within what Windows allows. */
const PATHS_A_CALL = 200;
const MAX_RENAMES = 5;

const DEFINED_IN: Record<CommandKind, RegExp> = {
  script: /(?:^|\/)package\.json$/,
  tool: /(?:^|\/)package\.json$/,
  make: /(?:^|\/)(?:GNUm|[Mm])akefile$|\.mk$/,
  just: /(?:^|\/)\.?[Jj]ustfile$/,
};

/** Those of the missing paths, files or folders, that the history once had and git does not ignore. */
export async function findLostPaths(tree: Worktree, paths: string[], tracked: string[]): Promise<Map<string, Loss>> {
  const losses = new Map<string, Loss>();
  for (let from = 0; from < paths.length; from += PATHS_A_CALL) {
    const asked = paths.slice(from, from + PATHS_A_CALL);
    const log = await askGit(tree, ['log', FORMAT, '--diff-filter=D', '--no-renames', '--name-only', '--', ...asked]);
    for (const entry of log.split('\x01').slice(1)) {
      const [head = '', ...removed] = entry.split('\n');
      for (const path of asked.filter((each) => !losses.has(each) && removed.some((file) => isWithin(file, each)))) {
        losses.set(path, { commit: evidenceOf(head) });
      }
    }
  }
  if (losses.size === 0) return losses;
  const spellings = [...losses.keys()].flatMap((path) => [path, `${path}/`]).join('\n');
  const ignored = (await askGit(tree, ['check-ignore', '--stdin'], spellings)).split('\n');
  for (const [path, loss] of losses) {
    const isBack = tracked.some((file) => isWithin(file, path));
    if (isBack || ignored.includes(path) || ignored.includes(`${path}/`)) losses.delete(path);
    else loss.successor = await successorOf(tree, path, loss.commit.ref);
  }
  return losses;
}

/** The names of this kind that the project defines anywhere, or undefined when it has no file that could. */
export function definedNames(tree: Worktree, kind: CommandKind, tracked: string[]): Set<string> | undefined {
  const texts = [...new Set([...tracked, 'package.json', 'Makefile', 'justfile'])]
    .filter((path) => DEFINED_IN[kind].test(path))
    .flatMap((path) => tree.read(path) ?? []);
  const tables = texts.map((text) => definitionsIn(kind, text));
  if (tables.length === 0 || tables.includes(undefined)) return undefined;
  return new Set(tables.flatMap((table) => Object.keys(table ?? {})));
}

/** The commit that removed a script, recipe or dependency from the file at the project's root. */
export async function findLostCommand(tree: Worktree, kind: CommandKind, name: string): Promise<Loss | undefined> {
  const file = { script: 'package.json', tool: 'package.json', make: 'Makefile', just: 'justfile' }[kind];
  const spelled = file === 'package.json' ? `"${name}"` : name;
  const [, head] = (await askGit(tree, ['log', '-1', FORMAT, `-S${spelled}`, '--', file])).trim().split('\x01');
  if (!head) return undefined;
  const commit = evidenceOf(head);
  const before = definitionsIn(kind, await askGit(tree, ['show', `${commit.ref}^:${file}`])) ?? {};
  if (!Object.hasOwn(before, name)) return undefined;
  const now = definitionsIn(kind, tree.read(file) ?? '') ?? {};
  const heirs = Object.keys(now).filter(
    (other) => !Object.hasOwn(before, other) && now[other] && now[other] === before[name],
  );
  return { commit, successor: kind !== 'tool' && heirs.length === 1 ? heirs[0] : undefined };
}

/** Each name with what it runs. Undefined when the file cannot tell, being broken or having a rule for any name. */
function definitionsIn(kind: CommandKind, text: string): Record<string, string> | undefined {
  if (kind === 'script' || kind === 'tool') {
    const manifest = parseManifest(text);
    return (
      manifest && (kind === 'script' ? manifest.scripts : { ...manifest.dependencies, ...manifest.devDependencies })
    );
  }
  if (/^(?:%|\.DEFAULT):/m.test(text)) return undefined;
  const rules = [...text.matchAll(/^@?(\w[^:\n]*):(?!=).*((?:\r?\n[ \t]+.*)*)/gm)];
  return Object.fromEntries(
    rules.flatMap(([, names = '', recipe = '']) => names.split(/\s+/).map((name) => [name, recipe.trim()])),
  );
}

/** Follows a path through one rename after another. */
async function successorOf(tree: Worktree, path: string, commit: string, hops = 1): Promise<string | undefined> {
  const fields = (
    await askGit(tree, ['diff-tree', '-r', '-z', '-M', '--diff-filter=R', '--name-status', '--no-commit-id', commit])
  ).split('\0');
  const heirs = new Set<string>();
  for (let index = 0; index + 2 < fields.length; index += 3) {
    const [from = '', to = ''] = fields.slice(index + 1, index + 3);
    const rest = from.slice(path.length);
    if (isWithin(from, path)) heirs.add(to.endsWith(rest) ? to.slice(0, to.length - rest.length) : posix.dirname(to));
  }
  const [heir] = heirs;
  if (heirs.size !== 1 || !heir || heir === '.') return undefined;
  if (existsSync(join(tree.root, heir))) return heir;
  const since = ['log', '-1', '--format=%H', '--diff-filter=D', '--no-renames', `${commit}..HEAD`, '--', heir];
  const next = hops < MAX_RENAMES ? (await askGit(tree, since)).trim() : '';
  return next ? successorOf(tree, heir, next, hops + 1) : undefined;
}

function evidenceOf(head: string): Evidence {
  const [ref = '', date = '', ...subject] = head.split(' ');
  return { ref, timestamp: new Date(date).toISOString(), excerpt: maskSecrets(subject.join(' ')) };
}

function isWithin(file: string, path: string): boolean {
  return file === path || file.startsWith(`${path}/`);
}
