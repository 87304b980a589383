import type { CliCommand } from '../command';

export const episodesCommand: CliCommand = {
  usage: 'episodes',
  description: 'not built yet',
  run: () => ({ text: 'This command is not built yet.', failed: true }),
};
