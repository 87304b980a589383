import type { CliCommand } from '../command';

export const hookCommand: CliCommand = {
  usage: 'hook',
  description: 'not built yet',
  run: () => ({ text: 'This command is not built yet.', failed: true }),
};
