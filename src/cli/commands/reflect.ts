import type { CliCommand } from '../command';

export const reflectCommand: CliCommand = {
  usage: 'reflect',
  description: 'not built yet',
  run: () => ({ text: 'This command is not built yet.', failed: true }),
};
