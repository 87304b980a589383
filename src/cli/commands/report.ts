import { readReport, renderReport } from '../../core/app';
import type { CliCommand } from '../command';

export const reportCommand: CliCommand<{ since?: string }> = {
  usage: 'report',
  description: 'print a page of markdown on the mistakes that are new, worse and fixed; it quotes no prompt',
  addOptions: (command) =>
    command.option(
      '--since <date>',
      'a day as YYYY-MM-DD, in UTC (default: one to four weeks before the newest activity)',
    ),
  run({ project, options: { since } }) {
    const report = readReport({ project }, { since });
    const markdown = renderReport(report);
    return { json: { ...report, markdown }, text: markdown };
  },
};
