import type { CliCommand } from '../command';

export const checkCommand: CliCommand = {
  usage: 'check',
  description: 'not built yet',
  run: () => ({ text: 'This command is not built yet.', failed: true }),
};
