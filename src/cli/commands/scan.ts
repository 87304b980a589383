import { resolve } from 'node:path';
import { scan } from '../../core/scan/scan';
import { count } from '../../core/text/format';
import { collect, type CliCommand } from '../command';

export const scanCommand: CliCommand<{ transcripts?: string[] }> = {
  usage: 'scan',
  description: "read the git history and the agents' transcripts, update the lessons and draft proposals",
  addOptions: (command) =>
    command.option(
      '--transcripts <dir>',
      "read every transcript below DIR instead of the agents' own folders",
      collect,
    ),
  async run({ project, options, work }) {
    const transcriptFolders = options.transcripts?.map((folder) => resolve(folder));
    const { commits, conversations, skipped, notes } = await scan(project, { ...work, transcriptFolders });
    return {
      json: { commits, conversations, skipped, notes },
      text: [
        `Forge knows ${count(commits, 'commit')} and ${count(conversations, 'conversation')} of ${project.name}.`,
        ...notes,
        ...skipped.map(({ file, reason }) => `Skipped ${file}: ${reason}`),
      ].join('\n'),
    };
  },
};
