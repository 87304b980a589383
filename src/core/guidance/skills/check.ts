import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ForgeError, groupBy, type CheckProblem } from '../../base';
import { runGit } from '../../observe';
import { Store, type Project } from '../../store';
import { ANALYTICAL_CONFIDENCE, UTILITY_CONFIDENCE } from './criteria';
import { readConfidences, readStanding } from './curriculum';
import { findSkillFrictions } from './frictions';
import { GAPS, GAP_STATUSES, isOpenGap, readGaps, type Gap } from './gaps';
import { MAX_SKILLS, findSkill, readSkills, type Skill } from './library';
import { readLimits } from './limits';
import { lintSkill } from './lint';
import { FORGED, RELATIONS, readForged, readRelations, type ForgedSkill } from './registry';
import { readUsage } from './usage';
import { readValidations } from './validation';

/** Audits the project's skills, the registry of forged ones, their place in git, and the gaps. */
export async function checkSkills(given: Project): Promise<CheckProblem[]> {
  // A store of its own collects the files that this audit could not read, and no others.
  const project = { ...given, store: new Store(given.store.root) };
  const all = readSkills(project);
  const skills = all.filter((skill) => skill.scope === 'project');
  const forged = readForged(project);
  const live = forged.filter((record) => !record.archived_date);
  const gaps = readGaps(project);
  // This is read only so that what is wrong with its files is reported.
  readStanding(project);
  const frictionsOf = findSkillFrictions(skills, readUsage(project));
  const problems = [
    ...skills.flatMap(checkText),
    ...skills.flatMap((skill) =>
      frictionsOf(skill).map(({ subkind, detail }) => warning(subkind.replace('_', '-'), skill.file, detail)),
    ),
    ...checkLibrary(project, skills),
    ...checkRegistry(project, live, skills),
    ...(await checkTracking(
      project,
      live.flatMap((record) => findSkill(skills, record.name) ?? []),
    )),
    ...checkGaps(project, gaps, forged),
    ...checkRelations(project, all),
  ];
  const unreadable = project.store.problems.map((problem): CheckProblem => ({
    ...problem,
    level: 'error',
    code: 'malformed-file',
  }));
  return [...unreadable, ...problems];
}

function checkText({ text, path, file, header }: Skill): CheckProblem[] {
  const companions = [header.companion_scripts ?? []].flat().map(String);
  return [
    ...lintSkill(text, path).flatMap(({ level, code, message, line }) =>
      level === 'hint' ? [] : { level, code, file, line, message },
    ),
    ...companions
      .filter((script) => script.startsWith('scripts/') && !existsSync(join(dirname(file), script)))
      .map((script) => error('script-missing', file, `Its companion script ${script} does not exist.`)),
  ];
}

function checkLibrary(project: Project, skills: Skill[]): CheckProblem[] {
  // A copy in a second agent's folder is deliberate. Two different skills under one name hide each other.
  const clashes = [...groupBy(skills, (skill) => skill.name).values()].flatMap(([first, ...others]) =>
    others
      .filter((other) => other.text !== first?.text)
      .map(({ file, name }) => warning('name-duplicate', file, `${first?.path} is also named ${name}, and differs.`)),
  );
  const message = `The project has ${skills.length} skills. Past ${MAX_SKILLS}, Forge adds none.`;
  return [...clashes, ...(skills.length > MAX_SKILLS ? [warning('too-many-skills', project.root, message)] : [])];
}

function checkRegistry(project: Project, forged: ForgedSkill[], skills: Skill[]): CheckProblem[] {
  const file = project.store.path(FORGED.name);
  const validations = readValidations(project);
  return [
    ...forged.flatMap(({ name, line, forged_by: author }) => {
      const skill = findSkill(skills, name);
      const gone = `${name} is registered, but this checkout has no such skill. It may be on another branch.`;
      return [
        !skill && error('skill-missing', file, gone, line),
        skill &&
          skill.header.forged !== true &&
          error('forged-tag-missing', skill.file, `${name} is registered, but lacks "forged: true".`),
        !author && warning('forged-by-missing', file, `${name} has no "forged_by".`, line),
        skill && !validations.has(name) && warning('goal-missing', file, `${name} has no validation goal.`, line),
      ].filter((problem) => typeof problem === 'object');
    }),
    // Each person has a store of their own, so a skill that a colleague forged is in this state.
    ...skills
      .filter((skill) => skill.header.forged === true && !forged.some((record) => findSkill([skill], record.name)))
      .map((skill) =>
        warning('skill-unregistered', skill.file, `${skill.name} is tagged as forged, but is not in the registry.`),
      ),
  ];
}

