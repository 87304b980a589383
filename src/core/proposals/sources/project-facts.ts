import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { listFolder, oneLine, tally, unique } from '../../base';
import { askGit, trackedFiles, type Worktree } from '../../guidance';
import { parseManifest } from '../../observe';

/** A value that the project gives in exactly one way, and the file or folder that gives it. */
export interface Fact {
  value: string;
  source: string;
}

const LOCK_FILES = {
  'package-lock.json': 'npm',
  'pnpm-lock.yaml': 'pnpm',
  'yarn.lock': 'yarn',
  'bun.lock': 'bun',
  'bun.lockb': 'bun',
};
const LANGUAGES: Record<string, string> = {
  ts: 'TypeScript',
  tsx: 'TypeScript',
  js: 'JavaScript',
  jsx: 'JavaScript',
  mjs: 'JavaScript',
  py: 'Python',
  go: 'Go',
  rs: 'Rust',
  java: 'Java',
  kt: 'Kotlin',
  rb: 'Ruby',
  php: 'PHP',
  cs: 'C#',
  c: 'C',
  cpp: 'C++',
  swift: 'Swift',
};
/** A longer list stops being a summary. */
const MAX_LISTED = 12;

/** The placeholders that can be filled, each with its finder. A finder gives nothing when the project is ambiguous. */
const FACTS: Record<string, (tree: Worktree) => Fact | undefined | Promise<Fact | undefined>> = {
  TEST_COMMAND: (tree) => commandFor(tree, 'test'),
  BUILD_COMMAND: (tree) => commandFor(tree, 'build'),
  STACK_SUMMARY: stackSummary,
  BRANCHING_CONVENTION: branchingConvention,
  ENTITY_MODEL: entityModel,
  KEY_DIRECTORIES: keyDirectories,
  IMPACT_CATEGORIES: impactCategories,
};

/** The value of each of these placeholders that the project settles. */
export async function findFacts(tree: Worktree, keys: readonly string[]): Promise<Map<string, Fact>> {
  const facts = new Map<string, Fact>();
  for (const key of unique(keys)) {
    const fact = await FACTS[key]?.(tree);
    if (fact) facts.set(key, { ...fact, value: oneLine(fact.value) });
  }
  return facts;
}

function commandFor(tree: Worktree, task: 'test' | 'build'): Fact | undefined {
  const has = (path: string): boolean => existsSync(join(tree.root, path));
  const manifest = parseManifest(tree.read('package.json'));
  const script = manifest?.scripts[task];
  const locked = Object.entries(LOCK_FILES).flatMap(([file, manager]) => (has(file) ? [manager] : []));
  const managers = unique(manifest?.packageManager?.match(/^\w+/) ?? (locked.length > 0 ? locked : ['npm']));
  const run = (manager: string): string =>
    task === 'test' && manager !== 'bun' ? `${manager} test` : `${manager} run ${task}`;
  const makes = new RegExp(`^${task}\\s*:(?!=)`, 'm').test(tree.read('Makefile') ?? '');
  return only([
    ...(script && !script.includes('no test specified') ? managers : []).map((manager) => ({
      value: run(manager),
      source: 'package.json',
    })),
    ...(makes ? [{ value: `make ${task}`, source: 'Makefile' }] : []),
    ...(has('Cargo.toml') && !makes ? [{ value: `cargo ${task}`, source: 'Cargo.toml' }] : []),
    ...(has('go.mod') && !makes ? [{ value: `go ${task} ./...`, source: 'go.mod' }] : []),
  ]);
}

async function stackSummary(tree: Worktree): Promise<Fact | undefined> {
  const sources = (await trackedFiles(tree)).filter((path) => LANGUAGES[posix.extname(path).slice(1)]);
  const languages = tally(sources.map((path) => LANGUAGES[posix.extname(path).slice(1)]))
    .filter(([, files]) => files * 10 >= sources.length)
    .map(([language]) => language);
  const libraries = Object.keys(parseManifest(tree.read('package.json'))?.dependencies ?? {});
  const listed = libraries.length <= MAX_LISTED ? libraries.join(', ') : '';
  const value = [languages.join(', '), listed].filter(Boolean).join(' with ');
  return value ? { value, source: listed ? 'package.json' : (sources[0] ?? '.') } : undefined;
}

async function branchingConvention(tree: Worktree): Promise<Fact | undefined> {
  const branches = (await askGit(tree, ['for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads'])).split('\n');
  const trunk = only(branches.filter((branch) => /^(?:main|master|trunk)$/.test(branch)));
  const others = branches.filter((branch) => branch && branch !== trunk);
  const prefixes = unique(others.map((branch) => /^[\w-]+\//.exec(branch)?.[0]));
  if (!trunk || others.length < 2 || prefixes.includes(undefined)) return undefined;
  return { value: `branches named ${prefixes.map((prefix) => `${prefix}…`).join(' or ')}, from ${trunk}`, source: '.' };
}

async function entityModel(tree: Worktree): Promise<Fact | undefined> {
  const files = await trackedFiles(tree);
  const models = files.filter((path) => /(?:\.prisma|(?:^|\/)(?:models|entities)(?:\/[^/]+)?\.\w+)$/.test(path));
  const source = only(unique(models.map((path) => posix.dirname(path))));
  const declaration =
    /^(?:export\s+(?:default\s+)?|pub\s+|public\s+)?(?:model|class|interface|struct|type)\s+([A-Z]\w*)/gm;
  const names = unique(
    (source ? models : []).flatMap((path) =>
      [...(tree.read(path) ?? '').matchAll(declaration)].map((match) => match[1]),
    ),
  );
  return names.length > 0 && names.length <= MAX_LISTED
    ? { value: names.join(', '), source: models[0] ?? '.' }
    : undefined;
}

async function keyDirectories(tree: Worktree): Promise<Fact | undefined> {
  const tracked = (await trackedFiles(tree)).flatMap((path) => /^[^/]+(?=\/)/.exec(path) ?? []);
  const present = listFolder(tree.root).flatMap((entry) => (entry.isDirectory() ? [entry.name] : []));
  const folders = (tracked.length > 0 ? unique(tracked) : present).filter((name) => !/^\.|^node_modules$/.test(name));
  if (folders.length === 0 || folders.length > MAX_LISTED) return undefined;
  return { value: folders.map((name) => `${name}/`).join(', '), source: '.' };
}

function impactCategories(tree: Worktree): Fact | undefined {
  const manifest = parseManifest(tree.read('package.json'));
  const uses = (pattern: RegExp): boolean =>
    Object.keys(manifest?.dependencies ?? {}).some((name) => pattern.test(name));
  const kinds = [
    manifest?.engines.vscode && 'commands, settings, activation time, stored state',
    manifest?.bin && 'flags, output, exit codes',
    manifest?.exports && 'public API, types, supported runtimes',
    uses(/^(?:express|fastify|koa|hono|@nestjs\/core)$/) && 'HTTP API, stored data, authentication, deployment',
    uses(/^(?:react|vue|svelte|@angular\/core)$/) && 'user interface, accessibility, bundle size',
  ];
  const value = only(kinds.filter((kind) => typeof kind === 'string'));
  return value ? { value, source: 'package.json' } : undefined;
}

function only<T>(candidates: T[]): T | undefined {
  return candidates.length === 1 ? candidates[0] : undefined;
}
