import { checkProject, count, describeProblem } from '../../core/app';
import type { CliCommand } from '../command';

export const checkCommand: CliCommand = {
  usage: 'check',
  description: 'audit the store, the themes and the skills',
  async run({ project }) {
    const problems = await checkProject(project);
    const errors = problems.filter(({ level }) => level === 'error').length;
    const lines = problems.map((problem) => `${problem.level} ${describeProblem(problem)} (${problem.code})`);
    return {
      json: problems,
      text: [...lines, `${count(errors, 'error')}, ${count(problems.length - errors, 'warning')}.`].join('\n'),
      failed: errors > 0,
    };
  },
};
