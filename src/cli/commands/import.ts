import { describeImport, importFolder } from '../../core/app';
import type { CliCommand } from '../command';

export const importCommand: CliCommand = {
  usage: 'import <dir>',
  description:
    "take in another Forge store, or another reflection system's memory, events, gaps, themes and levelled skills",
  async run({ project, args: [folder = ''], work }) {
    const result = await importFolder(project, folder, work);
    return {
      json: result,
      text: [describeImport(result), ...result.skipped.map(({ file, reason }) => `Skipped ${file}: ${reason}`)].join(
        '\n',
      ),
    };
  },
};
