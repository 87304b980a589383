import type { CliCommand } from '../command';

export const statusCommand: CliCommand = {
  usage: 'status',
  description: 'not built yet',
  run: () => ({ text: 'This command is not built yet.', failed: true }),
};
