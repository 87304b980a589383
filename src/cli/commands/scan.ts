import { resolve } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import {
  adoptEarlierStore,
  describeScanned,
  findEarlierStore,
  readScanState,
  requirePlace,
  scan,
  takeCaptureNotice,
} from '../../core/app';
import { collect, type CliCommand } from '../command';

export const scanCommand: CliCommand<{ transcripts?: string[]; checkpoints?: boolean; adopt?: boolean }> = {
  usage: 'scan',
  description: "read the git history and the agents' transcripts, update the lessons and draft proposals",
  addOptions: (command) =>
    command
      .option('--transcripts <dir>', "read every transcript below DIR instead of the agents' own folders", collect)
      .option('--checkpoints', "also read the conversations on Entire's checkpoint refs, now and in later scans")
      .option('--no-checkpoints', 'stop reading them; those already read are kept')
      .option('--adopt', 'first take over the store that this repository had before it moved'),
  async run({ project, options, work }) {
    optimiseOnlyHotCode();
    const transcriptFolders = options.transcripts?.map((folder) => resolve(folder));
    // A mistyped folder is a wrong call, and must not become the one that later scans keep to.
    transcriptFolders?.forEach(requirePlace);
    if (options.adopt) await adoptEarlierStore(project);
    const earlier = readScanState(project) ? undefined : await findEarlierStore(project);
    const state = await scan(project, { ...work, transcriptFolders, checkpoints: options.checkpoints });
    const { commits, conversations, skipped, notes } = state;
    const notice = await takeCaptureNotice(project);
    if (notice) notes.push(notice);
    if (earlier)
      notes.push(
        `This repository seems to have moved from ${earlier.root}. Run "scan --adopt" to carry on with what Forge knew there.`,
      );
    return {
      json: { commits, conversations, skipped, notes },
      text: [
        `Forge knows ${describeScanned(state)} of ${project.name}.`,
        ...notes,
        ...skipped.map(({ file, reason }) => `Skipped ${file}: ${reason}`),
      ].join('\n'),
    };
  },
};

/**
 * A scan runs a lot of code for a few seconds, and by default Node 20 spends more time optimising that than it gains.
 * The flags belong to that version of V8, and affect the whole process, so the editor is left as it is.
 */
function optimiseOnlyHotCode(): void {
  if (process.versions.v8.startsWith('11.'))
    setFlagsFromString('--interrupt-budget=1000000 --no-turbo-inlining --always-sparkplug');
}
