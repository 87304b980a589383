import { describeProblem } from '../../core/store/errors';
import { count } from '../../core/text/format';
import { checkProject } from '../../core/upkeep/check';
import type { CliCommand } from '../command';

export const checkCommand: CliCommand = {
  usage: 'check',
  description: 'audit the store, the themes and the skills',
  async run({ project }) {
    const findings = await checkProject(project);
    const errors = findings.filter(({ level }) => level === 'error').length;
    const lines = findings.map((finding) => `${finding.level} ${describeProblem(finding)} (${finding.code})`);
    return {
      json: findings,
      text: [...lines, `${count(errors, 'error')}, ${count(findings.length - errors, 'warning')}.`].join('\n'),
      failed: errors > 0,
    };
  },
};
