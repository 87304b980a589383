import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import {
  MalformedFile,
  ifPresent,
  listFolder,
  oneLine,
  parseFrontMatter,
  pathWithin,
  problemOf,
  readText,
  tally,
} from '../../base';
import type { Agent } from '../../observe';
import type { Project, Store } from '../../store';

export interface Skill {
  /** From its front matter, or else its folder. */
  name: string;
  /** Relative to the project with forward slashes; absolute for one of the user's own. */
  path: string;
  /** Absolute. */
  file: string;
  description: string;
  text: string;
  scope: 'project' | 'user';
  /** Empty when the front matter is missing or broken, which the linter reports. */
  header: Record<string, unknown>;
}

/** Where skills are looked for, and who is told of one that cannot be read. */
type SkillPlaces = Pick<Project, 'root' | 'userHome'> & { store: Pick<Store, 'report'> };

/** The most skills that a project's agents should have to choose from. */
export const MAX_SKILLS = 100;

const AGENT_FOLDERS = ['.claude', '.agents', '.github', '.gemini', '.cursor', '.codex'].map((name) => `${name}/skills`);
const USER_FOLDERS = ['.claude', '.agents', '.copilot', '.gemini', '.cursor', '.codex'].map((name) => `${name}/skills`);
/** These hold one markdown file for each skill, rather than a folder. */
const FLAT_FOLDERS = ['.forge/skills', 'forge/skills'];
const PERSONA_FOLDERS = ['.forge/personas', '.claude/agents', '.github/agents'];
/** Collections sort their skills into folders by author or topic. */
const MAX_DEPTH = 4;
const MAX_SKILL_BYTES = 2 * 1024 * 1024;

/** The project's skills, then the user's. One that two folders share through a link is listed once. */
export function readSkills(place: SkillPlaces): Skill[] {
  const inProject = (folder: string): string => join(place.root, folder);
  return load(place, [
    ...projectSkillFolders(place).flatMap((folder) => skillFiles(place, inProject(folder))),
    ...FLAT_FOLDERS.flatMap((folder) => markdownFiles(place, inProject(folder))),
    ...USER_FOLDERS.flatMap((folder) => skillFiles(place, join(place.userHome, folder))),
  ]);
}

/** The files that define the project's named subagents and roles. */
export function readPersonas(place: SkillPlaces): Skill[] {
  return load(
    place,
    PERSONA_FOLDERS.flatMap((folder) => markdownFiles(place, join(place.root, folder))),
  );
}

/** The skill at an absolute path, or all those below it. */
export function readSkillsAt(place: SkillPlaces, path: string): Skill[] {
  return load(place, statSync(path).isFile() ? [path] : skillFiles(place, path));
}

/** Finds a skill by its path, or by a name as agents write it, such as `/ship` or `plugin:ship`. */
export function findSkill(skills: readonly Skill[], pathOrName: string): Skill | undefined {
  return skills.find((skill) => skill.path === pathOrName) ?? skills.find((skill) => isCalled(skill, pathOrName));
}

export function isCalled(skill: Pick<Skill, 'name' | 'path'>, name: string): boolean {
  const [, plugin, bare] = /^[/$]?(?:([^:]+):)?(.*)$/s.exec(name) ?? [];
  // An installed plugin's `ship` is not the project's own skill of that name.
  if (plugin && AGENT_FOLDERS.some((folder) => skill.path.includes(`${folder}/`))) return false;
  return bare === skill.name || bare === nameFromPath(skill.path);
}

/** Whether a path is that of an Agent Skill, rather than of a flat skill file or a persona. */
export function isSkillFile(path: string): boolean {
  return /(?:^|[\\/])SKILL\.md$/i.test(path);
}

/** Whether a path is that of a skill in either layout, rather than of a persona or a companion. */
export function isOfSkill(path: string): boolean {
  return isSkillFile(path) || /^\.?forge\/skills\/[^/]+\.md$/.test(path);
}

export function nameFromPath(path: string): string {
  const portable = path.replaceAll('\\', '/');
  return isSkillFile(portable) ? basename(dirname(portable)) : basename(portable).replace(/(?:\.agent)?\.md$/i, '');
}

/** Where a new skill goes: where the project keeps most of its skills, else where the agents of its conversations look. */
export function homeOfNewSkills(place: SkillPlaces, skills: readonly Skill[], agentsOf: () => Agent[]): string {
  const folders = projectSkillFolders(place);
  const [kept] = tally(skills.flatMap(({ path }) => folders.find((folder) => path.startsWith(`${folder}/`)) ?? []));
  const has = (path: string): boolean => existsSync(join(place.root, path));
  const existing = kept?.[0] ?? AGENT_FOLDERS.find(has);
  if (existing) return existing;
  // Claude Code reads only the first of these two; Codex, Gemini and Pi only the second; the others both.
  const agents = agentsOf();
  const claude = agents.filter((agent) => agent === 'claude-code').length;
  const others = agents.filter((agent) => agent === 'codex' || agent === 'gemini' || agent === 'pi').length;
  const forOthers = claude === others ? has('AGENTS.md') && !has('CLAUDE.md') && !has('.claude') : others > claude;
  return forOthers ? '.agents/skills' : '.claude/skills';
}

/** A skill's front matter, or nothing when it is broken. */
export function headerOf(text: string): Record<string, unknown> {
  try {
    return parseFrontMatter(text, '').data ?? {};
  } catch (error) {
    if (error instanceof MalformedFile) return {};
    throw error;
  }
}

function projectSkillFolders(place: SkillPlaces): string[] {
  const plugins = entriesOf(place, join(place.root, 'plugins')).map((name) => `plugins/${name}/skills`);
  return [...AGENT_FOLDERS, 'skills', ...plugins];
}

function skillFiles(place: SkillPlaces, folder: string, depth = 0): string[] {
  const entries = entriesOf(place, folder);
  const own = entries.find(isSkillFile);
  if (own && depth > 0) return [join(folder, own)];
  const below = entries
    .filter((name) => depth < MAX_DEPTH && name !== own && name !== 'node_modules' && !name.startsWith('.'))
    .flatMap((name) => skillFiles(place, join(folder, name), depth + 1));
  return own ? [join(folder, own), ...below] : below;
}

function markdownFiles(place: SkillPlaces, folder: string): string[] {
  return entriesOf(place, folder)
    .filter((name) => /\.md$/i.test(name) && !/^readme/i.test(name))
    .map((name) => join(folder, name));
}

function entriesOf(place: SkillPlaces, folder: string): string[] {
  try {
    return listFolder(folder).map((entry) => entry.name);
  } catch (error) {
    place.store.report(problemOf(folder, error));
    return [];
  }
}

function load(place: SkillPlaces, files: string[]): Skill[] {
  const seen = new Set<string>();
  return files.flatMap((file) => {
    try {
      const real = ifPresent(() => realpathSync.native(file));
      if (!real || seen.has(real)) return [];
      seen.add(real);
      return [describe(place, file, readText(file, MAX_SKILL_BYTES) ?? '')];
    } catch (error) {
      place.store.report(problemOf(file, error));
      return [];
    }
  });
}

function describe(place: SkillPlaces, file: string, text: string): Skill {
  const header = headerOf(text);
  const inner = pathWithin(place.root, file);
  const field = (key: string): string => (typeof header[key] === 'string' ? oneLine(header[key]) : '');
  return {
    name: (isSkillFile(file) && field('name')) || nameFromPath(file),
    path: inner ?? file,
    file,
    description: field('description'),
    text,
    scope: inner === undefined ? 'user' : 'project',
    header,
  };
}
