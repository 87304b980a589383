import type { CliCommand } from '../command';

export const replayCommand: CliCommand = {
  usage: 'replay',
  description: 'not built yet',
  run: () => ({ text: 'This command is not built yet.', failed: true }),
};
