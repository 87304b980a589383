import { describeStatus, readStatus } from '../../core/app';
import type { CliCommand } from '../command';

export const statusCommand: CliCommand = {
  usage: 'status',
  description: 'show what Forge sees, what it last captured and what it skipped',
  run({ project }) {
    const status = readStatus(project);
    const sections = describeStatus(status).map(({ title, rows }) =>
      [title, ...rows.map(([name, value]) => `  ${name.padEnd(18)} ${value}`)].join('\n'),
    );
    return { json: status, text: sections.join('\n\n') };
  },
};
