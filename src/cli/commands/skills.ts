import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import {
  ForgeError,
  count,
  describeStanding,
  gapList,
  listSkills,
  type AssessedGap,
  type SkillOverview,
} from '../../core/app';
import type { CliCommand, CliResult } from '../command';

export const skillsCommand: CliCommand<{ gaps?: boolean }> = {
  usage: 'skills [path...]',
  description: "list and lint the project's skills and your own, or those at the given paths",
  addOptions: (command) => command.option('--gaps', 'list the skill gaps instead, with the criteria that each fails'),
  run({ project, work, args, options }) {
    if (options.gaps) return listGaps(gapList({ project, work }).gaps);
    const missing = args.find((path) => !existsSync(path));
    if (missing !== undefined) throw new ForgeError('wrong_call', `${missing} does not exist.`);
    const overviews = listSkills(
      { project, work },
      args.map((path) => resolve(path)),
    );
    return { json: overviews.map(toJson), text: overviews.map(toText).join('\n') || 'No skills were found.' };
  },
};

function toJson({
  skill: { name, path, scope, description },
  level,
  usage,
  validation,
  problems,
  warnings,
}: SkillOverview): object {
  const { offered, loaded, used, failed, idle } = usage;
  return {
    name,
    path,
    problems: problems.map(({ code, message, level, line }) => ({ code, message, level, line })),
    scope,
    description,
    level,
    usage: { offered, loaded, used, failed },
    unused: idle ? { sprints: idle.sprints, days: idle.days, advisory: idle.advisory } : null,
    frictions: warnings,
    validation: validation ?? null,
  };
}

function toText(overview: SkillOverview): string {
  const { skill, problems } = overview;
  return [
    `${skill.name}  ${skill.path}  ${describeStanding(overview)}`,
    ...problems.map(({ line, level, message, code }) => `    ${line}: ${level}: ${message} (${code})`),
  ].join('\n');
}

function listGaps(assessed: AssessedGap[]): CliResult {
  const text = assessed.map(({ gap, unmet }) => {
    const facts = [count(gap.times_encountered, 'encounter'), `${gap.estimated_value ?? 'no'} value`];
    const verdict = unmet.map(({ reason }) => reason).join(' ') || 'Ready to forge.';
    return `${gap.id}  ${gap.name}  ${facts.join(' · ')}\n    ${verdict}`;
  });
  return {
    json: assessed.map(({ gap, unmet }) => ({
      id: gap.id,
      name: gap.name,
      status: gap.status,
      encounters: gap.times_encountered,
      value: gap.estimated_value ?? null,
      recordedBy: gap.recorded_by ?? null,
      steps: gap.steps,
      unmet,
    })),
    text: text.join('\n') || 'There are no skill gaps.',
  };
}