async function checkTracking(project: Project, skills: Skill[]): Promise<CheckProblem[]> {
  if (skills.length === 0 || !project.repository) return [];
  const paths = skills.map((skill) => skill.path);
  try {
    const tracked = (
      await runGit(project, ['ls-files', '-z', '--', ...paths.map((path) => `:(literal)${path}`)])
    ).split('\0');
    const input = paths.map((path) => `${path}\0`).join('');
    const ignored = (await runGit(project, ['check-ignore', '-z', '--stdin'], { input, answers: [1] })).split('\0');
    return skills
      .filter(({ path }) => !tracked.includes(path))
      .map(({ name, path, file }) =>
        ignored.includes(path)
          ? warning('skill-ignored', file, `Git ignores ${name}, so it exists only on this machine.`)
          : warning('skill-untracked', file, `${name} is not tracked by git. Add it, so that others get it.`),
      );
  } catch (cause) {
    if (!(cause instanceof ForgeError)) throw cause;
    return [
      warning('tracking-unknown', project.root, `Whether git tracks the forged skills is unknown. ${cause.message}`),
    ];
  }
}

function checkGaps(project: Project, gaps: Gap[], forged: ForgedSkill[]): CheckProblem[] {
  const file = project.store.path(GAPS.name);
  const { max_gaps: maxGaps, encounter_log_limit: maxLog } = readLimits(project);
  const confidences = readConfidences(project);
  const open = gaps.filter(isOpenGap).length;
  const byId = groupBy(gaps, ({ id }) => id);
  return [
    open > maxGaps && error('too_many_gaps', file, `${open} gaps are open; the limit is ${maxGaps}.`),
    ...gaps.flatMap((gap) => {
      const { id, line, status, encounter_log: log } = gap;
      const registered = forged.some((record) => record.gap_ref === id || record.name === gap.forged_into);
      const confidence = confidences.get(gap.category ?? '') ?? 1;
      const needed = gap.type === 'utility' ? UTILITY_CONFIDENCE : ANALYTICAL_CONFIDENCE;
      return [
        byId.get(id)?.[0] !== gap && error('gap-duplicate', file, `The id ${id} is used twice.`, line),
        !GAP_STATUSES.includes(status) && error('gap-status', file, `${id} has the unknown status "${status}".`, line),
        status === 'forged' &&
          !registered &&
          error('gap-unregistered', file, `${id} is forged, but its skill is not in the registry.`, line),
        log.length > maxLog &&
          warning('log-too-long', file, `${id} logs ${log.length} encounters; the limit is ${maxLog}.`, line),
        status === 'forged' &&
          confidence < needed &&
          warning(
            'confidence-low',
            file,
            `${id} was forged in ${gap.category}, where confidence is now ${confidence}.`,
            line,
          ),
      ];
    }),
  ].filter((problem) => problem !== false);
}

function checkRelations(project: Project, skills: Skill[]): CheckProblem[] {
  return readRelations(project)
    .filter(({ source, target }) => findSkill(skills, source) && !findSkill(skills, target))
    .map(({ source, target }) =>
      warning(
        'relation-dangling',
        project.store.path(RELATIONS.name),
        `${source} is related to ${target}, which does not exist.`,
      ),
    );
}

function error(code: string, file: string, message: string, line?: number): CheckProblem {
  return { level: 'error', code, file, line, message };
}

function warning(code: string, file: string, message: string, line?: number): CheckProblem {
  return { level: 'warning', code, file, line, message };
}
