import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ForgeError, groupBy, type CheckProblem } from '../../base';
import { ignoredAmong, type Worktree } from '../files/worktree';
import { MAX_SKILLS, type Skill } from './library';
import { lintSkill } from './lint';
import type { UsageOf } from './usage';
import { findSkillWarnings } from './warnings';

/** What is wrong with the project's own skills, singly and together. */
export function checkSkillFiles(root: string, skills: Skill[], usageOf: UsageOf): CheckProblem[] {
  const warningsOf = findSkillWarnings(skills, usageOf);
  return [
    ...skills.flatMap(checkText),
    ...skills.flatMap((skill) =>
      warningsOf(skill).map(({ subkind, detail }) => warningIn(subkind.replace('_', '-'), skill.file, detail)),
    ),
    ...checkLibrary(root, skills),
  ];
}

function checkText({ text, path, file, header }: Skill): CheckProblem[] {
  const companions = [header.companion_scripts ?? []].flat().map(String);
  return [
    ...lintSkill(text, path).flatMap(({ level, code, message, line }) =>
      level === 'hint' ? [] : { level, code, file, line, message },
    ),
    ...companions
      .filter((script) => script.startsWith('scripts/') && !existsSync(join(dirname(file), script)))
      .map((script) => errorIn('script-missing', file, `Its companion script ${script} does not exist.`)),
  ];
}

function checkLibrary(root: string, skills: Skill[]): CheckProblem[] {
  // A copy in a second agent's folder is deliberate. Two different skills under one name hide each other.
  const clashes = [...groupBy(skills, (skill) => skill.name).values()].flatMap(([first, ...others]) =>
    others
      .filter((other) => other.text !== first?.text)
      .map(({ file, name }) => warningIn('name-duplicate', file, `${first?.path} is also named ${name}, and differs.`)),
  );
  const message = `The project has ${skills.length} skills. Past ${MAX_SKILLS}, Forge adds none.`;
  return [...clashes, ...(skills.length > MAX_SKILLS ? [warningIn('too-many-skills', root, message)] : [])];
}

export async function checkTracking(tree: Worktree, skills: Skill[]): Promise<CheckProblem[]> {
  if (skills.length === 0 || !tree.git) return [];
  const paths = skills.map((skill) => skill.path);
  try {
    const tracked = (await tree.git(['ls-files', '-z', '--', ...paths.map((path) => `:(literal)${path}`)])).split('\0');
    const ignored = await ignoredAmong(tree, paths);
    return skills
      .filter(({ path }) => !tracked.includes(path))
      .map(({ name, path, file }) =>
        ignored.includes(path)
          ? warningIn('skill-ignored', file, `Git ignores ${name}, so it exists only on this machine.`)
          : warningIn('skill-untracked', file, `${name} is not tracked by git. Add it, so that others get it.`),
      );
  } catch (cause) {
    if (!(cause instanceof ForgeError)) throw cause;
    return [
      warningIn('tracking-unknown', tree.root, `Whether git tracks the forged skills is unknown. ${cause.message}`),
    ];
  }
}

export function errorIn(code: string, file: string, message: string, line?: number): CheckProblem {
  return { level: 'error', code, file, line, message };
}

export function warningIn(code: string, file: string, message: string, line?: number): CheckProblem {
  return { level: 'warning', code, file, line, message };
}
