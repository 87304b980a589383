import { checkProject, count, describeProblem } from '../../core/app';
import { annotateOption, annotation } from '../annotations';
import type { CliCommand } from '../command';

export const checkCommand: CliCommand<{ strict?: boolean; annotate?: boolean }> = {
  usage: 'check',
  description: 'audit the store, the themes and the skills',
  addOptions: (command) => command.option('--strict', 'exit with 1 on warnings too').addOption(annotateOption()),
  async run({ project, options }) {
    const problems = await checkProject(project);
    const errors = problems.filter(({ level }) => level === 'error').length;
    const lines = problems.map((problem) =>
      options.annotate
        ? annotation(problem, project.root)
        : `${problem.level} ${describeProblem(problem)} (${problem.code})`,
    );
    return {
      json: problems,
      text: [...lines, `${count(errors, 'error')}, ${count(problems.length - errors, 'warning')}.`].join('\n'),
      failed: (options.strict ? problems.length : errors) > 0,
    };
  },
};
