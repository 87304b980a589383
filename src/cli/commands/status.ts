import { describeStatus, readStatus } from '../../core/app';
import type { CliCommand } from '../command';
import { withReminders } from '../terminal/returned';

export const statusCommand: CliCommand = {
  usage: 'status',
  description: 'show what Forge sees, what it last captured and what it skipped',
  run({ project, options }) {
    const status = readStatus(project);
    const sections = describeStatus(status).map(({ title, rows }) =>
      [title, ...rows.map(([name, value]) => `  ${name.padEnd(18)} ${value}`)].join('\n'),
    );
    return { json: status, text: withReminders(project, options, sections.join('\n\n')) };
  },
};
