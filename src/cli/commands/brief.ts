import type { CliCommand } from '../command';

export const briefCommand: CliCommand = {
  usage: 'brief',
  description: 'not built yet',
  run: () => ({ text: 'This command is not built yet.', failed: true }),
};
