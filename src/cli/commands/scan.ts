import { resolve } from 'node:path';
import { takeCaptureNotice } from '../../core/reflect/capture/consent';
import { adoptEarlierStore, findEarlierStore } from '../../core/scan/origin';
import { scan } from '../../core/scan/scan';
import { readScanState } from '../../core/scan/state';
import { count } from '../../core/text/format';
import { collect, type CliCommand } from '../command';

export const scanCommand: CliCommand<{ transcripts?: string[]; adopt?: boolean }> = {
  usage: 'scan',
  description: "read the git history and the agents' transcripts, update the lessons and draft proposals",
  addOptions: (command) =>
    command
      .option('--transcripts <dir>', "read every transcript below DIR instead of the agents' own folders", collect)
      .option('--adopt', 'first take over the store that this repository had before it moved'),
  async run({ project, options, work }) {
    if (options.adopt) await adoptEarlierStore(project);
    const earlier = readScanState(project) ? undefined : await findEarlierStore(project);
    const transcriptFolders = options.transcripts?.map((folder) => resolve(folder));
    const { commits, conversations, skipped, notes } = await scan(project, { ...work, transcriptFolders });
    const notice = await takeCaptureNotice(project);
    if (notice) notes.push(notice);
    if (earlier)
      notes.push(
        `This repository seems to have moved from ${earlier.root}. Run "scan --adopt" to carry on with what Forge knew there.`,
      );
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
